//! The keys that every config has, whatever its games.

use crate::contract::{Form, GameType, Key};
use crate::limits;

pub const SETTINGS: &[Key] = &[
    Key::new("seed", Form::Whole(&limits::SEED), "Decides the random numbers. Default 0."),
    Key::new(
        "trials",
        Form::Whole(&limits::TRIALS),
        "Games to play, or the cap with half_width. Default 1,000,000.",
    ),
    Key::new(
        "confidence",
        Form::Number(limits::CONFIDENCE),
        "The intervals' coverage. Default 0.95.",
    ),
    Key::new(
        "exact",
        Form::Flag,
        "Whether to solve exactly and audit the estimates. Default true.",
    ),
    Key::new(
        "half_width",
        Form::Number(limits::HALF_WIDTH),
        "Play until every chance is known this closely.",
    ),
];

const NUMBER: Form = Form::Number(-1e300..=1e300);

pub const VALUES: &[Key] = &[Key::new(
    "values",
    Form::Either(&[NUMBER, Form::Series(&NUMBER)]),
    "The values at which distributions have rows. Default: all that are possible, or the bulk.",
)];

pub const SWEEPABLE_SETTINGS: [&str; 2] = ["seed", "trials"];

fn names(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}

pub fn top_level() -> Vec<&'static str> {
    [names(SETTINGS), vec!["experiment"]].concat()
}

/// The keys that an experiment of any of `games` may have.
pub fn in_experiment(games: &[GameType]) -> Vec<&'static str> {
    let own = games.iter().flat_map(|game| names(game.keys)).collect();
    [vec!["name", "game"], own, vec!["metrics", "values", "sweep"], names(SETTINGS)].concat()
}

pub fn in_sweep(game: GameType) -> Vec<&'static str> {
    [names(game.keys), names(VALUES), SWEEPABLE_SETTINGS.into()].concat()
}
