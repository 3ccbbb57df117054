//! Estimates written to the digits that their intervals support. Chances are percentages.

use oddsworks_core::rows::Kind;
use oddsworks_core::stats::Estimate;
use oddsworks_core::study::Finding;
use oddsworks_core::text::{decimal, grouped, outwards, rounded};

/// Below this, a chance is also given as "1 in N".
const RARE: f64 = 1e-3;
/// An interval that reaches this much further on one side than on the other is not written with `±`.
const MAX_LOPSIDEDNESS: f64 = 1.5;

fn magnitude(value: f64) -> i32 {
    value.abs().log10().floor() as i32
}

/// The power of ten of the last digit worth writing, which `half_width` moves by 0.5 to 5.
pub fn last_place(half_width: f64) -> i32 {
    magnitude(2.0 * half_width)
}

/// `value` to the digit worth ten to the power of `place`.
pub fn to_place(value: f64, place: i32) -> String {
    if value == 0.0 && place < -12 || value.abs() < 0.5 * 10f64.powi(place) && place > 0 {
        return "0".into();
    }
    if !(-12..=0).contains(&place) {
        return rounded(value, (magnitude(value) - place + 1).clamp(1, 15) as usize);
    }
    let text = format!("{value:.*}", place.unsigned_abs() as usize);
    if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace('-', "") }
}

/// How a row's numbers are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Plain,
    Percent,
}

impl Unit {
    pub fn of(finding: &Finding) -> Self {
        match finding.estimand.kind {
            Kind::Chance | Kind::Rare { .. } | Kind::Other { .. } | Kind::RangeEnd { .. } => {
                Self::Percent
            }
            Kind::Mean(_) | Kind::Quantile { .. } => Self::Plain,
        }
    }

    pub fn sign(self) -> &'static str {
        if self == Self::Percent { "%" } else { "" }
    }

    /// The power of ten by which it multiplies a value.
    fn shift(self) -> i32 {
        if self == Self::Percent { 2 } else { 0 }
    }

    pub fn scaled(self, value: f64) -> f64 {
        value * 10f64.powi(self.shift())
    }

    /// Writes `value` to `place`, with no percent sign.
    pub fn bare(self, value: f64, place: i32) -> String {
        to_place(self.scaled(value), place + self.shift())
    }

    /// Writes `value` to at most this many significant `digits`.
    pub fn rounded(self, value: f64, digits: usize) -> String {
        rounded(self.scaled(value), digits) + self.sign()
    }
}

/// The last place of an estimate. A chance never rounds to 0 or 1 unless it is that.
pub fn place(finding: &Finding) -> i32 {
    let value = finding.estimate.value;
    let half_width = finding.estimate.half_width();
    if let Kind::Quantile { .. } = finding.estimand.kind {
        // A quantile is one of the values, so it keeps its digits.
        let decimals = rounded(value, 12).split_once('.').map_or(0, |(_, rest)| rest.len());
        return if value.abs() < 1e-5 && value != 0.0 {
            magnitude(value) - 5
        } else {
            -(decimals as i32)
        };
    }
    match finding.hits {
        None if finding.untrusted().is_some() => {
            if value > 0.0 {
                magnitude(value) - 1
            } else {
                -2
            }
        }
        Some(_) if value == 0.0 || value == 1.0 => -2,
        Some(_) => last_place(half_width).min(magnitude(value.min(1.0 - value))).min(-2),
        None if finding.estimand.is_quantile() => last_place(half_width).min(-2),
        // However wide its interval, a mean of 2 is not written as 0.
        None if half_width.is_normal() => last_place(half_width).min(magnitude(value).max(0)),
        None if !finding.estimand.has_variance() => magnitude(value) - 1,
        // This is a mean of one trial, or one that cannot vary.
        None if value.fract() == 0.0 => 0,
        None => magnitude(value) - 5,
    }
}

/// Writes the estimate to the digits that its interval supports, such as `44.0%`.
pub fn supported(finding: &Finding) -> String {
    let unit = Unit::of(finding);
    unit.bare(finding.estimate.value, place(finding)) + unit.sign()
}

