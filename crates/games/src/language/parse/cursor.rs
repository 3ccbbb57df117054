//! Reads an expression's characters, whatever their case and the spaces between them.

use std::fmt::Display;

use oddsworks_core::error::{Error, Place, Result};
use oddsworks_core::limits::Limit;
use oddsworks_core::text::shortened;

use crate::dice::limits::TOTAL_DIGITS;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
    place: &'a dyn Fn(usize) -> Place,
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
    pub fn new(text: &'a str, place: &'a dyn Fn(usize) -> Place) -> Self {
        Self { text, rest: text.trim_start(), place }
    }

    /// An error that points at the next character.
    pub fn error(&self, message: impl Display) -> Error {
        self.point_at(Error::input(message))
    }

    pub fn point_at(&self, error: Error) -> Error {
        error.at((self.place)(self.before().len()))
    }

    pub fn expected(&self, what: &str) -> Error {
        match self.rest.chars().next() {
            Some(found) => self.error(format!("expected {what}, not `{found}`")),
            None => self.error(format!("expected {what}, but the expression ends")),
        }
    }

    /// The text from here to `later`, to quote.
    pub fn up_to(&self, later: &Self) -> String {
        shortened(self.rest[..self.rest.len() - later.rest.len()].trim_end(), 40).into()
    }

    pub fn before(&self) -> &'a str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// A cursor past this many bytes, and any spaces after them.
    pub fn skip(&self, bytes: usize) -> Self {
        Self { rest: self.rest[bytes..].trim_start(), ..*self }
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
            ahead.rest = characters.as_str().trim_start();
        }
        *self = ahead;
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
        self.rest = after.trim_start();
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

    /// Checks that `number`, which is not negative and starts here, is within `limit`.
    pub fn within(&self, limit: &Limit, number: i128) -> Result<usize> {
        limit.check(number).map(|number| number as usize).map_err(|error| self.point_at(error))
    }
}
