//! Points of a sweep that play the same game, and differ only in how it is sampled.

use std::collections::{BTreeMap, HashMap};

use super::outcome::Stop;
use super::{Ending, Outcome, Swept};
use crate::engine::Counts;
use crate::stats::IntervalCache;

impl Swept {
    /// The key that holds the name of a case. It changes nothing that is played.
    pub const CASE: &str = "case";

    /// Whether `key` changes how a game is sampled, and not the game.
    pub fn is_about_sampling(key: &str) -> bool {
        ["seed", "trials", "confidence", "exact", "half_width", "relative_error", "simultaneous"]
            .contains(&key)
    }
}

/// One point for each game among `points`, with the trials of all its seeds. Returns `None` if no
/// two points share their game, or if each is at a solution of its own.
pub fn pooled(points: &[Outcome]) -> Option<Vec<Outcome>> {
    if points.iter().any(|point| point.search().is_some()) {
        return None;
    }
    let mut positions = HashMap::new();
    let mut games: Vec<(Vec<Swept>, BTreeMap<u64, &Outcome>)> = Vec::new();
    for point in points {
        let mut swept = point.experiment.swept.clone();
        swept.retain(|swept| !Swept::is_about_sampling(&swept.key));
        let position = *positions.entry(swept.clone()).or_insert(games.len());
        if position == games.len() {
            games.push((swept, BTreeMap::new()));
        }
        // A shorter run of the same seed is the start of the longer one.
        let longest = games[position].1.entry(point.experiment.settings.seed).or_insert(point);
        if point.trials > longest.trials {
            *longest = point;
        }
    }
    if games.len() == points.len() {
        return None;
    }

    let mut intervals = IntervalCache::default();
    let pool = |(swept, seeds): (Vec<Swept>, BTreeMap<u64, &Outcome>)| {
        let first = *seeds.values().next()?;
        let mut counts = Counts::default();
        seeds.values().for_each(|point| counts.add(&point.counts));
        let trials = seeds.values().map(|point| point.trials).sum();
        let mut experiment = first.experiment.clone();
        experiment.swept = swept;
        // The stated confidence is the first point's.
        experiment.settings.confidence = points[0].experiment.settings.confidence;
        let stop =
            Stop { counts: counts.into(), ending: Ending::after(trials, &experiment.settings) };
        Outcome::new(&experiment, &stop, first.solved.clone(), &mut intervals).ok()
    };
    games.into_iter().map(pool).collect()
}
