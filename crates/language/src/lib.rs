//! The compiler of the language that users write games in. docs/programs.md describes the language,
//! and docs/notation.md its dice.
//!
//! ```text
//! text -> lex -> tokens -> parse -> syntax tree -> check -> scopes -> lower -> IR
//! ```
//!
//! A die of the game `dice` goes the same way, as one expression.

pub mod builtins;
mod check;
pub mod debug;
pub mod dice;
mod given;
mod habits;
pub mod ir;
pub mod lex;
pub mod limits;
mod lower;
mod parse;
pub mod ranges;
pub mod syntax;
#[cfg(feature = "testing")]
pub mod testing;
mod text;

use std::thread;

use oddsworks_core::error::{Error, Result};

pub use given::{Given, PARAMS, Setting, read_params};
use ir::{Expr, Program};
use lex::Dialect;
pub use parse::{KEYWORDS, LATER_WORDS};
use text::Sources;
pub use text::Text;

/// A program at the limit of depth takes about 3 MiB, and more where nothing is optimised.
const STACK_BYTES: usize = 16 << 20;

/// Plays one trial of a program, and gives its measures. Only a trial can tell the length of some
/// lists, and the compiler plays none.
pub type Probe<'a> = &'a (dyn Fn(&Program) -> Result<Vec<i64>> + Sync);

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub given: &'a [Given],
    pub probe: Probe<'a>,
    /// Whether each statement leaves a note for a trace.
    pub is_traced: bool,
}

pub fn compile(text: &Text, options: Options) -> Result<Program> {
    with_deep_stack(|| {
        let mut sources = Sources::default();
        let mut tree = parse::program(text, sources.add(text))?;
        let given = given::apply(&mut tree, options.given, &mut sources)?;
        let scopes = check::program(&tree, &sources)?;
        lower::program(&tree, &scopes, &given, &sources, options)
    })
}

/// Compiles a die in notation. Each name in it is one of the `given` numbers.
pub fn compile_die(text: &Text, given: &[Given]) -> Result<Expr> {
    with_deep_stack(|| {
        let mut sources = Sources::default();
        let names = Vec::from_iter(given.iter().map(|given| &*given.name.text));
        let tree = parse::expression(text, sources.add(text), Dialect::Die(&names))?;
        lower::die(&tree, given, &sources)
    })
}

/// The passes recurse as deep as the text nests, which the caller's stack may not hold.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // A browser's WebAssembly starts no threads, and is linked with a deep stack instead.
    if cfg!(target_family = "wasm") {
        return work();
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread =
            thread.map_err(|error| Error::failed(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
