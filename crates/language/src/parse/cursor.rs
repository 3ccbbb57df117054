//! Reads the characters of a program or a die, and moves past the spaces between them.

use std::fmt::Display;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::limits::Limit;
use oddsworks_core::text::shortened;

use crate::Text;
use crate::limits::TOTAL_DIGITS;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a Text,
    rest: &'a str,
    pub spacing: Spacing,
}

/// What the cursor moves past by itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spacing {
    /// Nothing, as in a program's pool.
    None,
    /// Spaces and a comment, up to the end of the line.
    Line,
    /// Line breaks too, as in brackets.
    Lines,
    /// Spaces and line breaks, even inside a word, as in a die.
    Anywhere,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    AtLeast,
    AtMost,
    Above,
    Below,
    Equal,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a Text, spacing: Spacing) -> Self {
        Self { text, rest: &text.text, spacing }.skip(0)
    }

    pub fn spaced(self, spacing: Spacing) -> Self {
        Self { spacing, ..self }.skip(0)
    }

    pub fn moved_to(self, offset: usize) -> Self {
        Self { rest: &self.text.text[offset..], ..self }.skip(0)
    }

    pub fn offset(&self) -> usize {
        self.text.text.len() - self.rest.len()
    }

    /// An error that points at the next character.
    pub fn error(&self, message: impl Display) -> Error {
        self.point_at(Error::input(message))
    }

    pub fn point_at(&self, error: Error) -> Error {
        error.at((self.text.place)(self.offset()))
    }

    pub fn expected(&self, what: &str) -> Error {
        let is_die = self.spacing == Spacing::Anywhere;
        match (self.rest.chars().next(), self.word()) {
            (None, _) if is_die => self.error(format!("expected {what}, but the expression ends")),
            (None | Some('\n'), _) => self.error(format!("expected {what}, but the line ends")),
            (Some(found), word) if is_die || word.is_empty() => {
                self.error(format!("expected {what}, not `{found}`"))
            }
            (_, word) => self.error(format!("expected {what}, not `{}`", shortened(word, 40))),
        }
    }

    pub fn text_up_to(&self, later: &Self) -> &'a str {
        &self.rest[..self.rest.len() - later.rest.len()]
    }

    /// The text from here to `later`, to quote.
    pub fn up_to(&self, later: &Self) -> String {
        shortened(self.text_up_to(later).trim_end(), 40).into()
    }

    pub fn before(&self) -> &'a str {
        &self.text.text[..self.offset()]
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// A cursor past this many bytes, and any spaces after them.
    pub fn skip(&self, bytes: usize) -> Self {
        let mut rest = &self.rest[bytes..];
        let is_blank = |c: char| {
            c.is_whitespace() && (c != '\n' || self.spacing > Spacing::Line) || c == '\u{200b}'
        };
        if self.spacing == Spacing::None {
            return Self { rest, ..*self };
        }
        loop {
            rest = rest.trim_start_matches(is_blank);
            if self.spacing == Spacing::Anywhere || !rest.starts_with('#') {
                break;
            }
            rest = rest.trim_start_matches(|c| c != '\n');
        }
        Self { rest, ..*self }
    }

    pub fn skip_lines(&mut self) {
        *self = Self { spacing: self.spacing, ..self.spaced(Spacing::Lines) };
    }

    /// The name that comes next. It is empty if none does.
    pub fn word(&self) -> &'a str {
        let word = self.rest.split(|c: char| !c.is_alphanumeric() && c != '_').next();
        word.filter(|word| !word.starts_with(char::is_numeric)).unwrap_or_default()
    }

    /// Moves past `word`, if it is the next name.
    pub fn keyword(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| *self = self.skip(word.len())).is_some()
    }

    pub fn keyword_on_any_line(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        ahead.skip_lines();
        ahead.keyword(word).then(|| *self = ahead).is_some()
    }

    /// Whether the `d` of a program's pool is next, and not that of a name.
    pub fn starts_with_die(&self) -> bool {
        let Some(faces) = self.rest.strip_prefix(['d', 'D']) else { return false };
        faces.starts_with(|c: char| c.is_ascii_digit() || "({%F".contains(c)) || self.word() == "df"
    }

    /// The letters that come next, in lower case.
    pub fn letters(&self) -> String {
        self.rest
            .chars()
            .take_while(char::is_ascii_alphabetic)
            .map(|c| c.to_ascii_lowercase())
            .collect()
    }

    /// Moves past a small number, which another may follow.
    pub fn digits(&mut self) -> Option<u32> {
        let digits = self.rest.split(|c: char| !c.is_ascii_digit()).next()?;
        *self = self.skip(digits.len());
        digits.parse().ok()
    }

    /// The next character in lower case, with a word processor's signs turned into plain ones.
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next().map(|c| match c {
            '−' | '–' => '-',
            '×' => '*',
            '÷' => '/',
            _ => c.to_ascii_lowercase(),
        })
    }

    /// Moves past `word`, if it is next.
    pub fn eat(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        for wanted in word.chars() {
            if ahead.peek() != Some(wanted) {
                return false;
            }
            let mut characters = ahead.rest.chars();
            characters.next();
            ahead.rest = characters.as_str();
            if self.spacing == Spacing::Anywhere {
                ahead = ahead.skip(0);
            }
        }
        *self = ahead.skip(0);
        true
    }

    /// Moves past the first of `words` that is next, and gives its meaning.
    pub fn choose<T: Copy>(&mut self, words: &[(&str, T)]) -> Option<T> {
        words.iter().find(|(word, _)| self.eat(word)).map(|&(_, meaning)| meaning)
    }

    pub fn relation(&mut self) -> Option<Relation> {
        use Relation::*;
        let wide = [(">=", AtLeast), ("≥", AtLeast), ("<=", AtMost), ("≤", AtMost), ("==", Equal)];
        self.choose(&wide).or_else(|| self.choose(&[(">", Above), ("<", Below), ("=", Equal)]))
    }

    pub fn has_digit(&self) -> bool {
        self.peek().is_some_and(|c| c.is_ascii_digit())
    }

    /// A whole number with no sign, if one is next.
    pub fn number(&mut self) -> Result<Option<i128>> {
        if !self.has_digit() {
            return Ok(None);
        }
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - after.len()];
        let number = digits.parse().ok().filter(|&number| number <= 10i128.pow(TOTAL_DIGITS));
        let number = number.ok_or_else(|| {
            self.error(format!("this number is past the limit of 10^{TOTAL_DIGITS}"))
        })?;
        *self = self.skip(digits.len());
        if self.has_digit() {
            return Err(self
                .error("two numbers follow each other")
                .help("put an operator between them, or list faces with commas, like d{2,4,9}"));
        }
        if self.rest.starts_with('.') && !self.rest.starts_with("..") {
            return Err(self
                .error("an expression takes whole numbers only")
                .help("for 1.5 times, write *3/2; for decimal faces, give the die as a list"));
        }
        Ok(Some(number))
    }

    pub fn signed(&mut self, what: &str) -> Result<i128> {
        let sign = self.choose(&[("-", -1), ("+", 1)]).unwrap_or(1);
        Ok(sign * self.number()?.ok_or_else(|| self.expected(what))?)
    }

    /// Checks that `number`, which starts here, is within `limit`.
    pub fn within(&self, limit: &Limit, number: i128) -> Result<usize> {
        limit.check(number).map(|number| number as usize).map_err(|error| self.point_at(error))
    }
}
