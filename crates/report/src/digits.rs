//! Estimates written to the digits that their intervals support. Chances are percentages.

use oddsworks_core::rows::Kind;
use oddsworks_core::stats::Estimate;
use oddsworks_core::study::{Difference, Finding};
use oddsworks_core::text::{counted, grouped, outwards, rounded};

use super::view::RowView;

/// What a cell has in place of a number.
pub const NONE: &str = "-";
/// Below this, a sentence does not give an exact chance as a percentage.
const TINY: f64 = 1e-6;
/// A quantile with more decimals than this is of a real number, and not one of a few values.
const MAX_DECIMALS: usize = 4;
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
    let has_many_zeros = place < -8 && value != 0.0 && value.abs() < 1e-5;
    if has_many_zeros || !(-12..=0).contains(&place) {
        return rounded(value, (magnitude(value) - place + 1).clamp(1, 15) as usize);
    }
    let text = format!("{value:.*}", place.unsigned_abs() as usize);
    if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace('-', "") }
}

/// Writes a whole number in full, and any other to six digits.
pub fn short(value: f64) -> String {
    rounded(value, if value.fract() == 0.0 { 15 } else { 6 })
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
            Kind::Chance | Kind::Other { .. } | Kind::RangeEnd { .. } => Self::Percent,
            Kind::Rare { .. } | Kind::Mean(_) | Kind::Quantile { .. } => Self::Plain,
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
fn place(finding: &Finding) -> i32 {
    let value = finding.estimate.value;
    let half_width = finding.estimate.half_width();
    if let Kind::Quantile { .. } = finding.estimand.kind {
        let decimals = rounded(value, 12).split_once('.').map_or(0, |(_, rest)| rest.len());
        return match decimals {
            ..=MAX_DECIMALS if value.abs() >= 1e-5 || value == 0.0 => -(decimals as i32),
            _ if half_width.is_normal() => last_place(half_width).min(magnitude(value)),
            _ => magnitude(value) - 5,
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
    match finding.trials {
        0 => NONE.into(),
        _ => unit.bare(finding.estimate.value, place(finding)) + unit.sign(),
    }
}

/// Writes the exact value to four digits, or as many as it takes to check the estimate. A chance
/// never rounds to 1 unless it is that.
fn exact(finding: &Finding) -> Option<String> {
    finding.spell_exact(|exact| {
        let is_chance = finding.estimand.is_chance();
        let mut digits = if exact == 0.0 { 1 } else { magnitude(exact) - place(finding) + 1 };
        if is_chance && exact < 1.0 {
            digits = digits.max(1 - magnitude(1.0 - exact));
        }
        let unit =
            if is_chance && exact > 0.0 && exact < TINY { Unit::Plain } else { Unit::of(finding) };
        // A quantile is one of the values, so all its digits are right.
        let max = if finding.estimand.is_quantile() { 15 } else { 10 };
        unit.rounded(exact, digits.clamp(4, max) as usize)
    })
}

/// Writes the exact value if there is one, and otherwise the estimate.
pub fn brief(finding: &Finding) -> String {
    exact(finding).unwrap_or_else(|| supported(finding))
}

/// Writes the solver's value with the simulation's as its check.
pub fn checked(exact: String, simulated: &str) -> String {
    if exact == simulated { exact } else { format!("{exact} (simulated: {simulated})") }
}

/// Writes a row for a sentence, as in `44.04% (simulated: 44.0 ± 0.1%)`.
pub fn stated(row: RowView) -> String {
    stated_within(row, row.finding.estimate)
}

/// Like `stated`, with the margin of a wider `interval`.
pub fn stated_within(row: RowView, interval: Estimate) -> String {
    stated_with(row.finding, interval, &own_trials(row))
}

/// The words that follow the estimate of a conditional row. Other rows, and empty ones, have none.
pub fn own_trials(row: RowView) -> String {
    match row.has_own_trials() && row.has_estimate() {
        true => format!(" in the {} that met its condition", counted(row.finding.trials, "trial")),
        false => String::new(),
    }
}

/// Like `stated_within`, with a `remark` after the estimate.
pub fn stated_with(finding: &Finding, interval: Estimate, remark: &str) -> String {
    let simulated = match finding.trials {
        0 => "unknown, since its condition never held".into(),
        _ => with_margin(finding, interval) + remark,
    };
    exact(finding).map_or(simulated.clone(), |exact| checked(exact, &simulated))
}

/// Writes an estimate such as `44.0 ± 0.1%`. The margin reaches the further end of `interval`.
/// Where that would mislead, as by reaching below 0, the ends are given.
fn with_margin(finding: &Finding, interval: Estimate) -> String {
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
        let odds = odds(interval, digits);
        return format!("{value:.*e} ≈ {odds}, to within {share} of that", digits - 1);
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
            format!("{} [{}]", supported(finding), ends(finding, interval))
        }
        _ => format!(
            "{} ± {}{}",
            unit.bare(value, place),
            unit.bare(up_to(place), place),
            unit.sign()
        ),
    };
    if unit == Unit::Plain || value >= RARE || value == 0.0 {
        return text;
    }
    format!("{text} ≈ {}", odds(interval, (magnitude(value) - place + 1).max(1) as usize))
}

/// Writes a lower end, which rounding must not raise.
pub fn downwards(low: f64) -> String {
    outwards(low, 3, -1.0)
}

/// Writes a small chance as `1 in 7,840`, with more than these `digits` where it takes more to stay
/// within its interval.
fn odds(Estimate { value, low, high, .. }: Estimate, digits: usize) -> String {
    let to_digits = |digits| rounded(1.0 / value, digits).parse().unwrap_or(f64::NAN);
    let mut choices = (digits.min(3)..=15).map(to_digits);
    let odds = choices.find(|odds| (low..=high).contains(&odds.recip())).unwrap_or(1.0 / value);
    let is_plain = odds < 1e15 && odds.fract() == 0.0;
    format!("1 in {}", if is_plain { grouped(odds as u64) } else { rounded(odds, 15) })
}

/// Writes a quantile such as `41`, `41 [40 to 42]` or `41 [40 or more]`.
fn between_ends(finding: &Finding, Estimate { low, high, .. }: Estimate) -> String {
    let value = supported(finding);
    let [from, to] = [(low, -1.0), (high, 1.0)].map(|(end, sign)| quantile_end(finding, end, sign));
    match [low.is_finite(), high.is_finite()] {
        [true, true] if low == high => value,
        [true, true] => format!("{value} [{from} to {to}]"),
        [true, false] => format!("{value} [{from} or more]"),
        [false, true] => format!("{value} [{to} or less]"),
        [false, false] => format!("about {value}"),
    }
}

/// Writes one end of a quantile's interval, rounded in the direction of `sign`.
fn quantile_end(finding: &Finding, end: f64, sign: f64) -> String {
    match rounded(end, 12) {
        text if text.split_once('.').is_none_or(|(_, rest)| rest.len() <= MAX_DECIMALS) => text,
        _ => outwards(end, (magnitude(end) - place(finding) + 1).clamp(2, 12) as usize, sign),
    }
}

/// Writes the interval rounded outwards, as in `0.000002% to 0.0006%`. An end of a chance is never
/// rounded to 0 or 1.
fn ends(finding: &Finding, interval: Estimate) -> String {
    let unit = Unit::of(finding);
    let end = |end: f64, round: fn(f64) -> f64| {
        let room = if unit == Unit::Percent { end.min(1.0 - end) } else { end.abs() };
        let place = match finding.untrusted() {
            _ if room <= 0.0 => place(finding),
            // Such ends may be many powers of ten apart.
            Some(_) => magnitude(room) - 2,
            None => place(finding).min(magnitude(room)),
        };
        unit.bare(round(end / 10f64.powi(place)) * 10f64.powi(place), place) + unit.sign()
    };
    format!("{} to {}", end(interval.low, f64::floor), end(interval.high, f64::ceil))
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

fn exact_change(exact: f64, unit: Unit) -> String {
    format!("{}{}", if exact > 0.0 { "+" } else { "" }, rounded(unit.scaled(exact), 4))
}

/// Writes a difference such as `+5.237 points (simulated: +5.2 ± 0.2)`. The margin reaches the
/// further end.
pub fn change(estimate: Estimate, exact: Option<f64>, unit: Unit) -> String {
    let Estimate { value, low, high, .. } = estimate;
    let step = 10f64.powi(difference_place(estimate, unit));
    let margin = ((high - value).max(value - low) / step).ceil() * step;
    let points = if unit == Unit::Percent { " points" } else { "" };
    let text = signed(estimate, unit);
    let simulated = match margin {
        0.0 => text,
        f64::INFINITY => format!("roughly {text}"),
        _ => format!("{text} ± {}", unit.bare(margin, difference_place(estimate, unit))),
    };
    match exact {
        Some(exact) => checked(exact_change(exact, unit) + points, &simulated),
        None => simulated + points,
    }
}

/// A row's estimate, interval and exact value, for a table.
pub fn cells(finding: &Finding) -> [String; 3] {
    let estimate @ Estimate { value, low, high, .. } = finding.estimate;
    let mut exact = exact(finding).unwrap_or(NONE.into());
    let unit = Unit::of(finding);
    let is_quantile = matches!(finding.estimand.kind, Kind::Quantile { .. });
    if finding.trials == 0 || !estimate.half_width().is_finite() {
        return [supported(finding), NONE.into(), exact];
    }
    let [value, low, high] = match estimate.half_width() {
        _ if is_quantile => {
            [supported(finding), quantile_end(finding, low, -1.0), quantile_end(finding, high, 1.0)]
        }
        // One digit more than a sentence has shows the width of the interval.
        width if width.is_normal() => {
            let place = place(finding).min(last_place(width) - 1);
            let write = |value: f64| unit.bare(value, place) + unit.sign();
            // The exact value lines up with the estimate, unless that would hide its digits.
            let shows = |exact: &f64| exact.abs().min((1.0 - exact).abs()) >= 10f64.powi(place + 1);
            exact = match finding.exact.filter(|_| finding.tiny.is_none()) {
                Some(value) if shows(&value) => write(value),
                Some(value) if value.abs() < TINY => unit.rounded(value, 4),
                _ => exact,
            };
            [value, low, high].map(write)
        }
        _ => [value, low, high].map(|each| unit.rounded(each, 12)),
    };
    [value, format!("{low} to {high}"), exact]
}

/// The same for a difference, which for a chance is in points.
pub fn change_cells(Difference { estimate, exact, .. }: &Difference, unit: Unit) -> [String; 3] {
    let exact = exact.map_or(NONE.into(), |exact| exact_change(exact, unit));
    let [low, value, high] = [estimate.low, estimate.value, estimate.high]
        .map(|value| signed(Estimate { value, ..*estimate }, unit));
    match estimate.half_width() {
        _ if estimate.value.is_nan() => [NONE.into(), NONE.into(), exact],
        width if width.is_finite() => [value, format!("{low} to {high}"), exact],
        _ => [value, NONE.into(), exact],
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
        assert_eq!(written(230, 100_000_000), "0.00023 ± 0.00004% ≈ 1 in 430,000");
        assert_eq!(written(999_999, 1_000_000), "99.9999% [99.9994% to 99.999998%]");
        assert_eq!(written(1, 1_000_000), "0.0001% [0.000002% to 0.0006%] ≈ 1 in 1,000,000");
        assert_eq!(written(0, 1_000_000), "under 0.0004%");
        assert_eq!(written(1_000, 1_000), "over 99.6%");
    }

    #[test]
    fn one_in_so_many_lies_inside_its_interval() {
        for (hits, trials) in (1..=300).flat_map(|n| [(n, 1_000_000), (n * n * n, 30_000_000_000)])
        {
            let finding = &outcome_with(&[hits, trials - hits]).findings[0];
            let text = with_margin(finding, finding.estimate);
            let odds: f64 = text.split_once("1 in ").unwrap().1.replace(',', "").parse().unwrap();
            let Estimate { low, high, .. } = finding.estimate;
            assert!((low..=high).contains(&odds.recip()), "{text}");
        }
    }

    #[test]
    fn places_reach_either_side_of_the_point() {
        let written = [(1234.0, 2), (-0.004, -2), (-0.016, -2), (3.0, 1), (1.26e-20, -21)];
        let written = written.map(|(value, place)| to_place(value, place));
        assert_eq!(written, ["1200", "0.00", "-0.02", "0", "1.3e-20"]);
    }
}
