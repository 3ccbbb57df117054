//! A game's description of itself, for reports.

use std::collections::HashMap;

/// How a report describes a game: a sentence, a small table, and fuller names for its subjects.
///
/// ```
/// let about = oddsworks::About::new("Two archers shoot in turn.")
///     .column("archer", ["Ana", "Bo"])
///     .column("arrows", [9, 6])
///     .caption("Ana", "Ana with 9 arrows");
/// ```
#[derive(Debug, Clone)]
pub struct About {
    #[doc(hidden)]
    pub sentence: String,
    #[doc(hidden)]
    pub caveat: Option<String>,
    #[doc(hidden)]
    pub columns: Vec<Column>,
    #[doc(hidden)]
    pub captions: HashMap<String, String>,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub heading: String,
    pub cells: Vec<String>,
}

impl About {
    /// `sentence` opens the experiment in reports, so give it a capital and a full stop.
    pub fn new(sentence: impl Into<String>) -> Self {
        Self {
            sentence: sentence.into(),
            caveat: None,
            columns: Vec::new(),
            captions: HashMap::new(),
        }
    }

    /// Adds a column to the table. The first one names the rows, usually by subject.
    #[must_use]
    pub fn column(mut self, heading: &str, cells: impl IntoIterator<Item: ToString>) -> Self {
        let cells = cells.into_iter().map(|cell| cell.to_string()).collect();
        self.columns.push(Column { heading: heading.into(), cells });
        self
    }

    /// Adds a sentence after the answer, about any uncertainty that its margins leave out.
    #[must_use]
    pub fn caveat(self, sentence: impl Into<String>) -> Self {
        Self { caveat: Some(sentence.into()), ..self }
    }

    /// What sentences and charts call `subject`, where its name in the CSV leaves something out.
    #[must_use]
    pub fn caption(mut self, subject: &str, caption: impl Into<String>) -> Self {
        self.captions.insert(subject.into(), caption.into());
        self
    }
}
