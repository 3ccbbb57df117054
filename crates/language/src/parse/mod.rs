//! Text to a program or a die, by recursive descent.
//!
//! A die of the game `dice` is read by the same functions as a program's expressions. It keeps to
//! what its solver knows, and may have spaces anywhere.

mod calls;
mod cursor;
mod expressions;
mod foreign;
mod habits;
mod modifiers;
mod names;
mod pools;
mod resembles;
mod statements;
mod term;

use std::fmt::Display;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::choose;
use oddsworks_core::limits::Limit;

use super::dice::Notation;
use super::{Given, Measure, Program, Text, limits};
use cursor::{Cursor, Spacing};
use names::Names;
pub use pools::Pattern;
pub use resembles::resembles;
use term::Term;

struct Parser<'a> {
    text: &'a Text,
    cursor: Cursor<'a>,
    is_program: bool,
    /// The `cap` of an explosion that has none of its own.
    implied_cap: Option<usize>,
    given: &'a [Given],
    names: Names,
    measures: Vec<Measure>,
    params: Vec<(String, String)>,
    /// Whether the innermost bracket may hold a comparison.
    may_compare: bool,
    /// In a chance or a parameter, `1/3` is a third.
    divides_exactly: bool,
    brackets: usize,
    blocks: usize,
    /// The branches of `if` that are open, in expressions and statements.
    branches: usize,
    terms: usize,
    listed_faces: i128,
}

pub fn parse_program(text: Text, given: &[Given]) -> Result<Program> {
    let mut parser = Parser::new(&text, given, true)?;
    let statements = parser.program()?;
    let Parser { names, measures, params, .. } = parser;
    let declared = Vec::from_iter(params.iter().map(|(name, _)| name));
    if let Some(Given { name, key, .. }) =
        given.iter().find(|given| !declared.contains(&&given.name))
    {
        let unknown = Error::input(format!("the program has no parameter `{name}`"));
        return Err(key.point_at(match choose("parameter", name, &declared) {
            Ok(close) => unknown.help(format!("write `{}`", declared[close])),
            Err(_) if declared.is_empty() => {
                unknown.help(format!("declare it with: param {name} = 1"))
            }
            Err(error) => error,
        }));
    }
    Ok(Program { statements, slots: names.slots, measures, params, text })
}

pub fn parse_die(text: &Text, implied_cap: Option<usize>, given: &[Given]) -> Result<Notation> {
    let mut parser = Parser { implied_cap, ..Parser::new(text, given, false)? };
    let die = parser.uncompared()?;
    let expression = parser.number(die)?.as_roll().expect("a die is checked as it is read");
    match parser.cursor.peek() {
        None => Ok(Notation { text: text.text.trim().into(), expression }),
        Some(')') => Err(parser.cursor.error("this bracket was never opened").help("remove it")),
        Some(_) => Err(parser.unexpected("`+`, `-`, `*`, `/` or the end")),
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a Text, given: &'a [Given], is_program: bool) -> Result<Self> {
        let limit = if is_program { &limits::PROGRAM_LENGTH } else { &limits::EXPRESSION_LENGTH };
        if let Some((offset, _)) = text.text.char_indices().nth(limit.max() as usize) {
            limit
                .check(text.text.chars().count())
                .map_err(|error| error.at((text.place)(offset)))?;
        }
        Ok(Self {
            text,
            cursor: Cursor::new(text, if is_program { Spacing::Line } else { Spacing::Anywhere }),
            is_program,
            implied_cap: None,
            given,
            names: Names::default(),
            measures: Vec::new(),
            params: Vec::new(),
            may_compare: is_program,
            divides_exactly: false,
            brackets: 0,
            blocks: 0,
            branches: 0,
            terms: 0,
            listed_faces: 0,
        })
    }

    fn error_at(&self, at: usize, message: impl Display) -> Error {
        Error::input(message).at((self.text.place)(at))
    }

    fn within(&self, limit: &Limit, number: usize, at: usize) -> Result<usize> {
        limit.check(number).map_err(|error| error.at((self.text.place)(at)))
    }

    fn unexpected(&self, what: &str) -> Error {
        if self.is_program {
            return habits::stray(self.cursor).unwrap_or_else(|| self.cursor.expected(what));
        }
        foreign::stray(self.cursor).unwrap_or_else(|| {
            self.cursor.expected(what).help(
                "write something like 2d6+1, 4d6kh3 or max(d8!, d6!); the modifiers are kh, kl, dh, dl, ro, rr, !, !!, cap and cs",
            )
        })
    }

    /// Reads what is `inside` a pair of `marks`, where lines may break.
    fn bracketed<T>(
        &mut self,
        [open, close]: [&str; 2],
        may_compare: bool,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let opening = self.cursor;
        self.cursor =
            opening.spaced(if self.is_program { Spacing::Lines } else { Spacing::Anywhere });
        if !self.cursor.eat(open) {
            return Err(self.unexpected(&format!("`{open}`")));
        }
        self.brackets = self.within(&limits::NESTING, self.brackets + 1, opening.offset())?;
        let outside = std::mem::replace(&mut self.may_compare, may_compare || self.is_program);
        let inner = inside(self)?;
        self.may_compare = outside;
        self.brackets -= 1;
        self.cursor = self.cursor.spaced(opening.spacing);
        if self.cursor.eat(close) {
            return Ok(inner);
        }
        let is_on_its_line = !opening.text_up_to(&self.cursor).contains('\n');
        match self.cursor.peek() {
            Some(_) if is_on_its_line => Err(self.unexpected(&format!("`{close}`"))),
            _ => Err(opening
                .error("this bracket is never closed")
                .help(format!("add the closing {close}"))),
        }
    }

    /// Reads with `/` as exact division, or as division that rounds down.
    fn dividing<T>(
        &mut self,
        exactly: bool,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outside = std::mem::replace(&mut self.divides_exactly, exactly);
        let inner = read(self);
        self.divides_exactly = outside;
        inner
    }

    /// Expressions with commas between them, up to the closing bracket.
    fn items(&mut self) -> Result<Vec<Term>> {
        let mut items = Vec::new();
        while !matches!(self.cursor.peek(), Some(')' | ']')) {
            items.push(self.expression()?);
            if !self.cursor.eat(",") {
                break;
            }
        }
        Ok(items)
    }
}
