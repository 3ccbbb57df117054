//! Random columns: dice notation, uniform picks and coins.

use bytemuck::cast_slice_mut;
use dashu_ratio::RBig;
use fearless_simd::{i8x64, i16x32, i32x16, i64x8, prelude::*};
use oddsworks_core::simd::{Generator, Stream, lanes_of, vectorized};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::column::{Column, with_width};
use super::dice::{PoolThrower, Supply};
use super::vector::{Vector, step};
use oddsworks_language::ir::{Expr, Op};

/// The vector generator behind a pointer, so that the machine is compiled once for all CPU paths.
pub trait Random {
    fn start(&mut self, stream: Stream);

    /// `words` are a multiple of 8.
    fn fill(&mut self, words: &mut [u64]);

    /// Sets each of `heads` to whether a random byte is below its lane of `firsts`. Gives each
    /// vector in which some are equal, with those lanes.
    fn toss(&mut self, firsts: &Column, heads: &mut [i8]) -> Vec<(usize, u64)>;

    /// `totals` has lanes of the pool's width.
    fn throw(&mut self, pool: &PoolThrower, supplies: &mut Supplies, totals: &mut [u8]);
}

#[derive(Default)]
pub struct Supplies(Supply<i8>, Supply<i16>, Supply<i32>, Supply<i64>);

impl<S: Simd> Random for Generator<S> {
    fn start(&mut self, stream: Stream) {
        Generator::start(self, stream, Stream::MAIN_LANES);
    }

    fn fill(&mut self, words: &mut [u64]) {
        vectorized!(self.simd, {
            let mut random = *self;
            for words in words.as_chunks_mut().0 {
                *words = *random.word();
            }
            *self = random;
        })
    }

    fn toss(&mut self, firsts: &Column, heads: &mut [i8]) -> Vec<(usize, u64)> {
        let (mut ties, mut found) = (vec![(0, 0); heads.len() / 64], 0);
        let (same, each) = ([firsts.min as i8; 64], firsts.lanes::<i8>().as_chunks().0);
        vectorized!(self.simd, {
            let mut random = *self;
            for (vector, heads) in heads.as_chunks_mut::<64>().0.iter_mut().enumerate() {
                let firsts = i8x64::load_array_ref(random.simd, each.get(vector).unwrap_or(&same));
                let bytes: i8x64<S> = random.word().bitcast();
                *heads = *(bytes.simd_lt(firsts).to_vector() & 1);
                // Writing every vector, and keeping few, needs no branch.
                ties[found] = (vector, bytes.simd_eq(firsts).to_bitmask());
                found += usize::from(ties[found].1 != 0);
            }
            *self = random;
        });
        ties.truncate(found);
        ties
    }

    fn throw(&mut self, pool: &PoolThrower, supplies: &mut Supplies, totals: &mut [u8]) {
        match pool.width {
            1 => pool.throw::<S, i8x64<S>>(self, &mut supplies.0, cast_slice_mut(totals)),
            2 => pool.throw::<S, i16x32<S>>(self, &mut supplies.1, cast_slice_mut(totals)),
            4 => pool.throw::<S, i32x16<S>>(self, &mut supplies.2, cast_slice_mut(totals)),
            _ => pool.throw::<S, i64x8<S>>(self, &mut supplies.3, cast_slice_mut(totals)),
        }
    }
}

#[derive(Default)]
pub struct Roller {
    supplies: Supplies,
}

/// A die in notation, ready to be thrown.
pub struct Notation {
    expr: Expr,
    /// By the ids of its rolls.
    throwers: FxHashMap<usize, PoolThrower>,
}

impl Notation {
    pub fn new(expr: &Expr) -> Self {
        let thrower = |part: &Expr| {
            if let Op::Roll(pool) = &part.op {
                Some((part.id, PoolThrower::new(pool)))
            } else {
                None
            }
        };
        Self { throwers: expr.parts().filter_map(thrower).collect(), expr: expr.clone() }
    }
}

impl Roller {
    /// The sum of so many `throws`, which must fit 64 bits.
    pub fn total(
        &mut self,
        vector: &Vector,
        random: &mut dyn Random,
        die: &Notation,
        throws: usize,
    ) -> Column {
        let thrown = (0..throws).map(|_| self.roll_part(vector, random, die, &die.expr));
        thrown.reduce(|total, next| vector.add(&total, &next)).unwrap_or(Column::ZERO)
    }

    fn roll_part(
        &mut self,
        vector: &Vector,
        random: &mut dyn Random,
        die: &Notation,
        part: &Expr,
    ) -> Column {
        match part.op {
            Op::Number(number) => Column::uniform(number),
            Op::Binary(binary) => {
                let [left, right] =
                    [0, 1].map(|side| self.roll_part(vector, random, die, &part.args[side]));
                vector.binary(binary, &left, &right)
            }
            _ => self.throw(vector, random, &die.throwers[&part.id]),
        }
    }

