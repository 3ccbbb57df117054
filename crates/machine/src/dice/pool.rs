//! The totals of a pool. Its dice come in a row, of which each 64 trials take 64 for each die.
//!
//! Keeping needs no sorting. With a cut between the kept dice and the others:
//!
//! ```text
//! cut = the highest die, the lowest, or else the greatest value that enough dice reach, by bisection
//! move every die that is past the cut back to it: that is just the dropped ones
//! total = the scores of all the dice, less the cut's score for each dropped one
//! ```

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Generator, vectorized};

use super::lanes::{Lane, Lanes, Scoring, load, splat};
use super::supply::{PoolDice, Supply};
use crate::code::width_for;
use oddsworks_language::dice::{Bounds, End, Faces, Keep, Pool};

/// About this many dice are thrown at a time, which keeps them in cache. It is part of the stream.
pub const ROW_DICE: usize = 8_192;

pub struct PoolThrower {
    dice: PoolDice,
    die_bounds: Bounds,
    /// The bounds of its total.
    pub bounds: Bounds,
    /// The bytes of the narrowest lanes that hold every number on the way to that total.
    pub width: usize,
    /// About how many dice it throws.
    pub throws: usize,
}

impl PoolThrower {
    pub fn new(pool: &Pool) -> Self {
        debug_assert!(pool.keep.is_none_or(|keep| keep.dice < pool.dice));
        let (die_bounds, total) = (pool.die_bounds(), pool.total(pool.die_bounds()));
        // The sides of a list are compared in the lanes, and keeping counts dice in them.
        let sides = if matches!(pool.faces, Faces::Listed(_)) { pool.faces.sides() } else { 0 };
        let sizes = [total, die_bounds, pool.faces.bounds()].map(Bounds::magnitude);
        let largest = sizes.into_iter().fold(sides.max(pool.dice) as i128, i128::max);
        Self {
            dice: PoolDice::new(pool),
            die_bounds,
            bounds: total,
            throws: pool.throws() as usize,
            width: width_for(Bounds::only(largest)),
        }
    }

    #[inline(never)]
    pub fn throw<S: Simd, V: Lanes<S>>(
        &self,
        random: &mut Generator<S>,
        supply: &mut Supply<V::Element>,
        totals: &mut [V::Element],
    ) {
        let pool = &self.dice.pool;
        if pool.kept() == 0 {
            return totals.fill(Default::default());
        }
        let simd = random.simd;
        let trials_per_row = 64 * (ROW_DICE / 64 / pool.dice).max(1);
        for totals in totals.chunks_mut(trials_per_row) {
            let count = totals.len() * pool.dice;
            if pool.keep.is_none()
                && let Some(picks) = supply.picks(random, &self.dice, count)
            {
                let lowest = self.bounds.min;
                vectorized!(simd, add_picks::<S, V>(splat(simd, lowest), picks, totals));
                continue;
            }
            let (dice, depth) = supply.dice::<S, V>(random, &self.dice, count);
            let dice = dice.as_chunks().0;
            // The bisection need only go as far as this row's longest chain.
            let bounds = pool.die_bounds_at(depth).and(self.die_bounds);
            vectorized!(simd, {
                // Plain sums have a loop of their own, with no tests in it.
                match (pool.keep, pool.die_success()) {
                    (None, None) => add_up::<S, V>(simd, pool, dice, totals, bounds, None, None),
                    (keep, None) => add_up::<S, V>(simd, pool, dice, totals, bounds, keep, None),
                    (keep, success) => {
                        add_up::<S, V>(simd, pool, dice, totals, bounds, keep, success)
                    }
                }
            })
        }
    }
}

