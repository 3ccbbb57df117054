//! `cases` and `cases_file`: keys that change together.

use std::collections::HashSet;
use std::sync::Arc;

use oddsworks_core::error::Result;
use oddsworks_core::input::{Cell, Names, Separator, all_rows, check_thousands, table};
use oddsworks_core::limits::SWEEP_POINTS;
use oddsworks_core::study::Swept;
use oddsworks_core::value::{Entry, Table, Value};

use super::{Change, Columns, Step, SweptKey, cells};
use crate::config::keys::CASE;

struct Case {
    place: Value,
    /// The case's value in each column.
    values: Vec<Option<Value>>,
}

#[derive(Default)]
pub struct Design {
    columns: Vec<Arc<SweptKey>>,
    cases: Vec<Case>,
}

pub fn read(experiment: &Table, columns: &mut Columns) -> Result<Option<Design>> {
    if experiment.get("cases").or(experiment.get("cases_file")).is_none() {
        return Ok(None);
    }
    let (key, given) = experiment.one_of(&["cases", "cases_file"])?;
    // Only a case has a name, so `sweep` does not know the key.
    columns.keys.push(&CASE);
    let design =
        if key == "cases" { written_out(given, columns) } else { from_file(given, columns) }?;
    columns.keys.pop();
    given.locate(SWEEP_POINTS.check(design.cases.len()))?;
    Ok(Some(design))
}

impl Design {
    pub fn values_of(&self, key: &str) -> impl Iterator<Item = &Value> {
        let at = self.columns.iter().position(|column| *column.name == *key);
        self.cases.iter().filter_map(move |case| case.values.get(at?)?.as_ref())
    }

    pub fn steps(
        &self,
        experiment: &Table,
        has_counts: impl Fn(&SweptKey) -> bool,
    ) -> Result<Vec<Step>> {
        let value = |case: &Case, at: usize| case.values.get(at).cloned().flatten();
        // A key that some cases leave out may be set too, as their default.
        for (at, column) in self.columns.iter().enumerate() {
            if self.cases.iter().all(|case| value(case, at).is_some()) {
                column.check_is_not_set(experiment, &column.place)?;
            }
        }
        let mut seen = HashSet::new();
        let mut names = Names::default();
        let step = |case: &Case| {
            let change = |(at, column): (usize, &Arc<SweptKey>)| {
                let default = experiment.get(column.key.name).filter(|_| column.entry.is_none());
                let bare = |cell| Change { column: column.clone(), value: None, cell };
                match value(case, at).or(default.cloned()) {
                    Some(name) if column.is_name() => Ok(bare(read_name(&name, &mut names)?)),
                    Some(value) => Ok(Change::new(column, value, has_counts(column))),
                    None => Ok(bare("".into())),
                }
            };
            let step = self.columns.iter().enumerate().map(change).collect::<Result<Step>>()?;
            if !seen.insert(cells(&step)) {
                return Err(case
                    .place
                    .error("this case repeats an earlier one")
                    .help("list each case once"));
            }
            Ok(step)
        };
        all_rows(self.cases.iter().map(step))
    }
}

/// A name keeps its spelling, even where it reads as a number.
fn read_name(given: &Value, names: &mut Names) -> Result<Arc<str>> {
    match given.written() {
        name if name.trim().is_empty() || given.as_text().is_none() && given.number().is_err() => {
            Err(given.expected("a name in quotes"))
        }
        name => given.locate(names.add(&name)),
    }
}

