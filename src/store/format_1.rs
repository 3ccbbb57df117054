//! The migration from tallies of format 1, which hold a config and counts but not what the counts
//! are of. The config is read again, and only counts whose keys then match are given its labels.

use std::collections::HashSet;
use std::sync::Arc;

use oddsworks_core::contract::Setup;
use oddsworks_core::engine::{
    Bin, Counts, Histogram, Identity, Ledger, Model, Purpose, Request, Series, SeriesId,
};
use oddsworks_core::rows::{Cuts, FARTHEST};
use oddsworks_core::stats::{Look, Target, clopper_pearson, trials_for_half_width};
use oddsworks_core::study::{
    Ending, Experiment, Judgement, Rounds, judge, targeted_rows, trial_counts,
};

use super::catalog::Catalog;
use super::format::Format1Header;
use super::resume::quoted;
use super::{Manifest, Stored};
use crate::games::{EXPLOSION_CAP, Games};
use oddsworks_core::value::Snapshot;

/// The experiments of a stored config, read as the release that stored it did, and the names of those
/// that cannot be read.
pub fn restore(games: &Games, config: &Snapshot) -> (Vec<Experiment>, Vec<Arc<str>>) {
    match config.implied_cap {
        Some(_) => games.as_of_format_1().restore_in_part(config),
        None => games.restore_in_part(config),
    }
}

/// A warning about the experiments whose explosions the config no longer caps.
pub fn capped(games: &Games, Manifest { config, catalog, .. }: &Manifest) -> Option<String> {
    let cap = config.implied_cap?;
    let uncapped = games.restore_in_part(config).0;
    let capped = catalog.changed(&uncapped, |then, _, now| {
        now.is_none_or(|now| !now.identity().is_same_game(then))
    });
    (!capped.is_empty()).then(|| format!(
        "in {}, explosions stopped after {cap} further throws, which is another game than the config gives now; these counts are of `cap{cap}`",
        quoted(&capped)
    ))
}

/// Copies the counts of `experiment` from the keys that it had `as_filed`, and returns those.
pub fn copy_series(
    ledger: &mut Ledger,
    as_filed: &Setup,
    experiment: &Experiment,
) -> Vec<SeriesId> {
    let stored = stored_series(ledger, experiment, as_filed);
    let copy = |series: Series| {
        ledger.copy(series.key(), experiment.series().serving(series.purpose).key());
        series.key()
    };
    stored.into_iter().map(copy).collect()
}

/// The tallies as format 2 has them, and the names of the experiments that are now read as other
/// games. Their counts stay in the ledger, where no experiment finds them.
pub fn migrate(
    header: Format1Header,
    mut ledger: Ledger,
    games: &Games,
) -> (Stored, Vec<Arc<str>>) {
    let Format1Header { stream, mut config, shards } = header;
    config.implied_cap = Some(EXPLOSION_CAP);
    let (read, mut misread) = restore(games, &config);

    let mut experiments = Vec::new();
    let mut unexplained = HashSet::<SeriesId>::from_iter(ledger.pieces().map(|(key, _)| key));
    for mut experiment in read {
        let today = experiment.setup.clone();
        let of_version = |version| {
            let identity = Identity { version, ..today.identity().clone() };
            Setup::stored(&today.name, identity, today.rows(), Some(&today))
        };
        // A game of a user's own had its version in its parameters.
        let is_built_in = Games::default().names().contains(&&*today.name);
        let version = if is_built_in { stream } else { today.identity().version };
        let as_filed = of_version(stream);
        experiment.setup = of_version(version).into();
        copy_series(&mut ledger, &as_filed, &experiment)
            .iter()
            .for_each(|key| _ = unexplained.remove(key));
        experiments.push(experiment);
    }

    // Without counts that no experiment explains, one that has none was just not reached.
    if !unexplained.is_empty() {
        let has_counts = |each: &Experiment| !stored_series(&ledger, each, &each.setup).is_empty();
        misread.extend(experiments.extract_if(.., |each| !has_counts(each)).map(|each| each.name));
        misread.dedup();
    }
    add_histograms(&mut ledger, &experiments);
    for experiment in &mut experiments {
        experiment.ending = ending(experiment, &ledger);
    }
    let manifest = Manifest { config, shards, catalog: Catalog::of(&experiments) };
    (Stored { manifest, ledger }, misread)
}

