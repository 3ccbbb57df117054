//! An error or a warning, for an editor to show.

use oddsworks_core::error::Error;
use serde::Serialize;

use super::input::NAME;

#[derive(Serialize)]
pub struct Problem {
    /// The line and the column in the editor, from 1, if it is there. Columns count characters.
    pub place: Option<[usize; 2]>,
    /// The message with its help, and with its place if that is elsewhere.
    pub text: String,
}

impl Problem {
    pub fn of(error: &Error) -> Self {
        match error.place().filter(|place| place.file == NAME) {
            Some(place) => Self {
                place: Some([place.line, place.column]),
                text: error.without_place().to_string(),
            },
            None => Self { place: None, text: error.to_string() },
        }
    }
}
