//! Text to an expression.

mod cursor;
mod foreign;
mod modifiers;
mod pools;

pub use pools::{parse, resembles};
