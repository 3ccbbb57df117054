//! A number for each trial of a batch, in the narrowest lanes that its bounds allow.

use std::cell::RefCell;
use std::rc::Rc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::buffer::Buffer;
use super::dice::Lane;

/// Spare buffers beyond this many go back to the allocator.
const MAX_SPARE: usize = 128;

thread_local! {
    /// Nearly every operation needs a buffer, and the last one freed is still in cache.
    static SPARE: RefCell<Vec<Rc<Storage>>> = const { RefCell::new(Vec::new()) };
}

/// Its bounds hold in every lane, even in those of trials that are not being played.
#[derive(Clone)]
pub struct Column {
    pub min: i64,
    pub max: i64,
    /// There are none where the bounds are equal.
    lanes: Option<Rc<Storage>>,
}

#[derive(Default)]
struct Storage {
    width: usize,
    words: usize,
    buffer: Buffer<u64>,
}

/// Evaluates `body` with `T` as the signed integer of `width` bytes.
#[macro_export]
macro_rules! with_width {
    ($width:expr, $T:ident => $body:expr) => {
        $crate::with_width!($width, $T => $body; 1: i8, 2: i16, 4: i32, _: i64)
    };
    ($width:expr, $T:ident => $body:expr; $($bytes:tt: $lane:ty),*) => {
        match $width {$(
            $bytes => {
                type $T = $lane;
                $body
            }
        )*}
    };
}
pub(crate) use with_width;

/// The bytes of the narrowest signed integer that holds both ends.
#[inline]
pub fn width_for(min: i64, max: i64) -> usize {
    let bits = 65 - (max.max(!min) as u64).leading_zeros() as usize;
    bits.div_ceil(8).next_power_of_two().min(8)
}

impl Column {
    pub const ZERO: Self = Self::uniform(0);
    pub const ONE: Self = Self::uniform(1);

    pub const fn uniform(value: i64) -> Self {
        Self { min: value, max: value, lanes: None }
    }

    /// `write` must fill all of `len` lanes, a multiple of 64, with values within `bounds`.
    #[inline]
    pub fn filled<T: Lane>(len: usize, [min, max]: [i64; 2], write: impl FnOnce(&mut [T])) -> Self {
        let mut shared = Storage::new(size_of::<T>(), len);
        let storage = Rc::get_mut(&mut shared).expect("a spare buffer has no other owner");
        write(cast_slice_mut(&mut storage.buffer[..storage.words]));
        Self { min, max, lanes: Some(shared) }.within([min, max])
    }

    /// The number, if it is the same in every lane.
    #[inline]
    pub fn as_uniform(&self) -> Option<i64> {
        self.lanes.is_none().then_some(self.min)
    }

    /// The bytes of a lane.
    #[inline]
    pub fn width(&self) -> usize {
        self.lanes.as_ref().map_or_else(|| width_for(self.min, self.max), |lanes| lanes.width)
    }

    /// Its lanes, which are of type `T`. A uniform column has none.
    #[inline]
    pub fn lanes<T: Lane>(&self) -> &[T] {
        debug_assert!(self.lanes.is_none() || self.width() == size_of::<T>());
        self.lanes.as_ref().map_or(&[], |lanes| cast_slice(&lanes.buffer[..lanes.words]))
    }

    pub fn get(&self, lane: usize) -> i64 {
        self.as_uniform()
            .unwrap_or_else(|| with_width!(self.width(), T => self.lanes::<T>()[lane].widen()))
    }

    /// The same numbers, which are known to lie within tighter `bounds`.
    #[inline]
    pub fn within(mut self, [min, max]: [i64; 2]) -> Self {
        (self.min, self.max) = (self.min.max(min), self.max.min(max));
        debug_assert!(self.min <= self.max);
        if self.min == self.max { Self::uniform(self.min) } else { self }
    }

    pub fn is_truth(&self) -> bool {
        self.min >= 0 && self.max <= 1
    }
}

impl Storage {
    #[inline(never)]
    fn new(width: usize, len: usize) -> Rc<Self> {
        let mut shared = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        let storage = Rc::get_mut(&mut shared).expect("a spare buffer has no other owner");
        (storage.width, storage.words) = (width, width * len / 8);
        storage.buffer.with_room(storage.words);
        shared
    }

    #[inline(never)]
    fn recycle(self: Rc<Self>) {
        SPARE.with_borrow_mut(|spare| spare.extend((spare.len() < MAX_SPARE).then_some(self)));
    }
}

impl Drop for Column {
    #[inline]
    fn drop(&mut self) {
        if let Some(lanes) = self.lanes.take_if(|lanes| Rc::strong_count(lanes) == 1) {
            lanes.recycle();
        }
    }
}
