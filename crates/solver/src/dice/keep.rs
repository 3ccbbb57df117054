//! The total of the highest or lowest dice of a pool.
//!
//! ```text
//! open[j] = the totals of j dice that show better faces, where the rest are still to be told
//! for each face, from the best:
//!     some of the rest show it
//!     if that makes as many as are kept, the total is settled; if not, it moves to a later open[j]
//! ```

use oddsworks_core::parallel;

use super::weights::{Term, Weights};
use super::{Number, cost};
use crate::budget::{Budget, Result};
use oddsworks_language::dice::{End, Keep};

/// `score` gives what a kept die adds, from its value.
pub fn weights<N: Number>(
    die: &Weights<N>,
    dice: usize,
    keep: Keep,
    score: impl Fn(i128) -> i128,
    budget: &Budget,
) -> Result<Weights<N>> {
    let kept = keep.dice;
    let words = if N::EXACT { dice * libm::log2(die.len() as f64) as usize / 64 } else { 0 };
    let triangles = (dice * (kept + 1)) as f64 * 4.0 * cost::product::<N>(words, 1);
    budget.pay(die.len() as f64 * triangles)?;
    // Half way through the faces, `open[j]` has about `j` values for each two scores.
    let scores = die.map(&score).len() as f64;
    let values = die.len() as f64 * scores / 2.0 * (kept * (kept - 1) / 2) as f64;
    budget.foresee(values * (0.5 + (kept + 1) as f64 / 3.0 * cost::product::<N>(words / 4, 0)))?;

    let mut open = vec![Weights::NONE; kept];
    open[0] = Weights::at(0, N::ONE);
    let mut settled = Vec::new();
    let mut unmerged = 0;
    for RankedFace { value, shows, worse } in ranked_faces(die, keep.end) {
        let score = score(value);
        let all_ways = ways(dice, kept, &shows, &worse);
        let enough: Vec<N> =
            (0..kept).map(|placed| N::total(&all_ways[placed][kept - placed..])).collect();
        let settle = |(placed, part)| Term {
            shift: (kept - placed) as i128 * score,
            factor: &enough[placed],
            part,
        };
        settled.push(Weights::mix(open.iter().enumerate().map(settle), budget)?);
        unmerged += settled[settled.len() - 1].len();
        if unmerged > 2 * settled[0].len() {
            settled = vec![merge(&settled, budget)?];
            unmerged = 0;
        }

        // Whole weights leave the dice that are still open to be weighed at their own faces.
        let moves = if N::EXACT { ways(dice, kept, &shows, &N::ONE) } else { all_ways };
        let reach = |placed: usize| {
            let term = |before: usize| Term {
                shift: (placed - before) as i128 * score,
                factor: &moves[before][placed - before],
                part: &open[before],
            };
            Weights::mix((0..=placed).map(term), budget)
        };
        open = match kept {
            ..8 => (0..kept).map(reach).collect(),
            _ => parallel::try_map(0..kept, reach),
        }?;
        cost::check_table::<N>(2 * open.iter().map(Weights::len).sum::<usize>(), words)?;
    }
    merge(&settled, budget)
}

/// A value of a die, with its weight and that of all worse ones.
struct RankedFace<N> {
    value: i128,
    shows: N,
    worse: N,
}

/// Lists the values from the best. In floats the two weights add up to 1, so that every product of
/// them is a true chance, and underflows only where that does.
fn ranked_faces<N: Number>(die: &Weights<N>, end: End) -> Vec<RankedFace<N>> {
    let mut worst_first: Vec<_> = die.iter().collect();
    if end == End::Lowest {
        worst_first.reverse();
    }
    let mut worse = N::ZERO;
    let mut ranked_faces = Vec::new();
    for (value, weight) in worst_first {
        let both = worse.plus(weight);
        let unit = if N::EXACT { &N::ONE } else { &both };
        ranked_faces.push(RankedFace { value, shows: weight.over(unit), worse: worse.over(unit) });
        worse = both;
    }
    ranked_faces.reverse();
    ranked_faces
}

/// For each number of dice already placed, below `kept`, gives the weight that 0, 1, ... of the
/// rest show a face, and last that `kept` or more do. These are rows of Pascal's triangle.
fn ways<N: Number>(dice: usize, kept: usize, shows: &N, other: &N) -> Vec<Vec<N>> {
    let either = shows.plus(other);
    let mut row = vec![N::ZERO; kept + 1];
    row[0] = N::ONE;
    let mut rows = Vec::with_capacity(kept);
    for rest in 1..=dice {
        for count in (1..=kept.min(rest)).rev() {
            let mut weight = row[count].times(if count == kept { &either } else { other });
            weight.add_product(&row[count - 1], shows);
            row[count] = weight;
        }
        row[0] = row[0].times(other);
        if dice - rest < kept {
            rows.push(row.clone());
        }
    }
    rows.reverse();
    rows
}

fn merge<N: Number>(parts: &[Weights<N>], budget: &Budget) -> Result<Weights<N>> {
    let factor = &N::ONE;
    Weights::mix(parts.iter().map(|part| Term { shift: 0, factor, part }), budget)
}
