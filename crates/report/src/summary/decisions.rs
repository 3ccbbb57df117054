//! The summary's tables of differences and of solutions.

use oddsworks_core::study::Verdict;
use oddsworks_core::text::shortened;

use super::left_out;
use crate::Grid;
use crate::crossing::Solved;
use crate::digits::{self, to_precision};
use crate::story::Story;
use crate::view::{self, evenly};

const MAX_POINTS: usize = 12;

pub fn differences(story: &Story) -> String {
    if story.compared.is_empty() {
        return String::new();
    }
    let interval = format!("{} interval", view::confidence(story.first()));
    let mut grid = Grid::with_header(["", "", "difference", &interval, "exact"]);
    let mut rest: usize = story.design.points.iter().map(|at| at.differences().len()).sum();
    for compared in &story.compared {
        let label = story.wording.full_label(compared.row);
        for index in evenly(compared.changes.len(), MAX_POINTS) {
            let change = compared.changes[index];
            let difference = change.difference;
            let precise = |value| to_precision(value, difference.estimate.half_width());
            let flag = if difference.verdict == Verdict::Mismatch { "mismatch" } else { "" };
            let numbers = [
                precise(difference.estimate.value),
                digits::interval(difference.estimate),
                difference.exact.map_or("-".into(), precise),
                flag.into(),
            ];
            grid.push([&shortened(&label, 32), &*story.design.point(change.point)], numbers);
            rest -= 1;
        }
    }
    grid.aligned("  ") + &left_out("  ", rest, "more difference") + "\n"
}

pub fn solutions(story: &Story) -> Option<String> {
    let all = Solved::all(story.design.points)?;
    let interval = format!("{} interval", view::confidence(story.first()));
    let mut grid = Grid::with_header([&story.design.keys(), &*all[0].seek.key, &interval, "exact"]);
    let shown = evenly(all.len(), MAX_POINTS);
    for &point in &shown {
        let solved = all[point];
        let flag = if solved.audit.verdict == Verdict::Mismatch { "mismatch" } else { "" };
        let exact = solved.exact().unwrap_or("-".into());
        grid.push(
            [story.design.values(point)],
            [solved.solution(), solved.interval(), exact, flag.into()],
        );
    }
    Some(grid.aligned("  ") + &left_out("  ", all.len() - shown.len(), "more solution"))
}
