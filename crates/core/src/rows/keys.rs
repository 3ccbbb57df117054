//! The keys of a config that say which rows it wants.

use std::collections::BTreeSet;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::layout::default_names;
use super::{Layout, Metric, Part};
use crate::error::Result;
use crate::limits::{self, Limit};
use crate::value::{Table, Value};

/// In percent.
const DEFAULT_LEVELS: [u8; 3] = [5, 50, 95];

impl Layout {
    /// Reads the keys `metrics`, `values` and `quantiles`.
    pub(crate) fn read(metrics: &'static [Metric], keys: &Table) -> Result<Self> {
        let names = Self::names(metrics);
        let name = |given: &Value| Ok(names[given.choice("metric", &names)?].as_str());
        let wanted: Vec<&str> = match keys.get("metrics") {
            Some(given) if given.items().is_empty() => {
                let help = "name at least one, or leave the key out";
                return Err(given.error("`metrics` is empty").help(help));
            }
            Some(given) => given.items().iter().map(name).collect::<Result<_>>()?,
            None => default_names(metrics).collect(),
        };
        // Tells whether any of `parts` is wanted, and refuses `key` if none is.
        let wants = |key: &str, parts: &[Part]| {
            let means = metrics.iter().filter(|metric| metric.has_distribution());
            let names = means.flat_map(|mean| parts.iter().map(|part| part.name_for(mean.name)));
            let names = Vec::from_iter(names);
            let is_wanted = names.iter().any(|name| wanted.contains(&name.as_str()));
            let Some(given) = keys.get(key).filter(|_| !is_wanted) else { return Ok(is_wanted) };
            let help = match names.first() {
                Some(part) => format!("add one such as `{part}` to `metrics`, or remove `{key}`"),
                None => "remove it: this game has no means".into(),
            };
            Err(given.error(format!("`{key}` only goes with a distribution")).help(help))
        };
        wants("values", &[Part::Exactly, Part::AtLeast])?;
        let values = keys.read("values", |given| given.read_once(read_values))?;
        let levels = match (wants("quantiles", &[Part::Quantile])?, keys.get("quantiles")) {
            (true, Some(given)) => given.read_once(read_levels)?,
            (true, None) => {
                DEFAULT_LEVELS.map(|percent| RBig::from(percent) / RBig::from(100)).into()
            }
            (false, _) => Arc::default(),
        };
        let mut layout = Self::wanting(metrics, wanted);
        layout.values = values;
        layout.levels = levels;
        layout.is_default = keys.get("metrics").is_none();
        Ok(layout)
    }
}

fn read_values(given: &Value) -> Result<Arc<[RBig]>> {
    ascending(given, "values", &limits::VALUES, |_| Ok(()))
}

fn read_levels(given: &Value) -> Result<Arc<[RBig]>> {
    ascending(given, "quantiles", &limits::QUANTILES, |item| {
        item.real(limits::check_level).map(drop)
    })
}

/// Reads a number, a list or a range.
fn ascending(
    given: &Value,
    key: &str,
    limit: &Limit,
    check: fn(&Value) -> Result<()>,
) -> Result<Arc<[RBig]>> {
    let items = match given.number() {
        Ok(_) => vec![given.clone()],
        Err(_) => given.series(limit, true)?,
    };
    let mut values = BTreeSet::new();
    for item in items {
        check(&item)?;
        if !values.insert(item.number()?) {
            let message = format!("`{key}` has {} twice", item.cell());
            return Err(item.error(message).help("list each value once"));
        }
    }
    Ok(values.into_iter().collect())
}
