//! Names that users give and choose from.

use std::collections::HashSet;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::limits;
use crate::text::{listed, shortened};

/// The names taken so far.
#[derive(Default)]
pub struct Names(HashSet<Arc<str>>);

impl Names {
    pub fn add(&mut self, name: &str) -> Result<Arc<str>> {
        self.add_or_advise(name, "give each a name of its own")
    }

    /// Adds `name`, or fails with `help` if it is taken.
    pub fn add_or_advise(&mut self, name: &str, help: &str) -> Result<Arc<str>> {
        let name: Arc<str> = name.trim().into();
        limits::NAME_LENGTH.check(name.chars().count())?;
        if !self.0.insert(name.clone()) {
            return Err(Error::input(format!("the name `{name}` is used twice")).help(help));
        }
        Ok(name)
    }
}

/// `text` with each accent joined to its letter, which some systems save apart.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The position of `given` among `options`, in any case, or an error that suggests the nearest.
pub fn choose(what: &str, given: &str, options: &[impl AsRef<str>]) -> Result<usize> {
    let options: Vec<&str> = options.iter().map(AsRef::as_ref).collect();
    let given = given.trim();
    if let Some(index) = options.iter().position(|&option| option == given) {
        return Ok(index);
    }
    let folded = composed(&shortened(given, 250)).to_lowercase();
    let distances: Vec<usize> = options
        .iter()
        .map(|option| strsim::osa_distance(&folded, &composed(option).to_lowercase()))
        .collect();
    let mut by_distance: Vec<usize> = (0..options.len()).collect();
    by_distance.sort_by_key(|&index| distances[index]);
    let choices = format!("the choices are {}", listed(&options));
    let help = match by_distance[..] {
        [nearest, next, ..] if distances[nearest] == 0 && distances[next] == 0 => choices,
        [nearest, ..] if distances[nearest] == 0 => return Ok(nearest),
        [nearest, ..] if distances[nearest] <= (folded.chars().count() + 1) / 3 => {
            format!("did you mean `{}`? ({choices})", options[nearest])
        }
        _ => choices,
    };
    Err(Error::input(format!("unknown {what} `{}`", shortened(given, 60))).help(help))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_ignores_case_unless_case_tells_options_apart() {
        assert_eq!(choose("set", "GRIME", &["efron", "grime"]).unwrap(), 1);
        assert_eq!(choose("die", "Red", &["red", "Red"]).unwrap(), 1);
        assert!(choose("die", "RED", &["red", "Red"]).is_err());
        let error = choose("set", "grmie", &["efron", "grime"]).unwrap_err();
        assert!(error.to_string().contains("did you mean `grime`"));
    }
}
