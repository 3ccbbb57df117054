//! Where a row reaches the value that was sought.

use oddsworks_core::text::{counted, listed};

use crate::crossing::Solved;
use crate::design::Design;
use crate::view;
use crate::wording::{Wording, capitalised};

const MAX_LISTED: usize = 4;

/// `all` has the solution at each point.
pub fn sentences(design: &Design, all: &[Solved], wording: &Wording) -> Vec<String> {
    let first = all[0];
    let verb =
        if all.iter().all(|each| each.crossing.is_first) { "first reaches" } else { "crosses" };
    let phrase = capitalised(&wording.phrase(first.row));
    let reaches = format!("{phrase} {verb} {}", first.value());
    let key = &first.seek.key;
    let start = format!("{reaches} at {key} =");
    let at = |point: usize| format!("{} where {}", all[point].in_full(), design.point(point));
    let answer = match all.len() {
        1 => match first.exact() {
            Some(exact) if exact != first.in_full() => {
                format!("{start} {}, or by the solver at {exact}.", first.in_full())
            }
            _ => format!("{start} {}.", first.in_full()),
        },
        count @ ..=MAX_LISTED => {
            format!("{start} {}.", listed(&Vec::from_iter((0..count).map(at))))
        }
        count => {
            let mut order = Vec::from_iter(0..count);
            order.sort_by(|&a, &b| all[a].crossing.solution.total_cmp(&all[b].crossing.solution));
            format!(
                "{reaches} at values of {key} from {} to {}.",
                at(order[0]),
                at(order[count - 1])
            )
        }
    };
    let trials: u128 = all.iter().map(|each| u128::from(each.crossing.trials)).sum();
    let confidence = view::confidence(first.row.outcome);
    let each = if all.len() > 1 { "Each" } else { "That" };
    vec![
        answer,
        format!(
            "{each} holds at {confidence} confidence, after {} in all.",
            counted(trials, "trial")
        ),
    ]
}
