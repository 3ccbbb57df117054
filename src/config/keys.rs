//! Every key of a config, once: validation and the JSON Schema both read it from here.

use super::experiment::ReadGame;
use crate::games::{self, dice, knockout, ladder};
use crate::limits::{self, Limit};

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub meaning: &'static str,
}

pub enum Shape {
    Whole(&'static Limit),
    Real(std::ops::RangeInclusive<f64>),
    Flag,
    Text,
    Chance,
    Density,
    SetName,
    Faces,
    ListOf(&'static Shape),
    /// A list, or a table by name.
    Each(&'static Shape),
    OneOrEach(&'static Shape),
    OneOrNamed(&'static Shape),
}

pub struct GameKeys {
    pub name: &'static str,
    pub keys: &'static [Key],
    /// Those that decide how many rows there are.
    pub size_keys: &'static [&'static str],
    pub metrics: &'static [&'static str],
    /// How many metrics, from the first, are measured by default.
    pub default_metrics: usize,
    pub read: ReadGame,
}

const fn key(name: &'static str, shape: Shape, meaning: &'static str) -> Key {
    Key { name, shape, meaning }
}

pub const SETTINGS: [Key; 5] = [
    key("seed", Shape::Whole(&limits::SEED), "Decides the random numbers. Default 0."),
    key(
        "trials",
        Shape::Whole(&limits::TRIALS),
        "Games to play, or the cap with half_width. Default 1,000,000.",
    ),
    key("confidence", Shape::Real(limits::CONFIDENCE), "The intervals' coverage. Default 0.95."),
    key("exact", Shape::Flag, "Whether to solve exactly and audit the estimates. Default true."),
    key(
        "half_width",
        Shape::Real(limits::HALF_WIDTH),
        "Play until every chance is known this closely.",
    ),
];

pub const SWEEPABLE_SETTINGS: [&str; 2] = ["seed", "trials"];

pub const GAMES: [GameKeys; 3] = [
    GameKeys {
        name: "knockout",
        keys: &[
            key(
                "players",
                Shape::Each(&Shape::Chance),
                "Each player's chance to score, in line order.",
            ),
            key("players_file", Shape::Text, "A CSV roster: name,skill or name,made,attempts."),
            key("size", Shape::Whole(&knockout::limits::PLAYERS), "This many equal players."),
            key("skill", Shape::Chance, "The equal players' chance to score."),
            key("rebounds", Shape::OneOrEach(&Shape::Chance), "The chance to score after a miss."),
        ],
        size_keys: &["players", "players_file", "size"],
        metrics: &games::knockout::METRICS,
        default_metrics: 1,
        read: knockout::read,
    },
    GameKeys {
        name: "dice",
        keys: &[
            key("set", Shape::SetName, "A built-in set of dice."),
            key("dice", Shape::Each(&Shape::Faces), "Each die's faces."),
            key(
                "dice_file",
                Shape::Text,
                "A file with a die a line: an optional name, then its faces.",
            ),
            key("pick", Shape::ListOf(&Shape::Text), "The dice that take part. Default all."),
            key(
                "count",
                Shape::OneOrNamed(&Shape::Whole(&dice::limits::THROWS)),
                "Throws added in a roll. Default 1.",
            ),
            key("rolls", Shape::Whole(&dice::limits::ROLLS), "Rolls in a match. Default 1."),
        ],
        size_keys: &["set", "dice", "dice_file", "pick"],
        metrics: &games::dice::METRICS,
        default_metrics: 2,
        read: dice::read,
    },
    GameKeys {
        name: "ladder",
        keys: &[
            key("lines", Shape::Whole(&ladder::limits::LINES), "Vertical lines."),
            key(
                "rungs",
                Shape::Whole(&ladder::limits::RUNGS),
                "Rungs, each in a uniformly random gap.",
            ),
            key(
                "rows",
                Shape::Whole(&ladder::limits::LADDER_ROWS),
                "Rows of rungs; needs density.",
            ),
            key(
                "density",
                Shape::Density,
                "The chance of a rung in a free gap of a row, or \"uniform\".",
            ),
        ],
        size_keys: &["lines"],
        metrics: &games::ladder::METRICS,
        default_metrics: 1,
        read: ladder::read,
    },
];

fn names(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}

pub fn top_level() -> Vec<&'static str> {
    [names(&SETTINGS), vec!["experiment"]].concat()
}

/// The keys that an experiment of any of `games` may have.
pub fn in_experiment(games: &[GameKeys]) -> Vec<&'static str> {
    let own = games.iter().flat_map(|game| names(game.keys)).collect();
    [vec!["name", "game"], own, vec!["metrics", "sweep"], names(&SETTINGS)].concat()
}

pub fn in_sweep(game: &GameKeys) -> Vec<&'static str> {
    [names(game.keys), SWEEPABLE_SETTINGS.into()].concat()
}
