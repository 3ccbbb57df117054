//! The crude cost of a game, which sets the size of its blocks.

use super::limits::MAX_DUELS_A_GAME;
use super::outlook::{Outlook, Shooting};
use super::{Field, Knockout};

/// The mean duels in a game if the safest players always outlast the rest. Streams depend on it, so
/// it never changes.
pub fn frozen_duels(field: &Field, outlook: &Outlook) -> f64 {
    let exposures = field.listed.iter().map(|player| Shooting::of(player).exposure());
    let mut exposures = Vec::from_iter(exposures);
    exposures.sort_by(f64::total_cmp);
    exposures.resize(field.size, exposures[0]);
    let mut exposure = exposures[0];
    let mut duels = 0.0;
    for (ahead, own) in exposures.iter().enumerate().skip(1) {
        exposure += own;
        duels += (ahead + 1) as f64 / exposure;
    }
    // Players who are safe in different ways mislead it.
    if duels > MAX_DUELS_A_GAME { outlook.duels.mean } else { duels }
}

pub fn frozen_cost(game: &Knockout) -> f64 {
    let size = game.field.size as f64;
    let duel = if game.field.size <= 16 { 0.2 + 0.02 * size } else { 0.8 };
    let draws = if game.field.is_uncertain() { 8.0 * size } else { 0.0 };
    game.frozen_duels * duel * if game.has_rebounds { 2.0 } else { 1.0 } + draws
}
