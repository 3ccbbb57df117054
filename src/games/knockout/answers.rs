//! Asks the solver for what a config measures, part by part, as far as it reaches.

use super::Knockout;
use super::solver::{self, Solution, Unit};
use crate::contract::{Exact, Scalar};

pub fn give<N: Scalar>(rules: &Knockout, exact: &mut Exact<N>) {
    if rules.field.is_uncertain() {
        exact.affords(f64::INFINITY, "uncertain skills");
        return;
    }
    let players = rules.field.listed.iter().map(|player| solver::Player {
        first_shot: &player.skill.exact,
        rebound: &player.rebound.exact,
    });
    let game = solver::Game::new(players.collect(), &rules.lineup.line, &rules.lineup.shuffled);

    let all_places = rules.place.is_measured();
    let is_wanted =
        rules.win.is_measured() || all_places || rules.duels.has_mean() || rules.shots.has_mean();
    let work = if game.needs_every_order() {
        "so many unequal players in random order"
    } else {
        "more than 24 unequal players"
    };
    if is_wanted && exact.affords(game.seconds::<N>(all_places), work) {
        let Solution { places, duels, shots } = game.solve::<N>(all_places);
        let places_of = |player: usize| places.iter().map(move |place| place[player].clone());
        exact.chances(rules.win, places[0].iter().cloned());
        exact.chances(rules.place, (0..rules.field.size).flat_map(places_of));
        exact.means(rules.duels, [duels]);
        exact.means(rules.shots, [shots]);
    }

    for (metric, unit, work) in [
        (rules.duels, Unit::Duels, "the distribution of so long a game's duels"),
        (rules.shots, Unit::Shots, "the distribution of so long a game's shots"),
    ] {
        let Some(horizon) = exact.horizon(metric, 0).map(|value| value.max(1)) else { continue };
        if exact.affords(game.distribution_seconds::<N>(horizon as f64), work) {
            exact.distribution(metric, 0, (0..).zip(game.distribution(unit, horizon as usize)));
        }
    }
}
