//! An experiment's answer, in sentences.
//!
//! Exact values decide where there are any. Otherwise whatever is called clear rests on intervals that
//! hold simultaneously over all that was compared, so it is wrong no more often than one interval is.

mod choice;
mod contests;
mod crossing;
mod derivatives;
pub mod differences;
mod point;
mod ranking;
mod sweep;
#[cfg(test)]
mod tests;
pub mod unseen;

pub use contests::Contests;
use oddsworks_core::text::{grouped, listed};

use super::crossing::Solved;
use super::story::Story;

const MAX_SENTENCES: usize = 8;

pub fn sentences(story: &Story) -> Vec<String> {
    if let Some(all) = Solved::all(story.design.points) {
        return vec![crossing::sentence(story, &all)];
    }
    if let Some(sentences) = choice::sentences(story) {
        return sentences;
    }
    let each = story.quantities.iter().flat_map(|quantity| match story.is_sweep() {
        true => sweep::sentences(story, quantity),
        false => point::sentences(quantity.first(), &story.wording),
    });
    each.take(MAX_SENTENCES).collect()
}

/// Joins names as "a, b and c", or as "a, b, c and 5 more".
fn a_few(names: impl ExactSizeIterator<Item = String>) -> String {
    const MAX: usize = 4;
    let count = names.len();
    let mut shown = Vec::from_iter(names.take(if count > MAX { MAX - 1 } else { MAX }));
    if count > shown.len() {
        shown.push(format!("{} more", grouped((count - shown.len()) as u64)));
    }
    listed(&shown)
}
