//! A user's file that had a report's name: where it is kept, and how it is found again.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

const HEAD_BYTES: u64 = 1 << 16;

/// `report.kept-1.html` for `report.html`. It stays in its folder, so relative links still work.
pub fn kept_name(path: &Path, number: u64) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    path.with_extension(format!("kept-{number}.{extension}"))
}

/// The file that the user means by `path`, if it was moved to make way for a report.
/// No report is ever a valid input, so this cannot hide a file that could have been meant.
pub fn kept_in_place_of(path: &Path) -> Option<PathBuf> {
    let path = fs::read_link(path).map_or(path.into(), |target| path.with_file_name(target));
    let kept: Vec<PathBuf> =
        (1..).map(|number| kept_name(&path, number)).take_while(|kept| kept.exists()).collect();
    let latest = kept.into_iter().rfind(|kept| !starts_as_report(&head(kept)))?;
    (!path.exists() || starts_as_report(&head(&path))).then_some(latest)
}

/// The start of a regular file, or nothing.
pub fn head(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Whether any release could have written a CSV, a page or a `run.json` that starts so.
pub fn starts_as_report(head: &str) -> bool {
    head.starts_with("experiment,game,metric,subject,target,trials,")
        || head.starts_with("{\n  \"program\": \"oddsworks\",\n  \"version\": ")
        || head.starts_with("<!DOCTYPE html>") && head.contains("<title>oddsworks: ")
}
