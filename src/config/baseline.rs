//! `baseline`: the point that the others of a sweep are compared with.

use std::collections::HashSet;
use std::sync::Arc;

use oddsworks_core::error::Result;
use oddsworks_core::input::choose;
use oddsworks_core::study::{Experiment, Swept, baseline_point};
use oddsworks_core::text::{listed, shortened};
use oddsworks_core::value::{Entry, Value};

/// Whether the point at this position, whose case leaves out this column, is the same with that value there.
pub type IsDefault<'a> = &'a dyn Fn(usize, &Experiment, usize, &Value) -> bool;

/// Gives `points` their baseline, once it is clear that each has a point to be compared with.
/// Their first columns, as many as `named`, are those of named cases.
pub fn read(
    given: &Value,
    points: &mut [Experiment],
    named: usize,
    is_default: IsDefault,
) -> Result<()> {
    if points.len() < 2 {
        return Err(given
            .error("`baseline` needs a sweep of two points or more to compare")
            .help("add a `sweep` or `cases`, with the baseline among its points"));
    }
    let keys = Vec::from_iter(points[0].swept.iter().map(|swept| swept.key.clone()));
    let mut baseline: Vec<Swept> = Vec::new();
    for Entry { key, value } in entries(given, &keys)? {
        let column = key.choice("swept key", &keys)?;
        let name = &keys[column];
        if baseline.iter().any(|earlier| earlier.key == *name) {
            return Err(key.error(format!("`{name}` is given twice")));
        }
        if Swept::is_about_sampling(name) && &**name != "seed" {
            return Err(key
                .error(format!(
                    "points that differ in `{name}` play the same game with the same random numbers"
                ))
                .help("give the baseline of a key that changes the game"));
        }
        for (position, point) in points.iter_mut().enumerate() {
            let is_left_out = point.swept[column].cell.is_empty() && **name != *Swept::CASE;
            if is_left_out && is_default(position, point, column, &value) {
                point.swept[column].cell = value.cell().into();
            }
        }
        baseline.push(step(&value, column, points)?);
    }
    complete_case(&mut baseline, points, named);
    let baseline: Arc<[Swept]> = baseline.into();
    points.iter_mut().for_each(|point| point.settings.baseline = Some(baseline.clone()));
    check_counterparts(given, points)
}

/// A baseline that singles out a named case stands for all the keys of that case.
fn complete_case(baseline: &mut Vec<Swept>, points: &[Experiment], named: usize) {
    let fits = |case: &&[Swept]| {
        case.iter().all(|own| baseline.iter().all(|given| given.key != own.key || given == own))
    };
    let mut cases = Vec::from_iter(points.iter().map(|point| &point.swept[..named]).filter(fits));
    cases.dedup();
    if let [case] = cases[..] {
        baseline.retain(|given| !case.contains(given));
        baseline.extend_from_slice(case);
    }
}

/// `players.Ana = 0.6` without quotes is a table within the table.
fn entries(given: &Value, keys: &[Arc<str>]) -> Result<Vec<Entry>> {
    let written = given.entries().filter(|entries| !entries.is_empty());
    let example = format!("a table of swept keys, like {{ {:?} = ... }}", keys[0]);
    let mut entries = Vec::new();
    for entry in written.ok_or_else(|| given.expected(&example))? {
        let outer = entry.key.text()?;
        match entry.value.entries() {
            Some(inner) if !inner.is_empty() && choose("", outer, keys).is_err() => {
                for Entry { key, value } in inner {
                    let key = key.with_text(&format!("{outer}.{}", key.text()?));
                    entries.push(Entry { key, value: value.clone() });
                }
            }
            _ => entries.push(entry.clone()),
        }
    }
    Ok(entries)
}

/// The step of the sweep that has `value` in this `column`.
fn step(value: &Value, column: usize, points: &[Experiment]) -> Result<Swept> {
    let mut seen = HashSet::new();
    let steps = points.iter().map(|point| &point.swept[column]);
    let steps =
        Vec::from_iter(steps.filter(|step| !step.cell.is_empty() && seen.insert(&step.cell)));
    let cells = Vec::from_iter(steps.iter().map(|step| &step.cell));
    let spellings = [value.written(), value.cell_with_counts(), value.cell()];
    let same = spellings.iter().find_map(|own| cells.iter().position(|cell| ***cell == **own));
    let key = &points[0].swept[column].key;
    if steps.is_empty() {
        let help = format!("fill in the column `{key}`, or leave it out of `baseline`");
        return Err(value.error(format!("no case has a value for `{key}`")).help(help));
    }
    let what = format!("value of `{key}`");
    let position = same.map_or_else(|| value.locate(choose(&what, &value.cell(), &cells)), Ok)?;
    Ok(steps[position].clone())
}

fn check_counterparts(given: &Value, points: &[Experiment]) -> Result<()> {
    let all = HashSet::<_>::from_iter(points.iter().map(|point| &point.swept));
    let mut compared = points.iter().filter_map(|at| Some((at, baseline_point(at)?))).peekable();
    if compared.peek().is_none() {
        return Err(given
            .error("every point has the values in `baseline`, so none can differ from it")
            .help("name a key that takes several values"));
    }
    let Some((point, missing)) = compared.find(|(_, base)| !all.contains(base)) else {
        return Ok(());
    };
    let missing = missing.iter().map(|it| format!("{} = {}", it.key, shortened(&it.cell, 40)));
    Err(given
        .error(format!(
            "the point ({}) has no baseline, since no case has {}",
            point.point(),
            listed(&Vec::from_iter(missing))
        ))
        .help("add that case, or give `baseline` all the keys that change together, or the `case` that names them"))
}
