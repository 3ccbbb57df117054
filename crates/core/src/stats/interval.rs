//! Estimates and their confidence intervals.

use std::collections::HashMap;

use dashu_int::IBig;
use libm::{exp, log};
use serde::{Deserialize, Serialize};

use super::binomial::at_least;
use super::normal;

#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    /// It is NaN for a mean of one trial or of infinite variance, and the ends are then infinite.
    pub std_error: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// That of a row with no trials.
    pub const NONE: Self = Self::without_interval(f64::NAN);

    pub(super) const fn without_interval(value: f64) -> Self {
        Self { value, std_error: f64::NAN, low: f64::NEG_INFINITY, high: f64::INFINITY }
    }

    pub fn times(self, factor: f64) -> Self {
        let [value, std_error, low, high] =
            [self.value, self.std_error, self.low, self.high].map(|each| each * factor);
        Self { value, std_error, low, high }
    }

    pub fn half_width(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

/// The Clopper-Pearson interval, which misses with a chance of at most `error_rate`.
pub fn clopper_pearson(hits: u64, trials: u64, error_rate: f64) -> Estimate {
    let value = hits as f64 / trials as f64;
    let misses = trials - hits;
    let std_error = (value * (misses as f64 / trials as f64) / trials as f64).sqrt();
    let z = normal::quantile(error_rate / 2.0);
    let low = lower_end(hits, trials, error_rate / 2.0, z).0;
    let high = lower_end(misses, trials, error_rate / 2.0, z).1;
    Estimate { value, std_error, low, high }
}

/// The chance at which `hits` or more has probability `tail`, and one minus it.
fn lower_end(hits: u64, trials: u64, tail: f64, z: f64) -> (f64, f64) {
    if hits == 0 {
        return (0.0, 1.0);
    }
    // The tail's logarithm is concave in the log odds, which suits Newton's method. Steps are
    // bounded only to keep the tail from underflowing.
    let a = hits as f64;
    let b = (trials - hits + 1) as f64;
    let skew = (1.0 / a - 1.0 / b) * (z * z + 2.0) / 6.0;
    let spread = (1.0 / a + 1.0 / b).sqrt();
    let mut odds = a / b * exp(-z * spread - skew);
    let chances = |odds: f64| (odds / (1.0 + odds), 1.0 / (1.0 + odds));
    for _ in 0..100 {
        let (p, q) = chances(odds);
        let (value, slope) = at_least(hits, trials, p, q);
        let miss = log(tail / value);
        let step = if value < 1e-290 {
            spread
        } else {
            (miss * value / (slope * p * q)).max(-2.0 * spread)
        };
        odds *= exp(step);
        if miss.abs() < 1e-7 || step.abs() < 1e-15 {
            break;
        }
    }
    chances(odds)
}

/// The count, sum and sum of squares of an estimand's values.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub trials: u64,
    pub sum: i128,
    pub squares: i128,
}

impl Moments {
    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.trials as f64
    }

    /// The sample variance, in exact integers up to the last division.
    pub fn variance(&self) -> f64 {
        let spread = IBig::from(self.squares) * self.trials - IBig::from(self.sum).sqr();
        spread.to_f64().value() / self.trials as f64 / (self.trials - 1) as f64
    }
}

/// What is known of a mean's values before any is seen. The first three are in steps of `unit`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The largest plausible deviation of one trial from the mean.
    pub scale: f64,
    #[serde(rename = "least")]
    pub min: Option<f64>,
    #[serde(rename = "most")]
    pub max: Option<f64>,
    pub unit: f64,
    /// Whether its variance is known to be finite. If not, no interval has its nominal coverage.
    pub has_variance: bool,
}

impl Bounds {
    /// How far deviations too rare to appear in a sample can move its sum, at the normal quantile
    /// `z`. Divided by the trials, it is the minimum half-width of an interval.
    pub fn tail_allowance(self, z: f64) -> f64 {
        4.0 * z * z * self.scale
    }
}

/// Caches intervals, since many rows share their counts.
#[derive(Default)]
pub struct IntervalCache {
    chances: HashMap<(u64, u64, u64), Estimate>,
    quantiles: HashMap<(u64, u64), [f64; 2]>,
}

impl IntervalCache {
    const MAX_ENTRIES: usize = 1 << 17;

    pub fn chance(&mut self, hits: u64, trials: u64, error_rate: f64) -> Estimate {
        if self.chances.len() == Self::MAX_ENTRIES {
            self.chances.clear();
        }
        let key = (hits, trials, error_rate.to_bits());
        *self.chances.entry(key).or_insert_with(|| clopper_pearson(hits, trials, error_rate))
    }

