//! The files that a config names, each read once and remembered for the snapshot.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::value::Value;
use crate::error::Result;
use crate::input::Source;
use crate::limits;

pub struct Files {
    /// `None` when reading a snapshot, which must not depend on the disk.
    folder: Option<PathBuf>,
    texts: BTreeMap<String, String>,
}

impl Files {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.into()), texts: BTreeMap::new() }
    }

    pub fn stored(texts: BTreeMap<String, String>) -> Self {
        Self { folder: None, texts }
    }

    pub fn open(&mut self, path: &Value) -> Result<Source> {
        let written = path.text()?;
        if let Some(text) = self.texts.get(written) {
            return Ok(Source::new(written, text));
        }
        let folder =
            self.folder.as_ref().ok_or_else(|| path.error("the snapshot lacks this file"))?;
        let full = folder.join(written);
        let source = path.locate(Source::open(&full, limits::INPUT_MEBIBYTES));
        let source = source.map_err(|error| {
            if full.exists() { error } else { error.help("paths are relative to the config") }
        })?;
        self.texts.insert(written.into(), source.text.clone());
        Ok(source)
    }

    pub fn into_texts(self) -> BTreeMap<String, String> {
        self.texts
    }
}
