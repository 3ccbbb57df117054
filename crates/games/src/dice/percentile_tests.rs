//! Percentiles of totals that are hard to bucket.

use oddsworks::{Config, Options};
use oddsworks_core::study::{Percentile, Percentiles};

fn played(die: &str, settings: &str) -> Vec<Percentiles> {
    let config = format!(
        "[[experiment]]\ngame = 'dice'\ndice.A = '{die}'\nmetrics = 'total_at_least'\nvalues = 1\n{settings}"
    );
    let estimates =
        oddsworks::run(Config::parse(&config).unwrap().experiments(), &Options::default());
    let outcomes = estimates.unwrap().outcomes.into_iter();
    outcomes.map(|mut outcome| outcome.percentiles.remove(0)).collect()
}

fn each(all: &Percentiles) -> [&Percentile; 3] {
    [&all.fifth, &all.median, &all.ninety_fifth]
}

fn ends(percentile: &Percentile) -> std::ops::RangeInclusive<f64> {
    let number =
        |end: &Option<String>, missing| end.as_ref().map_or(missing, |end| end.parse().unwrap());
    number(&percentile.low, f64::MIN)..=number(&percentile.high, f64::MAX)
}

#[test]
fn skewed_wide_and_distant_totals_have_their_true_percentiles() {
    for (die, truth, slack) in [
        ("d100+(d100=1)*d10000", [6, 51, 96], 0.2),
        ("d100*d100*d100", [2_660, 72_105, 450_432], 0.04),
        ("d21-1000000000*(d100>1)", [-999_999_998, -999_999_989, -999_999_979], 0.0),
    ] {
        let all = played(die, "confidence = 0.999");
        for (percentile, truth) in each(&all[0]).into_iter().zip(truth) {
            let (ends, size) = (ends(percentile), f64::from(truth));
            assert_eq!(percentile.exact, Some(truth.to_string()), "{die}");
            assert!(ends.contains(&size), "{die}: {percentile}");
            assert!(ends.end() - ends.start() <= slack * size.abs(), "{die}: {percentile}");
        }
    }
}

#[test]
fn a_median_between_two_faces_is_not_stated_as_fact() {
    assert_eq!(played("d20", "")[0].median.to_string(), "10 to 11 (exactly 10)");
    assert_eq!(played("d21", "exact = false")[0].median.to_string(), "11");
}

#[test]
fn intervals_cover_from_one_trial_on() {
    for trials in [1, 30, 1_000] {
        let all = played(
            "d100*d100",
            &format!("trials = {trials}\nsweep.seed = {{ from = 1, to = 300 }}"),
        );
        let holds =
            |one: &&Percentile| ends(one).contains(&one.exact.as_ref().unwrap().parse().unwrap());
        assert!(all.iter().flat_map(each).filter(holds).count() >= 845, "{trials}");
    }
}
