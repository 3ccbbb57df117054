//! Asks the solver for what a config measures, part by part, as far as it reaches.

use oddsworks_core::contract::{Exact, Scalar};

use super::dual::Dual;
use super::{Solution, Unit};
use crate::knockout::Knockout;

pub fn answer<N: Scalar>(knockout: &Knockout, exact: &mut Exact<N>) {
    if knockout.field.is_uncertain() {
        exact.affords(f64::INFINITY, "uncertain skills");
        return;
    }
    let game = game(knockout, None);

    let all_places = knockout.place.is_measured();
    let is_wanted = knockout.win.is_measured()
        || all_places
        || knockout.duels.has_mean()
        || knockout.shots.has_mean();
    let work = if game.needs_every_order() {
        "so many unequal players in random order"
    } else {
        "more than 24 unequal players"
    };
    if is_wanted && exact.affords(game.seconds::<N>(all_places), work) {
        let Solution { places, duels, shots } = game.solve::<N>(all_places);
        let places_of = |player: usize| places.iter().map(move |place| place[player].clone());
        exact.chances(knockout.win, places[0].iter().cloned());
        exact.chances(knockout.place, (0..knockout.field.size).flat_map(places_of));
        exact.means(knockout.duels, [duels]);
        exact.means(knockout.shots, [shots]);
    }

    if knockout.sensitivity.is_measured() {
        sensitivities(knockout, exact);
    }

    for (metric, unit, work) in [
        (knockout.duels, Unit::Duels, "the distribution of so long a game's duels"),
        (knockout.shots, Unit::Shots, "the distribution of so long a game's shots"),
    ] {
        let Some(horizon) = exact.horizon(metric, 0).map(|value| value.max(1)) else { continue };
        if exact.affords(game.distribution_seconds::<N>(horizon as f64), work) {
            exact.distribution(metric, 0, (0..).zip(game.distribution(unit, horizon as usize)));
        }
    }
}

/// The game in which one player's skill `varies`, if any does.
fn game(knockout: &Knockout, varies: Option<usize>) -> super::Game<'_> {
    let count = if varies.is_some() { knockout.field.size } else { knockout.field.listed.len() };
    let players =
        knockout.field.iter().take(count).enumerate().map(|(index, player)| super::Player {
            first_shot: &player.skill.exact,
            rebound: &player.rebound.exact,
            slopes: [true, !player.is_rebound_given]
                .map(|moves| (moves && varies == Some(index)).into()),
        });
    super::Game::new(players.collect(), &knockout.lineup.line, &knockout.lineup.shuffled)
}

fn sensitivities<N: Scalar>(knockout: &Knockout, exact: &mut Exact<N>) {
    let size = knockout.field.size;
    let games = Vec::from_iter((0..size).map(|player| game(knockout, Some(player))));
    // A product of dual numbers is three of plain ones.
    let seconds = games.iter().map(|game| 3.0 * game.seconds::<N>(false)).sum();
    if exact.affords(seconds, "the sensitivities of so many players") {
        let wins = Vec::from_iter(games.iter().map(|game| game.solve::<Dual<N>>(false).places));
        let slope = |row: usize| wins[row % size][0][row / size].slope.clone();
        (0..size * size).for_each(|row| {
            exact.cancels(knockout.sensitivity, row, &wins[0][0][row / size].value)
        });
        exact.means(knockout.sensitivity, (0..size * size).map(slope));
    }
}
