//! Tokens to a syntax tree, by recursive descent.

mod commas;
mod expressions;
mod notation;
mod pools;
mod statements;

use std::fmt::Display;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::limits::Limit;
use oddsworks_core::text::shortened;

use crate::lex::{self, Dialect, Kind, Token};
use crate::syntax::{Block, Expr, ExprKind, Span};
use crate::{Text, habits, limits};

/// These cannot be names.
pub const KEYWORDS: &[&str] = &[
    "param", "def", "if", "then", "else", "while", "for", "in", "require", "event", "output",
    "and", "or", "not", "of", "true", "false",
];
/// These can, so that programs from before them keep working.
pub const LATER_WORDS: &[&str] = &["break", "continue", "return", "given"];

struct Parser<'a> {
    text: &'a Text,
    /// The number of the text's first byte.
    base: usize,
    tokens: Vec<Token<'a>>,
    next: usize,
    is_die: bool,
    /// Inside brackets, lines may break anywhere.
    brackets: usize,
    /// Whether a comparison may stand here. A die has them only in brackets of their own.
    may_compare: bool,
    blocks: usize,
    /// The operators and branches that are open, which each take a frame of the stack.
    open: usize,
    is_in_function: bool,
}

pub fn program(text: &Text, base: usize) -> Result<Block<'_>> {
    Parser::new(text, base, Dialect::Program)?.program()
}

/// Reads a text that is one expression.
pub fn expression<'a>(text: &'a Text, base: usize, dialect: Dialect) -> Result<Expr<'a>> {
    Parser::new(text, base, dialect)?.all(Parser::expression)
}

/// The same, where a list may lack its brackets.
pub fn list_or_expression(text: &Text, base: usize) -> Result<Expr<'_>> {
    Parser::new(text, base, Dialect::Program)?.all(|parser| {
        let start = parser.span();
        let mut items = parser.items(Parser::expression)?;
        parser.check_commas(0..parser.next)?;
        match items.len() {
            1 => Ok(items.remove(0)),
            _ => parser.node(ExprKind::List, items, start, start),
        }
    })
}

impl<'a> Parser<'a> {
    fn new(text: &'a Text, base: usize, dialect: Dialect) -> Result<Self> {
        let is_die = dialect != Dialect::Program;
        Ok(Self {
            text,
            base,
            tokens: lex::tokens(text, base, dialect)?,
            next: 0,
            is_die,
            brackets: 0,
            may_compare: !is_die,
            blocks: 0,
            open: 0,
            is_in_function: false,
        })
    }

    /// Reads an expression that must be the whole text.
    fn all(&mut self, read: impl FnOnce(&mut Self) -> Result<Expr<'a>>) -> Result<Expr<'a>> {
        self.skip_lines();
        let expr = read(self)?;
        self.skip_lines();
        match self.peek() {
            Kind::End => Ok(expr),
            Kind::Sign(")") => Err(self.error("this bracket was never opened").help("remove it")),
            _ => Err(self.unexpected("an operator, or the end")),
        }
    }

    fn peek(&self) -> &Kind<'a> {
        &self.tokens[self.next].kind
    }

