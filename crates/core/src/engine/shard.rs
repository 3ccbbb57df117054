//! Divides the blocks of many series evenly among shards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::{self, Display};

use super::Request;
use crate::error::{Error, Result};
use crate::limits;

/// Part `index` of `count`, counting from 1.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=limits::SHARDS.check(count)?).contains(&index) {
            return Err(Error::input(format!("there is no shard {index} of {count}"))
                .help("shards are numbered from 1"));
        }
        Ok(Self { index, count })
    }

    /// This shard's part of the requests. Every shard gets the same number of a request's blocks,
    /// and the blocks left over go to the shards with the least work so far.
    pub fn share<'a>(self, requests: &[Request<'a>]) -> Vec<Request<'a>> {
        let mut loads: BinaryHeap<_> =
            (1..=self.count).map(|shard| Reverse((0u128, shard))).collect();
        let share_one = |request: &Request<'a>| {
            let size = request.series.block_size();
            let trials = request.trials.end - request.trials.start;
            let blocks = trials.div_ceil(size);
            let block_work = (size.min(trials) as f64 * request.series.cost()).ceil() as u128;
            let idlest: Vec<_> = (0..blocks % self.count).filter_map(|_| loads.pop()).collect();
            loads.extend(
                idlest.iter().map(|&Reverse((load, shard))| Reverse((load + block_work, shard))),
            );
            let end_of = |shard: u64| {
                let extra =
                    idlest.iter().filter(|Reverse((_, lucky))| *lucky <= shard).count() as u64;
                request.trials.start + trials.min((blocks / self.count * shard + extra) * size)
            };
            Request { series: request.series, trials: end_of(self.index - 1)..end_of(self.index) }
        };
        requests.iter().map(share_one).filter(|share| !share.trials.is_empty()).collect()
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
