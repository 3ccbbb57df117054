//! Counts the faces of 32 small dice at once. Comparing every side with every face takes
//! `sides^2` steps, but each is for many dice, so on few sides it beats a scalar count.

use fearless_simd::{i8x64, i16x32, mask8x32, prelude::*, u8x32, u16x32};

use super::SETS;

pub const MAX_SIDES: usize = 64;
/// The faces that are counted in one pass over the sides: as many as registers allow.
const FACES_PER_PASS: usize = 4;
const NO_FACE: u8 = u8::MAX;

/// Dice that wait to be counted.
pub struct Gathered {
    /// The faces, by side and then by die. Sides are read in pairs, so the last may show `NO_FACE`.
    faces: Vec<[u8; 2 * SETS]>,
    pub dice: usize,
}

impl Gathered {
    pub fn new(sides: usize) -> Self {
        Self { faces: vec![[NO_FACE; 2 * SETS]; sides.next_multiple_of(2)], dice: 0 }
    }

    /// Adds the `kept` lanes of `candidates`, which go by side.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, candidates: &[[u16; SETS]], kept: u64) {
        debug_assert!(self.dice < SETS && candidates.len() <= MAX_SIDES);
        let mask = mask8x32::from_bitmask(simd, kept);
        let first = self.dice % SETS;
        for (faces, side) in self.faces.iter_mut().zip(candidates) {
            let (low, high) = u16x32::load_array_ref(simd, side).split();
            low.saturating_narrow(high).compress(mask).store_slice(&mut faces[first..][..SETS]);
        }
        self.dice += kept.count_ones() as usize;
    }

    /// Takes the first `SETS` dice, and writes their `counts` of each face.
    #[inline(always)]
    pub fn count<S: Simd>(&mut self, simd: S, counts: &mut [i16x32<S>]) {
        for (pass, counts) in counts.chunks_mut(FACES_PER_PASS).enumerate() {
            let mut found = [i8x64::splat(simd, 0); FACES_PER_PASS];
            for [one, other] in self.faces.as_chunks().0 {
                let pair = u8x32::from_slice(simd, &one[..SETS])
                    .combine(u8x32::from_slice(simd, &other[..SETS]));
                for (face, found) in (pass * FACES_PER_PASS..).zip(&mut found) {
                    *found -= pair.simd_eq(face as u8).to_vector();
                }
            }
            for (count, found) in counts.iter_mut().zip(found) {
                let (ones, others) = found.widen();
                *count = ones + others;
            }
        }
        self.faces.iter_mut().for_each(|faces| faces.copy_within(SETS.., 0));
        self.dice -= SETS;
    }
}
