//! The stated limits. docs/limits.md lists them.

use crate::limits::Limit;

pub const PLAYERS: Limit = Limit::new("the number of players", 2..=1_000);
