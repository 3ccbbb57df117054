//! Names: giving them, matching them and showing them safely.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Result};
use crate::limits;

/// The names taken so far.
#[derive(Default)]
pub struct Names(HashSet<Arc<str>>);

impl Names {
    pub fn add(&mut self, name: &str) -> Result<Arc<str>> {
        let name: Arc<str> = name.trim().into();
        limits::NAME_LENGTH.check(name.chars().count())?;
        if !self.0.insert(name.clone()) {
            return Err(Error::input(format!("the name `{name}` is used twice"))
                .help("give each a name of its own"));
        }
        Ok(name)
    }
}

/// The default name at `index`: A, B, ... Z, AA, AB, ...
pub fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => last.to_string(),
        rest => format!("{}{last}", letters(rest - 1)),
    }
}

/// The position of `given` among `options`, in any case, or an error that suggests the nearest.
pub fn choose(what: &str, given: &str, options: &[impl AsRef<str>]) -> Result<usize> {
    let options: Vec<&str> = options.iter().map(AsRef::as_ref).collect();
    let given = given.trim();
    if let Some(index) = options.iter().position(|&option| option == given) {
        return Ok(index);
    }
    let folded = shortened(given, 250).to_lowercase();
    let distances: Vec<usize> = options
        .iter()
        .map(|option| strsim::osa_distance(&folded, &option.to_lowercase()))
        .collect();
    let mut by_distance: Vec<usize> = (0..options.len()).collect();
    by_distance.sort_by_key(|&index| distances[index]);
    let choices = format!("the choices are {}", listed(&options));
    let help = match by_distance[..] {
        [nearest, next, ..] if distances[nearest] == 0 && distances[next] == 0 => choices,
        [nearest, ..] if distances[nearest] == 0 => return Ok(nearest),
        [nearest, ..] if distances[nearest] <= (folded.chars().count() + 1) / 3 => {
            format!("did you mean `{}`? ({choices})", options[nearest])
        }
        _ => choices,
    };
    Err(Error::input(format!("unknown {what} `{}`", shortened(given, 60))).help(help))
}

/// "a, b and c", cut short where there are many.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    const MOST: usize = 20;
    let mut shown: Vec<String> = items.iter().take(MOST).map(|item| item.as_ref().into()).collect();
    if items.len() > MOST {
        shown.push(format!("{} more", items.len() - MOST));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// `text` with everything that a terminal would act on spelt out as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

/// The columns that `text` takes in a terminal.
pub fn width(text: &str) -> usize {
    UnicodeWidthStr::width(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_names_run_like_spreadsheet_columns() {
        assert_eq!([0, 25, 26, 27, 701, 702].map(letters), ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }

    #[test]
    fn a_choice_ignores_case_unless_case_tells_options_apart() {
        assert_eq!(choose("set", "GRIME", &["efron", "grime"]).unwrap(), 1);
        assert_eq!(choose("die", "Red", &["red", "Red"]).unwrap(), 1);
        assert!(choose("die", "RED", &["red", "Red"]).is_err());
        let error = choose("set", "grmie", &["efron", "grime"]).unwrap_err();
        assert!(error.to_string().contains("did you mean `grime`"));
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}é"), r"a\u{1b}[2J\n\u{9b}é");
    }
}