/// Writes an estimate such as `44.0 ± 0.1%`. The margin reaches the further end of `interval`.
/// Where that would mislead, as by reaching below 0, the ends are given.
pub fn with_margin(finding: &Finding, interval: Estimate) -> String {
    let Estimate { value, low, high, .. } = interval;
    let unit = Unit::of(finding);
    let [near, margin] = [(high - value).min(value - low), (high - value).max(value - low)];
    if let Kind::Quantile { .. } = finding.estimand.kind {
        return between_ends(finding, interval);
    }
    if finding.untrusted().is_some() {
        return format!("at least {}, and at most {}", downwards(low), outwards(high, 3, 1.0));
    }
    if finding.weighted().is_some() && value < RARE {
        let digits = (magnitude(value) - place(finding) + 1).max(3) as usize;
        let share = Unit::Percent.rounded(margin / value, 2);
        return format!(
            "{value:.*e}, to within {share} of that, or {}",
            digits - 1,
            odds(value, digits)
        );
    }
    if !finding.estimand.has_variance() {
        return format!(
            "about {}, with no margin since rare values may outweigh the rest",
            supported(finding)
        );
    }
    if finding.exact == Some(value) && interval.std_error == 0.0 || !margin.is_normal() {
        return supported(finding);
    }
    let up_to = |place: i32| (margin / 10f64.powi(place)).ceil() * 10f64.powi(place);
    let coarse = magnitude(margin);
    let place = place(finding);
    let text = match finding.hits {
        Some(0) => format!("under {}%", unit.bare(up_to(coarse), coarse)),
        Some(_) if value == 1.0 => format!("over {}%", unit.bare(1.0 - up_to(coarse), coarse)),
        _ if margin > MAX_LOPSIDEDNESS * near || low > 0.0 && value <= up_to(place) => {
            format!("{} ({})", supported(finding), ends(finding, interval))
        }
        _ => format!(
            "{} ± {}{}",
            unit.bare(value, place),
            unit.bare(up_to(place), place),
            unit.sign()
        ),
    };
    if unit == Unit::Plain || value >= RARE {
        return text;
    }
    match finding.exact.filter(|&exact| exact > 0.0 && low <= value / 2.0) {
        Some(exact) => format!("{text}; the exact probability is {}", rounded(exact, 3)),
        None if value == 0.0 => text,
        None => {
            format!("{text}, or {}", odds(value, (magnitude(value) - place + 1).max(1) as usize))
        }
    }
}

/// Writes a lower end, which rounding must not raise.
pub fn downwards(low: f64) -> String {
    outwards(low, 3, -1.0)
}

/// Writes a small chance as `1 in 7,840`.
fn odds(chance: f64, digits: usize) -> String {
    let text = rounded(1.0 / chance, digits.min(3));
    let whole = text.parse::<f64>().ok().filter(|&odds| odds < 1e15);
    format!("1 in {}", whole.map_or(text, |odds| grouped(odds as u64)))
}

/// Writes a quantile such as `41`, `41 (40 to 42)` or `41 (40 or more)`.
fn between_ends(finding: &Finding, Estimate { low, high, .. }: Estimate) -> String {
    let value = supported(finding);
    let [from, to] = [low, high].map(|end| Unit::of(finding).rounded(end, 12));
    match [low.is_finite(), high.is_finite()] {
        [true, true] if low == high => value,
        [true, true] => format!("{value} ({from} to {to})"),
        [true, false] => format!("{value} ({from} or more)"),
        [false, true] => format!("{value} ({to} or less)"),
        [false, false] => format!("about {value}"),
    }
}

/// Writes the interval rounded outwards, as in `0.000002% to 0.0006%`. An end of a chance is never
/// rounded to 0 or 1.
fn ends(finding: &Finding, interval: Estimate) -> String {
    let unit = Unit::of(finding);
    let end = |end: f64, round: fn(f64) -> f64| {
        let room = if unit == Unit::Percent { end.min(1.0 - end) } else { end.abs() };
        let place = if room > 0.0 { place(finding).min(magnitude(room)) } else { place(finding) };
        unit.bare(round(end / 10f64.powi(place)) * 10f64.powi(place), place) + unit.sign()
    };
    format!("{} to {}", end(interval.low, f64::floor), end(interval.high, f64::ceil))
}

/// Says by how much `first` exceeds `second`, as in `6.6 points`.
pub fn lead(first: &Finding, second: &Finding) -> String {
    let gap = first.estimate.value - second.estimate.value;
    let uncertainty = first.estimate.half_width().hypot(second.estimate.half_width());
    let place = if uncertainty.is_normal() {
        last_place(uncertainty).min(magnitude(gap))
    } else {
        place(first)
    };
    match (Unit::of(first), Unit::of(first).bare(gap, place)) {
        (Unit::Percent, gap) if gap == "1" => "1 point".into(),
        (Unit::Percent, gap) => format!("{gap} points"),
        (Unit::Plain, gap) => gap,
    }
}

/// Writes a difference with its sign, to the digits that its interval supports.
pub fn signed(estimate: Estimate, unit: Unit) -> String {
    let text = unit.bare(estimate.value, difference_place(estimate, unit));
    if estimate.value > 0.0 { format!("+{text}") } else { text }
}

