//! Checks the names of a program, and finds whose each one is. It covers every function, whether it
//! is called or not. Kinds depend on a call's arguments, so lowering checks those.

use std::collections::{BTreeMap, BTreeSet};

use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::counted;

use crate::builtins::{self, BUILTINS, Takes};
use crate::parse::KEYWORDS;
use crate::syntax::{Body, Clause, Expr, ExprKind, Function, Name, Span, Statement, StatementKind};
use crate::text::Sources;
use crate::{habits, limits};

/// The variables of the program, or of one function.
#[derive(Default)]
pub struct Scope<'a> {
    /// Each with where it is first set.
    pub names: BTreeMap<&'a str, Name<'a>>,
    /// Those that are set in more than one place.
    pub changing: BTreeSet<&'a str>,
}

#[derive(Default)]
pub struct Scopes<'a> {
    pub program: Scope<'a>,
    pub functions: BTreeMap<&'a str, (&'a Function<'a>, Scope<'a>)>,
    /// The functions that run no statement, either their own or another's.
    pub pure: BTreeSet<&'a str>,
    pub warnings: Vec<Error>,
}

struct Checker<'a> {
    sources: &'a Sources,
    scopes: Scopes<'a>,
    params: BTreeMap<&'a str, Name<'a>>,
    measures: BTreeSet<&'a str>,
    /// The function that is being checked, and the names of the open comprehensions.
    function: Option<&'a str>,
    entries: Vec<&'a str>,
    /// The names that are read, each with the function whose own it is.
    read: BTreeSet<(Option<&'a str>, &'a str)>,
    /// The calls that each function makes of the program's own.
    calls: BTreeMap<&'a str, Vec<Name<'a>>>,
    called: BTreeSet<&'a str>,
}

pub fn program<'a>(block: &'a [Statement<'a>], sources: &'a Sources) -> Result<Scopes<'a>> {
    let mut checker = Checker {
        sources,
        scopes: Scopes::default(),
        params: BTreeMap::new(),
        measures: BTreeSet::new(),
        function: None,
        entries: Vec::new(),
        read: BTreeSet::new(),
        calls: BTreeMap::new(),
        called: BTreeSet::new(),
    };
    checker.declare(block)?;
    checker.block(block, false)?;
    checker.check_recursion()?;
    if checker.measures.is_empty() {
        let end = sources.program().text.trim_end().len();
        let help = "add a line like: event hit = d20 >= 15\nor like: output damage = 2d6";
        return Err(sources.error(end, "the program has no `event` and no `output`").help(help));
    }
    checker.warn_of_unread();
    Ok(checker.scopes)
}

impl Scopes<'_> {
    /// Whether `expr` calls a function that may change a variable.
    pub fn may_change(&self, expr: &Expr) -> bool {
        let is_impure = |name| self.functions.contains_key(name) && !self.pure.contains(name);
        matches!(expr.kind, ExprKind::Call(name) if is_impure(name))
            || expr.args.iter().any(|arg| self.may_change(arg))
    }
}

impl<'a> Scope<'a> {
    fn set(&mut self, name: Name<'a>) {
        if self.names.contains_key(name.text) {
            self.changing.insert(name.text);
        }
        self.names.entry(name.text).or_insert(name);
    }
}

impl<'a> Checker<'a> {
    fn refuse<T>(&self, at: usize, message: String, help: impl std::fmt::Display) -> Result<T> {
        Err(self.sources.error(at, message).help(help))
    }

