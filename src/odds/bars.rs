//! A distribution as bars of text.

use dashu_ratio::RBig;
use oddsworks_core::input::to_float;
use oddsworks_core::rows::value_text;
use oddsworks_core::text::{rounded, rounded_fraction};
use oddsworks_games::distribution::Band;
use oddsworks_language::dice::Bounds;
use oddsworks_report::Grid;

/// The width of the longest bar.
const BAR_COLUMNS: f64 = 40.0;

/// Formats `value` to so many decimal `places`, or to as many digits where those would hide it.
pub fn to_places(value: &RBig, places: usize) -> String {
    match to_float(value) {
        small if small.abs() < 1e-4 && !value.is_zero() => rounded_fraction(value, places),
        value => format!("{value:.places$}"),
    }
}

/// A floor of chances, rounded up to a power of ten.
pub fn floor_power(floor: &RBig) -> f64 {
    libm::exp10(libm::log10(to_float(floor)).ceil())
}

pub fn floor_text(floor: &RBig) -> String {
    rounded(floor_power(floor), 1)
}

/// The ends of a band that it has, in steps of `unit`.
pub fn ends(values: Bounds, unit: &RBig) -> [Option<String>; 2] {
    let ends = [(values.min, values.is_open_below()), (values.max, values.is_open_above())];
    ends.map(|(end, is_open)| (!is_open).then(|| value_text(&(unit * RBig::from(end)))))
}

/// Labels a band as `7` or `7..9`, or an endless tail as `>=7` or `<=7`.
pub fn label(values: Bounds, unit: &RBig) -> String {
    match ends(values, unit) {
        [Some(first), Some(last)] if first == last => first,
        [Some(first), Some(last)] => format!("{first}..{last}"),
        [Some(first), None] => format!(">={first}"),
        [None, last] => last.map_or("any".into(), |last| format!("<={last}")),
    }
}

/// `number` spells a chance. One below `floor` is only said to be so.
pub fn draw(bands: &[Band], unit: &RBig, floor: &RBig, number: impl Fn(&RBig) -> String) -> String {
    let tallest = bands.iter().map(|band| to_float(&band.exactly)).fold(0.0, f64::max);
    let mut grid = Grid::with_header(["value", "exactly", "at least"]);
    for band in bands {
        let chances = [&band.exactly, &band.at_least].map(|chance| {
            if chance < floor { format!("<{}", floor_text(floor)) } else { number(chance) }
        });
        grid.push(None::<&str>, [label(band.values, unit)].into_iter().chain(chances));
    }
    let bars = bands
        .iter()
        .map(|band| "█".repeat((to_float(&band.exactly) / tallest * BAR_COLUMNS).round() as usize));
    let draw = |(row, bar): (&str, String)| format!("{}\n", format!("{row}  {bar}").trim_end());
    grid.aligned("  ").lines().zip([String::new()].into_iter().chain(bars)).map(draw).collect()
}
