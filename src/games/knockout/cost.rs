//! What a game costs to play: the frozen guess that shapes its blocks, and the best one.

use super::kernel::MOST_IN_SHORT_LINES;
use super::limits::MOST_DUELS_A_GAME;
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
    if duels > MOST_DUELS_A_GAME { outlook.duels.mean } else { duels }
}

pub fn frozen_cost(game: &Knockout) -> f64 {
    let size = game.field.size as f64;
    let duel = if game.field.size <= MOST_IN_SHORT_LINES { 0.2 + 0.02 * size } else { 0.8 };
    let draws = if game.field.is_uncertain() { 8.0 * size } else { 0.0 };
    game.frozen_duels * duel * if game.has_rebounds { 2.0 } else { 1.0 } + draws
}

/// For one block. The constants are nanoseconds, measured with AVX2.
pub fn seconds(game: &Knockout, trials: u64) -> f64 {
    let Outlook { duels, long_duels, .. } = game.outlook;
    let trials = trials as f64;
    let size = game.field.size as f64;
    let stretch = game.stretch() as f64;
    let per = |cost: f64, is_due: bool| if is_due { cost } else { 0.0 };

    // A step is one duel in each of 64 lanes. The last games to start keep it going for all.
    let steps_a_game = (duels.mean + stretch / 2.0).max(stretch);
    let last_games = steps_a_game + duels.deviation() * libm::log(trials.min(64.0));
    let steps = steps_a_game * (trials - 64.0).max(0.0) / 64.0 + last_games;
    let mut step = match game.field.size {
        _ if game.has_long_lines() => 85.0 + 0.03 * size,
        ..=MOST_IN_SHORT_LINES => 15.0 + 1.2 * size,
        _ => 35.0 + 0.7 * size,
    };
    step *= if game.has_rebounds { 1.9 } else { 1.0 };
    step += per(if game.has_long_lines() { 140.0 } else { 55.0 }, game.shots.is_measured());

    let shuffled = game.lineup.shuffled.len() as f64;
    let uncertain = game.field.listed.iter().filter(|each| each.belief.is_some()).count() as f64;
    let trial = shuffled * if game.has_short_lines() { 0.5 } else { 2.0 }
        + uncertain * (9.0 + 0.008 * size + per(12.0, game.shots.is_measured()))
        + per((2.0 + 0.01 * size) * size, game.place.is_measured())
        + per(1.5, game.duels.is_measured())
        + per(2.0 + 25.0 * long_duels, game.shots.is_measured());
    let setup =
        1e3 + 30.0 * size + 600.0 * uncertain + per(5.0 * size * size, game.place.is_measured());
    (setup + steps * step + trials * trial) * 1e-9
}
