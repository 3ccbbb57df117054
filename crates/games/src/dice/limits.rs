//! The stated limits. docs/limits.md lists them.

use oddsworks_core::limits::Limit;

pub const DICE: Limit = Limit::new("the number of dice", 1..=100);
pub const FACES: Limit = Limit::new("the number of faces on a die", 1..=1_000);
pub const THROWS: Limit = Limit::new("count", 1..=1_000);
pub const ROLLS: Limit = Limit::new("rolls", 1..=10_000);
pub const EXPRESSION_LENGTH: Limit =
    Limit::new("the number of characters in an expression", 0..=1_000);
pub const NESTING: Limit = Limit::new("the depth of brackets", 0..=50);
pub const POOL_DICE: Limit = Limit::new("the number of dice in a pool", 0..=1_000);
pub const SIDES: Limit = Limit::new("the number of sides", 1..=1_000_000);
pub const LISTED_FACES: Limit =
    Limit::new("the number of faces that an expression lists", 1..=1_000);
/// Every part of an expression stays within 10 to this power, so that 64 bits hold any `count` of it.
pub const TOTAL_DIGITS: u32 = 15;
pub const CAP: Limit = Limit::new("cap", 0..=1_000);
/// The throws that a reroll, or a chain of explosions with no cap, may take on average.
pub const MAX_ATTEMPTS: usize = 1_000;
pub const SEARCH_DICE: Limit = Limit::new("the number of dice to search for", 3..=12);
pub const SEARCH_SIDES: Limit = Limit::new("sides", 2..=100);
pub const SEARCH_SPACE: Limit = Limit::new("the number of different dice to search", 1..=20_000);
pub const WAGER_OPPONENTS: Limit = Limit::new("opponents", 1..=11);
pub const WAGER_VALUES: Limit = Limit::new("the number of values in --faces", 1..=1_000);
pub const COUNTER_THROWS: Limit = Limit::new("max-count", 1..=100);
pub const BUILD_PLAYERS: Limit = Limit::new("players", 3..=5);

pub const CAP_HELP: &str =
    "limit the explosions with `cap`, like d6!cap20, or leave out --fractions";
