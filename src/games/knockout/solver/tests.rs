use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

/// Follows every shot of every game, until almost no chance is left in play.
fn shot_by_shot(skills: &[(f64, f64)]) -> Solution<f64> {
    let size = skills.len();
    let mut solution = Solution { places: vec![vec![0.0; size]; size], duels: 0.0, shots: 0.0 };
    // The line, each with whether they have missed, and which of the first two shoots next.
    let start: Vec<(usize, bool)> = (0..size).map(|player| (player, false)).collect();
    let mut games = BTreeMap::from([((start, 0), 1.0)]);
    while games.values().sum::<f64>() > 1e-14 {
        for ((mut line, turn), chance) in std::mem::take(&mut games) {
            let (shooter, missed) = line[turn];
            let scores = chance * if missed { skills[shooter].1 } else { skills[shooter].0 };
            solution.shots += chance;
            solution.duels += scores;
            line[turn].1 = true;
            *games.entry((line.clone(), 1 - turn)).or_default() += chance - scores;
            if turn == 1 {
                solution.places[line.len() - 1][line[0].0] += scores;
            }
            line.drain(..=turn);
            line.push((shooter, false));
            match line[..] {
                [_] => solution.places[0][shooter] += scores,
                _ => *games.entry((line, 0)).or_default() += scores,
            }
        }
    }
    solution
}

fn flat<N: Clone>(solution: Solution<N>) -> Vec<N> {
    [solution.places.concat(), vec![solution.duels, solution.shots]].concat()
}

fn players(chances: &[(RBig, RBig)]) -> Vec<Player<'_>> {
    chances.iter().map(|(first_shot, rebound)| Player { first_shot, rebound }).collect()
}

fn tenths(tenths: u8) -> RBig {
    RBig::from(tenths) / RBig::from(10)
}

proptest! {
    #![proptest_config(crate::testing::cases(40))]

    #[test]
    fn agrees_with_following_every_shot(
        mut skills in prop::collection::vec((0u8..9, 2u8..10), 2..6),
        equal: bool,
        rebounds: bool,
    ) {
        if equal {
            skills = vec![skills[0]; skills.len()];
        }
        let skills = skills.iter().map(|&(first, later)| (if rebounds { first } else { later }, later));
        let chances: Vec<_> = skills.map(|(first, later)| (tenths(first), tenths(later))).collect();
        let floats: Vec<_> = chances.iter().map(|(first, later)| (f64::of(first), f64::of(later))).collect();
        let expected = flat(shot_by_shot(&floats));
        let rounded = flat(solve::<f64>(&players(&chances), true));
        let exact = flat(solve::<RBig>(&players(&chances), true));
        for ((expected, rounded), exact) in expected.iter().zip(rounded).zip(exact) {
            prop_assert!((expected - rounded).abs() < 1e-10 * expected.max(1.0));
            prop_assert!((f64::of(&exact) - rounded).abs() <= 1e-13 * rounded);
        }
    }
}

#[test]
fn both_methods_agree_on_enough_players_to_need_several_chunks() {
    let chances = vec![(tenths(3), tenths(8)); 16];
    let players = players(&chances);
    let by_sets = flat(unequal::solve::<f64>(&players));
    for (by_sets, by_position) in by_sets.iter().zip(flat(solve::<f64>(&players, true))) {
        assert!((by_sets - by_position).abs() < 1e-12 * by_position);
    }
}
