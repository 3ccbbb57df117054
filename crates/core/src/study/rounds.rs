//! Plays experiments in rounds. Before each, every rule says which trials it needs next.
//!
//! What a rule asks for depends only on the counts that it was given. So going through stored
//! counts again finds where a killed run was, and what the shards of a cluster should play.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::choice::Choice;
use super::outcome::Stop;
use super::search::Search;
use super::stopping::Single;
use super::{Experiment, Outcome};
use crate::engine::{Counts, Engine, Ledger, Request};
use crate::error::Result;
use crate::parallel;

/// Decides what some experiments play, and when they stop.
pub(super) trait Rule: Send {
    /// What the next round should play. It is empty once they have stopped.
    fn requests(&self) -> Vec<Request<'_>>;

    /// Takes the counts of each of those requests.
    fn advance(&mut self, counts: Vec<Arc<Counts>>) -> Result<()>;

    /// Each experiment as it is reported, with the counts at which it stopped.
    fn finish(self: Box<Self>) -> Vec<(Experiment, Stop)>;
}

/// How far some experiments have come.
pub struct Rounds<'a>(Vec<Box<dyn Rule + 'a>>);

/// Estimates every row, playing the trials that `engine` lacks.
pub fn estimate(experiments: &[Experiment], engine: &Engine) -> Result<Vec<Outcome>> {
    estimate_from(experiments, engine.cancelled(), |requests| engine.play(requests))
}

/// Like `estimate`, where `counts` supplies the counts of each request, by playing or from storage.
pub fn estimate_from(
    experiments: &[Experiment],
    cancelled: &AtomicBool,
    counts: impl Fn(&[Request]) -> Result<Vec<Arc<Counts>>>,
) -> Result<Vec<Outcome>> {
    let Rounds(mut rules) = Rounds::new(experiments)?;
    loop {
        let requests = Vec::from_iter(rules.iter().map(|rule| rule.requests()));
        let sizes = Vec::from_iter(requests.iter().map(Vec::len));
        if sizes.iter().all(|&size| size == 0) {
            break;
        }
        let mut counts = counts(&requests.concat())?.into_iter();
        let going = rules.iter_mut().zip(sizes).filter(|&(_, size)| size > 0);
        let going = going.map(|(rule, size)| (rule, counts.by_ref().take(size).collect()));
        parallel::try_map(going, |(rule, counts)| rule.advance(counts))?;
    }
    let (experiments, stops): (Vec<_>, Vec<_>) = rules.into_iter().flat_map(Rule::finish).unzip();
    Outcome::of_each(&experiments, &stops, cancelled)
}

impl<'a> Rounds<'a> {
    fn new(experiments: &'a [Experiment]) -> Result<Self> {
        let choice = |point: &Experiment| point.settings.choose.filter(|_| point.ending.is_none());
        let rule = |points: &'a [Experiment]| -> Result<Box<dyn Rule>> {
            Ok(match (choice(&points[0]), &points[0].settings.seek) {
                (Some(choose), _) => Box::new(Choice::new(points, choose)?),
                (_, Some(seek)) => Box::new(Search::new(&points[0], seek)?),
                _ => Box::new(Single::new(&points[0])),
            })
        };
        let ruled = experiments.chunk_by(|a, b| a.name == b.name && choice(a).is_some());
        parallel::try_map(ruled, rule).map(Self)
    }

    /// Goes through every round whose counts are all `stored`.
    pub fn after(
        experiments: &'a [Experiment],
        stored: impl Fn(&Request) -> Option<Arc<Counts>> + Sync,
    ) -> Result<Self> {
        let mut rounds = Self::new(experiments)?;
        parallel::try_map(&mut rounds.0, |rule| -> Result<()> {
            loop {
                let counts: Option<Vec<_>> = rule.requests().iter().map(&stored).collect();
                let Some(counts) = counts.filter(|all| !all.is_empty()) else { return Ok(()) };
                rule.advance(counts)?;
            }
        })?;
        Ok(rounds)
    }

    /// What the next round should play. It is empty once every experiment has stopped.
    pub fn requests(&self) -> Vec<Request<'_>> {
        self.0.iter().flat_map(|rule| rule.requests()).collect()
    }

    /// The parts of the next round that `ledger` lacks.
    pub fn missing_from(&self, ledger: &Ledger) -> Vec<Request<'_>> {
        self.requests().iter().flat_map(|request| request.missing_from(ledger)).collect()
    }
}
