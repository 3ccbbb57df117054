//! The random numbers of a block, drawn many at a time into a buffer.
//!
//! Of a uniform number, only the first 15 bits are drawn, since those nearly always decide. The
//! further bits are a hash of its position in the stream. So the games do not depend on which
//! numbers had to be looked at closely, or in what order.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use oddsworks_core::simd::{Generator, Stream, part, vectorized};

/// The step between SplitMix64's states.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Source<S: Simd> {
    generator: Generator<S>,
    buffer: Vec<u64>,
    /// The position of the next uniform number. Each block starts at a random one.
    position: u64,
}

/// Rows of uniform numbers in [0, 1).
#[derive(Clone, Copy)]
pub struct Uniforms<'a> {
    /// The low 15 bits of each entry are the first of its number.
    pub rows: &'a [[i16; 64]],
    position: u64,
}

impl<S: Simd> Source<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { generator: Generator::new(simd), buffer: Vec::new(), position: 0 }
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.generator.simd
    }

    pub fn words_drawn(&self) -> u64 {
        self.generator.drawn
    }

    #[inline(never)]
    pub fn start(&mut self, stream: Stream, first_lane: u64) {
        self.generator.start(stream, first_lane);
        self.position = first_position(stream, first_lane);
    }

    /// `count` values of random bits, from as many whole words as they take.
    #[inline(always)]
    pub fn draw<T: Pod>(&mut self, count: usize) -> &[T] {
        let words = self.words((count * size_of::<T>()).div_ceil(64));
        bytemuck::cast_slice(&bytemuck::cast_slice::<_, u8>(words)[..count * size_of::<T>()])
    }

    #[inline(always)]
    pub fn uniforms(&mut self, rows: usize) -> Uniforms<'_> {
        let position = self.position;
        self.position = position.wrapping_add(64 * rows as u64);
        Uniforms { rows: self.draw(rows), position }
    }

    /// On its own, the generator has every register.
    #[inline(never)]
    fn words(&mut self, count: usize) -> &[[u64; 8]] {
        if self.buffer.len() < 8 * count + 8 {
            self.buffer.resize(8 * count + 8, 0);
        }
        let aligned = self.buffer.as_ptr().align_offset(64) % 8;
        let words = &mut self.buffer[aligned..].as_chunks_mut().0[..count];
        vectorized!(self.generator.simd, {
            let mut generator = self.generator;
            for word in &mut *words {
                generator.word().store_array(word);
            }
            self.generator = generator;
        });
        words
    }
}

impl Uniforms<'_> {
    #[inline(always)]
    pub fn exact(self, row: usize, column: usize) -> f64 {
        complete(self.rows[row][column], self.position.wrapping_add((64 * row + column) as u64))
    }
}

/// The first 15 bits of the numbers in the vector with this `index`.
#[inline(always)]
pub fn first_bits<S: Simd>(simd: S, row: &[i16; 64], index: usize) -> S::i16s {
    part::<S, S::i16s>(simd, row, index) & i16::MAX
}

/// The position of the first uniform number of the generators from `first_lane`.
fn first_position(stream: Stream, first_lane: u64) -> u64 {
    stream.state(Stream::SIDE_SCALAR_LANE)[usize::from(first_lane != Stream::MAIN_LANES)]
}

/// The number with this `entry` and `position`. The hash is SplitMix64's.
#[inline(always)]
fn complete(entry: i16, position: u64) -> f64 {
    let mut hash = position.wrapping_mul(GAMMA);
    hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    let further_bits = (hash ^ hash >> 31) >> 26;
    (i64::from(entry & i16::MAX) << 38 | further_bits as i64) as f64 / (1u64 << 53) as f64
}
