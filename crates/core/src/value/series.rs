//! Several values of one key: a list, or a range in equal steps or equal ratios.

use dashu_ratio::RBig;

use super::{Table, Value};
use crate::error::Result;
use crate::input::{exact_text, parse_number, to_float};
use crate::limits::Limit;
use crate::text::{decimal, grouped, rounded};

impl Value {
    /// The items of a list or the steps of a range, of which there are as many as `limit` allows.
    /// `is_whole` rounds the steps of a geometric range that starts on a whole number.
    #[doc(hidden)]
    pub fn series(&self, limit: &Limit, is_whole: bool) -> Result<Vec<Self>> {
        if let Some(items) = self.list() {
            return self.locate(limit.check(items.len())).map(|_| items.to_vec());
        }
        if self.entries().is_none() {
            return Err(
                self.expected("a list like [1, 2] or a range like { from = 1, to = 10, step = 1 }")
            );
        }
        let keys = Table::of(self, &["from", "to", "step", "times"])?;
        let from = keys.require("from", "1")?.number()?;
        let to = keys.require("to", "10")?.number()?;
        let range = Range { given: self, from, to, limit };
        let numbers = match keys.get("times") {
            Some(_) => range.geometric(keys.one_of(&["step", "times"])?.1, is_whole),
            None => range.linear(keys.get("step")),
        }?;
        Ok(numbers.iter().map(|number| self.standing_for(number)).collect())
    }

    /// Like `series`, but a fraction is two counts: the step after `1/6` is `2/6`, and not `1/3`.
    #[doc(hidden)]
    pub fn series_of_counts(&self, limit: &Limit) -> Result<Vec<Self>> {
        let values = self.series(limit, false)?;
        let Ok(keys) = Table::of(self, &["from", "to", "step", "times"]) else { return Ok(values) };
        let totals = ["from", "to", "step"].map(|key| keys.get(key)?.counts().map(|[_, it]| it));
        let Some(total) = totals.iter().flatten().next() else { return Ok(values) };
        if totals.iter().any(|other| other.as_ref() != Some(total)) {
            let help = "write `from`, `to` and `step` over one number, like \"1/6\", \"3/6\" and \"1/6\", or list the values";
            return Err(self.error("the counts in this range's steps are ambiguous").help(help));
        }
        let counted = |value: &Self| {
            let part = exact_text(&(value.number()? * total));
            Ok(self.with_text(&format!("{part}/{}", exact_text(total))))
        };
        values.iter().map(counted).collect()
    }
}

struct Range<'a> {
    given: &'a Value,
    from: RBig,
    to: RBig,
    limit: &'a Limit,
}

impl Range<'_> {
    /// Steps are exact, so 0.1 to 0.9 by 0.1 ends on 0.9.
    fn linear(&self, given_step: Option<&Value>) -> Result<Vec<RBig>> {
        let step = given_step.map_or(Ok(RBig::ONE), Value::number)?;
        if let Some(zero) = given_step.filter(|_| step.is_zero()) {
            let max = grouped(self.limit.max());
            let help = format!("give a step that reaches `to` within the limit of {max} values");
            return Err(zero.error("a step of zero never ends").help(help));
        }
        let steps = (&self.to - &self.from) / &step;
        if steps < RBig::ZERO {
            let help = "swap `from` and `to`, or the step's sign";
            return Err(self.given.error("this range steps away from `to`").help(help));
        }
        if given_step.is_none() && !steps.is_int() {
            let message = "the default step of 1 does not reach `to`";
            return Err(self.given.error(message).help("give a `step`"));
        }
        let count = u64::try_from(steps.floor() + 1)
            .map_err(|_| self.limit.refuse(&rounded(to_float(&steps), 2)));
        let count = self.given.locate(count.and_then(|count| self.limit.check(count)))?;
        Ok((0..count).map(|index| &self.from + &step * RBig::from(index)).collect())
    }

    fn geometric(&self, times: &Value, is_whole: bool) -> Result<Vec<RBig>> {
        let ratio = times.number()?;
        if self.from <= RBig::ZERO || self.to <= RBig::ZERO {
            let message = "a range with `times` needs `from` and `to` above 0";
            return Err(self.given.error(message).help("start above 0, or give a `step`"));
        }
        if ratio <= RBig::ZERO
            || ratio == RBig::ONE
            || self.to != self.from && (ratio > RBig::ONE) != (self.to > self.from)
        {
            let help = "make it above 1 to go up, or between 0 and 1 to go down";
            return Err(times.error("this `times` never reaches `to`").help(help));
        }
        let log = |number: &RBig| libm::log(to_float(number));
        // The slack lets a ratio such as the root of 10, as far as it is written, land on `to`.
        let steps =
            (log(&self.to) - log(&self.from)) / libm::log1p(to_float(&(&ratio - RBig::ONE))) + 1e-6;
        let count = self.given.locate(self.limit.check((steps as u64).saturating_add(1)))?;
        let mut numbers = Vec::new();
        let mut next = self.from.clone();
        for _ in 0..count {
            let shown = if is_whole && self.from.is_int() {
                RBig::from(next.round())
            } else {
                parse_number(&decimal(to_float(&next)))?
            };
            numbers.push(shown);
            next *= &ratio;
            // Exact powers would grow by a few digits a step.
            if next.denominator() > &u128::MAX.into() {
                next = crate::input::from_float(to_float(&next));
            }
        }
        numbers.dedup();
        Ok(numbers)
    }
}
