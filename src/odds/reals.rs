//! The distribution of a real output, in bands between the round values of its `_at_least` rows.

use dashu_ratio::RBig;
use oddsworks_core::contract::{PERCENTILES, quantile};
use oddsworks_core::double::encode;
use oddsworks_core::input::{from_float, to_float};
use oddsworks_core::rows::Axis;
use oddsworks_core::study::{Finding, Outcome};
use oddsworks_core::text::rounded;
use oddsworks_games::distribution::{Distribution, Totals};
use oddsworks_language::dice::Bounds;

use super::distribution::{Described, Percentile};

/// The digits of a percentile that is exact, and of one that is simulated.
const EXACT_DIGITS: usize = 10;
const SIMULATED_DIGITS: usize = 5;

/// `found` has the codes of doubles.
pub fn solved(found: &Distribution<f64>, axis: &Axis) -> Described {
    let (codes, cuts) =
        (Vec::from_iter(found.totals.iter().map(|(code, it)| (code, *it))), cuts(axis));
    let starts = Vec::from_iter(cuts.iter().map(|cut| i128::from(encode(to_float(cut)))));
    let band = |code: i128| starts.partition_point(|&start| start <= code);
    let mut weights = vec![0.0; cuts.len() + 1];
    codes.iter().for_each(|&(code, weight)| weights[band(code)] += weight);

    let average = |of: &dyn Fn(f64) -> f64| {
        let terms = codes.iter().map(|&(code, weight)| weight * of(axis.value(code)));
        terms.sum::<f64>() / found.totals.weight()
    };
    let mean = average(&|value| value);
    // An endless tail may decide the deviation.
    let deviation = (found.floor == 0.0).then(|| average(&|value| (value - mean).powi(2)).sqrt());
    let percentiles = PERCENTILES.map(|percent| {
        let code = quantile(&codes, &(RBig::from(percent) / RBig::from(100)));
        percentile(axis.value(code.expect("a distribution has a value")), EXACT_DIGITS)
    });
    Described { deviation, percentiles, ..banded(&weights, found.floor, &cuts) }
}

/// The output has this `mean`, and this `position` among the outputs.
pub fn simulated(outcome: &Outcome, mean: &Finding, position: usize, axis: &Axis) -> Described {
    let is_tail =
        |row: &&Finding| row.estimand.key()[..2] == ["output_at_least", &mean.estimand.subject];
    let tails = outcome.findings.iter().filter(is_tail).filter_map(|row| row.hits);
    let tails = Vec::from_iter([mean.trials].into_iter().chain(tails).chain([0]));
    let weights = Vec::from_iter(tails.windows(2).map(|pair| RBig::from(pair[0] - pair[1])));
    let found = &outcome.percentiles[PERCENTILES.len() * position..];
    let percentiles =
        std::array::from_fn(|at| percentile(found[at].estimate.value, SIMULATED_DIGITS));
    Described { percentiles, ..banded(&weights, RBig::ZERO, &cuts(axis)) }
}

/// The multiples of one step.
fn cuts(axis: &Axis) -> Vec<RBig> {
    axis.values.iter().map(|value| RBig::from_str_decimal(value).expect("a decimal")).collect()
}

fn percentile(value: f64, digits: usize) -> Percentile {
    Percentile::Is(from_float(rounded(value, digits).parse().unwrap_or(value)))
}

/// There is a weight for the values below the first of the `cuts`, and for those from each on.
fn banded<N: oddsworks_core::contract::Scalar>(
    weights: &[N],
    floor: N,
    cuts: &[RBig],
) -> Described {
    let step = &cuts[1] - &cuts[0];
    let below = i128::try_from((&cuts[0] / &step).floor()).expect("a modest multiple") - 1;
    let window = Bounds { min: below, max: below + cuts.len() as i128 };
    let totals = Totals::of((below..).zip(weights.iter().cloned()).filter(|(_, it)| !it.is_zero()));
    let (first, last) = (totals.values[0], totals.values[totals.values.len() - 1]);
    let min = if first == window.min { first } else { Bounds::ALL.min };
    let max = if last == window.max { last } else { Bounds::ALL.max };
    let mut described =
        Described::of(&Distribution::new(totals, Bounds { min, max }, floor), step, None);
    let bands = described.drawn.iter_mut().chain(&mut described.listed);
    bands.for_each(|band| band.values = band.values.plus(Bounds { min: 0, max: 1 }));
    Described { is_real: true, ..described }
}
