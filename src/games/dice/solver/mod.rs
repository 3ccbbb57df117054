//! Dice, solved from the distribution of each die's total.

mod totals;

use rayon::prelude::*;

use crate::solver::{Number, product_seconds, reduction_seconds};
use totals::{Around, Plan, Totals};

/// Totals held at once, over all dice: about a GiB of floats.
const MOST_TOTALS: f64 = 2e7;

#[derive(Debug, Clone, Copy)]
pub struct Die<'a> {
    pub faces: &'a [i128],
    pub throws: usize,
}

#[derive(Debug)]
pub struct Solution<N> {
    /// By die, then by opponent, over a match.
    pub wins: Vec<Vec<N>>,
    pub ties: Vec<Vec<N>>,
    /// By die, over one roll.
    pub beats_all: Vec<N>,
    pub loses_to_all: Vec<N>,
    pub profit: Vec<N>,
}

/// The weights, or the chances, of the three ends of a roll or a match.
#[derive(Clone)]
struct Results<N> {
    win: N,
    tie: N,
    loss: N,
}

pub fn solve<N: Number>(dice: &[Die], rolls: usize) -> Solution<N> {
    let totals: Vec<Totals<N>> = dice.par_iter().map(Totals::of).collect();
    let standings: Vec<Standing<N>> =
        (0..dice.len()).into_par_iter().map(|die| standing(die, &totals)).collect();

    let mut wins = vec![vec![N::ZERO; dice.len()]; dice.len()];
    let mut ties = wins.clone();
    let pairs: Vec<_> =
        (0..dice.len()).flat_map(|die| (0..die).map(move |other| (die, other))).collect();
    let matches: Vec<_> = pairs
        .par_iter()
        .map(|&(die, other)| play_match(&standings[die].rolls[other], rolls))
        .collect();
    for ((die, other), Results { win, tie, loss }) in pairs.into_iter().zip(matches) {
        wins[die][other] = win;
        wins[other][die] = loss;
        ties[die][other] = tie.clone();
        ties[other][die] = tie;
    }
    Solution {
        wins,
        ties,
        beats_all: standings.iter().map(|standing| standing.beats_all.clone()).collect(),
        loses_to_all: standings.iter().map(|standing| standing.loses_to_all.clone()).collect(),
        profit: standings.into_iter().map(|standing| standing.profit).collect(),
    }
}

/// Rough seconds that `solve` takes on one core.
pub fn seconds<N: Number>(dice: &[Die], rolls: usize) -> f64 {
    let plans: Vec<Plan> = dice.iter().map(Plan::of).collect();
    let bits = dice
        .iter()
        .map(|die| die.throws as f64 * libm::log2(die.faces.len() as f64))
        .fold(1.0, f64::max);
    let totals: f64 = plans.iter().map(|plan| plan.totals).sum();
    let weight = if N::EXACT { 2.0 + bits / 100.0 } else { 1.0 };
    if totals * weight > MOST_TOTALS || plans.iter().any(|plan| plan.scratch * weight > MOST_TOTALS)
    {
        return f64::INFINITY;
    }
    let count = dice.len() as f64;
    let rolls = rolls as f64;
    let pairs = count * (count - 1.0) / 2.0;
    let match_steps = 3.0 * pairs * rolls * rolls;
    if !N::EXACT {
        return plans.iter().map(Plan::float_seconds).sum::<f64>()
            + totals * count * 1e-8
            + match_steps * 7e-10;
    }
    plans.iter().map(|plan| plan.steps).sum::<f64>() * (2e-7 + 3e-11 * bits)
        + totals * count * (3.0 + count) * product_seconds(bits)
        + match_steps * product_seconds(bits) * (2.0 + rolls * 0.02)
        + pairs * 3.0 * reduction_seconds(2.0 * bits * rolls)
        + count * count * 4.0 * reduction_seconds(bits * count.min(4.0))
}

/// How one die fares in a roll against the others.
struct Standing<N> {
    /// Weights, by opponent.
    rolls: Vec<Results<N>>,
    beats_all: N,
    loses_to_all: N,
    profit: N,
}

