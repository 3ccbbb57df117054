//! What a game can measure, and what reports may say about it.

use super::Kind;

/// Something that a game can measure: a chance or a mean, with one row or many.
#[derive(Debug, Clone, Copy)]
pub struct Metric {
    pub(crate) name: &'static str,
    pub(crate) is_mean: bool,
    pub(crate) meaning: &'static str,
    pub(crate) is_default: bool,
    pub(crate) subject: &'static str,
    pub(crate) target: &'static str,
    pub(crate) relation: &'static str,
}

impl Metric {
    /// The chance of an event. `meaning` follows "the" in captions: "chance that the player wins".
    pub const fn chance(name: &'static str, meaning: &'static str) -> Self {
        Self {
            name,
            is_mean: false,
            meaning,
            is_default: false,
            subject: "subject",
            target: "target",
            relation: "→",
        }
    }

    /// The mean of a whole number. `meaning` follows "the" in captions: "number of turns in a game".
    pub const fn mean(name: &'static str, meaning: &'static str) -> Self {
        Self { is_mean: true, ..Self::chance(name, meaning) }
    }

    /// Measures it when a config names no `metrics`.
    #[must_use]
    pub const fn by_default(self) -> Self {
        Self { is_default: true, ..self }
    }

    /// Says what its subjects and its targets are, for the axes of charts: "player", "place".
    #[must_use]
    pub const fn axes(self, subject: &'static str, target: &'static str) -> Self {
        Self { subject, target, ..self }
    }

    /// Sets the sign between a subject and a target in a chart's labels. The default is an arrow.
    #[must_use]
    pub const fn relation(self, relation: &'static str) -> Self {
        Self { relation, ..self }
    }
}

/// Where the values of a mean can lie. Intervals and the audit need that at few trials.
#[derive(Debug, Clone)]
pub struct Spread {
    least: i128,
    most: Option<i128>,
    scale: f64,
}

impl Spread {
    /// A value that is never below `least` or above `most`.
    pub fn between(least: i128, most: i128) -> Self {
        Self { least, most: Some(most), scale: most.abs_diff(least) as f64 }
    }

    /// A value with no upper bound. `scale` is roughly how far one trial can land from the mean:
    /// for a waiting time, a few times its mean.
    pub fn upward(least: i128, scale: f64) -> Self {
        Self { least, most: None, scale }
    }

    pub(super) fn kind(&self) -> Kind {
        let most = self.most.map_or(f64::INFINITY, |most| most as f64);
        Kind::Mean { scale: self.scale, least: self.least as f64, most }
    }
}
