//! Exact chances, by listing every die and counting the sets.
//!
//! Equal dice are tied, so a set without ties holds different dice, and comes in `size!` orders.
//! Each such set is counted once in the order of the list. Each transitive one is counted once
//! more, in the order in which its dice beat each other.

use dashu_ratio::RBig;
use oddsworks_core::parallel;

use super::{Model, Set};

/// Past this many sides, there are too many dice to list.
const MAX_SIDES: usize = 12;

#[derive(Debug, PartialEq)]
pub struct Solution {
    pub tied: RBig,
    pub cycle: RBig,
    pub transitive: RBig,
}

/// `set` must be within reach, according to `seconds`.
pub fn solve(set: Set) -> Solution {
    let dice = every_die(set);
    let weights = Weights::of(&dice);
    let all = dice.iter().map(|die| u128::from(die.weight)).sum::<u128>().pow(set.size as u32);
    let share = |may_follow: &(dyn Fn(usize, usize) -> bool + Sync)| {
        let lists = Lists::new(&weights, may_follow).total(set.size);
        RBig::from(lists * u128::from(factorial(set.size))) / RBig::from(all)
    };
    let untied = share(&|die, next| die < next && dice[die].lead_over(&dice[next]) != 0);
    let transitive = share(&|die, next| dice[die].lead_over(&dice[next]) > 0);
    Solution { tied: RBig::ONE - &untied, cycle: untied - &transitive, transitive }
}

/// Estimates the seconds that `solve` takes on one core.
pub fn seconds(set: Set) -> f64 {
    let sides = set.sides as f64;
    let choose = |all: f64, some: usize| {
        (0..some).map(|taken| (all - taken as f64).max(0.0) / (taken + 1) as f64).product::<f64>()
    };
    let multisets = choose(2.0 * sides - 1.0, set.sides);
    let dice =
        if set.model == Model::Uniform { multisets } else { multisets / (sides * sides.sqrt()) };
    // The sets are counted in 128 bits.
    let bits_per_die =
        if set.model == Model::Proper { 2.0 * sides } else { sides * libm::log2(sides) };
    if set.sides > MAX_SIDES || bits_per_die * set.size as f64 >= 128.0 {
        return f64::INFINITY;
    }
    let comparing = dice * dice * sides * 1.5e-9;
    comparing + choose(dice, set.size - 1) * (2e-8 + dice * 1.5e-10)
}

fn factorial(count: usize) -> u64 {
    (1..=count as u64).product()
}

/// The set bits of `word`.
fn members(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

struct Die {
    faces: Vec<usize>,
    /// For each face of another die, this die's faces above it minus those below it.
    leads: Vec<i32>,
    /// The weight is in proportion to the die's chance.
    weight: u64,
}

impl Die {
    /// `faces` is ascending.
    fn new(faces: Vec<usize>, model: Model) -> Self {
        let lead = |other: usize| faces.iter().map(|face| face.cmp(&other) as i32).sum();
        let repeats: u64 = faces.chunk_by(|a, b| a == b).map(|run| factorial(run.len())).product();
        let weight = if model == Model::Proper { 1 } else { factorial(faces.len()) / repeats };
        Self { leads: (0..faces.len()).map(lead).collect(), faces, weight }
    }

    fn lead_over(&self, other: &Self) -> i32 {
        other.faces.iter().map(|&face| self.leads[face]).sum()
    }
}

fn every_die(Set { model, sides, .. }: Set) -> Vec<Die> {
    let mut dice = Vec::new();
    let mut faces = vec![0; sides];
    loop {
        if model == Model::Uniform || faces.iter().sum::<usize>() == (0..sides).sum::<usize>() {
            dice.push(Die::new(faces.clone(), model));
        }
        let Some(side) = faces.iter().rposition(|&face| face + 1 < sides) else { return dice };
        let raised = faces[side] + 1;
        faces[side..].fill(raised);
    }
}

/// The dice's weights, added up a byte of a set at a time.
struct Weights {
    by_die: Vec<u64>,
    /// For each group of eight dice, the weight of each subset of them.
    by_byte: Vec<[u64; 256]>,
}

impl Weights {
    fn of(dice: &[Die]) -> Self {
        let by_die: Vec<u64> = dice.iter().map(|die| die.weight).collect();
        let sums = |eight: &[u64]| {
            std::array::from_fn(|byte| members(byte as u64).filter_map(|die| eight.get(die)).sum())
        };
        Self { by_byte: by_die.chunks(8).map(sums).collect(), by_die }
    }

    fn total(&self, dice: impl Iterator<Item = u64>) -> u64 {
        let words = dice.zip(self.by_byte.chunks(8)).filter(|(word, _)| *word != 0);
        let of_word = |(word, sums): (u64, &[[u64; 256]])| {
            word.to_le_bytes()
                .iter()
                .zip(sums)
                .map(|(&byte, sums)| sums[usize::from(byte)])
                .sum::<u64>()
        };
        words.map(of_word).sum()
    }
}

/// Lists of dice in which each may follow every earlier one. A set of dice is a bit for each.
struct Lists<'a> {
    weights: &'a Weights,
    /// For each die, the set of dice that may follow it.
    followers: Vec<Vec<u64>>,
}

impl<'a> Lists<'a> {
    fn new(weights: &'a Weights, may_follow: impl Fn(usize, usize) -> bool + Sync) -> Self {
        let dice = weights.by_die.len();
        let followers = |die: usize| {
            let mut words = vec![0; dice.div_ceil(64)];
            (0..dice).for_each(|next| {
                words[next / 64] |= u64::from(may_follow(die, next)) << (next % 64)
            });
            words
        };
        Self { weights, followers: parallel::map(0..dice, followers) }
    }

    /// The total weight of the lists of `length` dice, which is at least 2.
    fn total(&self, length: usize) -> u128 {
        let every_die = vec![u64::MAX; self.followers[0].len()];
        parallel::map(0..self.followers.len(), |die| self.starting_with(die, &every_die, length))
            .into_iter()
            .sum()
    }

    /// The total weight of the lists that start with `die` and go on within `allowed`.
    fn starting_with(&self, die: usize, allowed: &[u64], length: usize) -> u128 {
        let allowed = allowed.iter().zip(&self.followers[die]).map(|(a, b)| a & b);
        let rest = if length == 2 {
            self.weights.total(allowed).into()
        } else {
            let allowed: Vec<u64> = allowed.collect();
            let words = allowed.iter().enumerate();
            let dice = words.flat_map(|(at, &word)| members(word).map(move |bit| 64 * at + bit));
            dice.map(|next| self.starting_with(next, &allowed, length - 1)).sum::<u128>()
        };
        u128::from(self.weights.by_die[die]) * rest
    }
}
