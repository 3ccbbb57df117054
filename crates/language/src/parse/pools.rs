//! Reads a pool of dice.
//!
//! ```text
//! pool   = [number] "d" faces { modifier }
//! faces  = number | "%" | "F" | "{" item { "," item } "}"
//! item   = integer [".." integer] [":" number]
//! number = digits | "(" expression ")"
//! ```
//!
//! A pool whose brackets are not all constant is read again for each set of values that they take,
//! so it passes the same checks as any other.

use oddsworks_core::error::{Error, Result};

use super::cursor::{Cursor, Spacing};
use super::{Parser, Term, foreign, modifiers};
use crate::dice::{Bounds, Expression, Face, Faces, Pool};
use crate::limits::{self, MAX_VALUE, TOTAL_DIGITS};
use crate::{Expr, Fault, Op, Text};

/// A pool with numbers in brackets.
pub struct Pattern {
    text: Text,
    /// The bytes at which it starts, at which its `d` stands, and after each of its later brackets.
    pub at: usize,
    letter: usize,
    ends: Vec<usize>,
    spacing: Spacing,
    may_compare: bool,
    implied_cap: Option<usize>,
    /// Whether it keeps or drops dice.
    pub keeps: bool,
    /// Whether all that follows its `d` is the number of sides, in brackets.
    pub is_plain: bool,
}

pub struct Reader<'a, 'b> {
    pub cursor: Cursor<'a>,
    /// Moves past a bracket, and gives its value if that is known.
    bracket: &'b mut dyn FnMut(&mut Cursor<'a>) -> Result<Option<i64>>,
    pub has_brackets: bool,
    has_unknowns: bool,
    pub keeps: bool,
    pub may_compare: bool,
    pub implied_cap: Option<usize>,
    /// The faces that the expression has listed so far.
    listed: i128,
}

impl<'a> Parser<'a> {
    /// Whether the `d` of a pool is next. In a program, no space may part it from a number before it.
    pub(super) fn is_at_die(&self, follows_number: bool) -> bool {
        let cursor = self.cursor;
        if !self.is_program {
            return cursor.peek() == Some('d') && !cursor.letters().starts_with("dis");
        } else if follows_number {
            return cursor.starts_with_die() && !cursor.before().ends_with(char::is_whitespace);
        }
        cursor.starts_with_die()
            && !(cursor.word() == "d" && self.names.knows("d") && !cursor.rest().starts_with("d("))
    }

    /// Reads the rest of the pool that starts at `first`, with so many `dice`.
    pub(super) fn pool(&mut self, first: Cursor<'a>, dice: Expr) -> Result<Term> {
        let (outside, at) = (self.cursor, first.offset());
        let spacing = if self.is_program { Spacing::None } else { Spacing::Anywhere };
        let (may_compare, implied_cap) = (self.may_compare, self.implied_cap);
        let listed = if self.is_program { 0 } else { self.listed_faces };
        let has_brackets = first.peek() == Some('(');
        let count = if has_brackets { None } else { dice.as_number() };
        let (mut numbers, mut ends) = (vec![dice], Vec::new());
        let mut bracket = |cursor: &mut Cursor<'a>| {
            self.cursor = *cursor;
            let number = self
                .dividing(false, |parser| parser.bracketed(["(", ")"], true, Self::expression))?;
            numbers.push(self.number(number)?);
            ends.push(self.cursor.offset());
            *cursor = self.cursor;
            Ok(None)
        };
        let cursor = outside.spaced(spacing);
        let mut reader = Reader {
            cursor,
            bracket: &mut bracket,
            has_brackets,
            has_unknowns: has_brackets,
            keeps: false,
            may_compare,
            implied_cap,
            listed,
        };
        let roll = reader.pool(first, count.unwrap_or(1))?;
        let Reader { cursor: end, has_brackets, keeps, listed, .. } = reader;
        (self.cursor, self.listed_faces) = (end.spaced(outside.spacing), listed);
        if !has_brackets {
            return Ok(Term::Whole(Expr::roll(Expression::pool(roll), at)));
        }
        let is_plain = outside.rest()[1..].starts_with('(') && ends == [end.offset()];
        let pattern = Pattern {
            text: self.text.clone(),
            at,
            letter: outside.offset(),
            ends,
            spacing,
            may_compare,
            implied_cap,
            keeps,
            is_plain,
        };
        match numbers
            .iter()
            .map(Expr::as_number)
            .collect::<Option<Vec<_>>>()
            .map(|numbers| pattern.pool(&numbers))
        {
            Some(Ok(pool)) => Ok(Term::Whole(Expr::roll(Expression::pool(pool), at))),
            _ if self.is_program => self.checked(Expr::new(Op::Pool(pattern.into()), numbers, at)),
            Some(Err(fault)) => Err(fault.error),
            None => {
                let rolled =
                    numbers.iter().find(|number| number.is_random).map_or(at, |number| number.at);
                Err(self
                    .error_at(rolled, foreign::COMPUTED_DICE)
                    .help("write whole numbers, like 3d6, or a program"))
            }
        }
    }
}

