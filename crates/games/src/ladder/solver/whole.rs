//! The chance of each whole outcome, by following all of them from level to level.
//!
//! A ladder grows at its top, where a rung swaps the ends of two neighbouring starts. A long one is
//! two copies of its half, one on the other.

use dashu_ratio::RBig;
use oddsworks_core::number::{Number, product_seconds, reduction_seconds};

use super::Level;

const MAX_LINES: usize = 9;
const MAX_BYTES: f64 = 1e9;

/// Returns weights in proportion to the chances, in the order of `Ends::all`.
pub fn solve<N: Number>(lines: usize, level: Level, levels: u64) -> Vec<N> {
    Outcomes::new(lines).after(level, levels)
}

/// Estimates the seconds that `solve` takes on one core, including the reduction of its weights.
pub fn seconds<N: Number>(lines: usize, level: Level, levels: u64) -> f64 {
    if lines > MAX_LINES {
        return f64::INFINITY;
    }
    let outcomes = factorial(lines) as f64;
    let bits = if N::IS_FRACTION { level.bits(lines) * levels as f64 } else { 0.0 };
    if outcomes * (256.0 + bits / 2.0) > MAX_BYTES {
        return f64::INFINITY;
    }
    let last_steps = if N::IS_FRACTION { reduction_seconds(bits) } else { 0.0 };
    outcomes * (2e-7 + last_steps + seconds_per_outcome::<N>(lines, level, levels))
}

fn seconds_per_outcome<N: Number>(lines: usize, level: Level, levels: u64) -> f64 {
    let level_words = level.bits(lines) / 64.0;
    let words = level_words * levels as f64;
    if is_worth_halving(lines, levels) {
        let product = if N::IS_FRACTION { 1e-7 + product_seconds(32.0 * words) } else { 1.5e-9 };
        return factorial(lines) as f64 * product
            + seconds_per_outcome::<N>(lines, level, levels / 2);
    }
    let products = if matches!(level, Level::OneRung) { 1.0 } else { 3.0 };
    let product =
        if N::IS_FRACTION { 1.5e-7 + 1e-9 * words * (1.0 + level_words / 8.0) } else { 1e-9 };
    levels as f64 * lines as f64 * products * product
}

/// A level takes a pass over the outcomes for each gap, and stacking two ladders one for each outcome.
fn is_worth_halving(lines: usize, levels: u64) -> bool {
    levels / 2 * lines as u64 > factorial(lines) as u64
}

fn factorial(count: usize) -> usize {
    (1..=count).product()
}

struct Outcomes {
    count: usize,
    /// What each outcome becomes under one more rung, indexed by gap and then by outcome.
    crossed: Vec<Vec<u32>>,
}

impl Outcomes {
    fn new(lines: usize) -> Self {
        let count = factorial(lines);
        let under_rung = |gap| (0..count).map(|outcome| crossed(lines, gap, outcome)).collect();
        Self { count, crossed: (0..lines - 1).map(under_rung).collect() }
    }

    fn after<N: Number>(&self, level: Level, levels: u64) -> Vec<N> {
        let mut weights = vec![N::ZERO; self.count];
        let mut left = levels;
        if is_worth_halving(self.crossed.len() + 1, levels) {
            let half = self.after(level, levels / 2);
            self.stack(&half, 0, &half, 0, &mut weights);
            left %= 2;
        } else {
            weights[0] = N::ONE;
        }
        let row = Row::of(level);
        for _ in 0..left {
            weights = match &row {
                Some(row) => self.under_row(weights, row),
                None => self.under_any_rung(&weights),
            };
            if !N::IS_FRACTION {
                N::normalize(&mut weights);
            }
        }
        weights
    }

    /// A rung undoes itself, so the same table tells where each weight comes from.
    fn under_rung<'a, N>(&'a self, gap: usize, weights: &'a [N]) -> impl Iterator<Item = &'a N> {
        self.crossed[gap].iter().map(|&source| &weights[source as usize])
    }

    fn under_any_rung<N: Number>(&self, weights: &[N]) -> Vec<N> {
        let mut next = vec![N::ZERO; self.count];
        for gap in 0..self.crossed.len() {
            next.iter_mut()
                .zip(self.under_rung(gap, weights))
                .for_each(|(sum, part)| sum.add(part));
        }
        next
    }

    /// Goes through the gaps, keeping apart the rows that have a rung in the last one.
    fn under_row<N: Number>(&self, mut free: Vec<N>, row: &Row<N>) -> Vec<N> {
        let mut blocked = vec![N::ZERO; self.count];
        for gap in 0..self.crossed.len() {
            let laid = self.under_rung(gap, &free).map(|weight| weight.times(&row.rung)).collect();
            for (free, blocked) in free.iter_mut().zip(&blocked) {
                *free = free.times(&row.no_rung);
                free.add_product(blocked, &row.blocked);
            }
            blocked = laid;
        }
        free.iter().zip(&blocked).map(|(free, blocked)| free.plus(blocked)).collect()
    }

    /// Adds to `sum` each outcome of `upper` on top of `lower`, by its weight. `lower` is already
    /// under the outcome `top`, and the ends from `gap + 1` on are still to be moved left in turn.
    fn stack<N: Number>(
        &self,
        upper: &[N],
        mut top: usize,
        lower: &[N],
        gap: usize,
        sum: &mut [N],
    ) {
        if gap == self.crossed.len() {
            if !upper[top].is_zero() {
                sum.iter_mut()
                    .zip(lower)
                    .for_each(|(sum, part)| sum.add_product(&upper[top], part));
            }
            return;
        }
        self.stack(upper, top, lower, gap + 1, sum);
        let mut moved: Option<Vec<N>> = None;
        for rung in (0..=gap).rev() {
            top = self.crossed[rung][top] as usize;
            let next = self.under_rung(rung, moved.as_deref().unwrap_or(lower)).cloned().collect();
            self.stack(upper, top, moved.insert(next), gap + 1, sum);
        }
    }
}

/// The weights of what a gap of a row can hold.
struct Row<N> {
    rung: N,
    no_rung: N,
    /// The weight of a gap beside a rung.
    blocked: N,
}

impl<N: Number> Row<N> {
    fn of(level: Level) -> Option<Self> {
        let weights = match level {
            Level::OneRung => return None,
            Level::Density(density) => {
                N::weights(&[density.clone(), RBig::ONE - density, RBig::ONE])
            }
            Level::UniformRow => vec![N::ONE; 3],
        };
        let [rung, no_rung, blocked] = weights.try_into().ok()?;
        Some(Self { rung, no_rung, blocked })
    }
}

/// An outcome's number has a digit for each start: how many later starts have a lower end. A rung
/// changes the two digits beside it, and no others.
fn crossed(lines: usize, gap: usize, outcome: usize) -> u32 {
    let base = lines - gap - 1;
    let right_unit = factorial(base - 1);
    let left_unit = right_unit * base;
    let left = outcome / left_unit % (base + 1);
    let right = outcome / right_unit % base;
    let rest = outcome - left * left_unit - right * right_unit;
    let digits = if left <= right {
        (right + 1) * left_unit + left * right_unit
    } else {
        right * left_unit + (left - 1) * right_unit
    };
    (rest + digits) as u32
}
