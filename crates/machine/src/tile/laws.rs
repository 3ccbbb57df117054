//! The kernels that draw from the laws. A line draws nothing where its mask is empty.

use fearless_simd::prelude::*;
use oddsworks_core::double::{decode, encode};
use oddsworks_core::simd::{Generator, lanes_of, vectorized};
use oddsworks_language::ir::Law;
use oddsworks_language::ir::elementary::to_whole;
use rand::Rng;

use super::arithmetic::pick;
use super::memory::{Line, Memory, each, for_lines};
use super::{Draws, Work};
use crate::laws::{Count, Terms, exponential, exponentials, normals, sine, uniform};

/// The search for small counts asks whether it is done once in so many steps.
const STEPS_OF_A_ROUND: usize = 4;

#[inline(always)]
fn eight_uniforms<S: Simd>(random: &mut Generator<S>) -> [f64; 8] {
    let word = *random.word();
    each!(lane in 8 => uniform(word[lane]))
}

#[inline(always)]
fn fill<S: Simd>(uniforms: &mut [f64], random: &mut Generator<S>) {
    for part in uniforms.as_chunks_mut().0 {
        *part = eight_uniforms(random);
    }
}

#[inline(always)]
fn uniforms<S: Simd>(random: &mut Generator<S>) -> Line<f64> {
    let mut line = [0.0; 64];
    fill(&mut line, random);
    line
}

/// Fills a `line` from a continuous law at its standard place and scale. Short loops keep their
/// values in registers, and let the CPU overlap more of their turns than one long one.
#[inline(always)]
fn standard<S: Simd>(law: Law, line: &mut Line<f64>, random: &mut Generator<S>) {
    let (ones, others) = line.split_at_mut(32);
    fill(ones, random);
    match law {
        Law::Exponential => {
            for part in ones.as_chunks_mut::<8>().0 {
                let factors = eight_uniforms(random);
                *part = each!(lane in 8 => part[lane] * factors[lane]);
            }
            for one in ones.iter_mut() {
                *one = exponential(*one);
            }
            fill(others, random);
            for lane in 0..32 {
                [ones[lane], others[lane]] = exponentials(ones[lane], others[lane]);
            }
        }
        Law::Normal => {
            for one in ones.iter_mut() {
                *one = exponential(*one);
            }
            let mut words = [0; 32];
            for part in words.as_chunks_mut().0 {
                *part = *random.word();
            }
            for lane in 0..32 {
                [ones[lane], others[lane]] = normals(ones[lane], sine(words[lane]), words[lane]);
            }
        }
        _ => fill(others, random),
    }
}

/// A bit for each lane that is not 0.
#[inline(always)]
fn bits<S: Simd>(simd: S, truths: Line<i8>) -> u64 {
    fearless_simd::i8x64::load_array(simd, truths).simd_gt(0).to_bitmask()
}

impl<S: Simd> Draws<S> {
    pub fn law(&mut self, memory: &mut Memory<S>, work: Work, law: Law) {
        let simd = memory.simd;
        match law {
            Law::Uniform => vectorized!(simd, self.continuous(memory, work, Law::Uniform)),
            Law::Normal => vectorized!(simd, self.continuous(memory, work, Law::Normal)),
            Law::Exponential => vectorized!(simd, self.continuous(memory, work, Law::Exponential)),
            Law::Binomial => vectorized!(simd, self.counts(memory, work, Law::Binomial)),
            Law::Poisson => vectorized!(simd, self.counts(memory, work, Law::Poisson)),
        }
    }

    #[inline(always)]
    fn continuous(&mut self, memory: &mut Memory<S>, work: Work, law: Law) {
        let (simd, memory, mut random) = (memory.simd, memory.shared(), self.random);
        let (out, mask) = (memory.row(work.out(), 0), memory.row(work.arg(0), 0));
        let (first, second) = (memory.row(work.arg(1), 0), memory.row(work.arg(2), 0));
        let mut drawn = [0.0; 64];
        for_lines!(line in memory {
            if mask.bits(simd, line) == 0 {
                continue;
            }
            standard(law, &mut drawn, &mut random);
            for (part, drawn) in drawn.as_chunks::<8>().0.iter().enumerate() {
                let (first, second) = (first.eighth(line, part), second.eighth(line, part));
                out.set_eighth(line, part, each!(lane in 8 => encode(match law {
                    Law::Exponential => decode(first[lane]) * drawn[lane],
                    _ => decode(first[lane]) + decode(second[lane]) * drawn[lane],
                })));
            }
        });
        self.random = random;
    }

    #[inline(always)]
    fn counts(&mut self, memory: &mut Memory<S>, work: Work, law: Law) {
        let (simd, memory, mut random) = (memory.simd, memory.shared(), self.random);
        let (out, mask) = (memory.row(work.out(), 0), memory.row(work.arg(0), 0));
        let rows =
            [1, 2, 3].map(|arg| memory.row(work.arg(if law == Law::Poisson { 1 } else { arg }), 0));
        for_lines!(line in memory {
            let playing = mask.bits(simd, line);
            if playing == 0 {
                continue;
            }
            let args = [rows[0].get::<i64>(line), rows[1].get(line), rows[2].get(line)];
            let laws = Laws { law, args: &args };
            let (lead, mut differing) = (playing.trailing_zeros() as usize % 64, 0);
            for arg in &args[..if law == Law::Poisson { 1 } else { 3 }] {
                differing |= bits(simd, each!(lane => (arg[lane] != arg[lead]).into()));
            }
            let first = uniforms(&mut random);
            if differing & playing == 0 && !laws.at(lead).is_large() {
                out.set(line, invert_one(laws.at(lead), &first));
                continue;
            }
            let large = playing & bits(simd, each!(lane => laws.at(lane).is_large().into()));
            let mut counts = [0; 64];
            if large != playing {
                counts = invert_each(simd, laws, &first, playing & !large);
            }
            if large != 0 {
                let (second, mut is_sure) = (uniforms(&mut random), [0; 64]);
                for lane in 0..64 {
                    let count = laws.at(lane);
                    let proposal = count.propose(first[lane], second[lane]);
                    let proposed = to_whole(count.result(proposal.count)) as i32;
                    counts[lane] = pick(count.is_large(), proposed, counts[lane]);
                    is_sure[lane] = proposal.is_sure.into();
                }
                for lane in lanes_of(rejected(laws, [&first, &second], large & !bits(simd, is_sure))) {
                    counts[lane] = laws.at(lane).draw(|| uniform(self.scalar.next_u64())) as i32;
                }
            }
            out.set(line, counts);
        });
        self.random = random;
    }

