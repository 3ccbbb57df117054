//! Ranges of whole numbers, which may be open at either end.

/// An end this far out stands for infinity, whatever is added to it.
const FAR: i128 = 1 << 116;
/// No total is larger than this, and taking it from infinity leaves more than `FAR`.
const NEAR: i128 = 1 << 112;

/// The whole numbers from `min` to `max`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: i128,
    pub max: i128,
}

impl Bounds {
    /// Its ends stand for infinity. They are past any total, and far from overflow.
    pub const ALL: Self = Self { min: -(1 << 120), max: 1 << 120 };

    /// Takes ends that come from arithmetic on other bounds. It keeps an infinite end infinite, and
    /// never narrows the range.
    pub fn new(min: i128, max: i128) -> Self {
        Self {
            min: if min <= -FAR { Self::ALL.min } else { min.min(NEAR) },
            max: if max >= FAR { Self::ALL.max } else { max.max(-NEAR) },
        }
    }

    pub fn only(value: i128) -> Self {
        Self { min: value, max: value }
    }

    pub fn at_least(min: i128) -> Self {
        Self { min, ..Self::ALL }
    }

    pub fn at_most(max: i128) -> Self {
        Self { max, ..Self::ALL }
    }

    pub fn is_open_below(self) -> bool {
        self.min == Self::ALL.min
    }

    pub fn is_open_above(self) -> bool {
        self.max == Self::ALL.max
    }

    pub fn is_finite(self) -> bool {
        !self.is_open_below() && !self.is_open_above()
    }

    pub fn holds(self, value: i128) -> bool {
        (self.min..=self.max).contains(&value)
    }

    /// The number within them that is nearest to `value`.
    pub fn clamp(self, value: i128) -> i128 {
        value.clamp(self.min, self.max)
    }

    /// The intersection, which may be empty.
    pub fn and(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The narrowest bounds that hold both.
    pub fn hull(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Widens the bounds by one at each end.
    pub fn padded(self) -> Self {
        Self::new(self.min - 1, self.max + 1)
    }

    pub fn count(self) -> i128 {
        (self.max - self.min + 1).max(0)
    }

    pub fn magnitude(self) -> i128 {
        self.min.abs().max(self.max.abs())
    }

    pub fn negated(self) -> Self {
        Self { min: -self.max, max: -self.min }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.min + other.min, self.max + other.max)
    }

    /// The bounds of the sum of `terms` such numbers.
    pub fn times(self, terms: usize) -> Self {
        self.product(Self::only(terms as i128))
    }

    pub fn product(self, other: Self) -> Self {
        let corner = |a: i128, b: i128| Self::only(a.saturating_mul(b));
        let side = |a: i128| corner(a, other.min).hull(corner(a, other.max));
        let Self { min, max } = side(self.min).hull(side(self.max));
        Self::new(min, max)
    }

    /// An upper bound on the size of a power of such a number, with at most this `exponent`.
    pub fn power_magnitude(self, exponent: i128) -> i128 {
        self.magnitude().max(1).saturating_pow(exponent.clamp(0, 200) as u32)
    }

    /// The bounds of the quotient by a positive `divisor`, rounded down.
    pub fn over(self, divisor: i128) -> Self {
        let divide = |end: i128| if end.abs() >= FAR { end } else { end.div_euclid(divisor) };
        Self { min: divide(self.min), max: divide(self.max) }
    }
}