impl Pattern {
    /// The pool in which the number of dice, and then the later brackets, are these `numbers`.
    pub fn pool(&self, numbers: &[i64]) -> std::result::Result<Pool, Fault> {
        let first = Cursor::new(&self.text, self.spacing).moved_to(self.at);
        let mut brackets = self.ends.iter().zip(&numbers[1..]);
        let mut bracket = |cursor: &mut Cursor| {
            let (&end, &number) = brackets.next().expect("the brackets that were read before");
            *cursor = cursor.moved_to(end);
            Ok(Some(number))
        };
        let Self { may_compare, implied_cap, .. } = *self;
        let cursor = first.moved_to(self.letter);
        let mut reader = Reader {
            cursor,
            bracket: &mut bracket,
            has_brackets: true,
            has_unknowns: false,
            keeps: false,
            may_compare,
            implied_cap,
            listed: 0,
        };
        reader.pool(first, numbers[0]).map_err(|error| Fault {
            error,
            at: self.at,
            is_limit: false,
        })
    }
}

impl<'a> Reader<'a, '_> {
    /// Whether 1 stands in for some number, so that only the pool's spelling can be checked.
    pub fn is_probe(&self) -> bool {
        self.has_unknowns
    }

    pub fn has_number(&self) -> bool {
        self.cursor.has_digit() || self.cursor.peek() == Some('(')
    }

    /// A number with no sign, or a bracket, if one is next.
    pub fn number(&mut self) -> Result<Option<i128>> {
        if self.cursor.peek() != Some('(') {
            return self.cursor.number();
        }
        let number = (self.bracket)(&mut self.cursor)?;
        (self.has_brackets, self.has_unknowns) = (true, self.has_unknowns || number.is_none());
        Ok(Some(number.unwrap_or(1).into()))
    }

    pub fn signed(&mut self, what: &str) -> Result<i128> {
        let sign = self.cursor.choose(&[("-", -1), ("+", 1)]).unwrap_or(1);
        Ok(sign * self.number()?.ok_or_else(|| self.cursor.expected(what))?)
    }

    fn pool(&mut self, first: Cursor<'a>, dice: i64) -> Result<Pool> {
        let dice = first.within(&limits::POOL_DICE, dice.into())?;
        self.cursor.eat("d");
        let plain = Pool::plain(dice, self.faces()?);
        let pool = modifiers::read(self, first, plain)?;
        if !self.is_probe() && pool.total(pool.die_bounds()).magnitude() > MAX_VALUE.into() {
            return Err(first.point_at(too_large(!pool.total(pool.die_extent()).is_finite())));
        }
        Ok(pool)
    }

    fn faces(&mut self) -> Result<Faces> {
        let start = self.cursor;
        let named = [("%", Bounds { min: 1, max: 100 }), ("f", Bounds { min: -1, max: 1 })];
        if let Some(range) = self.cursor.choose(&named) {
            return Ok(Faces::Range(range));
        }
        if start.peek() == Some('{') {
            self.cursor = start.spaced(start.spacing.max(Spacing::Lines)).skip(1);
            let faces = self.listed_faces()?;
            self.cursor = self.cursor.spaced(start.spacing).skip(1);
            return Ok(faces);
        }
        let help = "write d6, d%, dF or d{2,4,9}";
        match self.number()? {
            Some(0) => Err(start.error("a die cannot have 0 sides").help(help)),
            Some(max) => {
                start.within(&limits::SIDES, max).map(|_| Faces::Range(Bounds { min: 1, max }))
            }
            None => Err(start.expected("the die's sides").help(help)),
        }
    }

    fn listed_faces(&mut self) -> Result<Faces> {
        let help = "list whole numbers with commas, like d{2,4,9}, d{1..6} or d{0:19,10:1}";
        let mut faces = Vec::new();
        let mut all_sides = 0;
        loop {
            let item = self.cursor;
            let min = self.signed("a face")?;
            let max = if self.cursor.eat("..") { self.signed("the last face")? } else { min };
            let mut range = Bounds { min, max };
            let mut sides =
                if self.cursor.eat(":") { self.signed("a number of sides")? } else { 1 };
            if self.is_probe() {
                (range, sides) = (Bounds::only(1), 1);
            } else if range.count() == 0 || sides < 1 {
                let help = "put the lower end of a range first, and at least 1 after a colon";
                return Err(item.error("no side shows these faces").help(help));
            }
            all_sides += range.count() * sides;
            item.within(&limits::SIDES, all_sides)?;
            if faces.is_empty() && sides == 1 && self.cursor.peek() == Some('}') {
                return Ok(Faces::Range(range));
            }
            self.listed += range.count();
            item.within(&limits::LISTED_FACES, self.listed)?;
            faces
                .extend((range.min..=range.max).map(|value| Face { value, sides: sides as usize }));
            if self.cursor.peek() == Some('}') {
                return Ok(Faces::listing(faces));
            }
            if !self.cursor.eat(",") {
                return Err(self.cursor.expected("`,` or `}`").help(help));
            }
        }
    }
}

pub fn too_large(is_endless: bool) -> Error {
    let or_cap = if is_endless { ", or `cap` the explosions" } else { "" };
    Error::input(format!("the total here can pass the limit of 10^{TOTAL_DIGITS}"))
        .help(format!("use smaller numbers or fewer dice{or_cap}"))
}
