//! Which point was chosen.

use oddsworks_core::study::StoppedBy;
use oddsworks_core::text::counted;

use super::ranking::Ranking;
use super::sweep::places;
use crate::digits::Unit;
use crate::story::Story;
use crate::view::{self, deciding_row};
use crate::wording::capitalised;

pub fn sentences(story: &Story) -> Option<Vec<String>> {
    let choose = story.first().experiment.settings.choose?;
    let points = story.design.points;
    let rows = points.iter().enumerate().filter_map(|(at, point)| Some((at, deciding_row(point)?)));
    let ranking = Ranking::of(rows, 1)?;
    let (best, most, more) = match choose.is_highest {
        true => (ranking.highest(), "highest", "higher"),
        false => (ranking.lowest(), "lowest", "lower"),
    };
    let phrase = story.wording.phrase(best.row);
    let within = match Unit::of(best.row.finding) {
        Unit::Percent if choose.within == 0.01 => "1 percentage point".into(),
        Unit::Percent => Unit::Plain.rounded(100.0 * choose.within, 12) + " percentage points",
        Unit::Plain => Unit::Plain.rounded(choose.within, 12),
    };
    let guarantee = format!(
        "At {} confidence, it is nowhere more than {within} {more}.",
        view::confidence(story.first())
    );

    let is_left = |&at: &usize| points[at].stopped_by != StoppedBy::Dropped;
    let left = Vec::from_iter((0..points.len()).filter(is_left));
    let simulated = match left[..] {
        [chosen] if ranking.is_exact && chosen == best.index => {
            format!("The simulation chose that point too. {guarantee}")
        }
        [chosen] => {
            let value = ranking.places.iter().find(|place| place.index == chosen)?.stated();
            let point = story.design.point(chosen);
            format!("The simulation chose {point}, where {phrase} is {value}. {guarantee}")
        }
        _ => format!(
            "The simulation chose no point: after {} each, {phrase} may still be {most} with {}.",
            counted(points[*left.first()?].trials, "trial"),
            places(story, &left)
        ),
    };
    let solved = ranking.is_exact.then(|| {
        let (phrase, point) = (capitalised(&phrase), story.design.point(best.index));
        format!("{phrase} is {most} with {point}: {}.", best.stated())
    });
    Some(solved.into_iter().chain([simulated]).collect())
}
