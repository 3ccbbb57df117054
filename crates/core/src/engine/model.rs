//! What the engine needs of a game, and how a block finds its random numbers.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Counts, SeriesId};
use crate::error::Result;
use crate::simd::{CpuPath, Stream};
use crate::text::shortened;

/// A sweep over large games would otherwise repeat their parameters thousands of times.
const MAX_PARAMETER_CHARACTERS: usize = 2_000;

pub trait Model: Send + Sync {
    fn identity(&self) -> &Identity;

    fn play(&self, path: CpuPath, blocks: Blocks) -> Result<Played>;
}

/// Everything but the seed that decides a model's counts. The tallies file stores it as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The stream version, which goes up with any change to the counts that a seed gives.
    pub version: u32,
    /// The start of the text that gives the rules and their parameters, without names.
    pub parameters: String,
    #[serde(with = "hex")]
    pub parameters_sha256: [u8; 32],
    /// The start of the text that says what is counted.
    pub measures: String,
    #[serde(with = "hex")]
    pub measures_sha256: [u8; 32],
    /// The rough nanoseconds of a trial, by which blocks are divided among shards.
    pub cost: f64,
    pub block_size: u64,
}

impl Identity {
    pub fn new(version: u32, parameters: &str, measures: &str, cost: f64, block_size: u64) -> Self {
        Self {
            version,
            parameters: shortened(parameters, MAX_PARAMETER_CHARACTERS).into(),
            parameters_sha256: Sha256::digest(parameters).into(),
            measures: shortened(measures, MAX_PARAMETER_CHARACTERS).into(),
            measures_sha256: Sha256::digest(measures).into(),
            // JSON has no infinity.
            cost: if cost.is_finite() { cost } else { f64::MAX },
            block_size,
        }
    }

    /// Whether both are of the same game, whatever they count and in whichever version of its stream.
    pub fn is_same_game(&self, other: &Self) -> bool {
        self.parameters_sha256 == other.parameters_sha256
    }
}

pub struct Played {
    pub counts: Counts,
    /// The number of 512-bit random words that were used.
    pub random_words: u64,
}

/// The number of trials in a block. It is a power of ten, so that round trial counts are whole
/// blocks and can be added to.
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
    /// The same for the later rounds of a search, which are long enough to divide among shards.
    Probe {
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
    seed: u64,
    pub purpose: Purpose,
}

impl<'a> Series<'a> {
    pub fn new(model: &'a dyn Model, seed: u64) -> Self {
        Self { model, seed, purpose: Purpose::Estimate }
    }

    pub fn cost(&self) -> f64 {
        self.model.identity().cost
    }

    pub fn block_size(&self) -> u64 {
        self.model.identity().block_size
    }

    pub fn serving(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    pub fn is_pilot(&self) -> bool {
        matches!(self.purpose, Purpose::Pilot { .. })
    }

    /// Whether both are played with the same random numbers, whatever they count.
    pub fn shares_stream(&self, other: &Self) -> bool {
        self.stream_key() == other.stream_key()
    }

    fn stream_key(&self) -> [u8; 32] {
        let purpose = match self.purpose {
            Purpose::Estimate => [0, 0, 0],
            Purpose::Pilot { round } => [1, round, 0],
            Purpose::Replicate { trials, index } => [2, trials, index],
            Purpose::Probe { round } => [3, round, 0],
        };
        let numbers = [self.seed, purpose[0], purpose[1], purpose[2]].map(u64::to_le_bytes);
        Sha256::new()
            .chain_update(self.model.identity().parameters_sha256)
            .chain_update(numbers.as_flattened())
            .finalize()
            .into()
    }

    /// The name under which this series' counts are kept.
    pub fn key(&self) -> SeriesId {
        let Identity { version, measures_sha256, .. } = self.model.identity();
        let hash = Sha256::new().chain_update(self.stream_key()).chain_update(measures_sha256);
        let hash: [u8; 32] = hash.chain_update(version.to_le_bytes()).finalize().into();
        SeriesId::from_be_bytes(std::array::from_fn(|index| hash[index]))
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

impl Blocks {
    /// One block that belongs to no series, with the random numbers of `key`.
    pub fn single(key: [u64; 4], trials: u64) -> Self {
        Self { key, size: trials, trials: 0..trials }
    }

    /// Trials that belong to no series, in blocks of this `size`.
    pub fn for_timing(size: u64, trials: u64) -> Self {
        Self { key: [1, 2, 3, 4], size, trials: 0..trials }
    }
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
