//! What the games that go to the solver of programs and dice share.

pub mod distribution;

use oddsworks_core::contract::{Exact, Scalar};
use oddsworks_core::number::REACH_SECONDS;
use oddsworks_solver::{Budget, UNIT_SECONDS};

/// The work of a survey, which only asks whether the answer is quick.
const SURVEY_WORK: u64 = 500_000;

/// Lets `answer` spend the `budget`. A survey spends only a little, and keeps the answer if that
/// was enough.
pub fn within<N: Scalar>(
    mut budget: Budget,
    exact: &mut Exact<N>,
    answer: impl FnOnce(&mut Exact<N>, &mut Budget),
) {
    if exact.max_seconds < REACH_SECONDS {
        budget = Budget::new(budget.left().min((exact.max_seconds / UNIT_SECONDS) as u64));
    }
    if !exact.is_survey() {
        let allowed = budget.left();
        answer(exact, &mut budget);
        exact.reach.seconds = (allowed - budget.left()) as f64 * UNIT_SECONDS;
        return;
    }
    let (mut found, mut small) = (exact.blank(), budget.at_most(SURVEY_WORK));
    answer(&mut found, &mut small);
    let is_done = small.left() > 0 && found.is_settled();
    let work = if is_done { SURVEY_WORK - small.left() } else { budget.left() };
    if is_done {
        // A fault is an answer too.
        found.reach.solves_some |= found.fault.is_some();
        *exact = found;
    } else {
        (exact.reach.solves_some, exact.reach.is_unsure) = (true, true);
    }
    exact.reach.seconds = work as f64 * UNIT_SECONDS;
}
