//! The kernels that throw dice and toss coins. What they draw depends only on the lanes of their masks.

use fearless_simd::{i8x64, i16x32, i32x16, i64x8, prelude::*, u8x64};
use oddsworks_core::simd::{Generator, Stream, lanes_of, vectorized};
use oddsworks_language::dice::Pattern;
use oddsworks_language::ir::Site;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::Work;
use super::memory::{Memory, each, for_lines};
use super::picks;
use crate::code::{Coin, GROUP, MAX_LINES, Register, with_width};
use crate::dice::{Lane, PoolThrower, Supply};
use crate::threshold::{Threshold, Thresholds};

/// What is remembered of pools is dropped at this size, so that memory stays flat.
const MAX_POOLS: usize = 256;
/// To draw for one lane by itself costs as much as so many dice in vectors. It is part of the stream.
const THROWS_OF_A_LANE: usize = 100;
/// With more sides than this, a pick from 16 bits is too often in doubt.
const MAX_NARROW_SIDES: i64 = 1_024;

pub struct Draws<S: Simd> {
    pub random: Generator<S>,
    /// It settles the few lanes that the vector generator leaves open.
    pub(super) scalar: Xoshiro256PlusPlus,
    pub thresholds: Thresholds,
    supplies: Supplies,
    /// Each key is the number of a pattern, and then the numbers that it was given.
    pools: FxHashMap<Vec<i64>, PoolThrower>,
    /// Room for the random bytes of a toss, and for the lanes that they leave undecided.
    bytes: [u8x64<S>; MAX_LINES],
    open: [u64; MAX_LINES],
}

#[derive(Default)]
struct Supplies(Supply<i8>, Supply<i16>, Supply<i32>, Supply<i64>);

impl Supplies {
    fn throw<S: Simd>(
        &mut self,
        random: &mut Generator<S>,
        pool: &PoolThrower,
        totals: &mut [i64],
    ) {
        use bytemuck::cast_slice_mut as lanes;
        match pool.width {
            1 => pool.throw::<S, i8x64<S>>(random, &mut self.0, lanes(totals)),
            2 => pool.throw::<S, i16x32<S>>(random, &mut self.1, lanes(totals)),
            4 => pool.throw::<S, i32x16<S>>(random, &mut self.2, lanes(totals)),
            _ => pool.throw::<S, i64x8<S>>(random, &mut self.3, totals),
        }
    }

    /// Throws just for the `lanes` that are set in each line.
    fn throw_for<S: Simd>(
        &mut self,
        random: &mut Generator<S>,
        pool: &PoolThrower,
        lanes: &[u64],
        memory: &mut Memory<S>,
        out: Register,
    ) {
        let count: u32 = lanes.iter().map(|lanes| lanes.count_ones()).sum();
        let mut totals = vec![0; 8 * pool.width * count.div_ceil(64) as usize];
        self.throw(random, pool, &mut totals);
        with_width!(pool.width, T => with_width!(out.width, O => {
            let (out, mut totals) = (memory.lanes::<O>(out, 0), bytemuck::cast_slice::<_, T>(&totals).iter());
            for (out, &lanes) in out.as_chunks_mut::<64>().0.iter_mut().zip(lanes) {
                lanes_of(lanes).zip(&mut totals).for_each(|(lane, total)| out[lane] = O::wrap(total.widen()));
            }
        }))
    }
}

/// Whether it is faster to draw for the lanes of `mask` alone, where a draw is so many `throws`. The first
/// lines stand for all. It is so for an empty mask, which then draws nothing.
#[inline(always)]
fn is_sparse<S: Simd>(memory: &mut Memory<S>, mask: Register, throws: usize) -> bool {
    let (simd, mut memory, mut count) = (memory.simd, memory.shared(), 0);
    let mask = memory.row(mask, 0);
    memory.lines = memory.lines.min(GROUP);
    for_lines!(line in memory {
        count += mask.bits(simd, line).count_ones() as usize;
    });
    count * THROWS_OF_A_LANE < (64 * memory.lines - count) * throws.max(1)
}

impl<S: Simd> Draws<S> {
    pub fn new(simd: S) -> Self {
        Self {
            random: Generator::new(simd),
            scalar: Stream::default().scalar(),
            thresholds: Thresholds::default(),
            supplies: Supplies::default(),
            pools: FxHashMap::default(),
            bytes: [u8x64::splat(simd, 0); MAX_LINES],
            open: [0; MAX_LINES],
        }
    }

    pub fn start(&mut self, stream: Stream) {
        self.random.start(stream, Stream::MAIN_LANES);
        self.scalar = stream.scalar();
    }

    #[inline(always)]
    pub fn roll(&mut self, memory: &mut Memory<S>, work: Work, pool: &PoolThrower) {
        if is_sparse(memory, work.arg(0), pool.throws) {
            let lanes = memory.bits(work.arg(0));
            return self.supplies.throw_for(&mut self.random, pool, &lanes, memory, work.out());
        }
        let words = 8 * pool.width * memory.lines;
        self.supplies.throw(&mut self.random, pool, &mut memory.from(work.out(), 0)[..words]);
    }

