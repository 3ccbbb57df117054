//! Solving many experiments at once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::contract::{AnyGame, Exact, Scalar, Setup, Solves};
use crate::error::{Error, Result};
use crate::parallel;

/// Longer solves use every core and much memory themselves, so they take turns.
const QUICK_SECONDS: f64 = 0.05;

/// The exact values of each game that is given. A game given twice is solved once. Once `cancelled`
/// is set, no further game is started.
pub fn solve_all<N: Scalar>(
    setups: &[Option<&Setup>],
    cancelled: &AtomicBool,
) -> Result<Vec<Option<Arc<Exact<N>>>>>
where
    dyn AnyGame: Solves<N>,
{
    let address = |setup: &Setup| std::ptr::from_ref(setup).addr();
    let mut seen = HashSet::new();
    let distinct = setups
        .iter()
        .flatten()
        .map(|&setup| (address(setup), setup))
        .filter(|&(address, _)| seen.insert(address));
    let go_on = || match cancelled.load(Ordering::Relaxed) {
        true => Err(Error::cancelled("the solver was cancelled")),
        false => Ok(()),
    };
    let faultless = |mut exact: Exact<N>| exact.fault.take().map_or(Ok(Arc::new(exact)), Err);
    let quick = parallel::try_map(distinct, |(address, setup)| {
        go_on()?;
        let exact = match setup.survey::<N>() {
            exact if !exact.is_survey() => Some(exact),
            survey => (survey.reach.seconds < QUICK_SECONDS).then(|| setup.solve()),
        };
        Ok((address, setup, exact.map(faultless).transpose()?))
    })?;
    let mut solved = HashMap::new();
    for (address, setup, exact) in quick {
        go_on()?;
        solved.insert(address, exact.map_or_else(|| faultless(setup.solve()), Ok)?);
    }
    Ok(setups.iter().map(|setup| solved.get(&address((*setup)?)).cloned()).collect())
}
