//! The keys that every config has, whatever its games.

use oddsworks_core::contract::GameType;
use oddsworks_core::limits;
use oddsworks_core::study::Swept;
use oddsworks_core::value::{Form, Key};

pub const SETTINGS: &[Key] = &[
    Key::new("seed", Form::Whole(&limits::SEED), "Decides the random numbers. Default 0."),
    Key::new(
        "trials",
        Form::Whole(&limits::TRIALS),
        "Games to play, or the cap of a precision target. Default 1,000,000.",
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
        Form::Number(limits::MEAN_HALF_WIDTH),
        "Play until every chance, or every row in focus, is known this closely. At most 0.5, but for a mean in focus.",
    ),
    Key::new(
        "relative_error",
        Form::Number(limits::RELATIVE_ERROR),
        "Play until every row, or every one in focus, is known to this share of its estimate.",
    ),
    Key::new(
        "focus",
        Form::Either(&[FOCUS, Form::List(&FOCUS)]),
        "The rows that a precision target applies to, and that reports are about.",
    ),
    Key::new(
        "rare",
        Form::Flag,
        "Whether to estimate the one chance in focus by importance sampling. Default false.",
    ),
    Key::new(
        "simultaneous",
        Form::Flag,
        "Whether all the intervals of an experiment and its sweep are simultaneous. Default false.",
    ),
];

pub const DIRECTIONS: &[&str] = &["highest", "lowest"];

/// These hold for a whole experiment, so they cannot be swept.
pub const DECISIONS: &[Key] = &[
    Key::new(
        "choose",
        Form::Word(DIRECTIONS),
        "Play until it is clear at which point the row in focus is highest, or lowest.",
    ),
    Key::new(
        "within",
        Form::Number(limits::MEAN_HALF_WIDTH),
        "No point may beat the chosen one by more than this. At most 0.5 for a chance.",
    ),
    Key::new("seek", SEEK, "Find the value of a key at which the row in focus crosses a value."),
];

const SEEK: Form = Form::Table(&[
    Key::new("key", Form::Text, "A key of the game, or an entry such as \"players.Ana\"."),
    Key::new("from", Form::Number(limits::SEEK_END), "The key's lowest value."),
    Key::new("to", Form::Number(limits::SEEK_END), "The key's highest value."),
    Key::new("value", NUMBER, "What the row should reach."),
    Key::new(
        "within",
        Form::Number(0.0..=1e15),
        "The half-width of the answer, in the key's units. Leave it out for whole numbers.",
    ),
]);

const NUMBER: Form = Form::Number(-1e300..=1e300);
const LEVEL: Form = Form::Number(limits::LEVEL);
const NAME: Form = Form::Either(&[Form::Text, NUMBER]);
const FOCUS: Form = Form::Table(&[
    Key::new("metric", Form::Text, "As in the CSV."),
    Key::new("subject", NAME, "As in the CSV."),
    Key::new("target", NAME, "As in the CSV."),
]);

pub const CASE: Key = Key::new(Swept::CASE, NAME, "Names the case in the CSVs and the report.");

pub const VALUES: &[Key] = &[
    Key::new(
        "values",
        Form::Either(&[NUMBER, Form::Series(&NUMBER)]),
        "The values at which distributions have rows. Default: all that are possible, or the bulk.",
    ),
    Key::new(
        "quantiles",
        Form::Either(&[LEVEL, Form::Series(&LEVEL)]),
        "The levels at which `_quantile` metrics have rows. Default: 0.05, 0.5 and 0.95.",
    ),
];

pub fn is_setting(name: &str) -> bool {
    SETTINGS.iter().any(|key| key.name == name)
}

fn names(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}

pub fn top_level() -> Vec<&'static str> {
    [names(SETTINGS), vec!["experiment"]].concat()
}

/// The keys that an experiment of any of `games` may have.
pub fn in_experiment(games: &[GameType]) -> Vec<&'static str> {
    let own = games.iter().flat_map(|game| names(game.keys)).collect();
    [
        vec!["name", "game"],
        own,
        vec!["metrics", "values", "quantiles", "sweep", "cases", "cases_file", "baseline"],
        names(DECISIONS),
        names(SETTINGS),
    ]
    .concat()
}

pub fn in_sweep(game: GameType) -> Vec<&'static Key> {
    game.keys.iter().chain(VALUES).chain(SETTINGS).collect()
}
