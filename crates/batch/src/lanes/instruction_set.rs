//! Choosing the instructions at run time.

use core::fmt;

#[cfg(target_arch = "x86_64")]
use super::avx2;
use super::backend::Lanes;
use super::portable::Portable;

/// Instructions that this processor can run the kernels in. All give the same bits.
///
/// The best is used unless you choose another, which is only of use in tests and benchmarks.
///
/// ```
/// # use collide8_batch::InstructionSet;
/// println!("running on {}", InstructionSet::best());
/// assert!(InstructionSet::available().any(|set| set == InstructionSet::PORTABLE));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Backend);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
}

/// Work that can be done in any instruction set: a closure that is generic over [`Lanes`].
pub trait Task {
    type Output;

    /// Does the work. Lane operations belong inside [`Lanes::enter`].
    fn run<L: Lanes>(self) -> Self::Output;
}

impl InstructionSet {
    /// Whatever the build targets: by default SSE2 on x86-64, and NEON on AArch64.
    pub const PORTABLE: Self = Self(Backend::Portable);

    /// The fastest that this processor has. Finding AVX2 at run time needs the `std` feature.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if avx2::is_supported() {
            return Self(Backend::Avx2);
        }
        Self::PORTABLE
    }

    /// All that this processor has, the fastest last.
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        let best = Self::best();
        [Self::PORTABLE].into_iter().chain((best != Self::PORTABLE).then_some(best))
    }

    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Backend::Portable => task.run::<Portable>(),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => task.run::<avx2::Avx2>(),
        }
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match *self {
            Self::PORTABLE if cfg!(target_feature = "avx2") => "portable AVX2",
            Self::PORTABLE if cfg!(target_feature = "sse2") => "SSE2",
            Self::PORTABLE if cfg!(target_feature = "neon") => "NEON",
            Self::PORTABLE if cfg!(target_feature = "simd128") => "WebAssembly SIMD",
            Self::PORTABLE => "scalar code",
            #[cfg(target_arch = "x86_64")]
            Self(Backend::Avx2) => "AVX2",
        })
    }
}
