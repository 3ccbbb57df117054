//! Percentiles of totals that are hard to bucket.

use oddsworks::{Config, Options};
use oddsworks_core::study::Finding;

/// The three percentiles at each point.
fn played(die: &str, settings: &str) -> Vec<Finding> {
    let config = format!(
        "[[experiment]]\ngame = 'dice'\ndice.A = '{die}'\nmetrics = 'total_at_least'\nvalues = 1\n{settings}"
    );
    let estimates =
        oddsworks::run(Config::parse(&config).unwrap().experiments(), &Options::default());
    estimates.unwrap().outcomes.into_iter().flat_map(|outcome| outcome.percentiles).collect()
}

fn ends(percentile: &Finding) -> std::ops::RangeInclusive<f64> {
    percentile.estimate.low..=percentile.estimate.high
}

#[test]
fn skewed_wide_and_distant_totals_have_their_true_percentiles() {
    for (die, truth, slack) in [
        ("d100+(d100=1)*d10000", [6, 51, 96], 0.2),
        ("d100*d100*d100", [2_660, 72_105, 450_432], 0.04),
        ("d21-1000000000*(d100>1)", [-999_999_998, -999_999_989, -999_999_979], 0.0),
    ] {
        let all = played(die, "confidence = 0.999");
        assert_eq!(all.len(), 3);
        for (percentile, truth) in all.iter().zip(truth) {
            let (ends, size) = (ends(percentile), f64::from(truth));
            assert_eq!(percentile.exact, Some(size), "{die}");
            assert!(ends.contains(&size), "{die}: {ends:?}");
            assert!(ends.end() - ends.start() <= slack * size.abs(), "{die}: {ends:?}");
        }
    }
}

#[test]
fn a_median_between_two_faces_is_not_stated_as_fact() {
    let median = &played("d20", "")[1];
    assert_eq!((ends(median), median.exact), (10.0..=11.0, Some(10.0)));
    assert_eq!(ends(&played("d21", "exact = false")[1]), 11.0..=11.0);
}

#[test]
fn intervals_cover_from_one_trial_on() {
    for trials in [1, 30, 1_000] {
        let all = played(
            "d100*d100",
            &format!("trials = {trials}\nsweep.seed = {{ from = 1, to = 300 }}"),
        );
        let holds = |one: &&Finding| ends(one).contains(&one.exact.unwrap());
        assert!(all.iter().filter(holds).count() >= 845, "{trials}");
    }
}
