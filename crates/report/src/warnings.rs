//! What went wrong or fell short, in sentences.

use oddsworks_core::stats::Weighted;
use oddsworks_core::study::{Outcome, Settings, Shortfall, StoppedBy, Verdict};
use oddsworks_core::text::{counted, decimal, grouped, rounded};

use super::crossing::Solved;
use super::verdict::falls_short;

/// This many warnings of one kind are spelt out, and the rest are only counted.
const MAX_WARNINGS: usize = 5;

pub fn warnings(outcomes: &[&Outcome]) -> Vec<String> {
    let mismatches = outcomes.iter().flat_map(|outcome| {
        outcome.findings.iter().filter(|finding| finding.verdict == Verdict::Mismatch).map(
            move |finding| {
                let [estimate, exact] = [finding.estimate.value, finding.exact.unwrap_or_default()]
                    .map(|value| rounded(value, 8));
                format!(
                    "`{}`: {} is estimated at {estimate}, but is exactly {exact}",
                    outcome.experiment.title(),
                    finding.label()
                )
            },
        )
    });
    let differences = outcomes.iter().flat_map(|outcome| {
        let wrong = outcome.differences().iter().filter(|each| each.verdict == Verdict::Mismatch);
        wrong.map(move |difference| {
            format!(
                "`{}`: {} differs from its baseline by an estimated {}, but by exactly {}",
                outcome.experiment.title(),
                outcome.findings[difference.row].label(),
                rounded(difference.estimate.value, 8),
                rounded(difference.exact.unwrap_or_default(), 8)
            )
        })
    });
    let searches = outcomes.iter().filter_map(|outcome| Solved::of(outcome));
    let crossings = searches.clone().filter(|it| it.audit.verdict == Verdict::Mismatch).map(|it| {
        let title = it.row.outcome.experiment.title();
        format!(
            "`{title}`: the counts at the ends of {} contradict their exact values",
            it.interval()
        )
    });
    let failing = outcomes.iter().filter_map(|outcome| {
        let failing = outcome.failing?;
        Some(format!(
            "`{}`: the intervals of {} cover in only {:.0}% of the replicates of {}",
            outcome.experiment.title(),
            outcome.findings[failing.row].label(),
            100.0 * failing.coverage,
            counted(failing.trials, "trial")
        ))
    });
    let sweeps = outcomes.chunk_by(|a, b| a.experiment.name == b.experiment.name);
    let unbounded = outcomes.iter().flat_map(|outcome| {
        let rows =
            outcome.findings.iter().enumerate().filter(|(_, it)| !it.estimand.has_variance());
        rows.map(|(row, finding)| {
            let (title, metric) = (outcome.experiment.title(), &finding.estimand.metric);
            let doubt = outcome.experiment.setup.doubt(row);
            let doubt = doubt.about(format!("the mean of {} has no interval", finding.label()));
            format!("`{title}`: {}; `{metric}_at_least` gives its percentiles", doubt.on_one_line())
        })
    });
    let capped =
        outcomes.iter().filter_map(|outcome| untrusted(outcome).or_else(|| shortfall(outcome)));
    let capped =
        capped.chain(sweeps.clone().filter_map(unchosen)).chain(searches.filter_map(unfound));
    [
        the_first_few(mismatches.chain(differences).chain(crossings).chain(failing)),
        the_first_few(sweeps.flat_map(unsolved)),
        the_first_few(unbounded),
        the_first_few(capped),
    ]
    .concat()
}

/// Neighbouring points that are out of reach for the same reason share a warning.
fn unsolved(sweep: &[&Outcome]) -> impl Iterator<Item = String> {
    sweep.chunk_by(|a, b| a.out_of_reach == b.out_of_reach).filter_map(|points| {
        let beyond = points[0].out_of_reach.as_ref()?;
        let title = match points.len() - 1 {
            0 => format!("`{}`", points[0].experiment.title()),
            more => {
                format!("`{}` and {}", points[0].experiment.title(), counted(more, "more point"))
            }
        };
        Some(format!(
            "{title}: {beyond}, so those rows are unchecked; `exact = false` silences this"
        ))
    })
}

