//! Zeroed words that threads share, and that take memory only where they are written.

use std::ops::Deref;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapOptions, MmapRaw};

/// The size of a huge page, which is a multiple of any other.
pub const LEAF_BYTES: usize = 2 << 20;

pub struct Slots(MmapRaw);

impl Slots {
    /// `None` if the system refuses.
    pub fn zeroed(words: usize) -> Option<Self> {
        let bytes = words.checked_mul(size_of::<u64>())?;
        let map = MmapRaw::from(MmapOptions::new().len(bytes).map_anon().ok()?);
        // Fewer page faults and address translations. It is only advice, so a refusal changes nothing.
        #[cfg(target_os = "linux")]
        if bytes >= LEAF_BYTES {
            drop(map.advise(memmap2::Advice::HugePage));
        }
        Some(Self(map))
    }

    /// Whether [`Self::release`] does anything.
    pub const RELEASES: bool = cfg!(target_os = "linux");

    /// Gives back the memory of one stretch of [`LEAF_BYTES`], whose words may then be zero.
    pub fn release(&self, _leaf: usize) {
        #[cfg(target_os = "linux")]
        {
            let start = (_leaf * LEAF_BYTES).min(self.0.len());
            let length = LEAF_BYTES.min(self.0.len() - start);
            #[allow(unsafe_code)]
            // SAFETY: the range is within the mapping, which stays. Its words are atomic, so they may change.
            drop(unsafe { self.0.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, length) });
        }
    }
}

impl Deref for Slots {
    type Target = [AtomicU64];

    #[inline]
    fn deref(&self) -> &[AtomicU64] {
        #[allow(unsafe_code)]
        // SAFETY: the mapping is aligned to a page, starts as zeros, lives as long as `self`, and is reached only here.
        unsafe {
            std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<u64>())
        }
    }
}
