//! Reads a program's statements.

use oddsworks_core::error::Result;
use oddsworks_core::input::exact_text;

use super::calls::{KEYWORDS, calls_itself};
use super::cursor::Cursor;
use super::expressions::truth;
use super::names::Definition;
use super::{Parser, Term, habits, limits};
use crate::functions::SIGNATURES;
use crate::{Binary, Expr, Function, Loop, Measure, Op, Slot, Statement};

/// Where a block's statements stand.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Program,
    Branch,
    Loop,
}

impl<'a> Parser<'a> {
    pub(super) fn program(&mut self) -> Result<Vec<Statement>> {
        let statements = self.statements(Within::Program)?;
        if self.cursor.peek().is_some() {
            return Err(self.cursor.error("this `}` closes no block").help("remove it"));
        } else if self.measures.is_empty() {
            let help = "add a line like: event hit = d20 >= 15\nor like: output damage = 2d6";
            let end = self.text.text.trim_end().len();
            return Err(self
                .error_at(end, "the program has no `event` and no `output`")
                .help(help));
        }
        Ok(statements)
    }

    /// Reads up to a `}` or the end of the text.
    fn statements(&mut self, within: Within) -> Result<Vec<Statement>> {
        let mut block = Vec::new();
        loop {
            while self.cursor.eat("\n") || self.cursor.eat(";") {}
            if matches!(self.cursor.peek(), None | Some('}')) {
                return Ok(block);
            }
            self.statement(within, &mut block)?;
            if !matches!(self.cursor.peek(), None | Some('\n' | ';' | '}')) {
                return Err(self.unexpected("an operator, or the end of the line"));
            }
        }
    }

    fn block(&mut self, within: Within) -> Result<Vec<Statement>> {
        let opening = self.cursor;
        self.cursor.skip_lines();
        if !self.cursor.eat("{") {
            self.cursor = opening;
            return Err(self
                .unexpected("`{`")
                .help("a block goes in braces, like: if x > 0 { y = 1 }"));
        }
        self.blocks = self.within(&limits::BLOCK_NESTING, self.blocks + 1, opening.offset())?;
        let block = self.statements(within)?;
        self.blocks -= 1;
        match self.cursor.eat("}") {
            true => Ok(block),
            false => Err(opening.error("this block is never closed").help("add the closing }")),
        }
    }

    fn statement(&mut self, within: Within, block: &mut Vec<Statement>) -> Result<()> {
        let start = self.cursor;
        let word = start.word();
        if !["param", "def", "event", "output", "if", "while", "for", "require"].contains(&word) {
            let assignment = self.assignment(within, block)?;
            block.push(assignment);
            return Ok(());
        }
        self.cursor = start.skip(word.len());
        match word {
            "if" => block.extend(self.branch()?),
            "while" => {
                let test = Expr { at: start.offset(), ..self.test()? };
                let repeat = self.repeat(test, |_, _| Ok(()))?;
                block.push(Statement::While(repeat));
            }
            "for" => self.for_loop(start, block)?,
            "require" => {
                block.push(Statement::Require(Expr { at: start.offset(), ..self.test()? }))
            }
            _ if within != Within::Program => {
                let help = match word {
                    "event" | "output" => "set a variable here, and measure it after the block",
                    _ => "move it to the top of the program",
                };
                return Err(start
                    .error(format!("`{word}` cannot stand inside a block"))
                    .help(help));
            }
            "param" => self.param()?,
            "def" => self.definition()?,
            _ => block.push(self.measure(word)?),
        }
        Ok(())
    }

