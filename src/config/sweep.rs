//! `[experiment.sweep]`: lists and ranges, and every combination of them.

use std::collections::HashSet;

use crate::contract::{Table, Value};
use crate::error::Result;
use crate::limits::SWEEP_POINTS;
use crate::text::shortened;

#[derive(Default)]
pub struct Sweep {
    axes: Vec<Axis>,
}

struct Axis {
    key: &'static str,
    steps: Vec<Step>,
}

pub struct Step {
    pub key: &'static str,
    pub value: Value,
    /// How the value reads in the key's column.
    pub cell: String,
}

impl Sweep {
    pub fn read(sweep: &Table, experiment: &Table) -> Result<Self> {
        let mut axes = Vec::new();
        let mut points = 1;
        for &(key, ref given) in &sweep.entries {
            if experiment.get(key).is_some() {
                return Err(given
                    .error(format!("`{key}` is both set and swept"))
                    .help("keep one of them"));
            }
            let values = given.series(&SWEEP_POINTS)?;
            points = given.locate(SWEEP_POINTS.check(points * values.len()))?;
            let steps: Vec<Step> =
                values.into_iter().map(|value| Step { key, cell: value.cell(), value }).collect();
            let mut seen = HashSet::new();
            if let Some(Step { value, cell, .. }) =
                steps.iter().find(|step| !seen.insert(&step.cell))
            {
                return Err(value
                    .error(format!("the sweep of `{key}` has {} twice", shortened(cell, 60)))
                    .help("list each value once"));
            }
            axes.push(Axis { key, steps });
        }
        Ok(Self { axes })
    }

    /// Narrows the sweep of `key`, if there is one, to `number`.
    pub fn fix(&mut self, key: &str, number: u64) {
        for axis in self.axes.iter_mut().filter(|axis| axis.key == key) {
            let value = axis.steps[0].value.standing_for(&number.into());
            axis.steps = vec![Step { key: axis.key, cell: value.cell(), value }];
        }
    }

    /// The key written last changes fastest.
    pub fn points(&self) -> impl Iterator<Item = Vec<&Step>> {
        let count = self.axes.iter().map(|axis| axis.steps.len()).product();
        (0..count).map(move |point| {
            let mut stride: usize = count;
            let mut steps = Vec::new();
            for axis in &self.axes {
                stride /= axis.steps.len();
                steps.push(&axis.steps[point / stride % axis.steps.len()]);
            }
            steps
        })
    }
}
