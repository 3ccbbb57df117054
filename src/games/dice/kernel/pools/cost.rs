//! What a game in notation asks of the kernel: the width of its lanes, and its time.

use super::faces::FaceThrower;
use crate::games::dice::Dice;
use crate::games::dice::kernel::census;
use crate::games::dice::kernel::timing::{Cost, Costs, WORD};
use crate::games::dice::notation::{Expression, Faces, Node, Pool};

/// For one instruction on 64 bytes, with its share of loads and stores.
const PASS: f64 = 0.5;

/// Of the narrowest signed lanes that hold every number on the way to every total.
pub fn lane_bytes(game: &Dice) -> usize {
    let of_pool = |pool: &Pool| {
        // The sides of a list are compared in the lanes, and keeping counts dice in them.
        let sides = if matches!(pool.faces, Faces::Listed(_)) { pool.faces.sides() } else { 0 };
        let values = pool.faces.bounds().magnitude().max(pool.die_bounds().magnitude());
        values.max(sides.max(pool.dice) as i128)
    };
    let of_part = |part: &Expression| {
        part.bounds.magnitude().max(match &part.node {
            Node::Pool(pool) => of_pool(pool),
            Node::Quotient(_, divisor) => *divisor,
            _ => 0,
        })
    };
    let of_die = |die: usize| {
        let expression = game.dice[die].expression();
        let total = expression.bounds.times(game.throws[die]).magnitude();
        expression.parts().into_iter().map(of_part).fold(total, i128::max)
    };
    let greatest = (0..game.dice.len()).map(of_die).fold(1, i128::max);
    ((greatest.ilog2() as usize + 1) / 8 + 1).next_power_of_two()
}

/// Very roughly, nanoseconds for one throw of `expression`. It sets the block size, so it never
/// changes.
pub fn frozen_cost(expression: &Expression) -> f64 {
    let of_pool = |pool: &Pool| pool.throws() * if pool.keep.is_some() { 0.1 } else { 0.05 };
    0.01 * expression.parts().len() as f64 + expression.pools().map(of_pool).sum::<f64>()
}

pub fn costs(game: &Dice) -> Costs {
    let bytes = lane_bytes(game) as f64;
    let mut costs =
        Costs { setup: 20_000.0, roll: Cost::default(), census: 0.0, comparison: 1.5 * bytes };
    for (die, &throws) in game.dice.iter().zip(&game.throws) {
        let expression = die.expression();
        for part in expression.parts() {
            let step = match &part.node {
                Node::Pool(pool) => of_pool(pool, bytes),
                Node::Quotient(dividend, divisor) if divisor.count_ones() > 1 => {
                    let is_short = dividend.bounds.count().max(*divisor) < super::SHORT_DIVISION;
                    Cost { fixed: 20.0, vector: if is_short { 15.0 } else { 200.0 } }
                }
                _ => Cost { fixed: 8.0, vector: 2.0 * PASS * bytes },
            };
            costs.roll = costs.roll + step * throws as f64;
        }
        let span = expression.bounds.times(throws).count() as u128 - 1;
        costs.census += census::nanoseconds(span, bytes == 1.0);
        costs.setup += 2_000.0;
    }
    costs
}

fn of_pool(pool: &Pool, bytes: f64) -> Cost {
    let faces = FaceThrower::new(&pool.faces);
    let pass = PASS * bytes;
    let mut throw = 64.0 / faces.picks_a_word() * WORD + faces.passes(bytes) * pass;
    // Each of these counts, and then expands or squeezes.
    throw += 10.0 * pass * (f64::from(pool.reroll.is_some()) + f64::from(pool.explosion.is_some()));
    let folding = match pool.keep {
        None => 1.0,
        Some(keep) if keep.dice == 1 || keep.dice + 1 == pool.dice => 3.0,
        Some(_) => 3.0 + f64::from(pool.die_bounds().count().ilog2()),
    };
    // However few the trials, a row goes on until the last of 64 dice has stopped exploding.
    let share = pool.explosive_share();
    let lingering = (0..20).scan(64.0 * pool.dice as f64, |left: &mut f64, _| {
        *left *= share;
        Some(left.min(1.0))
    });
    let calls = (1.0 + lingering.sum::<f64>()) * (2.0 * pool.attempts() - 1.0);
    let rows = (64.0 * pool.dice as f64 / super::pool::ROW_DICE as f64).min(1.0);
    Cost {
        fixed: 60.0 * calls,
        vector: pool.throws() * throw + pool.dice as f64 * folding * pass + 60.0 * calls * rows,
    }
}
