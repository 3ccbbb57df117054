//! `[experiment.sweep]`: lists and ranges, and every combination of them.

use std::collections::HashSet;

use dashu_ratio::RBig;

use crate::contract::{Table, Value};
use crate::error::Result;
use crate::input::to_float;
use crate::limits::SWEEP_POINTS;
use crate::text::{grouped, rounded, shortened};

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
            let values = given.list().map_or_else(|| range(given), |list| Ok(list.to_vec()))?;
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

/// Steps are exact, so 0.1 to 0.9 by 0.1 ends on 0.9.
fn range(given: &Value) -> Result<Vec<Value>> {
    if given.entries().is_none() {
        return Err(
            given.expected("a list like [1, 2] or a range like { from = 1, to = 10, step = 1 }")
        );
    }
    let range = Table::of(given, &["from", "to", "step"])?;
    let from = range.require("from", "1")?.number()?;
    let to = range.require("to", "10")?.number()?;
    let step = range.read("step", Value::number)?.unwrap_or(RBig::ONE);
    if step.is_zero() {
        let limit = grouped(SWEEP_POINTS.most());
        let help = format!("give a step that reaches `to` within the limit of {limit} points");
        return Err(range.require("step", "1")?.error("a step of zero never ends").help(help));
    }
    let steps = (&to - &from) / &step;
    if steps < RBig::ZERO {
        return Err(given
            .error("this range steps away from `to`")
            .help("swap `from` and `to`, or the step's sign"));
    }
    if range.get("step").is_none() && !steps.is_int() {
        return Err(given.error("the default step of 1 does not reach `to`").help("give a `step`"));
    }
    let count = u64::try_from(steps.floor() + 1)
        .map_err(|_| SWEEP_POINTS.refuse(&rounded(to_float(&steps), 2)));
    let count = given.locate(count.and_then(|count| SWEEP_POINTS.check(count)))?;
    Ok((0..count).map(|index| given.standing_for(&(&from + &step * RBig::from(index)))).collect())
}
