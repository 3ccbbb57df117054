//! Games past the solver's reach, against a literal game, a program, an urn and quadrature.

use std::collections::VecDeque;

use oddsworks_core::simd::CpuPath;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::tests::{KNOCKOUT, skills};
use crate::audits::play;

struct Played {
    /// From the first out to the winner.
    leavers: Vec<usize>,
    duels: u32,
    shots: u32,
}

/// One game by the letter of the rules. `scores` takes a player and whether they have missed.
fn shot_by_shot(line: &[usize], mut scores: impl FnMut(usize, bool) -> bool) -> Played {
    let mut line = VecDeque::from_iter(line.iter().map(|&player| (player, false)));
    let mut game = Played { leavers: Vec::new(), duels: 0, shots: 0 };
    let mut turn = 0;
    while line.len() > 1 {
        let (shooter, missed) = line[turn];
        game.shots += 1;
        if scores(shooter, missed) {
            game.leavers.extend(line.drain(..=turn).take(turn).map(|(player, _)| player));
            line.push_back((shooter, false));
            game.duels += 1;
            turn = 0;
        } else {
            line[turn].1 = true;
            turn = 1 - turn;
        }
    }
    game.leavers.push(line[0].0);
    game
}

fn assert_plays_like(keys: &str, mut game: impl FnMut(&mut Xoshiro256PlusPlus) -> Played) {
    const GAMES: u64 = 40_000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let games = Vec::from_iter((0..GAMES).map(|_| game(&mut rng)));
    let size = games[0].leavers.len();
    let kernel = play(&format!("{KNOCKOUT}\nexact = false\n{keys}"), GAMES, CpuPath::best());
    for (index, row) in kernel.rows().skip(size).enumerate() {
        let value: &dyn Fn(&Played) -> f64 = match row.metric() {
            "place" => &|game| f64::from(game.leavers[size - 1 - index % size] == index / size),
            "duels" => &|game| game.duels.into(),
            _ => &|game| game.shots.into(),
        };
        let literal = oddsworks_core::stats::mean_of(&Vec::from_iter(games.iter().map(value)));
        let names = [row.metric(), row.subject(), row.target()];
        let allowed = 5.0 * literal.std_error.hypot(row.std_error());
        assert!((literal.value - row.estimate()).abs() <= allowed, "{keys}\n{names:?}");
        let is_as_spread = (row.std_error() / literal.std_error - 1.0).abs() < 0.1;
        assert!(is_as_spread || row.hits().is_some(), "{keys}\nthe spread of {names:?}");
    }
}

#[test]
fn a_literal_game_agrees_with_the_kernel() {
    for (size, rebound_seed, order) in [
        (5, 1, "listed"),
        (30, 0, "listed"),
        (30, 1, "listed"),
        (13, 0, "random"),
        (20, 1, "random"),
    ] {
        let rebounds = skills(size, rebound_seed);
        let skills = skills(size, 0);
        let keys = format!("players = {skills:?}\nrebounds = {rebounds:?}\norder = '{order}'");
        assert_plays_like(&keys, |rng| {
            let mut line = Vec::from_iter(0..size);
            if order == "random" {
                line.shuffle(rng);
            }
            shot_by_shot(&line, |player, missed| {
                rng.random_bool(if missed { rebounds[player] } else { skills[player] })
            })
        });
    }
}

const AS_A_PROGRAM: &str = "
    param skill = [0.5]
    line = 1..len(skill)
    shots = 0
    while len(line) > 1 {
      rest = line[3..len(line)]
      holds = chance(skill[line[1]])
      shots += 2 - holds
      if holds { line = [line[2], rest, line[1]] }
      else if chance(skill[line[2]]) { line = [rest, line[2]] }
    }
    output winner = line[1]
    output shots = shots";

