//! The commands `dice odds`, `dice show`, `dice counter`, `dice search` and `dice build`.

mod counter;
mod design;
mod odds;
mod show;

use std::path::Path;

use clap::Subcommand;
use oddsworks_core::contract::Reach;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::limits;
use oddsworks_core::number::REACH_SECONDS;
use oddsworks_games::dice::limits::CAP_HELP;
use oddsworks_games::dice::{DiceSet, Die, SET_NAMES, read_dice};

use super::{files, output};

/// A chance is shown with this many decimals.
const PLACES: usize = 4;

#[derive(Subcommand)]
pub enum Dice {
    Odds(odds::Expressions),
    Show(show::Show),
    Counter(counter::Counter),
    Search(design::Search),
    Build(design::Build),
}

impl Dice {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Odds(command) => command.execute(),
            Self::Show(command) => command.execute(),
            Self::Counter(command) => command.execute(),
            Self::Search(command) => command.execute(),
            Self::Build(command) => command.execute(),
        }
    }
}

/// Opens a built-in set, a dice file, or `-` for standard input.
fn open(set: &Path) -> Result<DiceSet> {
    let name = set.to_string_lossy();
    let is_built_in = SET_NAMES.iter().any(|set| set.eq_ignore_ascii_case(&name));
    if is_built_in && set.is_file() {
        output::note(&format!("note: `{name}` is the built-in set; for the file, write ./{name}"));
    }
    if is_built_in || name != "-" && !set.exists() && !name.contains(['.', '/', '\\']) {
        return DiceSet::built_in(&name).map_err(|error| error.about("no such file"));
    }
    files::read(set, limits::INPUT_MEBIBYTES, read_dice)
}

fn out_of_reach(dice: &[Die], fractions: bool) -> Error {
    if fractions && dice.iter().any(Die::explodes_without_limit) {
        let message = "the exact fractions are out of reach with no `cap` on these explosions";
        return Error::input(message).help(CAP_HELP);
    }
    if fractions {
        return Reach::fractions_refusal();
    }
    Error::input(format!("the exact chances are out of reach, past the solver's limit of a GiB or about {REACH_SECONDS} seconds"))
        .help("use fewer throws, or estimate them with `oddsworks run`")
}

/// Spells a count as `once`, `twice` or `3 times`.
fn times(throws: usize) -> String {
    match throws {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{throws} times"),
    }
}
