//! Throws of one kind of die, in a row: pick a side, and find its face.
//!
//! Sides are picked as bytes or as 16 bits by `Picker`. Past that, each 32 random bits times the
//! sides leave a pick in the high half, and a word is dropped if any low half fails Lemire's test.

use fearless_simd::{prelude::*, u32x16};
use oddsworks_core::simd::{Generator, Picker, vectorized};

use super::lanes::{Lane, Lanes, load, splat};
use crate::buffer::Buffer;
use oddsworks_language::dice::{Face, Faces};

/// A 16-bit pick is rejected too often with more values left over than this. It is part of the stream.
const MAX_LEFT_OVER: usize = 2_048;
/// With more distinct faces, a table is faster than a comparison for each.
const MAX_RISES: usize = 12;
/// The table's length is a power of two, so that a mask can replace the bounds check.
const TABLE: usize = 1_024;

const LOW_HALF: u64 = u32::MAX as u64;

pub struct FaceThrower {
    sides: usize,
    picker: Option<Picker>,
    min: i64,
    look_up: LookUp,
}

/// How to find a side's face, as an offset from the lowest face.
enum LookUp {
    /// The offset is the side's own number.
    Itself,
    /// The offset is the sum of the rises that the side reaches.
    Rises(Vec<Rise>),
    Table(Box<[i64; TABLE]>),
}

struct Rise {
    side: i128,
    by: i128,
}

/// Returns `None` where a pick takes 32 bits.
pub fn picker(sides: usize) -> Option<Picker> {
    match sides {
        ..=Picker::MAX_BYTE_SIDES => Some(Picker::of_bytes(sides)),
        _ => {
            (sides < 1 << 16 && (1 << 16) % sides <= MAX_LEFT_OVER).then(|| Picker::of_pairs(sides))
        }
    }
}

impl FaceThrower {
    pub fn new(faces: &Faces) -> Self {
        let sides = faces.sides();
        let min = faces.bounds().min;
        let look_up = match faces {
            Faces::Range(_) => LookUp::Itself,
            Faces::Listed(faces) if faces.len() > MAX_RISES && sides <= TABLE => {
                let each = |face: &Face| std::iter::repeat_n((face.value - min) as i64, face.sides);
                let mut sides = faces.iter().flat_map(each);
                LookUp::Table(Box::new(std::array::from_fn(|_| sides.next().unwrap_or(0))))
            }
            Faces::Listed(faces) => {
                let mut side = 0;
                let rise = |pair: &[Face]| {
                    side += pair[0].sides as i128;
                    Rise { side, by: pair[1].value - pair[0].value }
                };
                LookUp::Rises(faces.windows(2).map(rise).collect())
            }
        };
        Self { sides, picker: picker(sides), min: min as i64, look_up }
    }

    /// What `throw` would write, less the lowest face, if that is just the picks as bytes.
    #[inline(never)]
    pub fn pick_bytes<'a, S: Simd>(
        &self,
        random: &mut Generator<S>,
        picks: &'a mut Buffer<u32>,
        count: usize,
    ) -> Option<&'a [u8]> {
        let is_plain =
            self.sides <= Picker::MAX_BYTE_SIDES && matches!(self.look_up, LookUp::Itself);
        let picker = self.picker.filter(|_| is_plain)?;
        let picks = picks.with_room(count + Picker::SLACK);
        picker.fill(random, &mut bytemuck::cast_slice_mut(picks)[..count / 2 + Picker::SLACK / 2]);
        Some(&bytemuck::cast_slice(picks)[..count])
    }

    /// Fills the first `count` of `out`, and writes anything up to the next multiple of 64.
    #[inline(never)]
    pub fn throw<S: Simd, V: Lanes<S>>(
        &self,
        random: &mut Generator<S>,
        picks: &mut Buffer<u32>,
        count: usize,
        out: &mut [V::Element],
    ) {
        let simd = random.simd;
        let out = &mut out[..count.next_multiple_of(64)];
        let picks = picks.with_room(out.len() + Picker::SLACK);
        let has_bytes = self.sides <= Picker::MAX_BYTE_SIDES;
        match self.picker {
            Some(picker) => {
                let pairs = if has_bytes { count.div_ceil(2) } else { count };
                picker.fill(
                    random,
                    &mut bytemuck::cast_slice_mut(picks)[..pairs + Picker::SLACK / 2],
                );
            }
            None => pick_widely(random, self.sides as u32, count, picks),
        }
        let start = if matches!(self.look_up, LookUp::Itself) { self.min } else { 0 };
        vectorized!(simd, {
            match self.picker {
                Some(_) if has_bytes => widen::<u8, _>(bytemuck::cast_slice(picks), start, out),
                Some(_) => widen::<u16, _>(bytemuck::cast_slice(picks), start, out),
                None => widen(picks, start, out),
            }
            match &self.look_up {
                LookUp::Itself => {}
                LookUp::Rises(rises) => {
                    for lanes in out.chunks_exact_mut(V::LEN) {
                        let sides: V = load(simd, lanes);
                        let mut faces: V = splat(simd, self.min.into());
                        for rise in rises {
                            let reached = sides.simd_gt(splat::<S, V>(simd, rise.side - 1));
                            faces += reached.select(splat::<S, V>(simd, rise.by), splat(simd, 0));
                        }
                        faces.store_slice(lanes);
                    }
                }
                LookUp::Table(table) => {
                    for lane in out {
                        *lane = Lane::wrap(self.min + table[lane.widen() as usize % TABLE]);
                    }
                }
            }
        })
    }
}

/// Writes `start + pick` in each lane of `out`.
#[inline(always)]
fn widen<P: Copy + Into<i64>, T: Lane>(picks: &[P], start: i64, out: &mut [T]) {
    let start = T::wrap(start);
    for (lane, &pick) in out.iter_mut().zip(picks) {
        *lane = T::wrap(pick.into()).plus(start);
    }
}

#[inline(never)]
fn pick_widely<S: Simd>(generator: &mut Generator<S>, sides: u32, count: usize, out: &mut [u32]) {
    vectorized!(generator.simd, {
        let mut random = *generator;
        let min_remainder = sides.wrapping_neg() % sides;
        let mut filled = 0;
        while filled < count {
            let word = random.word();
            let mut picks = [0u64; 8];
            for (picks, bits) in picks.iter_mut().zip(*word) {
                let low = (bits & LOW_HALF) * u64::from(sides);
                let high = (bits >> 32) * u64::from(sides);
                *picks = low >> 32 | high & !LOW_HALF;
            }
            out[filled..][..16].copy_from_slice(bytemuck::cast_slice(&picks));
            let remainders = word.bitcast::<u32x16<S>>() * sides;
            if remainders.simd_ge(min_remainder).all_true() {
                filled += 16;
            }
        }
        *generator = random;
    })
}
