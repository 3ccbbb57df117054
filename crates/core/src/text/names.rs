//! Names: giving them and showing them safely.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

/// The default name at `index`: A, B, ... Z, AA, AB, ...
pub fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => last.to_string(),
        rest => format!("{}{last}", letters(rest - 1)),
    }
}

/// Joins items as "a, b and c", cut short where there are many.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    // This is enough for every key of a game.
    const MAX: usize = 30;
    let mut shown: Vec<String> = items.iter().take(MAX).map(|item| item.as_ref().into()).collect();
    if items.len() > MAX {
        shown.push(format!("{} more", items.len() - MAX));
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

pub fn shortened(text: &str, max: usize) -> Cow<'_, str> {
    if text.chars().nth(max).is_none() {
        return text.into();
    }
    text.chars().take(max - 1).chain(['…']).collect()
}

/// The columns that `text` takes in a terminal.
pub fn width(text: &str) -> usize {
    UnicodeWidthStr::width(text)
}

/// What lies between the commas of `text` that are outside any brackets, trimmed.
pub fn outer_items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_divider = move |character: char| {
        depth += i32::from("{[(".contains(character)) - i32::from("}])".contains(character));
        character == ',' && depth == 0
    };
    text.split(is_divider).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_names_run_like_spreadsheet_columns() {
        assert_eq!([0, 25, 26, 27, 701, 702].map(letters), ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}é"), r"a\u{1b}[2J\n\u{9b}é");
    }
}
