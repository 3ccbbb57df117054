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
}
