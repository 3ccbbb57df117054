//! Intervals, tests and stopping rules, as pure functions. docs/statistics.md states the methods.
//!
//! Transcendental functions come from `libm` and not from the system, so that the digits are the
//! same on every machine.

mod audit;
mod binomial;
mod difference;
mod fit;
mod interval;
mod normal;
mod precision;
mod quantile;
mod student;
mod weighted;

pub use audit::{chance_p_value, holm_rejections, mean_p_value};
pub use difference::{Tested, difference_p_value};
pub use fit::{Measured, mean_of, slope};
pub use interval::{Bounds, Estimate, IntervalCache, Moments, clopper_pearson};
pub use normal::quantile as normal_quantile;
pub use precision::{Look, Sample, Target, share_of_look, trials_for_half_width};
pub use quantile::{quantile_p_value, quantile_ranks};
pub use weighted::Weighted;