    pub fn throw(
        &mut self,
        vector: &Vector,
        random: &mut dyn Random,
        pool: &PoolThrower,
    ) -> Column {
        if pool.is_empty() {
            return Column::ZERO;
        }
        vector.charge(pool.steps);
        with_width!(pool.width, T => Column::filled(vector.len, pool.bounds, |totals: &mut [T]| {
            random.throw(pool, &mut self.supplies, cast_slice_mut(totals));
        }))
    }
}

/// A chance in 64 binary digits: heads is a random word below it. It may be all of 2^64.
#[derive(Clone, Copy)]
pub struct Threshold(u128);

impl Threshold {
    const ALWAYS: u128 = 1 << 64;
    pub const NEVER: Self = Self(0);

    pub fn new(chance: &RBig) -> Self {
        Self((chance * RBig::from(Self::ALWAYS)).floor().try_into().expect("a chance"))
    }

    pub fn is_heads(self, word: u64) -> bool {
        u128::from(word) < self.0
    }
}

pub struct Draws<'a> {
    pub random: &'a mut dyn Random,
    /// It settles the few lanes that the vector generator leaves open.
    pub scalar: Xoshiro256PlusPlus,
    pub roller: Roller,
}

impl Draws<'_> {
    pub fn start(&mut self, stream: Stream) {
        self.random.start(stream);
        self.scalar = stream.scalar();
    }

    /// Tosses a coin in each lane, with the one of the `thresholds` that it has `chosen`, from 0. A
    /// byte decides each toss, unless it equals the first byte of the chance.
    pub fn coins(&mut self, vector: &Vector, thresholds: &[Threshold], chosen: &Column) -> Column {
        let first = |threshold: &Threshold| (threshold.0 >> 56).min(255) as u8;
        let signed = |threshold: &Threshold| (first(threshold) ^ 0x80) as i8;
        let firsts = match chosen.as_uniform().map(|only| thresholds[only as usize]) {
            Some(Threshold(sure @ (0 | Threshold::ALWAYS))) => {
                return Column::uniform((sure != 0).into());
            }
            Some(only) => Column::uniform(signed(&only).into()),
            None => {
                let table: [i8; 256] =
                    std::array::from_fn(|index| thresholds.get(index).map_or(0, signed));
                Column::filled(
                    vector.len,
                    [i8::MIN.into(), i8::MAX.into()],
                    |firsts: &mut [i8]| {
                        firsts
                            .iter_mut()
                            .zip(chosen.lanes::<i8>())
                            .for_each(|(first, &index)| *first = table[usize::from(index as u8)]);
                    },
                )
            }
        };
        vector.charge(2);
        Column::filled(vector.len, [0, 1], |heads: &mut [i8]| {
            for (vector, ties) in self.random.toss(&firsts, heads) {
                for lane in lanes_of(ties).map(|lane| 64 * vector + lane) {
                    let threshold = thresholds[chosen.get(lane) as usize];
                    heads[lane] = threshold
                        .is_heads(u64::from(first(&threshold)) << 56 | self.scalar.next_u64() >> 8)
                        .into();
                }
            }
        })
    }

    /// A uniform pick from 1 to each lane's number of `sides`, which is positive, by Lemire's method.
    pub fn pick(&mut self, vector: &Vector, sides: &Column) -> Column {
        if sides.max >= 1 << 24 {
            let pick = |lane| self.pick_one(sides.get(lane));
            return vector.collect(&Vec::from_iter((0..vector.len).map(pick)));
        }
        let random = |lanes: &mut [i32]| self.random.fill(cast_slice_mut(lanes));
        let (bits, wide) = (
            Column::filled(vector.len, [i32::MIN.into(), i32::MAX.into()], random),
            vector.spread::<i32>(sides),
        );
        let (bits, all_sides) = (bits.lanes::<i32>(), wide.lanes::<i32>());
        let product = |bits: i32, sides: i32| u64::from(bits as u32) * u64::from(sides as u32);
        vector.narrowed(Column::filled(vector.len, [1, sides.max], |picks: &mut [i32]| {
            let all = &mut *picks;
            let has_doubt = step!(vector, {
                let mut has_doubt = false;
                for (pick, (&bits, &sides)) in all.iter_mut().zip(bits.iter().zip(all_sides)) {
                    *pick = ((product(bits, sides) >> 32) as i32).wrapping_add(1);
                    has_doubt |= (product(bits, sides) as u32) < sides as u32;
                }
                has_doubt
            });
            for lane in 0..if has_doubt { picks.len() } else { 0 } {
                let sides = all_sides[lane] as u32;
                if (product(bits[lane], all_sides[lane]) as u32) < sides.wrapping_neg() % sides {
                    picks[lane] = self.pick_one(sides.into()) as i32;
                }
            }
        }))
    }

    fn pick_one(&mut self, sides: i64) -> i64 {
        let sides = sides as u64;
        loop {
            let product = u128::from(self.scalar.next_u64()) * u128::from(sides);
            if product as u64 >= sides || product as u64 >= sides.wrapping_neg() % sides {
                return (product >> 64) as i64 + 1;
            }
        }
    }
}
