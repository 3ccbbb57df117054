//! Reads names, and calls of the built-in functions and of the program's own.

use std::collections::BTreeMap;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::counted;

use super::cursor::{Cursor, Spacing};
use super::names::Definition;
use super::{Parser, Term, habits, limits};
use crate::functions::{SIGNATURES, Signature, Takes};
use crate::{Binary, Expr, Function, Op};

pub const KEYWORDS: &[&str] = &[
    "param", "def", "if", "then", "else", "while", "for", "in", "require", "event", "output",
    "and", "or", "not", "of", "true", "false",
];

impl Parser<'_> {
    /// The value of the name or the call that is next, if one is.
    pub(super) fn named(&mut self) -> Result<Option<Term>> {
        let start = self.cursor;
        let (name, at) = (start.word(), start.offset());
        let after = start.skip(name.len());
        if !self.is_program {
            let Some(given) = self.given.iter().find(|given| given.name == name) else {
                return Ok(None);
            };
            self.cursor = after;
            if given.is_list {
                return Err(given
                    .key
                    .error(format!("a die needs one number for `{name}`"))
                    .help("to try several values, sweep it"));
            }
            return Ok(Some(Term::Whole(
                self.number(Term::constant(given.entries[0].clone(), at))?,
            )));
        }
        if name.is_empty() || self.is_at_die(false) {
            return Ok(None);
        } else if let Some(truth) = ["false", "true"].iter().position(|&word| word == name) {
            self.cursor = after;
            return Ok(Some(Term::Whole(Expr::number(truth as i64, at))));
        } else if name == "if" {
            return self.expression().map(Some);
        } else if KEYWORDS.contains(&name) {
            return Ok(None);
        }
        self.cursor = after;
        if after.peek() != Some('(') {
            return self.value_of(start).map(Some);
        } else if let Some(definition) = self.names.functions.get(name) {
            return self.expand(start, &definition.clone()).map(Some);
        }
        match SIGNATURES.iter().find(|signature| signature.name == name) {
            Some(signature) => self.call(signature, at).map(Some),
            None => Err(self.unknown(start, "function")),
        }
    }

    /// The value of the name at `start`.
    pub(super) fn value_of(&mut self, start: Cursor) -> Result<Term> {
        let (name, at) = (start.word(), start.offset());
        if let Some(term) = self.names.argument(name).or(self.names.params.get(name)) {
            self.terms += term.size();
            return Ok(term.clone().moved_to(at));
        }
        match (self.names.slot(name), self.names.kinds.get(name)) {
            (Some(slot), Some(&is_list)) => {
                Ok(Term::Whole(Expr::variable(Op::Name(slot), is_list, at)))
            }
            (None, Some(_)) => Err(start
                .error(format!("`{name}` may not be set here"))
                .help("it is set only inside an `if` or a loop: give it a value before that")),
            _ if self.names.functions.contains_key(name) => Err(start
                .error(format!("`{name}` is a function"))
                .help(format!("call it, like {name}()"))),
            _ => Err(self.unknown(start, "name")),
        }
    }

    fn unknown(&self, start: Cursor, kind: &str) -> Error {
        let name = start.word();
        let built_in = || SIGNATURES.iter().map(|signature| signature.name);
        let distance =
            |known: &&str| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase());
        let close =
            self.names.all().chain(built_in()).chain(KEYWORDS.iter().copied()).min_by_key(distance);
        let habit = habits::word(name).map(String::from).or_else(|| habits::pool(name));
        let help = match (
            habit,
            close.filter(|close| *close != name && 3 * distance(close) <= name.len()),
        ) {
            _ if self.measures.iter().any(|measure| *measure.name == *name) => {
                "an event or an output is not a variable: set a variable, and measure that".into()
            }
            (Some(help), _) => help,
            (_, Some(close)) => format!("did you mean `{close}`?"),
            _ if kind == "name" => {
                format!("set it first, like {name} = 0, or declare it: param {name} = 0")
            }
            _ => format!(
                "define it with `def`, or use one of: {}",
                Vec::from_iter(built_in()).join(", ")
            ),
        };
        start.error(format!("unknown {kind} `{name}`")).help(help)
    }

    fn arguments(&mut self, exactly: bool) -> Result<Vec<Term>> {
        self.dividing(exactly, |parser| parser.bracketed(["(", ")"], true, Self::items))
    }

    fn call(&mut self, signature: &Signature, at: usize) -> Result<Term> {
        let Signature { name, function, takes, help } = *signature;
        let start = self.cursor;
        let is_chance = function == Function::Chance;
        let passes_through =
            matches!(function, Function::Max | Function::Min) && self.divides_exactly;
        let mut terms = self.arguments(is_chance || passes_through)?;
        if is_chance && terms.len() == 1 {
            return self.chance(terms.remove(0), at);
        } else if is_chance {
            self.cursor = start;
            terms = self.arguments(false)?;
        }
        let is_many = takes == [Takes::Many];
        if terms.is_empty() || !is_many && terms.len() != takes.len() {
            let message = format!("`{name}` cannot take {}", counted(terms.len(), "argument"));
            return Err(self.error_at(at, message).help(help));
        }
        let has_decimals = terms.iter().any(|term| !matches!(term, Term::Whole(_)));
        match (function, &terms[..]) {
            (Function::Len, [Term::Decimals { entries, .. }]) => {
                return Ok(Term::Whole(Expr::number(entries.len() as i64, at)));
            }
            (Function::Chance, _) if has_decimals => {
                let ratio = self.dividing(true, |parser| parser.fold(Binary::Divide, terms, at))?;
                return self.chance(ratio, at);
            }
            _ if is_many && !terms.iter().any(Term::is_list) => {
                let binary = [(Function::Max, Binary::Max), (Function::Min, Binary::Min)];
                let binary = binary.iter().find(|pair| pair.0 == function).map(|pair| pair.1);
                return self.fold(binary.unwrap_or(Binary::Add), terms, at);
            }
            _ => {}
        }
        let argument = |(term, takes): (Term, &Takes)| match takes {
            Takes::Number => self.number(term),
            Takes::List => self.list(term),
            Takes::Either | Takes::Many => self.whole(term),
        };
        let mut args: Vec<Expr> =
            terms.into_iter().zip(takes.iter().cycle()).map(argument).collect::<Result<_>>()?;
        if is_many && args.len() > 1 {
            args = vec![Expr::call(Function::Join, args, at)];
        }
        self.checked(Expr::call(function, args, at))
    }

    fn fold(&self, binary: Binary, mut terms: Vec<Term>, at: usize) -> Result<Term> {
        let first = terms.remove(0);
        terms.into_iter().try_fold(first, |left, right| self.combine(binary, left, right, at))
    }

    fn chance(&self, chance: Term, at: usize) -> Result<Term> {
        if let Term::Either { test, sides } = chance {
            let [then, otherwise] = sides.map(|side| self.whole(self.chance(side, at)?));
            return self.checked(Expr::new(Op::If, vec![test, then?, otherwise?], at));
        }
        let (formula, inputs) = self.formula(chance)?;
        self.checked(Expr::new(Op::Chance(formula.into()), inputs, at))
    }

    /// Writes out a call of the program's own function, whose name is at `start`.
    fn expand(&mut self, start: Cursor, definition: &Definition) -> Result<Term> {
        let (name, at) = (start.word(), start.offset());
        if self.names.calls.iter().any(|call| call.0 == name) {
            return Err(calls_itself(start));
        }
        let (mut bound, mut terms) = (Vec::new(), Vec::new());
        self.bracketed(["(", ")"], true, |parser| {
            while parser.cursor.peek() != Some(')') && (terms.is_empty() || parser.cursor.eat(","))
            {
                let term = parser.expression()?;
                terms.push(parser.bind(term, &mut bound));
            }
            Ok(())
        })?;
        if terms.len() != definition.arguments.len() {
            let takes = counted(definition.arguments.len(), "argument");
            let help = format!("write {name}({})", definition.arguments.join(", "));
            return Err(start
                .error(format!("`{name}` takes {takes}, not {}", terms.len()))
                .help(help));
        }
        self.names.calls.push((
            name.into(),
            BTreeMap::from_iter(definition.arguments.iter().cloned().zip(terms)),
        ));
        self.brackets = self.within(&limits::NESTING, self.brackets + 1, at)?;
        let after = self.cursor;
        self.cursor = after.moved_to(definition.body[0]).spaced(Spacing::Line);
        let body = self.expression()?;
        if self.cursor.offset() < definition.body[1] {
            return Err(self.unexpected("an operator, or the end of the line"));
        }
        self.cursor = after;
        self.brackets -= 1;
        self.names.calls.pop();
        let wrap = |body: Expr| {
            bound.iter().rev().try_fold(body, |body, (id, value)| {
                self.whole(self.checked(Expr::new(Op::Let(*id), vec![value.clone(), body], at))?)
            })
        };
        match body {
            body if bound.is_empty() => Ok(body),
            Term::Decimal { formula, inputs, at }
                if inputs.len() < 2 || bound.iter().all(|(_, value)| !value.is_random) =>
            {
                let inputs: Vec<Expr> = inputs.into_iter().map(wrap).collect::<Result<_>>()?;
                self.terms = self.within(
                    &limits::TERMS,
                    self.terms + inputs.iter().flat_map(Expr::parts).count(),
                    at,
                )?;
                Ok(Term::Decimal { formula, inputs, at })
            }
            body => wrap(self.whole(body)?).map(Term::Whole),
        }
    }

    /// Makes `term` safe to use twice: what it works out is added to `bound`, and read from there.
    fn bind(&mut self, term: Term, bound: &mut Vec<(usize, Expr)>) -> Term {
        let mut bind = |expr: Expr| {
            if !expr.is_random && expr.args.is_empty() {
                return expr;
            }
            self.names.arguments += 1;
            let argument =
                Expr::variable(Op::Argument(self.names.arguments), expr.is_list, expr.at);
            bound.push((self.names.arguments, expr));
            argument
        };
        match term {
            Term::Whole(expr) => Term::Whole(bind(expr)),
            Term::Decimal { formula, inputs, at } => {
                Term::Decimal { formula, inputs: inputs.into_iter().map(bind).collect(), at }
            }
            Term::Either { test, sides } => Term::Either {
                test: bind(test),
                sides: sides.map(|side| self.bind(side, bound)).into(),
            },
            term => term,
        }
    }
}

pub fn calls_itself(start: Cursor) -> Error {
    start.error(format!("`{}` may not call itself", start.word())).help("write a `while` loop")
}
