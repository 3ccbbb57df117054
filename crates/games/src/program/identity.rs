//! The text that decides a program's random numbers, and finds its stored counts.

use oddsworks_language::ir::Program;
use oddsworks_language::lex::{self, Dialect, Kind, Token};

/// Comments, blank lines and indents change nothing.
pub fn of(program: &Program) -> String {
    let text = program.debug.text();
    let tokens = lex::tokens(text, 0, Dialect::Program).expect("a program that was compiled");
    let lines = tokens.split(|token| matches!(token.kind, Kind::LineEnd | Kind::End));
    let lines =
        lines.filter_map(|line| Some(&text.text[line.first()?.span.start..line.last()?.span.end]));
    let mark = if may_have_changed(&tokens, &text.text) { " as of 0.3" } else { "" };
    format!("program {:?} {:?}{mark}", program.params, Vec::from_iter(lines))
}

/// Whether release 0.2.0 may have read the same text as another game, whose stored counts must then
/// not be checked against this one. Only quotients, percentages and lists within lists changed.
fn may_have_changed(tokens: &[Token], text: &str) -> bool {
    let tokens = Vec::from_iter(tokens.iter().filter(|token| token.kind != Kind::LineEnd));
    tokens.windows(2).any(|pair| match [&pair[0].kind, &pair[1].kind] {
        [Kind::Sign("/"), _]
        | [Kind::Sign("["), Kind::Sign("[" | "(")]
        | [Kind::Sign(","), Kind::Sign("[")] => true,
        [Kind::Number { .. }, next] => {
            text[..pair[0].span.end].ends_with('%') && !matches!(next, Kind::Sign(")" | "]" | ","))
        }
        _ => false,
    })
}
