//! What the page holds: a program with its fields, or a config.

use std::collections::BTreeMap;

use oddsworks_core::error::Result;
use oddsworks_core::value::Snapshot;
use serde::{Deserialize, Serialize};

use super::sweep;
use crate::config::Config;
use crate::games::Games;
use crate::odds::Question;

/// What errors and reports call the text in the editor.
pub(super) const NAME: &str = "playground";

#[derive(Default, Deserialize)]
pub struct Input {
    pub text: String,
    /// The files that a config may name, by their paths.
    pub files: BTreeMap<String, String>,
    /// What is typed into the fields of parameters, by their names.
    pub values: BTreeMap<String, String>,
    /// A parameter, and the values that it is swept over.
    pub sweep: Option<(String, String)>,
}

#[derive(Serialize)]
pub struct Outline {
    pub config: bool,
    /// Each parameter's name, with the value that the text gives it.
    pub params: Vec<(String, String)>,
}

impl Input {
    fn is_config(&self) -> bool {
        self.text.lines().any(|line| line.replace([' ', '\t'], "").starts_with("[[experiment"))
    }

    /// It goes by the text alone, so that a wrong value does not take its own field away.
    pub fn outline(&self) -> Result<Outline> {
        if self.is_config() {
            return Ok(Outline { config: true, params: Vec::new() });
        }
        let params = Question::new(&self.text).named(NAME).compile(false)?.params.into_iter();
        let params = params.map(|(name, value)| (name.trim_end_matches("()").into(), value));
        Ok(Outline { config: false, params: params.collect() })
    }

    pub(super) fn question(&self) -> Question {
        let question = Question::new(&self.text).named(NAME).distribution(true);
        self.values.iter().fold(question, |question, (name, value)| question.set(name, value))
    }

    /// One trial of a program, which its fault ends if it has one.
    pub fn trace(&self, seed: u64) -> Result<String> {
        let trace = self.question().seed(seed).trace(None)?;
        Ok(trace.text + &trace.fault.map(|fault| format!("error: {fault}")).unwrap_or_default())
    }

    /// The text itself, or the sweep of its program. A plain program has none.
    pub(super) fn config(&self) -> Result<Option<Config>> {
        let (name, text, files) = match &self.sweep {
            _ if self.is_config() => {
                let mut files = self.files.clone();
                files.retain(|path, _| self.text.contains(path));
                (NAME, self.text.clone(), files)
            }
            Some((name, values)) => {
                let config = sweep::config(name, values, &self.values)?;
                (sweep::NAME, config, [(NAME.into(), self.text.clone())].into())
            }
            None => return Ok(None),
        };
        let snapshot = Snapshot { name: name.into(), text, files, ..Snapshot::default() };
        Games::default().restore(&snapshot).map(Some)
    }
}
