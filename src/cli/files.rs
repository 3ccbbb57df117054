//! The files that the question commands read.

use std::path::Path;

use oddsworks_core::error::Result;
use oddsworks_core::input::Source;

use super::output;

/// Reads the file at `path`, or standard input for `-`, and prints the reader's notes.
pub fn read<T>(path: &Path, mebibytes: u64, reader: impl Fn(&Source) -> Result<T>) -> Result<T> {
    let source = match path.to_str() {
        Some("-") => Source::read("standard input".into(), std::io::stdin(), mebibytes)?,
        _ => Source::open(path, mebibytes)?,
    };
    let read = reader(&source);
    source.take_notes().iter().for_each(|note| output::note(&format!("note: {note}")));
    read
}

/// The file that `words` name, where a list of two or more was expected.
pub fn named_by(words: &[String]) -> Option<&Path> {
    let [word] = words else { return None };
    let path = Path::new(word);
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    let looks_like_one = ending.starts_with(char::is_alphabetic) && !word.contains([',', '=']);
    (word == "-" || looks_like_one || path.exists()).then_some(path)
}
