//! The distribution of an expression, from those of its parts, which are independent.

use super::totals::{Around, Totals};
use super::weights::{Term, Weights};
use super::{Number, keep};
use crate::games::dice::notation::{
    Bounds, Expression, Face, MOST_EXPLOSIONS, Node, Operator, Pool,
};

pub fn weights<N: Number>(expression: &Expression) -> Weights<N> {
    match &expression.node {
        Node::Number(number) => Weights::at(*number, N::ONE),
        Node::Pool(pool) => of_pool(pool),
        Node::Binary(operator, left, right) => combine(*operator, weights(left), weights(right)),
        Node::Quotient(dividend, divisor) => {
            weights(dividend).map(|value| value.div_euclid(*divisor))
        }
    }
}

fn combine<N: Number>(operator: Operator, left: Weights<N>, right: Weights<N>) -> Weights<N> {
    let negated = |weights: Weights<N>| weights.map(|value| -value);
    match operator {
        Operator::Add => left.plus(&right),
        Operator::Subtract => left.plus(&negated(right)),
        Operator::Multiply => Weights::gather(left.iter().flat_map(|(a, a_weight)| {
            right.iter().map(move |(b, b_weight)| (a * b, a_weight.times(b_weight)))
        })),
        Operator::Max => greater(left, right),
        Operator::Min => negated(greater(negated(left), negated(right))),
        Operator::AtLeast => compare(&left, right, Around { below: 1, equal: 1, above: 0 }),
        Operator::Above => compare(&left, right, Around { below: 1, equal: 0, above: 0 }),
        Operator::Equal => compare(&left, right, Around { below: 0, equal: 1, above: 0 }),
    }
}

fn greater<N: Number>(left: Weights<N>, right: Weights<N>) -> Weights<N> {
    let left = Totals::new(left);
    let right = Totals::new(right);
    // A tie goes to the left.
    let lefts = left.iter().zip(right.around(&left.values));
    let lefts =
        lefts.map(|((value, own), other)| (value, own.times(&other.below.plus(other.equal))));
    let rights = right.iter().zip(left.around(&right.values));
    Weights::gather(
        lefts.chain(rights.map(|((value, own), other)| (value, own.times(other.below)))),
    )
}

/// `results` are by where the right total lies, seen from the left one.
fn compare<N: Number>(left: &Weights<N>, right: Weights<N>, results: Around<usize>) -> Weights<N> {
    let mut weights = [N::ZERO, N::ZERO];
    for (own, other) in left.weights.iter().zip(Totals::new(right).around(&left.values)) {
        weights[results.below].add_product(own, other.below);
        weights[results.equal].add_product(own, other.equal);
        weights[results.above].add_product(own, other.above);
    }
    Weights::gather((0..).zip(weights))
}

fn of_pool<N: Number>(pool: &Pool) -> Weights<N> {
    let die = of_die(pool);
    let score = scoring(pool.die_success());
    match pool.keep {
        Some(kept) => keep::weights(&die, pool.dice, kept, score),
        None => die.map(score).repeated(pool.dice),
    }
}

fn scoring(success: Option<Bounds>) -> impl Fn(i128) -> i128 {
    move |value| success.map_or(value, |success| success.holds(value).into())
}

/// Of a first die with all that it sets off, from the last throw that is allowed back to the first.
fn of_die<N: Number>(pool: &Pool) -> Weights<N> {
    let throw = of_throw(pool);
    let Some(explosion) = pool.explosion else { return throw };
    let score = scoring(pool.throw_success());
    let mut rest = throw.map(&score);
    for _ in 0..MOST_EXPLOSIONS {
        let nothing = Weights::at(0, N::total(&rest.weights));
        rest = Weights::mix(throw.iter().map(|(face, factor)| {
            let part = if explosion.on.holds(face) { &rest } else { &nothing };
            Term { shift: score(face), factor, part }
        }));
    }
    rest
}

/// Of the face that stands after any reroll.
fn of_throw<N: Number>(pool: &Pool) -> Weights<N> {
    let sides = pool.faces.sides() as u64;
    let rerolled = pool.reroll.map_or(0, |reroll| pool.faces.sides_within(reroll.on)) as u64;
    let weigh = |face: Face| {
        let ways = match pool.reroll {
            Some(reroll) if reroll.is_once => {
                rerolled + sides * u64::from(!reroll.on.holds(face.value))
            }
            Some(reroll) => u64::from(!reroll.on.holds(face.value)),
            None => 1,
        };
        (face.value, N::of(&(ways * face.sides as u64).into()))
    };
    let mut throw = Weights::gather(pool.faces.each().into_iter().map(weigh));
    // Fractions are quicker as whole weights, which floats would overflow.
    if !N::EXACT {
        N::normalize(&mut throw.weights);
    }
    throw
}
