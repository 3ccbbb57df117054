//! Scales, which map values onto a stretch of a drawing.

use oddsworks_core::text::{grouped, rounded};

use crate::digits::Unit;

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Linear,
    Logarithmic,
}

#[derive(Clone)]
pub struct Scale {
    pub spacing: Spacing,
    /// The ends of the scale, as logarithms if it is logarithmic.
    low: f64,
    high: f64,
    /// Where the ends are drawn.
    pub from: f64,
    pub to: f64,
    pub ticks: Vec<Tick>,
}

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

impl Spacing {
    /// It is logarithmic where a linear axis would crowd most of the `values` at zero.
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values.filter(|&value| value != 0.0));
        values.sort_by(f64::total_cmp);
        match values[..] {
            [min, .., max]
                if min > 0.0
                    && max > 300.0 * min
                    && max > 20.0 * values[(values.len() - 1) / 2] =>
            {
                Self::Logarithmic
            }
            _ => Self::Linear,
        }
    }

    /// A remark for the end of a chart's title.
    pub fn remark(self) -> &'static str {
        if self == Self::Logarithmic { ", on a log scale" } else { "" }
    }
}

impl Scale {
    /// Covers `values` with about this many round `ticks`.
    pub fn new(
        spacing: Spacing,
        values: impl IntoIterator<Item = f64>,
        ticks: f64,
        unit: Unit,
    ) -> Self {
        match spacing {
            Spacing::Linear => Self::linear(values, ticks, unit),
            Spacing::Logarithmic => Self::logarithmic(values, ticks, unit),
        }
    }

    pub fn linear(values: impl IntoIterator<Item = f64>, ticks: f64, unit: Unit) -> Self {
        let [mut low, mut high] = extent(values);
        if high - low <= 1e-12 * high.abs() {
            let room = if high == 0.0 { 1.0 } else { high.abs() / 10.0 };
            low -= if low == 0.0 { 0.0 } else { room };
            high += room;
        }
        let rough = (high - low) / ticks;
        let magnitude = 10f64.powf(rough.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * magnitude);
        let step = steps.find(|&step| step >= rough * (1.0 - 1e-9)).unwrap_or(10.0 * magnitude);
        let first = (low / step + 1e-9).floor() as i64;
        let last = (high / step - 1e-9).ceil() as i64;
        Self::through(Spacing::Linear, (first..=last).map(|index| index as f64 * step), unit)
    }

    pub fn logarithmic(values: impl IntoIterator<Item = f64>, ticks: f64, unit: Unit) -> Self {
        let [low, high] = extent(values.into_iter().map(f64::log10));
        let first = (low + 1e-9).floor() as i32;
        let last = ((high - 1e-9).ceil() as i32).max(first + 1);
        if 3.0 * (high - low) + 1.0 > ticks || high == low {
            let stride = (f64::from(last - first) / ticks).ceil() as i32;
            let steps = (last - first + stride - 1) / stride;
            let powers = (0..=steps).rev().map(|step| 10f64.powi(last - step * stride));
            return Self::through(Spacing::Logarithmic, powers, unit);
        }
        let round =
            (first..=last).flat_map(|power| [1.0, 2.0, 5.0].map(|by| by * 10f64.powi(power)));
        let round = Vec::from_iter(round);
        let start = round.iter().rposition(|value| value.log10() <= low + 1e-9).unwrap_or(0);
        let end = round.iter().position(|value| value.log10() >= high - 1e-9).unwrap_or(start);
        Self::through(Spacing::Logarithmic, round[start..=end.max(start + 1)].iter().copied(), unit)
    }

    /// A scale for the values of a swept key. It is logarithmic where that spreads them far more evenly.
    pub fn for_steps(values: &[f64]) -> Self {
        let mut values = values.to_vec();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let unevenness = |map: fn(f64) -> f64| {
            let [low, high] = extent(values.iter().copied().map(map));
            let off = |(index, &value): (usize, &f64)| {
                ((map(value) - low) / (high - low) - index as f64 / (values.len() - 1) as f64).abs()
            };
            values.iter().enumerate().map(off).sum::<f64>()
        };
        let [low, high] = extent(values.iter().copied());
        let is_geometric = low > 0.0
            && high >= 4.0 * low
            && unevenness(f64::ln) < 0.5 * unevenness(std::convert::identity) - 1e-9;
        match values.len() {
            _ if !is_geometric => Self::tight(&values),
            ..=12 => Self::through(Spacing::Logarithmic, values, Unit::Plain),
            _ => Self::logarithmic(values, 8.0, Unit::Plain),
        }
    }

    /// A linear scale that ends at the values and not at ticks. Whole numbers get no ticks between them.
    pub fn tight(values: &[f64]) -> Self {
        let [low, high] = extent(values.iter().copied());
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let ticks = if is_whole { (high - low).clamp(1.0, 10.0) } else { 8.0 };
        let mut scale = Self::linear([low, high], ticks, Unit::Plain);
        let slack = 1e-9 * (high - low);
        if slack > 0.0 {
            scale.ticks.retain(|tick| (low - slack..=high + slack).contains(&tick.value));
            scale.low = low;
            scale.high = high;
        }
        scale
    }

    /// A scale from the first of the ascending `ticks` to the last.
    fn through(spacing: Spacing, ticks: impl IntoIterator<Item = f64>, unit: Unit) -> Self {
        let tick = |value| Tick { value, label: tick_label(unit.scaled(value)) + unit.sign() };
        let ticks = Vec::from_iter(ticks.into_iter().map(tick));
        let mut scale = Self { spacing, low: 0.0, high: 1.0, from: 0.0, to: 1.0, ticks };
        [scale.low, scale.high] = extent(scale.ticks.iter().map(|tick| scale.mapped(tick.value)));
        scale
    }

    /// Adds `margin` at each end, in the units of a linear scale.
    pub fn padded(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin, ..self }
    }

    pub fn over(self, from: f64, to: f64) -> Self {
        Self { from, to, ..self }
    }

    fn mapped(&self, value: f64) -> f64 {
        if self.spacing == Spacing::Logarithmic { value.max(0.0).log10() } else { value }
    }

    /// A logarithmic scale has no place for 0.
    pub fn can_place(&self, value: f64) -> bool {
        self.mapped(value).is_finite()
    }

    /// Values off the scale land on its ends.
    pub fn place(&self, value: f64) -> f64 {
        let share = ((self.mapped(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        self.from + share * (self.to - self.from)
    }
}

/// The minimum and the maximum of the finite `values`.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let ends = finite.map(|value| [value, value]);
    ends.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]).unwrap_or([0.0; 2])
}

fn tick_label(value: f64) -> String {
    let plain = rounded(value, 12);
    let scientific = format!("{:e}", plain.parse().unwrap_or(value));
    match plain.parse::<u64>() {
        _ if plain.trim_start_matches('-').len() > 6 && scientific.len() < plain.len() => {
            scientific
        }
        Ok(whole) => grouped(whole),
        Err(_) => plain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_steps_that_grow_get_a_logarithmic_axis() {
        let is_logarithmic =
            |steps: &[f64]| Scale::for_steps(steps).spacing == Spacing::Logarithmic;
        assert!(is_logarithmic(&[2.0, 4.0, 8.0]) && is_logarithmic(&[1.0, 3.0, 11.0, 41.0, 401.0]));
        assert!(!is_logarithmic(&[1.0, 2.0, 3.0, 4.0, 5.0]) && !is_logarithmic(&[1.0, 1000.0]));
        assert!(!is_logarithmic(&[0.0, 1.0, 10.0, 100.0]));
    }
}
