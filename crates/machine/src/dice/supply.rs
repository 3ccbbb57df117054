//! A row of independent dice, each with its rerolls and its explosions.
//!
//! ```text
//! throws(n): throw n faces
//!     to reroll once: throw one more for each that is named, and put those in their places
//!     to reroll until: squeeze out those that are named, and throw more until there are n
//! dice(n): throws(n); if m of them explode, add dice(m) to those in order, as deep as any cap allows
//! ```
//!
//! So no lane waits for another: a d6 that explodes takes 1.2 throws.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Generator, vectorized};

use super::faces::FaceThrower;
use super::lanes::{Lane, Lanes, Scoring, Test, load, spread};
use crate::buffer::Buffer;
use oddsworks_language::dice::{Bounds, Pool};

/// This many lanes past the end of a row may be read or written.
const SLACK: usize = 3 * 64;

/// About this many throws are held at a time, however long the chains. It is part of the stream.
const HELD_THROWS: usize = 1 << 21;

/// The dice of a pool, ready to throw.
pub struct PoolDice {
    pub pool: Pool,
    faces: FaceThrower,
    /// The lanes hold a die with this many further throws.
    depth: usize,
    /// The number of first dice whose explosions are followed to their ends together.
    piece: usize,
}

impl PoolDice {
    pub fn new(pool: &Pool) -> Self {
        let faces = FaceThrower::new(&pool.faces);
        Self { pool: pool.clone(), faces, depth: pool.depth(), piece: piece(pool) }
    }
}

/// How many first dice of `pool` set off about `HELD_THROWS`. It is a multiple of 64.
pub fn piece(pool: &Pool) -> usize {
    let chain = pool.chain();
    let length = chain.exploding.checked_div(chain.ending).unwrap_or(u64::MAX);
    64 * (HELD_THROWS / 64 / (1 + length.min(pool.depth() as u64) as usize))
}

/// Scratch space, which all pools share.
#[derive(Default)]
pub struct Supply<T> {
    picks: Buffer<u32>,
    rerolls: Buffer<T>,
    /// The first throws, and those of each further explosion, with their numbers.
    levels: Vec<Buffer<T>>,
    counts: Vec<usize>,
    /// The row, where it is made of several pieces.
    joined: Buffer<T>,
}

impl<T: Lane> Supply<T> {
    /// The values of `count` dice, less the lowest face, where the picks can stand for them as they are.
    pub fn picks<S: Simd>(
        &mut self,
        random: &mut Generator<S>,
        dice: &PoolDice,
        count: usize,
    ) -> Option<&[T]> {
        let Pool { reroll: None, explosion: None, success: None, .. } = dice.pool else {
            return None;
        };
        (size_of::<T>() == 1)
            .then(|| dice.faces.pick_bytes(random, &mut self.picks, count))?
            .map(bytemuck::cast_slice)
    }

    /// The values of `count` first dice, a multiple of 64, and the most further throws of any.
    pub fn dice<S: Simd, V: Lanes<S, Element = T>>(
        &mut self,
        random: &mut Generator<S>,
        dice: &PoolDice,
        count: usize,
    ) -> (&[T], usize) {
        debug_assert!(count.is_multiple_of(64));
        if count <= dice.piece {
            let depth = self.chains::<S, V>(random, dice, count);
            return (&self.levels[0][..count], depth);
        }
        let mut depth = 0;
        self.joined.with_room(count);
        for start in (0..count).step_by(dice.piece) {
            let count = dice.piece.min(count - start);
            depth = depth.max(self.chains::<S, V>(random, dice, count));
            self.joined[start..][..count].copy_from_slice(&self.levels[0][..count]);
        }
        (&self.joined[..count], depth)
    }

    /// Leaves the values of `count` first dice in the first level, and returns the last level used.
    fn chains<S: Simd, V: Lanes<S, Element = T>>(
        &mut self,
        random: &mut Generator<S>,
        dice: &PoolDice,
        count: usize,
    ) -> usize {
        let PoolDice { pool, faces, depth, .. } = dice;
        let simd = random.simd;
        self.throws::<S, V>(random, pool, faces, 0, count);
        let Some(explosion) = pool.explosion else { return 0 };
        self.counts.clear();
        self.counts.push(count);
        let mut last = 0;
        while Some(last) != explosion.cap {
            let further =
                count_within::<S, V>(simd, &self.levels[last], self.counts[last], explosion.on);
            if further == 0 {
                break;
            }
            // To go on could wrap a lane, and to stop would cut the chain short.
            assert!(
                last < *depth,
                "a die exploded more than {depth} times, which lanes cannot hold"
            );
            last += 1;
            self.counts.push(further);
            self.throws::<S, V>(random, pool, faces, last, further);
        }
        let success = pool.throw_success();
        if success.is_some() {
            let nothing = self.rerolls.with_room(SLACK);
            let merge = Merge { on: Bounds { min: 1, max: 0 }, adds: true, success };
            merge.run::<S, V>(simd, &mut self.levels[last], self.counts[last], nothing);
        }
        for level in (0..last).rev() {
            let (earlier, later) = self.levels.split_at_mut(level + 1);
            let merge = Merge { on: explosion.on, adds: true, success };
            merge.run::<S, V>(simd, &mut earlier[level], self.counts[level], &later[0]);
        }
        last
    }

