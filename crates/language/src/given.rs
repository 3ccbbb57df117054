//! The values that a config or a command gives to parameters.

use std::collections::BTreeMap;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::{choose, parse_number};
use oddsworks_core::value::{Entry, Form, Key, Table, Value};

use crate::lex::Dialect;
use crate::limits::{self, MAX_VALUE, TOTAL_DIGITS};
use crate::syntax::{Block, Body, Expr, ExprKind, Span, StatementKind};
use crate::text::Sources;
use crate::{Text, parse};

const ONE: Form = Form::Either(&[Form::Number(-1e15..=1e15), Form::Flag, Form::Text]);

pub const PARAMS: Key = Key::new(
    "params",
    Form::Named(&Form::Either(&[ONE, Form::List(&Form::Either(&[ONE, Form::List(&ONE)]))])),
    "A value for each parameter, by name. Sweep one as \"params.NAME\".",
);

pub struct Given {
    pub name: Text,
    pub setting: Setting,
}

pub enum Setting {
    /// A number, a label, a roll or a whole list, as the parameter is.
    Text(Text),
    List(Vec<Self>),
}

pub fn read_params(table: &Table) -> Result<Vec<Given>> {
    let Some(params) = table.get("params") else { return Ok(Vec::new()) };
    let given = |Entry { key, value }: &Entry| {
        Ok(Given { name: Text::of(key)?, setting: Setting::of(value)? })
    };
    let entries = params.entries().ok_or_else(|| params.expected("a table like { armour = 15 }"));
    entries?.iter().map(given).collect()
}

impl Setting {
    fn of(value: &Value) -> Result<Self> {
        if value.entries().is_some() {
            return Err(value.expected("a number, a text or a list"));
        }
        let Some(items) = value.list() else {
            return Ok(Self::Text(Text::standing_for(value, &value.written())));
        };
        value.locate(limits::ENTRIES.check(items.len()))?;
        items.iter().map(Self::of).collect::<Result<_>>().map(Self::List)
    }
}

impl Given {
    /// Reads `NAME=VALUE`, which is all of `text`.
    pub fn assignment(text: &Text) -> Result<Self> {
        let Some((name, value)) = text.text.split_once('=') else {
            return Err(text.error("expected NAME=VALUE").help("write it like armour=17"));
        };
        let (place, start) = (text.place.clone(), text.text.len() - value.len());
        let value =
            Text { text: value.into(), place: std::sync::Arc::new(move |at| place(start + at)) };
        Ok(Self {
            name: Text { text: name.trim().into(), ..text.clone() },
            setting: Setting::Text(value),
        })
    }
}

/// Puts each `given` roll in the place of its parameter's own, and returns the other values by name.
pub(crate) fn apply<'a>(
    program: &mut Block<'a>,
    given: &'a [Given],
    sources: &mut Sources,
) -> Result<BTreeMap<&'a str, (&'a Given, usize)>> {
    let mut declared = BTreeMap::new();
    for statement in program {
        match &mut statement.kind {
            StatementKind::Param(name, _) => declared.insert(name.text, None),
            StatementKind::Def(it) if it.is_param => {
                declared.insert(it.name.text, Some(&mut it.body))
            }
            _ => None,
        };
    }
    let (names, mut taken) = (Vec::from_iter(declared.keys().copied()), Vec::new());
    let mut values = BTreeMap::new();
    for each in given {
        let name = declaration_of(&each.name, &names)?;
        if taken.contains(&name) {
            return Err(each
                .name
                .error(format!("`{name}` is given twice"))
                .help("keep one of them"));
        }
        taken.push(name);
        match (declared.get_mut(name).expect("it was chosen from those"), &each.setting) {
            (None, Setting::Text(text)) => _ = values.insert(name, (each, sources.add(text))),
            (None, Setting::List(_)) => _ = values.insert(name, (each, sources.add(&each.name))),
            (Some(body), Setting::Text(text)) => {
                **body = Body::Expr(parse::expression(text, sources.add(text), Dialect::Program)?);
            }
            (Some(_), Setting::List(_)) => {
                let error =
                    each.name.error(format!("the parameter `{name}` is a roll, like \"2d6+1\""));
                return Err(error.help("to try several, sweep it"));
            }
        }
    }
    Ok(values)
}

/// The one of the `declared` names that is `given`, in any letter case.
fn declaration_of<'a>(given: &Text, declared: &[&'a str]) -> Result<&'a str> {
    let name = &given.text;
    match choose("parameter", name, declared) {
        Ok(position) => Ok(declared[position]),
        Err(_) if declared.is_empty() => {
            let unknown = given.error(format!("the program has no parameter `{name}`"));
            Err(unknown.help(format!("declare it with: param {name} = 1")))
        }
        Err(error) => Err(error.at((given.place)(0))),
    }
}

/// What a parameter is, which says how to read the text that it is given.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub is_list: bool,
    pub is_label: bool,
}

impl Setting {
    /// The value as it would be written in a program. Its text starts at the byte `base`.
    pub(crate) fn expr(&self, wanted: Wanted, base: usize) -> Result<Expr<'_>> {
        let node = |kind, args| Expr::new(kind, args, base, Span { start: base, end: base });
        let text = match self {
            Self::Text(text) => text,
            Self::List(items) => {
                let items =
                    items.iter().map(|item| item.expr(Wanted { is_list: false, ..wanted }, base));
                return Ok(node(ExprKind::List, items.collect::<Result<_>>()?));
            }
        };
        let trimmed = text.text.trim();
        if wanted.is_list || trimmed.starts_with(['[', '"', '\'']) {
            let mut expr = parse::list_or_expression(text, base)?;
            if wanted.is_label {
                quote_names(&mut expr);
            }
            check_constant(&expr, text, base)?;
            return Ok(expr);
        } else if wanted.is_label {
            let length = limits::LABEL_LENGTH.check(trimmed.chars().count());
            length.map_err(|error| error.at((text.place)(0)))?;
            return Ok(node(ExprKind::Label(trimmed), Vec::new()));
        }
        let truth = ["false", "true"].iter().position(|&word| word == trimmed);
        let value = truth.map_or_else(|| parse_number(trimmed), |truth| Ok(truth.into()));
        let value = value.map_err(|error| {
            let help = "write a decimal with a point, like 0.5, and a thousand as 1000\nto try several values, sweep it";
            if trimmed.contains(',') { error.help(help) } else { error }.at((text.place)(0))
        })?;
        if value > MAX_VALUE.into() || value < (-MAX_VALUE).into() {
            return Err(text.error(format!("this number is past the limit of 10^{TOTAL_DIGITS}")));
        }
        Ok(node(ExprKind::Number { is_decimal: false, value }, Vec::new()))
    }
}

/// A shell takes the quotes off labels.
fn quote_names(expr: &mut Expr) {
    if let ExprKind::Name(name) = expr.kind {
        expr.kind = ExprKind::Label(name);
    }
    expr.args.iter_mut().for_each(quote_names);
}

fn check_constant(expr: &Expr, text: &Text, base: usize) -> Result<()> {
    if let ExprKind::Name(name) | ExprKind::Call(name) = expr.kind {
        let error = Error::input(format!("`{name}` is not a number"))
            .help("write a list like [1, 2, 3] or 1..6");
        return Err(error.at((text.place)(expr.at - base)));
    }
    expr.args.iter().try_for_each(|arg| check_constant(arg, text, base))
}
