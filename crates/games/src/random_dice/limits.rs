//! The stated limits. docs/limits.md lists them.

use oddsworks_core::limits::Limit;

pub const MAX_DICE: usize = 8;
pub const MAX_PROPER_SIDES: usize = 200;

pub const SIDES: Limit = Limit::new("sides", 1..=1_000);
pub const PROPER_SIDES: Limit =
    Limit::new("the sides of `proper` dice", 1..=MAX_PROPER_SIDES as u64);
pub const SIZE: Limit = Limit::new("size", 2..=MAX_DICE as u64);
