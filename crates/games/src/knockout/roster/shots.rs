//! The shots in a roster: counts or averages, in two cells or in one.

use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::input::{Cell, Source, exact_text, to_float};
use oddsworks_core::text::shortened;

#[derive(Clone)]
pub struct Shots {
    pub made: RBig,
    pub attempts: RBig,
    pub offset: usize,
}

impl Shots {
    /// Without `attempts`, `made` holds both counts. Returns `None` for a row that leaves them out.
    pub fn read(source: &Source, made: &Cell, attempts: Option<&Cell>) -> Result<Option<Self>> {
        let offset = made.offset;
        let cells = match (attempts, pair(made)) {
            _ if made.is_missing() && attempts.is_none_or(Cell::is_missing) => return Ok(None),
            (Some(attempts), _) => [made.clone(), attempts.clone()],
            (None, Some(cells)) => cells,
            _ => return not_shots(source, made),
        };
        let [made, attempts] = cells.map(|cell| {
            let in_doubt = cell.may_have_thousands('.') || cell.may_have_thousands(',');
            let count = number(&cell).filter(|it| *it >= RBig::ZERO && !in_doubt);
            let help = "write it in digits alone, like 1200, or as an average, like 1.2";
            count.map_or_else(|| source.refuse(cell.offset, "expected a count of shots", help), Ok)
        });
        let (made, attempts) = (made?, attempts?);
        if made > attempts {
            let [made, attempts] = [&made, &attempts].map(exact_text);
            let message = format!("{made} made is more than {attempts} attempts");
            return source.refuse(offset, message, "check that the columns are not swapped");
        }
        Ok(Some(Self { made, attempts, offset }))
    }

    /// Whether a printed `share`, of 1 or of 100, is further from these than its rounding allows.
    pub fn contradict(&self, share: &Cell) -> bool {
        let own = to_float(&self.made) / to_float(&self.attempts);
        let is_off = |it: f64| (it - own).abs() > 0.051 && (it / 100.0 - own).abs() > 0.01;
        share.number().is_some_and(|share| is_off(to_float(&share)))
    }
}

/// Splits `120-200`, `120/200` or `120 of 200`.
pub fn pair(cell: &Cell) -> Option<[Cell; 2]> {
    let (made, attempts) =
        ["-", "–", "/", " of "].iter().find_map(|it| cell.text.split_once(it))?;
    let cells = [made, attempts].map(|text| Cell { text: text.trim().into(), ..cell.clone() });
    cells.iter().all(Cell::is_number).then_some(cells)
}

/// Reads a number that is written with neither `%` nor `/`.
pub fn number(cell: &Cell) -> Option<RBig> {
    cell.number().filter(|_| !cell.text.contains(['%', '/']))
}

/// Whether each row adds up those since the last such row, or else all the others.
pub fn sums(rows: &[Option<Shots>], are_averages: bool) -> Vec<bool> {
    let floats = |shots: &Shots| [&shots.made, &shots.attempts].map(to_float);
    let part = |row: &Option<Shots>| row.as_ref().map(floats).filter(|[_, taken]| *taken > 0.0);
    let mut parts = Vec::from_iter(rows.iter().map(part));
    let adds_up = |own: Option<[f64; 2]>, others: &[&[Option<[f64; 2]>]], rounding: f64| {
        let others = others.iter().copied().flatten().flatten();
        let count = others.clone().count() as f64;
        let is_near = |at: usize, own: f64| {
            (others.clone().map(|it| it[at]).sum::<f64>() - own).abs() < 1e-9 + rounding * count
        };
        own.is_some_and(|own| count > 1.0 && is_near(0, own[0]) && is_near(1, own[1]))
    };
    let mut start = 0;
    for at in 0..parts.len() {
        if adds_up(parts[at], &[&parts[start..at]], 0.0) {
            (parts[at], start) = (None, at + 1);
        }
    }
    // Each average is rounded by up to half of its last place.
    let rounding = if are_averages { 0.05 } else { 0.0 };
    let is_sum = |at: usize| {
        parts[at] != part(&rows[at])
            || adds_up(parts[at], &[&parts[..at], &parts[at + 1..]], rounding)
    };
    (0..rows.len()).map(is_sum).collect()
}

/// Refuses a `cell` that should hold both counts.
pub fn not_shots<T>(source: &Source, cell: &Cell) -> Result<T> {
    let help = "write them like 120-200\na spreadsheet turns 4-5 into a date, unless the column is formatted as text first";
    source.refuse(
        cell.offset,
        format!("expected shots here, not `{}`", shortened(&cell.text, 40)),
        help,
    )
}
