//! The registers of a tile.
//!
//! A kernel copies a line into an array, works on that lane by lane, and copies the result back. The
//! compiler turns such loops into the vectors of each CPU path, and the copies into loads and stores.
//! It does not do so reliably for what is carried from line to line, which is held in vectors by name.

use std::cell::Cell;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;

use crate::buffer::Buffer;
use crate::code::{Code, GROUP, MAX_LINES, Register, with_width};
use crate::dice::Lane;

/// 64 bytes.
type Unit = [u64; 8];
pub type Line<T> = [T; 64];

/// The units of the longest row.
const WINDOW: usize = 8 * MAX_LINES;

pub struct Memory<S> {
    pub simd: S,
    /// The lines that are in use.
    pub lines: usize,
    words: Buffer<u64>,
}

/// All of the memory, through which one register may be written while others are read.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    units: &'a [Cell<Unit>],
    pub lines: usize,
}

/// A row. It is as long as any can be, so that no line of it needs a check of bounds.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    units: &'a [Cell<Unit>; WINDOW],
    line_mask: usize,
}

/// The number of a line. A constant differs from the other registers only in where its group lies, which
/// is worked out once for the group.
#[derive(Clone, Copy)]
pub struct At {
    pub group: usize,
    pub within: usize,
}

/// A line with `value` in each `lane`. A closure might not be inlined, and would then lose its vectors.
macro_rules! each {
    ($lane:ident => $value:expr) => { each!($lane in 64 => $value) };
    ($lane:ident in $lanes:literal => $value:expr) => {{
        let mut line = [Default::default(); $lanes];
        #[allow(clippy::needless_range_loop)]
        for $lane in 0..$lanes {
            line[$lane] = $value;
        }
        line
    }};
}

/// Runs `body` for each `line` that `memory` has in use.
macro_rules! for_lines {
    ($line:ident in $memory:ident $body:block) => {
        for group in 0..$memory.lines.div_ceil($crate::code::GROUP) {
            for within in 0..($memory.lines - $crate::code::GROUP * group).min($crate::code::GROUP)
            {
                let $line = $crate::tile::At { group, within };
                $body
            }
        }
    };
}
pub(crate) use {each, for_lines};

impl<S: Simd> Memory<S> {
    /// There is none if the system refuses so much.
    pub fn new(simd: S, code: &Code) -> Option<Self> {
        let words = Buffer::try_new(8 * (code.size + WINDOW))?;
        let mut memory = Self { simd, lines: code.lines.min(GROUP), words };
        for (register, entries) in &code.constants {
            with_width!(register.width, T => for (row, &entry) in entries.iter().enumerate() {
                memory.lanes::<T>(*register, row).fill(Lane::wrap(entry));
            });
        }
        Some(memory)
    }

    #[inline(always)]
    pub fn shared(&mut self) -> Shared<'_> {
        let units = Cell::from_mut(self.words.as_chunks_mut().0).as_slice_of_cells();
        Shared { units, lines: self.lines.min(MAX_LINES) }
    }

    /// A row past every register, which a kernel may use for itself.
    #[inline(always)]
    pub fn spare(&self) -> Register {
        Register {
            start: self.words.len() / 8 - WINDOW,
            width: 8,
            line_mask: MAX_LINES - 1,
            row_step: 0,
        }
    }

    /// All the memory from the start of a `row` on.
    #[inline(always)]
    pub fn from<T: Lane>(&mut self, register: Register, row: usize) -> &mut [T] {
        cast_slice_mut(&mut self.words[8 * register.at(row, 0)..])
    }

    /// The lanes in use of a `row` that is not a constant.
    #[inline(always)]
    pub fn lanes<T: Lane>(&mut self, register: Register, row: usize) -> &mut [T] {
        let len = 64 * self.lines;
        &mut self.from(register, row)[..len]
    }

    /// The position of a lane among all the lanes of its width.
    #[inline(always)]
    pub fn position<T>(register: Register, row: usize, lane: usize) -> usize {
        register.at(row, lane / 64) * (64 / size_of::<T>()) + lane % 64
    }

    /// All the memory.
    #[inline(always)]
    pub fn all<T: Lane>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.words)
    }

    #[inline]
    pub fn get(&self, register: Register, row: usize, lane: usize) -> i64 {
        with_width!(register.width, T => {
            cast_slice::<_, T>(&self.words)[Self::position::<T>(register, row, lane)].widen()
        })
    }
}