    /// Goes down the program, and notes what each name is.
    fn declare(&mut self, block: &'a [Statement<'a>]) -> Result<()> {
        let mut above = BTreeSet::new();
        for statement in block {
            match &statement.kind {
                StatementKind::Param(name, _) => {
                    let is_set = self.scopes.program.names.contains_key(name.text);
                    if self.params.insert(name.text, *name).is_some() || is_set {
                        let message = format!("`{}` is already set", name.text);
                        return self.refuse(name.at, message, "declare it once, before it is used");
                    }
                }
                StatementKind::Def(function) => self.declare_function(function, &above)?,
                StatementKind::Measure { name, .. } if !self.measures.insert(name.text) => {
                    let message = format!("`{}` is measured twice", name.text);
                    return self.refuse(name.at, message, "give each a name of its own");
                }
                _ => {}
            }
            for name in
                Statement::all(std::slice::from_ref(statement)).filter_map(Statement::target)
            {
                self.check_is_variable(name)?;
                self.scopes.program.set(name);
                self.check_size(&self.scopes.program, name)?;
            }
            add_lasting(statement, &mut above);
        }
        Ok(())
    }

    /// Of the names that it sets, those that are set `above` it are the program's.
    fn declare_function(
        &mut self,
        function: &'a Function<'a>,
        above: &BTreeSet<&str>,
    ) -> Result<()> {
        let mut scope = Scope::default();
        for &argument in &function.arguments {
            scope.set(argument);
            if !scope.changing.is_empty() {
                return self.refuse(
                    argument.at,
                    "two arguments have this name".into(),
                    "rename one",
                );
            }
        }
        let block = if let Body::Block(block) = &function.body { &block[..] } else { &[] };
        for name in Statement::all(block).filter_map(Statement::target) {
            if !scope.names.contains_key(name.text) {
                self.check_is_variable(name)?;
                if above.contains(name.text) {
                    self.scopes.program.set(name);
                    continue;
                }
            }
            scope.set(name);
            self.check_size(&scope, name)?;
        }
        let Name { text, at } = function.name;
        match self.scopes.functions.insert(text, (function, scope)) {
            Some(_) => {
                self.refuse(at, format!("`{text}` is already a function"), "choose another name")
            }
            None => Ok(()),
        }
    }

    fn check_size(&self, scope: &Scope, name: Name) -> Result<()> {
        let checked = limits::VARIABLES.check(scope.names.len());
        checked.map(drop).map_err(|error| error.at(self.sources.place(name.at)))
    }

    fn check_is_variable(&self, Name { text, at }: Name) -> Result<()> {
        if self.params.contains_key(text) {
            let message = format!("`{text}` is a parameter, which cannot change");
            return self.refuse(at, message, format!("copy it first, like: left = {text}"));
        }
        Ok(())
    }

    fn block(&mut self, block: &'a [Statement<'a>], is_in_loop: bool) -> Result<()> {
        for statement in block {
            statement.expressions().into_iter().try_for_each(|expr| self.expr(expr))?;
            match &statement.kind {
                StatementKind::Def(function) => {
                    self.function = Some(function.name.text);
                    match &function.body {
                        Body::Expr(expr) => self.expr(expr)?,
                        Body::Block(block) => self.block(block, false)?,
                    }
                    self.function = None;
                }
                StatementKind::Break | StatementKind::Continue if !is_in_loop => {
                    let message =
                        format!("`{}` stands outside any loop", self.sources.quote(statement.span));
                    let help =
                        "put it inside a `while` or a `for`; to leave a function, write `return`";
                    return self.refuse(statement.span.start, message, help);
                }
                StatementKind::If { then, otherwise, .. } => [then, otherwise]
                    .into_iter()
                    .try_for_each(|block| self.block(block, is_in_loop))?,
                StatementKind::While { body, .. } => self.block(body, true)?,
                StatementKind::For { name, body, .. } => {
                    // A loop that only counts its turns has no use for its name.
                    self.read.insert((self.owner(name.text), name.text));
                    self.block(body, true)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The function whose own this name is.
    fn owner(&self, name: &str) -> Option<&'a str> {
        self.function.filter(|function| self.scopes.functions[function].1.names.contains_key(name))
    }

    fn expr(&mut self, expr: &'a Expr<'a>) -> Result<()> {
        match &expr.kind {
            ExprKind::Name(name) if !self.entries.contains(name) => {
                let owner = self.owner(name);
                let is_global =
                    self.params.contains_key(name) || self.scopes.program.names.contains_key(name);
                if owner.is_none() && !is_global {
                    return Err(self.unknown(Name { text: name, at: expr.at }, false));
                }
                self.read.insert((owner, name));
            }
            ExprKind::Call(text) => self.call(Name { text, at: expr.at }, expr.args.len())?,
            ExprKind::Comprehension(clauses) => {
                let outside = self.entries.len();
                for (clause, arg) in clauses.iter().zip(&expr.args[1..]) {
                    self.expr(arg)?;
                    if let Clause::For(name) = clause {
                        self.entries.push(name.text);
                    }
                }
                self.expr(&expr.args[0])?;
                self.entries.truncate(outside);
                return Ok(());
            }
            _ => {}
        }
        expr.args.iter().try_for_each(|arg| self.expr(arg))
    }

    fn call(&mut self, name: Name<'a>, given: usize) -> Result<()> {
        let Name { text, at } = name;
        if let Some((function, _)) = self.scopes.functions.get(text) {
            let takes = Vec::from_iter(function.arguments.iter().map(|argument| argument.text));
            if takes.len() != given {
                let message =
                    format!("`{text}` takes {}, not {given}", counted(takes.len(), "argument"));
                return self.refuse(at, message, format!("write {text}({})", takes.join(", ")));
            }
            self.called.insert(text);
            self.function
                .into_iter()
                .for_each(|caller| self.calls.entry(caller).or_default().push(name));
            return Ok(());
        }
        let builtin = builtins::find(text).ok_or_else(|| self.unknown(name, true))?;
        let fits = match builtin.takes {
            [Takes::Many] => given > 0,
            [.., Takes::Optional] => {
                (builtin.takes.len() - 1..=builtin.takes.len()).contains(&given)
            }
            takes => given == takes.len(),
        };
        match fits {
            true => Ok(()),
            false => self.refuse(
                at,
                format!("`{text}` cannot take {}", counted(given, "argument")),
                builtin.help,
            ),
        }
    }

    fn unknown(&self, Name { text: name, at }: Name, is_call: bool) -> Error {
        let built_in = || BUILTINS.iter().map(|builtin| builtin.name);
        let Scopes { program, functions, .. } = &self.scopes;
        let own = self.function.into_iter().flat_map(|function| functions[function].1.names.keys());
        let names = own.chain(&self.entries).chain(self.params.keys()).chain(program.names.keys());
        let known = names
            .chain(functions.keys())
            .copied()
            .chain(built_in())
            .chain(KEYWORDS.iter().copied());
        let close = nearest(name, known)
            .filter(|close| *close != name && 3 * distance(name, close) <= name.len());
        let owner = functions.iter().find(|(_, (_, scope))| scope.names.contains_key(name));
        let help = match (habits::word(name), close, owner) {
            _ if self.measures.contains(name) && !is_call => {
                "an event or an output is not a variable: set a variable, and measure that".into()
            }
            _ if !is_call && (functions.contains_key(name) || builtins::find(name).is_some()) => {
                format!("set it first, or if you mean the function, call it: {name}()")
            }
            (_, _, Some((function, _))) if !is_call => {
                format!("it is `{function}`'s own: return it, or set it above the `def`")
            }
            (Some(help), ..) => help,
            (_, Some(close), _) => format!("did you mean `{close}`?"),
            _ if is_call => format!(
                "define it with `def`, or use one of: {}",
                Vec::from_iter(built_in()).join(", ")
            ),
            _ if self.sources.quote(Span { end: at, ..self.sources.line(at) }).ends_with("//") => {
                format!("`//` divides, and {}", habits::COMMENTING)
            }
            _ => format!(
                "set it first, like {name} = 0, or declare it: param {name} = 0\na label stands in quotes: \"{name}\""
            ),
        };
        let kind = if is_call { "function" } else { "name" };
        self.sources.error(at, format!("unknown {kind} `{name}`")).help(help)
    }

    /// Takes away the functions that call none of the rest, until only cycles and their callers are left.
    fn check_recursion(&mut self) -> Result<()> {
        let mut left = self.calls.clone();
        self.scopes.functions.keys().for_each(|&function| _ = left.entry(function).or_default());
        let goes_on = |left: &BTreeMap<_, Vec<Name<'a>>>, function: &str| {
            left[function].iter().copied().find(|call| left.contains_key(call.text))
        };
        while let Some(&done) = left.keys().find(|function| goes_on(&left, function).is_none()) {
            left.remove(done);
            if matches!(&self.scopes.functions[done].0.body, Body::Expr(body) if !self.scopes.may_change(body))
            {
                self.scopes.pure.insert(done);
            }
        }
        let first = left.keys().next().and_then(|function| goes_on(&left, function));
        let mut calls = std::iter::successors(first, |call| goes_on(&left, call.text));
        match calls.nth(left.len()) {
            Some(Name { text, at }) => {
                self.refuse(at, format!("`{text}` may not call itself"), "write a `while` loop")
            }
            None => Ok(()),
        }
    }

    fn warn_of_unread(&mut self) {
        let Scopes { program, functions, .. } = &self.scopes;
        let mut unread = Vec::from_iter(
            self.params.values().chain(program.names.values()).map(|&name| (None, name)),
        );
        for (&owner, (function, scope)) in functions {
            let is_argument =
                |name: &&Name| function.arguments.iter().any(|it| it.text == name.text);
            unread.extend(
                scope
                    .names
                    .values()
                    .filter(|name| !is_argument(name))
                    .map(|&name| (Some(owner), name)),
            );
        }
        unread.retain(|&(owner, name)| {
            !self.read.contains(&(owner, name.text)) && !name.text.starts_with('_')
        });
        let mut rolls = Vec::from_iter(
            functions.values().map(|it| it.0).filter(|it| it.is_param).map(|it| (None, it.name)),
        );
        rolls.retain(|(_, name)| !self.called.contains(name.text));
        unread.extend(rolls);
        unread.sort_by_key(|(_, name)| name.at);
        let warning = |(owner, Name { text, at }): (Option<&str>, Name)| {
            let warning = self.sources.error(at, format!("`{text}` is set and never read"));
            let read = self.read.iter().filter(|it| it.0.is_none() || it.0 == owner).map(|it| it.1);
            match (owner, nearest(text, read)) {
                (Some(owner), Some(same)) if same == text => warning.help(format!(
                    "here it is `{owner}`'s own: to change the program's, set that above the `def`"
                )),
                (_, Some(close)) => {
                    warning.help(format!("the nearest name that is read is `{close}`"))
                }
                (_, None) => warning.help("use it, or remove it"),
            }
        };
        self.scopes.warnings = unread.into_iter().map(warning).collect();
    }
}

/// Adds the names that `statement` sets outside loops, where they last.
fn add_lasting<'a>(statement: &Statement<'a>, names: &mut BTreeSet<&'a str>) {
    match &statement.kind {
        StatementKind::Assign { name, .. } => _ = names.insert(name.text),
        StatementKind::If { then, otherwise, .. } => {
            then.iter().chain(otherwise).for_each(|inner| add_lasting(inner, names))
        }
        _ => {}
    }
}

fn distance(a: &str, b: &str) -> usize {
    let folded = |name: &str| String::from_iter(name.chars().take(40)).to_lowercase();
    strsim::osa_distance(&folded(a), &folded(b))
}

fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    known.min_by_key(|known| distance(name, known))
}
