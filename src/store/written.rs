//! Tells the reports that this program wrote from a user's files, by a hidden list of checksums.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use oddsworks_core::error::{Error, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::format::hex;
use super::{Folder, Kind};

const LIST: &str = ".oddsworks-written";

#[derive(Default, Serialize, Deserialize)]
pub struct Written(Vec<Entry>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub author: Kind,
    /// The name that it was written under.
    name: String,
    sha256: String,
}

impl Written {
    /// Where the list is missing or damaged, every file counts as the user's.
    pub fn open(folder: &Folder) -> Self {
        let json = fs::read(folder.path.join(LIST)).unwrap_or_default();
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// Returns `None` unless the file at `path` is ours, and as we wrote it.
    pub fn find(&self, path: &Path) -> Option<&Entry> {
        let sha256 = checksum(path).ok()?;
        self.0.iter().find(|entry| entry.sha256 == sha256)
    }

    /// Lists the file staged as `name`, and forgets earlier ones of that name that are gone.
    pub fn add(&mut self, folder: &Folder, name: &str) -> Result<()> {
        let places = folder.places(name);
        let present: Vec<Entry> =
            places.iter().filter_map(|path| self.find(path)).cloned().collect();
        self.0.retain(|entry| entry.name != name);
        self.0.extend(present);
        let staged = folder.partial(name);
        let sha256 = checksum(&staged).map_err(|cause| Error::io("read", &staged, cause))?;
        self.0.push(Entry { author: folder.kind, name: name.into(), sha256 });
        Ok(())
    }

    /// The list is not synced, since losing it only causes a report to be kept needlessly.
    pub fn save(&self, folder: &Folder) -> Result<()> {
        let json = serde_json::to_vec(self).expect("plain data");
        let written = folder.create_partial(LIST).and_then(|mut file| file.write_all(&json));
        written.map_err(|cause| Error::io("write", &folder.path.join(LIST), cause))?;
        folder.commit(LIST)
    }
}

/// Fails on all but a regular file: a link is the user's, wherever it leads.
fn checksum(path: &Path) -> io::Result<String> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hash = Sha256::new();
    while !reader.fill_buf()?.is_empty() {
        hash.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(hex(hash))
}
