//! Where a die's total can lie, and where it is likely to. It only lays out rows and guards
//! intervals, so it must be quick, and may be rough.

mod support;

use dashu_ratio::RBig;

use super::Die;
use crate::contract::Spread;
use support::Support;

/// The default values of a distribution reach this many standard deviations from the mean.
const BULK_DEVIATIONS: f64 = 5.0;

/// Of the total of `throws` of `die`, in steps of `unit`.
pub fn of(die: &Die, throws: usize, unit: RBig) -> Spread {
    let one = Support::of(die.faces.iter().copied());
    let support = one.repeated(throws);
    let faces = || die.faces.iter().map(|&face| face as f64);
    let mean = faces().sum::<f64>() / die.faces.len() as f64;
    let variance = faces().map(|face| (face - mean) * (face - mean)).sum::<f64>();
    let deviation = (variance / die.faces.len() as f64 * throws as f64).sqrt();
    let end = |side: f64| (mean * throws as f64 + side * BULK_DEVIATIONS * deviation) as i128;
    // A rare face surprises by its own size, however small the deviation.
    let scale = (one.most() - one.least()) as f64 + 3.0 * deviation;
    let spread = Spread::between(support.least(), support.most())
        .bulk(end(-1.0), end(1.0))
        .scale(scale.min((support.most() - support.least()) as f64))
        .unit(unit);
    match support.values() {
        Some(values) => spread.possible(values),
        None => spread,
    }
}
