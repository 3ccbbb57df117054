//! The distribution of an expression, from those of its parts, which are independent.

use super::formula::{Formula, Step};
use super::throw::{self, scoring};
use super::totals::{Around, Totals};
use super::weights::{Term, Weights};
use super::{Number, keep};
use oddsworks_language::dice::{Operator, Pool};

pub fn weights<N: Number>(formula: &Formula) -> Weights<N> {
    match &formula.step {
        Step::Number(number) => Weights::at(*number, N::ONE),
        Step::Die(pool, cap) => of_die(pool, *cap),
        Step::Chains(chains) => chains.weights(),
        Step::Pool(pool, die) => of_pool(pool, &weights(die)),
        Step::Binary(operator, left, right) => combine(*operator, weights(left), weights(right)),
        Step::Quotient(dividend, divisor) => {
            weights(dividend).map(|value| value.div_euclid(*divisor))
        }
        Step::Sum(term, times) => weights(term).repeated(*times),
        Step::Clamp(inner) => weights(inner).map(|value| formula.bounds.clamp(value)),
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

/// `results` has a result for a right total below, equal to and above the left one.
fn compare<N: Number>(left: &Weights<N>, right: Weights<N>, results: Around<usize>) -> Weights<N> {
    let mut weights = [N::ZERO, N::ZERO];
    for (own, other) in left.weights.iter().zip(Totals::new(right).around(&left.values)) {
        weights[results.below].add_product(own, other.below);
        weights[results.equal].add_product(own, other.equal);
        weights[results.above].add_product(own, other.above);
    }
    Weights::gather((0..).zip(weights))
}

fn of_pool<N: Number>(pool: &Pool, die: &Weights<N>) -> Weights<N> {
    let score = scoring(pool.die_success());
    match pool.keep {
        Some(kept) => keep::weights(die, pool.dice, kept, score),
        None => die.map(score).repeated(pool.dice),
    }
}

/// The weights of a first die with at most `cap` further throws, built from the last throw back.
fn of_die<N: Number>(pool: &Pool, cap: usize) -> Weights<N> {
    let mut throw = throw::ways(pool);
    // Fractions are quicker as whole weights, which floats would overflow.
    if !N::EXACT {
        N::normalize(&mut throw.weights);
    }
    if pool.explosion.is_none() {
        return throw;
    }
    let score = scoring(pool.throw_success());
    let mut rest = throw.map(&score);
    for _ in 0..cap {
        let nothing = Weights::at(0, N::total(&rest.weights));
        rest = Weights::mix(throw.iter().map(|(face, factor)| {
            let part = if pool.explodes_on(face) { &rest } else { &nothing };
            Term { shift: score(face), factor, part }
        }));
    }
    rest
}
