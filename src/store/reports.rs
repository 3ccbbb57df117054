//! How a folder's reports give way to new ones. Only files that this program wrote are ever
//! replaced or deleted; any other that has a name we need is kept under another.

use std::fs;
use std::path::{Path, PathBuf};

use oddsworks_core::error::{Error, Result};

use super::written::Written;
use super::{Folder, Kind, disk};

const PREVIOUS: &str = "oddsworks-previous-";

/// The earlier reports that a job moved, to be put back if it fails.
#[derive(Default)]
pub struct Retired(Vec<Move>);

struct Move {
    from: PathBuf,
    to: PathBuf,
}

impl Folder {
    /// Refuses a job that would move one of its own `inputs` out of the way, since the same command
    /// would then read a report in its place.
    pub fn check_inputs_are_safe(&self, inputs: &[PathBuf]) -> Result<()> {
        let names = self.kind.reports().into_iter().chain([self.kind.tallies()]);
        let is_input =
            |path: &PathBuf| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
        match names.flat_map(|name| self.places(name)).find(is_input) {
            Some(path) => Err(Error::input(format!(
                "{} is an input of this run, and its output needs that name",
                path.display()
            ))
            .help("rename the file, or choose another folder with --out")),
            None => Ok(()),
        }
    }

    /// Moves earlier reports out of the way, so that an unfinished run cannot be taken for their
    /// author. The other command's page goes beside its CSV, and stays.
    pub fn retire_reports(&self, warn: &mut dyn FnMut(String)) -> Result<Retired> {
        let written = Written::open(self);
        let mut retired = Retired::default();
        for name in self.kind.reports().into_iter().rev().chain([self.kind.page()]) {
            let from = self.path.join(name);
            let to = match written.find(&from).map(|entry| entry.author) {
                None => continue,
                Some(author) if name == Self::PAGE && author != self.kind => {
                    self.path.join(author.page())
                }
                Some(_) => self.previous(name),
            };
            let moved = make_way(&to, &written, warn).and_then(|()| rename(&from, &to));
            moved.inspect_err(|_| self.restore_reports(&retired))?;
            retired.0.push(Move { from, to });
        }
        Ok(retired)
    }

    /// Undoes `retire_reports` after a failure, as far as the disk allows.
    pub fn restore_reports(&self, retired: &Retired) {
        self.discard_partials();
        let written = Written::open(self);
        for Move { from, to } in retired.0.iter().rev() {
            if !is_foreign(from, &written) {
                let _ = disk::rename(to, from);
            }
        }
    }

    /// Moves a user's files from the reports' names now, for a job that will end out of their sight.
    pub fn make_way_for_reports(&self, warn: &mut dyn FnMut(String)) -> Result<()> {
        let written = Written::open(self);
        let mut names = self.kind.reports();
        names.retain(|name| !self.kind.extra_tables().contains(name));
        names.iter().try_for_each(|name| make_way(&self.path.join(name), &written, warn))
    }

    /// Gives the staged reports their names, and drops the earlier ones that they replace.
    pub fn publish_reports(&self, warn: &mut dyn FnMut(String)) -> Result<()> {
        let mut staged = self.kind.reports();
        staged.retain(|name| self.partial(name).exists());
        let mut written = Written::open(self);
        staged.iter().try_for_each(|name| written.add(self, name))?;
        written.save(self)?;
        // A file with the very bytes that are staged is listed by now, and nothing is lost with it.
        staged.iter().try_for_each(|name| make_way(&self.path.join(name), &written, warn))?;
        staged.iter().try_for_each(|name| self.commit(name))?;

        if staged.contains(&Self::PAGE) {
            staged.push(self.kind.page());
            staged.extend(self.kind.extra_tables());
        }
        let earlier = staged.into_iter().map(|name| self.previous(name));
        for path in earlier.filter(|path| written.find(path).is_some()) {
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    /// Everywhere that a report written as `name` may be by now.
    pub(super) fn places(&self, name: &str) -> Vec<PathBuf> {
        let pages = Kind::ALL.map(Kind::page).into_iter().filter(|_| name == Self::PAGE);
        let names = [name].into_iter().chain(pages.map(|page| page as &str));
        names.flat_map(|name| [self.path.join(name), self.previous(name)]).collect()
    }

    fn previous(&self, name: &str) -> PathBuf {
        self.path.join([PREVIOUS, name].concat())
    }
}

fn is_foreign(path: &Path, written: &Written) -> bool {
    fs::symlink_metadata(path).is_ok() && written.find(path).is_none()
}

fn make_way(path: &Path, written: &Written, warn: &mut dyn FnMut(String)) -> Result<()> {
    if is_foreign(path, written) { keep(path, warn) } else { Ok(()) }
}

/// Moves a user's file to the first free name beside it, where its relative links still work:
/// `report.kept-1.html` for `report.html`.
pub fn keep(path: &Path, warn: &mut dyn FnMut(String)) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut names =
        (1u64..).map(|number| path.with_extension(format!("kept-{number}.{extension}")));
    let kept = names.find(|name| fs::symlink_metadata(name).is_err()).expect("a free number");
    rename(path, &kept)?;
    warn(format!(
        "{} was not written by oddsworks, or was changed since; it is moved to {}",
        path.display(),
        kept.display()
    ));
    Ok(())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    disk::rename(from, to).map_err(|cause| Error::io("move", from, cause))
}
