//! The chance that is given to `chance`: exact arithmetic on decimals and on whole inputs.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use oddsworks_core::input::exact_text;

use super::functions::{Binary, position};
use super::{Fault, Site};
use crate::limits::MAX_POWER_BITS;

#[derive(Clone)]
pub enum Formula {
    Constant(RBig),
    Input(usize),
    /// The entry of a list that an input names.
    Entry(Arc<[RBig]>, usize),
    /// Here a division does not round.
    Binary(Binary, Box<[Self; 2]>),
}

impl Formula {
    pub fn chance(&self, inputs: &[i64], at: Site) -> Result<RBig, Fault> {
        let chance = self.value(inputs, at)?;
        match (RBig::ZERO..=RBig::ONE).contains(&chance) {
            true => Ok(chance),
            false => Err(Fault::chance(at, &exact_text(&chance))),
        }
    }

    fn value(&self, inputs: &[i64], at: Site) -> Result<RBig, Fault> {
        match self {
            Self::Constant(value) => Ok(value.clone()),
            Self::Input(input) => Ok(inputs[*input].into()),
            Self::Entry(list, input) => Ok(list[position(inputs[*input], list.len(), at)?].clone()),
            Self::Binary(binary, sides) => {
                binary.apply_exactly(sides[0].value(inputs, at)?, sides[1].value(inputs, at)?, at)
            }
        }
    }
}

impl Binary {
    /// Here a division does not round. An exponent must be whole.
    pub fn apply_exactly(self, a: RBig, b: RBig, at: Site) -> Result<RBig, Fault> {
        Ok(match self {
            Self::Divide | Self::Remainder if b.is_zero() => {
                return Err(Fault::division(at, exact_text(&a)));
            }
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => &a - RBig::from((&a / &b).floor()) * b,
            Self::Power => power(a, &b, at)?,
            Self::Max => a.max(b),
            Self::Min => a.min(b),
            Self::AtLeast => u8::from(a >= b).into(),
            Self::Above => u8::from(a > b).into(),
            Self::Equal => u8::from(a == b).into(),
        })
    }
}

/// The bits of a number's numerator and denominator.
pub fn size(number: &RBig) -> usize {
    number.numerator().bit_len() + number.denominator().bit_len()
}

fn power(base: RBig, exponent: &RBig, at: Site) -> Result<RBig, Fault> {
    let times = exponent.to_f64().value().abs();
    if times * size(&base).saturating_sub(2) as f64 > MAX_POWER_BITS {
        return Err(Fault::huge_power(at));
    }
    let (top, bottom) = base.into_parts();
    let power = RBig::from_parts(top.pow(times as usize), bottom.pow(times as usize));
    match *exponent < RBig::ZERO {
        true => Binary::Divide.apply_exactly(RBig::ONE, power, at),
        false => Ok(power),
    }
}