    /// Starts `level` with `count` throws that stand.
    #[inline(never)]
    fn throws<S: Simd, V: Lanes<S, Element = T>>(
        &mut self,
        random: &mut Generator<S>,
        pool: &Pool,
        faces: &FaceThrower,
        level: usize,
        count: usize,
    ) {
        let simd = random.simd;
        if self.levels.len() == level {
            self.levels.push(Buffer::default());
        }
        let out = self.levels[level].with_room(count + SLACK);
        let Some(reroll) = pool.reroll else {
            return faces.throw::<S, V>(random, &mut self.picks, count, out);
        };
        let rerolls = self.rerolls.with_room(count + SLACK);
        if reroll.is_once {
            faces.throw::<S, V>(random, &mut self.picks, count, out);
            let again = count_within::<S, V>(simd, out, count, reroll.on);
            faces.throw::<S, V>(random, &mut self.picks, again, rerolls);
            let merge = Merge { on: reroll.on, adds: false, success: None };
            return merge.run::<S, V>(simd, out, count, rerolls);
        }
        let mut filled = 0;
        while filled < count {
            let thrown = (count - filled).next_multiple_of(64);
            faces.throw::<S, V>(random, &mut self.picks, thrown, rerolls);
            filled += squeeze::<S, V>(simd, &rerolls[..thrown], reroll.on, &mut out[filled..]);
        }
    }
}

/// How many of the first `count` of `values` are within `bounds`.
#[inline(never)]
fn count_within<S: Simd, V: Lanes<S>>(
    simd: S,
    values: &[V::Element],
    count: usize,
    bounds: Bounds,
) -> usize {
    vectorized!(simd, {
        let test = Test::<V>::new(simd, bounds);
        let rest = count % V::LEN;
        let last = test.passes(load(simd, &values[count - rest..])).to_bitmask();
        let mut within = (last & ((1 << rest) - 1)).count_ones();
        for lanes in values[..count].chunks_exact(V::LEN) {
            within += test.passes(load(simd, lanes)).to_bitmask().count_ones();
        }
        within as usize
    })
}

/// Copies the `values` that are outside `bounds` to the start of `out`, and returns their number.
#[inline(never)]
fn squeeze<S: Simd, V: Lanes<S>>(
    simd: S,
    values: &[V::Element],
    bounds: Bounds,
    out: &mut [V::Element],
) -> usize {
    vectorized!(simd, {
        let test = Test::<V>::new(simd, bounds);
        let mut filled = 0;
        for lanes in values.chunks_exact(V::LEN) {
            let values: V = load(simd, lanes);
            let stands = !test.passes(values);
            values.compress(stands).store_slice(&mut out[filled..][..V::LEN]);
            filled += stands.to_bitmask().count_ones() as usize;
        }
        filled
    })
}

/// Gives each throw that is `on` the next of some further values.
struct Merge {
    on: Bounds,
    /// Whether that is added to the throw's score. Otherwise it takes the throw's place.
    adds: bool,
    success: Option<Bounds>,
}

impl Merge {
    #[inline(never)]
    fn run<S: Simd, V: Lanes<S>>(
        self,
        simd: S,
        throws: &mut [V::Element],
        count: usize,
        further: &[V::Element],
    ) {
        vectorized!(simd, {
            let test = Test::<V>::new(simd, self.on);
            let scoring = Scoring::<V>::new(simd, self.success);
            let adds = self.adds;
            let mut used = 0;
            for lanes in throws[..count.next_multiple_of(V::LEN)].chunks_exact_mut(V::LEN) {
                let faces: V = load(simd, lanes);
                let is_on = test.passes(faces);
                let next: V = spread(simd, &further[used..], is_on);
                used += is_on.to_bitmask().count_ones() as usize;
                let merged =
                    if adds { scoring.score(faces) + next } else { is_on.select(next, faces) };
                merged.store_slice(lanes);
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::i16x32;

    use super::*;
    use oddsworks_core::simd::{CpuPath, Stream, Vectorized};
    use oddsworks_language::testing::dice::read;

    impl Vectorized for PoolDice {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let mut random = Generator::new(simd);
            random.start(Stream::default(), Stream::MAIN_LANES);
            Supply::default().dice::<S, i16x32<S>>(&mut random, &self, 640);
        }
    }

    #[test]
    #[should_panic(expected = "exploded more than 3 times")]
    fn a_chain_that_outgrows_its_lanes_stops_the_run() {
        let expression = read("d2!").unwrap();
        let dice = PoolDice::new(expression.pools().next().unwrap());
        CpuPath::portable().run(PoolDice { depth: 3, ..dice });
    }
}
