//! The crossing by the solver alone, and the audit of a search.

use std::sync::atomic::AtomicBool;

use super::crossing::to_digits;
use super::{Crossing, LOOKS, MAX_CHECKED, Seek};
use crate::error::{Error, ErrorKind, Result};
use crate::study::{Experiment, Verdict, solve_all};

/// A row that is this close to the value, as a share of it, differs only by rounding.
const ROUNDING: f64 = 1e-12;
const DIGITS: usize = 12;

#[derive(Debug, Clone, Copy)]
pub struct Audit {
    pub exact: Option<f64>,
    /// Whether the solver tried every whole number before `exact`.
    pub is_first: bool,
    pub p_value: Option<f64>,
    pub verdict: Verdict,
}

/// Finds where the solver's row reaches the value, between the ends of `seek`. Of whole numbers it
/// gives the first, unless there are too many before it to try.
pub fn exact_crossing(experiment: &Experiment, seek: &Seek, cancelled: &AtomicBool) -> Result<f64> {
    let curve = Curve { experiment, seek, cancelled };
    let start = curve.row(seek.from)?;
    if curve.gap(start) == 0.0 {
        return Ok(seek.from);
    }
    let found = match curve.row(seek.to) {
        Ok(end) => {
            let found = curve.crossing([seek.from, seek.to], [start, end]).transpose();
            found.ok_or_else(|| experiment.no_crossing(seek, [start, end], 6, true))?
        }
        Err(error) => Err(error),
    };
    // A crossing may be within the solver's reach where the far end is not.
    let last = found.as_ref().map_or(seek.to.min(seek.from + MAX_CHECKED), |at| at - 1.0);
    if can_try_each(seek, last) {
        for at in (1..=(last - seek.from) as u32).map(|step| seek.from + f64::from(step)) {
            if curve.gap(curve.row(at)?) * curve.gap(start) <= 0.0 {
                return Ok(at);
            }
        }
    }
    found
}

fn can_try_each(seek: &Seek, last: f64) -> bool {
    seek.is_whole && last - seek.from <= MAX_CHECKED + 1.0
}

impl Audit {
    pub const NONE: Self =
        Self { exact: None, is_first: false, p_value: None, verdict: Verdict::Unchecked };

    /// An interval may miss by chance, so it is the counts at its ends that are tested.
    pub fn of(
        experiment: &Experiment,
        seek: &Seek,
        crossing: &Crossing,
        cancelled: &AtomicBool,
    ) -> Result<Self> {
        let curve = Curve { experiment, seek, cancelled };
        let test = || -> Result<f64> {
            let [low, high] = crossing.bracket;
            let least = low
                .sample
                .p_value(curve.row(low.at)?)
                .min(high.sample.p_value(curve.row(high.at)?));
            Ok((least * crossing.probes.len() as f64 * f64::from(LOOKS)).min(1.0))
        };
        let exact = within_reach(exact_crossing(experiment, seek, cancelled))?;
        let is_first = exact.is_some_and(|exact| can_try_each(seek, exact - 1.0));
        Ok(Self { exact, is_first, p_value: within_reach(test())?, ..Self::NONE })
    }
}

/// What the solver cannot answer is left unchecked.
fn within_reach<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        result => result.map(Some),
    }
}

struct Curve<'a> {
    experiment: &'a Experiment,
    seek: &'a Seek,
    cancelled: &'a AtomicBool,
}

impl Curve<'_> {
    fn row(&self, at: f64) -> Result<f64> {
        let point = self.experiment.at(at)?;
        let (row, _) = point.focused_row().map_err(|error| point.locate_error(error))?;
        let solved = solve_all::<f64>(&[Some(&point)], self.cancelled)?;
        solved.iter().flatten().find_map(|exact| *exact.values.get(row)?).ok_or_else(|| {
            let error = Error::input("the exact value of the row in `focus` is out of reach");
            point.locate_error(error.help("`oddsworks run` finds the crossing by playing"))
        })
    }

    fn gap(&self, row: f64) -> f64 {
        let gap = row - self.seek.value;
        if gap.abs() <= ROUNDING * self.seek.value.abs() { 0.0 } else { gap }
    }

    /// The Illinois form of false position. Every third step bisects, in case the row jumps.
    fn crossing(&self, mut ends: [f64; 2], rows: [f64; 2]) -> Result<Option<f64>> {
        let mut gaps = rows.map(|row| self.gap(row));
        let sign = gaps[0].signum();
        if gaps[0] == 0.0 || gaps[1] * sign > 0.0 {
            return Ok(None);
        }
        let Seek { from, to, is_whole, .. } = *self.seek;
        let tolerance = if is_whole { 1.0 } else { 2e-11 * from.abs().max(to.abs()) };
        let snapped = |at: f64| if is_whole { at.round() } else { to_digits(at, DIGITS) };
        let mut last_moved = None;
        for step in 1.. {
            let [low, high] = ends;
            if high - low <= tolerance || gaps[1] == 0.0 && !is_whole {
                break;
            }
            let secant = snapped(low + (high - low) * gaps[0] / (gaps[0] - gaps[1]));
            let is_useful = step % 3 != 0 && low < secant && secant < high;
            let at = if is_useful { secant } else { snapped(low.midpoint(high)) };
            let gap = self.gap(self.row(at)?);
            let moved = usize::from(gap * sign <= 0.0);
            if last_moved.replace(moved) == Some(moved) {
                gaps[1 - moved] /= 2.0;
            }
            (ends[moved], gaps[moved]) = (at, gap);
            // A row of floats is no finer than this, so further steps would only follow its noise.
            if !is_whole && gap.abs() <= 1e-11 * (rows[0].abs() + rows[1].abs()) {
                return Ok(Some(to_digits(at, 10)));
            }
        }
        Ok(Some(if is_whole { ends[1] } else { to_digits(ends[1], 10) }))
    }
}
