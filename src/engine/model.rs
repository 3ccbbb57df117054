//! What the engine needs of a game, and how a block finds its random numbers.

use std::ops::Range;

use sha2::{Digest, Sha256};

use super::{Counts, Key};
use crate::error::Result;
use crate::simd::{CpuPath, Stream};

/// Goes up with any change to the counts that a seed gives: to a kernel, a block size or the seeding.
pub const STREAM_VERSION: u32 = 1;

pub trait Model: Send + Sync {
    fn describe(&self) -> Description;

    fn play(&self, path: CpuPath, blocks: Blocks) -> Result<Played>;
}

pub struct Description {
    pub identity: Identity,
    /// Very roughly, nanoseconds a trial. Blocks and shards follow from it, so it never changes.
    pub frozen_cost: f64,
    /// The best guess at the time of a block. No result depends on it.
    pub block_seconds: f64,
}

/// Decides the random stream and finds stored counts, in a spelling that never changes.
pub struct Identity {
    /// The rules and their parameters, without names.
    pub parameters: String,
    /// What is counted.
    pub measures: String,
}

pub struct Played {
    pub counts: Counts,
    /// Of 512 bits.
    pub random_words: u64,
}

/// Trials in a block: a power of ten, so that round trial counts are whole blocks and can be added to.
pub fn block_size(frozen_cost: f64) -> u64 {
    match frozen_cost {
        ..1.0 => 100_000,
        ..100.0 => 10_000,
        _ => 1_000,
    }
}

/// What a series of trials is for. Each purpose has random numbers of its own.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Estimate,
    /// Each round of a pilot adds trials of its own, so none is played twice.
    Pilot {
        round: u64,
    },
    Replicate {
        trials: u64,
        index: u64,
    },
}

/// The endless sequence of trials of a model under one seed.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub model: &'a dyn Model,
    pub frozen_cost: f64,
    pub block_seconds: f64,
    parameters: [u8; 32],
    measures: [u8; 32],
    seed: u64,
    purpose: Purpose,
}

impl<'a> Series<'a> {
    pub fn new(model: &'a dyn Model, seed: u64) -> Self {
        let Description { identity, frozen_cost, block_seconds } = model.describe();
        let [parameters, measures] =
            [identity.parameters, identity.measures].map(|text| Sha256::digest(text).into());
        Self {
            model,
            frozen_cost,
            block_seconds,
            parameters,
            measures,
            seed,
            purpose: Purpose::Estimate,
        }
    }

    pub fn block_size(&self) -> u64 {
        block_size(self.frozen_cost)
    }

    pub fn serving(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    pub fn is_pilot(&self) -> bool {
        matches!(self.purpose, Purpose::Pilot { .. })
    }

    fn stream_key(&self) -> [u8; 32] {
        let purpose = match self.purpose {
            Purpose::Estimate => [0, 0, 0],
            Purpose::Pilot { round } => [1, round, 0],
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
        Blocks { key, size: self.block_size(), trials }
    }
}

pub struct Block {
    pub stream: Stream,
    pub trials: usize,
}

#[derive(Debug, Clone)]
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
