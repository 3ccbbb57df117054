//! The points of an experiment: its cases, crossed with every combination of its `sweep`.

mod cases;
mod column;

use std::collections::HashSet;
use std::sync::Arc;

pub use column::{Columns, SweptKey};
use oddsworks_core::contract::GameType;
use oddsworks_core::error::Result;
use oddsworks_core::limits::SWEEP_POINTS;
use oddsworks_core::text::shortened;
use oddsworks_core::value::{Entry, Table, Value};

#[derive(Default)]
pub struct Sweep {
    axes: Vec<Vec<Step>>,
}

/// The keys that change together.
type Step = Vec<Change>;

#[derive(Clone)]
pub struct Change {
    pub column: Arc<SweptKey>,
    /// It is `None` in a case that leaves the key out, and for the name of a case.
    value: Option<Value>,
    /// How the value reads in the key's column.
    pub cell: Arc<str>,
}

impl Change {
    pub fn new(column: &Arc<SweptKey>, value: Value, has_counts: bool) -> Self {
        let cell = if has_counts { value.cell_with_counts() } else { value.cell() };
        Self { column: column.clone(), cell: cell.into(), value: Some(value) }
    }
}

impl Sweep {
    pub fn read(experiment: &Table, game: GameType) -> Result<Self> {
        let mut columns = Columns::new(experiment, game);
        let cases = cases::read(experiment, &mut columns)?;
        let swept =
            experiment.read("sweep", |sweep| swept(sweep, &mut columns))?.unwrap_or_default();
        // A column is spelt one way throughout, so it has counts if it has them at any point.
        let is_ever_true = |flag: &str| {
            let lists = swept.iter().filter(|(column, _)| column.key.name == flag);
            let in_cases = cases.iter().flat_map(|cases| cases.values_of(flag));
            let values = lists.flat_map(|(_, list)| list.items()).chain(in_cases);
            values.chain(experiment.get(flag)).any(|value| value.flag().unwrap_or(false))
        };
        let flags = Vec::from_iter(
            columns.keys.iter().flat_map(|key| key.counts_if).filter(|flag| is_ever_true(flag)),
        );
        let has_counts =
            |column: &SweptKey| column.key.counts_if.is_some_and(|it| flags.contains(&it));
        let steps = cases.as_ref().map(|cases| cases.steps(experiment, has_counts)).transpose()?;
        let mut sweep = Self { axes: Vec::from_iter(steps) };
        for (column, given) in &swept {
            column.check_is_not_set(experiment, given)?;
            sweep.cross(column, given, has_counts(column))?;
        }
        Ok(sweep)
    }

    fn cross(&mut self, column: &Arc<SweptKey>, given: &Value, has_counts: bool) -> Result<()> {
        let values = if has_counts {
            given.series_of_counts(&SWEEP_POINTS)?
        } else {
            given.series(&SWEEP_POINTS, column.key.form.is_whole())?
        };
        given.locate(SWEEP_POINTS.check(self.len() * values.len()))?;
        // Equal fractions may mean different things to any game, as 3 of 4 and 15 of 20 do.
        let keeps_spelling = !has_counts
            && values.iter().all(|value| value.written().contains('/'))
            && HashSet::<String>::from_iter(values.iter().map(Value::cell)).len() < values.len();
        let mut seen = HashSet::new();
        let mut steps = Vec::new();
        for value in values {
            let mut change = Change::new(column, value.clone(), has_counts);
            if keeps_spelling {
                change.cell = value.written().into();
            }
            if !seen.insert(change.cell.clone()) {
                let message = format!(
                    "the sweep of `{}` has {} twice",
                    column.name,
                    shortened(&change.cell, 60)
                );
                return Err(value.error(message).help("list each value once"));
            }
            steps.push(vec![change]);
        }
        self.axes.push(steps);
        Ok(())
    }

    /// Gives `key` the value `number` wherever it changes, and drops the steps that then repeat.
    pub fn fix(&mut self, key: &str, number: u64) {
        for axis in &mut self.axes {
            for change in axis.iter_mut().flatten().filter(|change| change.column.key.name == key) {
                let value = change.column.place.standing_for(&number.into());
                *change = Change::new(&change.column, value, false);
            }
            let mut seen = HashSet::new();
            axis.retain(|step| seen.insert(cells(step)));
        }
    }

    fn len(&self) -> usize {
        self.axes.iter().map(Vec::len).product()
    }

    /// How many of a point's first columns belong to its case, where cases have names.
    pub fn named_columns(&self) -> usize {
        let case = self.axes.iter().flatten().next();
        case.filter(|case| case.iter().any(|change| change.column.is_name())).map_or(0, Vec::len)
    }

    /// The cases change slowest, and the key written last fastest.
    pub fn points(&self) -> impl Iterator<Item = Vec<&Change>> {
        let count = self.len();
        (0..count).map(move |point| {
            let mut stride = count;
            let steps = self.axes.iter().map(|axis| {
                stride /= axis.len();
                &axis[point / stride % axis.len()]
            });
            steps.flatten().collect()
        })
    }
}

/// Each column of `sweep`, with its list or range.
fn swept(sweep: &Value, columns: &mut Columns) -> Result<Vec<(Arc<SweptKey>, Value)>> {
    let mut swept = Vec::new();
    for Entry { key, value } in sweep.entries().ok_or_else(|| sweep.expected("a table"))? {
        // A range holds numbers, so a table of lists and ranges is of entries.
        let is_series =
            |entry: &Entry| entry.value.list().is_some() || entry.value.entries().is_some();
        match value.entries().filter(|entries| entries.first().is_some_and(is_series)) {
            None => swept.push((columns.add(key, None)?, value.clone())),
            Some(entries) => {
                for entry in entries {
                    swept.push((columns.add(key, Some(&entry.key))?, entry.value.clone()));
                }
            }
        }
    }
    Ok(swept)
}

/// The experiment's keys as if `point` had been written out.
pub fn at_point(experiment: &Table, point: &[&Change]) -> Table {
    let mut keys = experiment.clone();
    let mut changes = Vec::from_iter(point);
    // A whole table comes before the changes to its entries.
    changes.sort_by_key(|change| change.column.entry.is_some());
    for Change { column, value, .. } in changes {
        let Some(value) = value.clone() else { continue };
        let key = column.key.name;
        keys.set(
            key,
            match &column.entry {
                Some(entry) => Value::with_entry(keys.get(key), entry, value),
                None => value,
            },
        );
    }
    keys
}

fn cells(step: &Step) -> Vec<Arc<str>> {
    step.iter().map(|change| change.cell.clone()).collect()
}
