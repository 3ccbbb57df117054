//! Several values of one key: a list, or a range.

use dashu_ratio::RBig;

use super::{Table, Value};
use crate::error::Result;
use crate::input::to_float;
use crate::limits::Limit;
use crate::text::{grouped, rounded};

impl Value {
    /// The items of a list or the steps of a range, of which there are as many as `limit` allows.
    pub(crate) fn series(&self, limit: &Limit) -> Result<Vec<Self>> {
        match self.list() {
            Some(items) => self.locate(limit.check(items.len())).map(|_| items.to_vec()),
            None => range(self, limit),
        }
    }
}

/// Steps are exact, so 0.1 to 0.9 by 0.1 ends on 0.9.
fn range(given: &Value, limit: &Limit) -> Result<Vec<Value>> {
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
        let most = grouped(limit.most());
        let help = format!("give a step that reaches `to` within the limit of {most} values");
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
    let count =
        u64::try_from(steps.floor() + 1).map_err(|_| limit.refuse(&rounded(to_float(&steps), 2)));
    let count = given.locate(count.and_then(|count| limit.check(count)))?;
    Ok((0..count).map(|index| given.standing_for(&(&from + &step * RBig::from(index)))).collect())
}