/// Format 1 followed a piece's rows with the trials at or above each of the game's default values.
/// Those of `experiments` become histograms, with a bin from each such value to the next.
pub fn add_histograms(ledger: &mut Ledger, experiments: &[Experiment]) {
    for experiment in experiments.iter().filter(|each| each.setup.has_distributions) {
        for series in stored_series(ledger, experiment, &experiment.setup) {
            for piece in
                ledger.pieces_mut(series.key()).filter(|piece| piece.counts.histograms.is_empty())
            {
                let layout = experiment.setup.game().layout();
                let counts: &mut Counts = Arc::make_mut(&mut piece.counts);
                let mut tails =
                    counts.split_off(layout.rows.counts()).into_iter().map(|tail| tail as u64);
                let trials = piece.trials.end - piece.trials.start;
                counts.histograms =
                    layout.cuts.iter().map(|cuts| histogram(cuts, trials, &mut tails)).collect();
            }
        }
    }
}

fn histogram(cuts: &Cuts, trials: u64, tails: &mut impl Iterator<Item = u64>) -> Histogram {
    let [min, max] = cuts.spread.ends();
    let mut bins = vec![Bin { min: min.unwrap_or(-FARTHEST), max: 0, trials }];
    for (&value, tail) in cuts.defaults.iter().zip(tails) {
        let below = bins.last_mut().expect("a first bin");
        (below.max, below.trials) = (value - 1, below.trials.saturating_sub(tail));
        bins.push(Bin { min: value, max: max.unwrap_or(FARTHEST), trials: tail });
    }
    if cuts.spread.lists_every_value() {
        bins.iter_mut().for_each(|bin| bin.max = bin.min);
    }
    Histogram::of_bins(bins)
}

/// Those series of `experiment`, played as `setup`, of which `ledger` has counts.
fn stored_series<'a>(
    ledger: &Ledger,
    experiment: &Experiment,
    setup: &'a Setup,
) -> Vec<Series<'a>> {
    let series = Series::new(setup, experiment.settings.seed);
    let while_stored = |purpose: &dyn Fn(u64) -> Purpose| {
        let all = (0..).map(|number| series.serving(purpose(number)));
        Vec::from_iter(all.take_while(|series| ledger.has(series.key())))
    };
    let mut stored = Vec::from_iter(ledger.has(series.key()).then_some(series));
    stored.extend(while_stored(&|round| Purpose::Pilot { round }));
    for trials in trial_counts(experiment) {
        stored.extend(while_stored(&|index| Purpose::Replicate { trials, index }));
    }
    stored
}

/// Where the precision target stopped the run, unless today's rule finds that by itself.
fn ending(experiment: &Experiment, ledger: &Ledger) -> Option<Ending> {
    let target = experiment.settings.target()?;
    let counts = |purpose, trials| {
        ledger.total(experiment.series().serving(purpose).key(), &(0..trials)).ok()
    };
    let judged = |look: Look| {
        judge(experiment, target, look, &*counts(Purpose::Estimate, look.trials)?).ok()
    };
    let rows = targeted_rows(experiment);

    // A half-width for chances alone had one pilot, and looks that doubled.
    if let Target { half_width: Some(half_width), relative_error: None, .. } = target
        && rows.iter().all(|(_, row)| row.is_chance())
    {
        let trials = ((4.0 / half_width).ceil() as u64).min(target.cap);
        let pilot = counts(Purpose::Pilot { round: 0 }, trials)?;
        let hits = rows.iter().map(|&(row, _)| pilot.sum(row) as u64);
        let widest = clopper_pearson(hits.map(|hits| hits.min(trials - hits)).max()?, trials, 0.01);
        let first = trials_for_half_width(
            half_width,
            0.5f64.clamp(widest.low, widest.high),
            0.9 * target.error_rate,
        );
        let mut look = target.look_at(first, target.trials_for_any_chance()?);
        loop {
            match judged(look)? {
                Judgement::Ended(ending) => return Some(ending),
                Judgement::Further(next) => {
                    look = Look { trials: target.cap.min(2 * look.trials), ..next }
                }
            }
        }
    }

    // The pilot of a mean may ask for other trials today. The longest run then stands.
    let stored = |request: &Request| counts(request.series.purpose, request.trials.end);
    if Rounds::after(std::slice::from_ref(experiment), stored).ok()?.requests().is_empty() {
        return None;
    }
    let key = experiment.series().key();
    let ends = ledger
        .pieces()
        .filter(|(own, piece)| *own == key && piece.sealed)
        .map(|(_, piece)| piece.trials.end);
    match judged(target.look_at(ends.filter(|&end| end <= target.cap).max()?, target.cap))? {
        Judgement::Ended(ending) => Some(ending),
        Judgement::Further(_) => None,
    }
}
