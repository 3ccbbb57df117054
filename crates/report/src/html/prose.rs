//! Sentences on the page.

use maud::{Markup, html};
use oddsworks_core::text::{printable, shortened};

const MAX_CHARACTERS: usize = 2_000;

/// What a terminal shows between backticks is set as code. One inside a word is part of a name.
pub fn prose(sentence: &str) -> Markup {
    let text = printable(&shortened(sentence, MAX_CHARACTERS)).into_owned();
    let mut pieces = Vec::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once('`') {
        match after.split_once('`').filter(|_| !before.ends_with(char::is_alphanumeric)) {
            Some((code, after)) => {
                pieces.push(html! { (before) code { (code) } });
                rest = after;
            }
            None => {
                pieces.push(html! { (before) "`" });
                rest = after;
            }
        }
    }
    html! { @for piece in pieces { (piece) } (rest) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_escaped_and_a_name_keeps_its_backtick() {
        let page = prose("O`Neil and D`Arcy have `a<b`, and `").into_string();
        assert_eq!(page, "O`Neil and D`Arcy have <code>a&lt;b</code>, and `");
    }
}
