//! One error for all the bad rows of a file.

use crate::error::{Error, Result};

/// Every row, or an error that lists each bad one under its advice.
pub fn all_rows<T>(rows: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut faults = Vec::new();
    let rows = rows.into_iter().flat_map(|row| row.map_err(|fault| faults.push(fault))).collect();
    let [first, _, ..] = &faults[..] else { return faults.pop().map_or(Ok(rows), Err) };
    let mut groups: Vec<(&str, String)> = Vec::new();
    for fault in &faults {
        let (message, help) = fault.message_and_help();
        let help = help.unwrap_or("correct these");
        let place = fault.place().map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
        let line = format!("\n  {}{message}", place.unwrap_or_default());
        match groups.iter_mut().find(|group| group.0 == help) {
            Some((_, lines)) => *lines += &line,
            None => groups.push((help, line)),
        }
    }
    let help = Vec::from_iter(groups.iter().map(|(help, lines)| format!("{help}:{lines}")));
    let error = Error::input(format!("{} rows cannot be read", faults.len())).help(help.join("\n"));
    Err(first.place().cloned().into_iter().fold(error, Error::at))
}
