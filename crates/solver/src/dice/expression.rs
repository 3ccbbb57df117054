//! The distribution of an expression, from those of its parts, which are independent.

use super::formula::{Formula, Step};
use super::throw::{self, scoring};
use super::totals::{Around, Totals};
use super::weights::{Term, Weights};
use super::{Number, cost, keep};
use crate::budget::{Budget, Result, Stop};
use oddsworks_language::dice::Pool;
use oddsworks_language::ir::Binary;

/// Products of deep explosions can pass any limit on an expression. Past this they could overflow.
const MAX_TOTAL: i128 = 10i128.pow(33);

pub fn weights<N: Number>(formula: &Formula, budget: &Budget) -> Result<Weights<N>> {
    if formula.bounds.magnitude() > MAX_TOTAL {
        return Err(Stop::OutOfReach);
    }
    let of = |part: &Formula| weights::<N>(part, budget);
    let weights = match &formula.step {
        Step::Number(number) => Weights::at(*number, N::ONE),
        Step::Die(pool, cap) => of_die(pool, *cap, budget)?,
        Step::Chains(chains) => chains.weights(budget)?,
        Step::Pool(pool, die) => of_pool(pool, &of(die)?, budget)?,
        Step::Binary(operator, left, right) => combine(*operator, of(left)?, of(right)?, budget)?,
        Step::Quotient(dividend, divisor) => of(dividend)?.map(|value| value.div_euclid(*divisor)),
        Step::Sum(term, times) => of(term)?.repeated(*times, budget)?,
        Step::Clamp(inner) => of(inner)?.map(|value| formula.bounds.clamp(value)),
    };
    // This pays for the steps that go once through the values.
    budget.pay(weights.len() as f64 * cost::sorted::<N>(weights.words(), 0))?;
    Ok(weights)
}

fn combine<N: Number>(
    operator: Binary,
    left: Weights<N>,
    right: Weights<N>,
    budget: &Budget,
) -> Result<Weights<N>> {
    let negated = |weights: Weights<N>| weights.map(|value| -value);
    Ok(match operator {
        Binary::Add => left.plus(&right, budget)?,
        Binary::Subtract => left.plus(&negated(right), budget)?,
        Binary::Multiply => product(&left, &right, budget)?,
        Binary::Max => greater(left, right),
        Binary::Min => negated(greater(negated(left), negated(right))),
        Binary::AtLeast => compare(&left, right, Around { below: 1, equal: 1, above: 0 }),
        Binary::Above => compare(&left, right, Around { below: 1, equal: 0, above: 0 }),
        Binary::Equal => compare(&left, right, Around { below: 0, equal: 1, above: 0 }),
        _ => unreachable!("dice notation has no other operator"),
    })
}

fn product<N: Number>(
    left: &Weights<N>,
    right: &Weights<N>,
    budget: &Budget,
) -> Result<Weights<N>> {
    let pairs = left.len().saturating_mul(right.len());
    cost::check_table::<N>(pairs, left.words() + right.words())?;
    budget.pay(pairs as f64 * cost::sorted::<N>(left.words(), right.words()))?;
    Ok(Weights::gather(left.iter().flat_map(|(a, a_weight)| {
        right.iter().map(move |(b, b_weight)| (a * b, a_weight.times(b_weight)))
    })))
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

fn of_pool<N: Number>(pool: &Pool, die: &Weights<N>, budget: &Budget) -> Result<Weights<N>> {
    let score = scoring(pool.die_success());
    match pool.keep {
        Some(kept) => keep::weights(die, pool.dice, kept, score, budget),
        None => die.map(score).repeated(pool.dice, budget),
    }
}

/// The weights of a first die with at most `cap` further throws, built from the last throw back.
fn of_die<N: Number>(pool: &Pool, cap: usize, budget: &Budget) -> Result<Weights<N>> {
    let mut throw = throw::ways(pool);
    // Fractions are quicker as whole weights, which floats would overflow.
    if !N::EXACT {
        N::normalize(&mut throw.weights);
    }
    if pool.explosion.is_none() {
        return Ok(throw);
    }
    let score = scoring(pool.throw_success());
    let mut rest = throw.map(&score);
    for left in (0..cap).rev() {
        let exploding = throw.values.iter().filter(|&&face| pool.explodes_on(face)).count();
        // Each further throw has at least as many values before it as this one.
        let products = left as f64 * exploding as f64 * rest.len() as f64;
        budget.foresee(products * cost::product::<N>(rest.words(), 0))?;
        let nothing = Weights::at(0, N::total(&rest.weights));
        let term = |(face, factor)| {
            let part = if pool.explodes_on(face) { &rest } else { &nothing };
            Term { shift: score(face), factor, part }
        };
        rest = Weights::mix(throw.iter().map(term), budget)?;
    }
    Ok(rest)
}
