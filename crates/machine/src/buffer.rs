//! Scratch space that starts on a cache line, so that no vector in it straddles two.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;

#[derive(Default)]
pub struct Buffer<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// Allocates room for at least `len` items.
    pub fn new(len: usize) -> Self {
        let spare = LINE_BYTES / size_of::<T>();
        let items = vec![T::default(); len + spare];
        Self { start: items.as_ptr().align_offset(LINE_BYTES).min(spare), items }
    }

    /// Returns the first `len` items. The contents are lost if the buffer has to grow.
    #[inline]
    pub fn with_room(&mut self, len: usize) -> &mut [T] {
        if self.len() < len {
            *self = Self::new(len + len / 4);
        }
        &mut self[..len]
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}
