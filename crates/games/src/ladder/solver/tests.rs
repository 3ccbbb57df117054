//! Both solvers against tracing every ladder.

use dashu_ratio::RBig;
use oddsworks_core::number::Number;
use proptest::prelude::*;

use super::{Level, solve, whole};
use crate::ladder::outcomes::Ends;

/// The weight of a level with rungs in the gaps of `row`'s bits.
fn weight(level: Level, gaps: usize, row: u32) -> RBig {
    match level {
        _ if row & row << 1 != 0 => RBig::ZERO,
        Level::OneRung => RBig::from(u8::from(row.count_ones() == 1)),
        Level::UniformRow => RBig::ONE,
        Level::Density(density) => (0..gaps)
            .filter(|gap| row << 1 >> gap & 1 == 0)
            .map(|gap| if row >> gap & 1 == 1 { density.clone() } else { RBig::ONE - density })
            .fold(RBig::ONE, |product, factor| product * factor),
    }
}

/// Returns the chance of each outcome.
fn trace_every_ladder(lines: usize, level: Level, levels: u64) -> Vec<RBig> {
    let gaps = lines - 1;
    let outcomes: Vec<Ends> = Ends::all(lines).collect();
    let mut chances = vec![RBig::ZERO; outcomes.len()];
    for ladder in 0..1u32 << (gaps * levels as usize) {
        let mut balls: Vec<usize> = (0..lines).collect();
        let mut chance = RBig::ONE;
        for row in (0..levels as usize).map(|index| ladder >> (index * gaps) & ((1 << gaps) - 1)) {
            chance *= weight(level, gaps, row);
            (0..gaps).filter(|gap| row >> gap & 1 == 1).for_each(|gap| balls.swap(gap, gap + 1));
        }
        let is_it = |ends: &Ends| (0..lines).all(|start| balls[ends[start]] == start);
        chances[outcomes.iter().position(is_it).unwrap()] += chance;
    }
    normalized(chances)
}

fn normalized<N: Number>(mut weights: Vec<N>) -> Vec<N> {
    N::normalize(&mut weights);
    weights
}

/// Returns the chances, indexed by start and then by end.
fn ball_by_ball(lines: usize, outcomes: &[RBig]) -> Vec<RBig> {
    let mut cells = vec![RBig::ZERO; lines * lines];
    for (ends, chance) in Ends::all(lines).zip(outcomes) {
        (0..lines).for_each(|start| cells[start * lines + ends[start]] += chance);
    }
    cells
}

fn are_close(rounded: &[f64], exact: &[RBig]) -> bool {
    let is_close =
        |(rounded, exact): (&f64, _)| (rounded - f64::of(exact)).abs() <= 1e-13 * rounded;
    rounded.len() == exact.len() && rounded.iter().zip(exact).all(is_close)
}

proptest! {
    #![proptest_config(crate::testing::cases(60))]

    #[test]
    fn both_agree_with_tracing_every_ladder(lines in 2usize..6, levels in 0u64..4, kind in 0usize..3, sevenths in 0..=7) {
        let density = RBig::from(sevenths) / RBig::from(7);
        let level = [Level::OneRung, Level::Density(&density), Level::UniformRow][kind];
        let outcomes = trace_every_ladder(lines, level, levels);
        prop_assert!(are_close(&normalized(whole::solve(lines, level, levels)), &outcomes));
        prop_assert_eq!(&normalized(whole::solve::<RBig>(lines, level, levels)), &outcomes);
        let cells = ball_by_ball(lines, &outcomes);
        prop_assert!(are_close(&solve(lines, level, levels), &cells));
        prop_assert_eq!(solve::<RBig>(lines, level, levels), cells);
    }

    /// These are long enough to be stacked from halves.
    #[test]
    fn whole_outcomes_add_up_to_each_ball(lines in 2usize..6, levels in 4u64..110, kind in 0usize..3, sevenths in 0..=7) {
        let density = RBig::from(sevenths) / RBig::from(7);
        let level = [Level::OneRung, Level::Density(&density), Level::UniformRow][kind];
        let outcomes = normalized(whole::solve::<RBig>(lines, level, levels));
        prop_assert!(are_close(&normalized(whole::solve(lines, level, levels)), &outcomes));
        prop_assert_eq!(ball_by_ball(lines, &outcomes), solve::<RBig>(lines, level, levels));
    }
}
