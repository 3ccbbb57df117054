//! How much the audit checked, and what it found.

use oddsworks_core::study::{Finding, Outcome, StoppedBy, Verdict};
use oddsworks_core::text::{counted, grouped, listed};

pub struct Summary {
    pub verdict: Verdict,
    /// Whether some experiment ran out of trials.
    pub falls_short: bool,
    /// The verdict in a word or two, which is `ok` only where every estimate was checked.
    pub word: &'static str,
    /// What follows that word and a colon.
    pub detail: String,
    pub(crate) checked: usize,
    pub(crate) all: usize,
}

impl Summary {
    /// Whether there is nothing to look into.
    pub fn is_clean(&self) -> bool {
        self.word == Verdict::Ok.word() && !self.falls_short
    }
}

/// Whether it ran out of trials, where the solver has not settled the question either.
pub fn falls_short(outcome: &Outcome) -> bool {
    outcome.stopped_by == StoppedBy::Cap && outcome.search_audit.is_none_or(|it| it.exact.is_none())
}

/// Whether a chance may be above 0, for all that the solver says.
pub fn is_possible(finding: &Finding) -> bool {
    finding.exact != Some(0.0) || finding.tiny.is_some()
}

/// A chance that was never hit, and was expected less than once, agrees with its exact value only
/// in that both are small.
fn is_too_rare(finding: &&Finding) -> bool {
    let is_unexpected = finding.exact.is_some_and(|exact| exact * (finding.trials as f64) < 1.0);
    finding.verdict == Verdict::Ok
        && finding.hits == Some(0)
        && is_possible(finding)
        && is_unexpected
}

fn unsolved(outcome: &Outcome) -> usize {
    let findings = outcome.findings.iter().map(|it| (it.exact, it.verdict));
    let differences = outcome.differences().iter().map(|it| (it.exact, it.verdict));
    let all =
        findings.chain(differences).chain(outcome.search_audit.map(|it| (it.exact, it.verdict)));
    all.filter(|&each| each == (None, Verdict::Unchecked)).count()
}

pub fn verdict(outcomes: &[&Outcome]) -> Summary {
    let [ok, wrong, unchecked] = [Verdict::Ok, Verdict::Mismatch, Verdict::Unchecked]
        .map(|verdict| outcomes.iter().map(|outcome| outcome.count(verdict)).sum::<usize>());
    let too_rare =
        outcomes.iter().flat_map(|outcome| &outcome.findings).filter(is_too_rare).count();
    let unsolved: usize = outcomes.iter().map(|outcome| unsolved(outcome)).sum();
    let (checked, all) = (ok + wrong - too_rare, ok + wrong + unchecked);

    let number = |count: usize| grouped(count as u64);
    let were = if checked == 1 { "was" } else { "were" };
    let scope = format!("{} of {} {were} checked", number(checked), counted(all, "estimate"));
    let (verdict, mut detail) = match checked {
        _ if wrong > 0 => {
            (Verdict::Mismatch, format!("{scope}, and exact values contradict {}", number(wrong)))
        }
        _ if outcomes.iter().any(|outcome| outcome.failing.is_some()) => (
            Verdict::Mismatch,
            "the intervals fail, since they cover far less often than stated".into(),
        ),
        0 => (Verdict::Unchecked, scope),
        1 => (Verdict::Ok, format!("{scope}, and it agrees with its exact value")),
        _ => (Verdict::Ok, format!("{scope}, and all of those agree with their exact values")),
    };
    let reasons = [
        (unsolved, "no exact value"),
        (unchecked - unsolved, "no interval to check"),
        (too_rare, "too few expected hits"),
    ];
    let reasons = reasons.into_iter().filter(|&(count, _)| count > 0);
    let reasons =
        Vec::from_iter(reasons.map(|(count, why)| format!("{} had {why}", number(count))));
    if !reasons.is_empty() {
        detail += &format!("; {}", listed(&reasons));
    }
    let short = outcomes.iter().filter(|outcome| falls_short(outcome)).count();
    if short > 0 {
        detail += &format!("; {} fell short in precision", counted(short, "experiment"));
    }
    let is_partial = verdict == Verdict::Ok && checked < all;
    let word = if is_partial { "partly checked" } else { verdict.word() };
    Summary { verdict, falls_short: short > 0, word, detail, checked, all }
}