fn difference_place(estimate: Estimate, unit: Unit) -> i32 {
    let place = match estimate.half_width() {
        half_width if half_width.is_normal() => last_place(half_width),
        _ if estimate.value == 0.0 => 0,
        _ => magnitude(estimate.value) - 2,
    };
    place.min(if unit == Unit::Percent { -2 } else { magnitude(estimate.value).max(0) })
}

/// Writes a difference such as `+5.2 ± 0.2 points`. The margin reaches the further end.
pub fn difference(estimate: Estimate, unit: Unit) -> String {
    let Estimate { value, low, high, .. } = estimate;
    let step = 10f64.powi(difference_place(estimate, unit));
    let margin = ((high - value).max(value - low) / step).ceil() * step;
    let points = if unit == Unit::Percent { " points" } else { "" };
    let text = signed(estimate, unit);
    match margin {
        0.0 => format!("{text}{points}"),
        f64::INFINITY => format!("about {text}{points}, with no margin,"),
        _ => format!("{text} ± {}{points}", unit.bare(margin, difference_place(estimate, unit))),
    }
}

/// Writes every part of a row, as in `44.0% (43.91% to 44.10%), exactly 44.04%`.
pub fn in_full(finding: &Finding) -> String {
    let estimate = finding.estimate;
    let unit = Unit::of(finding);
    let mut text = supported(finding);
    let finer = |value: f64| match estimate.half_width() {
        half_width if half_width.is_normal() => {
            let own =
                if value > 0.0 && unit == Unit::Percent { magnitude(value) } else { i32::MAX };
            unit.bare(value, own.min(last_place(half_width) - 1))
        }
        _ => decimal(unit.scaled(value)),
    };
    let sign = unit.sign();
    if estimate.half_width().is_finite() {
        text += &format!(" ({}{sign} to {}{sign})", finer(estimate.low), finer(estimate.high));
    }
    if let Some(exact) = finding.spell_exact(|exact| unit.rounded(exact, 7)) {
        text += &format!(", exactly {exact}");
    }
    text
}

/// `value` as a decimal, with the places that show an uncertainty of `half_width` to two digits. One
/// that is too small for those places keeps three digits of its own.
pub fn to_precision(value: f64, half_width: f64) -> String {
    if !value.is_finite() {
        return "-".into();
    }
    if half_width.is_infinite() {
        return rounded(value, 6);
    }
    if value != 0.0 && value.abs() < 1e-6 && half_width.is_normal() {
        return rounded(
            value,
            (magnitude(value) - magnitude(half_width) + 2).clamp(3, 15) as usize,
        );
    }
    if !half_width.is_normal() || value.abs() >= 1e15 {
        return decimal(value);
    }
    let places = (1 - magnitude(half_width)).clamp(0, 15);
    if value != 0.0 && magnitude(value) < 1 - places.max(1) && value.abs() < 0.1 {
        return rounded(value, 3);
    }
    format!("{value:.*}", places as usize)
}

/// Writes an interval for a table, such as `0.439 to 0.441`.
pub fn interval(estimate: Estimate) -> String {
    match estimate.half_width() {
        width if width.is_finite() => format!(
            "{} to {}",
            to_precision(estimate.low, width),
            to_precision(estimate.high, width)
        ),
        _ => "none".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::outcome_with;

    #[test]
    fn digits_follow_the_trials() {
        let written = |hits, trials| {
            let finding = &outcome_with(&[hits, trials - hits]).findings[0];
            with_margin(finding, finding.estimate)
        };
        assert_eq!(written(44, 100), "44 ± 11%");
        assert_eq!(written(440_020, 1_000_000), "44.0 ± 0.1%");
        assert_eq!(written(4_400_200_000, 10_000_000_000), "44.002 ± 0.001%");
        assert_eq!(written(230, 100_000_000), "0.00023 ± 0.00004%, or 1 in 430,000");
        assert_eq!(written(999_999, 1_000_000), "99.9999% (99.9994% to 99.999998%)");
        assert_eq!(written(1, 1_000_000), "0.0001% (0.000002% to 0.0006%), or 1 in 1,000,000");
        assert_eq!(written(0, 1_000_000), "under 0.0004%");
        assert_eq!(written(1_000, 1_000), "over 99.6%");
    }

    #[test]
    fn places_reach_either_side_of_the_point() {
        let written = [(1234.0, 2), (-0.004, -2), (-0.016, -2), (3.0, 1), (1.26e-20, -21)];
        let written = written.map(|(value, place)| to_place(value, place));
        assert_eq!(written, ["1200", "0.00", "-0.02", "0", "1.3e-20"]);
    }
}
