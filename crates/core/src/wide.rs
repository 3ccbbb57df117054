//! A float with an exponent of its own, which never underflows.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use crate::input::{from_float, to_float};
use crate::number::Number;

/// The exponent counts in steps of so many bits, so that most operations need not change it.
const STEP_BITS: i64 = 256;
const STEP: f64 = f64::from_bits((1023 + STEP_BITS as u64) << 52);

/// The size of its `mantissa` is at least 1 and below `STEP`, or it is `ZERO`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wide {
    mantissa: f64,
    exponent: i64,
}

impl Wide {
    /// `mantissa` is at most one step out of its range.
    #[inline]
    fn new(mantissa: f64, exponent: i64) -> Self {
        match mantissa.abs() {
            0.0 => Self::ZERO,
            ..1.0 => Self { mantissa: mantissa * STEP, exponent: exponent - 1 },
            STEP.. => Self { mantissa: mantissa / STEP, exponent: exponent + 1 },
            _ => Self { mantissa, exponent },
        }
    }
}

fn power_of_step(exponent: i64) -> RBig {
    let size = RBig::from(UBig::ONE << (STEP_BITS * exponent.abs()) as usize);
    if exponent < 0 { RBig::ONE / size } else { size }
}

impl Number for Wide {
    const EXACT: bool = true;
    const ZERO: Self = Self { mantissa: 0.0, exponent: i64::MIN / 4 };
    const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    fn of(exact: &RBig) -> Self {
        let bits = exact.numerator().bit_len() as i64 - exact.denominator().bit_len() as i64;
        match bits / STEP_BITS {
            0 => Self::new(to_float(exact), 0),
            exponent => Self::new(to_float(&(exact / power_of_step(exponent))), exponent),
        }
    }

    fn whole(number: i64) -> Self {
        Self::new(number as f64, 0)
    }

    fn exact(&self) -> RBig {
        if self.is_zero() {
            RBig::ZERO
        } else {
            from_float(self.mantissa) * power_of_step(self.exponent)
        }
    }

    fn weights(chances: &[RBig]) -> Vec<Self> {
        chances.iter().map(Self::of).collect()
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let (large, small) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        match large.exponent - small.exponent {
            0 => Self::new(large.mantissa + small.mantissa, large.exponent),
            1 => Self::new(large.mantissa + small.mantissa / STEP, large.exponent),
            _ => *large,
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }

    fn over(&self, other: &Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }

    fn excess_over(&self, other: &Self) -> Self {
        self.minus(other)
    }
}

impl PartialOrd for Wide {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.minus(other).mantissa.partial_cmp(&0.0)
    }
}

impl From<i32> for Wide {
    fn from(number: i32) -> Self {
        Self::whole(number.into())
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $own:ident),*) => {$(
        impl $trait for Wide {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.$own(&other)
            }
        }
    )*};
}

operators!(Add add plus, Sub sub minus, Mul mul times, Div div over);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn fraction() -> impl Strategy<Value = RBig> {
        let power = |bits: usize| RBig::from(UBig::ONE << bits);
        (-999i64..999, 0usize..1_500, 0usize..1_500)
            .prop_map(move |(digits, up, down)| RBig::from(digits) * power(up) / power(down))
    }

    proptest! {
        #![proptest_config(crate::testing::cases(2_000))]

        #[test]
        fn it_agrees_with_fractions_at_any_size(a in fraction(), b in fraction()) {
            let (x, y) = (Wide::of(&a), Wide::of(&b));
            prop_assert_eq!(x.partial_cmp(&y), a.partial_cmp(&b));
            let quotient = (!b.is_zero()).then(|| (x / y, &a / &b));
            for (found, expected) in [(x + y, &a + &b), (x - y, &a - &b), (x * y, &a * &b)].into_iter().chain(quotient) {
                let is_close = || (to_float(&(found.exact() / &expected)) - 1.0).abs() < 1e-15;
                prop_assert!(found.exact() == expected || is_close());
            }
        }
    }
}
