//! Parses text into an `Expression`, by recursive descent.
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = signed { ("*" | "/") signed }
//! signed  = { "-" | "+" } atom
//! atom    = number | [number] "d" faces { modifier }
//!         | "(" sum [relation sum] ")" | ("max" | "min") "(" sum "," sum { "," sum } ")"
//! faces   = number | "%" | "F" | "{" item { "," item } "}"
//! item    = integer [".." integer] [":" number]
//! ```

use oddsworks_core::error::{Error, Place, Result};

use super::cursor::{Cursor, Relation};
use super::{foreign, modifiers};
use crate::dice::limits::{self, TOTAL_DIGITS};
use crate::language::dice::{Bounds, Expression, Face, Faces, Node, Notation, Operator, Pool};

/// An explosion that has no `cap` of its own gets `implied_cap`.
/// `place` finds a byte of `text` in the user's file.
pub fn parse(
    text: &str,
    implied_cap: Option<usize>,
    place: impl Fn(usize) -> Place,
) -> Result<Notation> {
    if let Some((offset, _)) = text.char_indices().nth(limits::EXPRESSION_LENGTH.max() as usize) {
        limits::EXPRESSION_LENGTH
            .check(text.chars().count())
            .map_err(|error| error.at(place(offset)))?;
    }
    let cursor = Cursor::new(text, &place);
    let mut parser = Parser { cursor, implied_cap, depth: 0, may_compare: false, listed: 0 };
    let expression = parser.uncompared()?;
    match parser.cursor.peek() {
        None => Ok(Notation { text: text.trim().into(), expression }),
        Some(')') => Err(parser.cursor.error("this bracket was never opened").help("remove it")),
        Some(_) => Err(parser.unexpected("`+`, `-`, `*`, `/` or the end")),
    }
}

/// Whether `text` is meant as an expression, rightly written or not: it starts like one, has dice,
/// and is no list and no sentence.
pub fn resembles(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    let digit = |c: char| c.is_ascii_digit();
    let is_die = |text: &str| {
        let sides = text.strip_prefix('d').unwrap_or_default().trim_start();
        sides.starts_with(|c: char| digit(c) || "%{f".contains(c))
    };
    let is_function = |word: &str| word.starts_with("max") || word.starts_with("min");
    let starts_well = !text.starts_with(char::is_alphabetic) || is_die(&text) || is_function(&text);
    let has_dice =
        text.match_indices('d').any(|(at, _)| text[..at].ends_with(digit) || is_die(&text[at..]));
    let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
    let is_ours = |word: &str| is_function(word) || word == "cap" && text.contains('!');
    let is_sentence = text.split_whitespace().any(|word| is_word(word) && !is_ours(word));
    let mut depth = 0;
    let is_list = text.char_indices().any(|(at, c)| {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        let is_new_number = digit(c)
            && text[..at].ends_with(' ')
            && text[..at].trim_end().ends_with(|c| digit(c) || c == ')' || c == '}');
        depth == 0 && (is_new_number || ",;|\t:[\"".contains(c))
    });
    starts_well && has_dice && !is_list && !is_sentence
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    implied_cap: Option<usize>,
    /// The number of open brackets.
    depth: i128,
    /// Whether the innermost bracket may hold a comparison.
    may_compare: bool,
    /// The number of faces listed so far.
    listed: i128,
}

