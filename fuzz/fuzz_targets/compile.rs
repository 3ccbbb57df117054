//! Any text compiles or gets an error that is fit for a terminal, as a program and as a die.

#![no_main]

use oddsworks_core::error::Error;
use oddsworks_core::input::Source;
use oddsworks_language::ir::Program;
use oddsworks_language::ranges::Ranges;
use oddsworks_language::{Options, Text, compile, compile_die};

fn check(error: Error) {
    assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let probe = |program: &Program| Ok(vec![2; program.measures.len()]);
    let options = Options { given: &[], probe: &probe, is_traced: text.len().is_multiple_of(2) };
    let text = Text::all(&Source::new("fuzzed", text));
    match compile(&text, options) {
        Ok(program) => drop(Ranges::of(&program)),
        Err(error) => check(error),
    }
    compile_die(&text, &[]).err().into_iter().for_each(check);
});
