//! What the audit and the stopping rule have to say, in sentences.

use crate::study::{Outcome, StoppedBy, Verdict};
use crate::text::{counted, decimal, grouped, listed, rounded};

/// Warnings of one kind that are spelt out before the rest are only counted.
const MOST_WARNINGS: usize = 5;

pub struct Summary {
    pub verdict: Verdict,
    pub capped: bool,
    /// What follows the verdict's word and a colon.
    pub detail: String,
}

pub fn verdict(outcomes: &[&Outcome]) -> Summary {
    let count = |verdict| outcomes.iter().map(|outcome| outcome.count(verdict)).sum::<usize>();
    let unseen: usize = outcomes.iter().map(|outcome| outcome.unseen()).sum();
    let agree = count(Verdict::Ok) - unseen;
    let contradict = count(Verdict::Mismatch);
    let unchecked = count(Verdict::Unchecked);
    let all = counted(agree + unseen + contradict + unchecked, "estimate");
    let number = |count: usize| grouped(count as u64);
    let rest = [(unseen, "could not show at these trials"), (unchecked, "had no exact value")];
    let rest: Vec<String> = rest
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, why)| format!("{} {why}", number(*count)))
        .collect();
    let rest = listed(&rest);
    let (verdict, said) = match agree {
        _ if contradict > 0 => {
            (Verdict::Mismatch, format!("exact values contradict {} of {all}", number(contradict)))
        }
        0 if unseen == 0 => {
            (Verdict::Unchecked, format!("{all} with no exact value to check against"))
        }
        0 => (Verdict::Unchecked, format!("of {all}, {rest}")),
        1 if rest.is_empty() => (Verdict::Ok, "the estimate agrees with its exact value".into()),
        _ if rest.is_empty() => (Verdict::Ok, format!("all {all} agree with their exact values")),
        _ => (
            Verdict::Ok,
            format!("{} of {all} agree with their exact values, while {rest}", number(agree)),
        ),
    };
    let capped = outcomes.iter().filter(|outcome| outcome.stopped_by == StoppedBy::Cap).count();
    let shortfall = if capped > 0 {
        format!(", but {} fell short of half_width", counted(capped, "experiment"))
    } else {
        String::new()
    };
    Summary { verdict, capped: capped > 0, detail: format!("{said}{shortfall}") }
}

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
    let unsolved = outcomes.iter().filter_map(|outcome| {
let work = outcome.out_of_reach?;
        let title = outcome.experiment.title();
        Some(format!("`{title}`: the exact answer for {work} is out of reach, so those rows are unchecked; `exact = false` silences this"))
    });
    let capped = outcomes.iter().filter_map(|outcome| {
        let (needed, target) = (round_up(outcome.trials_needed()?), decimal(outcome.experiment.settings.half_width?));
        let (title, cap) = (outcome.experiment.title(), counted(outcome.trials, "trial"));
        Some(format!("`{title}` reached its cap of {cap} before half_width {target}; about {} trials would do", grouped(needed)))
    });
    [the_first_few(mismatches), the_first_few(unsolved), the_first_few(capped)].concat()
}

pub fn the_first_few(mut warnings: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = warnings.by_ref().take(MOST_WARNINGS).collect();
    shown.extend(
        Some(warnings.count())
            .filter(|&more| more > 0)
            .map(|more| format!("and {more} more like that")),
    );
    shown
}

/// To two significant digits.
fn round_up(number: u64) -> u64 {
    number.next_multiple_of(10u64.pow(number.ilog10().saturating_sub(1)))
}
