//! A zeroed array that takes memory only where it is written.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const PAGE_BYTES: usize = 4096;

pub struct Pages<T> {
    map: MmapMut,
    entry: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// `None` if the system refuses.
    pub fn zeroed(length: usize) -> Option<Self> {
        let map = MmapMut::map_anon(length.checked_mul(size_of::<T>())?).ok()?;
        Some(Self { map, entry: PhantomData })
    }

    /// A copy with zeros after it, up to `length`. What was never written still takes no memory.
    pub fn grown(&self, length: usize) -> Option<Self> {
        let mut grown = Self::zeroed(length.max(self.len()))?;
        for (from, to) in self.map.chunks(PAGE_BYTES).zip(grown.map.chunks_mut(PAGE_BYTES)) {
            if *from != [0; PAGE_BYTES] {
                to[..from.len()].copy_from_slice(from);
            }
        }
        Some(grown)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}
