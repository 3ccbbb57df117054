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
    let is_cancelled = || cancelled.load(Ordering::Relaxed);
    let is_quick = |setup: &Setup| is_cancelled() || setup.reach::<N>().seconds < QUICK_SECONDS;
    let surveyed = parallel::map(distinct, |(address, setup)| (is_quick(setup), (address, setup)));
    let (quick, slow): (Vec<_>, Vec<_>) = surveyed.into_iter().partition(|&(is_quick, _)| is_quick);
    let solve = |(_, (address, setup)): (bool, (usize, &Setup))| match is_cancelled() {
        true => Err(Error::cancelled("the solver was cancelled")),
        false => match setup.solve::<N>() {
            Exact { fault: Some(fault), .. } => Err(fault),
            exact => Ok((address, Arc::new(exact))),
        },
    };
    let mut solved = HashMap::<_, _>::from_iter(parallel::try_map(quick, solve)?);
    solved.extend(slow.into_iter().map(solve).collect::<Result<Vec<_>>>()?);
    Ok(setups.iter().map(|setup| solved.get(&address((*setup)?)).cloned()).collect())
}
