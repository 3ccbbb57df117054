//! The words of the language, for an editor to highlight and complete.

use oddsworks_language::builtins::BUILTINS;
use oddsworks_language::{KEYWORDS, LATER_WORDS};
use serde::Serialize;

#[derive(Serialize)]
pub struct Vocabulary {
    pub keywords: Vec<&'static str>,
    /// Each function's name, with its help.
    pub functions: Vec<(&'static str, &'static str)>,
}

pub fn vocabulary() -> Vocabulary {
    Vocabulary {
        keywords: [KEYWORDS, LATER_WORDS].concat(),
        functions: BUILTINS.iter().map(|builtin| (builtin.name, builtin.help)).collect(),
    }
}
