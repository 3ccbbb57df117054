//! Solving many experiments at once.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::contract::{AnyGame, Exact, Scalar, Setup, Solves};

/// Longer solves use every core and much memory themselves, so they take turns.
const QUICK_SECONDS: f64 = 0.05;

/// The exact values of each game that is given. A game given twice is solved once.
pub fn solve_all<N: Scalar>(setups: &[Option<&Setup>]) -> Vec<Option<Arc<Exact<N>>>>
where
    dyn AnyGame: Solves<N>,
{
    let address = |setup: &Setup| std::ptr::from_ref(setup).addr();
    let distinct: HashMap<usize, &Setup> =
        setups.iter().flatten().map(|&setup| (address(setup), setup)).collect();
    let (quick, slow): (Vec<_>, Vec<_>) =
        distinct.into_par_iter().partition(|(_, setup)| setup.reach::<N>().seconds < QUICK_SECONDS);

    let solve = |(address, setup): (usize, &Setup)| (address, Arc::new(setup.solve::<N>()));
    let mut solved: HashMap<_, _> = quick.into_par_iter().map(solve).collect();
    solved.extend(slow.into_iter().map(solve));
    setups.iter().map(|setup| solved.get(&address((*setup)?)).cloned()).collect()
}
