//! Dice, solved from the distribution of each die's total.

mod attempt;
mod chains;
pub mod contest;
mod cost;
mod expression;
mod formula;
mod keep;
mod moments;
mod throw;
mod totals;
mod weights;

use std::borrow::Borrow;

pub use attempt::{Attempt, FIRST_RARITY, deepen};
pub use moments::Moments;
use oddsworks_core::number::{Number, Sum};
use oddsworks_core::parallel;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Expr;
use totals::Around;
pub use totals::Totals;

use crate::budget::{Budget, Result};

#[derive(Clone, Copy)]
pub struct Die<'a> {
    pub throw: &'a Expr,
    pub throws: usize,
}

impl Die<'_> {
    /// These bounds hold every total, and explosions can leave them open.
    pub fn extent(&self) -> Bounds {
        self.throw.extent().times(self.throws)
    }

    pub fn is_endless(&self) -> bool {
        self.throw.is_endless()
    }
}

#[derive(Debug)]
pub struct Solution<N> {
    /// The chances over a match, indexed by die and then by opponent.
    pub wins: Vec<Vec<N>>,
    pub ties: Vec<Vec<N>>,
    /// The chance for each die over one roll.
    pub beats_all: Vec<N>,
    pub loses_to_all: Vec<N>,
    pub profit: Vec<N>,
    /// The gains and the losses that each profit is left of, added up.
    pub stakes: Vec<N>,
}

/// The weights, or the chances, of the three results of a roll or a match.
#[derive(Clone)]
struct Results<N> {
    win: N,
    tie: N,
    loss: N,
}

pub fn compare<N: Number>(
    totals: &[impl Borrow<Totals<N>>],
    rolls: usize,
    budget: &Budget,
) -> Result<Solution<N>> {
    let totals = &Vec::from_iter(totals.iter().map(Borrow::borrow));
    let size = totals.len();
    let (values, words) = extent_of(totals.iter().copied());
    let standing_work = values * (0.1 + cost::product::<N>(words * (3 + size), words));
    let match_work = (3 * rolls * rolls) as f64 * cost::product::<N>(words * rolls, words)
        + 3.0 * cost::quotient::<N>(2 * words * rolls);
    budget.pay(size as f64 * (4.0 * standing_work + (size - 1) as f64 / 2.0 * match_work))?;
    let standings: Vec<Standing<N>> = parallel::map(0..size, |die| standing(die, totals));

    let mut wins = vec![vec![N::ZERO; size]; size];
    let mut ties = wins.clone();
    let pairs: Vec<_> = (0..size).flat_map(|die| (0..die).map(move |other| (die, other))).collect();
    let matches: Vec<_> =
        parallel::map(&pairs, |&(die, other)| play_match(&standings[die].rolls[other], rolls));
    for ((die, other), Results { win, tie, loss }) in pairs.into_iter().zip(matches) {
        wins[die][other] = win;
        wins[other][die] = loss;
        ties[die][other] = tie.clone();
        ties[other][die] = tie;
    }
    Ok(Solution {
        wins,
        ties,
        beats_all: standings.iter().map(|standing| standing.beats_all.clone()).collect(),
        loses_to_all: standings.iter().map(|standing| standing.loses_to_all.clone()).collect(),
        stakes: standings.iter().map(|standing| standing.stakes.clone()).collect(),
        profit: standings.into_iter().map(|standing| standing.profit).collect(),
    })
}

/// The values of all the dice together, and the most words of a weight.
fn extent_of<'a, N: Number>(totals: impl Iterator<Item = &'a Totals<N>>) -> (f64, usize) {
    totals.fold((0.0, 0), |(values, words), each| {
        (values + each.values.len() as f64, words.max(each.weight().words()))
    })
}

