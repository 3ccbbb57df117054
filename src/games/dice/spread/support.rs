//! The values that a total can take.

use dashu_int::ops::Gcd;

use crate::contract::MOST_POSSIBLE_VALUES;

/// Runs of consecutive values, ascending and apart. Past `MOST_POSSIBLE_VALUES` runs the gaps are
/// filled in, so it may hold impossible values but lacks no possible one.
#[derive(Debug, Clone)]
pub struct Support(Vec<Run>);

#[derive(Debug, Clone, Copy)]
struct Run {
    first: i128,
    last: i128,
}

impl Support {
    pub fn between(first: i128, last: i128) -> Self {
        Self(vec![Run { first, last }])
    }

    pub fn of(values: impl IntoIterator<Item = i128>) -> Self {
        Self::joining(values.into_iter().map(|value| Run { first: value, last: value }).collect())
    }

    fn joining(mut runs: Vec<Run>) -> Self {
        runs.sort_by_key(|run| run.first);
        runs.dedup_by(|later, kept| {
            let touches = later.first <= kept.last + 1;
            if touches {
                kept.last = kept.last.max(later.last);
            }
            touches
        });
        let support = Self(runs);
        if support.0.len() > MOST_POSSIBLE_VALUES { support.filled() } else { support }
    }

    fn filled(&self) -> Self {
        Self::between(self.least(), self.most())
    }

    pub fn least(&self) -> i128 {
        self.0[0].first
    }

    pub fn most(&self) -> i128 {
        self.0[self.0.len() - 1].last
    }

    fn len(&self) -> u128 {
        self.0.iter().map(|run| run.last.abs_diff(run.first) + 1).sum()
    }

    /// `None` if they are too many to list.
    pub fn values(&self) -> Option<Vec<i128>> {
        let values = self.0.iter().flat_map(|run| run.first..=run.last);
        (self.len() <= MOST_POSSIBLE_VALUES as u128).then(|| values.collect())
    }

    pub fn plus(&self, other: &Self) -> Self {
        // A sum has about as many values as both its terms together, or more.
        if self.0.len() + other.0.len() > MOST_POSSIBLE_VALUES + 1 {
            return self.filled().plus(&other.filled());
        }
        let add = |a: Run, b: &Run| Run { first: a.first + b.first, last: a.last + b.last };
        Self::joining(other.0.iter().flat_map(|b| self.0.iter().map(move |&a| add(a, b))).collect())
    }

    /// Of the sum of `times` such totals.
    pub fn repeated(&self, times: usize) -> Self {
        let start = self.least() * times as i128;
        let filled = Self::between(start, self.most() * times as i128);
        let Some(values) = self.values() else { return filled };
        if (values.len() - 1) * times >= MOST_POSSIBLE_VALUES {
            return filled;
        }
        // Counted in their common step, the sums soon merge into a few runs.
        let gaps = values[1..].iter().map(|value| value.abs_diff(values[0]));
        let step = gaps.reduce(Gcd::gcd).unwrap_or(1) as i128;
        let one = Self::of(values.iter().map(|value| (value - values[0]) / step));
        let mut sum = Self::between(0, 0);
        for bit in (0..usize::BITS - times.leading_zeros()).rev() {
            sum = sum.plus(&sum);
            if times >> bit & 1 == 1 {
                sum = sum.plus(&one);
            }
        }
        sum.values().map_or(filled, |sums| Self::of(sums.iter().map(|sum| start + step * sum)))
    }
}
