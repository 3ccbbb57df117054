//! The values that a total can take.

use dashu_int::ops::Gcd;
use oddsworks_core::rows::MAX_POSSIBLE_VALUES;

use oddsworks_language::dice::{Bounds, Faces, Pool};
use oddsworks_language::ir::{Binary, Expr, Op};

/// A product of two totals is followed through this many pairs of values.
const MAX_PRODUCTS: usize = 20_000;

/// Runs of consecutive values, ascending and apart. Past `MAX_POSSIBLE_VALUES` runs the gaps are
/// filled in, so it may hold impossible values but lacks no possible one.
#[derive(Debug, Clone)]
pub struct Support(Vec<Bounds>);

impl Support {
    fn between(min: i128, max: i128) -> Self {
        Self(vec![Bounds { min, max }])
    }

    fn of(values: impl IntoIterator<Item = i128>) -> Self {
        Self::joining(values.into_iter().map(Bounds::only).collect())
    }

    fn joining(mut runs: Vec<Bounds>) -> Self {
        runs.sort_by_key(|run| run.min);
        runs.dedup_by(|later, kept| {
            let touches = later.min <= kept.max + 1;
            if touches {
                kept.max = kept.max.max(later.max);
            }
            touches
        });
        let support = Self(runs);
        if support.0.len() > MAX_POSSIBLE_VALUES { support.filled() } else { support }
    }

    fn filled(&self) -> Self {
        Self::between(self.min(), self.max())
    }

    pub fn min(&self) -> i128 {
        self.0[0].min
    }

    pub fn max(&self) -> i128 {
        self.0[self.0.len() - 1].max
    }

    fn len(&self) -> u128 {
        self.0.iter().map(|run| run.max.abs_diff(run.min) + 1).sum()
    }

    /// Returns `None` if the values are too many to list.
    pub fn values(&self) -> Option<Vec<i128>> {
        let values = self.0.iter().flat_map(|run| run.min..=run.max);
        (self.len() <= MAX_POSSIBLE_VALUES as u128).then(|| values.collect())
    }

    fn plus(&self, other: &Self) -> Self {
        // A sum has about as many values as both its terms together, or more.
        if self.0.len() + other.0.len() > MAX_POSSIBLE_VALUES + 1 {
            return self.filled().plus(&other.filled());
        }
        let add = |a: Bounds, b: &Bounds| Bounds { min: a.min + b.min, max: a.max + b.max };
        Self::joining(other.0.iter().flat_map(|b| self.0.iter().map(move |&a| add(a, b))).collect())
    }

    fn or(&self, other: &Self) -> Self {
        Self::joining([&self.0[..], &other.0].concat())
    }

    fn within(&self, bounds: Bounds) -> Self {
        Self(self.0.iter().map(|run| run.and(bounds)).filter(|run| run.count() > 0).collect())
    }

    fn outside(&self, bounds: Bounds) -> Self {
        self.within(Bounds::at_most(bounds.min - 1))
            .or(&self.within(Bounds::at_least(bounds.max + 1)))
    }

    /// `change` must keep a run a run, or turn it round.
    fn map(&self, change: impl Fn(i128) -> i128) -> Self {
        let of_run = |run: &Bounds| {
            let [a, b] = [run.min, run.max].map(&change);
            Bounds { min: a.min(b), max: a.max(b) }
        };
        Self::joining(self.0.iter().map(of_run).collect())
    }

    /// With a `success`, maps the successes to 1 and the other values to 0.
    fn scored(self, success: Option<Bounds>) -> Self {
        let Some(success) = success else { return self };
        self.within(success).map(|_| 1).or(&self.outside(success).map(|_| 0))
    }

    /// An open end of the total is taken to be at its `bounds`.
    pub fn of_expression(expression: &Expr) -> Self {
        let support = Self::of_node(expression);
        if !expression.is_endless() {
            return support;
        }
        // Longer chains reach the rest of the bounds, as in `min(d6!, 900)`.
        let Bounds { min, max } = expression.reach();
        let ends = [Self::between(min, support.min()), Self::between(support.max(), max)];
        ends.iter().fold(support, |support, end| support.or(&end.within(expression.reach())))
    }

    fn of_node(expression: &Expr) -> Self {
        let (operator, [a, b]) = match &expression.op {
            Op::Roll(pool) => return Self::of_pool(pool),
            Op::Binary(binary) => {
                (binary, [0, 1].map(|side| Self::of_expression(&expression.args[side])))
            }
            _ => return Self(vec![expression.reach()]),
        };
        let difference = || a.plus(&b.map(|value| -value));
        match operator {
            Binary::Add => a.plus(&b),
            Binary::Subtract => difference(),
            Binary::Multiply => match a.values().zip(b.values()) {
                Some((a, b)) if a.len() * b.len() <= MAX_PRODUCTS => {
                    Self::of(a.iter().flat_map(|a| b.iter().map(move |b| a * b)))
                }
                _ => Self(vec![expression.reach()]),
            },
            Binary::Divide => a.map(|value| value.div_euclid(b.min())),
            Binary::Max => a.or(&b).within(Bounds::at_least(a.min().max(b.min()))),
            Binary::Min => a.or(&b).within(Bounds::at_most(a.max().min(b.max()))),
            Binary::AtLeast => difference().scored(Some(Bounds::at_least(0))),
            Binary::Above => difference().scored(Some(Bounds::at_least(1))),
            Binary::Equal => difference().scored(Some(Bounds::only(0))),
            Binary::Remainder | Binary::Power => unreachable!("a die has neither"),
        }
    }

    fn of_pool(pool: &Pool) -> Self {
        let mut throw = match &pool.faces {
            Faces::Range(range) => Self(vec![*range]),
            Faces::Listed(faces) => Self::of(faces.iter().map(|face| face.value)),
        };
        if let Some(reroll) = pool.reroll.filter(|reroll| !reroll.is_once) {
            throw = throw.outside(reroll.on);
        }
        let mut die = throw.clone().scored(pool.throw_success());
        if pool.is_endless() {
            return Self(vec![pool.total(pool.die_bounds())]);
        }
        if let Some(explosion) = pool.explosion {
            let ends = throw.outside(explosion.on).scored(pool.throw_success());
            let goes_on = throw.within(explosion.on).scored(pool.throw_success());
            die = (0..pool.depth()).fold(die, |rest, _| ends.or(&goes_on.plus(&rest)));
        }
        // Any dice can be the kept ones, since the others may tie with the worst of them.
        die.scored(pool.die_success()).repeated(pool.kept())
    }

    /// The support of the sum of `times` such totals.
    pub fn repeated(&self, times: usize) -> Self {
        let start = self.min() * times as i128;
        let filled = Self::between(start, self.max() * times as i128);
        // The sum has more values than this, and the runs alone settle it for a long list.
        let is_long = |values: usize| (values - 1) * times >= MAX_POSSIBLE_VALUES;
        let values = if is_long(self.0.len()) { None } else { self.values() };
        let Some(values) = values.filter(|values| !is_long(values.len())) else { return filled };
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
