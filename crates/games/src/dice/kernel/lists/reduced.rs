//! The dice with the smallest whole numbers that give the same results, for the narrowest lanes.

use dashu_int::ops::Gcd;
use oddsworks_core::simd::Picker;

use crate::dice::{Dice, Die};

pub struct Reduced {
    pub dice: Vec<ReducedDie>,
    /// The greatest total of any die.
    pub most: u128,
    /// Where totals are measured, a total of `x` stands for `origin + step * x`.
    pub origin: i128,
    pub step: i128,
}

pub struct ReducedDie {
    /// The least total.
    pub start: u128,
    /// What each face adds to it, ascending.
    pub faces: Vec<u128>,
    pub throws: usize,
}

impl ReducedDie {
    pub fn max(&self) -> u128 {
        self.start + self.faces[self.faces.len() - 1] * self.throws as u128
    }
}

impl Reduced {
    pub fn of(game: &Dice) -> Self {
        // Where nothing is added or measured, only the faces' order matters.
        let faces: Vec<&[i128]> =
            if !game.total.is_measured() && game.throws.iter().all(|&throws| throws == 1) {
                game.ranks.get_or_init(|| ranks(&game.dice)).iter().map(Vec::as_slice).collect()
            } else {
                game.dice.iter().map(Die::faces).collect()
            };
        let dice = || faces.iter().copied().zip(&game.throws);
        let start = |faces: &[i128], throws: usize| faces[0] * throws as i128;
        let origin = dice().map(|(faces, &throws)| start(faces, throws)).min().unwrap_or(0);
        let shift = |(faces, &throws): (&[i128], &usize)| ReducedDie {
            start: start(faces, throws).abs_diff(origin),
            faces: faces.iter().map(|face| face.abs_diff(faces[0])).collect(),
            throws,
        };
        let mut dice: Vec<ReducedDie> = dice().map(shift).collect();
        let step = divide_by_common_step(&mut dice) as i128;
        Self { most: dice.iter().map(ReducedDie::max).max().unwrap_or(0), dice, origin, step }
    }

    pub fn has_byte_picks(&self) -> bool {
        self.dice.iter().all(|die| die.faces.len() <= Picker::MAX_BYTE_SIDES)
    }

    pub fn pickers(&self) -> Vec<Picker> {
        let picker = if self.has_byte_picks() { Picker::of_bytes } else { Picker::of_pairs };
        self.dice.iter().map(|die| picker(die.faces.len())).collect()
    }
}

fn ranks(dice: &[Die]) -> Vec<Vec<i128>> {
    let mut distinct = Vec::from_iter(dice.iter().flat_map(Die::faces));
    distinct.sort();
    distinct.dedup();
    let rank = |face| distinct.partition_point(|other| *other < face) as i128;
    dice.iter().map(|die| die.faces().iter().map(rank).collect()).collect()
}

fn divide_by_common_step(dice: &mut [ReducedDie]) -> u128 {
    let numbers = dice.iter().flat_map(|die| die.faces.iter().chain([&die.start])).copied();
    let mut step = 0;
    for number in numbers.filter(|&number| number > 0) {
        step = number.gcd(step);
        if step == 1 {
            break;
        }
    }
    let step = step.max(1);
    if step > 1 {
        let numbers = dice.iter_mut().flat_map(|die| die.faces.iter_mut().chain([&mut die.start]));
        numbers.for_each(|number| *number /= step);
    }
    step
}
