//! Every die of a set against every other, at one number of throws.

use dashu_ratio::RBig;
use oddsworks_core::contract::without_noise;
use oddsworks_core::input::from_float;
use oddsworks_core::number::Number;

use super::Mask;
use crate::dice::Die;
use oddsworks_solver::dice::Solution;
use oddsworks_solver::dice::contest::{self, Wanted};

use oddsworks_solver::Budget;

/// Fractions that take no more work than this are used even for decimals, since they settle close
/// calls. It is about a third of a second.
const CHEAP_WORK: u64 = 20_000_000;

pub struct Matchups {
    /// The solution is exact, or rounded to floats where fractions were neither asked for nor cheap.
    pub solution: Solution<RBig>,
    /// The chances of winning, indexed by die and then by opponent.
    pub chances: Vec<Vec<f64>>,
    /// For each die, the dice that it wins against more often than it loses to.
    pub(super) victims: Vec<Mask>,
}

impl Matchups {
    /// Returns `None` where they are out of reach.
    pub fn of(dice: &[Die], throws: usize, fractions: bool) -> Option<Self> {
        Self::within(dice, throws, fractions, &Budget::for_dice())
    }

    /// The same, if they take no more than a few seconds.
    pub fn if_quick(dice: &[Die], throws: usize, fractions: bool) -> Option<Self> {
        Self::within(dice, throws, fractions, &Budget::new(10 * CHEAP_WORK))
    }

    pub(super) fn within(
        dice: &[Die],
        throws: usize,
        fractions: bool,
        budget: &Budget,
    ) -> Option<Self> {
        let dice: Vec<_> = dice.iter().map(|die| die.for_solver(throws)).collect();
        let cheap = Budget::new(CHEAP_WORK);
        match contest::solve(&dice, Wanted::Pairs, if fractions { budget } else { &cheap }) {
            Ok(solution) => Some(Self::new(solution, |exact| exact)),
            Err(_) if fractions => None,
            Err(_) => {
                // Chances that are equal must stay so, whatever rounding they met.
                let right_digits =
                    |value: f64| from_float(without_noise(value, value.abs() * 1e-13));
                Some(Self::new(contest::solve(&dice, Wanted::Pairs, budget).ok()?, right_digits))
            }
        }
    }

    fn new<N: Number>(solution: Solution<N>, convert: fn(N) -> RBig) -> Self {
        let wins = &solution.wins;
        let victims = |die: usize| {
            (0..wins.len())
                .filter(|&other| wins[die][other].excess_over(&wins[other][die]) > N::ZERO)
                .map(|other| 1 << other)
                .sum()
        };
        let victims = (0..wins.len()).map(victims).collect();
        let each = |values: Vec<N>| values.into_iter().map(convert).collect::<Vec<_>>();
        let solution = Solution {
            wins: solution.wins.into_iter().map(each).collect(),
            ties: solution.ties.into_iter().map(each).collect(),
            beats_all: each(solution.beats_all),
            loses_to_all: each(solution.loses_to_all),
            profit: each(solution.profit),
            stakes: each(solution.stakes),
        };
        Self {
            chances: solution.wins.iter().map(|row| row.iter().map(f64::of).collect()).collect(),
            solution,
            victims,
        }
    }

    pub fn size(&self) -> usize {
        self.victims.len()
    }

    pub fn beats(&self, die: usize, other: usize) -> bool {
        self.victims[die] >> other & 1 == 1
    }

    /// Each winner with each die it beats.
    pub fn wins(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.size())
            .flat_map(|die| super::members(self.victims[die]).map(move |other| (die, other)))
    }
}
