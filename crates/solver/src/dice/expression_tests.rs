//! Exprs against a brute force, and against values from icepool.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use proptest::prelude::*;

use super::formula::Formula;
use super::{Number, Totals};
use crate::Budget;
use oddsworks_language::dice::{Bounds, Pool};
use oddsworks_language::ir::{Expr, Op};
use oddsworks_language::testing::dice::{expression, operate, read, total_of};

type Chances<T> = BTreeMap<T, RBig>;

fn gather<T: Ord>(cases: impl IntoIterator<Item = (T, RBig)>) -> Chances<T> {
    let mut chances = Chances::new();
    for (case, chance) in cases {
        *chances.entry(case).or_default() += chance;
    }
    chances
}

fn pairs<A, B, T: Ord>(a: &Chances<A>, b: &Chances<B>, join: impl Fn(&A, &B) -> T) -> Chances<T> {
    gather(
        a.iter().flat_map(|(x, p)| b.iter().map(|(y, q)| (join(x, y), p * q)).collect::<Vec<_>>()),
    )
}

fn every_throw(pool: &Pool) -> Chances<i128> {
    let named = |face: i128| pool.reroll.is_some_and(|reroll| reroll.on.holds(face));
    let is_once = pool.reroll.is_some_and(|reroll| reroll.is_once);
    let sides = pool.faces.each().into_iter().filter(|face| is_once || !named(face.value));
    let all = RBig::from(sides.clone().map(|face| face.sides).sum::<usize>());
    let throw = gather(sides.map(|face| (face.value, RBig::from(face.sides) / &all)));
    pairs(&throw, &throw, |&first, &second| if named(first) { second } else { first })
}

/// The throws of a first die. Only one face explodes in these tests, so they are few.
fn every_chain(pool: &Pool) -> Chances<Vec<i128>> {
    let explodes = |face: &i128| pool.explosion.is_some_and(|explosion| explosion.on.holds(*face));
    let extend = |chain: &Vec<i128>, face: &i128| match chain.last().is_none_or(explodes) {
        true => [&chain[..], &[*face]].concat(),
        false => chain.clone(),
    };
    let throw = every_throw(pool);
    (0..=pool.depth())
        .fold([(vec![], RBig::ONE)].into(), |chains, _| pairs(&chains, &throw, extend))
}

fn every_total(expression: &Expr) -> Chances<i128> {
    match &expression.op {
        Op::Roll(pool) => {
            let chains = every_chain(pool);
            let add = |dice: &Vec<Vec<i128>>, chain: &Vec<i128>| {
                let mut dice = [&dice[..], std::slice::from_ref(chain)].concat();
                dice.sort();
                dice
            };
            let rolls = (0..pool.dice)
                .fold(gather([(vec![], RBig::ONE)]), |dice, _| pairs(&dice, &chains, add));
            gather(rolls.into_iter().map(|(dice, chance)| (total_of(pool, dice.iter()), chance)))
        }
        Op::Binary(binary) => {
            let [left, right] = [0, 1].map(|side| every_total(&expression.args[side]));
            pairs(&left, &right, |&a, &b| operate(*binary, a, b))
        }
        _ => gather([(expression.as_number().unwrap().into(), RBig::ONE)]),
    }
}

/// Explosions with no cap are followed until the chance of more is about 10^-20.
pub fn solved<N: Number>(text: &str) -> Totals<N> {
    let expression = read(text).unwrap();
    let formula = Formula::new(&expression, 1, Bounds::ALL, 45.0).unwrap();
    Totals::new(super::expression::weights(&formula, &Budget::for_dice()).unwrap())
}

pub fn chances<N: Number>(totals: &Totals<N>) -> BTreeMap<i128, N> {
    totals
        .values
        .iter()
        .enumerate()
        .map(|(at, &value)| (value, totals.within(at..at + 1)))
        .collect()
}

#[track_caller]
fn agrees_with_listing(text: &str) {
    let expression = read(text).unwrap();
    let listed = every_total(&expression);
    assert!(chances(&solved::<RBig>(text)) == listed, "{text}");
    assert!(listed.keys().all(|&total| expression.reach().holds(total)), "{text}");
    for ((_, float), exact) in chances(&solved::<f64>(text)).iter().zip(listed.values()) {
        assert!((float / f64::of(exact) - 1.0).abs() < 1e-12, "{text}");
    }
}

proptest! {
    #![proptest_config(oddsworks_language::testing::cases(150))]

    #[test]
    fn expressions_agree_with_listing_every_throw(text in expression(5, 3)) {
        agrees_with_listing(&text.replace("cap2", "").replace("!!1", "").replace('!', ""));
    }

    #[test]
    fn capped_explosions_agree_with_listing_every_throw(
        text in "[12]d([23]|\\{-3,1,2\\})(ro1|rr2)?(!|!1|!!|!!kh|!!1kl)cap(0|1|3|20)(cs>=2|cs=1)?",
    ) {
        agrees_with_listing(&text);
    }
}

#[test]
fn sparse_faces_agree_with_listing_every_throw() {
    for text in ["4d{1,10,1000000000000}kh2", "3d2!!cap20kh2", "d{1,1000000000}!cap20+d6*1000000"] {
        agrees_with_listing(text);
    }
}

#[test]
fn the_reference_values_hold() {
    for (text, mean, value, at_least) in [
        ("4d6kh3", "15869/1296", 14, "115/324"),
        ("2d20kl1", "287/40", 10, "121/400"),
        ("2d6ro<=2", "25/3", 10, "8/27"),
        ("4dF", "0", 1, "31/81"),
        ("3d6!", "12.6000000000", 16, "329/1296"),
        ("max(d8!, d6!)", "6.47864776031", 7, "3/8"),
        ("5d10!!kh3", "24.5126050270", 29, "66757/250000"),
        ("6d10!cs>=8", "2.00000000000", 3, "0.32030091"),
        ("(d20+5 >= 15) * (2d6+3)", "11/2", 10, "77/240"),
        ("(8d6)/2", "55/4", 15, "0.380172015508"),
    ] {
        let totals = solved::<RBig>(text);
        let tail = totals.at_least(totals.values.partition_point(|&total| total < value));
        for (ours, theirs) in [(totals.mean(), mean), (tail, at_least)] {
            match theirs.parse::<f64>() {
                Ok(rounded) => assert!((f64::of(&ours) - rounded).abs() < 1e-10, "{text}"),
                Err(_) => assert_eq!(ours.to_string(), theirs, "{text}"),
            }
        }
    }
    for (text, mean) in [
        ("100d20kh50", 772.108085809),
        ("40d100kh20", 1497.77154472),
        ("20d10!!kh10", 90.8650782208),
    ] {
        assert!((solved::<f64>(text).mean() / mean - 1.0).abs() < 1e-11, "{text}");
    }
}

#[test]
fn tiny_tails_keep_their_digits() {
    assert!((solved::<f64>("100d20kh50").within(0..1) * 20f64.powi(100) - 1.0).abs() < 1e-12);
    assert!((solved::<f64>("1000d2kl500").at_least(500) * 2f64.powi(1_000) - 1.0).abs() < 1e-12);
}
