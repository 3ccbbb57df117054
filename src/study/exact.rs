//! Solving many experiments at once.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::games::Solvable;
use crate::solver::Number;

/// Longer solves use every core and much memory themselves, so they take turns.
const QUICK_SECONDS: f64 = 0.05;

/// By quantity.
pub type Solved<N> = Arc<[Option<N>]>;

/// The exact values of each game that is given and within reach. A game given twice is solved once.
pub fn solve_all<N: Number>(games: &[Option<&dyn Solvable<N>>]) -> Vec<Option<Solved<N>>> {
    let address = |game: &dyn Solvable<N>| std::ptr::from_ref(game).addr();
    let distinct: HashMap<usize, &dyn Solvable<N>> =
        games.iter().flatten().map(|&game| (address(game), game)).collect();
    let (quick, slow): (Vec<_>, Vec<_>) =
        distinct.into_par_iter().partition(|(_, game)| game.seconds() < QUICK_SECONDS);

    let solve = |(address, game): (usize, &dyn Solvable<N>)| (address, Solved::from(game.solve()));
    let mut solved: HashMap<usize, Solved<N>> = quick.into_par_iter().map(solve).collect();
    solved.extend(slow.into_iter().filter(|(_, game)| game.within_reach()).map(solve));
    games.iter().map(|game| solved.get(&address((*game)?)).cloned()).collect()
}
