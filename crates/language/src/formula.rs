//! The chance that is given to `chance`: exact arithmetic on decimals and on whole inputs.

use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::input::exact_text;

use super::Fault;
use super::functions::{Binary, position};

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
    pub fn chance(&self, inputs: &[i64], at: usize) -> Result<RBig, Fault> {
        let chance = self.value(inputs, at)?;
        match (RBig::ZERO..=RBig::ONE).contains(&chance) {
            true => Ok(chance),
            false => Err(Fault::chance(at, &exact_text(&chance))),
        }
    }

    pub fn value(&self, inputs: &[i64], at: usize) -> Result<RBig, Fault> {
        let (binary, a, b) = match self {
            Self::Constant(value) => return Ok(value.clone()),
            Self::Input(input) => return Ok(inputs[*input].into()),
            Self::Entry(list, input) => {
                return Ok(list[position(inputs[*input], list.len(), at)?].clone());
            }
            Self::Binary(binary, sides) => {
                (binary, sides[0].value(inputs, at)?, sides[1].value(inputs, at)?)
            }
        };
        Ok(match binary {
            Binary::Divide | Binary::Remainder if b.is_zero() => {
                return Err(Fault::division(at, exact_text(&a)));
            }
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => a / b,
            Binary::Remainder => &a - RBig::from((&a / &b).floor()) * b,
            Binary::Max => a.max(b),
            Binary::Min => a.min(b),
            Binary::AtLeast => u8::from(a >= b).into(),
            Binary::Above => u8::from(a > b).into(),
            Binary::Equal => u8::from(a == b).into(),
        })
    }

    /// Makes room for so many other inputs before its own.
    pub fn shift(&mut self, inputs: usize) {
        match self {
            Self::Constant(_) => {}
            Self::Input(input) | Self::Entry(_, input) => *input += inputs,
            Self::Binary(_, sides) => sides.iter_mut().for_each(|side| side.shift(inputs)),
        }
    }

    /// Its terms, where a constant counts by its digits.
    pub fn size(&self) -> usize {
        match self {
            Self::Constant(value) => 1 + oddsworks_core::number::bits(value) as usize / 64,
            Self::Binary(_, sides) => 1 + sides[0].size() + sides[1].size(),
            _ => 1,
        }
    }
}
