//! Intervals for quantiles, from order statistics. They need no assumption about the distribution.

use super::binomial::at_least;

/// The ranks, from 1, of the two order statistics that enclose the quantile at `level` with
/// confidence `1 - error_rate`. Where the trials are too few to bound it, they are 0 or
/// `trials + 1`.
pub fn quantile_ranks(level: f64, trials: u64, error_rate: f64) -> [u64; 2] {
    [
        trials + 1 - upper_rank(1.0 - level, level, trials, error_rate / 2.0),
        upper_rank(level, 1.0 - level, trials, error_rate / 2.0),
    ]
}

/// The sign test of a quantile at `level`, which `below` of the trials fell short of and `above` passed.
pub fn quantile_p_value(level: f64, trials: u64, below: u64, above: u64) -> f64 {
    let too_high = at_least(below, trials, level, 1.0 - level).0;
    let too_low = at_least(above, trials, 1.0 - level, level).0;
    (2.0 * too_high.min(too_low)).min(1.0)
}

/// The smallest count that a binomial of chance `p` reaches with a chance of at most `tail`.
fn upper_rank(p: f64, q: f64, trials: u64, tail: f64) -> u64 {
    let [mut likely, mut unlikely] = [0, trials + 1];
    while unlikely - likely > 1 {
        let middle = likely.midpoint(unlikely);
        *if at_least(middle, trials, p, q).0 > tail { &mut likely } else { &mut unlikely } = middle;
    }
    unlikely
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_those_of_the_sign_test() {
        assert_eq!(quantile_ranks(0.5, 100, 0.05), [40, 61]);
        assert_eq!(quantile_ranks(0.5, 5, 0.05), [0, 6]);
        assert_eq!(quantile_ranks(0.95, 100, 0.05), [90, 100]);
        assert_eq!(quantile_ranks(0.05, 100, 0.05), [1, 11]);
    }

    #[test]
    fn a_value_passes_the_test_just_where_the_ranks_enclose_it() {
        let passes = |rank: &u64| quantile_p_value(0.5, 100, rank - 1, 100 - rank) > 0.05;
        assert!((1..=100).filter(passes).eq(40..=61));
    }
}
