//! The arithmetic that lets one solver work in floats and in exact fractions.
//!
//! Chances are only ever added, multiplied and divided. Without subtraction, a chance of 1e-300
//! is as accurate, relatively, as one of 1/2. A product of floats never underflows to 0, so a chance
//! that is too small for them can be told from one that is impossible.

use dashu_int::UBig;
use dashu_ratio::RBig;

/// A solver takes on work only if it estimates at most this many seconds on one core.
pub const REACH_SECONDS: f64 = 40.0;

/// A float below this may have lost digits to underflow.
pub const TINY: f64 = 1e-290;

#[doc(hidden)]
pub trait Number: Clone + Send + Sync + PartialOrd + 'static {
    /// Whether a solver must follow everything to its end, and cut nothing short.
    const EXACT: bool;
    /// Whether it never rounds, and so gets longer and slower as a solver goes on.
    const IS_FRACTION: bool = false;
    const ZERO: Self;
    const ONE: Self;

    fn of(exact: &RBig) -> Self;
    fn whole(number: i64) -> Self;

    /// Its very value, which `of` turns back.
    fn exact(&self) -> RBig;

    /// `exact`, where it changes at this `slope` with what a derivative is taken by.
    fn varying(exact: &RBig, slope: i64) -> Self {
        let _ = slope;
        Self::of(exact)
    }

    /// Numbers in the same proportion as `chances`. Fractions become integers, whose sums and
    /// products need no reducing.
    fn weights(chances: &[RBig]) -> Vec<Self>;

    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;

    /// Where the two are close, floats keep few digits of it.
    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Self::whole(-1)))
    }

    /// `self - other`, and exactly zero where the two differ only by rounding.
    fn excess_over(&self, other: &Self) -> Self;

    fn add(&mut self, other: &Self) {
        *self = self.plus(other);
    }

    fn add_product(&mut self, left: &Self, right: &Self) {
        self.add(&left.times(right));
    }

    /// Whether it has not overflowed.
    fn is_finite(&self) -> bool {
        true
    }

    /// The cost of a sum or a product with it, where a step of a float's solver counts as 1.
    fn work(&self) -> usize {
        0
    }

    /// The words of its numerator, where it is a fraction.
    fn words(&self) -> usize {
        0
    }

    /// Whether it is a float that is not 0, but too near it to be trusted.
    fn is_tiny(&self) -> bool {
        false
    }

    fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    fn total<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Self
    where
        Self: 'a,
    {
        terms.into_iter().fold(Self::ZERO, |total, term| total.plus(term))
    }

    /// Scales `weights` to add up to 1.
    fn normalize(weights: &mut [Self]) {
        let total = Self::total(&*weights);
        weights.iter_mut().for_each(|weight| *weight = weight.over(&total));
    }
}

impl Number for f64 {
    const EXACT: bool = false;
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn of(exact: &RBig) -> Self {
        kept_from_zero(exact.to_f64().value(), !exact.is_zero())
    }

    fn whole(number: i64) -> Self {
        number as f64
    }

    fn exact(&self) -> RBig {
        crate::input::from_float(*self)
    }

    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }

    fn is_tiny(&self) -> bool {
        *self != 0.0 && self.abs() < TINY
    }

    fn weights(chances: &[RBig]) -> Vec<Self> {
        chances.iter().map(Self::of).collect()
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        kept_from_zero(self * other, (*self != 0.0) & (*other != 0.0))
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        kept_from_zero(self / other, *self != 0.0)
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn excess_over(&self, other: &Self) -> Self {
        let excess = self - other;
        if excess.abs() <= 1e-14 * (self + other) { 0.0 } else { excess }
    }
}

#[inline]
fn kept_from_zero(result: f64, is_nonzero: bool) -> f64 {
    if (result.abs() < f64::MIN_POSITIVE) & is_nonzero { f64::MIN_POSITIVE } else { result }
}

/// A sum of very many terms. For floats it carries what each addition rounds off, by Kahan's method.
#[derive(Clone)]
pub struct Sum<N> {
    pub total: N,
    lost: N,
}

impl<N: Number> Sum<N> {
    pub const ZERO: Self = Self { total: N::ZERO, lost: N::ZERO };

    pub fn of<'a>(terms: impl IntoIterator<Item = &'a N>) -> N {
        let mut sum = Self::ZERO;
        terms.into_iter().for_each(|term| sum.add(term));
        sum.total
    }

    #[inline]
    pub fn add_product(&mut self, left: &N, right: &N) {
        if N::IS_FRACTION {
            self.total.add_product(left, right)
        } else {
            self.add(&left.times(right))
        }
    }

    #[inline]
    pub fn add(&mut self, term: &N) {
        if N::IS_FRACTION {
            return self.total.add(term);
        }
        let term = term.plus(&self.lost);
        let total = self.total.plus(&term);
        self.lost = term.minus(&total.minus(&self.total));
        self.total = total;
    }
}

impl Number for RBig {
    const EXACT: bool = true;
    const IS_FRACTION: bool = true;
    const ZERO: Self = RBig::ZERO;
    const ONE: Self = RBig::ONE;

    fn of(exact: &RBig) -> Self {
        exact.clone()
    }

    fn whole(number: i64) -> Self {
        number.into()
    }

    fn exact(&self) -> RBig {
        self.clone()
    }

    fn work(&self) -> usize {
        let words = self.denominator().as_words().len();
        8 + words * (words + 30)
    }

    fn words(&self) -> usize {
        self.numerator().as_sign_words().1.len()
    }

    fn weights(chances: &[RBig]) -> Vec<Self> {
        let scale = RBig::from(common_denominator(chances));
        chances.iter().map(|chance| chance * &scale).collect()
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn excess_over(&self, other: &Self) -> Self {
        self - other
    }

    /// Weights are whole, and then there is nothing to reduce.
    fn add_product(&mut self, left: &Self, right: &Self) {
        *self = if self.is_int() && left.is_int() && right.is_int() {
            let (sum, _) = std::mem::take(self).into_parts();
            (sum + left.numerator() * right.numerator()).into()
        } else {
            &*self + left * right
        };
    }
}

fn common_denominator(chances: &[RBig]) -> UBig {
    let widen = |scale: UBig, chance: &RBig| (chance * &scale).denominator() * scale;
    chances.iter().fold(UBig::ONE, widen)
}

/// The number of bits in the denominator of `number`.
pub fn bits(number: &RBig) -> f64 {
    dashu_int::ops::BitTest::bit_len(number.denominator()) as f64
}

/// Estimates the seconds to multiply integers of `bits` bits and add the product to a third.
pub fn product_seconds(bits: f64) -> f64 {
    1e-7 + 2e-9 * libm::pow(bits / 64.0, 1.6)
}

/// Estimates the seconds to reduce a fraction whose terms have `bits` bits.
pub fn reduction_seconds(bits: f64) -> f64 {
    3e-7 + 6e-9 * (bits / 64.0) * (bits / 64.0 + 30.0)
}