impl<'a> Shared<'a> {
    #[inline(always)]
    pub fn row(self, register: Register, row: usize) -> Row<'a> {
        // A start within 32 bits cannot overflow, which leaves one check.
        let start = register.at(row, 0) as u32 as usize;
        let units = self.units[start..start + WINDOW].try_into().expect("a window");
        Row { units, line_mask: register.line_mask }
    }
}

impl At {
    #[inline(always)]
    pub fn new(line: usize) -> Self {
        Self { group: line / GROUP, within: line % GROUP }
    }

    #[inline(always)]
    pub fn line(self) -> usize {
        (GROUP * self.group) % MAX_LINES + self.within
    }
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn units<T>(self, at: At) -> &'a [Cell<Unit>] {
        let first = ((GROUP * at.group) & self.line_mask) % MAX_LINES;
        &self.units[first * size_of::<T>()..][at.within * size_of::<T>()..][..size_of::<T>()]
    }

    #[inline(always)]
    pub fn get<T: Lane>(self, at: At) -> Line<T> {
        let mut line = [T::default(); 64];
        for (part, unit) in line.chunks_exact_mut(64 / size_of::<T>()).zip(self.units::<T>(at)) {
            part.copy_from_slice(cast_slice(&unit.get()));
        }
        line
    }

    #[inline(always)]
    pub fn set<T: Lane>(self, at: At, line: Line<T>) {
        for (unit, part) in self.units::<T>(at).iter().zip(line.chunks_exact(64 / size_of::<T>())) {
            unit.set(bytemuck::pod_read_unaligned(cast_slice(part)));
        }
    }

    /// An eighth of a line of 64 bits. A whole one does not fit the registers of the narrower paths.
    #[inline(always)]
    pub fn eighth(self, at: At, part: usize) -> [i64; 8] {
        cast(self.units::<i64>(at)[part].get())
    }

    #[inline(always)]
    pub fn set_eighth(self, at: At, part: usize, lanes: [i64; 8]) {
        self.units::<i64>(at)[part].set(cast(lanes));
    }

    /// One of the vectors of a line, which has one for each byte of `T`.
    #[inline(always)]
    pub fn vector<S: Simd, T: Lane>(self, simd: S, at: At, part: usize) -> T::Vector<S> {
        SimdBase::from_slice(simd, cast_slice(&self.units::<T>(at)[part].get()))
    }

    #[inline(always)]
    pub fn set_vector<S: Simd, T: Lane>(self, at: At, part: usize, vector: T::Vector<S>) {
        self.units::<T>(at)[part].set(bytemuck::pod_read_unaligned(cast_slice(vector.as_slice())));
    }

    /// A bit for each lane of a line of bytes that is not 0.
    #[inline(always)]
    pub fn bits<S: Simd>(self, simd: S, at: At) -> u64 {
        !self.vector::<S, i8>(simd, at, 0).simd_eq(0).to_bitmask()
    }

    /// The lanes of a line of a mask, as they belong to one `part` of a line of `T`.
    #[inline(always)]
    pub fn mask<S: Simd, T: Lane>(self, simd: S, at: At, part: usize) -> Mask<S, T> {
        if size_of::<T>() == 1 {
            return self.vector::<S, T>(simd, at, 0).simd_gt(T::default());
        }
        SimdMask::from_bitmask(simd, self.bits(simd, at) >> (part * 64 / size_of::<T>()))
    }
}

pub type Mask<S, T> = <<T as Lane>::Vector<S> as SimdBase<S>>::Mask;