    /// Throws once for each different set of numbers. Gives a lane whose numbers are a fault, if one is.
    pub fn pool(
        &mut self,
        memory: &mut Memory<S>,
        work: Work,
        id: usize,
        pattern: &Pattern,
    ) -> Option<usize> {
        let (mut open, numbers) = (memory.bits(work.arg(0)), &work.instruction().args[1..]);
        while let Some(line) = open.iter().position(|&lanes| lanes != 0) {
            let (first, mut alike) = (64 * line + open[line].trailing_zeros() as usize, open);
            let mut key = vec![id as i64];
            for &number in numbers {
                key.push(memory.get(number, 0, first));
                with_width!(number.width, T => keep_equal::<S, T>(memory, number, first, &mut alike));
            }
            open.iter_mut().zip(alike).for_each(|(open, alike)| *open &= !alike);

            if !self.pools.contains_key(&key) {
                let Ok(pool) = pattern.pool_at(&key[1..], Site::default()) else {
                    return Some(first);
                };
                if self.pools.len() == MAX_POOLS {
                    self.pools.clear();
                }
                self.pools.insert(key.clone(), PoolThrower::new(&pool));
            }
            self.supplies.throw_for(
                &mut self.random,
                &self.pools[&key],
                &alike,
                memory,
                work.out(),
            );
        }
        None
    }

    pub fn pick(&mut self, memory: &mut Memory<S>, work: Work) {
        vectorized!(memory.simd, {
            let [_, most] = memory.extremes::<i32>(work.arg(0), work.arg(1));
            let memory = memory.shared();
            let (out, sides) = (memory.row(work.out(), 0), memory.row(work.arg(1), 0));
            let mut random = self.random;
            for_lines!(line in memory {
                let sides = sides.get::<i32>(line);
                if most > MAX_NARROW_SIDES {
                    out.set(line, picks::wide(&mut random, sides));
                } else {
                    let picks = picks::narrow::<S, i16>(&mut random, each!(lane => sides[lane] as i16));
                    out.set::<i32>(line, each!(lane => picks[lane].into()));
                }
            });
            self.random = random;
        })
    }

    /// Compares a random byte with the first byte of each chance. Gives the lines that it leaves open.
    #[inline(always)]
    fn toss_bytes<const HAS_DOUBT: bool>(&mut self, memory: &mut Memory<S>, work: Work) -> u64 {
        let (simd, memory, mut random) = (memory.simd, memory.shared(), self.random);
        let (out, mask) = (memory.row(work.out(), 0), memory.row(work.arg(0), 0));
        let (first, doubt) = (memory.row(work.arg(1), 0), memory.row(work.arg(2), 0));
        for_lines!(line in memory {
            let bytes: u8x64<S> = random.word().bitcast();
            let first = first.vector::<S, i8>(simd, line, 0).cast_unsigned();
            out.set_vector::<S, i8>(line, 0, bytes.simd_lt(first).to_vector() & 1);
            let mut undecided = bytes.simd_eq(first);
            if HAS_DOUBT {
                undecided |= doubt.mask::<S, i8>(simd, line, 0);
                self.bytes[line.line()] = bytes;
            }
            self.open[line.line()] = (undecided & mask.mask::<S, i8>(simd, line, 0)).to_bitmask();
        });
        self.random = random;
        let is_open = i8x64::load_array(simd, each!(line => i8::from(self.open[line] != 0)));
        is_open.simd_gt(0).to_bitmask() & (u64::MAX >> (MAX_LINES - memory.lines))
    }

    /// Gives a lane whose chance is a fault, if one is.
    pub fn toss(&mut self, memory: &mut Memory<S>, work: Work, coin: &Coin) -> Option<usize> {
        let has_doubt = !work.arg(2).is_constant() || memory.get(work.arg(2), 0, 0) != 0;
        let open_lines = match has_doubt {
            true => vectorized!(memory.simd, self.toss_bytes::<true>(memory, work)),
            false => vectorized!(memory.simd, self.toss_bytes::<false>(memory, work)),
        };
        let (mut key, args) = (Vec::new(), &work.instruction().args[..]);
        for line in lanes_of(open_lines) {
            for lane in lanes_of(self.open[line]).map(|lane| 64 * line + lane) {
                let get = |arg: usize| memory.get(args[arg], 0, lane);
                let threshold = match coin.thresholds[..] {
                    [] if get(2) == 0 => Some(Threshold::of_fraction(get(3), get(4))),
                    [] => {
                        key.clear();
                        key.push(coin.id as i64);
                        key.extend((5..args.len()).map(get));
                        self.thresholds.of(&coin.formula, &key)
                    }
                    [only] => only,
                    ref all => all[get(3) as usize],
                };
                let Some(threshold) = threshold else { return Some(lane) };
                let byte =
                    if has_doubt { self.bytes[line][lane % 64] } else { threshold.first_byte() };
                let is_heads = threshold.is_heads(byte, || self.scalar.next_u64());
                memory.from::<i8>(work.out(), 0)[lane] = is_heads.into();
            }
        }
        None
    }
}

/// Leaves in `alike` the lanes whose `number` is that of the `first`.
fn keep_equal<S: Simd, T: Lane>(
    memory: &mut Memory<S>,
    number: Register,
    first: usize,
    alike: &mut [u64],
) {
    let own = T::wrap(memory.get(number, 0, first));
    vectorized!(memory.simd, {
        let (simd, memory) = (memory.simd, memory.shared());
        let numbers = memory.row(number, 0);
        for_lines!(line in memory {
            let mut equal = 0;
            for part in 0..size_of::<T>() {
                let is_equal = numbers.vector::<S, T>(simd, line, part).simd_eq(own);
                equal |= is_equal.to_bitmask() << (part * 64 / size_of::<T>());
            }
            alike[line.line()] &= equal;
        })
    })
}
