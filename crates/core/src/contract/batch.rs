//! The trials that a game is asked to play, one at a time or in a vector kernel.

use fearless_simd::Simd;

use super::Scores;
use crate::engine::Blocks;
use crate::simd::{CpuPath, Generator, Vectorized};

/// Some trials to play, with their random numbers.
#[derive(Debug)]
pub struct Batch {
    pub(super) path: CpuPath,
    pub(super) blocks: Blocks,
    pub(super) random_words: u64,
}

/// A game's vector code.
pub trait Kernel {
    /// Plays the blocks. It must start `random` on each block's stream, and carry nothing else from
    /// block to block.
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, scores: &mut Scores);
}

impl Batch {
    /// Calls `trial` once for each trial.
    #[inline]
    pub fn each(&mut self, mut trial: impl FnMut(&mut dyn rand::Rng)) {
        for block in &mut self.blocks {
            let mut rng = block.stream.scalar();
            (0..block.trials).for_each(|_| trial(&mut rng));
        }
    }

    /// Plays every trial in `kernel`, on the run's CPU path.
    #[doc(hidden)]
    pub fn run(&mut self, kernel: &impl Kernel, scores: &mut Scores) {
        self.random_words += self.path.run(Call { kernel, blocks: self.blocks.clone(), scores });
    }
}

struct Call<'a, K> {
    kernel: &'a K,
    blocks: Blocks,
    scores: &'a mut Scores,
}

impl<K: Kernel> Vectorized for Call<'_, K> {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> u64 {
        let mut random = Generator::new(simd);
        self.kernel.play(&mut random, self.blocks, self.scores);
        random.drawn
    }
}
