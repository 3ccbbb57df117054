//! Throws dice written in notation. An expression becomes a short list of steps, and each step
//! runs over the whole batch, on the narrowest lanes that hold every value.
//!
//! ```text
//! for each die, for each of its `count`, for each step:
//!     a number or a pool: push its totals on a stack
//!     an operator: replace the two on top by their result
//! add what is left to the die's total
//! ```
//!
//! The width of the lanes never changes a result.

mod cost;

use fearless_simd::{i8x64, i16x32, i32x16, i64x8, mask8x64, prelude::*};

use super::Thrower;
use super::value_counter::ValueCounter;
use crate::dice::Dice;
use crate::language::dice::{Bounds, Node, Operator};
use crate::program::kernel::dice::PoolThrower;
use crate::program::kernel::dice::Supply;
use crate::program::kernel::dice::lanes::{Lane, Lanes, splat};
pub use cost::{frozen_cost, lane_bytes};
use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{Generator, vectorized};

/// The game's `lane_bytes` must be at most 8.
pub fn thrower<S: Simd>(simd: S, game: &Dice) -> Box<dyn Thrower<S>> {
    match lane_bytes(game) {
        1 => Box::new(Machine::<S, i8x64<S>>::new(simd, game)),
        2 => Box::new(Machine::<S, i16x32<S>>::new(simd, game)),
        4 => Box::new(Machine::<S, i32x16<S>>::new(simd, game)),
        _ => Box::new(Machine::<S, i64x8<S>>::new(simd, game)),
    }
}

enum Step {
    Number(i128),
    Pool(Box<PoolThrower>),
    Binary(Operator),
    Quotient { divisor: i128, dividend: Bounds },
}

struct Program {
    steps: Vec<Step>,
    throws: usize,
    /// The bounds of the die's total.
    bounds: Bounds,
}

impl Program {
    fn all_of(game: &Dice) -> Vec<Self> {
        let step = |node: &Node| match node {
            Node::Number(number) => Step::Number(*number),
            Node::Pool(pool) => Step::Pool(PoolThrower::new(pool).into()),
            Node::Binary(operator, ..) => Step::Binary(*operator),
            Node::Quotient(dividend, divisor) => {
                Step::Quotient { divisor: *divisor, dividend: dividend.bounds }
            }
        };
        let compile = |die: usize| {
            let expression = game.dice[die].expression();
            let throws = game.throws[die];
            let steps = expression.parts().iter().map(|part| step(&part.node)).collect();
            Self { steps, throws, bounds: expression.bounds.times(throws) }
        };
        (0..game.dice.len()).map(compile).collect()
    }
}

struct Machine<S: Simd, V: Lanes<S>> {
    simd: S,
    /// One program for each die.
    programs: Vec<Program>,
    totals: Vec<Vec<V>>,
    /// The stack grows to the depth that the programs need.
    stack: Vec<Vec<V>>,
    supply: Supply<V::Element>,
}

impl<S: Simd, V: Lanes<S>> Machine<S, V> {
    fn new(simd: S, game: &Dice) -> Self {
        debug_assert!(lane_bytes(game) <= size_of::<V::Element>(), "the lanes hold every value");
        let zeros = vec![splat(simd, 0); 64 * game.batch_vectors() / V::LEN];
        Self {
            simd,
            programs: Program::all_of(game),
            totals: vec![zeros; game.dice.len()],
            stack: Vec::new(),
            supply: Supply::default(),
        }
    }

    /// Leaves one throw of `die` at the bottom of the stack.
    fn evaluate(&mut self, random: &mut Generator<S>, die: usize, vectors: usize) {
        let mut depth = 0;
        for step in &self.programs[die].steps {
            if self.stack.len() == depth {
                self.stack.push(self.totals[die].clone());
            }
            match step {
                Step::Number(number) => {
                    let totals = &mut self.stack[depth][..vectors];
                    vectorized!(self.simd, totals.fill(splat(self.simd, *number)));
                    depth += 1;
                }
                Step::Pool(pool) => {
                    pool.throw(random, &mut self.supply, &mut self.stack[depth][..vectors]);
                    depth += 1;
                }
                Step::Binary(operator) => {
                    depth -= 1;
                    let (below, top) = self.stack.split_at_mut(depth);
                    apply(self.simd, *operator, &mut below[depth - 1][..vectors], &top[0]);
                }
                Step::Quotient { divisor, dividend } => {
                    divide(self.simd, &mut self.stack[depth - 1][..vectors], *dividend, *divisor);
                }
            }
        }
        debug_assert_eq!(depth, 1);
    }
}

