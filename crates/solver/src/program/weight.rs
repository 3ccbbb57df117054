//! The weight of some paths through a program.

use oddsworks_core::number::Number;

/// A chance, with the sums of chance times reward over the same paths. The rewards above and below
/// zero are kept apart, so that nothing is ever subtracted.
#[derive(Clone)]
pub struct Weight<N> {
    pub chance: N,
    pub gain: N,
    pub loss: N,
}

impl<N: Number> Weight<N> {
    pub const ZERO: Self = Self::of(N::ZERO);
    pub const ONE: Self = Self::of(N::ONE);

    pub const fn of(chance: N) -> Self {
        Self { chance, gain: N::ZERO, loss: N::ZERO }
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.chance.add(&other.chance);
        self.gain.add(&other.gain);
        self.loss.add(&other.loss);
    }

    /// The weight of these paths followed by the `next` ones.
    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        let reward =
            |ours: &N, theirs: &N| ours.times(&next.chance).plus(&self.chance.times(theirs));
        Self {
            chance: self.chance.times(&next.chance),
            gain: reward(&self.gain, &next.gain),
            loss: reward(&self.loss, &next.loss),
        }
    }

    #[inline]
    pub fn times(&self, chance: &N) -> Self {
        Self {
            chance: self.chance.times(chance),
            gain: self.gain.times(chance),
            loss: self.loss.times(chance),
        }
    }

    /// The weight of going round this cycle any number of times. `leaving` is 1 less its chance.
    pub fn repeated(&self, leaving: &N) -> Self {
        let reward = |once: &N| once.over(leaving).over(leaving);
        Self { chance: N::ONE.over(leaving), gain: reward(&self.gain), loss: reward(&self.loss) }
    }

    /// The units of work in a sum or a product with it.
    #[inline]
    pub fn work(&self) -> usize {
        self.chance.work() + self.gain.work() + self.loss.work()
    }
}
