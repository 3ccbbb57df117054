//! The totals of a batch of rolls, held in whichever form is fastest for the faces at hand.
//! The form never changes a result: all of them add the same picks exactly.

mod digits;
mod sums;

use dashu_int::ops::Gcd;
use fearless_simd::{i8x64, prelude::*};

use crate::games::dice::Dice;
use crate::simd::has_shuffle;
use digits::Digits;
use sums::Sums;

pub const THROWS_A_PASS: usize = 3;

/// For each of up to `THROWS_A_PASS` throws, a face's index for each lane, in whole vectors of 64.
#[derive(Clone, Copy)]
pub enum Picks<'a> {
    Bytes(&'a [&'a [u8]]),
    Pairs(&'a [&'a [u16]]),
}

pub trait Totals<S: Simd> {
    /// Adds some throws of `die`. The first of a roll replace the last roll's total.
    fn add(&mut self, die: usize, are_first: bool, picks: Picks);

    /// Writes 1 where `die` beats `other`, -1 where it loses and 0 where they tie.
    fn compare(&self, die: usize, other: usize, signs: &mut [i8x64<S>]);
}

/// A die with the smallest whole numbers that give the same comparisons.
pub struct Reduced {
    /// The least total.
    pub start: u128,
    /// What each face adds to it.
    pub faces: Vec<u128>,
    pub throws: usize,
}

/// Totals for `vectors` of 64 rolls. `byte_picks` says which kind of `Picks` they will be given.
pub fn fastest<S: Simd>(
    simd: S,
    game: &Dice,
    vectors: usize,
    byte_picks: bool,
) -> Box<dyn Totals<S>> {
    let dice = reduce(game);
    let greatest = |die: &Reduced| die.start + die.faces[die.faces.len() - 1] * die.throws as u128;
    let most = dice.iter().map(greatest).max().unwrap_or(0);
    match (byte_picks && has_shuffle(simd))
        .then(|| Digits::new(simd, &dice, most, vectors))
        .flatten()
    {
        Some(digits) => Box::new(digits),
        None if most <= i16::MAX as u128 => Box::new(Sums::<S, i16>::new(simd, &dice, vectors)),
        None if most <= i32::MAX as u128 => Box::new(Sums::<S, i32>::new(simd, &dice, vectors)),
        None if most <= i64::MAX as u128 => Box::new(Sums::<S, i64>::new(simd, &dice, vectors)),
        None => Box::new(Sums::<S, i128>::new(simd, &dice, vectors)),
    }
}

fn reduce(game: &Dice) -> Vec<Reduced> {
    let mut faces: Vec<Vec<i128>> = game.dice.iter().map(|die| die.faces.to_vec()).collect();
    // Where nothing is added, only the faces' order matters.
    if game.throws.iter().all(|&throws| throws == 1) {
        let mut distinct = faces.concat();
        distinct.sort();
        distinct.dedup();
        faces
            .iter_mut()
            .flatten()
            .for_each(|face| *face = distinct.partition_point(|other| other < face) as i128);
    }
    let starts: Vec<i128> =
        faces.iter().zip(&game.throws).map(|(faces, &throws)| faces[0] * throws as i128).collect();
    let least = starts.iter().copied().min().unwrap_or(0);
    let shift = |((faces, start), &throws): ((&Vec<i128>, &i128), &usize)| Reduced {
        start: start.abs_diff(least),
        faces: faces.iter().map(|face| face.abs_diff(faces[0])).collect(),
        throws,
    };
    let mut dice: Vec<Reduced> = faces.iter().zip(&starts).zip(&game.throws).map(shift).collect();

    let numbers = dice
        .iter()
        .flat_map(|die| die.faces.iter().chain([&die.start]))
        .copied()
        .filter(|&number| number > 0);
    let unit =
        numbers.reduce(|unit, number| if unit == 1 { 1 } else { unit.gcd(number) }).unwrap_or(1);
    if unit > 1 {
        dice.iter_mut()
            .flat_map(|die| die.faces.iter_mut().chain([&mut die.start]))
            .for_each(|number| *number /= unit);
    }
    dice
}