/// For each die, the weight of each profit in a roll, from the lowest.
pub fn profits<N: Number>(totals: &[Totals<N>], budget: &Budget) -> Result<Vec<Vec<N>>> {
    let (size, (values, words)) = (totals.len(), extent_of(totals.iter()));
    let step = 2.5 + 3.0 * size as f64 * cost::product::<N>(words * size / 2, words);
    budget.pay(values * size as f64 * step)?;
    let of_die = |(die, own): (usize, &Totals<N>)| {
        let others = totals.iter().enumerate().filter(|&(other, _)| other != die);
        let mut others: Vec<_> = others.map(|(_, theirs)| theirs.around(&own.values)).collect();
        let mut profits = vec![N::ZERO; 2 * totals.len() - 1];
        // Given the die's own total, its results against the others are independent.
        for weight in &own.weights {
            let mut given = vec![weight.clone()];
            for Around { below, equal, above } in others.iter_mut().filter_map(Iterator::next) {
                given = walk(&given, [above, equal, below]);
            }
            profits.iter_mut().zip(&given).for_each(|(profit, weight)| profit.add(weight));
        }
        profits
    };
    Ok(parallel::map(totals.iter().enumerate(), of_die))
}

/// The weights of `places` after a step of 0, 1 or 2 places, with the weights of `steps`.
fn walk<N: Number>(places: &[N], steps: [&N; 3]) -> Vec<N> {
    let mut next = vec![N::ZERO; places.len() + 2];
    for (shift, step) in steps.into_iter().enumerate() {
        next[shift..]
            .iter_mut()
            .zip(places)
            .for_each(|(next, place)| next.add_product(place, step));
    }
    next
}

/// How one die fares in a roll against the others.
struct Standing<N> {
    /// The weights of the results against each opponent.
    rolls: Vec<Results<N>>,
    beats_all: N,
    loses_to_all: N,
    profit: N,
    stakes: N,
}

fn standing<N: Number>(die: usize, totals: &[&Totals<N>]) -> Standing<N> {
    let own = totals[die];
    let mut beats_all = own.weights.clone();
    let mut loses_to_all = own.weights.clone();
    let mut gains = N::ZERO;
    let mut losses = N::ZERO;
    let mut all_rolls = own.weight().clone();
    let mut rolls = vec![Results { win: N::ZERO, tie: N::ZERO, loss: N::ZERO }; totals.len()];
    for (opponent, theirs) in totals.iter().enumerate().filter(|&(opponent, _)| opponent != die) {
        let mut sums = [const { Sum::<N>::ZERO }; 3];
        for (index, Around { below, equal, above }) in theirs.around(&own.values).enumerate() {
            for (sum, weight) in sums.iter_mut().zip([below, equal, above]) {
                sum.add_product(&own.weights[index], weight);
            }
            beats_all[index] = beats_all[index].times(below);
            loses_to_all[index] = loses_to_all[index].times(above);
        }
        let [win, tie, loss] = sums.map(|sum| sum.total);
        let pair_rolls = own.weight().times(theirs.weight());
        gains.add(&win.over(&pair_rolls));
        losses.add(&loss.over(&pair_rolls));
        all_rolls = all_rolls.times(theirs.weight());
        rolls[opponent] = Results { win, tie, loss };
    }
    Standing {
        rolls,
        beats_all: Sum::of(&beats_all).over(&all_rolls),
        loses_to_all: Sum::of(&loses_to_all).over(&all_rolls),
        profit: gains.excess_over(&losses),
        stakes: gains.plus(&losses),
    }
}

/// The chances of a match of `rolls`, from the weights of one roll's outcomes.
fn play_match<N: Number>(roll: &Results<N>, rolls: usize) -> Results<N> {
    // Index 0 is the largest lead, and the middle is level.
    let mut leads = vec![N::ONE];
    for _ in 0..rolls {
        leads = walk(&leads, [&roll.win, &roll.tie, &roll.loss]);
    }
    let win = N::total(&leads[..rolls]);
    let tie = &leads[rolls];
    let loss = N::total(&leads[rolls + 1..]);
    let all = N::total([&win, tie, &loss]);
    Results { win: win.over(&all), tie: tie.over(&all), loss: loss.over(&all) }
}

#[cfg(test)]
mod endless_tests;
#[cfg(test)]
mod expression_tests;

#[cfg(test)]
mod tests {
    use super::weights::Weights;
    use super::*;
    use dashu_ratio::RBig;
    use proptest::prelude::*;

    /// Every way to extend each of `starts` by one of `options`.
    fn extend<T: Clone>(starts: Vec<Vec<T>>, options: &[T]) -> Vec<Vec<T>> {
        starts
            .iter()
            .flat_map(|start| {
                options.iter().map(move |option| [start, std::slice::from_ref(option)].concat())
            })
            .collect()
    }

