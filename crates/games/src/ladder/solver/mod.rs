//! Where each ball ends, by raising the matrix of one level to a power.

pub mod whole;

mod answers;

pub use answers::{answer, end_chances, worst_deviation};
use dashu_ratio::RBig;
use oddsworks_core::number::{Number, bits, product_seconds, reduction_seconds};
use oddsworks_core::parallel;

/// What one level of a ladder holds.
#[derive(Debug, Clone, Copy)]
pub enum Level<'a> {
    OneRung,
    /// From the left, each gap gets a rung with this chance unless the one before it did.
    Density(&'a RBig),
    /// Any row of rungs that do not touch, all equally likely.
    UniformRow,
}

impl Level<'_> {
    /// The approximate number of bits in the denominator of its chances.
    fn bits(self, lines: usize) -> f64 {
        let lines = lines as f64;
        match self {
            Self::OneRung => libm::log2(lines),
            Self::Density(density) => bits(density) * lines,
            Self::UniformRow => lines,
        }
    }
}

/// Returns the chances, indexed by start and then by end.
pub fn solve<N: Number>(lines: usize, level: Level, levels: u64) -> Vec<N> {
    let step = Matrix::<N>::of_level(lines, level);
    let mut power = Matrix::identity(lines);
    for bit in (0..u64::BITS - levels.leading_zeros()).rev() {
        power = power.times(&power);
        if levels >> bit & 1 == 1 {
            power = step.times(&power);
        }
    }
    power.cells.chunks_mut(lines).for_each(N::normalize);
    power.cells
}

/// Estimates the seconds that `solve` takes on one core.
pub fn seconds<N: Number>(lines: usize, level: Level, levels: u64) -> f64 {
    let level_bits = level.bits(lines);
    let lines = lines as f64;
    let levels = levels as f64;
    let band = lines.min(2.0 * levels + 1.0);
    let one_level = lines * 3.0 * reduction_seconds(level_bits);
    if !N::IS_FRACTION {
        return one_level + lines * lines * band * libm::log2(levels + 2.0) * 5e-10;
    }
    let bits = level_bits * levels;
    one_level
        + lines * band * (2.0 * band * product_seconds(bits / 2.0) + 2.0 * reduction_seconds(bits))
}

/// The fewest single rungs that bring every chance within `tolerance` of fair, relatively, with the
/// worst deviation then. Returns `None` for two lines, where every rung only swaps the pair.
pub fn fewest_fair_rungs(lines: usize, tolerance: f64) -> Option<(u64, f64)> {
    if lines == 2 {
        return None;
    }
    // A rung averages chances, so the worst deviation never grows and bisection finds the first.
    let fair = |matrix: &Matrix<f64>| matrix.unfairness() <= tolerance * (1.0 + 1e-12);
    let mut powers = vec![Matrix::<f64>::of_level(lines, Level::OneRung)];
    while let Some(last) = powers.last().filter(|last| !fair(last)) {
        powers.push(last.times(last));
    }
    let mut rungs = 0;
    let mut unfair = Matrix::identity(lines);
    for (bit, power) in powers.iter().enumerate().rev() {
        let longer = unfair.times(power);
        if !fair(&longer) {
            rungs += 1 << bit;
            unfair = longer;
        }
    }
    Some((rungs + 1, powers[0].times(&unfair).unfairness()))
}

/// Weights of going from each line to each line.
struct Matrix<N> {
    lines: usize,
    cells: Vec<N>,
}

impl<N: Number> Matrix<N> {
    fn identity(lines: usize) -> Self {
        let cell = |index| if index % (lines + 1) == 0 { N::ONE } else { N::ZERO };
        Self { lines, cells: (0..lines * lines).map(cell).collect() }
    }

    fn of_level(lines: usize, level: Level) -> Self {
        let rungs = rung_chances(lines - 1, level);
        let beside = |line: usize| &rungs[line.saturating_sub(1)..(line + 1).min(lines - 1)];
        let stays = (0..lines).map(|line| RBig::ONE - RBig::total(beside(line)));
        let weights = N::weights(&stays.chain(rungs.iter().cloned()).collect::<Vec<_>>());
        let mut matrix = Self::identity(lines);
        for (line, stay) in weights[..lines].iter().enumerate() {
            matrix.cells[line * lines + line] = stay.clone();
        }
        for (gap, cross) in weights[lines..].iter().enumerate() {
            matrix.cells[gap * lines + gap + 1] = cross.clone();
            matrix.cells[(gap + 1) * lines + gap] = cross.clone();
        }
        matrix
    }

    fn times(&self, other: &Self) -> Self {
        let lines = self.lines;
        let mut cells = vec![N::ZERO; lines * lines];
        let rows_per_task = if N::IS_FRACTION { 1 } else { 32 };
        let fill = |row: &mut [N], own: &[N]| {
            for (weight, onward) in
                own.iter().zip(other.cells.chunks(lines)).filter(|pair| !pair.0.is_zero())
            {
                row.iter_mut()
                    .zip(onward)
                    .for_each(|(cell, onward)| cell.add_product(weight, onward));
            }
            // Each squaring would double any drift in a row's total.
            if !N::IS_FRACTION {
                N::normalize(row);
            }
        };
        let tasks =
            cells.chunks_mut(rows_per_task * lines).zip(self.cells.chunks(rows_per_task * lines));
        parallel::map(tasks, |(rows, own)| {
            rows.chunks_mut(lines).zip(own.chunks(lines)).for_each(|(row, own)| fill(row, own))
        });
        Self { lines, cells }
    }
}

impl Matrix<f64> {
    fn unfairness(&self) -> f64 {
        self.cells.iter().map(|cell| (cell * self.lines as f64 - 1.0).abs()).fold(0.0, f64::max)
    }
}

/// The chance that one level has a rung in each gap.
fn rung_chances(gaps: usize, level: Level) -> Vec<RBig> {
    match level {
        Level::OneRung => vec![RBig::ONE / RBig::from(gaps); gaps],
        Level::Density(density) => {
            let next = |previous: &RBig| Some((RBig::ONE - previous) * density);
            std::iter::successors(Some(density.clone()), next).take(gaps).collect()
        }
        Level::UniformRow => {
            // `rows[n]` counts the rows over n lines. A rung leaves the lines on each side free.
            let mut rows = vec![RBig::ONE; 2];
            (2..=gaps + 1).for_each(|lines| rows.push(&rows[lines - 1] + &rows[lines - 2]));
            (0..gaps).map(|gap| &rows[gap] * &rows[gaps - 1 - gap] / &rows[gaps + 1]).collect()
        }
    }
}

#[cfg(test)]
mod tests;
