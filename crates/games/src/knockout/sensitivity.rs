//! The rows of `sensitivity`, and the games that can have them.

use dashu_ratio::RBig;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::rows::{Labels, Layout, Means, Spread};

use super::Field;
use super::limits::{MIN_SENSITIVE_CHANCE, SENSITIVE_PLAYERS};

/// A game's score is rounded to this many steps in 1, so that sums do not depend on their order.
pub const SCORE_STEPS: f64 = (1 << 20) as f64;
/// The games that estimate each chance to win, in which a row's values count too.
pub const PILOT_GAMES: i128 = 256;

/// `duels` is about the mean number in a game.
pub fn lay_out(field: &Field, duels: f64, layout: &mut Layout) -> Result<Means> {
    let mut margins = Vec::new();
    if layout.wants("sensitivity") {
        check(field)?;
        margins.extend(field.iter().map(|player| player.skill.hit.min(player.skill.miss)));
    }
    let steps = PILOT_GAMES * SCORE_STEPS as i128;
    let unit = RBig::ONE / RBig::from(steps);
    let spread = |row: usize| {
        // A surprise in one duel scores about 1 over its chance, and the others add as a random walk.
        let scale = 1.0 / margins[row % field.size] + 2.0 * (duels / field.size as f64).sqrt();
        Spread::upward(0, scale * steps as f64).unbounded(true, true).unit(unit.clone())
    };
    layout.means("sensitivity", || Labels::grid(field.names(), field.names()), spread)
}

fn check(field: &Field) -> Result<()> {
    SENSITIVE_PLAYERS.check(field.size)?;
    if field.is_uncertain() {
        return Err(Error::input("`sensitivity` needs skills that are certain")
            .help("remove `uncertain`; `win_range` says what the uncertainty is worth"));
    }
    // The score comes from shots that go either way, so it is blind to one that never happens.
    match field.listed.iter().find(|it| it.skill.hit.min(it.skill.miss) < MIN_SENSITIVE_CHANCE) {
        Some(player) => Err(Error::input(format!(
            "`sensitivity` needs every skill to be at least {MIN_SENSITIVE_CHANCE} from 0 and 1, and that of {} is not",
            player.name
        ))
        .help("move it further in, or compare two skills with a sweep and a `baseline`")),
        None => Ok(()),
    }
}
