//! Ranges of whole numbers, which may be open at either end.

/// An end this far out stands for infinity, whatever is added to it.
const FAR: i128 = 1 << 116;
/// No total is larger than this, and taking it from infinity leaves more than `FAR`.
const NEAR: i128 = 1 << 112;

/// The whole numbers from `min` to `max`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub least: i128,
    pub most: i128,
}

impl Bounds {
    /// Its ends stand for infinity. They are past any total, and far from overflow.
    pub const ALL: Self = Self { least: -(1 << 120), most: 1 << 120 };

    /// Takes ends that come from arithmetic on other bounds. It keeps an infinite end infinite, and
    /// never narrows the range.
    pub fn new(least: i128, most: i128) -> Self {
        Self {
            least: if least <= -FAR { Self::ALL.least } else { least.min(NEAR) },
            most: if most >= FAR { Self::ALL.most } else { most.max(-NEAR) },
        }
    }

    pub fn only(value: i128) -> Self {
        Self { least: value, most: value }
    }

    pub fn at_least(least: i128) -> Self {
        Self { least, ..Self::ALL }
    }

    pub fn at_most(most: i128) -> Self {
        Self { most, ..Self::ALL }
    }

    pub fn is_open_below(self) -> bool {
        self.least == Self::ALL.least
    }

    pub fn is_open_above(self) -> bool {
        self.most == Self::ALL.most
    }

    pub fn is_finite(self) -> bool {
        !self.is_open_below() && !self.is_open_above()
    }

    pub fn holds(self, value: i128) -> bool {
        (self.least..=self.most).contains(&value)
    }

    /// The number within them that is nearest to `value`.
    pub fn clamp(self, value: i128) -> i128 {
        value.clamp(self.least, self.most)
    }

    /// The intersection, which may be empty.
    pub fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// The narrowest bounds that hold both.
    pub fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// Widens the bounds by one at each end.
    pub fn padded(self) -> Self {
        Self::new(self.least - 1, self.most + 1)
    }

    pub fn count(self) -> i128 {
        (self.most - self.least + 1).max(0)
    }

    pub fn magnitude(self) -> i128 {
        self.least.abs().max(self.most.abs())
    }

    pub fn negated(self) -> Self {
        Self { least: -self.most, most: -self.least }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.least + other.least, self.most + other.most)
    }

    /// The bounds of the sum of `terms` such numbers.
    pub fn times(self, terms: usize) -> Self {
        self.product(Self::only(terms as i128))
    }

    pub fn product(self, other: Self) -> Self {
        let corner = |a: i128, b: i128| Self::only(a.saturating_mul(b));
        let side = |a: i128| corner(a, other.least).hull(corner(a, other.most));
        let Self { least, most } = side(self.least).hull(side(self.most));
        Self::new(least, most)
    }

    /// The bounds of the quotient by a positive `divisor`, rounded down.
    pub fn over(self, divisor: i128) -> Self {
        let divide = |end: i128| if end.abs() >= FAR { end } else { end.div_euclid(divisor) };
        Self { least: divide(self.least), most: divide(self.most) }
    }
}
