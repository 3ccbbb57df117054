//! Reads an expression.
//!
//! ```text
//! expression = "if" expression "then" expression "else" expression | either
//! either     = both { "or" both }
//! both       = negation { "and" negation }
//! negation   = { "not" } comparison
//! comparison = range [relation range]
//! range      = sum [".." sum]
//! sum        = product { ("+" | "-") product }
//! product    = signed { ("*" | "/" | "%") signed }
//! signed     = { "-" | "+" } indexed ["of" signed]
//! indexed    = atom { "[" expression "]" }
//! atom       = number | pool | name | name "(" items ")" | "(" expression ")" | "[" items "]"
//! ```

use oddsworks_core::error::Result;
use oddsworks_core::input::parse_number;

use super::cursor::{Cursor, Relation};
use super::{Parser, Term, foreign, limits};
use crate::dice::Node;
use crate::functions::position;
use crate::{Binary, Expr, Formula, Function, Op};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Term> {
        let at = self.cursor.offset();
        if !self.is_program {
            return self.comparison();
        } else if !self.cursor.keyword("if") {
            return self.logic("or");
        }
        self.branches = self.within(&limits::CHAIN, self.branches + 1, at)?;
        let test = self.test()?;
        let mut side = |word: &str| {
            if self.cursor.keyword_on_any_line(word) {
                return self.expression();
            }
            let help = "an `if` that gives a value is written: if a > b then a else b";
            Err(self.cursor.expected(&format!("`{word}`")).help(help))
        };
        let sides = [side("then")?, side("else")?];
        self.branches -= 1;
        if sides[0].is_list() != sides[1].is_list() {
            let message = "one side of this `if` is a list, and the other a number";
            return Err(self.error_at(at, message).help("make both lists, like [x] or []"));
        }
        match (sides, test.as_number()) {
            ([Term::Whole(then), Term::Whole(otherwise)], _) => {
                self.checked(Expr::new(Op::If, vec![test, then, otherwise], at))
            }
            ([_, side], Some(0)) | ([side, _], Some(_)) => Ok(side),
            (sides, None) => Ok(Term::Either { test, sides: sides.into() }),
        }
    }

    /// A whole number that is taken as true or false.
    pub(super) fn test(&mut self) -> Result<Expr> {
        let test = self.dividing(false, Self::expression)?;
        self.number(test)
    }

    /// Reads a row of `or`, or of `and`.
    fn logic(&mut self, word: &str) -> Result<Term> {
        let operand =
            |parser: &mut Self| if word == "or" { parser.logic("and") } else { parser.negation() };
        let mut left = operand(self)?;
        loop {
            let at = self.cursor.offset();
            if !self.cursor.keyword(word) {
                return Ok(left);
            }
            self.cursor.skip_lines();
            let (test, right) = (self.number(left)?, operand(self)?);
            let mut args =
                vec![test, truth(self.number(right)?), Expr::number((word == "or").into(), at)];
            if word == "or" {
                args.swap(1, 2);
            }
            left = self.checked(Expr::new(Op::If, args, at))?;
        }
    }

    fn negation(&mut self) -> Result<Term> {
        let at = self.cursor.offset();
        let nots = std::iter::from_fn(|| self.cursor.keyword("not").then_some(())).count();
        let operand = self.comparison()?;
        match nots {
            0 => Ok(operand),
            _ if nots % 2 == 0 => self.checked(truth(self.whole(operand)?)),
            _ => self.checked(is_zero(self.whole(operand)?, at)),
        }
    }

    fn comparison(&mut self) -> Result<Term> {
        let left = self.range()?;
        let sign = self.cursor;
        let at = sign.offset();
        let differs = self.is_program && self.cursor.choose(&[("!=", ()), ("≠", ())]).is_some();
        let relation = if differs { Some(Relation::Equal) } else { self.cursor.relation() };
        let Some(relation) = relation else { return Ok(left) };
        if self.is_program && self.brackets == 0 && sign.up_to(&self.cursor) == "=" {
            return Err(sign
                .error("`=` sets a name, and cannot stand here")
                .help("to compare, write =="));
        }
        let right = self.range()?;
        if self.is_program && { self.cursor }.relation().is_some() {
            let help = "join them with `and`, like: 1 < x and x < 5";
            return Err(self.cursor.error("comparisons cannot follow each other").help(help));
        }
        let compared = match relation {
            Relation::AtLeast => self.combine(Binary::AtLeast, left, right, at),
            Relation::AtMost => self.combine(Binary::AtLeast, right, left, at),
            Relation::Above => self.combine(Binary::Above, left, right, at),
            Relation::Below => self.combine(Binary::Above, right, left, at),
            Relation::Equal => self.combine(Binary::Equal, left, right, at),
        }?;
        if differs { self.checked(is_zero(self.whole(compared)?, at)) } else { Ok(compared) }
    }

    /// A sum that no comparison may follow, as in a die outside brackets.
    pub(super) fn uncompared(&mut self) -> Result<Term> {
        let start = self.cursor;
        let sum = self.sum()?;
        let sign = self.cursor;
        if self.cursor.relation().is_none() {
            return Ok(sum);
        }
        self.sum()?;
        let left = start.up_to(&sign);
        let test = sign.up_to(&self.cursor);
        let counting = match self.whole(sum)?.as_roll().map(|roll| roll.node) {
            Some(Node::Pool(pool)) if pool.success.is_none() && test.contains('=') => {
                format!("{left}cs{test}")
            }
            _ => "something like 10d10cs>=8".into(),
        };
        Err(sign
            .error("a comparison outside brackets is ambiguous: it may count the dice that pass, or compare the total")
            .help(format!("to count dice, write {counting}\nto compare the total, for 1 or 0, write ({left}{test})")))
    }

    fn range(&mut self) -> Result<Term> {
        let first = self.sum()?;
        let at = self.cursor.offset();
        if !self.is_program || !self.cursor.eat("..") {
            return Ok(first);
        }
        let last = self.sum()?;
        self.checked(Expr::call(Function::Range, vec![self.number(first)?, self.number(last)?], at))
    }

    fn sum(&mut self) -> Result<Term> {
        self.row(&[("+", Binary::Add), ("-", Binary::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Term> {
        let signs = [("*", Binary::Multiply), ("/", Binary::Divide), ("%", Binary::Remainder)];
        self.row(&signs[..2 + usize::from(self.is_program)], Self::signed)
    }

    fn row(
        &mut self,
        signs: &[(&str, Binary)],
        operand: fn(&mut Self) -> Result<Term>,
    ) -> Result<Term> {
        let mut left = operand(self)?;
        loop {
            let at = self.cursor.offset();
            let Some(binary) = self.cursor.choose(signs) else { return Ok(left) };
            let right = operand(self)?;
            left = self.combine(binary, left, right, at)?;
        }
    }

    fn signed(&mut self) -> Result<Term> {
        let at = self.cursor.offset();
        let mut is_negative = false;
        while let Some(flips) = self.cursor.choose(&[("-", true), ("+", false)]) {
            is_negative ^= flips;
        }
        let mut term = self.indexed()?;
        let of = self.cursor.offset();
        if self.is_program && self.cursor.keyword("of") {
            self.branches = self.within(&limits::CHAIN, self.branches + 1, of)?;
            let item = self.signed()?;
            self.branches -= 1;
            term =
                self.checked(Expr::new(Op::Of, vec![self.number(term)?, self.whole(item)?], of))?;
        }
        match is_negative {
            true => self.combine(Binary::Subtract, Term::Whole(Expr::number(0, at)), term, at),
            false => Ok(term),
        }
    }

    fn indexed(&mut self) -> Result<Term> {
        let mut term = self.atom()?;
        while self.is_program && self.cursor.peek() == Some('[') {
            let at = self.cursor.offset();
            let index = self
                .dividing(false, |parser| parser.bracketed(["[", "]"], true, Self::expression))?;
            term = match term {
                Term::Decimals { entries, .. } => {
                    let index = self.number(index)?;
                    match index.as_number().map(|index| position(index, entries.len(), at)) {
                        Some(Ok(found)) => Term::constant(entries[found].clone(), at),
                        _ => Term::Decimal {
                            formula: Formula::Entry(entries, 0),
                            inputs: vec![index],
                            at,
                        },
                    }
                }
                list => {
                    let args = vec![self.list(list)?, self.whole(index)?];
                    self.checked(Expr::call(Function::Index, args, at))?
                }
            };
        }
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term> {
        let start = self.cursor;
        let at = start.offset();
        self.terms = self.within(&limits::TERMS, self.terms + 1, at)?;
        if let Some(term) = self.named()? {
            return Ok(term);
        } else if !self.is_program {
            foreign::check_phrase(start)?;
            if let Some(binary) = self.cursor.choose(&[("max", Binary::Max), ("min", Binary::Min)])
            {
                return self.bracketed(["(", ")"], false, |parser| parser.extreme(binary, at));
            }
        }
        let number = match start.peek() {
            Some('[') if self.is_program => return self.joined(),
            Some('(') => Some(self.bracketed(["(", ")"], true, Self::expression)?),
            _ if self.is_program => self.literal()?,
            _ => self.cursor.number()?.map(|number| Term::Whole(Expr::number(number as i64, at))),
        };
        if self.is_at_die(number.is_some()) {
            let dice = number.map_or(Ok(Expr::number(1, at)), |dice| self.number(dice))?;
            return self.pool(start, dice);
        }
        number.ok_or_else(|| {
            self.unexpected(if self.is_program { "a value" } else { "a number, a die or `(`" })
        })
    }

    /// The totals in a die's `max` or `min`.
    fn extreme(&mut self, binary: Binary, at: usize) -> Result<Term> {
        let mut extreme = self.uncompared()?;
        if self.cursor.peek() != Some(',') {
            let help = "write max(d8, d6); for the highest die of a pool, write 2d20kh1";
            return Err(self.cursor.expected("`,` and another total").help(help));
        }
        while self.cursor.eat(",") {
            let next = self.uncompared()?;
            extreme = self.combine(binary, extreme, next, at)?;
        }
        Ok(extreme)
    }

    fn joined(&mut self) -> Result<Term> {
        let at = self.cursor.offset();
        let items = self.bracketed(["[", "]"], true, Self::items)?;
        if let Some(entries) = items.iter().map(Term::as_constants).collect::<Option<Vec<_>>>() {
            let entries = entries.concat();
            self.within(&limits::ENTRIES, entries.len(), at)?;
            return Ok(Term::constants(&entries, at));
        }
        let items = items.into_iter().map(|item| self.whole(item)).collect::<Result<_>>()?;
        self.checked(Expr::call(Function::Join, items, at))
    }

    /// A number such as `12`, `0.45`, `1e6` or `45%`, if one is next.
    fn literal(&mut self) -> Result<Option<Term>> {
        let start = self.cursor;
        let Some(text) = literal_text(start) else { return Ok(None) };
        self.cursor = start.skip(text.len());
        let number = parse_number(&text.replace('_', "")).map_err(|error| start.point_at(error))?;
        Ok(Some(Term::constant(number, start.offset())))
    }
}

fn literal_text(cursor: Cursor<'_>) -> Option<&str> {
    let rest = cursor.rest();
    let is_digit = |c: char| c.is_ascii_digit();
    let digits = |from: usize| {
        rest.len() - rest[from..].trim_start_matches(|c| is_digit(c) || c == '_').len()
    };
    let mut end = if rest.starts_with(is_digit) { digits(0) } else { 0 };
    for marks in [&["."][..], &["e", "e-"]] {
        let follows = |mark: &&&str| {
            rest[end..].strip_prefix(**mark).is_some_and(|after| after.starts_with(is_digit))
        };
        end = marks.iter().find(follows).map_or(end, |mark| digits(end + mark.len()));
    }
    let ends_there =
        || matches!(cursor.skip(end + 1).peek(), None | Some(')' | ']' | ',' | ';' | '\n'));
    let is_percentage = rest[end..].starts_with('%') && ends_there();
    (end > 0).then(|| &rest[..end + usize::from(is_percentage)])
}

fn is_zero(expr: Expr, at: usize) -> Expr {
    Expr::binary(Binary::Equal, expr, Expr::number(0, at), at)
}

/// 1 where `expr` is true, and otherwise 0.
pub fn truth(expr: Expr) -> Expr {
    let at = expr.at;
    if is_truth(&expr) { expr } else { is_zero(is_zero(expr, at), at) }
}

fn is_truth(expr: &Expr) -> bool {
    match &expr.op {
        Op::Number(number) => matches!(number, 0 | 1),
        Op::Roll(roll) => roll.extent.min >= 0 && roll.extent.max <= 1,
        Op::If => expr.args[1..].iter().all(is_truth),
        Op::Binary(binary) => matches!(binary, Binary::AtLeast | Binary::Above | Binary::Equal),
        op => matches!(op, Op::Chance(_) | Op::Function(Function::Chance)),
    }
}