    /// Tosses a coin with the chance `ways / all`.
    pub fn bernoulli(&mut self, memory: &mut Memory<S>, work: Work) {
        vectorized!(memory.simd, {
            let (simd, memory, mut random) = (memory.simd, memory.shared(), self.random);
            let (out, mask) = (memory.row(work.out(), 0), memory.row(work.arg(0), 0));
            let (ways, all) = (memory.row(work.arg(1), 0), memory.row(work.arg(2), 0));
            for_lines!(line in memory {
                if mask.bits(simd, line) != 0 {
                    let (drawn, ways, all) = (uniforms(&mut random), ways.get(line), all.get(line));
                    let heads = each!(lane => (drawn[lane] * decode(all[lane]) < decode(ways[lane])).into());
                    out.set::<i8>(line, heads);
                }
            });
            self.random = random;
        })
    }
}

/// The law in each lane of a line.
#[derive(Clone, Copy)]
struct Laws<'a, const LANES: usize = 64> {
    law: Law,
    args: &'a [[i64; LANES]; 3],
}

impl<const LANES: usize> Laws<'_, LANES> {
    #[inline(always)]
    fn at(self, lane: usize) -> Count {
        let [first, ways, all] = self.args;
        match self.law {
            Law::Poisson => Count::poisson(decode(first[lane])),
            _ => Count::binomial(decode(first[lane]), decode(ways[lane]), decode(all[lane])),
        }
    }
}

/// Those of the `doubtful` lanes whose proposals fail the full test. It is slow, so they are packed.
#[inline(always)]
fn rejected(laws: Laws, [first, second]: [&Line<f64>; 2], doubtful: u64) -> u64 {
    let (mut left, mut rejected) = (doubtful, 0);
    while left != 0 {
        let mut lanes = [0; 8];
        for lane in &mut lanes {
            *lane = left.trailing_zeros() as usize % 64;
            left &= left.wrapping_sub(1);
        }
        let args = each!(arg in 3 => each!(at in 8 => laws.args[arg][lanes[at]]));
        let (first, second) =
            (each!(at in 8 => first[lanes[at]]), each!(at in 8 => second[lanes[at]]));
        let packed = Laws { law: laws.law, args: &args };
        let fails = each!(at in 8 => {
            let count = packed.at(at);
            u64::from(!count.accepts(count.propose(first[at], second[at])))
        });
        for (fails, lane) in fails.into_iter().zip(lanes) {
            rejected |= fails << lane;
        }
    }
    rejected & doubtful
}

/// Counts the values of the distribution function that each of the `uniforms` passes.
#[inline(always)]
fn invert_one(law: Count, uniforms: &Line<f64>) -> Line<i32> {
    // Positive doubles are in the order of their bits, and whole numbers can be compared in any order.
    let highest = uniforms.iter().fold(0, |highest: i64, it| highest.max(it.to_bits() as i64));
    let (Terms { first, top, slope }, max) = (law.terms(), law.max());
    let (mut counts, mut count, mut term, mut total) = ([0.0; 64], 0.0, first, first);
    while decode(highest) > total && count < max {
        counts = each!(lane => counts[lane] + pick(uniforms[lane] > total, 1.0, 0.0));
        count += 1.0;
        term *= top * (1.0 / count) - slope;
        total += term;
    }
    each!(lane => to_whole(law.result(counts[lane])) as i32)
}

/// The same with a law for each lane. It is done when the `wanted` lanes are.
#[inline(always)]
fn invert_each<S: Simd>(simd: S, laws: Laws, uniforms: &Line<f64>, wanted: u64) -> Line<i32> {
    let [mut terms, mut tops, mut slopes, mut maxes, mut counts] = [[0.0; 64]; 5];
    for lane in 0..64 {
        let Terms { first, top, slope } = laws.at(lane).terms();
        (terms[lane], tops[lane], slopes[lane], maxes[lane]) =
            (first, top, slope, laws.at(lane).max());
    }
    let (mut totals, mut is_open) = (terms, [0; 64]);
    for done in (0..).step_by(STEPS_OF_A_ROUND) {
        let inverses: [f64; STEPS_OF_A_ROUND] =
            std::array::from_fn(|step| 1.0 / (done + step + 1) as f64);
        for lane in 0..64 {
            for inverse in inverses {
                counts[lane] += pick(uniforms[lane] > totals[lane], 1.0, 0.0);
                terms[lane] *= tops[lane] * inverse - slopes[lane];
                totals[lane] += terms[lane];
            }
            is_open[lane] = ((uniforms[lane] > totals[lane]) & (counts[lane] < maxes[lane])).into();
        }
        if bits(simd, is_open) & wanted == 0 {
            break;
        }
    }
    each!(lane => {
        let count = pick(counts[lane] < maxes[lane], counts[lane], maxes[lane]);
        to_whole(laws.at(lane).result(count)) as i32
    })
}
