//! Tests of estimates against exact values.

use super::binomial::at_least;
use super::{Moments, normal};

/// The chance that a correct experiment, with its whole sweep, is reported as a mismatch.
const FALSE_ALARM_RATE: f64 = 1e-6;

/// The two-sided p-value, which is twice the smaller tail of the binomial.
pub fn chance_p_value(hits: u64, trials: u64, exact: f64) -> f64 {
    let tail = if hits as f64 >= exact * trials as f64 {
        at_least(hits, trials, exact, 1.0 - exact)
    } else {
        at_least(trials - hits, trials, 1.0 - exact, exact)
    };
    (2.0 * tail.0).min(1.0)
}

/// The z-test, guarded against samples too small to have seen the tail.
///
/// `scale` is the largest plausible deviation of one trial from the mean. Rare deviations of that
/// size can cause an error of `d` with a variance near `scale * d`, so the test never assumes much
/// less. With many trials `d` is small and the sample variance decides alone.
pub fn mean_p_value(moments: Moments, exact: f64, scale: f64) -> f64 {
    let error = (moments.mean() - exact).abs();
    if error <= 1e-10 * exact.abs() {
        return 1.0;
    }
    // `max` ignores the NaN variance of a single trial.
    let variance = moments.variance().max(8.0 * scale * error);
    2.0 * normal::tail(error / (variance / moments.trials as f64).sqrt())
}

/// Which of one experiment's p-values Holm's method rejects.
pub fn holm_rejections(p_values: &[f64]) -> Vec<bool> {
    let mut suspects: Vec<usize> =
        (0..p_values.len()).filter(|&row| p_values[row] <= FALSE_ALARM_RATE).collect();
    suspects.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut rejected = vec![false; p_values.len()];
    for (rank, row) in suspects.into_iter().enumerate() {
        if p_values[row] > FALSE_ALARM_RATE / (p_values.len() - rank) as f64 {
            break;
        }
        rejected[row] = true;
    }
    rejected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_hit_on_the_impossible_is_a_contradiction() {
        assert_eq!(chance_p_value(1, 1 << 40, 0.0), 0.0);
        assert_eq!(chance_p_value(9, 10, 1.0), 0.0);
        assert_eq!((chance_p_value(0, 10, 0.0), chance_p_value(10, 10, 1.0)), (1.0, 1.0));
        assert!((chance_p_value(0, 10, 0.5) - 2.0 / 1024.0).abs() < 1e-15);
    }

    #[test]
    fn holm_steps_down_and_stops_at_the_first_survivor() {
        assert_eq!(holm_rejections(&[0.5, 3e-7, 2e-7, 9e-7]), [false, true, true, false]);
        assert_eq!(holm_rejections(&[0.5, 4e-7, 4e-7]), [false; 3]);
    }

    /// A rare jump is the hardest case for a normal test: most small samples show no spread.
    #[test]
    fn means_of_few_trials_keep_the_false_alarm_rate() {
        for trials in [1, 2, 5, 20, 100, 1_000, 10_000] {
            for p in [0.5, 0.1, 0.01, 0.001, 0.000_1] {
                let alarms = |&hits: &u64| {
                    let moments = Moments { trials, sum: hits.into(), squares: hits.into() };
                    mean_p_value(moments, p, 1.0) <= FALSE_ALARM_RATE
                };
                let tail =
                    |hits| if hits > trials { 0.0 } else { at_least(hits, trials, p, 1.0 - p).0 };
                let rate: f64 =
                    (0..=trials).filter(alarms).map(|hits| tail(hits) - tail(hits + 1)).sum();
                assert!(rate < 2.0 * FALSE_ALARM_RATE, "{trials} trials at {p}: {rate}");
            }
        }
    }
}
