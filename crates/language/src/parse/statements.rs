//! Reads a program's statements.

use oddsworks_core::error::{Error, Result};

use super::{KEYWORDS, Parser};
use crate::lex::{self, Kind};
use crate::syntax::{Block, Body, Function, Name, Operator, Statement, StatementKind};
use crate::{habits, limits};

const CHANGES: [(&str, Operator); 6] = [
    ("+=", Operator::Add),
    ("-=", Operator::Subtract),
    ("*=", Operator::Multiply),
    ("/=", Operator::Divide),
    ("//=", Operator::FloorDivide),
    ("%=", Operator::Remainder),
];

impl<'a> Parser<'a> {
    pub(super) fn program(&mut self) -> Result<Block<'a>> {
        let statement = if self.is_all_notation() { Self::bare_roll } else { Self::statement };
        let statements = self.statements(statement)?;
        match self.peek() {
            Kind::End => Ok(statements),
            _ => Err(self.error("this `}` closes no block").help("remove it")),
        }
    }

    /// Reads up to a `}` or the end of the text.
    fn statements(&mut self, read: fn(&mut Self) -> Result<Statement<'a>>) -> Result<Block<'a>> {
        let mut block = Vec::new();
        loop {
            while self.is_at(";") || *self.peek() == Kind::LineEnd {
                self.advance();
            }
            if self.is_at_end_of_statement() {
                return Ok(block);
            }
            block.push(read(self)?);
            if self.is_at(",") && self.is_between_digits(self.next) {
                return Err(self.doubtful_comma(self.next));
            } else if !self.is_at_end_of_statement() {
                return Err(self.unexpected("an operator, or the end of the line"));
            }
        }
    }

    fn is_at_end_of_statement(&self) -> bool {
        matches!(self.peek(), Kind::End | Kind::LineEnd | Kind::Sign(";" | "}"))
    }

    fn block(&mut self) -> Result<Block<'a>> {
        let opening = self.span().start;
        if !self.eat_on_any_line("{") {
            let error = self.expected("`{`").help(habits::BRACES);
            let is_habit =
                ["{", ":", "then"].iter().any(|it| self.is_at(it)) || self.is_at_end_of_statement();
            return Err(if is_habit { error } else { self.unexpected("`{`") });
        }
        self.blocks = self.within(&limits::BLOCK_NESTING, self.blocks + 1, opening)?;
        let block = self.statements(Self::statement)?;
        self.blocks -= 1;
        match self.eat("}") {
            true => Ok(block),
            false => {
                Err(self.error_at(opening, "this block is never closed").help("add the closing }"))
            }
        }
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        let start = self.span();
        let (word, second) = (lex::word(self.source(start)), self.peek_second().clone());
        let sets = matches!(second, Kind::Sign(sign) if sign == "=" || CHANGES.iter().any(|it| it.0 == sign));
        let is_name = matches!(self.peek(), Kind::Word(word) if !KEYWORDS.contains(word));
        let kind = match word {
            _ if sets => self.assignment()?,
            "if" => return self.deeper(Self::branch),
            "while" | "for" => return self.repeat(),
            "require" => {
                self.advance();
                StatementKind::Require(self.expression()?)
            }
            "param" | "def" | "event" | "output" => self.declaration(word)?,
            "return" if self.is_in_function => {
                self.advance();
                let value = (!self.is_at_end_of_statement()).then(|| self.expression());
                StatementKind::Return(value.transpose()?)
            }
            _ if is_name && second == Kind::Sign("[") => self.assignment()?,
            _ if is_name && second == Kind::Sign("(") => StatementKind::Call(self.call(word)?),
            "break" | "continue" => {
                self.advance();
                if word == "break" { StatementKind::Break } else { StatementKind::Continue }
            }
            _ => return Err(self.not_a_statement()),
        };
        Ok(Statement { kind, span: self.since(start) })
    }

    fn not_a_statement(&self) -> Error {
        let rest = &self.text.text[self.span().start - self.base..];
        let name = lex::word(rest);
        if *self.peek() == Kind::Die && rest[name.len()..].trim_start().starts_with('=') {
            return self
                .error(format!("`{name}` is a die, and cannot be a name"))
                .help("choose another name");
        }
        let (offset, help) = habits::statement(rest, *self.peek() == Kind::Die);
        self.error_at(self.span().start + offset, "this line is not a statement").help(help)
    }

    /// Moves past a name that is being given a meaning.
    fn new_name(&mut self, example: &str) -> Result<Name<'a>> {
        let at = self.span().start;
        let text = lex::word(&self.text.text[at - self.base..]);
        let clash = match self.peek() {
            Kind::Word(word) if KEYWORDS.contains(word) => "taken by the language",
            Kind::Word(_) => {
                self.advance();
                return Ok(Name { text, at });
            }
            Kind::Die => "a die",
            _ => return Err(self.expected("a name").help(format!("write it like: {example}"))),
        };
        let error = self.error(format!("the word `{text}` is {clash}, and cannot be a name"));
        Err(error.help(format!("choose another name, like my_{text}")))
    }

    /// Moves past the name of a `for`, and its `in`.
    pub(super) fn loop_name(&mut self, example: &str) -> Result<Name<'a>> {
        let name = self.new_name(example)?;
        match self.eat("in") {
            true => Ok(name),
            false => Err(self.expected("`in`").help(format!("write it like: {example}"))),
        }
    }

    fn equals(&mut self, example: &str) -> Result<()> {
        let found = self.operator(&[("=", ())]);
        found.ok_or_else(|| self.expected("`=`").help(format!("write it like: {example}")))
    }

    fn assignment(&mut self) -> Result<StatementKind<'a>> {
        let name = self.new_name("first = d6")?;
        let mut indexes = Vec::new();
        while let Some(index) = self.index()? {
            indexes.push(index);
        }
        let at = self.span().start;
        let operator = self.operator(&CHANGES).map(|operator| (operator, at));
        if operator.is_none() {
            self.equals("xs[1] = d6")?;
        }
        Ok(StatementKind::Assign { name, indexes, operator, value: self.expression()? })
    }

    fn branch(&mut self) -> Result<Statement<'a>> {
        let start = self.advance();
        let test = self.expression()?;
        let span = self.since(start);
        let then = self.block()?;
        let otherwise = match self.eat_on_any_line("else") {
            true if self.is_at("if") => vec![self.deeper(Self::branch)?],
            true => self.block()?,
            false => Vec::new(),
        };
        Ok(Statement { kind: StatementKind::If { test, then, otherwise }, span })
    }

    fn repeat(&mut self) -> Result<Statement<'a>> {
        let is_counted = self.is_at("for");
        let start = self.advance();
        let name =
            is_counted.then(|| self.loop_name("for i in 1..10 { total += d6 }")).transpose()?;
        let head = self.expression()?;
        let (span, body) = (self.since(start), self.block()?);
        let kind = match name {
            Some(name) => StatementKind::For { name, list: head, body },
            None => StatementKind::While { test: head, body },
        };
        Ok(Statement { kind, span })
    }

    /// Reads what starts with `word`, which stands only outside blocks.
    fn declaration(&mut self, word: &str) -> Result<StatementKind<'a>> {
        let (example, moving) = match word {
            "param" => ("param sides = 6", "move it to the top of the program"),
            "def" => ("def hit(bonus) = d20 + bonus >= 15", "move it to the top of the program"),
            "event" => (
                "event hit = d20 >= 15",
                "set a variable here and measure it after the block, or close the block with }",
            ),
            _ => (
                "output damage = 2d6",
                "set a variable here and measure it after the block, or close the block with }",
            ),
        };
        if self.blocks > 0 {
            return Err(self.error(format!("`{word}` cannot stand inside a block")).help(moving));
        }
        self.advance();
        let name = self.new_name(example)?;
        if word == "def" || word == "param" && self.is_at("(") {
            return self.function(name, word == "param", example).map(StatementKind::Def);
        }
        self.equals(example)?;
        let value = self.expression()?;
        if word == "param" {
            return Ok(StatementKind::Param(name, value));
        }
        let given = self.eat("given").then(|| self.expression()).transpose()?;
        Ok(StatementKind::Measure { is_event: word == "event", name, value, given })
    }

    fn function(&mut self, name: Name<'a>, is_param: bool, example: &str) -> Result<Function<'a>> {
        if !self.is_at("(") {
            let help = format!("write it like: def {}() = 2d6", name.text);
            return Err(self.expected("`(`").help(help));
        }
        let arguments =
            self.bracketed(["(", ")"], |parser| parser.items(|parser| parser.new_name(example)))?;
        let body = if is_param || self.is_at("=") {
            self.equals("param weapon() = 2d6 + 3")?;
            Body::Expr(self.expression()?)
        } else {
            self.is_in_function = true;
            let block = self.block()?;
            self.is_in_function = false;
            Body::Block(block)
        };
        Ok(Function { name, arguments, body, is_param })
    }
}
