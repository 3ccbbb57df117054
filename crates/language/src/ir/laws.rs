//! The laws that a program can draw from. Lowering checks their operands, which are doubles.

use oddsworks_core::double::{decode_end, encode};

use super::Double;
use crate::dice::Bounds;

/// A uniform number has 52 bits, so no standard normal or exponential draw is larger than these.
pub const MAX_NORMAL: f64 = 8.6;
pub const MAX_EXPONENTIAL: f64 = 36.8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Law {
    /// `[low, width]`.
    Uniform,
    /// `[mean, sd]`.
    Normal,
    /// `[mean]`.
    Exponential,
    /// `[n, ways, all]`. The chance is a quotient, so that an exact one stays exact.
    Binomial,
    /// `[mean]`.
    Poisson,
}

/// A count with this mean is larger less than once in 10^18 draws, and the simulator stops here.
#[inline(always)]
pub fn max_count(mean: f64) -> f64 {
    mean + 9.0 * mean.sqrt() + 25.0
}

impl Law {
    /// Whether it gives a double, and not a whole number.
    pub fn is_continuous(self) -> bool {
        !matches!(self, Self::Binomial | Self::Poisson)
    }

    /// Bounds on all that the simulator draws.
    pub fn bounds(self, args: &[Bounds]) -> Bounds {
        let times = |scale: Bounds, standard: [f64; 2]| {
            let [min, max] = standard.map(|end| encode(end).into());
            Double::Multiply.bounds(scale, Bounds { min, max })
        };
        let up_to = |max: f64| Bounds::new(0, Bounds::ALL.clamp(max as i128).max(0));
        match self {
            Self::Uniform => Double::Add.bounds(args[0], times(args[1], [0.0, 1.0])),
            Self::Normal => Double::Add.bounds(args[0], times(args[1], [-MAX_NORMAL, MAX_NORMAL])),
            Self::Exponential => times(args[0], [0.0, MAX_EXPONENTIAL]),
            Self::Binomial => up_to(decode_end(args[0].max)),
            Self::Poisson => up_to(max_count(decode_end(args[0].max))),
        }
    }
}
