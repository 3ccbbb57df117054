//! The keys of a config: what validation, suggestions and the JSON Schema know of each.

use std::ops::RangeInclusive;

use crate::limits::Limit;

/// A key that a game's `[[experiment]]` table may have.
#[derive(Debug)]
pub struct Key {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub form: Form,
    #[doc(hidden)]
    pub help: &'static str,
    /// The flag under which a fraction here is two counts, so that `3/4` is not `6/8`.
    #[doc(hidden)]
    pub counts_if: Option<&'static str>,
}

impl Key {
    /// `help` is a sentence for an editor to show, with the default if there is one.
    pub const fn new(name: &'static str, form: Form, help: &'static str) -> Self {
        Self { name, form, help, counts_if: None }
    }

    #[doc(hidden)]
    pub const fn counts_if(self, flag: &'static str) -> Self {
        Self { counts_if: Some(flag), ..self }
    }
}

/// What a key's value looks like. The schema says so; the game's reader holds the value to it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Form {
    /// A whole number, such as `12` or `1e6`.
    Whole(&'static Limit),
    /// A number in this range, such as `0.45`, `"45%"` or `"9/20"`.
    Number(RangeInclusive<f64>),
    /// `true` or `false`.
    Flag,
    /// Any text.
    Text,
    /// One of these words, in any case.
    Word(&'static [&'static str]),
    /// A list that is not empty.
    List(&'static Form),
    /// A list, or a range such as `{ from = 1, to = 9, step = 2 }`.
    Series(&'static Form),
    /// A table whose keys are names that the user chose.
    Named(&'static Form),
    /// A table that may have any of these keys.
    Table(&'static [Key]),
    /// Any of these.
    Either(&'static [Form]),
}

impl Form {
    /// A number from 0 to 1.
    pub const CHANCE: Self = Self::Number(0.0..=1.0);

    /// The form of an entry, if the value can be a table by name.
    #[doc(hidden)]
    pub fn entry(&self) -> Option<&Self> {
        match self {
            Self::Named(entry) => Some(entry),
            Self::Either(forms) => forms.iter().find_map(Self::entry),
            _ => None,
        }
    }

    /// Whether the numbers that the value or its entries can be are all whole.
    #[doc(hidden)]
    pub fn is_whole(&self) -> bool {
        match self {
            Self::Whole(_) => true,
            Self::Named(entry) => entry.is_whole(),
            Self::Either(forms) => forms.iter().all(Self::is_whole),
            _ => false,
        }
    }
}
