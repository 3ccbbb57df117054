//! What `odds` found, as a part of a page.

use dashu_ratio::RBig;
use oddsworks_core::input::to_float;
use oddsworks_core::stats::IntervalCache;
use oddsworks_games::distribution::{Band, FOLDED_TAIL};
use oddsworks_report::html::sheet::{Chance, Sheet, Spread, Step};

use super::answers::of_share;
use super::distribution::Described;
use super::{Odds, bars};

impl Odds {
    pub(crate) fn html(&self) -> String {
        let spread = |(mean, described): &(usize, Described)| {
            let mean = &self.answers[*mean];
            Spread {
                name: mean.subject().into(),
                summary: self.summary(mean, described).join("; "),
                steps: steps(described),
                width: width(described),
            }
        };
        let sheet = Sheet {
            rows: self.answers.iter().map(|answer| self.line(answer)).collect(),
            spreads: self.distributions.iter().map(spread).collect(),
            basis: self.basis(),
        };
        sheet.html()
    }
}

fn steps(Described { unit, drawn, floor, trials, .. }: &Described) -> Vec<Step> {
    let mut intervals = IntervalCache::default();
    let mut chance = |chance: &RBig| match *trials {
        Some(trials) => Chance::Simulated(of_share(chance, trials, &mut intervals)),
        None if chance < floor => Chance::Below(bars::floor_power(floor)),
        None => Chance::Exact(to_float(chance)),
    };
    let mut at_most = RBig::ZERO;
    let step = |band: &Band| {
        at_most += &band.exactly;
        let ends = [band.values.min, band.values.max].map(|end| to_float(unit) * end as f64);
        Step {
            label: bars::label(band.values, unit),
            ends: (!is_tail(band)).then_some(ends),
            chances: [&band.exactly, &band.at_least, &at_most].map(&mut chance),
        }
    };
    drawn.iter().map(step).collect()
}

/// A tail may reach far, and would leave the bulk no room on an axis.
fn is_tail(Band { values, exactly, .. }: &Band) -> bool {
    let is_folded = values.min < values.max && to_float(exactly) <= FOLDED_TAIL;
    is_folded || values.is_open_below() || values.is_open_above()
}

/// The width of the bands, unless each is a single value.
fn width(Described { unit, drawn, is_real, .. }: &Described) -> Option<f64> {
    let inner = drawn.iter().filter(|band| !is_tail(band));
    let widest = inner.map(|band| band.values.max - band.values.min).max().filter(|&it| it > 0)?;
    Some(to_float(unit) * (widest + i128::from(!is_real)) as f64)
}