/// Holds each player's wins and the mean of the shots to those of the machine for programs.
pub fn audit_by_program(size: usize, trials: u64) {
    let skills = skills(size, 0);
    let keys = format!("game = 'knockout'\nplayers = {skills:?}\nmetrics = ['win', 'shots']");
    let kernel = play(&format!("{keys}\nexact = false"), 10 * trials, CpuPath::best());
    let keys = format!(
        "game = 'program'\nprogram = '''{AS_A_PROGRAM}'''\nparams.skill = {skills:?}\nexact = false\n\
        metrics = ['output', 'output_exactly']\nvalues = {{ from = 1, to = {size} }}"
    );
    let program = play(&keys, trials, CpuPath::best());
    let of = |metric, subject| {
        program.rows().filter(move |row| (row.metric(), row.subject()) == (metric, subject))
    };
    let theirs = Vec::from_iter(of("output_exactly", "winner").chain(of("output", "shots")));
    assert_eq!(theirs.len(), kernel.rows().count());
    for (ours, theirs) in kernel.rows().zip(theirs) {
        // A few stray wins of a weak player are no evidence.
        let allowed = 5.0 * ours.std_error() * 11f64.sqrt() + 5.0 / trials as f64;
        let gap = (ours.estimate() - theirs.estimate()).abs();
        assert!(gap <= allowed, "{size} players: {} {}", ours.metric(), ours.subject());
    }
}

#[test]
fn a_long_line_agrees_with_the_game_as_a_program() {
    audit_by_program(70, 5_000);
}

/// Polya's urn draws no skill: each shot scores as the record so far suggests, and joins it.
#[test]
fn uncertain_skills_agree_with_an_urn() {
    for own_rebound in [None, Some(0.9)] {
        let rebounds = own_rebound.map_or(String::new(), |chance| format!("rebounds.B = {chance}"));
        let keys = format!(
            "players = ['3/9', '7/10', 0.5, '10/40']\nuncertain = true\norder = 'random'\nseats.D = 1\n{rebounds}"
        );
        assert_plays_like(&keys, |rng| {
            let mut line = [3, 0, 1, 2];
            line[1..].shuffle(rng);
            let mut made = [3, 7, 0, 10];
            let mut attempts = [9, 10, 0, 40];
            shot_by_shot(&line, |player, missed| match own_rebound {
                Some(chance) if player == 1 && missed => rng.random_bool(chance),
                _ if player == 2 => rng.random_bool(0.5),
                _ => {
                    let scores = rng.random_ratio(made[player] + 1, attempts[player] + 2);
                    made[player] += u32::from(scores);
                    attempts[player] += 1;
                    scores
                }
            })
        });
    }
}

/// The first of two players' chance, by the midpoint rule over both skills.
fn by_quadrature(made: [i32; 2], attempts: i32) -> f64 {
    let skills = Vec::from_iter((0..2_000).map(|step| (f64::from(step) + 0.5) / 2_000.0));
    let [first, second] = made.map(|made| {
        let weights = skills.iter().map(|p| p.powi(made) * (1.0 - p).powi(attempts - made));
        let total: f64 = weights.clone().sum();
        Vec::from_iter(skills.iter().zip(weights.map(|weight| weight / total)))
    });
    let wins = |p: f64, q: f64| {
        let [holds, falls] = [p, (1.0 - q) * p].map(|chance| chance / (p + q - p * q));
        holds * falls / (1.0 - holds * (1.0 - falls))
    };
    let against = |p| second.iter().map(|(q, weight)| weight * wins(p, **q)).sum::<f64>();
    first.iter().map(|(p, weight)| weight * against(**p)).sum()
}

pub fn audit_by_quadrature(made: [i32; 2], attempts: i32, trials: u64) {
    let players = made.map(|made| format!("{made}/{attempts}"));
    let keys =
        format!("game = 'knockout'\nplayers = {players:?}\nuncertain = true\nmetrics = 'win'");
    let estimates = play(&keys, trials, CpuPath::best());
    let row = estimates.rows().next().unwrap();
    let errors = (row.estimate() - by_quadrature(made, attempts)) / row.std_error();
    assert!(errors.abs() < 4.5, "{keys}: {errors} standard errors");
}

#[test]
fn uncertain_skills_agree_with_quadrature() {
    assert!((by_quadrature([15, 9], 20) - 0.721_666_6).abs() < 1e-7);
    audit_by_quadrature([15, 9], 20, 400_000);
    audit_by_quadrature([5, 5], 5, 100_000);
    audit_by_quadrature([0, 1], 1, 400_000);
}
