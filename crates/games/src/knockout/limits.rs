//! The stated limits. docs/limits.md lists them.

use oddsworks_core::limits::Limit;

pub const PLAYERS: Limit = Limit::new("the number of players", 2..=1_000);
pub const SEAT: Limit = Limit::new("a seat", 1..=1_000);
pub const ATTEMPTS: Limit = Limit::new("the shots behind an uncertain skill", 0..=1_000_000);

pub const MAX_DUELS_A_GAME: f64 = 500_000.0;
pub const MAX_SHOTS_A_DUEL: f64 = 1e10;