fn untrusted(outcome: &Outcome) -> Option<String> {
    let finding = outcome.findings.first()?;
    let &Weighted { trials, effective_trials, largest_share, is_reached, .. } =
        finding.untrusted()?;
    let trials = counted(trials, "trial");
    let why = if effective_trials == 0.0 {
        format!("it never happened in {trials}; it may be impossible too")
    } else if !is_reached {
        "it may happen in ways that no tilt played; a threshold on one pool, sum or walk gets a narrow interval".into()
    } else if effective_trials < Weighted::MIN_EFFECTIVE_TRIALS {
        let [worth, needed] =
            [effective_trials, Weighted::MIN_EFFECTIVE_TRIALS].map(|it| grouped(it as u64));
        format!(
            "the weights of {trials} are worth {worth} even ones, and {needed} are needed; more trials may help"
        )
    } else {
        let [share, limit] = [largest_share, Weighted::MAX_SHARE].map(|it| rounded(100.0 * it, 3));
        format!(
            "one of {trials} has {share}% of the weight, past the limit of {limit}%; more trials may help"
        )
    };
    Some(format!(
        "`{}`: {} is at least {}, and may be far more, since {why}",
        outcome.experiment.title(),
        finding.label(),
        super::digits::downwards(finding.estimate.low)
    ))
}

fn shortfall(outcome: &Outcome) -> Option<String> {
    let Shortfall { row, trials } = outcome.shortfall?;
    let finding = &outcome.findings[row];
    let advice = match trials {
        Some(trials) => {
            format!(
                "is furthest from it, and about {} trials should be enough",
                grouped(round_up(trials))
            )
        }
        None if finding.hits == Some(0) => {
            "never occurred, so leave it out of `focus` or add a `half_width`".into()
        }
        None => "may be 0, so leave it out of `focus` or add a `half_width`".into(),
    };
    Some(format!(
        "`{}` reached its cap of {} before {}: {} {advice}",
        outcome.experiment.title(),
        counted(outcome.trials, "trial"),
        target(&outcome.experiment.settings)?,
        finding.label()
    ))
}

fn unchosen(points: &[&Outcome]) -> Option<String> {
    let left = Vec::from_iter(points.iter().filter(|point| point.stopped_by == StoppedBy::Cap));
    let first = left.first().filter(|point| point.experiment.settings.choose.is_some())?;
    Some(format!(
        "`{}` reached its cap of {} with {} still in the running; raise `trials` or `within`",
        first.experiment.name,
        counted(first.trials, "trial"),
        counted(left.len(), "point")
    ))
}

fn unfound(solved: Solved) -> Option<String> {
    let outcome = Some(solved.row.outcome).filter(|it| falls_short(it))?;
    Some(format!(
        "`{}` has narrowed {} only to {}: in there the row may be exactly {}, and {} cannot tell it from that; raise `trials` or `within`",
        outcome.experiment.title(),
        solved.seek.key,
        solved.interval(),
        solved.value(),
        counted(outcome.experiment.settings.max_trials(), "trial"),
    ))
}

fn target(settings: &Settings) -> Option<String> {
    let absolute =
        settings.half_width.map(|width| format!("an absolute half_width of {}", decimal(width)));
    let relative = settings
        .relative_error
        .map(|share| format!("a relative_error of {}%", rounded(100.0 * share, 12)));
    [relative, absolute]
        .into_iter()
        .flatten()
        .reduce(|first, second| format!("{first} or {second}"))
}

/// The precision target, and whether the intervals are simultaneous.
pub fn precision(outcome: &Outcome) -> Option<String> {
    let settings = &outcome.experiment.settings;
    let reached = if outcome.stopped_by == StoppedBy::Cap { "short of" } else { "to" };
    let rows = if settings.focus.is_empty() { "" } else { " for the rows in focus" };
    let target = target(settings).map(|target| format!("{reached} {target}{rows}"));
    let together = settings.simultaneous.then(|| counted(settings.family, "simultaneous interval"));
    let weighted = settings.rare.then(|| "by importance sampling".into());
    [weighted, target, together]
        .into_iter()
        .flatten()
        .reduce(|first, second| format!("{first}, {second}"))
}

pub fn the_first_few(mut warnings: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = warnings.by_ref().take(MAX_WARNINGS).collect();
    shown.extend(
        Some(warnings.count())
            .filter(|&more| more > 0)
            .map(|more| format!("and {more} more like that")),
    );
    shown
}

/// Rounds up to two significant digits.
fn round_up(number: u64) -> u64 {
    number.next_multiple_of(10u64.pow(number.ilog10().saturating_sub(1)))
}
