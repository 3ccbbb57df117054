//! A run that is played in short legs, by workers that share no memory and start no threads.
//!
//! Each worker holds all the counts so far. It plays its shard of the next leg, and is then given
//! what all have played. They agree on the leg since it follows from the counts alone.

use std::sync::Arc;

use oddsworks_core::engine::{Engine, Ledger, Request, Shard};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::simd::CpuPath;
use oddsworks_core::study::estimate;

use super::Report;
use super::job::rounds_in;
use super::report::Results;
use crate::config::Config;
use crate::{Estimates, store};

#[derive(Default)]
pub struct Relay(Ledger);

impl Relay {
    /// Plays a shard of a leg, and gives its counts. By the games' costs, a shard takes about so many
    /// `seconds`, but at least a block.
    pub fn play(&self, config: &Config, shard: Shard, seconds: f64) -> Result<String> {
        let rounds = rounds_in(&self.0, config.experiments())?;
        let leg = first_leg(rounds.missing_from(&self.0), shard.count, seconds);
        let engine = Engine::new(CpuPath::best(), Ledger::default());
        engine.play(&shard.share(&leg))?;
        Ok(store::to_lines(&engine.snapshot()))
    }

    /// Takes in the counts that some worker gave.
    pub fn absorb(&mut self, counts: &str) -> Result<()> {
        let damaged = || Error::failed("the counts of another worker arrived damaged");
        self.0.absorb(&store::from_lines(counts.lines()).ok_or_else(damaged)?);
        Ok(())
    }

    pub fn is_finished(&self, config: &Config) -> Result<bool> {
        Ok(rounds_in(&self.0, config.experiments())?.requests().is_empty())
    }

    pub fn trials(&self) -> u128 {
        self.0.pieces().map(|(_, piece)| u128::from(piece.trials.end - piece.trials.start)).sum()
    }

    /// Solves and audits, after playing whatever is still missing.
    pub fn report(&self, config: &Arc<Config>) -> Result<Report> {
        let engine = Engine::new(CpuPath::best(), self.0.clone());
        let outcomes = estimate(config.experiments(), &engine)?;
        let results = Results::Estimates(Estimates { outcomes });
        Ok(Report { results, config: config.clone(), progress: engine.progress(), seconds: 0.0 })
    }
}

/// The start of `requests`, in whole blocks.
fn first_leg(requests: Vec<Request<'_>>, shards: u64, seconds: f64) -> Vec<Request<'_>> {
    let (mut leg, mut left) = (Vec::new(), 1e9 * seconds * shards as f64);
    for Request { series, trials } in requests {
        let (block, cost) = (series.block_size(), series.cost().max(1.0));
        let blocks = ((left / cost) as u64 / block).max(shards);
        let end = trials.end.min(trials.start.saturating_add(blocks * block));
        left -= (end - trials.start) as f64 * cost;
        leg.push(Request { series, trials: trials.start..end });
        if left <= 0.0 {
            break;
        }
    }
    leg
}
