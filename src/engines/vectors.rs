//! The choice of vector instructions, made when the program runs.
//!
//! A kernel is written once, in safe Rust over fixed-size arrays, and compiled once for each set of instructions.

/// A set of instructions that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Vectors {
    avx2: bool,
}

impl Vectors {
    /// What every processor of the target has: SSE2 on x86-64, NEON on AArch64.
    pub const PORTABLE: Self = Self { avx2: false };

    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            return Self { avx2: true };
        }
        Self::PORTABLE
    }

    #[cfg(target_arch = "x86_64")]
    pub fn has_avx2(self) -> bool {
        self.avx2
    }

    /// Runs `kernel`. Only code inlined into it gets the instructions, so it and its callees are `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        if self.avx2 {
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            // SAFETY: only `detect` sets `avx2`, after finding every feature that `with_avx2` enables.
            return unsafe { with_avx2(kernel) };
        }
        kernel()
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Asks for memory that will soon be read. It is only a hint, so doing nothing is its safe twin.
#[cfg(feature = "jit")]
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 processor has the instruction, which reads nothing and faults at no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