impl<S: Simd, V: Lanes<S>> Thrower<S> for Machine<S, V> {
    fn roll(&mut self, random: &mut Generator<S>, lanes: usize) {
        debug_assert!(lanes.is_multiple_of(64));
        let vectors = lanes / V::LEN;
        for die in 0..self.programs.len() {
            self.evaluate(random, die, vectors);
            std::mem::swap(&mut self.totals[die], &mut self.stack[0]);
            for _ in 1..self.programs[die].throws {
                self.evaluate(random, die, vectors);
                apply(self.simd, Operator::Add, &mut self.totals[die][..vectors], &self.stack[0]);
            }
        }
    }

    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]) {
        let simd = self.simd;
        let ours = self.totals[die].chunks_exact(64 / V::LEN);
        let theirs = self.totals[other].chunks_exact(64 / V::LEN);
        vectorized!(simd, {
            for (sign, (ours, theirs)) in signs.iter_mut().zip(ours.zip(theirs)) {
                if V::LEN == 64 {
                    let ours: i8x64<S> = ours[0].bitcast();
                    let theirs: i8x64<S> = theirs[0].bitcast();
                    *sign = ours.simd_lt(theirs).to_vector() - ours.simd_gt(theirs).to_vector();
                    continue;
                }
                let mut wins = 0;
                let mut losses = 0;
                for part in 0..64 / V::LEN {
                    wins |= ours[part].simd_gt(theirs[part]).to_bitmask() << (part * V::LEN);
                    losses |= ours[part].simd_lt(theirs[part]).to_bitmask() << (part * V::LEN);
                }
                *sign = mask8x64::from_bitmask(simd, losses).to_vector()
                    - mask8x64::from_bitmask(simd, wins).to_vector();
            }
        })
    }

    fn value_counter(&self, game: &Dice, die: usize) -> ValueCounter {
        let Bounds { min, max } = self.programs[die].bounds;
        ValueCounter::new(game.total, die, min..=max)
    }

    fn count(
        &self,
        die: usize,
        trials: usize,
        value_counter: &mut ValueCounter,
        scores: &mut Scores,
    ) {
        vectorized!(self.simd, value_counter.add_vectors(&self.totals[die], trials, scores))
    }
}

#[inline(never)]
fn apply<S: Simd, V: Lanes<S>>(simd: S, operator: Operator, lefts: &mut [V], rights: &[V]) {
    vectorized!(simd, {
        let zero: V = splat(simd, 0);
        let one: V = splat(simd, 1);
        for (left, &right) in lefts.iter_mut().zip(rights) {
            *left = match operator {
                Operator::Add => *left + right,
                Operator::Subtract => *left - right,
                Operator::Multiply => *left * right,
                Operator::Max => left.max(right),
                Operator::Min => left.min(right),
                Operator::AtLeast => left.simd_ge(right).select(one, zero),
                Operator::Above => left.simd_gt(right).select(one, zero),
                Operator::Equal => left.simd_eq(right).select(one, zero),
            };
        }
    })
}

/// With a dividend's span and a divisor below this, multiplying by a 32-bit reciprocal is exact.
const SHORT_DIVISION: i128 = 1 << 15;

/// Divides each total, rounding down.
#[inline(never)]
fn divide<S: Simd, V: Lanes<S>>(simd: S, totals: &mut [V], bounds: Bounds, divisor: i128) {
    debug_assert!(divisor > 0);
    let min = bounds.min.div_euclid(divisor) as i64;
    let is_short = bounds.count().max(divisor) < SHORT_DIVISION;
    let divisor = divisor as i64;
    let reciprocal = ((1 << 32) / divisor + 1) as u32;
    vectorized!(simd, {
        for total in totals {
            if divisor.count_ones() == 1 {
                *total >>= divisor.ilog2();
            } else if is_short {
                for lane in total.as_mut_slice() {
                    let excess = lane.widen().wrapping_sub(min.wrapping_mul(divisor)) as u32;
                    let quotient = (u64::from(excess) * u64::from(reciprocal)) >> 32;
                    *lane = Lane::wrap(min.wrapping_add(quotient as i64));
                }
            } else {
                for lane in total.as_mut_slice() {
                    *lane = Lane::wrap(lane.widen().div_euclid(divisor));
                }
            }
        }
    })
}
