//! Arithmetic on doubles, which the IR holds by [their codes](oddsworks_core::double).
//!
//! Comparing, sorting and moving them are the operations of whole numbers.

use std::hint::select_unpredictable as pick;

use oddsworks_core::double::{self, decode, decode_end, encode};

use super::elementary::{exp, log, power, to_double, to_whole};
use super::{Fault, Site};
use crate::dice::Bounds;
use crate::limits::{MAX_REAL_OUTPUT, MAX_VALUE};

/// The codes of all finite doubles.
pub const FINITE: Bounds = Bounds { min: -double::MAX as i128, max: double::MAX as i128 };
/// Those that an output may have.
pub const OUTPUTS: Bounds =
    Bounds { min: encode(-MAX_REAL_OUTPUT) as i128, max: encode(MAX_REAL_OUTPUT) as i128 };

/// An operation of one operand ignores a second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Double {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// It has the divisor's sign.
    Remainder,
    Power,
    Square,
    Sqrt,
    Exp,
    Log,
    /// It takes a whole number.
    FromWhole,
    /// These three give one. `Round` takes a half away from zero.
    Floor,
    Ceil,
    Round,
}

impl Double {
    pub fn gives_whole(self) -> bool {
        matches!(self, Self::Floor | Self::Ceil | Self::Round)
    }

    /// The results that are no fault.
    pub fn limits(self) -> Bounds {
        let whole = Bounds { min: (-MAX_VALUE).into(), max: MAX_VALUE.into() };
        if self.gives_whole() { whole } else { FINITE }
    }

    /// A result that is a fault lies past the `limits`.
    #[inline(always)]
    pub fn unchecked(self, a: i64, b: i64) -> i64 {
        let x = if let Self::FromWhole = self { to_double(a) } else { decode(a) };
        let result = self.of_values(x, decode(b));
        match self.gives_whole() {
            true => pick(result.abs() <= MAX_VALUE as f64, to_whole(result), MAX_VALUE + 1),
            false => encode(result),
        }
    }

    #[inline(always)]
    fn of_values(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Remainder => {
                // Rounding may carry it a hair past either end.
                let left = x - (x / y).floor() * y;
                pick(left / y < 0.0, 0.0, pick(left / y > 1.0, y, left))
            }
            Self::Power => power(x, y),
            Self::Square => x * x,
            Self::Sqrt => x.sqrt(),
            Self::Exp => exp(x),
            Self::Log => log(x),
            Self::FromWhole => x,
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round(),
        }
    }

    #[inline]
    pub fn apply(self, a: i64, b: i64, at: Site) -> Result<i64, Fault> {
        let result = self.unchecked(a, b);
        if self.limits().holds(result.into()) { Ok(result) } else { Err(self.fault(a, b, at)) }
    }

    /// Why these operands have no result.
    #[cold]
    pub fn fault(self, a: i64, b: i64, at: Site) -> Fault {
        let (x, y) = (decode(a), decode(b));
        let (what, help) = match self {
            Self::Divide | Self::Remainder if y == 0.0 => return Fault::division(at, spelt(x)),
            _ if self.gives_whole() => return Fault::too_large(at, spelt(x)),
            Self::Sqrt => ("square root".into(), "test it first, or write sqrt(max(x, 0))"),
            Self::Log => ("logarithm".into(), "only a number above 0 has one: test it first"),
            Self::Power if x == 0.0 || x < 0.0 && y.floor() != y => (
                format!("power with the exponent {}", spelt(y)),
                "a negative base needs a whole exponent, and 0 one that is not negative",
            ),
            _ => return Fault::overflow(at),
        };
        Fault::new(at, format!("{} has no {what}", spelt(x)), help)
    }

    /// Whether no operands within these bounds have a fault.
    pub fn is_safe(self, a: Bounds, b: Bounds) -> bool {
        let is_defined = match self {
            Self::Divide => !b.holds(0),
            Self::Remainder => false,
            Self::Power | Self::Log => a.min > 0,
            Self::Sqrt => a.min >= 0,
            _ => true,
        };
        is_defined && self.bounds(a, b).hull(self.limits()) == self.limits()
    }

    /// Bounds on every result that is no fault. Rounding keeps the order, so the operands' ends
    /// give those of the result.
    pub fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        let ends = |it: Bounds| [it.min, it.max].map(decode_end);
        let corners = |xs: [f64; 2], ys: [f64; 2]| {
            let results = xs.map(|x| ys.map(|y| self.of_values(x, y)));
            // Infinity less itself says nothing that the other corners do not. Times 0, it is 0.
            let results =
                results.into_iter().flatten().map(|it| if it.is_nan() { 0.0 } else { it });
            results.map(|result| self.end(result)).reduce(Bounds::hull).expect("a corner")
        };
        // Our own functions may be out of order in their last places.
        let padded = |it: Bounds| it.plus(Bounds { min: -1 << 16, max: 1 << 16 });
        let from = |least: i128| ends(Bounds { min: a.min.max(least), max: a.max.max(least) });
        match self {
            Self::FromWhole => {
                let end = |end: i128| match end.abs() > MAX_VALUE.into() {
                    true => f64::INFINITY.copysign(end as f64),
                    false => end as f64,
                };
                corners([a.min, a.max].map(end), [0.0; 2])
            }
            Self::Add | Self::Subtract | Self::Multiply => corners(ends(a), ends(b)),
            Self::Divide if b.min >= 0 || b.max < 0 => corners(ends(a), ends(b)),
            Self::Divide => Bounds::ALL,
            Self::Remainder => b.hull(Bounds::only(0)),
            Self::Power if a.min >= 0 => {
                let [xs, ys] = [a, b].map(|it| ends(Self::finite(it)));
                padded(corners(xs, ys)).and(Bounds::at_least(0))
            }
            Self::Power => {
                let sizes = self.bounds(Bounds { min: 0, max: a.magnitude() }, b);
                sizes.hull(sizes.negated())
            }
            Self::Square => corners([decode_end(a.clamp(0)), decode_end(a.magnitude())], [0.0; 2]),
            Self::Sqrt => corners(from(0), [0.0; 2]),
            Self::Exp => padded(corners(ends(a), [0.0; 2])).and(Bounds::at_least(0)),
            Self::Log => padded(corners(from(1), [0.0; 2])),
            Self::Floor | Self::Ceil | Self::Round => corners(ends(a), [0.0; 2]),
        }
    }

    fn finite(bounds: Bounds) -> Bounds {
        Bounds { min: FINITE.clamp(bounds.min), max: FINITE.clamp(bounds.max) }
    }

    /// A result as the end of some bounds.
    fn end(self, result: f64) -> Bounds {
        Bounds::only(match self.gives_whole() {
            true => Bounds::ALL.clamp(result as i128),
            false => encode(result).into(),
        })
    }
}

/// Bounds on the sum of so many `terms`. Each addition may round, which the padding covers.
pub fn sum_of_doubles(each: Bounds, terms: Bounds) -> Bounds {
    let product = Double::Multiply.bounds(each, Double::FromWhole.bounds(terms, terms));
    let padding = |end: i128| if end == 0 { 0 } else { 2 * terms.max };
    Bounds { min: product.min - padding(product.min), max: product.max + padding(product.max) }
}

/// The shortest decimal that stands for `value`.
pub fn spelt(value: f64) -> String {
    format!("{value:?}").trim_end_matches(".0").into()
}
