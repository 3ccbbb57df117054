//! Where and why an experiment stopped.

use serde::{Deserialize, Serialize};

use super::Settings;

/// Why an experiment ended when it did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StoppedBy {
    /// It played the trials asked for.
    Trials,
    /// Every row that the target applies to met `half_width`.
    HalfWidth,
    /// It ran out of trials before it met its target.
    Cap,
    /// Every such row met `relative_error` or `half_width`, and some only the first.
    RelativeError,
    /// It is the point that `choose` chose.
    Chosen,
    /// Under `choose`, it could no longer beat the leading point by more than `within`.
    Dropped,
    /// `seek` found its crossing, and the rows are those at the solution.
    Found,
}

impl StoppedBy {
    #[doc(hidden)]
    pub fn word(self) -> &'static str {
        match self {
            Self::Trials => "trials",
            Self::HalfWidth => "half_width",
            Self::RelativeError => "relative_error",
            Self::Cap => "cap",
            Self::Chosen => "chosen",
            Self::Dropped => "dropped",
            Self::Found => "found",
        }
    }
}

/// Why an experiment ended at its cap.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shortfall {
    /// The row that is furthest from the target.
    pub row: usize,
    /// A cap that would very likely do. There is none for a row that may be 0.
    pub trials: Option<u64>,
}

/// Where and why an experiment stopped. The tallies file stores it as it is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub trials: u64,
    /// The error rate of each interval at the last look.
    pub error_rate: f64,
    pub stopped_by: StoppedBy,
    pub shortfall: Option<Shortfall>,
}

impl Ending {
    /// The end of a run of fixed length.
    pub fn after(trials: u64, settings: &Settings) -> Self {
        Self {
            trials,
            error_rate: settings.error_rate(),
            stopped_by: StoppedBy::Trials,
            shortfall: None,
        }
    }
}
