//! What a game in notation asks of the kernel: the width of its lanes, and its frozen cost.

use crate::dice::Dice;
use crate::language::dice::{Expression, Faces, Node, Pool};

/// The bytes in the narrowest signed lane that holds every intermediate value of every total.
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

/// The rough nanoseconds for one throw of `expression`. It sets the block size, so it never
/// changes.
pub fn frozen_cost(expression: &Expression) -> f64 {
    let of_pool = |pool: &Pool| pool.throws() * if pool.keep.is_some() { 0.1 } else { 0.05 };
    0.01 * expression.parts().len() as f64 + expression.pools().map(of_pool).sum::<f64>()
}
