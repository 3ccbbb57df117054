//! The distribution of the sum of some throws of a list of faces.

use dashu_ratio::RBig;

use super::Number;
use super::effort::Effort;
use super::weights::Weights;
use crate::dice::lattice::Lattice;

/// How many slots of a dense array cost as much as one entry of a sorted list.
const SPARSE_PENALTY: f64 = 40.0;

/// The cheaper way to add up some throws.
pub struct Plan<'a> {
    lattice: &'a Lattice,
    throws: usize,
    dense: bool,
    /// Bounds on the distinct totals, the entries held while adding a throw, and the products formed.
    totals: f64,
    scratch: f64,
    steps: f64,
}

impl<'a> Plan<'a> {
    pub fn of(lattice: &'a Lattice, throws: usize) -> Self {
        let offsets = &lattice.offsets;
        let distinct = offsets.len() as f64;
        let span = offsets[offsets.len() - 1].0 as f64;
        let mut clusterings = lattice.clusterings.clone();
        let mut totals = 1.0;
        let mut dense_steps = 0.0;
        let mut sparse_steps = 0.0;
        let mut scratch = 0.0;
        for throws in (1..=throws).map(|throws| throws as f64) {
            scratch = totals * distinct;
            sparse_steps += scratch;
            dense_steps += (span * (throws - 1.0) + 1.0) * distinct + span * throws;
            totals = clusterings
                .iter_mut()
                .map(|each| each.totals_after(throws))
                .fold(f64::INFINITY, f64::min);
        }
        let dense = dense_steps < SPARSE_PENALTY * sparse_steps;
        let steps = if dense { dense_steps } else { sparse_steps };
        let scratch = if dense { span * throws as f64 / 2.0 } else { scratch };
        Self { lattice, throws, dense, totals, scratch, steps }
    }

    pub fn effort(&self) -> Effort {
        let bits = self.throws as f64 * libm::log2(self.lattice.sides as f64);
        Effort {
            totals: self.totals,
            scratch: self.scratch,
            bits,
            float_seconds: self.steps * 5e-10 * if self.dense { 1.0 } else { SPARSE_PENALTY },
            exact_seconds: self.steps * (2e-7 + 3e-11 * bits),
        }
    }

    pub fn weights<N: Number>(&self) -> Weights<N> {
        let Lattice { sides: all, min, step, offsets, .. } = self.lattice;
        let share = |&(_, sides): &(i128, usize)| RBig::from(sides) / RBig::from(*all);
        let weights = N::weights(&offsets.iter().map(share).collect::<Vec<_>>());
        let faces: Vec<(i128, N)> =
            offsets.iter().map(|&(offset, _)| offset).zip(weights).collect();
        let add = if self.dense { add_densely } else { add_sparsely };
        let value = |offset| min * self.throws as i128 + step * offset;
        let sums = add(&faces, self.throws).into_iter();
        let (values, weights) = sums.map(|(offset, weight)| (value(offset), weight)).unzip();
        Weights { values, weights }
    }
}

fn add_densely<N: Number>(faces: &[(i128, N)], throws: usize) -> Vec<(i128, N)> {
    let span = faces[faces.len() - 1].0 as usize;
    let mut sums = vec![N::ONE];
    for _ in 0..throws {
        let mut next = vec![N::ZERO; sums.len() + span];
        // Short stretches stay in cache while every face is added to them.
        for (start, stretch) in (0..).step_by(1024).zip(sums.chunks(1024)) {
            for (offset, weight) in faces {
                let targets = &mut next[start + *offset as usize..];
                targets
                    .iter_mut()
                    .zip(stretch)
                    .for_each(|(target, sum)| target.add_product(sum, weight));
            }
        }
        sums = next;
    }
    (0..).zip(sums).filter(|(_, weight)| !weight.is_zero()).collect()
}

fn add_sparsely<N: Number>(faces: &[(i128, N)], throws: usize) -> Vec<(i128, N)> {
    let mut sums = vec![(0, N::ONE)];
    for _ in 0..throws {
        let mut next = Vec::with_capacity(sums.len() * faces.len());
        for (offset, weight) in faces {
            next.extend(sums.iter().map(|(sum, so_far)| (sum + offset, so_far.times(weight))));
        }
        next.sort_by_key(|entry| entry.0);
        next.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1.add(&later.1);
            }
            same
        });
        sums = next;
    }
    sums
}
