//! How many rounds both players miss before a duel ends.
//!
//! The number is geometric, and independent of who then scores. If both miss with chance `q`, it is
//! the largest `n` with `u < q^n`, for a uniform `u`. A binary search finds it without a logarithm:
//!
//! ```text
//! n, power = 0, 1
//! for step in ..., 8, 4, 2, 1:
//!     if u < power * q^step:  n, power = n + step, power * q^step
//! ```
//!
//! The powers are rounded to 15 bits. Where `u` is not clearly between `q^n` and the next power, a
//! logarithm in doubles settles it.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Lanes, multiply_fractions, part, set_part, vectorized};

use super::source::first_bits;
use crate::knockout::Field;

/// The search counts to 63 at most, so that the shots of a duel fit in a byte.
const MAX_STEPS: usize = 6;
/// The share of duels that may outlast the search. One more step costs about as much as they do.
const MAX_SHARE_TOO_LONG: f64 = 2e-3;
/// Only a uniform number of 0 gets here: games whose duels could come near it are refused.
const MAX_ROUNDS: u64 = 1 << 42;

/// The number of steps, which changes only the speed.
#[derive(Clone, Copy)]
pub struct Search(usize);

impl Search {
    pub fn for_field(field: &Field) -> Self {
        let is_enough = |steps: &usize| {
            let misses = field.listed.iter().map(|player| player.rebound.miss.powi(1 << steps));
            (misses.sum::<f64>() / field.listed.len() as f64).powi(2) < MAX_SHARE_TOO_LONG
        };
        Self((2..MAX_STEPS).find(is_enough).unwrap_or(MAX_STEPS))
    }

    /// Replaces each chance that both miss by the rounds, or by -1 where they are in doubt.
    #[inline(always)]
    pub fn run<S: Simd>(self, simd: S, entries: &[[i16; 64]], rows: &mut [Lanes<i16>]) {
        match self.0 {
            2 => search_rows::<S, 2>(simd, entries, rows),
            3 => search_rows::<S, 3>(simd, entries, rows),
            4 => search_rows::<S, 4>(simd, entries, rows),
            5 => search_rows::<S, 5>(simd, entries, rows),
            _ => search_rows::<S, MAX_STEPS>(simd, entries, rows),
        }
    }
}

/// `miss_rate` is minus the logarithm of the chance that both miss.
pub fn exact(uniform: f64, miss_rate: f64) -> u64 {
    MAX_ROUNDS.min((-libm::log(uniform) / miss_rate) as u64)
}

#[inline(never)]
fn search_rows<S: Simd, const STEPS: usize>(
    simd: S,
    entries: &[[i16; 64]],
    rows: &mut [Lanes<i16>],
) {
    vectorized!(simd, {
        for (entries, row) in entries.iter().zip(rows) {
            for index in 0..64 / S::i16s::LEN {
                let u = first_bits(simd, entries, index);
                let rounds = search::<S, STEPS>(u, part(simd, &row[..], index));
                set_part(&mut row[..], index, rounds);
            }
        }
    })
}

#[inline(always)]
fn search<S: Simd, const STEPS: usize>(u: S::i16s, q: S::i16s) -> S::i16s {
    let mut squares = [q; STEPS];
    for step in 1..STEPS {
        squares[step] = multiply_fractions::<S>(squares[step - 1], squares[step - 1]);
    }
    let mut power = S::i16s::splat(u.token(), i16::MAX);
    let mut rounds = S::i16s::splat(u.token(), 0);
    for step in (0..STEPS).rev() {
        let square = squares[step];
        let lower = if step == STEPS - 1 { square } else { multiply_fractions::<S>(power, square) };
        let is_reached = lower.simd_gt(u);
        power = is_reached.select(lower, power);
        // A true lane is -1.
        rounds = rounds + rounds - is_reached.to_vector();
    }
    let clearance = (power - u).min(u - multiply_fractions::<S>(power, q));
    // The error of `q`, and that of each square, grows in proportion to the power's slope.
    let error = multiply_fractions::<S>(power, rounds + rounds) + 5;
    rounds | error.simd_gt(clearance).to_vector()
}

#[cfg(test)]
mod tests {
    use oddsworks_core::simd::{CpuPath, Vectorized};

    use super::*;

    /// Tries every `u` with every so many values of `q`, and returns the share that is in doubt.
    struct Trial(usize);

    impl Vectorized for Trial {
        type Output = f64;

        fn run<S: Simd>(self, simd: S) -> f64 {
            let all = Vec::from_iter(0..=i16::MAX);
            let (mut in_doubt, mut tried) = (0u64, 0u64);
            for (q, steps) in (1..=i16::MAX)
                .rev()
                .step_by(self.0)
                .flat_map(|q| (2..=MAX_STEPS).map(move |steps| (q, steps)))
            {
                let mut rows = vec![Lanes([q; 64]); all.len() / 64];
                Search(steps).run(simd, all.as_chunks().0, &mut rows);
                let [low, high] = [-1.5, 1.5].map(|error| {
                    let q = ((f64::from(q) + error) / 32_768.0).max(0.0);
                    Vec::from_iter((0..=64).map(|n| q.powi(n) * 32_768.0))
                });
                for (u, &n) in rows.iter().flat_map(|row| row.iter()).enumerate() {
                    let is_right = |n: usize| high[n + 1] <= u as f64 && u as f64 + 1.0 <= low[n];
                    assert!(n < 0 || is_right(n as usize), "q {q}, u {u}, {steps} steps: {n}");
                    in_doubt += u64::from(n < 0);
                    tried += 1;
                }
            }
            in_doubt as f64 / tried as f64
        }
    }

    #[test]
    fn a_count_that_is_not_in_doubt_is_right() {
        assert!(CpuPath::best().run(Trial(331)) < 0.2);
    }

    #[test]
    #[ignore = "tries five billion cases"]
    fn long_audit() {
        assert!(CpuPath::best().run(Trial(1)) < 0.2);
    }
}
