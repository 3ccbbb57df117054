//! Dual numbers, which carry a derivative through the solver beside each value.

use dashu_ratio::RBig;
use oddsworks_core::contract::Scalar;
use oddsworks_core::number::Number;

#[derive(Clone, PartialEq, PartialOrd)]
pub struct Dual<N> {
    pub value: N,
    pub slope: N,
}

impl<N: Scalar> Number for Dual<N> {
    const EXACT: bool = N::EXACT;
    const IS_FRACTION: bool = N::IS_FRACTION;
    const ZERO: Self = Self { value: N::ZERO, slope: N::ZERO };
    const ONE: Self = Self { value: N::ONE, slope: N::ZERO };

    fn of(exact: &RBig) -> Self {
        Self::varying(exact, 0)
    }

    fn varying(exact: &RBig, slope: i64) -> Self {
        Self { value: N::of(exact), slope: N::whole(slope) }
    }

    fn exact(&self) -> RBig {
        self.value.exact()
    }

    fn whole(number: i64) -> Self {
        Self::of(&number.into())
    }

    fn weights(chances: &[RBig]) -> Vec<Self> {
        chances.iter().map(Self::of).collect()
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        Self { value: self.value.plus(&other.value), slope: self.slope.plus(&other.slope) }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let slope = self.value.times(&other.slope).plus(&self.slope.times(&other.value));
        Self { value: self.value.times(&other.value), slope }
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        let value = self.value.over(&other.value);
        Self { slope: (self.slope.clone() - value.times(&other.slope)).over(&other.value), value }
    }

    fn excess_over(&self, other: &Self) -> Self {
        Self {
            value: self.value.excess_over(&other.value),
            slope: self.slope.clone() - other.slope.clone(),
        }
    }
}
