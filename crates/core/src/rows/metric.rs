//! What a game can measure, and what reports may say about it.

/// Something that a game can measure: a chance or a mean, with one row or many.
#[derive(Debug, Clone, Copy)]
pub struct Metric {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub is_mean: bool,
    #[doc(hidden)]
    pub meaning: &'static str,
    #[doc(hidden)]
    pub is_default: bool,
    #[doc(hidden)]
    pub subject: &'static str,
    #[doc(hidden)]
    pub target: &'static str,
    #[doc(hidden)]
    pub relation: &'static str,
    #[doc(hidden)]
    pub verb: Option<&'static str>,
    #[doc(hidden)]
    pub is_unranked: bool,
    #[doc(hidden)]
    pub has_range: bool,
    #[doc(hidden)]
    pub derivative_by: Option<&'static str>,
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
            verb: None,
            is_unranked: false,
            has_range: false,
            derivative_by: None,
        }
    }

    /// The mean of a whole number. `meaning` follows "the" in captions: "number of turns in a game".
    /// A config may also ask for its distribution, as `NAME_exactly`, `NAME_at_least` and
    /// `NAME_quantile`.
    pub const fn mean(name: &'static str, meaning: &'static str) -> Self {
        Self { is_mean: true, ..Self::chance(name, meaning) }
    }

    /// Measures it when a config names no `metrics`. If no metric is marked so, all are measured.
    #[must_use]
    pub const fn by_default(self) -> Self {
        Self { is_default: true, ..self }
    }

    /// Says what its subjects and its targets are, for the axes of charts: "player", "place".
    #[must_use]
    pub const fn axes(self, subject: &'static str, target: &'static str) -> Self {
        Self { subject, target, ..self }
    }

    /// Says what the subject of a chance does, for sentences such as "Ana is likeliest to win". It
    /// follows "to", and a target follows it: "win", "beat", "finish in place". Without it,
    /// sentences go by the meaning.
    #[must_use]
    pub const fn verb(self, verb: &'static str) -> Self {
        Self { verb: Some(verb), ..self }
    }

    /// Says that its rows answer separate questions, so that reports state each and compare none.
    #[must_use]
    pub const fn unranked(self) -> Self {
        Self { is_unranked: true, ..self }
    }

    /// Says that the chance may itself be uncertain, which gives it the metric `NAME_range`.
    #[doc(hidden)]
    #[must_use]
    pub const fn with_range(self) -> Self {
        Self { has_range: true, ..self }
    }

    /// Says that the mean is the derivative of each subject's chance by this chance of each
    /// target's. It then has no distribution.
    #[doc(hidden)]
    #[must_use]
    pub const fn derivative_by(self, chance: &'static str) -> Self {
        Self { derivative_by: Some(chance), ..self }
    }

    pub(crate) fn has_distribution(&self) -> bool {
        self.is_mean && self.derivative_by.is_none()
    }

    /// Sets the sign between a subject and a target in a chart's labels. The default is an arrow.
    #[must_use]
    pub const fn relation(self, relation: &'static str) -> Self {
        Self { relation, ..self }
    }
}
