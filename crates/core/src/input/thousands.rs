//! Numbers whose mark may be for decimals or for thousands.

use super::{Cell, Source};
use crate::error::Result;

/// Refuses `1,000` or `1.000` where the other `cells` of the file leave its meaning open. With no
/// other sign, a point is for decimals unless a needless zero follows it, or semicolons part the cells.
pub fn check_thousands<'a>(
    source: &Source,
    cells: impl Iterator<Item = &'a Cell> + Clone,
) -> Result<()> {
    let numbers = || cells.clone().filter(|cell| cell.is_number());
    let is_decimal = |mark: char| {
        numbers().any(|cell| cell.text.contains(mark) && !cell.may_have_thousands(mark))
    };
    let [point_is_decimal, comma_is_decimal] = ['.', ','].map(is_decimal);
    let has_semicolon =
        |cell: &Cell| source.text[..cell.offset].trim_end_matches([' ', '"']).ends_with(';');
    let doubtful_mark = |cell: &Cell| {
        let is_like_thousands = cell.text.ends_with('0') || has_semicolon(cell);
        let marks = [
            (',', !comma_is_decimal),
            ('.', comma_is_decimal || !point_is_decimal && is_like_thousands),
        ];
        marks.into_iter().find(|&(mark, is_open)| is_open && cell.may_have_thousands(mark))
    };
    let Some((cell, (mark, _))) = numbers().find_map(|cell| Some((cell, doubtful_mark(cell)?)))
    else {
        return Ok(());
    };
    let message = format!("`{}` is ambiguous: `{mark}` may mark decimals or thousands", cell.text);
    let help = "write thousands with no separator, and decimals with a point, like 1.5 or 1.1250";
    source.refuse(cell.offset, message, help)
}
