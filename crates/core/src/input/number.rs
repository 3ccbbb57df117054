//! Numbers read exactly as they were written.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::text::shortened;

/// This limit keeps every number within the range of an `f64`, and exact arithmetic on it quick.
const MAX_DIGITS: usize = 300;

/// Reads `12`, `-0.45`, `1e7`, `1_000`, `9/20` or `45%`.
pub fn parse_number(text: &str) -> Result<RBig> {
    let text = text.trim();
    let read = |part: &str| parse_decimal(&part.trim().replace('\u{2212}', "-"), text);
    if let Some(percentage) = text.strip_suffix('%') {
        return Ok(read(percentage)? / RBig::from(100));
    }
    let Some((numerator, denominator)) = text.split_once('/') else {
        return read(text);
    };
    let denominator = read(denominator)?;
    if denominator.is_zero() {
        return Err(Error::input(format!("`{}` divides by zero", shortened(text, 40))));
    }
    Ok(read(numerator)? / denominator)
}

fn parse_decimal(text: &str, whole_text: &str) -> Result<RBig> {
    let complaint = |what: &str| Error::input(format!("`{}` {what}", shortened(whole_text, 40)));
    let not_a_number =
        || complaint("is not a number").help("write a finite number, like 3, 0.45 or 1e6");
    let text = text.replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let exponent: i32 = exponent.parse().map_err(|_| not_a_number())?;
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(not_a_number());
    }
    let magnitude = exponent.unsigned_abs() as usize;
    if digits.len() > MAX_DIGITS || magnitude > MAX_DIGITS {
        return Err(complaint(&format!("is past the limit of {MAX_DIGITS} digits")));
    }
    let digits: IBig = digits.parse().map_err(|_| not_a_number())?;
    let digits = if mantissa.starts_with('-') { -digits } else { digits };
    let shift = i64::from(exponent) - fraction.len() as i64;
    let scale = UBig::from(10u8).pow(shift.unsigned_abs() as usize);
    Ok(if shift < 0 { RBig::from_parts(digits, scale) } else { RBig::from(digits * scale) })
}

/// Reads a whole number within `limit`, also as `1e7`.
pub fn parse_whole(text: &str, limit: &Limit) -> Result<u64> {
    let number = parse_number(text)?;
    let shown = shortened(text.trim(), 40);
    if !number.is_int() {
        return Err(Error::input(format!("`{shown}` is not a whole number")));
    }
    let whole = u64::try_from(number.numerator()).map_err(|_| limit.refuse(&shown))?;
    limit.check(whole)
}

pub fn to_float(number: &RBig) -> f64 {
    number.to_f64().value()
}

/// The exact value of a finite `number`, which `to_float` turns back.
pub fn from_float(number: f64) -> RBig {
    RBig::try_from(number).unwrap_or_default()
}

/// `number` as a decimal where it has one that ends, and as a fraction otherwise.
pub fn exact_text(number: &RBig) -> String {
    let mut rest = number.denominator().clone();
    let mut places = 0;
    while let Some(factor) = [10u8, 5, 2].into_iter().find(|&factor| &rest % factor == 0) {
        rest /= factor;
        places += 1;
    }
    if places == 0 || !rest.is_one() {
        return number.to_string();
    }
    let scaled = (number * RBig::from(UBig::from(10u8).pow(places))).to_string();
    let (sign, digits) = scaled.split_at(usize::from(scaled.starts_with('-')));
    let digits = format!("{digits:0>width$}", width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{sign}{whole}.{fraction}")
}

/// A probability. `miss` is rounded from the exact value, so it stays accurate near a `hit` of 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Chance {
    pub hit: f64,
    pub miss: f64,
    pub exact: Arc<RBig>,
}

impl Chance {
    /// Reads `0.45`, `0,45`, `45%` or `9/20`.
    pub fn parse(text: &str) -> Result<Self> {
        let exact = parse_number(&text.replace(',', "."))?;
        let shown = shortened(text.trim(), 40);
        if exact > RBig::ONE && exact <= RBig::from(100) && !text.contains(['%', '/']) {
            return Err(out_of_range(&shown).help(format!(
                "if it is a percentage, write \"{shown}%\" or {}",
                exact_text(&(exact / RBig::from(100)))
            )));
        }
        if exact < RBig::ZERO || exact > RBig::ONE {
            return Err(out_of_range(&shown).help("write it like 0.45, 45% or 9/20"));
        }
        let hit = to_float(&exact);
        let miss = to_float(&(RBig::ONE - &exact));
        if !exact.is_int() && hit.min(miss) < 1e-300 {
            return Err(Error::input(format!(
                "`{shown}` is nearer to 0 or 1 than the limit of 1e-300"
            )));
        }
        Ok(Self { hit, miss, exact: Arc::new(exact) })
    }
}

fn out_of_range(shown: &str) -> Error {
    Error::input(format!("a chance must be between 0 and 1, not {shown}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_spelling_of_a_chance_is_the_same_fraction() {
        for text in ["0.45", "0,45", ".45", "45%", "45 %", "9/20", " 9 / 20 ", "4.5e-1", "+0.450"] {
            assert_eq!(Chance::parse(text).unwrap().exact.to_string(), "9/20", "{text}");
        }
    }

    #[test]
    fn what_is_no_chance_is_refused() {
        for text in
            ["45", "-0.1", "nan", "inf", "", "1/0", "101%", "1e-999", "1e-2147483648", "--1"]
        {
            assert!(Chance::parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::cases(500))]

        #[test]
        fn exact_text_reads_back(numerator in -10_000i64..10_000, denominator in 1u64..2_000) {
            let number = RBig::from_parts(numerator.into(), denominator.into());
            prop_assert_eq!(parse_number(&exact_text(&number)).unwrap(), number);
        }

        #[test]
        fn what_reads_as_a_float_reads_as_the_same_number(text in "[-+]?[0-9.eE%/,_ −]{0,8}") {
            if let (Ok(ours), Ok(theirs)) = (parse_number(&text), text.parse::<f64>()) {
                prop_assert_eq!(to_float(&ours), theirs);
            }
        }
    }
}
