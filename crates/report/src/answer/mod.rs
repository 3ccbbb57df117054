//! An experiment's answer, in sentences.
//!
//! Whatever is called clear rests on intervals that hold simultaneously over all that was compared,
//! so it is wrong no more often than one interval is.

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

use super::crossing::Solved;
use super::design::Design;
use super::track::Tracked;
use super::wording::Wording;

const MAX_SENTENCES: usize = 8;

/// The most important sentence comes first.
pub fn sentences(design: &Design, tracked: &[Tracked], wording: &Wording) -> Vec<String> {
    if let Some(all) = Solved::all(design.points) {
        return crossing::sentences(design, &all, wording);
    }
    let choose = design.points[0].experiment.settings.choose.filter(|_| design.points.len() > 1);
    if let Some(sentences) = choose.and_then(|choose| choice::sentences(design, choose, wording)) {
        return sentences;
    }
    let mut sentences = if design.dimensions.is_empty() {
        point::sentences(&design.points[0], wording)
    } else {
        sweep::sentences(design, tracked, wording)
    };
    sentences.truncate(MAX_SENTENCES);
    sentences
}

/// Joins names as "a, b and c", or as "a, b, c and 5 more".
fn a_few(names: impl ExactSizeIterator<Item = String>) -> String {
    const MAX: usize = 4;
    let count = names.len();
    let mut shown = Vec::from_iter(names.take(if count > MAX { MAX - 1 } else { MAX }));
    if count > shown.len() {
        shown.push(format!("{} more", oddsworks_core::text::grouped((count - shown.len()) as u64)));
    }
    oddsworks_core::text::listed(&shown)
}
