//! Cells that several threads read while each fills its own.

use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use memmap2::{MmapMut, MmapRaw};

/// Added to the value in a cell that has one. Such a cell never changes again, so no ordering is needed to read it.
pub const KNOWN: u32 = 1 << 31;

/// A zeroed array that takes memory only where it is written.
pub struct Cells(MmapRaw);

impl Cells {
    /// `None` if the system refuses.
    pub fn zeroed(length: usize) -> Option<Self> {
        Some(Self(MmapMut::map_anon(length.checked_mul(size_of::<u32>())?).ok()?.into()))
    }

    /// For an array that will be written all over: fewer page faults and address translations.
    pub fn prefer_huge_pages(&self) {
        // Only advice, so a refusal changes nothing.
        #[cfg(target_os = "linux")]
        drop(self.0.advise(memmap2::Advice::HugePage));
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        self[index].load(Relaxed)
    }

    #[inline]
    pub fn set(&self, index: usize, cell: u32) {
        self[index].store(cell, Relaxed);
    }

    #[inline]
    pub fn is_known(&self, index: usize) -> bool {
        self.get(index) >= KNOWN
    }
}

impl Deref for Cells {
    type Target = [AtomicU32];

    #[inline]
    fn deref(&self) -> &[AtomicU32] {
        #[allow(unsafe_code)]
        // SAFETY: the mapping is aligned to a page, writable, starts as zeros, and is reached in no other way.
        unsafe {
            std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<u32>())
        }
    }
}
