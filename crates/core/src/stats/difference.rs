//! The difference of two estimates.

use libm::{expm1, hypot, log1p};

use super::{Estimate, normal};

impl Estimate {
    /// Subtracts an independent estimate. The distances to the ends add in squares, which is
    /// Banerjee's cautious form of Welch's interval.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            std_error: hypot(self.std_error, other.std_error),
            low: value - hypot(self.value - self.low, other.high - other.value),
            high: value + hypot(self.high - self.value, other.value - other.low),
        }
    }

    /// Subtracts an independent chance, by Newcombe's method with a correction near 0 and 1.
    pub fn minus_chance(self, other: Self) -> Self {
        let down = |it: Self| Side { distance: it.value - it.low, room: it.value };
        let up = |it: Self| Side { distance: it.high - it.value, room: 1.0 - it.value };
        let plain = self.minus(other);
        Self {
            low: plain.low.min(plain.value - down(self).with(up(other))),
            high: plain.high.max(plain.value + up(self).with(down(other))),
            ..plain
        }
    }

    /// Subtracts an estimate that may depend on this one in any way. The interval holds whenever
    /// both of theirs do.
    pub fn minus_dependent(self, other: Self) -> Self {
        Self {
            value: self.value - other.value,
            std_error: f64::NAN,
            low: self.low - other.high,
            high: self.high - other.low,
        }
    }
}

/// One side of a chance's interval, with the room that there is up to 0 or 1.
#[derive(Clone, Copy)]
struct Side {
    distance: f64,
    room: f64,
}

impl Side {
    /// The furthest that both sides reach together, at shares of their normal quantiles whose
    /// squares add up to 1. Adding the distances in squares would take each to be in proportion to
    /// its share. But an end that is pressed against 0 or 1 hardly gives way, so that covers only
    /// 93% at ten trials. Here it moves on the scale of the logarithm of its room.
    fn with(self, other: Self) -> f64 {
        let sides = [self, other].map(|Self { distance, room }| {
            (room, if room > 0.0 { log1p(-(distance / room).min(1.0)) } else { 0.0 })
        });
        let reach = |step: u8| {
            let t = f64::from(step) / 16.0;
            let shares = [2.0 * t, 1.0 - t * t].map(|share| share / (1.0 + t * t));
            sides.iter().zip(shares).map(|((room, log), share)| -room * expm1(share * log)).sum()
        };
        (1..16).map(reach).fold(0.0, f64::max)
    }
}

/// An estimate's test against its exact value.
#[derive(Clone, Copy)]
pub struct Tested {
    pub error: f64,
    pub std_error: f64,
    pub p_value: f64,
}

/// The z-test of a difference of independent estimates. Each enters by the normal score of its own
/// p-value (Stouffer's method), so that few hits raise no false alarm.
pub fn difference_p_value(first: Tested, second: Tested) -> f64 {
    let spread = hypot(first.std_error, second.std_error);
    if first.p_value == 0.0 || second.p_value == 0.0 || spread == 0.0 {
        return first.p_value.min(second.p_value);
    }
    let weighted = |Tested { error, std_error, p_value }| {
        std_error * normal::quantile(f64::max(p_value, 1e-300) / 2.0).copysign(error)
    };
    2.0 * normal::tail((weighted(first) - weighted(second)).abs() / spread)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::binomial::at_least;
    use crate::stats::{chance_p_value, clopper_pearson};

    /// The chance of each number of hits.
    fn binomial(trials: u64, p: f64) -> Vec<f64> {
        let tail = |hits| if hits > trials { 0.0 } else { at_least(hits, trials, p, 1.0 - p).0 };
        (0..=trials).map(|hits| tail(hits) - tail(hits + 1)).collect()
    }

    /// The chance that `event` holds for two independent counts.
    fn chance_of(first: &[f64], second: &[f64], event: impl Fn(usize, usize) -> bool) -> f64 {
        let likely = |chances: &[f64]| {
            Vec::from_iter((0..chances.len()).filter(|&hits| chances[hits] > 1e-13))
        };
        let seconds = likely(second);
        let pairs = likely(first).into_iter().flat_map(|a| seconds.iter().map(move |&b| (a, b)));
        pairs.filter(|&(a, b)| event(a, b)).map(|(a, b)| first[a] * second[b]).sum()
    }

    #[test]
    fn a_difference_of_chances_covers_at_any_counts() {
        let small = (0..10).map(|step| 0.05 * 0.5f64.powi(step));
        let even = (0..=20).map(|step| f64::from(step) / 20.0);
        let chances = Vec::from_iter(small.flat_map(|p| [p, 1.0 - p]).chain(even));
        let sizes = [[1, 1], [2, 7], [10, 10], [30, 30], [5, 100], [100, 100], [20, 1_000]];
        for (sizes, error_rate) in
            sizes.into_iter().flat_map(|sizes| [(sizes, 0.05), (sizes, 0.001)])
        {
            let [ours, theirs] = sizes.map(|trials| {
                Vec::from_iter((0..=trials).map(|hits| clopper_pearson(hits, trials, error_rate)))
            });
            let against =
                |ours: &Estimate| Vec::from_iter(theirs.iter().map(|&it| ours.minus_chance(it)));
            let differences = Vec::from_iter(ours.iter().map(against));
            let [firsts, seconds] =
                sizes.map(|trials| Vec::from_iter(chances.iter().map(|&p| binomial(trials, p))));
            for (p, first) in chances.iter().zip(&firsts) {
                for (q, second) in chances.iter().zip(&seconds) {
                    let missed = chance_of(first, second, |a, b| {
                        let Estimate { low, high, .. } = differences[a][b];
                        !(low - 1e-12..=high + 1e-12).contains(&(p - q))
                    });
                    assert!(missed <= error_rate, "{missed} for {p} - {q} in {sizes:?}");
                }
            }
        }
    }

    #[test]
    fn the_correction_vanishes_with_many_hits() {
        let [a, b] = [400_000, 90_000].map(|hits| clopper_pearson(hits, 1_000_000, 0.05));
        assert!(a.minus_chance(b).half_width() < 1.002 * a.minus(b).half_width());
    }

    #[test]
    fn the_test_of_a_difference_keeps_its_false_alarm_rate() {
        let tests = |p: f64| {
            Vec::from_iter((0..=200).map(|hits| Tested {
                error: hits as f64 / 200.0 - p,
                std_error: (p * (1.0 - p) / 200.0).sqrt(),
                p_value: chance_p_value(hits, 200, p),
            }))
        };
        for [p, q] in [[0.5, 0.5], [0.3, 0.01], [0.001, 0.001], [0.02, 0.98], [1e-5, 0.1]] {
            let [ours, theirs] = [p, q].map(tests);
            let rate = chance_of(&binomial(200, p), &binomial(200, q), |a, b| {
                difference_p_value(ours[a], theirs[b]) <= 1e-6
            });
            assert!(rate <= 1e-6, "{rate} for {p} - {q}");
        }
        let even = tests(0.5);
        assert!(difference_p_value(even[130], even[70]) < 1e-6);
        assert!(difference_p_value(even[130], even[130]) > 0.99);
    }
}
