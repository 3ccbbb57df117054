//! Solving many experiments at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::contract::{AnyGame, Exact, Scalar, Setup, Solves};
use crate::error::{Error, Result};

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
    let distinct: HashMap<usize, &Setup> =
        setups.iter().flatten().map(|&setup| (address(setup), setup)).collect();
    let is_cancelled = || cancelled.load(Ordering::Relaxed);
    let is_quick = |setup: &Setup| is_cancelled() || setup.reach::<N>().seconds < QUICK_SECONDS;
    let (quick, slow): (Vec<_>, Vec<_>) =
        distinct.into_par_iter().partition(|(_, setup)| is_quick(setup));
    let solve = |(address, setup): (usize, &Setup)| match is_cancelled() {
        true => Err(Error::cancelled("the solving was cancelled")),
        false => Ok((address, Arc::new(setup.solve::<N>()))),
    };
    let mut solved: HashMap<_, _> = quick.into_par_iter().map(solve).collect::<Result<_>>()?;
    solved.extend(slow.into_iter().map(solve).collect::<Result<Vec<_>>>()?);
    Ok(setups.iter().map(|setup| solved.get(&address((*setup)?)).cloned()).collect())
}
