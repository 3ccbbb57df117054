//! What all the values of a config share: the files that it names, and what was read from them.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};
use crate::input::Source;
use crate::limits;

#[derive(Debug, Default)]
pub struct Inputs {
    /// It is `None` when reading a snapshot, which must not depend on the disk.
    folder: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// The text of each file, by the path written in the config.
    texts: BTreeMap<String, String>,
    /// The parsed values, by their type and what they were read from.
    readings: HashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>,
    notes: Vec<String>,
    warnings: Vec<Error>,
    noted: HashSet<String>,
}

impl Inputs {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    pub fn stored(texts: BTreeMap<String, String>) -> Self {
        Self { folder: None, state: State { texts, ..State::default() }.into() }
    }

    /// Each file is read from the disk once, and remembered for the snapshot.
    pub fn open(&self, written: &str) -> Result<Source> {
        if let Some(text) = self.text_of(written) {
            return Ok(Source::new(written, &text));
        }
        let unstored = || {
            let help = "write what it holds into the config";
            Error::input(format!("there is no file `{written}` here")).help(help)
        };
        let path = self.folder.as_ref().ok_or_else(unstored)?.join(written);
        let source = Source::open(&path, limits::INPUT_MEBIBYTES).map_err(|error| {
            if path.exists() { error } else { error.help("paths are relative to the config") }
        })?;
        self.state().texts.insert(written.into(), source.text.to_string());
        Ok(source)
    }

    pub fn text_of(&self, written: &str) -> Option<String> {
        self.state().texts.get(written).cloned()
    }

    /// Calls `read` the first time that a `T` is asked for under `origin`, and caches the result.
    pub fn cached<T: Clone + Send + Sync + 'static>(
        &self,
        origin: String,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let key = (TypeId::of::<T>(), origin);
        if let Some(known) = self.state().readings.get(&key).and_then(|any| any.downcast_ref()) {
            return Ok(T::clone(known));
        }
        let reading = read()?;
        self.state().readings.insert(key, Arc::new(reading.clone()));
        Ok(reading)
    }

    /// Every point of a sweep leaves the same notes, and each is kept once.
    pub fn keep_notes(&self, source: &Source) {
        let mut state = self.state();
        for note in source.take_notes() {
            if state.noted.insert(note.clone()) {
                state.notes.push(note);
            }
        }
    }

    pub fn warn(&self, warning: &Error) {
        let mut state = self.state();
        if state.noted.insert(warning.on_one_line()) {
            state.warnings.push(warning.clone());
        }
    }

    pub fn warnings(&self) -> Vec<Error> {
        self.state().warnings.clone()
    }

    pub fn notes(&self) -> Vec<String> {
        self.state().notes.clone()
    }

    /// The paths that the files were read from.
    pub fn paths(&self) -> Vec<PathBuf> {
        let in_folder = |written: &String| Some(self.folder.as_ref()?.join(written));
        self.state().texts.keys().filter_map(in_folder).collect()
    }

    pub fn texts(&self) -> BTreeMap<String, String> {
        self.state().texts.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
