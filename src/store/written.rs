//! Tells the reports that this program wrote from a user's files, by a hidden list of checksums.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::format::hex;
use super::{Folder, Kind};
use crate::error::{Error, Result};
use crate::input::kept::{head, starts_as_report};

const LIST: &str = ".oddsworks-written";

#[derive(Default, Serialize, Deserialize)]
pub struct Written(Vec<Entry>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub author: Kind,
    /// The name that it was written under.
    name: String,
    sha256: String,
    /// Of a `run.json`: its running time, which tells a later run from an edit.
    timing: Option<String>,
}

impl Written {
    /// Release 0.1.0 keeps no list. Where it ran last, the list is drawn up from the files' looks.
    pub fn open(folder: &Folder) -> Result<Self> {
        let listed: Option<Self> = fs::read(folder.path.join(LIST))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        let record = folder.path.join(Folder::RECORD);
        let last_run = timing(&head(&record)).filter(|_| !record.is_symlink());
        let knows_last_run = |written: &Self| {
            last_run.is_none() || written.0.iter().any(|entry| entry.timing == last_run)
        };
        if let Some(written) = listed.filter(knows_last_run) {
            return Ok(written);
        }
        let written = Self::by_looks(folder);
        written.save(folder)?;
        Ok(written)
    }

    fn by_looks(folder: &Folder) -> Self {
        // People derive tables of their own from a CSV, so one counts only beside its run's files.
        let has_record = starts_as_report(&head(&folder.path.join(Folder::RECORD)));
        let ran_here = |kind: &Kind| has_record || folder.path.join(kind.tallies()).exists();
        let tables = Kind::ALL.into_iter().filter(ran_here).map(Kind::csv);
        let names = [Folder::RECORD, Folder::PAGE].into_iter().chain(tables);
        let entries = names.flat_map(|name| {
            folder.places(name).into_iter().filter_map(move |path| Entry::by_looks(&path, name))
        });
        Self(entries.collect())
    }

    /// `None` unless the file at `path` is ours, and as we wrote it.
    pub fn find(&self, path: &Path) -> Option<&Entry> {
        let sha256 = Scan::of(path).ok()?.sha256;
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
        let Scan { sha256, .. } =
            Scan::of(&staged).map_err(|cause| Error::io("read", &staged, cause))?;
        let timing = timing(&head(&staged));
        self.0.push(Entry { author: folder.kind, name: name.into(), sha256, timing });
        Ok(())
    }

    /// It is not synced: losing it costs no more than a report that is kept needlessly.
    pub fn save(&self, folder: &Folder) -> Result<()> {
        let json = serde_json::to_vec(self).expect("plain data");
        let written = folder.create_partial(LIST).and_then(|mut file| file.write_all(&json));
        written.map_err(|cause| Error::io("write", &folder.path.join(LIST), cause))?;
        folder.commit(LIST)
    }
}

impl Entry {
    fn by_looks(path: &Path, name: &str) -> Option<Self> {
        let head = Some(head(path)).filter(|head| starts_as_report(head))?;
        let Scan { sha256, last_line } = Scan::of(path).ok()?;
        let last_line = String::from_utf8(last_line).ok()?;
        let commas = |line: &str| line.matches(',').count();
        let ends_as_report = match name {
            Folder::PAGE => last_line.ends_with("</html>"),
            Folder::RECORD => last_line == "}\n",
            _ => commas(&last_line) >= commas(head.lines().next()?) && !last_line.ends_with("\r\n"),
        };
        // A page names its own CSV before it quotes anything from the user.
        let mentioned = |kind: &Kind| head.find(kind.csv()).unwrap_or(usize::MAX);
        let author = Kind::ALL.into_iter().min_by_key(mentioned)?;
        ends_as_report.then(|| Self { author, name: name.into(), sha256, timing: timing(&head) })
    }
}

fn timing(head: &str) -> Option<String> {
    let line = head.lines().find(|line| line.starts_with("    \"seconds\": "))?;
    (head.starts_with('{') && starts_as_report(head)).then(|| line.trim().into())
}

struct Scan {
    sha256: String,
    last_line: Vec<u8>,
}

impl Scan {
    /// Fails on all but a regular file: a link is the user's, wherever it leads.
    fn of(path: &Path) -> io::Result<Self> {
        const LONGEST_LINE: u64 = 1 << 23;
        if !fs::symlink_metadata(path)?.is_file() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hash = Sha256::new();
        let mut last_line = Vec::new();
        while !reader.fill_buf()?.is_empty() {
            last_line.clear();
            io::Read::take(&mut reader, LONGEST_LINE).read_until(b'\n', &mut last_line)?;
            hash.update(&last_line);
        }
        Ok(Self { sha256: hex(hash), last_line })
    }
}
