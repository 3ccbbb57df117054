//! The scalar twin of the kernel for notation. It uses the same random words a die at a time, with
//! a plain sort.

use super::faces::picker;
use super::pool::ROW_DICE;
use super::supply::piece;
use oddsworks_language::dice::{Faces, Pool};
use oddsworks_language::ir::{Expr, Op};
use oddsworks_language::testing::dice::{operate, total_of};

/// The source of random words, as 32 lanes of 16 bits.
pub type Words<'a> = &'a mut dyn FnMut() -> [u16; 32];

/// A total for each of `lanes`.
pub fn totals(words: Words, expr: &Expr, lanes: usize) -> Vec<i128> {
    match &expr.op {
        Op::Roll(pool) => of_pool(words, pool, lanes),
        Op::Binary(binary) => {
            let [left, right] = [0, 1].map(|side| totals(words, &expr.args[side], lanes));
            left.into_iter().zip(right).map(|(left, right)| operate(*binary, left, right)).collect()
        }
        _ => vec![expr.as_number().unwrap().into(); lanes],
    }
}

fn of_pool(words: Words, pool: &Pool, lanes: usize) -> Vec<i128> {
    let mut totals = Vec::new();
    while totals.len() < lanes {
        let trials = (64 * (ROW_DICE / 64 / pool.dice).max(1)).min(lanes - totals.len());
        let mut row = Vec::new();
        while row.len() < trials * pool.dice {
            row.extend(chains(words, pool, piece(pool).min(trials * pool.dice - row.len())));
        }
        for group in row.chunks(64 * pool.dice) {
            totals.extend((0..64).map(|lane| total_of(pool, group[lane..].iter().step_by(64))));
        }
    }
    totals
}

/// The throws of each of `count` first dice.
fn chains(words: Words, pool: &Pool, count: usize) -> Vec<Vec<i128>> {
    let cap = pool.explosion.and_then(|explosion| explosion.cap).unwrap_or(usize::MAX);
    let mut chains = vec![Vec::new(); count];
    let mut open = Vec::from_iter(&mut chains);
    while !open.is_empty() {
        let faces = throws(words, pool, open.len());
        open.iter_mut().zip(faces).for_each(|(chain, face)| chain.push(face));
        open.retain(|chain| chain.len() <= cap && pool.explodes_on(chain[chain.len() - 1]));
    }
    chains
}

fn throws(words: Words, pool: &Pool, count: usize) -> Vec<i128> {
    let Some(reroll) = pool.reroll else { return faces(words, &pool.faces, count) };
    if reroll.is_once {
        let mut throws = faces(words, &pool.faces, count);
        let named: Vec<_> = throws.iter_mut().filter(|face| reroll.on.holds(**face)).collect();
        let again = faces(words, &pool.faces, named.len());
        named.into_iter().zip(again).for_each(|(face, again)| *face = again);
        return throws;
    }
    let mut throws = Vec::new();
    while throws.len() < count {
        let more = faces(words, &pool.faces, (count - throws.len()).next_multiple_of(64));
        throws.extend(more.into_iter().filter(|&face| !reroll.on.holds(face)));
    }
    throws.truncate(count);
    throws
}

fn faces(words: Words, faces: &Faces, count: usize) -> Vec<i128> {
    let picks = match picker(faces.sides()) {
        Some(picker) => picker.pick_plainly(words, count),
        None => pick_widely(words, faces.sides() as u64, count),
    };
    let face = |pick: usize| match faces {
        Faces::Range(range) => range.min + pick as i128,
        Faces::Listed(faces) => {
            let mut sides =
                faces.iter().flat_map(|face| std::iter::repeat_n(face.value, face.sides));
            sides.nth(pick).unwrap()
        }
    };
    picks.into_iter().map(face).collect()
}

fn pick_widely(words: Words, sides: u64, count: usize) -> Vec<usize> {
    let mut picks = Vec::new();
    while picks.len() < count {
        let products = bytemuck::cast::<_, [u32; 16]>(words()).map(|bits| u64::from(bits) * sides);
        if products.iter().all(|product| product % (1 << 32) >= (1 << 32) % sides) {
            picks.extend(products.map(|product| (product >> 32) as usize));
        }
    }
    picks.truncate(count);
    picks
}
