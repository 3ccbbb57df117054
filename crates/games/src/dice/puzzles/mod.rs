//! Questions about sets of dice that have exact answers and need no simulation.

mod anneal;
mod build;
mod counter;
mod cycles;
mod matchups;
mod odds;
mod search;
mod wager;

pub use anneal::Annealing;
pub use build::build;
pub use counter::{Counter, Counters};
pub use cycles::{Cycle, Cycles, strongest_through_all};
pub use matchups::Matchups;
pub use odds::Odds;
pub use search::Search;

/// A set of dice, by position. A set has at most 100.
type Mask = u128;

fn members(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        member
    })
}

/// From the dice that each die beats, the dice that beat it.
fn reversed(victims: &[Mask]) -> Vec<Mask> {
    let victors = |die: usize| {
        victims.iter().enumerate().map(|(other, beaten)| (beaten >> die & 1) << other).sum()
    };
    (0..victims.len()).map(victors).collect()
}
