//! Student's t distribution.

use libm::{exp, log1p};

use super::binomial::beta_tail;
use super::normal;

/// The value that is exceeded with this chance. The one in statrs fails at many degrees of freedom.
pub fn quantile(chance: f64, degrees_of_freedom: f64) -> f64 {
    let z = normal::quantile(chance);
    if degrees_of_freedom >= 10_000.0 {
        let z2 = z * z;
        let terms = [
            (z2 + 1.0) / 4.0,
            ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
            (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
        ];
        return z
            * (1.0
                + terms.iter().rev().fold(0.0, |rest, term| (term + rest) / degrees_of_freedom));
    }
    let tail = |t: f64| {
        let ratio = t * t / degrees_of_freedom;
        0.5 * beta_tail(degrees_of_freedom / 2.0, 0.5, exp(-log1p(ratio)), ratio / (1.0 + ratio)).0
    };
    let mut low = z;
    let mut high = 1e12;
    while high > low * (1.0 + 1e-14) {
        let middle = (low * high).sqrt();
        *if tail(middle) > chance { &mut low } else { &mut high } = middle;
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_scipy() {
        assert!((normal::quantile(0.025) - 1.959_963_984_540_054).abs() < 1e-14);
        let cases = [
            (1.0, 12.706_204_736_174_7),
            (2.0, 4.302_652_729_749_46),
            (99.0, 1.984_216_951_586_42),
            (10_000.0, 1.960_201_239_890_63),
            (1e12, 1.959_963_984_542_43),
        ];
        for (degrees_of_freedom, expected) in cases {
            assert!(
                (quantile(0.025, degrees_of_freedom) / expected - 1.0).abs() < 1e-11,
                "{degrees_of_freedom}"
            );
        }
    }
}
