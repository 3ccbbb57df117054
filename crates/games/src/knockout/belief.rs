//! A skill that is known only from some shots: Beta(made + 1, missed + 1).

use dashu_ratio::RBig;
use libm::{exp, log};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::{Chance, exact_text, parse_number};
use rand::Rng;

use super::limits;

/// A drawn skill stays below 1, so that its player can be knocked out.
pub const MAX_SKILL: f64 = 1.0 - f64::EPSILON / 2.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Belief {
    pub made: u64,
    pub missed: u64,
    /// Whether the drawn skill serves after a miss too.
    pub covers_rebounds: bool,
}

impl Belief {
    /// `made` is from 0 to `attempts`.
    pub fn new(made: &RBig, attempts: &RBig) -> Result<Self> {
        let count = |shots: &RBig| {
            if !shots.is_int() || *shots < RBig::ZERO {
                let shots = exact_text(shots);
                return Err(Error::input(format!(
                    "`uncertain` needs counts of shots, not {shots}"
                ))
                .help("give the totals, since an average does not tell how much is known"));
            }
            let limit = &limits::ATTEMPTS;
            limit.check(u64::try_from(shots.numerator()).map_err(|_| limit.refuse("that"))?)
        };
        let attempts = count(attempts)?;
        let made = count(made)?;
        Ok(Self { made, missed: attempts - made, covers_rebounds: true })
    }

    /// Reads a valid chance. `None` unless it is written as shots, like `15/20`.
    pub fn parse(chance: &str) -> Result<Option<Self>> {
        let count = |text: &str| {
            if text.contains(['.', ',']) {
                let message = format!("`uncertain` needs counts of shots, not {}", text.trim());
                return Err(Error::input(message).help("write them in digits alone, like 15/20"));
            }
            parse_number(text)
        };
        let read = |(made, attempts)| Self::new(&count(made)?, &count(attempts)?);
        chance.split_once('/').map(read).transpose()
    }

    pub fn attempts(self) -> u64 {
        self.made + self.missed
    }

    pub fn mean(self) -> Chance {
        let share = format!("{}/{}", self.made + 1, self.attempts() + 2);
        Chance::parse(&share).expect("a share of the attempts")
    }
}

/// Cheng's exact sampler (1978), which turns two uniform numbers into a skill or rejects them. At
/// least two in three are kept.
#[derive(Clone, Copy)]
pub struct Sampler {
    pub a: f64,
    pub b: f64,
    /// Of the logistic distribution that proposes the log odds.
    pub steepness: f64,
}

impl Sampler {
    pub fn new(belief: Belief) -> Self {
        let [a, b] = [belief.made, belief.missed].map(|shots| shots as f64 + 1.0);
        let squared = if a.min(b) == 1.0 { 1.0 } else { (2.0 * a * b - a - b) / (a + b - 2.0) };
        Self { a, b, steepness: squared.sqrt() }
    }

    pub fn candidate(self, first_bits: u64, second_bits: u64) -> Option<f64> {
        let Self { a, b, steepness } = self;
        let [first, second] =
            [first_bits, second_bits].map(|bits| ((bits >> 12) as f64 + 0.5) * f64::EPSILON);
        let shift = log(first / (1.0 - first)) / steepness;
        let weight = a * exp(shift);
        let fit = (a + b) * log((a + b) / (b + weight)) + (a + steepness) * shift;
        (fit >= log(4.0 * first * first * second)).then(|| (weight / (b + weight)).min(MAX_SKILL))
    }

    pub fn draw(self, rng: &mut impl Rng) -> f64 {
        loop {
            if let Some(skill) = self.candidate(rng.next_u64(), rng.next_u64()) {
                return skill;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;
    use statrs::distribution::{Beta, ContinuousCDF};

    #[test]
    fn draws_pass_the_kolmogorov_smirnov_test() {
        const DRAWS: usize = 20_000;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (made, missed) in [(0, 1), (5, 0), (1, 1), (15, 5), (0, 1_000_000), (3_000, 7_000)] {
            let sampler = Sampler::new(Belief { made, missed, covers_rebounds: true });
            let beta = Beta::new(sampler.a, sampler.b).unwrap();
            let mut shares = Vec::from_iter((0..DRAWS).map(|_| beta.cdf(sampler.draw(&mut rng))));
            shares.sort_by(f64::total_cmp);
            let gap = |(rank, share): (usize, &f64)| (share - rank as f64 / DRAWS as f64).abs();
            let widest = shares.iter().enumerate().map(gap).fold(0.0, f64::max);
            assert!(widest * (DRAWS as f64).sqrt() < 2.0, "{made} made, {missed} missed: {widest}");
        }
    }
}
