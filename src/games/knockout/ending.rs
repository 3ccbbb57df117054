//! Whether a game ends, and roughly when. None of this touches how it is played.

use super::Player;
use crate::error::{Error, Result};
use crate::text::{listed, rounded};

pub const MOST_DUELS_A_GAME: f64 = 500_000.0;
pub const MOST_SHOTS_A_DUEL: f64 = 1e10;

pub fn check_ends(players: &[Player], has_rebounds: bool) -> Result<()> {
    let endless = |culprits: &[&Player], why: &str, fix: &str| {
        let names = listed(&culprits.iter().map(|player| &player.name).collect::<Vec<_>>());
        Err(Error::input(format!("the game can never end: {names} {why}")).help(fix))
    };
    let those = |test: fn(&Player) -> bool| {
        players.iter().filter(|player| test(player)).collect::<Vec<_>>()
    };

    if let perfect @ [_, _, ..] = &those(|player| player.skill.miss == 0.0)[..] {
        return endless(
            perfect,
            "never miss, so none of them is ever out",
            "give all but one a skill below 1",
        );
    }
    // One who never scores knocks nobody out, so two of them meet only if they start side by side.
    let hopeless = |player: &Player| player.skill.hit == 0.0 && player.rebound.hit == 0.0;
    if let Some([first, second]) = players.windows(2).find(|pair| pair.iter().all(hopeless)) {
        let why = "stand next to each other and never score";
        return endless(
            &[first, second],
            why,
            "give one a skill above 0, or put a player between them",
        );
    }
    if !has_rebounds {
        return Ok(());
    }
    let stuck = those(|player| player.skill.miss > 0.0 && player.rebound.hit == 0.0);
    if stuck.len() > 1 && !stuck.iter().all(|player| hopeless(player)) {
        return endless(
            &stuck,
            "never score once they have missed",
            "give all but one a rebound above 0",
        );
    }
    match &those(|player| player.skill.hit == 0.0 && player.rebound.miss == 0.0)[..] {
        safe @ [_, _, ..] => endless(
            safe,
            "miss every first shot and score every rebound, so none can knock another out",
            "give all but one a skill above 0 or a rebound below 1",
        ),
        _ => Ok(()),
    }
}

pub fn check_ends_in_time(players: &[Player], rough_duels: f64) -> Result<()> {
    let too_long = |pair: [&Player; 2], what: String| {
        let [first, second] = pair.map(|player| &player.name);
        Err(Error::input(format!(
            "the game would practically never end: {first} and {second} {what}"
        ))
        .help("`oddsworks solve` gives the exact answer without playing"))
    };
    if rough_duels > MOST_DUELS_A_GAME {
        let safest = by_exposure(players);
        let duels = rounded(rough_duels, 1);
        let what = format!(
            "are so hard to knock out that it takes about {duels} duels, past the limit of {MOST_DUELS_A_GAME}"
        );
        return too_long([safest[0].1, safest[1].1], what);
    }
    match players.windows(2).find(|pair| duel_shots(&pair[0], &pair[1]) > MOST_SHOTS_A_DUEL) {
        Some([first, second]) => {
            let what = format!(
                "score so rarely that a duel passes the limit of {MOST_SHOTS_A_DUEL:e} shots"
            );
            too_long([first, second], what)
        }
        _ => Ok(()),
    }
}

/// The mean duels in a game if the safest players always outlast the rest.
pub fn rough_duels(players: &[Player]) -> f64 {
    let (mut exposure, mut duels) = (0.0, 0.0);
    for (ahead, (own, _)) in by_exposure(players).into_iter().enumerate() {
        exposure += own;
        if ahead > 0 {
            duels += (ahead + 1) as f64 / exposure;
        }
    }
    duels
}

/// The players, safest first, each with the chance of losing a duel to an equal.
fn by_exposure(players: &[Player]) -> Vec<(f64, &Player)> {
    let exposure = |Player { skill, rebound, .. }: &Player| {
        skill.miss * (skill.hit + skill.miss * rebound.miss / (1.0 + rebound.miss))
    };
    let mut ranked: Vec<_> = players.iter().map(|player| (exposure(player), player)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked
}

/// Roughly the mean shots in a duel.
fn duel_shots(first: &Player, second: &Player) -> f64 {
    let both_miss = first.skill.miss * second.skill.miss;
    if both_miss == 0.0 {
        2.0
    } else {
        2.0 + 2.0 * both_miss / (first.rebound.hit + second.rebound.hit)
    }
}

/// A bound on the mean shots in any duel that can come about.
pub fn longest_duel(players: &[Player]) -> f64 {
    let rebounds = players.iter().map(|player| player.rebound.hit).filter(|&chance| chance > 0.0);
    2.0 + 2.0 / rebounds.fold(1.0, f64::min)
}
