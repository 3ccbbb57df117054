//! Which rows an experiment has, and where each metric's start.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::groups::range_name;
use super::{
    Content, Cuts, Distribution, Group, Kind, Labels, Metric, Part, Rows, Span, Spread, value_text,
};
use crate::error::{Error, Result};
use crate::input::choose;
use crate::limits;

/// The trials that are played in each scenario of a range.
pub const SCENARIO_TRIALS: u64 = 500;

/// The rows of an experiment. A game lays out each of its metrics once, in the order of the CSV,
/// and keeps the handles to count and solve them with.
#[derive(Debug, Default)]
pub struct Layout {
    metrics: &'static [Metric],
    /// The names of the metrics that the config asks for.
    wanted: Vec<String>,
    pub(super) is_default: bool,
    /// The values at which the config asks for distribution rows, in ascending order.
    pub(super) values: Option<Arc<[RBig]>>,
    /// The levels of the quantiles, in ascending order. It is empty unless some are measured.
    pub(crate) levels: Arc<[RBig]>,
    /// The handles that were given out, by the name of their metric.
    chances: Vec<(&'static str, Chances)>,
    means: Vec<(&'static str, Means)>,
    #[doc(hidden)]
    pub rows: Arc<Rows>,
    /// The cuts of each row of each mean whose distribution is measured.
    #[doc(hidden)]
    pub cuts: Vec<Cuts>,
    largest_value: f64,
    /// Why each of these rows has no interval.
    doubts: BTreeMap<usize, Error>,
}

/// A handle on the rows of a metric that is a chance.
#[derive(Debug, Clone, Copy)]
pub struct Chances(pub Option<Span>);

/// A handle on the rows of a metric that is a mean.
#[derive(Debug, Clone, Copy)]
pub struct Means {
    pub(crate) rows: Option<Span>,
    /// The position of its distribution among the layout's `cuts`.
    pub(crate) distribution: Option<Span>,
}

/// A handle on the ranges of the rows of a chance.
#[derive(Debug, Clone, Copy)]
pub struct Ranges {
    pub(crate) chance: &'static str,
    /// The position of their histograms among the layout's `cuts`, if they are measured.
    pub(crate) histograms: Option<Span>,
}

impl Ranges {
    pub fn is_measured(self) -> bool {
        self.histograms.is_some()
    }
}

/// A metric's handle, which is `T`, or its name, which is slower. A name that the game has not laid
/// out as a `T` panics.
pub trait Handle<T> {
    #[doc(hidden)]
    fn resolve(self, layout: &Layout) -> T;
}

impl Handle<Self> for Chances {
    #[inline]
    fn resolve(self, _: &Layout) -> Self {
        self
    }
}

impl Handle<Self> for Means {
    #[inline]
    fn resolve(self, _: &Layout) -> Self {
        self
    }
}

impl Handle<Chances> for &str {
    #[inline]
    fn resolve(self, layout: &Layout) -> Chances {
        named(&layout.chances, self).unwrap_or_else(|| panic!("the game has no chance `{self}`"))
    }
}

impl Handle<Means> for &str {
    #[inline]
    fn resolve(self, layout: &Layout) -> Means {
        named(&layout.means, self).unwrap_or_else(|| panic!("the game has no mean `{self}`"))
    }
}

fn named<T: Copy>(handles: &[(&str, T)], name: &str) -> Option<T> {
    handles.iter().find(|(own, _)| *own == name).map(|&(_, handle)| handle)
}

impl Chances {
    /// Whether the config asks for the metric. If not, the game may skip the work of measuring it.
    pub fn is_measured(self) -> bool {
        self.0.is_some()
    }
}

impl Means {
    /// Whether the config asks for the mean or its distribution. If not, the game may skip the work
    /// of measuring it.
    pub fn is_measured(self) -> bool {
        self.rows.is_some() || self.has_distribution()
    }

    /// Whether the config asks for the mean itself.
    #[doc(hidden)]
    pub fn has_mean(self) -> bool {
        self.rows.is_some()
    }

    /// Whether the config asks for its `_exactly`, `_at_least` or `_quantile` rows.
    pub fn has_distribution(self) -> bool {
        self.distribution.is_some()
    }
}

impl Span {
    #[inline]
    pub fn at(self, row: usize) -> usize {
        assert!(row < self.len, "the metric has no row {row}");
        self.start + row
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

impl Layout {
    /// Lays out the chance called `name`. `labels` is called only if it is measured.
    ///
    /// # Errors
    /// Fails if the game has no such metric, or it is a mean.
    pub fn chances(
        &mut self,
        name: &str,
        labels: impl FnOnce() -> Labels,
    ) -> Result<Chances, Error> {
        let metric = self.metric(name, false)?;
        let chances = Chances(self.wants(name).then(|| {
            let labels = labels();
            self.push(metric, labels.rows(), labels, Content::Chances)
        }));
        self.chances.push((metric.name, chances));
        Ok(chances)
    }

    /// Lays out the mean called `name`, with the `spread` of each of its rows, and its distribution.
    ///
    /// # Errors
    /// Fails if the game has no such metric, or it is a chance.
    pub fn means(
        &mut self,
        name: &str,
        labels: impl FnOnce() -> Labels,
        spread: impl FnMut(usize) -> Spread,
    ) -> Result<Means, Error> {
        let metric = self.metric(name, true)?;
        let parts = Part::ALL.map(|part| self.wants(&part.name_for(name)).then_some(part));
        let mut means = Means { rows: None, distribution: None };
        if !self.wants(name) && parts == [None; 3] {
            self.means.push((metric.name, means));
            return Ok(means);
        }
        let labels = labels();
        let spreads: Vec<Spread> = (0..labels.rows()).map(spread).collect();
        if self.wants(name) {
            let content = self.content_of(self.rows.count(), &spreads);
            means.rows = Some(self.push(metric, labels.rows(), labels.clone(), content));
        }
        if parts != [None; 3] {
            let asked = self.values.as_deref();
            limits::ROWS.check(spreads.len() * asked.map_or(1, <[_]>::len))?;
            let (mut cuts, axes): (Vec<Cuts>, Vec<_>) =
                spreads.into_iter().map(|each| Cuts::new(each, asked)).unzip();
            let position = self.rows.distributions.len();
            for part in parts.into_iter().flatten() {
                let is_quantile = part == Part::Quantile;
                let lengths = axes.iter().map(|axis| {
                    if is_quantile { self.levels.len() } else { axis.values_of(part).len() }
                });
                let lengths = Vec::from_iter(lengths);
                let content = Content::Part(part, position);
                let mut start =
                    self.push(metric, lengths.iter().sum(), labels.clone(), content).start;
                for (cuts, len) in cuts.iter_mut().zip(lengths) {
                    match is_quantile {
                        true => cuts.quantiles = Some(Span { start, len }),
                        false => cuts.parts.push((part, Span { start, len })),
                    }
                    start += len;
                }
            }
            means.distribution = Some(Span { start: self.cuts.len(), len: cuts.len() });
            self.cuts.extend(cuts);
            let levels = self.levels.iter().map(|level| value_text(level).into()).collect();
            let distribution =
                Distribution { has_chosen_values: self.values.is_some(), axes, levels };
            Arc::make_mut(&mut self.rows).distributions.push(distribution);
        }
        self.means.push((metric.name, means));
        Ok(means)
    }

    /// Takes in the `spreads` of the rows of a mean, from the row `start` on.
    fn content_of(&mut self, start: usize, spreads: &[Spread]) -> Content {
        for (row, spread) in (start..).zip(spreads) {
            self.largest_value = self.largest_value.max(spread.largest);
            self.doubts.extend(spread.doubt.clone().map(|doubt| (row, doubt)));
        }
        Content::Means(spreads.iter().map(Spread::kind).collect())
    }

    /// The same rows with other `spreads` for the one mean that they have. Nothing is counted in it.
    #[doc(hidden)]
    pub fn with_spreads(&self, spreads: &[Spread]) -> Self {
        let (mut layout, mut rows) = (Self::default(), Rows::clone(&self.rows));
        for group in rows.groups.iter_mut().filter(|it| matches!(it.content, Content::Means(_))) {
            group.content = layout.content_of(group.rows.start, spreads);
        }
        Self { rows: rows.into(), ..layout }
    }

    /// Makes every row of `subject` conditional, and gives the position of its condition.
    #[doc(hidden)]
    pub fn condition(&mut self, subject: Arc<str>) -> usize {
        Arc::make_mut(&mut self.rows).conditions.push(subject);
        self.rows.conditions.len() - 1
    }

    /// Why the mean in this `row` has no interval.
    pub(crate) fn doubt(&self, row: usize) -> Option<Error> {
        self.doubts.get(&row).cloned()
    }

    /// Lays out the ranges of the chance called `name`. If the game `is_uncertain`, they are among
    /// its default metrics. If not, it has none.
    #[doc(hidden)]
    pub fn ranges(
        &mut self,
        name: &str,
        is_uncertain: bool,
        labels: impl FnOnce() -> Labels,
    ) -> Result<Ranges> {
        let metric = self.metric(name, false)?;
        let mut ranges = Ranges { chance: metric.name, histograms: None };
        if is_uncertain && (self.is_default || self.wants(&range_name(name))) {
            let labels = labels();
            let len = labels.rows();
            let unit = RBig::ONE / RBig::from(SCENARIO_TRIALS);
            let spread = Spread::between(0, SCENARIO_TRIALS.into()).unit(unit);
            let (cuts, axes): (Vec<_>, _) =
                (0..len).map(|_| Cuts::new(spread.clone(), Some(&[]))).unzip();
            self.push(metric, 2 * len, labels, Content::Ranges(self.rows.distributions.len()));
            ranges.histograms = Some(Span { start: self.cuts.len(), len });
            self.cuts.extend(cuts);
            let distribution = Distribution { has_chosen_values: false, axes, levels: Vec::new() };
            Arc::make_mut(&mut self.rows).distributions.push(distribution);
        }
        Ok(ranges)
    }

    pub(crate) fn of_rows(rows: Rows) -> Self {
        Self { rows: rows.into(), ..Self::default() }
    }

    pub(crate) fn by_default(metrics: &'static [Metric]) -> Self {
        Self::wanting(metrics, default_names(metrics))
    }

    /// Leaves out a metric that has no rows in this game, unless the config names it.
    #[doc(hidden)]
    pub fn skip(&mut self, name: &str) {
        self.wanted.retain(|wanted| wanted != name || !self.is_default);
    }

    pub(crate) fn is_untouched(&self) -> bool {
        self.chances.is_empty() && self.means.is_empty()
    }

    #[doc(hidden)]
    pub fn wanting<'a>(
        metrics: &'static [Metric],
        wanted: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self { metrics, wanted: wanted.into_iter().map(String::from).collect(), ..Self::default() }
    }

    /// What `metrics` may name in a config.
    #[doc(hidden)]
    pub fn names(metrics: &[Metric]) -> Vec<String> {
        let names = |metric: &Metric| {
            let parts = Part::ALL.into_iter().filter(|_| metric.has_distribution());
            Vec::from_iter(
                [metric.name.into()]
                    .into_iter()
                    .chain(parts.map(|part| part.name_for(metric.name)))
                    .chain(metric.has_range.then(|| range_name(metric.name))),
            )
        };
        metrics.iter().flat_map(names).collect()
    }

    #[doc(hidden)]
    pub fn wants(&self, name: &str) -> bool {
        self.wanted.iter().any(|wanted| wanted == name)
    }

    /// Whether any part of the distribution of the mean called `name` is measured.
    #[doc(hidden)]
    pub fn wants_distribution(&self, name: &str) -> bool {
        Part::ALL.iter().any(|part| self.wants(&part.name_for(name)))
    }

    fn metric(&self, name: &str, as_mean: bool) -> Result<&'static Metric> {
        let names: Vec<&str> = self.metrics.iter().map(|metric| metric.name).collect();
        let metric = &self.metrics[choose("metric", name, &names)?];
        if metric.is_mean != as_mean {
            return Err(Kind::kind_mismatch(name, metric.is_mean));
        }
        Ok(metric)
    }

    fn push(
        &mut self,
        metric: &'static Metric,
        len: usize,
        labels: Labels,
        content: Content,
    ) -> Span {
        let span = Span { start: self.rows.count(), len };
        let group = Group { metric: metric.into(), labels, rows: span.range(), content };
        Arc::make_mut(&mut self.rows).groups.push(group);
        span
    }

    #[doc(hidden)]
    pub fn finish(mut self) -> Result<Arc<Self>> {
        let has_rows = |name: &str| {
            self.rows.groups.iter().any(|group| group.name() == name && !group.rows.is_empty())
        };
        if let Some(name) = self.wanted.iter().find(|name| !has_rows(name)) {
            return Err(Error::input(format!("this game has no rows for the metric `{name}`"))
                .help("leave it out of `metrics`"));
        }
        if self.values.is_none() {
            self.rows.groups.clone().iter().for_each(|group| self.add_other(group));
        }
        Ok(self.into())
    }

    /// Adds a row for what the default `_exactly` rows of `group` leave out, for each mean where they may.
    fn add_other(&mut self, group: &Group) {
        let Content::Part(Part::Exactly, position) = group.content else { return };
        let (start, all_cuts) =
            (self.rows.count(), &mut self.cuts[self.rows.first_histogram(position)..]);
        let (mut names, mut listed) = (Vec::new(), Vec::new());
        for (label, cuts) in group
            .labels
            .iter()
            .zip(all_cuts)
            .filter(|it| !it.1.spread.lists_every_value() && !it.1.spread.is_double)
        {
            cuts.other = Some(start + listed.len());
            names.push(Arc::from(format!("{} {}", label.subject, label.target).trim()));
            listed.push(cuts.parts[0].1.range());
        }
        if !listed.is_empty() {
            let (labels, rows) = (Labels::each(names), start..start + listed.len());
            let other = Group {
                metric: group.metric.clone(),
                labels,
                rows,
                content: Content::Other(listed),
            };
            Arc::make_mut(&mut self.rows).groups.push(other);
        }
    }

    /// The approximate number of bins in all its histograms.
    #[doc(hidden)]
    pub fn bins(&self) -> usize {
        self.cuts.iter().map(|cuts| cuts.spread.bins()).sum()
    }

    pub(crate) fn largest_value(&self) -> f64 {
        self.largest_value.max(1.0)
    }

    /// What is counted, in a form that never changes: it is part of the stored key.
    pub(crate) fn measures(&self) -> String {
        let names: Vec<String> = self.rows.counted().iter().map(Group::name).collect();
        names.join(" ") + &String::from_iter(self.cuts.iter().map(Cuts::measures))
    }
}

/// Where no metric is marked as a default, all are.
pub(super) fn default_names(metrics: &[Metric]) -> impl Iterator<Item = &str> {
    let has_default = metrics.iter().any(|metric| metric.is_default);
    metrics.iter().filter(move |metric| metric.is_default || !has_default).map(|metric| metric.name)
}
