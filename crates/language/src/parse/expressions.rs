//! Reads an expression.
//!
//! ```text
//! expression = both { "or" both }
//! both       = negation { "and" negation }
//! negation   = "not" negation | comparison
//! comparison = range [(relation | "in" | "not" "in") range]
//! range      = sum [".." sum]
//! sum        = product { ("+" | "-") product }
//! product    = rolls { ("*" | "/" | "//" | "%") rolls }
//! rolls      = { "-" | "+" } power ["of" rolls]
//! power      = indexed ["^" { "-" | "+" } power]
//! indexed    = atom { "[" expression "]" }
//! atom       = number | label | pool | name | name "(" items ")" | "(" expression ")" | list
//!            | "if" expression "then" expression "else" expression
//! list       = "[" items "]" | "[" expression { "for" name "in" expression | "if" expression } "]"
//! ```

use oddsworks_core::error::{Error, Result};

use super::{KEYWORDS, Parser};
use crate::lex::Kind;
use crate::syntax::{Clause, Expr, ExprKind, Index, Operator, Span};

pub const RELATIONS: [(&str, Operator); 7] = [
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<", Operator::Below),
    ("<=", Operator::AtMost),
    (">", Operator::Above),
    (">=", Operator::AtLeast),
];
const SUMS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: [(&str, Operator); 4] = [
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("//", Operator::FloorDivide),
    ("%", Operator::Remainder),
];

