//! A value as every kind of chart takes it.

use crate::digits::{stated, supported};
use crate::view::RowView;

#[derive(Clone)]
pub struct Mark {
    pub name: String,
    /// An end that is infinite reaches the edge of the chart.
    pub low: f64,
    pub value: f64,
    pub high: f64,
    /// What is written beside it.
    pub number: String,
    /// What follows its name on hover.
    pub detail: String,
}

impl Mark {
    pub fn of(name: String, row: RowView) -> Self {
        let estimate = row.finding.estimate;
        Self {
            name,
            low: estimate.low,
            value: estimate.value,
            high: estimate.high,
            number: supported(row.finding),
            detail: stated(row),
        }
    }

    pub fn hover(&self) -> String {
        format!("{}: {}", self.name, self.detail)
    }
}
