//! Which point was chosen.

use oddsworks_core::stats::IntervalCache;
use oddsworks_core::study::{Choose, StoppedBy};
use oddsworks_core::text::{counted, grouped};

use super::sweep::places;
use crate::design::Design;
use crate::digits::{Unit, with_margin};
use crate::view::{self, deciding_row};
use crate::wording::Wording;

pub fn sentences(design: &Design, choose: Choose, wording: &Wording) -> Option<Vec<String>> {
    let points = design.points;
    let left =
        Vec::from_iter((0..points.len()).filter(|&at| points[at].stopped_by != StoppedBy::Dropped));
    let row = deciding_row(&points[*left.first()?])?;
    let phrase = wording.phrase(row);
    let [best, better] =
        if choose.is_highest { ["highest", "higher"] } else { ["lowest", "lower"] };
    let within = match Unit::of(row.finding) {
        Unit::Percent if choose.within == 0.01 => "1 percentage point".into(),
        Unit::Percent => Unit::Plain.rounded(100.0 * choose.within, 12) + " percentage points",
        Unit::Plain => Unit::Plain.rounded(choose.within, 12),
    };
    let [chosen] = left[..] else {
        return Some(vec![format!(
            "No point is chosen: after {} each, {phrase} may still be {best} at {}.",
            counted(row.outcome.trials, "trial"),
            places(design, &left, false)
        )]);
    };
    // The chosen estimate is likely to flatter its point, so its margin is the simultaneous one.
    let interval =
        row.outcome.simultaneous_interval(points.len(), row.finding, &mut IntervalCache::default());
    let mut sentences = vec![format!(
        "The choice is {}, where {phrase} is {}. At {} confidence, it is nowhere more than {within} {better}.",
        design.point(chosen),
        with_margin(row.finding, interval),
        view::confidence(row.outcome),
    )];
    let played: u128 = points.iter().map(|point| u128::from(point.trials)).sum();
    let in_full = u128::from(row.outcome.trials) * points.len() as u128;
    if played < in_full {
        sentences.push(format!(
            "That took {}, where playing every point to the end would have taken {}.",
            counted(played, "trial"),
            grouped(in_full)
        ));
    }
    Some(sentences)
}
