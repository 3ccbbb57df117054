//! Where random numbers start: a key, a block and a lane give a generator.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The step between SplitMix64's states.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
const LANES_A_BLOCK: u64 = 32;

/// The random numbers of one block.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stream {
    pub key: [u64; 4],
    pub block: u64,
}

impl Stream {
    pub const MAIN_LANES: u64 = 0;
    /// For measurements that must not disturb the play.
    pub const SIDE_LANES: u64 = 8;
    const SCALAR_LANE: u64 = 16;
    pub const SIDE_SCALAR_LANE: u64 = 17;

    /// Each word of the key seeds a SplitMix64 sequence, and each lane of each block takes its own
    /// position in them, so no two lanes under one key share a state.
    #[inline(always)]
    pub fn state(self, lane: u64) -> [u64; 4] {
        let position = (self.block * LANES_A_BLOCK + lane).wrapping_mul(GAMMA);
        self.key.map(|word| SplitMix64::seed_from_u64(word.wrapping_add(position)).next_u64())
    }

    pub fn scalar(self) -> Xoshiro256PlusPlus {
        self.lane(Self::SCALAR_LANE)
    }

    pub fn lane(self, lane: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::from_seed(bytemuck::cast(self.state(lane).map(u64::to_le)))
    }
}
