//! The stated limits. docs/limits.md lists them.

use oddsworks_core::limits::Limit;

pub const DICE: Limit = Limit::new("the number of dice", 1..=100);
pub const FACES: Limit = Limit::new("the number of faces on a die", 1..=1_000);
pub const THROWS: Limit = Limit::new("count", 1..=1_000);
pub const ROLLS: Limit = Limit::new("rolls", 1..=10_000);
pub const SEARCH_DICE: Limit = Limit::new("the number of dice to search for", 3..=12);
pub const SEARCH_SIDES: Limit = Limit::new("sides", 2..=100);
pub const SEARCH_SPACE: Limit = Limit::new("the number of different dice to search", 1..=20_000);
pub const WAGER_OPPONENTS: Limit = Limit::new("opponents", 1..=11);
pub const WAGER_VALUES: Limit = Limit::new("the number of values in --faces", 1..=1_000);
pub const COUNTER_THROWS: Limit = Limit::new("max-count", 1..=100);
pub const BUILD_PLAYERS: Limit = Limit::new("players", 3..=5);

pub const CAP_HELP: &str =
    "limit the explosions with `cap`, like d6!cap20, or leave out --fractions";
