//! One throw of a pool's die.

use super::Number;
use super::weights::Weights;
use oddsworks_language::dice::{Bounds, Face, Pool};

/// The equally likely ways for each face to stand after any reroll.
pub fn ways<N: Number>(pool: &Pool) -> Weights<N> {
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
    Weights::gather(pool.faces.each().into_iter().map(weigh))
}

/// Turns a value into what it adds to a total: itself, or 1 for a success and 0 for the rest.
pub fn scoring(success: Option<Bounds>) -> impl Fn(i128) -> i128 {
    move |value| success.map_or(value, |success| success.holds(value).into())
}

/// The ways of what a throw adds to its die, for the throws that explode and for the others.
pub struct Split<N> {
    pub steps: Weights<N>,
    pub ends: Weights<N>,
}

impl<N: Number> Split<N> {
    pub fn of(pool: &Pool) -> Self {
        let ways = ways::<N>(pool);
        let score = scoring(pool.throw_success());
        let [steps, ends] = [true, false].map(|explodes| {
            let faces = ways.iter().filter(|&(face, _)| pool.explodes_on(face) == explodes);
            Weights::gather(faces.map(|(face, ways)| (score(face), ways.clone())))
        });
        Self { steps, ends }
    }
}
