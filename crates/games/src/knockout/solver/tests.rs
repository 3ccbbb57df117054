use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

#[derive(Debug, Clone, Copy)]
struct Tenths {
    first_shot: u8,
    rebound: u8,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    /// Each player, with whether they have missed.
    line: Vec<(usize, bool)>,
    /// Which of the first two shoots next.
    turn: usize,
    /// Counting stops at the horizon.
    duels: usize,
}

const HORIZON: usize = 12;

struct Followed {
    solution: Solution<f64>,
    duels: Vec<f64>,
    shots: Vec<f64>,
}

/// Follows every shot from each of `lines`, until almost no chance is left in play.
fn shot_by_shot(skills: &[Tenths], lines: &[Vec<usize>]) -> Followed {
    let size = skills.len();
    let mut solution = Solution { places: vec![vec![0.0; size]; size], duels: 0.0, shots: 0.0 };
    let mut by_duels = vec![0.0; HORIZON + 1];
    let mut by_shots = vec![0.0; HORIZON + 1];
    let start = |line: &Vec<usize>| {
        let line = line.iter().map(|&player| (player, false)).collect();
        (State { line, turn: 0, duels: 0 }, 1.0 / lines.len() as f64)
    };
    let mut games = BTreeMap::from_iter(lines.iter().map(start));
    let mut shots = 0;
    while games.values().sum::<f64>() > 1e-14 {
        shots += 1;
        for (State { mut line, turn, duels }, chance) in std::mem::take(&mut games) {
            let (shooter, missed) = line[turn];
            let Tenths { first_shot, rebound } = skills[shooter];
            let scores = chance * f64::from(if missed { rebound } else { first_shot }) / 10.0;
            solution.shots += chance;
            solution.duels += scores;
            line[turn].1 = true;
            *games.entry(State { line: line.clone(), turn: 1 - turn, duels }).or_default() +=
                chance - scores;
            if turn == 1 {
                solution.places[line.len() - 1][line[0].0] += scores;
            }
            line.drain(..=turn);
            line.push((shooter, false));
            let duels = HORIZON.min(duels + 1);
            if line.len() == 1 {
                solution.places[0][shooter] += scores;
                by_duels[duels] += scores;
                by_shots[HORIZON.min(shots)] += scores;
            } else {
                *games.entry(State { line, turn: 0, duels }).or_default() += scores;
            }
        }
    }
    Followed { solution, duels: by_duels, shots: by_shots }
}

fn flat<N: Clone>(solution: Solution<N>) -> Vec<N> {
    [solution.places.concat(), vec![solution.duels, solution.shots]].concat()
}

fn everything<N: Number>(game: &Game) -> Vec<N> {
    let [duels, shots] = [Unit::Duels, Unit::Shots].map(|unit| game.distribution(unit, HORIZON));
    [flat(game.solve(true)), duels, shots].concat()
}

fn orders(line: &[usize], seats: &[usize]) -> Vec<Vec<usize>> {
    let Some((&first, rest)) = seats.split_first() else { return vec![line.to_vec()] };
    let starting_with = |&seat: &usize| {
        let mut line = line.to_vec();
        line.swap(first, seat);
        orders(&line, rest)
    };
    seats.iter().flat_map(starting_with).collect()
}

fn tenths(tenths: u8) -> RBig {
    RBig::from(tenths) / RBig::from(10)
}

proptest! {
    #![proptest_config(crate::testing::cases(40))]

    #[test]
    fn agrees_with_following_every_shot(
        mut skills in prop::collection::vec((0u8..9, 2u8..10), 2..6),
        mut line in Just(vec![0, 1, 2, 3, 4]).prop_shuffle(),
        mut shuffled in prop::sample::subsequence(vec![0, 1, 2, 3], 0..=4),
        unlike_the_last in 0usize..6,
        rebounds: bool,
    ) {
        let last = skills[skills.len() - 1];
        skills.iter_mut().skip(unlike_the_last).for_each(|each| *each = last);
        line.retain(|&player| player < skills.len());
        shuffled.retain(|&seat| seat < skills.len());
        let skills = Vec::from_iter(skills.iter().map(|&(first_shot, rebound)| {
            Tenths { first_shot: if rebounds { first_shot } else { rebound }, rebound }
        }));
        let chances = Vec::from_iter(skills.iter().map(|each| [each.first_shot, each.rebound].map(tenths)));
        let players = chances.iter().map(|[first_shot, rebound]| Player { first_shot, rebound, slopes: [0; 2] });
        let game = Game::new(players.collect(), &line, &shuffled);

        let Followed { solution, duels, shots } = shot_by_shot(&skills, &orders(&line, &shuffled));
        let expected = [flat(solution), duels, shots].concat();
        let rounded = everything::<f64>(&game);
        prop_assert_eq!(rounded.len(), expected.len());
        for ((expected, rounded), exact) in expected.iter().zip(rounded).zip(everything::<RBig>(&game)) {
            prop_assert!((expected - rounded).abs() < 1e-10 * expected.max(1.0));
            prop_assert!((f64::of(&exact) - rounded).abs() <= 1e-13 * rounded);
        }
    }
}

#[test]
fn both_methods_agree_on_enough_players_to_need_several_chunks() {
    let player = Player { first_shot: &tenths(3), rebound: &tenths(8), slopes: [0; 2] };
    let by_sets = flat(unequal::solve::<f64>(&[player; 16]));
    for (by_sets, by_position) in by_sets.iter().zip(flat(equal::solve::<f64>(&player, 16, 16))) {
        assert!((by_sets - by_position).abs() < 1e-12 * by_position);
    }
}
