//! Numbers as they are written out.

use std::fmt::Write;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

/// `value` to 15 significant digits, which hides the rounding noise in the last bits of an `f64`.
pub fn decimal(value: f64) -> String {
    rounded(value, 15)
}

/// `value` to at most `digits` significant digits, with an exponent only where it is extreme.
pub fn rounded(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !value.is_finite() {
        return value.to_string();
    }
    // A large CSV spends much of its time here, so the text is rearranged in place.
    let mut text = String::with_capacity(digits + 10);
    let _ = write!(text, "{value:.*e}", digits - 1);
    let (mantissa, exponent) = text.rsplit_once('e').expect("an exponent");
    let exponent: i32 = exponent.parse().expect("a whole exponent");
    text.truncate(mantissa.trim_end_matches('0').trim_end_matches('.').len());
    if !(-5..16).contains(&exponent) {
        let _ = write!(text, "e{exponent}");
        return text;
    }
    let first = usize::from(value < 0.0);
    let shift = exponent.unsigned_abs() as usize;
    if text.len() > first + 1 {
        text.remove(first + 1);
    }
    match first + 1 + shift {
        _ if exponent < 0 => text.insert_str(first, &"0.00000"[..=shift]),
        point if point < text.len() => text.insert(point, '.'),
        point => text.extend(std::iter::repeat_n('0', point - text.len())),
    }
    text
}

/// Rounds the `end` of an interval to so many `digits`, in the direction of this `sign`.
pub fn outwards(end: f64, digits: usize, sign: f64) -> String {
    let nearest = rounded(end, digits);
    if nearest.parse().is_ok_and(|nearest: f64| sign * nearest >= sign * end) {
        return nearest;
    }
    let last_place = libm::exp10(libm::log10(end.abs()).floor() + 1.0 - digits as f64);
    rounded(end + sign * last_place / 2.0, digits)
}

/// Like `rounded`, for a fraction, which may be too small for a float.
pub fn rounded_fraction(value: &RBig, digits: usize) -> String {
    let bits = value.denominator().bit_len().saturating_sub(value.numerator().bit_len());
    if bits < 900 {
        return rounded(value.to_f64().value(), digits);
    }
    let shift = bits * 30_103 / 100_000 - 100;
    let text = rounded((value * RBig::from(UBig::from(10u8).pow(shift))).to_f64().value(), digits);
    let (mantissa, exponent) = text.split_once("e-").expect("it is still small");
    format!("{mantissa}e-{}", shift + exponent.parse::<usize>().expect("a whole exponent"))
}

/// Groups digits in threes, as in `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    let mut text = number.into().to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A number with its noun, such as `1 row` or `1,200 rows`.
pub fn counted(number: impl TryInto<u128>, noun: &str) -> String {
    match number.try_into().unwrap_or_default() {
        1 => format!("1 {noun}"),
        number => format!("{} {noun}s", grouped(number)),
    }
}

/// A rough span of time, in the largest unit that it fills twice.
pub fn duration(seconds: f64) -> String {
    let units =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3_600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|unit| seconds >= 2.0 * unit.0).unwrap_or((1.0, "seconds"));
    match rounded((seconds / length).max(0.001), 2).as_str() {
        "1" => "1 second".into(),
        count => format!("{count} {unit}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_short_and_keep_their_digits() {
        let values = [0.1 + 0.2, -0.0, 1.0, 120.0, -12.5, 1.0 / 3.0, 0.00012, 1.5e-300, 1e15, 2e20];
        let expected = "0.3 0 1 120 -12.5 0.333333333333333 0.00012 1.5e-300 1000000000000000 2e20";
        assert_eq!(values.map(decimal).join(" "), expected);
        assert_eq!(rounded(1234.0, 1), "1000");
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0u64, 999, 1_000, 123_456, 1_000_003].map(grouped).join(" "),
            "0 999 1,000 123,456 1,000,003"
        );
    }
}
