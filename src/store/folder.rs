//! An output folder, held by one run at a time. Every file in it changes by atomic replace.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use oddsworks_core::engine::Ledger;
use oddsworks_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use super::disk;
use super::format::{self, Manifest};

const LOCK: &str = ".oddsworks-lock";
const PARTIAL: &str = ".oddsworks-partial-";

/// Which command's files these are. Both kinds can share a folder.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Run,
    Converge,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Run, Self::Converge];

    pub fn tallies(self) -> &'static str {
        match self {
            Self::Run => "run.tallies",
            Self::Converge => "converge.tallies",
        }
    }

    pub fn csv(self) -> &'static str {
        match self {
            Self::Run => "estimates.csv",
            Self::Converge => "convergence.csv",
        }
    }

    /// Where its page goes when the other command needs `report.html`.
    pub(super) fn page(self) -> &'static str {
        match self {
            Self::Run => "estimates.html",
            Self::Converge => "convergence.html",
        }
    }

    /// The CSV is last, so that once it is there the others are too.
    pub(super) fn reports(self) -> Vec<&'static str> {
        [&[Folder::RECORD, Folder::PAGE], self.extra_tables(), &[self.csv()]].concat()
    }

    /// The CSVs that only some configs have.
    pub(super) fn extra_tables(self) -> &'static [&'static str] {
        match self {
            Self::Run => &[Folder::DIFFERENCES, Folder::SOLUTIONS],
            Self::Converge => &[],
        }
    }
}

pub struct Folder {
    pub path: PathBuf,
    pub kind: Kind,
    pub lock_warning: Option<String>,
    /// The system releases the lock when the process ends, however it ends.
    lock: File,
}

impl Drop for Folder {
    /// A process that was forked meanwhile shares the lock, so closing the file would not free it.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}

impl Folder {
    pub const RECORD: &str = "run.json";
    pub const PAGE: &str = "report.html";
    pub const DIFFERENCES: &str = "differences.csv";
    pub const SOLUTIONS: &str = "solutions.csv";

    /// Creates the folder if need be, locks it and makes sure that it can be written to.
    pub fn open(path: &Path, kind: Kind) -> Result<Self> {
        let unwritable = |cause: io::Error| {
            Error::io("write to the folder", path, cause).help("choose another with --out")
        };
        fs::create_dir_all(path).map_err(unwritable)?;
        let lock = disk::open_to_lock(&path.join(LOCK)).map_err(unwritable)?;
        let lock_warning = match lock.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => {
                return Err(Error::failed(format!("{} is in use by another run", path.display()))
                    .caused_by(path, io::ErrorKind::ResourceBusy.into())
                    .help("wait for it to end, or choose another folder with --out"));
            }
            // Some cluster file systems have no locks.
            Err(TryLockError::Error(cause)) => Some(format!(
                "{} cannot be locked ({cause}), so start no other run there until this one ends",
                path.display()
            )),
        };
        let folder = Self { path: path.into(), kind, lock_warning, lock };
        let probed =
            folder.create_partial(kind.tallies()).and_then(|mut file| file.write_all(b"probe"));
        folder.discard_partials();
        probed.map_err(unwritable)?;
        match kind.reports().into_iter().find(|name| path.join(name).is_dir()) {
            Some(name) => {
                Err(Error::io("write", &path.join(name), io::ErrorKind::IsADirectory.into()))
            }
            None => Ok(folder),
        }
    }

    /// Returns `stem-1` in `parent`, or the first such name that is free.
    pub fn unused_name(parent: &Path, stem: &str) -> PathBuf {
        let mut candidates = (1u64..).map(|number| parent.join(format!("{stem}-{number}")));
        candidates.find(|path| fs::symlink_metadata(path).is_err()).expect("a free number")
    }

    pub fn save(&self, manifest: &Manifest, ledger: &Ledger) -> Result<()> {
        self.stage(self.kind.tallies(), |out| format::write(out, manifest, ledger))?;
        self.commit(self.kind.tallies())
    }

    /// Writes the file `name` under a hidden name.
    pub fn stage(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let attempt = || {
            let mut out = BufWriter::with_capacity(1 << 16, self.create_partial(name)?);
            write(&mut out)?;
            out.flush()?;
            disk::sync(out.get_ref())
        };
        attempt().map_err(|cause| Error::io("write", &self.path.join(name), cause))
    }

    /// Whatever has the hidden name goes first, so that nothing is written through a link.
    pub(super) fn create_partial(&self, name: &str) -> io::Result<File> {
        let _ = fs::remove_file(self.partial(name));
        File::create_new(self.partial(name))
    }

    pub(super) fn discard_partials(&self) {
        for name in self.kind.reports().into_iter().chain([self.kind.tallies()]) {
            let _ = fs::remove_file(self.partial(name));
        }
    }

    pub(super) fn commit(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        disk::rename(&self.partial(name), &path).map_err(|cause| Error::io("write", &path, cause))
    }

    pub(super) fn partial(&self, name: &str) -> PathBuf {
        self.path.join([PARTIAL, name].concat())
    }
}