impl Parser<'_> {
    fn unexpected(&self, what: &str) -> Error {
        if let Some(error) = foreign::stray(self.cursor) {
            return error;
        }
        self.cursor.expected(what).help(
            "write something like 2d6+1, 4d6kh3 or max(d8!, d6!); the modifiers are kh, kl, dh, dl, ro, rr, !, !!, cap and cs",
        )
    }

    /// A sum that no comparison may follow.
    fn uncompared(&mut self) -> Result<Expression> {
        let start = self.cursor;
        let sum = self.sum()?;
        let sign = self.cursor;
        if self.cursor.relation().is_none() {
            return Ok(sum);
        }
        self.sum()?;
        let left = start.up_to(&sign);
        let test = sign.up_to(&self.cursor);
        let counting = match sum.node {
            Node::Pool(pool) if pool.success.is_none() && test.contains('=') => {
                format!("{left}cs{test}")
            }
            _ => "something like 10d10cs>=8".into(),
        };
        Err(sign
            .error("a comparison outside brackets is ambiguous: it may count the dice that pass, or compare the total")
            .help(format!("to count dice, write {counting}\nto compare the total, for 1 or 0, write ({left}{test})")))
    }

    fn sum(&mut self) -> Result<Expression> {
        let mut sum = self.product()?;
        loop {
            let sign = self.cursor;
            let operator = self.cursor.choose(&[("+", Operator::Add), ("-", Operator::Subtract)]);
            let Some(operator) = operator else { return Ok(sum) };
            sum = limited(Expression::binary(operator, sum, self.product()?), sign)?;
        }
    }

    fn product(&mut self) -> Result<Expression> {
        let mut product = self.signed()?;
        loop {
            let sign = self.cursor;
            if self.cursor.eat("*") {
                product =
                    limited(Expression::binary(Operator::Multiply, product, self.signed()?), sign)?;
            } else if self.cursor.eat("/") {
                product = product.over(self.divisor()?);
            } else {
                return Ok(product);
            }
        }
    }

    fn divisor(&mut self) -> Result<i128> {
        let start = self.cursor;
        let help = "divide by a whole number other than 0, like (8d6)/2";
        match self.signed()?.node {
            Node::Number(0) => Err(start.error("this divides by zero").help(help)),
            Node::Number(divisor) => Ok(divisor),
            _ => Err(start.error("a divisor cannot have dice in it").help(help)),
        }
    }

    fn signed(&mut self) -> Result<Expression> {
        let mut is_negative = false;
        while let Some(flips) = self.cursor.choose(&[("-", true), ("+", false)]) {
            is_negative ^= flips;
        }
        let atom = self.atom()?;
        Ok(if is_negative { atom.negated() } else { atom })
    }

    fn atom(&mut self) -> Result<Expression> {
        let start = self.cursor;
        foreign::check_phrase(start)?;
        if let Some(operator) =
            self.cursor.choose(&[("max", Operator::Max), ("min", Operator::Min)])
        {
            return self.bracketed(false, |parser| parser.extreme(operator));
        }
        if self.cursor.peek() == Some('(') {
            return self.bracketed(true, Self::comparison);
        }
        let number = self.cursor.number()?;
        if self.cursor.letters().starts_with("dis") || !self.cursor.eat("d") {
            let missing = || self.unexpected("a number, a die or `(`");
            return number.map(Expression::number).ok_or_else(missing);
        }
        let dice = start.within(&limits::POOL_DICE, number.unwrap_or(1))?;
        let pool = Pool::plain(dice, self.faces()?);
        let pool =
            modifiers::read(&mut self.cursor, start, pool, self.may_compare, self.implied_cap)?;
        limited(Expression::pool(pool), start)
    }

    fn bracketed(
        &mut self,
        may_compare: bool,
        inside: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let opening = self.cursor;
        if !self.cursor.eat("(") {
            return Err(self.unexpected("`(`"));
        }
        self.depth += 1;
        opening.within(&limits::NESTING, self.depth)?;
        let outside = std::mem::replace(&mut self.may_compare, may_compare);
        let expression = inside(self)?;
        self.may_compare = outside;
        self.depth -= 1;
        match self.cursor.peek() {
            None => Err(opening.error("this bracket is never closed").help("add the closing )")),
            _ if self.cursor.eat(")") => Ok(expression),
            _ => Err(self.unexpected("`)`")),
        }
    }

    fn comparison(&mut self) -> Result<Expression> {
        let left = self.sum()?;
        let Some(relation) = self.cursor.relation() else { return Ok(left) };
        let right = self.sum()?;
        Ok(match relation {
            Relation::AtLeast => Expression::binary(Operator::AtLeast, left, right),
            Relation::AtMost => Expression::binary(Operator::AtLeast, right, left),
            Relation::Above => Expression::binary(Operator::Above, left, right),
            Relation::Below => Expression::binary(Operator::Above, right, left),
            Relation::Equal => Expression::binary(Operator::Equal, left, right),
        })
    }

    fn extreme(&mut self, operator: Operator) -> Result<Expression> {
        let mut extreme = self.uncompared()?;
        if self.cursor.peek() != Some(',') {
            let help = "write max(d8, d6); for the highest die of a pool, write 2d20kh1";
            return Err(self.cursor.expected("`,` and another total").help(help));
        }
        while self.cursor.eat(",") {
            extreme = Expression::binary(operator, extreme, self.uncompared()?);
        }
        Ok(extreme)
    }

    fn faces(&mut self) -> Result<Faces> {
        let start = self.cursor;
        let named = [("%", Bounds { min: 1, max: 100 }), ("f", Bounds { min: -1, max: 1 })];
        if let Some(range) = self.cursor.choose(&named) {
            return Ok(Faces::Range(range));
        }
        if self.cursor.eat("{") {
            return self.listed_faces();
        }
        let help = "write d6, d%, dF or d{2,4,9}";
        match self.cursor.number()? {
            Some(0) => Err(start.error("a die cannot have 0 sides").help(help)),
            Some(max) => {
                start.within(&limits::SIDES, max).map(|_| Faces::Range(Bounds { min: 1, max }))
            }
            None if start.peek() == Some('(') => {
                Err(start.error(foreign::COMPUTED_DICE).help(help))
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
            let min = self.cursor.signed("a face")?;
            let max =
                if self.cursor.eat("..") { self.cursor.signed("the last face")? } else { min };
            let range = Bounds { min, max };
            let sides =
                if self.cursor.eat(":") { self.cursor.signed("a number of sides")? } else { 1 };
            if range.count() == 0 || sides < 1 {
                let help = "put the lower end of a range first, and at least 1 after a colon";
                return Err(item.error("no side shows these faces").help(help));
            }
            all_sides += range.count() * sides;
            item.within(&limits::SIDES, all_sides)?;
            if faces.is_empty() && sides == 1 && self.cursor.eat("}") {
                return Ok(Faces::Range(range));
            }
            self.listed += range.count();
            item.within(&limits::LISTED_FACES, self.listed)?;
            faces.extend((min..=max).map(|value| Face { value, sides: sides as usize }));
            if self.cursor.eat("}") {
                return Ok(Faces::listing(faces));
            }
            if !self.cursor.eat(",") {
                return Err(self.cursor.expected("`,` or `}`").help(help));
            }
        }
    }
}

/// Refuses an expression, which is made at `cursor`, whose total can be too large.
fn limited(expression: Expression, cursor: Cursor) -> Result<Expression> {
    if expression.bounds.magnitude() > 10i128.pow(TOTAL_DIGITS) {
        let message = format!("the total here can pass the limit of 10^{TOTAL_DIGITS}");
        let or_cap = if expression.extent.is_finite() { "" } else { ", or `cap` the explosions" };
        return Err(cursor
            .error(message)
            .help(format!("use smaller numbers or fewer dice{or_cap}")));
    }
    Ok(expression)
}
