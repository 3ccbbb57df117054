//! Integer counts, which add up the same in any order.

use serde::{Deserialize, Serialize};

/// What a game has seen so far. A quantity is addressed by its position in
/// [`Game::quantities`](crate::Game::quantities).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tally(pub(crate) Counts);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// By quantity: the hits of a chance, or the sum of the values of a mean.
    sums: Vec<i128>,
    /// By quantity, up to the last mean: the sum of the squared values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    squares: Vec<i128>,
}

impl Tally {
    pub(crate) fn new(quantities: usize) -> Self {
        Self(Counts { sums: vec![0; quantities], squares: Vec::new() })
    }

    /// Notes that the event of a chance happened in this trial. Call it at most once a trial for
    /// each chance.
    ///
    /// # Panics
    /// If the game has no such quantity.
    #[inline]
    pub fn hit(&mut self, quantity: usize) {
        self.add_hits(quantity, 1);
    }

    /// Notes this trial's value of a mean. Call it at most once a trial for each mean; a trial
    /// without a call counts as 0.
    ///
    /// # Panics
    /// If the game has no such quantity.
    #[inline]
    pub fn record(&mut self, quantity: usize, value: i32) {
        self.add_values(quantity, value.into(), i128::from(value).pow(2));
    }

    #[inline]
    pub(crate) fn add_hits(&mut self, quantity: usize, hits: u64) {
        self.0.sums[quantity] += i128::from(hits);
    }

    #[inline]
    pub(crate) fn add_values(&mut self, quantity: usize, sum: i128, squares: i128) {
        self.0.sums[quantity] += sum;
        if self.0.squares.len() <= quantity {
            self.0.squares.resize(quantity + 1, 0);
        }
        self.0.squares[quantity] += squares;
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (ours, theirs) in
            [(&mut self.0.sums, &other.0.sums), (&mut self.0.squares, &other.0.squares)]
        {
            ours.resize(ours.len().max(theirs.len()), 0);
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours += theirs);
        }
    }

    pub(crate) fn sum(&self, quantity: usize) -> i128 {
        self.0.sums.get(quantity).copied().unwrap_or(0)
    }

    pub(crate) fn squares(&self, quantity: usize) -> i128 {
        self.0.squares.get(quantity).copied().unwrap_or(0)
    }
}