fn written_out(given: &Value, columns: &mut Columns) -> Result<Design> {
    let mut design = Design::default();
    for place in given.items() {
        let mut case = Case { place: place.clone(), values: Vec::new() };
        let mut set = |key: &Value, entry: Option<&Value>, value: &Value| {
            let name = columns.read(key, entry)?.name;
            let at = design
                .columns
                .iter()
                .position(|column| column.name == name)
                .unwrap_or(design.columns.len());
            if at == design.columns.len() {
                design.columns.push(columns.add(key, entry)?);
            }
            case.values.resize(design.columns.len(), None);
            match case.values[at].replace(value.clone()) {
                Some(_) => Err(key.error(format!("`{name}` is given twice"))),
                None => Ok(()),
            }
        };
        for Entry { key, value } in
            place.entries().ok_or_else(|| place.expected("a table of keys"))?
        {
            match value.entries().filter(|_| value.is_dotted()) {
                Some(entries) => {
                    entries.iter().try_for_each(|entry| set(key, Some(&entry.key), &entry.value))?
                }
                None => set(key, None, value)?,
            }
        }
        design.cases.push(case);
    }
    Ok(design)
}

fn from_file(path: &Value, columns: &mut Columns) -> Result<Design> {
    let file = path.open_file()?;
    let source = file.source();
    let names = Vec::from_iter(columns.keys.iter().map(|key| key.name));
    let distance = |cell: &Cell| {
        let key = heading(cell).split('.').next().unwrap_or_default().to_lowercase();
        // Too many ordinary headings, such as `base` and `cash`, are one letter from `case`.
        let near = names.iter().filter(|&&name| name != Swept::CASE || name == key);
        near.map(|name| strsim::osa_distance(name, &key)).min().unwrap_or(usize::MAX)
    };
    // An entry may have any name, so `players.Ana seed` would pass for one heading.
    let is_several = |cell: &Cell| {
        let words = Separator::Space.split(source, cell.line()).unwrap_or_default();
        !cell.quoted && words.iter().skip(1).any(|word| distance(word) == 0)
    };
    let is_header = |cells: &[Cell], separator: Separator| {
        let keys = cells.iter().filter(|cell| distance(cell) == 0).count();
        // A title may mention a key among its words.
        keys > 0
            && (!separator.is_spaces() || 2 * keys > cells.len() && !cells.iter().any(is_several))
    };
    let table = table::Sheet::find(source, is_header).ok_or_else(|| {
        let help = format!(
            "start it with a line of keys, such as `{}`",
            names[..names.len().min(2)].join(",")
        );
        source.error(0, "the table of cases has no header").help(help)
    })?;

    // A heading one typo from a key is refused with a suggestion, and any other is ignored.
    let is_used =
        |at: usize| distance(&table.header[at]) <= usize::from(table.header[at].text.len() > 3);
    let used = Vec::from_iter((0..table.header.len()).filter(|&at| is_used(at)));
    table.note_unused_columns(is_used);
    let mut design = Design::default();
    for cell in used.iter().map(|&at| &table.header[at]) {
        design.columns.push(columns.add(&file.at(cell.offset).with_text(&heading(cell)), None)?);
    }
    let rows = table.rows(&SWEEP_POINTS)?;
    let are_all_quoted = |at: usize| rows.iter().flatten().all(|row| row[at].quoted);
    let case = |row: Result<Vec<Cell>>| {
        let row = row?;
        let value = |(&at, column): (&usize, &Arc<SweptKey>)| match &row[at] {
            cell if cell.is_missing() => Ok(None),
            cell if column.is_name() => {
                table::check_is_no_summary(source, cell, false, are_all_quoted(at))?;
                Ok(Some(file.at(cell.offset).with_text(&cell.text)))
            }
            cell => column.checked(file.of_cell(cell)?).map(Some),
        };
        let values = used.iter().zip(&design.columns).map(value).collect::<Result<_>>()?;
        Ok(Case { place: file.at(row[0].offset), values })
    };
    design.cases = all_rows(rows.iter().cloned().map(case))?;
    let values = used.iter().zip(&design.columns).filter(|(_, column)| !column.is_name());
    let cells = rows.iter().flatten().flat_map(|row| values.clone().map(|(&at, _)| &row[at]));
    check_thousands(source, cells)?;
    file.keep_notes();
    Ok(design)
}

/// `Half width` is the key `half_width`.
fn heading(cell: &Cell) -> String {
    let (key, entry) = cell.text.split_at(cell.text.find('.').unwrap_or(cell.text.len()));
    key.trim().replace(' ', "_") + entry
}