fn standing<N: Number>(die: usize, totals: &[Totals<N>]) -> Standing<N> {
    let own = &totals[die];
    let mut beats_all = own.weights.clone();
    let mut loses_to_all = own.weights.clone();
    let mut gains = N::ZERO;
    let mut losses = N::ZERO;
    let mut all_rolls = own.weight().clone();
    let mut rolls = vec![Results { win: N::ZERO, tie: N::ZERO, loss: N::ZERO }; totals.len()];
    for (opponent, theirs) in totals.iter().enumerate().filter(|&(opponent, _)| opponent != die) {
        let Results { win, tie, loss } = &mut rolls[opponent];
        for (index, Around { below, equal, above }) in theirs.around(&own.values).enumerate() {
            win.add_product(&own.weights[index], below);
            tie.add_product(&own.weights[index], equal);
            loss.add_product(&own.weights[index], above);
            beats_all[index] = beats_all[index].times(below);
            loses_to_all[index] = loses_to_all[index].times(above);
        }
        let pair_rolls = own.weight().times(theirs.weight());
        gains.add(&win.over(&pair_rolls));
        losses.add(&loss.over(&pair_rolls));
        all_rolls = all_rolls.times(theirs.weight());
    }
    Standing {
        rolls,
        beats_all: N::total(&beats_all).over(&all_rolls),
        loses_to_all: N::total(&loses_to_all).over(&all_rolls),
        profit: gains.excess_over(&losses),
    }
}

/// The chances of a match of `rolls`, from the weights of one roll's outcomes.
fn play_match<N: Number>(roll: &Results<N>, rolls: usize) -> Results<N> {
    // Index 0 is the largest lead, and the middle is level.
    let mut leads = vec![N::ONE];
    for _ in 0..rolls {
        let mut next = vec![N::ZERO; leads.len() + 2];
        for (shift, weight) in [&roll.win, &roll.tie, &roll.loss].into_iter().enumerate() {
            next[shift..]
                .iter_mut()
                .zip(&leads)
                .for_each(|(next, lead)| next.add_product(lead, weight));
        }
        leads = next;
    }
    let win = N::total(&leads[..rolls]);
    let tie = &leads[rolls];
    let loss = N::total(&leads[rolls + 1..]);
    let all = N::total([&win, tie, &loss]);
    Results { win: win.over(&all), tie: tie.over(&all), loss: loss.over(&all) }
}

#[cfg(test)]
mod tests {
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

    fn every_roll(dice: &[Die]) -> Vec<Vec<i128>> {
        dice.iter().fold(vec![vec![]], |rolls, die| {
            let throws = (0..die.throws).fold(vec![vec![]], |throws, _| extend(throws, die.faces));
            extend(rolls, &throws.iter().map(|faces| faces.iter().sum()).collect::<Vec<_>>())
        })
    }

    fn mean<T>(cases: &[T], value: impl Fn(&T) -> i128) -> RBig {
        RBig::from(cases.iter().map(value).sum::<i128>()) / RBig::from(cases.len())
    }

    proptest! {
        #![proptest_config(crate::testing::cases(100))]

        #[test]
        fn agrees_with_listing_every_roll(
            dice in prop::collection::vec(
                (prop::collection::vec(prop_oneof![4 => -3i128..6, 1 => Just(1 << 70)], 1..4), 1usize..4),
                3,
            ),
        ) {
            let dice: Vec<Die> = dice.iter().map(|(faces, throws)| Die { faces, throws: *throws }).collect();
            let rolls = every_roll(&dice);
            let solution = solve::<RBig>(&dice, 1);
            let score = |roll: &Vec<i128>| roll.iter().map(|total| (roll[1] - total).signum()).sum::<i128>();
            prop_assert_eq!(&solution.wins[0][2], &mean(&rolls, |roll| (roll[0] > roll[2]).into()));
            prop_assert_eq!(&solution.wins[2][0], &mean(&rolls, |roll| (roll[2] > roll[0]).into()));
            prop_assert_eq!(&solution.ties[0][1], &mean(&rolls, |roll| (roll[0] == roll[1]).into()));
            prop_assert_eq!(&solution.beats_all[1], &mean(&rolls, |roll| (score(roll) == 2).into()));
            prop_assert_eq!(&solution.loses_to_all[1], &mean(&rolls, |roll| (score(roll) == -2).into()));
            prop_assert_eq!(&solution.profit[1], &mean(&rolls, score));
            prop_assert!((solve::<f64>(&dice, 1).profit[1] - f64::of(&solution.profit[1])).abs() < 1e-14);
        }

        #[test]
        fn agrees_with_listing_every_match(
            faces in prop::collection::vec(prop::collection::vec(0i128..4, 1..4), 2),
            length in 1usize..5,
        ) {
            let dice: Vec<Die> = faces.iter().map(|faces| Die { faces, throws: 1 }).collect();
            let rolls: Vec<i128> = every_roll(&dice).iter().map(|roll| (roll[0] - roll[1]).signum()).collect();
            let matches = (0..length).fold(vec![vec![]], |matches, _| extend(matches, &rolls));
            let solution = solve::<RBig>(&dice, length);
            prop_assert_eq!(&solution.wins[0][1], &mean(&matches, |m| (m.iter().sum::<i128>() > 0).into()));
            prop_assert_eq!(&solution.ties[0][1], &mean(&matches, |m| (m.iter().sum::<i128>() == 0).into()));
        }
    }
}
