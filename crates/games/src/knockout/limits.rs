//! The stated limits. docs/limits.md lists them.

use oddsworks_core::limits::Limit;

pub const PLAYERS: Limit = Limit::new("the number of players", 2..=1_000);
pub const SEAT: Limit = Limit::new("a seat", 1..=1_000);
pub const ATTEMPTS: Limit = Limit::new("the shots behind an uncertain skill", 0..=1_000_000);

pub const MAX_DUELS_A_GAME: f64 = 500_000.0;
pub const MAX_SHOTS_A_DUEL: f64 = 1e10;
pub const MAX_TILTED_SHOTS: i64 = 100_000_000;

pub const SENSITIVE_PLAYERS: Limit = Limit::new("the number of players for `sensitivity`", 2..=250);
pub const MIN_SENSITIVE_CHANCE: f64 = 0.0001;
