//! Refuses a comma between digits that may be a decimal mark or a thousands mark.

use std::ops::Range;

use oddsworks_core::error::{Error, Result};

use super::Parser;
use crate::lex::Kind;

impl Parser<'_> {
    /// Checks the commas among the `tokens` of one bracket.
    pub(super) fn check_commas(&self, tokens: Range<usize>) -> Result<()> {
        if self.is_die {
            return Ok(());
        }
        let is_chance = self.tokens[..tokens.start]
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|token| token.kind == Kind::Word("chance"));
        let (mut commas, mut depth) = (Vec::new(), 0);
        for position in tokens.clone() {
            match self.tokens[position].kind {
                Kind::Sign("(" | "[" | "{") => depth += 1,
                Kind::Sign(")" | "]" | "}") => depth -= 1,
                Kind::Sign(",") if depth == 0 => commas.push(position),
                _ => {}
            }
        }
        let is_spaced = |&comma: &usize| {
            let next = &self.tokens[comma + 1];
            next.kind == Kind::LineEnd || self.tokens[comma].span.end < next.span.start
        };
        // A comma after the last item parts nothing.
        let is_last = |comma: usize| {
            self.tokens[comma + 1..tokens.end].iter().all(|token| token.kind == Kind::LineEnd)
        };
        let has_spaces = commas.iter().any(|comma| is_spaced(comma) && !is_last(*comma));
        commas.retain(|&comma| self.is_between_digits(comma));
        for run in commas.chunk_by(|comma, next| comma + 2 == *next) {
            let text = |position: usize| self.source(self.tokens[position].span);
            let (first, rest) =
                (text(run[0] - 1), Vec::from_iter(run.iter().map(|it| text(it + 1))));
            let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
            let is_thousands = first.len() <= 3 && rest.iter().all(|group| digits(group) == 3);
            let is_decimal = rest.len() == 1 && !rest[0].contains('.');
            let is_doubtful = rest.iter().any(|group| group.starts_with('0') && digits(group) > 1)
                || has_spaces && (is_thousands || is_decimal)
                || is_chance && is_decimal && (first == "0" || rest[0].ends_with('%'));
            if is_doubtful {
                return Err(self.doubtful_comma(run[0]));
            }
        }
        Ok(())
    }

    pub(super) fn is_between_digits(&self, comma: usize) -> bool {
        let [before, mark, after] = &self.tokens[comma - 1..=comma + 1] else { return false };
        matches!(before.kind, Kind::Number { is_decimal: false, .. })
            && matches!(after.kind, Kind::Number { .. })
            && before.span.end == mark.span.start
            && mark.span.end == after.span.start
    }

    pub(super) fn doubtful_comma(&self, comma: usize) -> Error {
        let [a, b] = [comma - 1, comma + 1].map(|side| self.quote(self.tokens[side].span));
        let one = match b.len() == 3 && a != "0" {
            true => format!("{a}{b}, {a}_{b} or {a}.{b}"),
            false => format!("{a}.{b}"),
        };
        let message = "this comma may be a decimal mark or a thousands mark";
        self.error_at(self.tokens[comma].span.start, message).help(format!(
            "for one number, write {one}\nfor several, put a space after every comma"
        ))
    }
}
