//! The distribution of the sum of a die's throws.

use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use super::{Die, Number};

/// How many slots of a dense array cost as much as one entry of a sorted list.
const SPARSE_PENALTY: f64 = 40.0;

pub struct Totals<N> {
    /// Ascending.
    pub values: Vec<i128>,
    pub weights: Vec<N>,
    /// The weight of the values before each index, and of those from it on.
    before: Vec<N>,
    from: Vec<N>,
    zero: N,
}

/// The weights of a die's totals that are below, equal to and above some value.
pub struct Around<'a, N> {
    pub below: &'a N,
    pub equal: &'a N,
    pub above: &'a N,
}

/// A die's distinct faces as `least + step * offset`, and the cheaper way to add them up.
pub struct Plan {
    least: i128,
    step: i128,
    /// Each offset, ascending, with its number of faces.
    offsets: Vec<(i128, usize)>,
    dense: bool,
    /// Bounds on the distinct totals, the entries held while adding a throw, and the products formed.
    pub totals: f64,
    pub scratch: f64,
    pub steps: f64,
}

impl Plan {
    pub fn of(die: &Die) -> Self {
        let mut faces = die.faces.to_vec();
        faces.sort_unstable();
        let least = faces[0];
        let gaps = faces.iter().map(|face| face.abs_diff(least)).filter(|&gap| gap > 0);
        let step = gaps.reduce(Gcd::gcd).unwrap_or(1) as i128;
        let offsets: Vec<_> =
            faces.chunk_by(i128::eq).map(|run| ((run[0] - least) / step, run.len())).collect();

        let distinct = offsets.len() as f64;
        let span = offsets[offsets.len() - 1].0 as f64;
        let mut clusterings = clusterings(&offsets);
        let mut totals = 1.0;
        let mut dense_steps = 0.0;
        let mut sparse_steps = 0.0;
        let mut scratch = 0.0;
        for throws in (1..=die.throws).map(|throws| throws as f64) {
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
        let scratch = if dense { span * die.throws as f64 / 2.0 } else { scratch };
        Self { least, step, offsets, dense, totals, scratch, steps }
    }

    pub fn float_seconds(&self) -> f64 {
        self.steps * 5e-10 * if self.dense { 1.0 } else { SPARSE_PENALTY }
    }
}

/// Faces in clusters of at most some width. A total is then fixed by how many throws fell in each
/// cluster and by what they add within them, which bounds the number of totals.
struct Clustering {
    clusters: f64,
    width: f64,
    multisets: f64,
}

impl Clustering {
    /// Call it for 1, 2, ... throws in turn.
    fn totals_after(&mut self, throws: f64) -> f64 {
        self.multisets *= (throws + self.clusters - 1.0) / throws;
        self.multisets * (self.width * throws + 1.0)
    }
}

/// Cuts at none of the gaps between faces, at the few widest, and at all of them.
fn clusterings(offsets: &[(i128, usize)]) -> Vec<Clustering> {
    let mut gaps: Vec<i128> = offsets.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    gaps.sort_unstable_by(|a, b| b.cmp(a));
    let split_above = |&widest: &i128| {
        let clusters = offsets.chunk_by(|a, b| b.0 - a.0 <= widest);
        let width =
            clusters.clone().map(|cluster| cluster[cluster.len() - 1].0 - cluster[0].0).max();
        Clustering {
            clusters: clusters.count() as f64,
            width: width.unwrap_or(0) as f64,
            multisets: 1.0,
        }
    };
    gaps.iter().take(8).chain(&[0]).map(split_above).collect()
}

impl<N: Number> Totals<N> {
    pub fn of(die: &Die) -> Self {
        let plan = Plan::of(die);
        let share = |&(_, faces): &(i128, usize)| RBig::from(faces) / RBig::from(die.faces.len());
        let weights = N::weights(&plan.offsets.iter().map(share).collect::<Vec<_>>());
        let faces: Vec<(i128, N)> =
            plan.offsets.iter().map(|offset| offset.0).zip(weights).collect();
        let sums = if plan.dense {
            add_densely(&faces, die.throws)
        } else {
            add_sparsely(&faces, die.throws)
        };

        let value = |offset| plan.least * die.throws as i128 + plan.step * offset;
        let (values, weights): (Vec<_>, Vec<N>) =
            sums.into_iter().map(|(offset, weight)| (value(offset), weight)).unzip();
        let mut from = running_totals(weights.iter().rev());
        from.reverse();
        Self { before: running_totals(weights.iter()), from, values, weights, zero: N::ZERO }
    }

    pub fn weight(&self) -> &N {
        &self.from[0]
    }

    /// Each value with its weight.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (i128, &N)> + Clone {
        self.values.iter().copied().zip(&self.weights)
    }

    pub fn mean(&self) -> N {
        let mut above_zero = N::ZERO;
        let mut below_zero = N::ZERO;
        for (value, weight) in self.iter() {
            let side = if value < 0 { &mut below_zero } else { &mut above_zero };
            side.add_product(weight, &N::of(&value.abs().into()));
        }
        above_zero.excess_over(&below_zero).over(self.weight())
    }

    /// For each of the ascending `values`.
    pub fn around<'a>(&'a self, values: &'a [i128]) -> impl Iterator<Item = Around<'a, N>> {
        let mut index = 0;
        values.iter().map(move |value| {
            index += self.values[index..].iter().take_while(|own| *own < value).count();
            let below = &self.before[index];
            if self.values.get(index) == Some(value) {
                Around { below, equal: &self.weights[index], above: &self.from[index + 1] }
            } else {
                Around { below, equal: &self.zero, above: &self.from[index] }
            }
        })
    }
}

fn running_totals<'a, N: Number + 'a>(weights: impl Iterator<Item = &'a N>) -> Vec<N> {
    let mut totals = vec![N::ZERO];
    for weight in weights {
        totals.push(totals[totals.len() - 1].plus(weight));
    }
    totals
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
