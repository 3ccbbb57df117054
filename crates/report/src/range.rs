//! The range in which an uncertain chance lies.

use oddsworks_core::study::{Finding, Outcome};

use super::view::{self, MetricView, RowView};

/// The largest half-width at which an end is stated as it is estimated.
const MAX_DOUBT: f64 = 0.04;

#[derive(Clone, Copy)]
pub struct RangeView<'a> {
    pub low: RowView<'a>,
    pub high: RowView<'a>,
    /// The chance itself, if that is measured too.
    pub chance: Option<RowView<'a>>,
}

impl<'a> RangeView<'a> {
    /// Every range of `outcome`.
    pub fn all(outcome: &'a Outcome) -> Vec<Self> {
        let metrics = view::metrics(outcome);
        let of_metric = |ranges: &MetricView<'a>| {
            let chances =
                metrics.iter().find(|other| other.group.name() == ranges.group.metric.name);
            let mut chances = chances.into_iter().flat_map(|chances| chances.rows());
            let ends = Vec::from_iter(ranges.rows());
            Vec::from_iter(ends.chunks(2).map(|ends| Self {
                low: ends[0],
                high: ends[1],
                chance: chances.next(),
            }))
        };
        metrics.iter().filter(|metric| metric.is_ranges()).flat_map(of_metric).collect()
    }

    /// The ranges of `metric` that the experiment is plainly about, or else the highest.
    pub fn leading(metric: MetricView<'a>) -> Vec<Self> {
        let mut all = Self::all(metric.outcome);
        all.retain(|range| std::ptr::eq(range.low.group, metric.group));
        let height = |range: &Self| range.chance.unwrap_or(range.high).value();
        let highest = all.iter().copied().max_by(|a, b| height(a).total_cmp(&height(b)));
        all.retain(|range| range.low.leads() || range.high.leads());
        if all.is_empty() { Vec::from_iter(highest) } else { all }
    }

    /// Whether the trials are too few to place its ends.
    pub fn is_rough(self) -> bool {
        [self.low, self.high].iter().any(|end| end.finding.estimate.half_width() > MAX_DOUBT)
    }

    /// The ends of a rough range are as far out as they may be, or it would seem too narrow.
    pub fn ends(self) -> [f64; 2] {
        let [low, high] = [self.low, self.high].map(|end| end.finding.estimate);
        if self.is_rough() { [low.low, high.high] } else { [low.value, high.value] }
    }

    pub fn is_of(self, chance: &Finding) -> bool {
        self.chance.is_some_and(|own| std::ptr::eq(own.finding, chance))
    }

    /// Writes a chance to the digits that suit this range, such as `27%`.
    pub fn percent(self, chance: f64) -> String {
        let [low, high] = self.ends();
        let decimals = match chance.min(1.0 - chance) {
            0.0 => 1,
            near if near < 0.01 => 2 + usize::from(near < 0.001) + usize::from(near < 0.0001),
            _ => usize::from(high - low < 0.05),
        };
        format!("{:.decimals$}%", 100.0 * chance)
    }

    /// Writes `27% to 87%`.
    pub fn text(self) -> String {
        self.ends().map(|end| self.percent(end)).join(" to ")
    }
}
