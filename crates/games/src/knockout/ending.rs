//! Whether a game ends, and whether it does so in time to be played.

use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::{listed, rounded};

use super::limits::{MAX_DUELS_A_GAME, MAX_SHOTS_A_DUEL};
use super::outlook::{Shooting, Style};
use super::tails::Tail;
use super::{Field, Knockout, Lineup, Player};

/// Refuses a game that can go on for ever, from any of its starting lines.
pub fn check_ends(field: &Field, lineup: &Lineup) -> Result<()> {
    let endless = |culprits: &[&Player], why: &str, fix: &str| {
        let names = listed(&culprits.iter().map(|player| &player.name).collect::<Vec<_>>());
        Err(Error::input(format!("the game can never end: {names} {why}")).help(fix))
    };
    let those = |test: fn(&Player) -> bool| {
        field.listed.iter().filter(|player| test(player)).collect::<Vec<_>>()
    };

    if let perfect @ [_, _, ..] = &those(|player| player.skill.miss == 0.0)[..] {
        return endless(
            perfect,
            "never miss, so none of them is ever out",
            "give all but one a skill below 1",
        );
    }
    // One who never scores knocks nobody out, so two of them meet only if they start side by side.
    let neighbours =
        worst_neighbours(field, lineup, |player| player.skill.hit + player.rebound.hit);
    if let Some(pair) = neighbours.iter().find(|pair| pair.iter().all(|each| is_hopeless(each))) {
        return if lineup.shuffled.is_empty() {
            let why = "stand next to each other and never score";
            endless(pair, why, "give one a skill above 0, or put a player between them")
        } else {
            let why = "never score, and a random order can put them next to each other";
            endless(pair, why, "give one a skill above 0, or keep them apart with `seats`")
        };
    }
    let stuck = those(|player| player.skill.miss > 0.0 && player.rebound.hit == 0.0);
    if stuck.len() > 1 && !stuck.iter().all(|player| is_hopeless(player)) {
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

pub fn check_ends_in_time(game: &Knockout) -> Result<()> {
    let too_long = |pair: [&Player; 2], what: String| {
        let [first, second] = pair.map(|player| &player.name);
        Err(Error::input(format!(
            "the game would practically never end: {first} and {second} {what}"
        ))
        .help(if game.field.is_uncertain() {
            "bring their chances further from 0 and 1"
        } else {
            "`oddsworks solve` gives the exact answer without playing"
        }))
    };
    let players = &game.field.listed;
    if game.outlook.duels.mean > MAX_DUELS_A_GAME {
        let duels = rounded(game.outlook.duels.mean, 1);
        let what = format!(
            "are so hard to knock out that it takes about {duels} duels, past the limit of {MAX_DUELS_A_GAME}"
        );
        return too_long(safest_pair(players), what);
    }
    // The shots of a duel are counted only if they are measured, and then any duel can matter.
    let neighbours = worst_neighbours(&game.field, &game.lineup, |player| player.rebound.hit);
    let usual_shots =
        |pair: &[&Player; 2]| pair[0].skill.miss * pair[1].skill.miss * shots_after_misses(*pair);
    let slow = neighbours.into_iter().find(|pair| usual_shots(pair) > MAX_SHOTS_A_DUEL);
    let is_counted =
        |&pair: &_| game.shots.is_measured() && shots_after_misses(pair) > MAX_SHOTS_A_DUEL;
    if let Some(pair) = slow.or_else(|| slowest_pair(players).filter(is_counted)) {
        let limit = MAX_SHOTS_A_DUEL;
        let what = format!("score so rarely that a duel passes the limit of {limit:e} shots");
        return too_long(pair, what);
    }
    let lengths = [
        ("duels", game.duels, Tail::of_duels as fn(&Field) -> Tail),
        ("shots", game.shots, Tail::of_shots),
    ];
    for (name, metric, tail) in lengths {
        if metric.has_mean() && !tail(&game.field).has_mean() {
            return Err(Error::input(format!(
                "the mean of `{name}` is infinite: an uncertain skill can come as near as you like to making the game endless"
            ))
            .help(format!("ask for `{name}_at_least` instead, or give no certain chance of 0 or 1")));
        }
    }
    Ok(())
}

fn is_hopeless(player: &Player) -> bool {
    player.skill.hit == 0.0 && player.rebound.hit == 0.0
}

fn worst_neighbours<'a>(
    field: &'a Field,
    lineup: &Lineup,
    merit: fn(&Player) -> f64,
) -> Vec<[&'a Player; 2]> {
    let players = &field.listed;
    if field.unlisted() > 0 {
        return vec![[&players[0], &players[1]]];
    }
    let pairs = lineup.worst_neighbours(|player| merit(&players[player]));
    pairs.into_iter().map(|pair| pair.map(|player| &players[player])).collect()
}

fn safest_pair(players: &[Player]) -> [&Player; 2] {
    let exposure = |player: &Player, style| Shooting::of(player).exposure_among(style);
    let safest = |style| {
        let mut ranked = Vec::from_iter(players);
        ranked.sort_by(|a, b| exposure(a, style).total_cmp(&exposure(b, style)));
        [ranked[0], ranked[1]]
    };
    let sure = safest(Style::Sure);
    let rebounders = safest(Style::Rebounder);
    let is_safer = exposure(sure[1], Style::Sure) <= exposure(rebounders[1], Style::Rebounder);
    if is_safer { sure } else { rebounders }
}

/// Roughly the mean shots that follow once both have missed.
fn shots_after_misses(pair: [&Player; 2]) -> f64 {
    2.0 / (pair[0].rebound.hit + pair[1].rebound.hit)
}

/// The two who can meet, both miss, and then take longest to score.
fn slowest_pair(players: &[Player]) -> Option<[&Player; 2]> {
    let by_rebound = |a: &&Player, b: &&Player| a.rebound.hit.total_cmp(&b.rebound.hit);
    let can_miss = players.iter().filter(|player| player.skill.miss > 0.0);
    let first = can_miss.clone().min_by(by_rebound)?;
    let can_meet = |other: &&Player| {
        !(std::ptr::eq(*other, first) || is_hopeless(first) && is_hopeless(other))
    };
    Some([first, can_miss.filter(can_meet).min_by(by_rebound)?])
}

/// The mean shots of the slowest duel that can come about, however seldom.
pub fn slowest_duel(players: &[Player]) -> f64 {
    slowest_pair(players).map_or(0.0, shots_after_misses)
}
