//! An error or a warning, for an editor to show.

use oddsworks_core::error::Error;
use serde::Serialize;

use super::input::NAME;
use super::sweep;

#[derive(Serialize)]
pub struct Problem {
    /// The line and the column in the editor, from 1, if it is there. Columns count characters.
    pub place: Option<[usize; 2]>,
    /// The message with its help, and with its place if that is elsewhere.
    pub text: String,
}

impl Problem {
    pub fn of(error: &Error) -> Self {
        match error.place() {
            Some(place) if place.file == NAME => Self {
                place: Some([place.line, place.column]),
                text: error.without_place().to_string(),
            },
            Some(place) if place.file == sweep::NAME => {
                Self { place: None, text: error.without_place().note(sweep::FORMS).to_string() }
            }
            _ => Self { place: None, text: error.to_string() },
        }
    }
}
