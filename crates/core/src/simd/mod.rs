//! Vector building blocks and the choice of CPU path.
//!
//! Every kernel works on 512-bit logical vectors, so every path computes the same function.
//! Code that is generic over `Simd` is `#[inline(always)]` and avoids closures: whatever is not
//! inlined into a `vectorize` call is compiled without that path's instructions.

mod coin;
mod compress;
mod generator;
mod parts;
mod picks;
mod stream;
mod table;

use fearless_simd::{Level, Simd};

pub use coin::{Coin, any};
pub use compress::compress;
pub use generator::{Generator, PartGenerator, Word, generate_words};
pub use parts::{
    Lanes, look_up_each, multiply_fractions, part, parts, set_part, unzip, zip, zipped_lane,
};
pub use picks::{Picker, multiply_high};
pub use stream::Stream;
pub use table::{choose, has_shuffle, look_up};

/// The instructions that kernels run on.
#[derive(Debug, Clone, Copy)]
pub struct CpuPath(Level);

/// Work that can run on any path.
pub trait Vectorized {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

impl CpuPath {
    pub fn new(portable: bool) -> Self {
        if portable { Self::portable() } else { Self::best() }
    }

    pub fn of<S: Simd>(simd: S) -> Self {
        Self(simd.level())
    }

    /// The widest path that this CPU has.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// What every CPU of this architecture has.
    pub fn portable() -> Self {
        Self(Level::baseline())
    }

    /// Every path that this CPU has, narrowest first.
    pub fn all() -> Vec<Self> {
        let mut paths = vec![Self::portable()];
        #[cfg(target_arch = "x86_64")]
        paths.extend(Level::new().as_avx2().map(|avx2| Self(Level::Avx2(avx2))));
        paths.push(Self::best());
        paths.dedup_by_key(|path| path.name());
        paths
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            _ => "portable",
        }
    }

    pub fn run<W: Vectorized>(self, work: W) -> W::Output {
        #[cfg(target_arch = "x86_64")]
        return match self.0 {
            Level::Avx512(simd) => run_on(simd, work),
            Level::Avx2(simd) => run_on(simd, work),
            level => run_on(level.as_sse2().expect("x86-64 includes SSE2"), work),
        };
        #[cfg(not(target_arch = "x86_64"))]
        return fearless_simd::dispatch!(self.0, simd => run_on(simd, work));
    }
}

fn run_on<S: Simd, W: Vectorized>(simd: S, work: W) -> W::Output {
    vectorized!(simd, work.run(simd))
}

/// Compiles `body` with the instructions of `simd`, wherever it is called from.
#[macro_export]
macro_rules! vectorized {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub use vectorized;

/// The positions of the set bits of `mask`, lowest first.
#[inline(always)]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
