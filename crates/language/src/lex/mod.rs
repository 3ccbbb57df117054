//! Text to tokens.

mod pools;

use dashu_ratio::RBig;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::parse_number;

use crate::syntax::Span;
use crate::{Text, limits};
pub use pools::Modifier;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect<'a> {
    Program,
    /// A die of the game `dice`, with the names that it may use. Its letters may be in any case,
    /// and spaces may stand anywhere but inside a number. What only programs have is stray in it.
    Die(&'a [&'a str]),
}

#[derive(Clone)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum Kind<'a> {
    /// It is a decimal if it is written with a point or as a percentage, or is not whole.
    Number {
        value: RBig,
        is_decimal: bool,
    },
    Word(&'a str),
    Label(&'a str),
    /// An operator or a bracket, in its plain spelling.
    Sign(&'static str),
    /// The `d` of a pool. Its faces and modifiers follow, up to a `PoolEnd`.
    Die,
    Modifier(Modifier),
    PoolEnd,
    LineEnd,
    /// Text that means nothing here.
    Stray,
    End,
}

/// A sign comes before any that starts it.
const PROGRAM_SIGNS: &[&str] =
    &["//=", "+=", "-=", "*=", "/=", "%=", "//", "%", "^", "[", "]", ";"];
const SIGNS: &[&str] = &[
    "==", "!=", "<=", ">=", "..", "<", ">", "=", "+", "-", "*", "/", "(", ")", "{", "}", ",", ":",
];
/// What a word processor makes of signs.
const TYPESET: [(&str, &str); 7] =
    [("−", "-"), ("–", "-"), ("×", "*"), ("÷", "/"), ("≥", ">="), ("≤", "<="), ("≠", "!=")];
const QUOTES: [[char; 2]; 4] = [['"', '"'], ['\'', '\''], ['“', '”'], ['‘', '’']];

struct Lexer<'a, 'b> {
    text: &'a Text,
    rest: &'a str,
    /// The number of the text's first byte.
    base: usize,
    dialect: Dialect<'b>,
    tokens: Vec<Token<'a>>,
    brackets: usize,
    /// Whether `d` has been used as a name, so that `d%2` is a remainder.
    has_name_d: bool,
}

/// The tokens of `text`, of which the last is `End`. Its bytes are numbered from `base`.
pub fn tokens<'a>(text: &'a Text, base: usize, dialect: Dialect) -> Result<Vec<Token<'a>>> {
    let rest = &*text.text;
    let mut lexer =
        Lexer { text, rest, base, dialect, tokens: Vec::new(), brackets: 0, has_name_d: false };
    let limit = if lexer.is_die() { &limits::EXPRESSION_LENGTH } else { &limits::PROGRAM_LENGTH };
    if let Some((offset, _)) = rest.char_indices().nth(limit.max() as usize) {
        limit.check(rest.chars().count()).map_err(|error| error.at((text.place)(offset)))?;
    }
    while lexer.token()? {}
    lexer.push(Kind::End, 0);
    Ok(lexer.tokens)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{200b}'
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// The name at the start of `text`, which is empty if none is there.
pub fn word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(starts_name) { &text[..end] } else { "" }
}

/// Whether `text` starts with an operand, so that a `%` before it is a remainder.
fn starts_operand(text: &str) -> bool {
    text.starts_with(|c| is_digit(c) || starts_name(c) || c == '(' || c == '[')
}

