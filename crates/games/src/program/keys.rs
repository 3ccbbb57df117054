//! The keys of a program's experiment.

use oddsworks_core::error::Result;
use oddsworks_core::value::{Form, Key, Table};

use oddsworks_language::ir::Program;
use oddsworks_language::{PARAMS, Text, read_params};

pub const KEYS: &[Key] = &[
    Key::new("program", Form::Text, "The text of a program that says how one trial goes."),
    Key::new("program_file", Form::Text, "A file with that text."),
    PARAMS,
];

pub fn read(table: &Table) -> Result<Program> {
    let text = match table.one_of(&["program", "program_file"])? {
        ("program", text) => Text::of(text),
        (_, file) => file.read_file(|source| Ok(Text::all(source))),
    }?;
    let program = super::compile(&text, &read_params(table)?, false)?;
    program.warnings.iter().for_each(|warning| table.warn(warning));
    Ok(program)
}
