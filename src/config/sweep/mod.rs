//! The points of an experiment: its cases, crossed with every combination of its `sweep`.

mod cases;
mod column;

use std::collections::HashSet;
use std::sync::Arc;

use crate::contract::{Entry, GameType, Table, Value};
use crate::error::Result;
use crate::limits::SWEEP_POINTS;
use crate::text::shortened;
use column::{Column, Columns};

#[derive(Default)]
pub struct Sweep {
    axes: Vec<Vec<Step>>,
}

/// The keys that change together.
type Step = Vec<Change>;

#[derive(Clone)]
pub struct Change {
    pub column: Arc<Column>,
    /// `None` in a case that leaves the key out.
    value: Option<Value>,
    /// How the value reads in the key's column.
    pub cell: Arc<str>,
}

impl Change {
    fn new(column: &Arc<Column>, value: Value) -> Self {
        Self { column: column.clone(), cell: value.cell().into(), value: Some(value) }
    }
}

impl Sweep {
    pub fn read(experiment: &Table, game: GameType) -> Result<Self> {
        let mut columns = Columns::new(experiment, game);
        let mut sweep = Self { axes: Vec::from_iter(cases::read(experiment, &mut columns)?) };
        let Some(given) = experiment.get("sweep") else { return Ok(sweep) };
        for Entry { key, value } in given.entries().ok_or_else(|| given.expected("a table"))? {
            // A range holds numbers, so a table of lists and ranges is of entries.
            let is_series =
                |entry: &Entry| entry.value.list().is_some() || entry.value.entries().is_some();
            match value.entries().filter(|entries| entries.first().is_some_and(is_series)) {
                None => sweep.cross(&columns.add(key, None)?, value, experiment)?,
                Some(entries) => entries.iter().try_for_each(|entry| {
                    sweep.cross(&columns.add(key, Some(&entry.key))?, &entry.value, experiment)
                })?,
            }
        }
        Ok(sweep)
    }

    fn cross(&mut self, column: &Arc<Column>, given: &Value, experiment: &Table) -> Result<()> {
        column.check_is_not_set(experiment, given)?;
        let values = given.series(&SWEEP_POINTS, column.key.form.is_whole())?;
        given.locate(SWEEP_POINTS.check(self.len() * values.len()))?;
        // Equal fractions may mean different things to a game, as 3 of 4 and 15 of 20 do.
        let keeps_spelling = values.iter().all(|value| value.written().contains('/'))
            && HashSet::<String>::from_iter(values.iter().map(Value::cell)).len() < values.len();
        let mut seen = HashSet::new();
        let mut steps = Vec::new();
        for value in values {
            let mut change = Change::new(column, value.clone());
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
                *change =
                    Change::new(&change.column, change.column.place.standing_for(&number.into()));
            }
            let mut seen = HashSet::new();
            axis.retain(|step| seen.insert(cells(step)));
        }
    }

    fn len(&self) -> usize {
        self.axes.iter().map(Vec::len).product()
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
