//! A config as text, which travels with its counts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Everything a config was read from, so that it can be read again anywhere.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub name: String,
    pub text: String,
    /// The text of each file, by the path written in the config.
    pub files: BTreeMap<String, String>,
    pub overrides: Overrides,
    /// The migration from format 1 sets this, and nothing else reads it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub implied_cap: Option<usize>,
}

impl Snapshot {
    /// Whether a program made the experiments, and there is no text to read again.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

/// Flags that take the place of the config's values, swept ones too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub trials: Option<u64>,
}
