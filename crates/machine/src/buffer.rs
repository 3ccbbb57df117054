//! Scratch space that starts on a cache line, so that no vector in it straddles two.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

const LINE_BYTES: usize = 64;

#[derive(Default)]
pub struct Buffer<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Pod> Buffer<T> {
    /// Allocates room for at least `len` items.
    pub fn new(len: usize) -> Self {
        Self::try_new(len).expect("memory")
    }

    /// The same, unless the system refuses it. Pages that are never touched take no memory.
    pub fn try_new(len: usize) -> Option<Self> {
        let spare = LINE_BYTES / size_of::<T>();
        let items = bytemuck::allocation::try_zeroed_vec::<T>(len + spare).ok()?;
        Some(Self { start: items.as_ptr().align_offset(LINE_BYTES).min(spare), items })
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
