//! What the engine needs of a game, and how a block finds its random numbers.

use std::ops::Range;

use fearless_simd::Simd;
use sha2::{Digest, Sha256};

use super::{Key, Tally};
use crate::simd::{CpuPath, Generator, Stream, Vectorized};

/// Goes up with any change to the counts that a seed gives: to a kernel, a block size or the seeding.
pub const STREAM_VERSION: u32 = 1;

pub trait Model: Send + Sync {
    /// The rules and their parameters, without names, in a form that never changes between
    /// releases. It decides the random stream and finds stored tallies.
    fn parameters(&self) -> String;

    /// What is counted, in the same lasting form.
    fn measures(&self) -> String;

    fn quantity_count(&self) -> usize;

    /// The rough cost of a trial on one core. It sets the block size, so it is part of the stream.
    fn nanoseconds(&self) -> f64;

    /// Plays `blocks` into `tally`, and returns how many 512-bit random words that took.
    fn play(&self, path: CpuPath, blocks: Blocks, tally: &mut Tally) -> u64;
}

/// Trials in a block: a power of ten, so that round trial counts are whole blocks and can be added to.
pub fn block_size(model: &dyn Model) -> u64 {
    match model.nanoseconds() {
        ..1.0 => 100_000,
        ..100.0 => 10_000,
        _ => 1_000,
    }
}

/// What a series of trials is for. Each purpose has random numbers of its own.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Estimate,
    Pilot,
    Replicate { trials: u64, index: u64 },
}

/// The endless sequence of trials of a model under one seed.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub model: &'a dyn Model,
    parameters: [u8; 32],
    measures: [u8; 32],
    seed: u64,
    purpose: Purpose,
}

impl<'a> Series<'a> {
    pub fn new(model: &'a dyn Model, seed: u64) -> Self {
        let [parameters, measures] =
            [model.parameters(), model.measures()].map(|text| Sha256::digest(text).into());
        Self { model, parameters, measures, seed, purpose: Purpose::Estimate }
    }

    pub fn serving(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    fn stream_key(&self) -> [u8; 32] {
        let purpose = match self.purpose {
            Purpose::Estimate => [0, 0, 0],
            Purpose::Pilot => [1, 0, 0],
            Purpose::Replicate { trials, index } => [2, trials, index],
        };
        let numbers = [self.seed, purpose[0], purpose[1], purpose[2]].map(u64::to_le_bytes);
        Sha256::new()
            .chain_update(self.parameters)
            .chain_update(numbers.as_flattened())
            .finalize()
            .into()
    }

    /// The name under which this series' counts are kept.
    pub fn key(&self, stream_version: u32) -> Key {
        let hash = Sha256::new().chain_update(self.stream_key()).chain_update(self.measures);
        let hash: [u8; 32] = hash.chain_update(stream_version.to_le_bytes()).finalize().into();
        Key::from_be_bytes(std::array::from_fn(|index| hash[index]))
    }

    /// The blocks that hold `trials`, which starts on a block's boundary.
    pub fn blocks(&self, trials: Range<u64>) -> Blocks {
        let key = bytemuck::cast::<_, [u64; 4]>(self.stream_key()).map(u64::from_le);
        Blocks { key, size: block_size(self.model), trials }
    }
}

pub struct Block {
    pub stream: Stream,
    pub trials: usize,
}

pub struct Blocks {
    key: [u64; 4],
    size: u64,
    trials: Range<u64>,
}

impl Iterator for Blocks {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        let trials = self.size.min(self.trials.end - self.trials.start);
        let stream = Stream { key: self.key, block: self.trials.start / self.size };
        self.trials.start += trials;
        (trials > 0).then_some(Block { stream, trials: trials as usize })
    }
}

/// A model's vector code.
pub trait Kernel {
    /// Must start `random` on each block's stream, and carry nothing else from block to block.
    fn play<S: Simd>(&self, random: &mut Generator<S>, blocks: Blocks, tally: &mut Tally);
}

/// `Model::play` for a kernel.
pub fn play_kernel(kernel: &impl Kernel, path: CpuPath, blocks: Blocks, tally: &mut Tally) -> u64 {
    struct Call<'a, K>(&'a K, Blocks, &'a mut Tally);

    impl<K: Kernel> Vectorized for Call<'_, K> {
        type Output = u64;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> u64 {
            let mut random = Generator::new(simd);
            self.0.play(&mut random, self.1, self.2);
            random.drawn
        }
    }

    path.run(Call(kernel, blocks, tally))
}
