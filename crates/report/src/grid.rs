//! A small table, aligned for a terminal or written as CSV.

use oddsworks_core::text::{printable, width};

use super::csv::text_cell;

#[derive(Default)]
pub struct Grid {
    rows: Vec<Vec<Cell>>,
}

enum Cell {
    Text(String),
    Number(String),
}

impl Grid {
    pub fn with_header(header: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut grid = Self::default();
        grid.push(header, None::<&str>);
        grid
    }

    /// A row of `texts`, which may be users', followed by `numbers`, which are ours.
    pub fn push(
        &mut self,
        texts: impl IntoIterator<Item = impl ToString>,
        numbers: impl IntoIterator<Item = impl ToString>,
    ) {
        let texts = texts.into_iter().map(|text| Cell::Text(text.to_string()));
        self.rows.push(
            texts
                .chain(numbers.into_iter().map(|number| Cell::Number(number.to_string())))
                .collect(),
        );
    }

    /// Columns of numbers are set flush right, and the others flush left.
    pub fn aligned(&self, indent: &str) -> String {
        let mut columns: Vec<(usize, bool)> = Vec::new();
        for (index, cell) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            columns.resize(columns.len().max(index + 1), (0, false));
            let (Cell::Text(text) | Cell::Number(text)) = cell;
            let (widest, numeric) = &mut columns[index];
            (*widest, *numeric) =
                (width(&printable(text)).max(*widest), *numeric || matches!(cell, Cell::Number(_)));
        }
        let pad = |(Cell::Text(text) | Cell::Number(text), &(widest, numeric)): (
            &Cell,
            &(usize, bool),
        )| {
            let text = printable(text);
            let padding = " ".repeat(widest - width(&text));
            if numeric { padding + &text } else { text.into_owned() + &padding }
        };
        let line =
            |row: &Vec<Cell>| row.iter().zip(&columns).map(pad).collect::<Vec<_>>().join("  ");
        self.rows.iter().map(|row| format!("{indent}{}\n", line(row).trim_end())).collect()
    }

    pub fn csv(&self) -> String {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        for row in &self.rows {
            let fields = row.iter().map(|cell| match cell {
                Cell::Text(text) => text_cell(text).into_owned(),
                Cell::Number(number) => number.clone(),
            });
            writer.write_record(fields).expect("writing to memory");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory")).into_owned()
    }
}
