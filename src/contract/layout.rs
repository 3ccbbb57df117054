//! Which rows an experiment has, and where each metric's start.

use std::ops::Range;

use super::{Kind, Labels, Metric, Quantity, Spread, Table};
use crate::error::{Error, Result};
use crate::input::choose;

/// The rows of an experiment. A game lays out each of its metrics once, in the order of the CSV,
/// and keeps the handles to count and solve them with.
#[derive(Debug, Default)]
pub struct Layout {
    metrics: &'static [Metric],
    /// The names of the metrics that the config asks for.
    wanted: Vec<String>,
    groups: Vec<Group>,
}

/// The rows of one metric.
#[derive(Debug)]
pub struct Group {
    pub metric: &'static Metric,
    pub labels: Labels,
    pub rows: Range<usize>,
    /// By row. Empty for a chance.
    spreads: Vec<Spread>,
}

/// A handle on the rows of a metric that is a chance.
#[derive(Debug, Clone, Copy)]
pub struct Chances(pub(super) Option<Span>);

/// A handle on the rows of a metric that is a mean.
#[derive(Debug, Clone, Copy)]
pub struct Means(pub(super) Option<Span>);

#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub len: usize,
}

impl Chances {
    /// Whether the config asks for the metric. If not, the game may skip the work of measuring it.
    pub fn is_measured(self) -> bool {
        self.0.is_some()
    }
}

impl Means {
    /// Whether the config asks for the metric. If not, the game may skip the work of measuring it.
    pub fn is_measured(self) -> bool {
        self.0.is_some()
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
    /// If the game has no such metric, or it is a mean.
    pub fn chances(
        &mut self,
        name: &str,
        labels: impl FnOnce() -> Labels,
    ) -> Result<Chances, Error> {
        let metric = self.metric(name, false)?;
        Ok(Chances(self.wants(name).then(|| self.push(metric, labels(), Vec::new()))))
    }

    /// Lays out the mean called `name`, with the `spread` of each of its rows.
    ///
    /// # Errors
    /// If the game has no such metric, or it is a chance.
    pub fn means(
        &mut self,
        name: &str,
        labels: impl FnOnce() -> Labels,
        spread: impl FnMut(usize) -> Spread,
    ) -> Result<Means, Error> {
        let metric = self.metric(name, true)?;
        Ok(Means(self.wants(name).then(|| {
            let labels = labels();
            let spreads = (0..labels.rows()).map(spread).collect();
            self.push(metric, labels, spreads)
        })))
    }

    /// Reads the key `metrics`.
    pub(super) fn read(metrics: &'static [Metric], keys: &Table) -> Result<Self> {
        let Some(given) = keys.get("metrics") else {
            let defaults = metrics.iter().filter(|metric| metric.is_default);
            return Ok(Self::wanting(metrics, defaults.map(|metric| metric.name)));
        };
        let names = Self::names(metrics);
        let name = |given: &super::Value| Ok(names[given.choice("metric", &names)?].as_str());
        let wanted: Vec<&str> = given.items().iter().map(name).collect::<Result<_>>()?;
        if wanted.is_empty() {
            return Err(given
                .error("`metrics` is empty")
                .help("name at least one, or leave the key out"));
        }
        Ok(Self::wanting(metrics, wanted))
    }

    pub(crate) fn wanting<'a>(
        metrics: &'static [Metric],
        wanted: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self { metrics, wanted: wanted.into_iter().map(String::from).collect(), ..Self::default() }
    }

    /// What `metrics` may name in a config.
    pub(crate) fn names(metrics: &[Metric]) -> Vec<String> {
        metrics.iter().map(|metric| metric.name.into()).collect()
    }

    pub(crate) fn wants(&self, name: &str) -> bool {
        self.wanted.iter().any(|wanted| wanted == name)
    }

    fn metric(&self, name: &str, as_mean: bool) -> Result<&'static Metric> {
        let names: Vec<&str> = self.metrics.iter().map(|metric| metric.name).collect();
        let metric = &self.metrics[choose("metric", name, &names)?];
        if metric.is_mean != as_mean {
            return Err(Kind::confusion(name, metric.is_mean));
        }
        Ok(metric)
    }

    fn push(&mut self, metric: &'static Metric, labels: Labels, spreads: Vec<Spread>) -> Span {
        let span = Span { start: self.rows(), len: labels.rows() };
        self.groups.push(Group { metric, labels, rows: span.range(), spreads });
        span
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        let has_rows = |name: &&String| {
            self.groups.iter().any(|group| group.metric.name == *name && !group.rows.is_empty())
        };
        match self.wanted.iter().find(|name| !has_rows(name)) {
            Some(name) => {
                Err(Error::input(format!("this game has no rows for the metric `{name}`"))
                    .help("leave it out of `metrics`"))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.groups.last().map_or(0, |group| group.rows.end)
    }

    pub(crate) fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// What is counted, in a form that never changes: it is part of the stored key.
    pub(super) fn measures(&self) -> String {
        self.groups.iter().map(|group| group.metric.name).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn quantities(&self) -> Vec<Quantity> {
        let mut quantities = Vec::with_capacity(self.rows());
        for group in &self.groups {
            let metric = std::sync::Arc::<str>::from(group.metric.name);
            quantities.extend(group.labels.iter().enumerate().map(|(row, label)| Quantity {
                metric: metric.clone(),
                subject: label.subject.clone(),
                target: label.target.clone(),
                kind: group.spreads.get(row).map_or(Kind::Chance, Spread::kind),
            }));
        }
        quantities
    }
}
