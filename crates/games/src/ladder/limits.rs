//! The stated limits. docs/limits.md lists them.

use std::ops::RangeInclusive;

use oddsworks_core::limits::Limit;

pub const LINES: Limit = Limit::new("lines", 2..=256);
pub const RUNGS: Limit = Limit::new("rungs", 0..=1_000_000);
pub const LADDER_ROWS: Limit = Limit::new("rows", 0..=1_000_000);
pub const MAX_OUTCOME_LINES: usize = 7;
pub const DRAWING_MEBIBYTES: u64 = 128;
pub const TOLERANCE: RangeInclusive<f64> = 1e-9..=0.999;
