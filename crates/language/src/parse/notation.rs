//! Reads a program that is dice notation alone, such as `4d6kh3`.

use oddsworks_core::error::Result;

use super::Parser;
use crate::builtins;
use crate::lex::{Kind, Token};
use crate::syntax::{ExprKind, Name, Operator, Statement, StatementKind};

impl<'a> Parser<'a> {
    /// Whether the text has dice, and no word of a statement.
    pub(super) fn is_all_notation(&self) -> bool {
        let is_notation = |pair: &[Token]| match pair[0].kind {
            Kind::Word("of" | "and" | "or" | "not" | "in") => true,
            Kind::Word(name) => builtins::find(name).is_some() && pair[1].kind == Kind::Sign("("),
            _ => true,
        };
        self.tokens.iter().any(|token| token.kind == Kind::Die)
            && self.tokens.windows(2).all(is_notation)
    }

    /// Measures an expression under its own text. A test is an event, and anything else an output.
    pub(super) fn bare_roll(&mut self) -> Result<Statement<'a>> {
        use Operator::*;
        let start = self.span();
        let value = self.expression()?;
        let span = self.since(start);
        let is_event = matches!(
            value.kind,
            ExprKind::Binary(Equal | Unequal | Below | AtMost | Above | AtLeast)
                | ExprKind::And
                | ExprKind::Or
                | ExprKind::Not
                | ExprKind::In
        );
        let name = Name { text: self.source(span), at: span.start };
        Ok(Statement { kind: StatementKind::Measure { is_event, name, value, given: None }, span })
    }
}