/// Each vector of `totals` is the `lowest` total, plus its share of the `picks`.
#[inline(always)]
fn add_picks<S: Simd, V: Lanes<S>>(lowest: V, picks: &[V::Element], totals: &mut [V::Element]) {
    if picks.len() == totals.len() {
        return totals
            .iter_mut()
            .zip(picks)
            .for_each(|(total, pick)| *total = pick.plus(lowest[0]));
    }
    let hands = picks.chunks_exact(picks.len() / totals.len() * V::LEN);
    for (total, hand) in totals.chunks_exact_mut(V::LEN).zip(hands) {
        let mut sum = lowest;
        for die in hand.chunks_exact(V::LEN) {
            sum += load::<S, V>(lowest.token(), die);
        }
        sum.store_slice(total);
    }
}

#[inline(always)]
fn add_up<S: Simd, V: Lanes<S>>(
    simd: S,
    pool: &Pool,
    dice: &[[V::Element; 64]],
    totals: &mut [V::Element],
    bounds: Bounds,
    keep: Option<Keep>,
    success: Option<Bounds>,
) {
    let scoring = Scoring::<V>::new(simd, success);
    for (totals, dice) in
        totals.as_chunks_mut::<64>().0.iter_mut().zip(dice.chunks_exact(pool.dice))
    {
        for (part, total) in totals.chunks_exact_mut(V::LEN).enumerate() {
            let hand = Hand { simd, dice, first: part * V::LEN };
            let sum: V = match keep {
                None => hand.sum(scoring),
                Some(keep) => hand.kept_sum(keep, bounds, scoring),
            };
            sum.store_slice(total);
        }
    }
}

/// The dice of one vector of trials: in each of `dice`, the lanes from `first`.
#[derive(Clone, Copy)]
struct Hand<'a, S: Simd, V: Lanes<S>> {
    simd: S,
    dice: &'a [[V::Element; 64]],
    first: usize,
}

impl<S: Simd, V: Lanes<S>> Hand<'_, S, V> {
    #[inline(always)]
    fn value(self, die: &[V::Element; 64]) -> V {
        load(self.simd, &die[self.first..])
    }

    #[inline(always)]
    fn sum(self, scoring: Scoring<V>) -> V {
        let mut sum = splat(self.simd, 0);
        for die in self.dice {
            sum += scoring.score(self.value(die));
        }
        sum
    }

    /// `bounds` are those of a die.
    #[inline(always)]
    fn kept_sum(self, keep: Keep, bounds: Bounds, scoring: Scoring<V>) -> V {
        let dropped = self.dice.len() - keep.dice;
        let keeps_highest = keep.end == End::Highest;
        let cut = self.cut(if keeps_highest { keep.dice } else { dropped }, bounds);
        let mut sum = scoring.score(cut) * splat::<S, V>(self.simd, -(dropped as i128));
        for die in self.dice {
            let value = self.value(die);
            sum += scoring.score(if keeps_highest { value.max(cut) } else { value.min(cut) });
        }
        sum
    }

    /// A value that the highest `upper` dice are not below, and the others not above.
    #[inline(always)]
    fn cut(self, upper: usize, bounds: Bounds) -> V {
        debug_assert!(0 < upper && upper < self.dice.len());
        if upper == 1 || upper + 1 == self.dice.len() {
            let mut cut = self.value(&self.dice[0]);
            for die in &self.dice[1..] {
                cut = if upper == 1 { cut.max(self.value(die)) } else { cut.min(self.value(die)) };
            }
            return cut;
        }
        let one: V = splat(self.simd, 1);
        let max_below: V = splat(self.simd, (self.dice.len() - upper) as i128);
        let mut cut: V = splat(self.simd, bounds.min);
        let mut candidates = bounds.count() as u64;
        while candidates > 1 {
            let higher = cut + splat::<S, V>(self.simd, (candidates / 2).into());
            let mut below: V = splat(self.simd, 0);
            for die in self.dice {
                below = self.value(die).simd_lt(higher).select(below + one, below);
            }
            cut = below.simd_gt(max_below).select(cut, higher);
            candidates -= candidates / 2;
        }
        cut
    }
}
