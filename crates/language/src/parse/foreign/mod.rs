//! Recognises the spellings of other dice rollers, so that the error can suggest ours. None of them
//! is the start of anything that the parser accepts.

mod modifiers;
mod phrases;

use super::cursor::Cursor;
pub use modifiers::check_modifier;
use oddsworks_core::error::Error;
pub use phrases::check_phrase;

const ADVANTAGE: &str = "for advantage, write 2d20kh1\nfor disadvantage, write 2d20kl1";
pub const COMPUTED_DICE: &str =
    "a roll or a sum as the number of dice or of sides is not supported";

/// What may stand where an operator should: its start, what is wrong, and what to do.
const STRAYS: &[(&str, &str, &str)] = &[
    ("adv", "a word for advantage is not supported", ADVANTAGE),
    ("dis", "a word for disadvantage is not supported", ADVANTAGE),
    ("[", "labels are not supported", "leave it out; a config or a dice file can name the die"),
    ("#", "comments and repeats are not supported", "leave it out; `count` adds several throws"),
    ("x", "`x` for a product or a repeat is not supported", "to multiply, write *"),
    (
        "@",
        "variables and positions are not supported",
        "write a number, or keep dice with kh or kl",
    ),
    ("%", "remainders are not supported", "list the faces instead, like d{0,1,2}"),
    ("^", "powers are not supported", "list the faces instead, like d{1,4,9}"),
    ("!=", "`!=` is not supported", "for \"not equal\", write 1 - (d6 = 6)"),
    ("d(", COMPUTED_DICE, "write whole numbers, like 3d6"),
];

/// The error for text that the parser did not expect, if another roller would have.
pub fn stray(cursor: Cursor) -> Option<Error> {
    let mut after = cursor;
    if after.eat("d") && after.has_digit() && cursor.before().trim_end().ends_with(')') {
        return Some(cursor.error(COMPUTED_DICE).help("write whole numbers, like 3d6"));
    }
    let mut after = cursor;
    // German rollers write `2W6`, and Swedish ones `2T6`.
    if (after.eat("w") || after.eat("t")) && after.has_digit() {
        return Some(suggest_spelling(cursor, after, "d"));
    }
    let (_, message, help) = STRAYS.iter().find(|(start, ..)| { cursor }.eat(start))?;
    Some(cursor.error(message).help(help))
}

/// The whole line, with `ours` in place of the text from `start` to `end`.
fn rewritten(start: Cursor, end: Cursor, ours: &str) -> String {
    let gap = &end.before()[end.before().trim_end().len()..];
    let before = start.before().rsplit('\n').next().unwrap_or_default();
    format!("{before}{ours}{gap}{}", end.rest().lines().next().unwrap_or_default()).trim().into()
}

/// Refuses the text from `start` to `end`, for which we write `ours`.
fn suggest_spelling(start: Cursor, end: Cursor, ours: &str) -> Error {
    start
        .error(format!("`{}` is another dice roller's spelling", start.up_to(&end)))
        .help(format!("write {}", rewritten(start, end, ours)))
}

/// Like `suggest_spelling`, but for a sum or a quotient, which needs brackets inside a longer expression.
fn suggest_term(start: Cursor, end: Cursor, ours: &str) -> Error {
    let is_whole = start.before().trim().is_empty() && end.peek().is_none();
    suggest_spelling(start, end, &if is_whole { ours.into() } else { format!("({ours})") })
}

#[cfg(test)]
mod tests;