type Read<'a> = fn(&mut Parser<'a>) -> Result<Expr<'a>>;

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<Expr<'a>> {
        self.row(
            &[("or", ())],
            |()| ExprKind::Or,
            |parser| parser.row(&[("and", ())], |()| ExprKind::And, Self::negation),
        )
    }

    /// Reads operands with any of `signs` between them, which group from the left.
    fn row<T: Copy>(
        &mut self,
        signs: &[(&str, T)],
        kind: fn(T) -> ExprKind<'a>,
        operand: Read<'a>,
    ) -> Result<Expr<'a>> {
        let start = self.span();
        let mut left = operand(self)?;
        loop {
            let at = self.span();
            let Some(sign) = self.operator(signs) else { return Ok(left) };
            let right = operand(self)?;
            left = self.node(kind(sign), vec![left, right], at, start)?;
        }
    }

    fn negation(&mut self) -> Result<Expr<'a>> {
        let start = self.span();
        if !self.eat("not") {
            return self.comparison();
        }
        let operand = self.deeper(Self::negation)?;
        self.node(ExprKind::Not, vec![operand], start, start)
    }

    fn comparison(&mut self) -> Result<Expr<'a>> {
        let start = self.span();
        let left = self.range()?;
        let at = self.span();
        if self.is_at("=") && !self.is_die && self.brackets == 0 {
            let error = self.error("`=` sets a name, and cannot stand here");
            return Err(error.help("to compare, write =="));
        }
        let is_negated =
            self.is_at("not") && *self.peek_second() == Kind::Word("in") && self.eat("not");
        let kind = match self.operator(&RELATIONS) {
            Some(relation) => ExprKind::Binary(relation),
            None if self.operator(&[("in", ())]).is_some() => ExprKind::In,
            None => return Ok(left),
        };
        let right = self.range()?;
        if !self.may_compare {
            return Err(self.unbracketed(&left, at));
        } else if RELATIONS.iter().any(|(sign, _)| self.is_at(sign)) {
            let help = match self.is_die {
                true => "put each in brackets of its own",
                false => "join them with `and`, like: 1 < x and x < 5",
            };
            return Err(self.error("comparisons cannot follow each other").help(help));
        }
        let comparison = self.node(kind, vec![left, right], at, start)?;
        if is_negated {
            self.node(ExprKind::Not, vec![comparison], at, start)
        } else {
            Ok(comparison)
        }
    }

    /// The error for a die's comparison, from the sign `at`, that has no brackets of its own.
    fn unbracketed(&self, left: &Expr, at: Span) -> Error {
        let (total, test) = (self.quote(left.span), self.quote(self.since(at)));
        let counting = match &left.kind {
            ExprKind::Roll { pool, .. } if pool.success.is_none() && test.contains('=') => {
                format!("{total}cs{test}")
            }
            _ => "something like 10d10cs>=8".into(),
        };
        let message = "a comparison outside brackets is ambiguous: it may count the dice that pass, or compare the total";
        self.error_at(at.start, message).help(format!(
            "to count dice, write {counting}\nto compare the total, for 1 or 0, write ({total}{test})"
        ))
    }

    fn range(&mut self) -> Result<Expr<'a>> {
        let start = self.span();
        let first = self.sum()?;
        let at = self.span();
        if self.is_die || self.operator(&[("..", ())]).is_none() {
            return Ok(first);
        }
        let last = self.sum()?;
        self.node(ExprKind::Range, vec![first, last], at, start)
    }

    fn sum(&mut self) -> Result<Expr<'a>> {
        self.row(&SUMS, ExprKind::Binary, |parser| {
            parser.row(&PRODUCTS, ExprKind::Binary, |parser| parser.signed(Self::rolls))
        })
    }

    pub(super) fn signed(&mut self, operand: Read<'a>) -> Result<Expr<'a>> {
        let start = self.span();
        let mut is_negative = false;
        while let Some(flips) = self.operator(&[("-", true), ("+", false)]) {
            is_negative ^= flips;
        }
        let operand = operand(self)?;
        if is_negative {
            self.node(ExprKind::Negate, vec![operand], start, start)
        } else {
            Ok(operand)
        }
    }

    fn rolls(&mut self) -> Result<Expr<'a>> {
        self.joined_to_the_right("of", ExprKind::Of, Self::power, Self::rolls)
    }

    fn power(&mut self) -> Result<Expr<'a>> {
        self.joined_to_the_right("^", ExprKind::Binary(Operator::Power), Self::indexed, Self::power)
    }

    fn joined_to_the_right(
        &mut self,
        sign: &str,
        kind: ExprKind<'a>,
        left: Read<'a>,
        right: Read<'a>,
    ) -> Result<Expr<'a>> {
        let start = self.span();
        let left = left(self)?;
        let at = self.span();
        if self.operator(&[(sign, ())]).is_none() {
            return Ok(left);
        }
        let right = self.deeper(|parser| parser.signed(right))?;
        self.node(kind, vec![left, right], at, start)
    }

    fn indexed(&mut self) -> Result<Expr<'a>> {
        let start = self.span();
        let mut list = self.atom()?;
        while let Some((index, at)) = self.index()? {
            list =
                self.node(ExprKind::Index, vec![list, index], Span { start: at, end: at }, start)?;
        }
        Ok(list)
    }

    pub(super) fn index(&mut self) -> Result<Option<Index<'a>>> {
        let at = self.span().start;
        let index = self.is_at("[").then(|| self.bracketed(["[", "]"], Self::expression));
        Ok(index.transpose()?.map(|index| (index, at)))
    }

    fn atom(&mut self) -> Result<Expr<'a>> {
        let start = self.span();
        let kind = match *self.peek() {
            Kind::Die => return self.pool(Expr::whole(1, start), false),
            Kind::Number { .. } | Kind::Sign("(") => {
                let has_brackets = self.is_at("(");
                let operand = self.operand()?.expect("a number or a bracket");
                let is_count = *self.peek() == Kind::Die && (self.is_die || self.is_joined());
                return if is_count { self.pool(operand, has_brackets) } else { Ok(operand) };
            }
            Kind::Sign("[") => return self.list(),
            Kind::Word("if") => return self.deeper(Self::conditional),
            Kind::Word(truth @ ("true" | "false")) => {
                return Ok(Expr::whole((truth == "true").into(), self.advance()));
            }
            Kind::Word(name) if !KEYWORDS.contains(&name) => {
                if *self.peek_second() == Kind::Sign("(") {
                    return self.call(name);
                }
                ExprKind::Name(name)
            }
            Kind::Label(label) => ExprKind::Label(label),
            _ if self.is_die => return Err(self.unexpected("a number, a die or `(`")),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        self.node(kind, Vec::new(), start, start)
    }

    /// A number with no sign, or an expression in brackets, if one is next.
    pub(super) fn operand(&mut self) -> Result<Option<Expr<'a>>> {
        let start = self.span();
        if let Kind::Number { value, is_decimal } = self.peek().clone() {
            self.advance();
            return self
                .node(ExprKind::Number { value, is_decimal }, Vec::new(), start, start)
                .map(Some);
        } else if !self.is_at("(") {
            return Ok(None);
        }
        let inner =
            self.comparing(true, |parser| parser.bracketed(["(", ")"], Self::expression))?;
        Ok(Some(Expr { span: self.since(start), ..inner }))
    }

    fn comparing<T>(&mut self, may_compare: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outside = std::mem::replace(&mut self.may_compare, may_compare);
        let inner = read(self);
        self.may_compare = outside;
        inner
    }

    pub(super) fn call(&mut self, name: &'a str) -> Result<Expr<'a>> {
        let start = self.advance();
        let args = self.comparing(!self.is_die, |parser| {
            parser.bracketed(["(", ")"], |parser| parser.items(Self::expression))
        })?;
        self.node(ExprKind::Call(name), args, start, start)
    }

    fn conditional(&mut self) -> Result<Expr<'a>> {
        let start = self.advance();
        let mut args = vec![self.expression()?];
        for word in ["then", "else"] {
            if !self.eat_on_any_line(word) {
                let help = "an `if` that gives a value is written: if a > b then a else b";
                return Err(self.expected(&format!("`{word}`")).help(help));
            }
            self.skip_lines();
            args.push(self.expression()?);
        }
        self.node(ExprKind::If, args, start, start)
    }

    fn list(&mut self) -> Result<Expr<'a>> {
        const EXAMPLE: &str = "[d6 <= need for need in needs]";
        let start = self.span();
        let mut clauses = Vec::new();
        let args = self.bracketed(["[", "]"], |parser| {
            let mut args = parser.items(Self::expression)?;
            while args.len() == clauses.len() + 1 {
                if parser.eat("for") {
                    clauses.push(Clause::For(parser.loop_name(EXAMPLE)?));
                } else if !clauses.is_empty() && parser.eat("if") {
                    clauses.push(Clause::If);
                } else {
                    break;
                }
                args.push(parser.expression()?);
            }
            Ok(args)
        })?;
        let kind =
            if clauses.is_empty() { ExprKind::List } else { ExprKind::Comprehension(clauses) };
        self.node(kind, args, start, start)
    }
}
