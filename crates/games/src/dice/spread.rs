//! Where a die's total can lie, and where it is likely to. It only lays out rows and guards intervals.

use oddsworks_core::rows::Spread;
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::Expr;

use super::support::Support;
use super::{Die, kernel};
use crate::spread;

/// Gives where nearly all totals of so many throws of a die lie.
pub type Bulk = fn(&Expr, usize) -> Bounds;

pub fn sampled_bulk(die: &Expr, throws: usize) -> Bounds {
    let bounds = die.reach().times(throws);
    let steps = throws as f64 * die.pools().map(|pool| pool.throws()).sum::<f64>();
    let fits = bounds.magnitude() <= i64::MAX.into();
    let seen = fits.then(|| kernel::sample(die, throws, spread::sample_size(steps)));
    spread::bulk(bounds, &seen.unwrap_or_default()).unwrap_or(bounds)
}

impl Die {
    /// Where the total of some `throws` lies, in units of the set's scale. Only a distribution needs a `bulk`.
    pub fn spread(&self, throws: usize, bulk: Option<Bulk>) -> Spread {
        let (die, support) = (self.expression(), self.support().repeated(throws));
        let (extent, reached) = (die.extent(), Bounds { min: support.min(), max: support.max() });
        let bounds = Bounds {
            min: if extent.is_open_below() { extent.min } else { reached.min },
            max: if extent.is_open_above() { extent.max } else { reached.max },
        };
        let possible = bulk.filter(|_| bounds.is_finite()).and_then(|_| support.values());
        let bulk = bulk
            .filter(|_| possible.is_none())
            .map_or(reached, |bulk| bulk(die, throws).and(reached));
        possible.into_iter().fold(
            spread::spread(bounds, reached, bulk, spread::scale_of_roll(die)),
            Spread::possible,
        )
    }

    fn support(&self) -> std::borrow::Cow<'_, Support> {
        match &self.shape {
            super::Shape::Listed(list) => std::borrow::Cow::Borrowed(list.support()),
            super::Shape::Written(notation) => {
                std::borrow::Cow::Owned(Support::of_expression(&notation.expression))
            }
        }
    }
}