    fn peek_second(&self) -> &Kind<'a> {
        self.tokens.get(self.next + 1).map_or(&Kind::End, |token| &token.kind)
    }

    /// The span of the next token.
    fn span(&self) -> Span {
        self.tokens[self.next].span
    }

    /// The last token that was read.
    fn last(&self) -> Option<&Token<'a>> {
        self.tokens[..self.next].iter().rfind(|token| token.kind != Kind::LineEnd)
    }

    /// The span from `start` to the last token that was read.
    fn since(&self, start: Span) -> Span {
        self.last().map_or(start, |last| start.to(last.span))
    }

    /// Whether no space parts the next token from the last.
    fn is_joined(&self) -> bool {
        self.last().is_some_and(|last| last.span.end == self.span().start)
    }

    fn advance(&mut self) -> Span {
        let span = self.span();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        if self.brackets > 0 {
            self.skip_lines();
        }
        span
    }

    fn skip_lines(&mut self) {
        while *self.peek() == Kind::LineEnd {
            self.next += 1;
        }
    }

    /// Whether this sign or word is next.
    fn is_at(&self, wanted: &str) -> bool {
        matches!(self.peek(), Kind::Sign(next) | Kind::Word(next) if *next == wanted)
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.is_at(wanted).then(|| self.advance()).is_some()
    }

    /// Moves past the one of `signs` that is next, and gives its meaning. No line can end there.
    fn operator<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        let &(_, meaning) = signs.iter().find(|(sign, _)| self.is_at(sign))?;
        self.advance();
        self.skip_lines();
        Some(meaning)
    }

    fn eat_on_any_line(&mut self, wanted: &str) -> bool {
        let before = self.next;
        self.skip_lines();
        let is_found = self.eat(wanted);
        if !is_found {
            self.next = before;
        }
        is_found
    }

    fn source(&self, span: Span) -> &'a str {
        &self.text.text[span.start - self.base..span.end - self.base]
    }

    fn quote(&self, span: Span) -> String {
        shortened(self.source(span), 40).into()
    }

    fn point_at(&self, at: usize, error: Error) -> Error {
        error.at((self.text.place)(at - self.base))
    }

    fn error_at(&self, at: usize, message: impl Display) -> Error {
        self.point_at(at, Error::input(message))
    }

    /// An error that points at the next token.
    fn error(&self, message: impl Display) -> Error {
        self.error_at(self.span().start, message)
    }

    fn within(&self, limit: &Limit, number: usize, at: usize) -> Result<usize> {
        limit.check(number).map_err(|error| self.point_at(at, error))
    }

    fn expected(&self, what: &str) -> Error {
        let found = self.tokens[self.next..].iter().find(|token| token.kind != Kind::PoolEnd);
        let Token { kind, span } = found.expect("the last token is the end");
        let found = match kind {
            Kind::End if self.is_die => "but the expression ends".into(),
            Kind::End | Kind::LineEnd => "but the line ends".into(),
            _ => format!("not `{}`", self.quote(*span)),
        };
        self.error_at(span.start, format!("expected {what}, {found}"))
    }

    /// Like `expected`, with what to write in place of another language's habit.
    fn unexpected(&self, what: &str) -> Error {
        let (before, rest) = self.text.text.split_at(self.span().start - self.base);
        let ends_pool = self.last().is_some_and(|last| last.kind == Kind::PoolEnd);
        let ends_pool = ends_pool && (self.is_die || self.is_joined());
        let help = habits::stray(habits::Stray { before, rest, ends_pool, is_die: self.is_die });
        help.into_iter().fold(self.expected(what), Error::help)
    }

    /// Reads what is `inside` a pair of brackets.
    fn bracketed<T>(
        &mut self,
        [opening, closing]: [&str; 2],
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let start = self.span();
        if !self.is_at(opening) {
            return Err(self.unexpected(&format!("`{opening}`")));
        }
        self.brackets = self.within(&limits::NESTING, self.brackets + 1, start.start)?;
        self.advance();
        let first = self.next;
        let inner = inside(self)?;
        self.brackets -= 1;
        let is_on_its_line = !self.source(start.to(self.span())).contains('\n');
        if self.is_at(closing) {
            self.check_commas(first..self.next)?;
            self.advance();
            Ok(inner)
        } else if is_on_its_line && *self.peek() != Kind::End {
            Err(self.unexpected(&format!("`{closing}`")))
        } else {
            let help = format!("add the closing {closing}, or a comma that is missing");
            Err(self.error_at(start.start, "this bracket is never closed").help(help))
        }
    }

    /// Reads items with commas between them, up to a closing bracket.
    fn items<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.is_at(")") && !self.is_at("]") {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    /// Calls `read` one frame deeper.
    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.open = self.within(&limits::CHAIN, self.open + 1, self.span().start)?;
        let inner = read(self)?;
        self.open -= 1;
        Ok(inner)
    }

    /// The expression that ends here. A die's length already limits its depth.
    fn node(
        &self,
        kind: ExprKind<'a>,
        args: Vec<Expr<'a>>,
        at: Span,
        start: Span,
    ) -> Result<Expr<'a>> {
        let expr = Expr::new(kind, args, at.start, self.since(start));
        if !self.is_die {
            self.within(&limits::CHAIN, expr.depth, expr.at)?;
        }
        Ok(expr)
    }
}