    /// `dice` are faces with their throws.
    fn every_roll(dice: &[(Vec<i128>, usize)]) -> Vec<Vec<i128>> {
        dice.iter().fold(vec![vec![]], |rolls, (faces, throws)| {
            let throws = (0..*throws).fold(vec![vec![]], |throws, _| extend(throws, faces));
            extend(rolls, &throws.iter().map(|faces| faces.iter().sum()).collect::<Vec<_>>())
        })
    }

    fn totals<N: Number>(dice: &[(Vec<i128>, usize)]) -> Vec<Totals<N>> {
        let of = |(faces, throws): &(Vec<i128>, usize)| {
            let once = Weights::gather(faces.iter().map(|&face| (face, N::ONE)));
            Totals::new(once.repeated(*throws, &Budget::for_dice()).unwrap())
        };
        dice.iter().map(of).collect()
    }

    fn solve<N: Number>(dice: &[(Vec<i128>, usize)], rolls: usize) -> Solution<N> {
        compare(&totals::<N>(dice), rolls, &Budget::for_dice()).unwrap()
    }

    fn mean<T>(cases: &[T], value: impl Fn(&T) -> i128) -> RBig {
        RBig::from(cases.iter().map(value).sum::<i128>()) / RBig::from(cases.len())
    }

    proptest! {
        #![proptest_config(oddsworks_language::testing::cases(100))]

        #[test]
        fn agrees_with_listing_every_roll(
            dice in prop::collection::vec(
                (prop::collection::vec(prop_oneof![4 => -3i128..6, 1 => Just(1 << 70)], 1..4), 1usize..4),
                3,
            ),
        ) {
            let rolls = every_roll(&dice);
            let solution = solve::<RBig>(&dice, 1);
            let score = |roll: &Vec<i128>| roll.iter().map(|total| (roll[1] - total).signum()).sum::<i128>();
            prop_assert_eq!(&solution.wins[0][2], &mean(&rolls, |roll| (roll[0] > roll[2]).into()));
            prop_assert_eq!(&solution.wins[2][0], &mean(&rolls, |roll| (roll[2] > roll[0]).into()));
            prop_assert_eq!(&solution.ties[0][1], &mean(&rolls, |roll| (roll[0] == roll[1]).into()));
            prop_assert_eq!(&solution.beats_all[1], &mean(&rolls, |roll| (score(roll) == 2).into()));
            prop_assert_eq!(&solution.loses_to_all[1], &mean(&rolls, |roll| (score(roll) == -2).into()));
            prop_assert_eq!(&solution.profit[1], &mean(&rolls, score));
            let mut profits = profits::<RBig>(&totals(&dice), &Budget::for_dice()).unwrap().swap_remove(1);
            RBig::normalize(&mut profits);
            let listed = (-2..=2).map(|profit| mean(&rolls, |roll| (score(roll) == profit).into()));
            prop_assert_eq!(profits, Vec::from_iter(listed));
            prop_assert_eq!(totals::<RBig>(&dice)[0].mean(), mean(&rolls, |roll| roll[0]));
            prop_assert!((solve::<f64>(&dice, 1).profit[1] - f64::of(&solution.profit[1])).abs() < 1e-14);
        }

        #[test]
        fn agrees_with_listing_every_match(
            faces in prop::collection::vec(prop::collection::vec(0i128..4, 1..4), 2),
            length in 1usize..5,
        ) {
            let dice = Vec::from_iter(faces.into_iter().map(|faces| (faces, 1)));
            let rolls: Vec<i128> = every_roll(&dice).iter().map(|roll| (roll[0] - roll[1]).signum()).collect();
            let matches = (0..length).fold(vec![vec![]], |matches, _| extend(matches, &rolls));
            let solution = solve::<RBig>(&dice, length);
            prop_assert_eq!(&solution.wins[0][1], &mean(&matches, |m| (m.iter().sum::<i128>() > 0).into()));
            prop_assert_eq!(&solution.ties[0][1], &mean(&matches, |m| (m.iter().sum::<i128>() == 0).into()));
        }
    }
}
