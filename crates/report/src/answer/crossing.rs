//! Where a row reaches the value that was sought.

use crate::crossing::Solved;
use crate::story::Story;
use crate::wording::capitalised;

const MAX_LISTED: usize = 4;

/// `all` has the solution at each point.
pub fn sentence(story: &Story, all: &[Solved]) -> String {
    let first = all[0];
    let verb = if all.iter().all(|each| each.is_first()) { "first reaches" } else { "crosses" };
    let phrase = capitalised(&story.wording.phrase(first.row));
    let start = format!("{phrase} {verb} {} at {}", first.value(), first.key());
    let at = |point: usize| format!("{} with {}", all[point].stated(), story.design.point(point));
    let mut order = Vec::from_iter(0..all.len());
    order.sort_by(|&a, &b| all[a].best_value().total_cmp(&all[b].best_value()));
    match order[..] {
        [lowest, .., highest] if all.len() > MAX_LISTED => {
            format!("{start} from {}, to {}.", at(lowest), at(highest))
        }
        [_] => format!("{start} = {}.", first.stated()),
        _ => format!("{start} = {}.", Vec::from_iter((0..all.len()).map(at)).join("; ")),
    }
}