impl<'a> Lexer<'a, '_> {
    fn is_die(&self) -> bool {
        self.dialect != Dialect::Program
    }

    fn offset(&self) -> usize {
        self.text.text.len() - self.rest.len()
    }

    fn point_at(&self, error: Error) -> Error {
        error.at((self.text.place)(self.offset()))
    }

    /// Makes a token of the next so many `bytes`.
    fn push(&mut self, kind: Kind<'a>, bytes: usize) {
        let start = self.base + self.offset();
        self.tokens.push(Token { kind, span: Span { start, end: start + bytes } });
        self.rest = &self.rest[bytes..];
    }

    fn skip_blanks(&mut self) {
        let is_die = self.is_die();
        self.rest = self.rest.trim_start_matches(|c| is_blank(c) && (c != '\n' || is_die));
        if !is_die && self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n');
        }
    }

    /// The bytes that spell `wanted`, in any case, if it is next.
    fn spelling(&self, wanted: &str) -> Option<usize> {
        let mut rest = self.rest;
        for letter in wanted.chars() {
            let unspaced = if self.is_die() { rest.trim_start_matches(is_blank) } else { rest };
            rest = unspaced.strip_prefix(|c: char| c.eq_ignore_ascii_case(&letter))?;
        }
        Some(self.rest.len() - rest.len())
    }

    /// The sign that is next, with its bytes.
    fn sign(&self) -> Option<(&'static str, usize)> {
        let own = if self.is_die() { &[] } else { PROGRAM_SIGNS };
        let plain = own.iter().chain(SIGNS).map(|&sign| (sign, sign));
        let spellings = [("−=", "-=")].into_iter().chain(TYPESET).chain(plain);
        let next = self.rest.bytes().next()?;
        let may_be_next =
            |(spelling, _): &(&str, _)| spelling.as_bytes()[0].eq_ignore_ascii_case(&next);
        spellings
            .filter(may_be_next)
            .find_map(|(spelling, sign)| Some((sign, self.spelling(spelling)?)))
    }

    /// Reads the next token, or a whole pool. Tells whether there was any.
    fn token(&mut self) -> Result<bool> {
        self.skip_blanks();
        let Some(next) = self.rest.chars().next() else { return Ok(false) };
        let quotes = QUOTES.iter().find(|quotes| quotes[0] == next && !self.is_die());
        if next == '\n' {
            self.push(Kind::LineEnd, 1);
        } else if let Some([_, closing]) = quotes {
            self.label(next.len_utf8(), *closing)?;
        } else if self.is_die() && is_digit(next) {
            self.digits()?;
        } else if let Some(literal) = self.literal().filter(|_| !self.is_die()) {
            let value = parse_number(literal).map_err(|error| self.point_at(error))?;
            let is_decimal = literal.contains(['.', '%']) || !value.is_int();
            self.push(Kind::Number { value, is_decimal }, literal.len());
        } else if self.is_at_pool() {
            self.pool()?;
        } else if let Some((sign, bytes)) = self.sign() {
            self.push(Kind::Sign(sign), bytes);
        } else if let Some((word, bytes)) = self.word() {
            self.has_name_d |= word == "d";
            self.push(Kind::Word(word), bytes);
        } else {
            self.push(Kind::Stray, word(self.rest).len().max(next.len_utf8()));
        }
        Ok(true)
    }

    fn word(&self) -> Option<(&'a str, usize)> {
        let word = word(self.rest);
        match self.dialect {
            Dialect::Die(names) if !names.contains(&word) => {
                let is_call = |name: &str| self.spelling(&format!("{name}(")).is_some();
                let name = ["max", "min"].into_iter().find(|name| is_call(name))?;
                Some((name, self.spelling(name)?))
            }
            _ => (!word.is_empty()).then_some((word, word.len())),
        }
    }

    fn label(&mut self, opening: usize, closing: char) -> Result<()> {
        let line = self.rest[opening..].split('\n').next().unwrap_or_default();
        let Some((label, _)) = line.split_once(closing) else {
            let error = Error::input("this label is never closed");
            return Err(self.point_at(error.help(format!("add the closing {closing}"))));
        };
        let checked = limits::LABEL_LENGTH.check(label.chars().count());
        checked.map_err(|error| self.point_at(error.help("write it like \"win\"")))?;
        self.push(Kind::Label(label), opening + label.len() + closing.len_utf8());
        Ok(())
    }

    /// A number such as `12`, `0.45`, `1e6` or `45%`, if one is next.
    fn literal(&self) -> Option<&'a str> {
        let rest = self.rest;
        let digits = |from: usize| {
            rest.len() - rest[from..].trim_start_matches(|c| is_digit(c) || c == '_').len()
        };
        let mut end = if rest.starts_with(is_digit) { digits(0) } else { 0 };
        for marks in [&["."][..], &["e", "e-", "e+", "E", "E-", "E+"]] {
            let follows = |mark: &&&str| {
                (end > 0 || **mark == ".")
                    && rest[end..].strip_prefix(**mark).is_some_and(|it| it.starts_with(is_digit))
            };
            end = marks.iter().find(follows).map_or(end, |mark| digits(end + mark.len()));
        }
        let is_percent = rest[end..].strip_prefix('%').is_some_and(|after| !starts_operand(after));
        (end > 0).then(|| &rest[..end + usize::from(is_percent)])
    }

    /// Reads a whole number, as dice notation has them.
    fn digits(&mut self) -> Result<()> {
        let after = self.rest.trim_start_matches(is_digit);
        let digits = &self.rest[..self.rest.len() - after.len()];
        let number = digits.parse::<i64>().ok().filter(|&number| number <= limits::MAX_VALUE);
        let Some(number) = number else {
            let message = format!("this number is past the limit of 10^{}", limits::TOTAL_DIGITS);
            return Err(self.point_at(Error::input(message)));
        };
        self.push(Kind::Number { value: number.into(), is_decimal: false }, digits.len());
        Ok(())
    }
}
