//! The values that a config gives to parameters.

use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::value::{Entry, Form, Key, Table, Value};

use super::limits::{self, MAX_VALUE, TOTAL_DIGITS};

const NUMBER: Form = Form::Number(-1e15..=1e15);

pub const PARAMS: Key = Key::new(
    "params",
    Form::Named(&Form::Either(&[NUMBER, Form::List(&NUMBER)])),
    "A value for each parameter, by name. Sweep one as \"params.NAME\".",
);

pub struct Given {
    pub name: String,
    /// A number has one.
    pub entries: Vec<RBig>,
    pub is_list: bool,
    /// Where the config names it.
    pub key: Value,
}

pub fn read_params(table: &Table) -> Result<Vec<Given>> {
    let Some(params) = table.get("params") else { return Ok(Vec::new()) };
    let number = |value: &Value| match value.number()? {
        number if (RBig::from(-MAX_VALUE)..=RBig::from(MAX_VALUE)).contains(&number) => Ok(number),
        _ => Err(value.error(format!("this number is past the limit of 10^{TOTAL_DIGITS}"))),
    };
    let given = |Entry { key, value }: &Entry| {
        value.locate(limits::ENTRIES.check(value.items().len()))?;
        let entries = value.items().iter().map(number).collect::<Result<_>>()?;
        Ok(Given {
            name: key.text()?.into(),
            entries,
            is_list: value.list().is_some(),
            key: key.clone(),
        })
    };
    params
        .entries()
        .ok_or_else(|| params.expected("a table like { armour = 15 }"))?
        .iter()
        .map(given)
        .collect()
}