    /// Moves past a name that is being given a meaning.
    fn new_name(&mut self, example: &str) -> Result<Cursor<'a>> {
        let start = self.cursor;
        let name = start.word();
        let clash = match name {
            "" => return Err(start.expected("a name").help(format!("write it like: {example}"))),
            _ if KEYWORDS.contains(&name) => "a word of the language",
            _ if self.is_at_die(false) => "a die",
            _ => {
                self.cursor = start.skip(name.len());
                return Ok(start);
            }
        };
        let help = format!("choose another name, like: {example}");
        Err(start.error(format!("`{name}` is {clash}, and cannot be a name")).help(help))
    }

    fn equals(&mut self, example: &str) -> Result<()> {
        match self.cursor.rest().starts_with("==") || !self.cursor.eat("=") {
            true => Err(self.cursor.expected("`=`").help(format!("write it like: {example}"))),
            false => Ok(()),
        }
    }

    fn param(&mut self) -> Result<()> {
        const EXAMPLE: &str = "param sides = 6";
        let start = self.new_name(EXAMPLE)?;
        let (name, at) = (start.word(), start.offset());
        if self.names.knows(name) {
            return Err(start
                .error(format!("`{name}` is already set"))
                .help("declare it once, before it is used"));
        }
        self.equals(EXAMPLE)?;
        let default = self.dividing(true, Self::expression)?;
        let is_list = default.is_list();
        let Some(mut entries) = default.as_constants() else {
            let help = "give a number or a list of numbers; to roll, leave out `param`";
            return Err(self.error_at(default.at(), "a parameter must be a constant").help(help));
        };
        if let Some(given) = self.given.iter().find(|given| given.name == name) {
            if given.is_list != is_list {
                let kind = if is_list { "a list, like [1, 2]" } else { "one number" };
                let error = given.key.error(format!("the parameter `{name}` is {kind}"));
                return Err(error.help("to try several values, sweep it"));
            }
            entries.clone_from(&given.entries);
        }
        let listed = Vec::from_iter(entries.iter().map(exact_text)).join(", ");
        self.params.push((name.into(), if is_list { format!("[{listed}]") } else { listed }));
        let term = if is_list {
            Term::constants(&entries, at)
        } else {
            Term::constant(entries.remove(0), at)
        };
        self.names.params.insert(name.into(), term);
        Ok(())
    }

    fn definition(&mut self) -> Result<()> {
        const EXAMPLE: &str = "def hit(bonus) = d20 + bonus >= 15";
        let start = self.new_name(EXAMPLE)?;
        let name = start.word();
        if self.names.functions.contains_key(name) || SIGNATURES.iter().any(|own| own.name == name)
        {
            return Err(start
                .error(format!("`{name}` is already a function"))
                .help("choose another name"));
        } else if self.cursor.peek() != Some('(') {
            return Err(self
                .cursor
                .expected("`(`")
                .help(format!("write it like: def {name}() = 2d6")));
        }
        let mut arguments = Vec::<String>::new();
        self.bracketed(["(", ")"], true, |parser| {
            while parser.cursor.peek() != Some(')')
                && (arguments.is_empty() || parser.cursor.eat(","))
            {
                let argument = parser.new_name(EXAMPLE)?;
                if arguments.iter().any(|earlier| earlier == argument.word()) {
                    return Err(argument.error("two arguments have this name").help("rename one"));
                }
                arguments.push(argument.word().into());
            }
            Ok(())
        })?;
        self.equals(EXAMPLE)?;
        self.cursor.skip_lines();
        let first = self.cursor.offset();
        self.skip_body(name)?;
        self.names
            .functions
            .insert(name.into(), Definition { arguments, body: [first, self.cursor.offset()] });
        Ok(())
    }

    /// Moves to the end of the expression that defines the function `name`.
    fn skip_body(&mut self, name: &str) -> Result<()> {
        let mut open = Vec::new();
        let mut last = "";
        while let Some(next) = self.cursor.rest().chars().next() {
            let word = self.cursor.word();
            let goes_on = ["and", "or"].contains(&last)
                || ["then", "else"].iter().any(|word| { self.cursor }.keyword_on_any_line(word));
            match next {
                '\n' | ';' if open.is_empty() && !goes_on => break,
                '(' | '[' | '{' => open.push(self.cursor),
                ')' | ']' | '}' => _ = open.pop(),
                _ if word == name && self.cursor.skip(word.len()).peek() == Some('(') => {
                    return Err(calls_itself(self.cursor));
                }
                _ => {}
            }
            last = word;
            self.cursor = self.cursor.skip(word.len().max(next.len_utf8()));
        }
        open.pop().map_or(Ok(()), |opening| {
            Err(opening.error("this bracket is never closed").help("close it"))
        })
    }

    fn measure(&mut self, word: &str) -> Result<Statement> {
        let is_event = word == "event";
        let example = if is_event { "event hit = d20 >= 15" } else { "output damage = 2d6" };
        let start = self.new_name(example)?;
        let name = start.word();
        if self.measures.iter().any(|measure| *measure.name == *name) {
            return Err(start
                .error(format!("`{name}` is measured twice"))
                .help("give each a name of its own"));
        }
        self.equals(example)?;
        let value = self.test()?;
        self.measures.push(Measure { name: name.into(), is_event });
        let index = self.within(&limits::MEASURES, self.measures.len(), start.offset())? - 1;
        Ok(Statement::Measure { index, value: if is_event { truth(value) } else { value } })
    }

    fn branch(&mut self) -> Result<Vec<Statement>> {
        self.branches = self.within(&limits::CHAIN, self.branches + 1, self.cursor.offset())?;
        let test = self.test()?;
        let before = self.names.set.clone();
        let then = self.block(Within::Branch)?;
        let after_then = std::mem::replace(&mut self.names.set, before);
        let otherwise = match self.cursor.keyword_on_any_line("else") {
            true if self.cursor.keyword("if") => self.branch()?,
            true => self.block(Within::Branch)?,
            false => Vec::new(),
        };
        self.names.set.retain(|name| after_then.contains(name));
        self.branches -= 1;
        Ok(match test.as_number() {
            Some(0) => otherwise,
            Some(_) => then,
            None => vec![Statement::If { test, then, otherwise }],
        })
    }

    /// Reads a loop's body, after `begin` has put in its first statements.
    fn repeat(
        &mut self,
        test: Expr,
        begin: impl FnOnce(&mut Self, &mut Vec<Statement>) -> Result<()>,
    ) -> Result<Loop> {
        let (before, first_local) = (self.names.set.clone(), self.names.slots);
        self.names.outer.push(std::mem::take(&mut self.names.local));
        let mut body = Vec::new();
        begin(self, &mut body)?;
        body.extend(self.block(Within::Loop)?);
        self.names.local = self.names.outer.pop().expect("the scope that was pushed");
        self.names.set = before;
        Ok(Loop { test, body, is_counted: false, first_local })
    }

    /// Works out `value` once, into a variable that has no name.
    fn hold(&mut self, value: Expr, block: &mut Vec<Statement>) -> (Slot, Expr) {
        let slot = self.names.new_slot();
        let name = Expr::variable(Op::Name(slot), value.is_list, value.at);
        block.push(Statement::Set { slot, value, is_local: true });
        (slot, name)
    }

    /// A range is only counted through, so it may be longer than a list.
    fn for_loop(&mut self, start: Cursor, block: &mut Vec<Statement>) -> Result<()> {
        const EXAMPLE: &str = "for i in 1..10 { total += d6 }";
        let at = start.offset();
        let name = self.new_name(EXAMPLE)?;
        if !self.cursor.keyword("in") {
            return Err(self.cursor.expected("`in`").help(format!("write it like: {EXAMPLE}")));
        }
        let over = self.expression()?;
        if matches!(over, Term::Decimals { .. }) {
            let help =
                "go through its positions: for i in 1..len(skill) { hit = chance(skill[i]) }";
            return Err(self.error_at(over.at(), "a variable cannot hold a decimal").help(help));
        }
        let mut over = self.list(over)?;
        let ((counter, position), last, item);
        if matches!(over.op, Op::Function(Function::Range)) {
            (counter, position) = self.hold(over.args.remove(0), block);
            last = self.hold(over.args.remove(0), block).1;
            item = position.clone();
        } else {
            let list = if over.as_constant().is_some() { over } else { self.hold(over, block).1 };
            (counter, position) = self.hold(Expr::number(1, at), block);
            last = Expr::call(Function::Len, vec![list.clone()], at);
            item = Expr::call(Function::Index, vec![list, position.clone()], at);
        }
        let test = Expr::binary(Binary::AtLeast, last, position.clone(), at);
        let mut repeat = self.repeat(test, |parser, body| {
            body.push(parser.set(name, item, Within::Loop)?);
            Ok(())
        })?;
        let value = Expr::binary(Binary::Add, position, Expr::number(1, at), at);
        repeat.body.push(Statement::Set { slot: counter, value, is_local: true });
        block.push(Statement::While(Loop { is_counted: true, ..repeat }));
        Ok(())
    }

    fn assignment(&mut self, within: Within, block: &mut Vec<Statement>) -> Result<Statement> {
        let start = self.cursor;
        let after = start.skip(start.word().len());
        let sets = ["=", "+=", "-=", "*=", "["].iter().any(|sign| after.rest().starts_with(sign));
        if start.word().is_empty() || !sets || after.rest().starts_with("==") {
            return Err(habits::statement(start));
        }
        self.new_name("first = d6")?;
        let at = after.offset();
        let index = (after.peek() == Some('['))
            .then(|| self.bracketed(["[", "]"], true, Self::test))
            .transpose()?;
        let changes = [("+=", Binary::Add), ("-=", Binary::Subtract), ("*=", Binary::Multiply)];
        let change = self.cursor.choose(&changes);
        if change.is_none() {
            self.equals("xs[1] = d6")?;
        }
        let value = self.expression()?;
        if change.is_none() && index.is_none() {
            return self.set(start, self.whole(value)?, within);
        }
        self.check_is_variable(start)?;
        let old = self.value_of(start)?;
        let Some(mut index) = index else {
            let value = self.combine(change.expect("a change or an index"), old, value, at)?;
            return self.set(start, self.whole(value)?, within);
        };
        let (list, mut value) = (self.list(old)?, self.number(value)?);
        if let Some(binary) = change {
            index = self.hold(index, block).1;
            value = Expr::binary(
                binary,
                Expr::call(Function::Index, vec![list, index.clone()], at),
                value,
                at,
            );
        }
        let slot = self.names.assign(start.word(), true);
        Ok(Statement::SetEntry { slot, index: Expr { at, ..index }, value })
    }

    fn check_is_variable(&self, start: Cursor) -> Result<()> {
        let name = start.word();
        if self.names.params.contains_key(name) {
            let help = format!("copy it first, like: left = {name}");
            return Err(start
                .error(format!("`{name}` is a parameter, which cannot change"))
                .help(help));
        }
        Ok(())
    }

    fn set(&mut self, start: Cursor, value: Expr, within: Within) -> Result<Statement> {
        let name = start.word();
        self.check_is_variable(start)?;
        if let Some(&is_list) =
            self.names.kinds.get(name).filter(|&&is_list| is_list != value.is_list)
        {
            let [was, is] = if is_list { ["list", "number"] } else { ["number", "list"] };
            let help = "a name keeps its kind: use another one";
            return Err(start
                .error(format!("`{name}` is a {was}, and cannot become a {is}"))
                .help(help));
        }
        let is_local = within == Within::Loop && !self.names.set.contains(name);
        let slot = self.names.assign(name, value.is_list);
        self.within(&limits::VARIABLES, self.names.kinds.len(), start.offset())?;
        Ok(match increment(slot, &value) {
            Some(value) => Statement::Add { slot, value },
            None => Statement::Set { slot, value, is_local },
        })
    }
}

/// What `value` adds to the number in `slot`, if it is that number plus or minus other terms.
fn increment(slot: Slot, value: &Expr) -> Option<Expr> {
    let Op::Binary(binary @ (Binary::Add | Binary::Subtract)) = value.op else { return None };
    let [left, right] = &value.args[..] else { return None };
    let rest = match left.op {
        _ if value.is_list => return None,
        Op::Name(name) if name == slot && binary == Binary::Add => {
            return Some(Expr { at: value.at, ..right.clone() });
        }
        Op::Name(name) if name == slot => Expr::number(0, value.at),
        _ => increment(slot, left)?,
    };
    Some(Expr::binary(binary, rest, right.clone(), value.at))
}