    /// Student's t interval, widened to the minimum half-width and clipped to the possible values.
    pub fn mean(&mut self, moments: Moments, bounds: Bounds, error_rate: f64) -> Estimate {
        let value = moments.mean();
        let trials = moments.trials;
        if trials == 1 || !bounds.has_variance || moments.squares == i128::MAX {
            return Estimate::without_interval(value).times(bounds.unit);
        }
        let [student, normal] =
            *self.quantiles.entry((trials, error_rate.to_bits())).or_insert_with(|| {
                let tail = error_rate / 2.0;
                [super::student::quantile(tail, (trials - 1) as f64), normal::quantile(tail)]
            });
        let std_error = (moments.variance() / trials as f64).sqrt();
        let half_width = (student * std_error).max(bounds.tail_allowance(normal) / trials as f64);
        // A game that understates its range must not get an interval that leaves out its estimate.
        let low = (value - half_width).max(bounds.min.unwrap_or(f64::MIN).min(value));
        let high = (value + half_width).min(bounds.max.unwrap_or(f64::MAX).max(value));
        Estimate { value, std_error, low, high }.times(bounds.unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn close(ours: f64, expected: f64) -> bool {
        (ours - expected).abs() <= 1e-11 * expected
    }

    #[test]
    fn no_hits_and_all_hits_have_closed_forms() {
        for trials in [1, 2, 1_000, 10_000_000, 10u64.pow(12), 10u64.pow(15)] {
            let reach = -(0.025f64.ln() / trials as f64).exp_m1();
            let none = clopper_pearson(0, trials, 0.05);
            let all = clopper_pearson(trials, trials, 0.05);
            assert_eq!((none.low, all.high), (0.0, 1.0));
            assert!(close(none.high, reach) && close(all.low, 1.0 - reach), "{trials}");
        }
    }

    #[test]
    fn ends_match_independent_values() {
        // These come from mpmath at 40 digits, and the last from the normal limit with a continuity
        // correction.
        let cases = [
            (5, 10, 1.87086028447399e-01, 8.12913971552601e-01),
            (1, 1_000, 2.53174874912940e-05, 5.55892427982667e-03),
            (3, 1_000_000_000_000, 6.18672122896029e-13, 8.76727306971704e-12),
            (400_000, 1_000_000, 3.99039608432535e-01, 4.00960970827776e-01),
            (3_000_000, 100_000_000, 2.99665741237384e-02, 3.00334530881361e-02),
            (500_000_000_000, 10u64.pow(12), 0.499_999_020_017_507_7, 0.500_000_979_982_492_3),
        ];
        for (hits, trials, low, high) in cases {
            let ours = clopper_pearson(hits, trials, 0.05);
            assert!(close(ours.low, low) && close(ours.high, high), "{hits} of {trials}: {ours:?}");
        }
    }

    #[test]
    fn an_extreme_error_rate_still_has_ends() {
        // One hit in very many is Poisson: the ends solve 1 - e^-x = tail and (1 + x) e^-x = tail.
        let Estimate { low, high, .. } = clopper_pearson(1, 10u64.pow(14), 1e-12);
        assert!(
            close(low, 5e-27)
                && ((1.0 + high * 1e14) * (-high * 1e14).exp() / 5e-13 - 1.0).abs() < 1e-9
        );
    }

    /// A rare jump is the hardest case: most small samples show no spread at all.
    #[test]
    fn a_mean_covers_even_where_its_tail_is_seldom_seen() {
        let bounds =
            Bounds { scale: 1.0, min: Some(0.0), max: Some(1.0), unit: 1.0, has_variance: true };
        let mut intervals = IntervalCache::default();
        for trials in [10, 30, 100, 1_000, 10_000] {
            for p in (0..40).map(|step| 0.5 * 0.8f64.powi(step)) {
                let tail =
                    |hits| if hits > trials { 0.0 } else { at_least(hits, trials, p, 1.0 - p).0 };
                let covers = |&hits: &u64| {
                    let moments = Moments { trials, sum: hits.into(), squares: hits.into() };
                    let Estimate { low, high, .. } = intervals.mean(moments, bounds, 0.05);
                    assert!(0.0 <= low && high <= 1.0);
                    (low..=high).contains(&p)
                };
                let coverage: f64 =
                    (0..=trials).filter(covers).map(|hits| tail(hits) - tail(hits + 1)).sum();
                assert!(coverage > 0.935, "{coverage} with {trials} trials at {p}");
            }
        }
    }

    #[test]
    fn a_huge_mean_keeps_its_small_variance() {
        let base = 10i128.pow(12);
        let squares = base.pow(2) + (base + 1).pow(2) + (base + 2).pow(2);
        assert_eq!(Moments { trials: 3, sum: 3 * base + 3, squares }.variance(), 1.0);
    }

    proptest! {
            #![proptest_config(crate::testing::cases(2_000))]

            #[test]
            fn each_end_leaves_half_the_error_rate(size in 0.0..15.0f64, share in 0.0..=1.0f64, rate in -14.0..-0.005f64) {
                let trials = 10f64.powf(size) as u64;
    let error_rate = 10f64.powf(rate);
                let hits = ((trials as f64).powf(share) as u64).clamp(1, trials.div_ceil(2));
                let Estimate { low, value, high, .. } = clopper_pearson(hits, trials, error_rate);
                prop_assert!(0.0 < low && low < value && value <= high && high <= 1.0);
                prop_assert!((at_least(hits, trials, low, 1.0 - low).0 * 2.0 / error_rate - 1.0).abs() < 1e-6);
                if high < 0.999 {
                    let tail = at_least(trials - hits, trials, 1.0 - high, high).0;
                    prop_assert!((tail * 2.0 / error_rate - 1.0).abs() < 1e-6);
                }
            }
        }
}
