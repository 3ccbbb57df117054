//! Ways to write a table, which the tests of rosters and dice files use too.

use oddsworks_core::input::table::Sheet;
use oddsworks_core::input::{Cell, Source, all_rows};
use oddsworks_core::limits::SWEEP_POINTS;
use proptest::prelude::*;

type Rows = [Vec<String>];

/// Each takes a header and its rows.
pub const LAYOUTS: [fn(&Rows) -> String; 10] = [
    |rows| lines(rows, |_, row| row.join(",")),
    |rows| lines(rows, |_, row| row.join(", ")),
    |rows| lines(rows, |_, row| row.join("\t")),
    |rows| lines(rows, |_, row| row.join(" ")),
    |rows| lines(rows, |_, row| row.iter().map(|cell| format!("{cell:24}")).collect()),
    |rows| lines(rows, |_, row| format!("\"{}\"", row.join("\",\""))),
    |rows| format!("sep=;\nA title;;\n;;\n{}", lines(rows, |_, row| row.join(";") + ";;")),
    |rows| lines(rows, |_, row| row.join(",") + "\n# a comment\n"),
    |rows| lines(rows, |_, row| format!("| {} |", row.join(" | "))).replacen('\n', "\n|---|\n", 1),
    |rows| lines(rows, |index, row| format!("{index},{}", row.join(",")))[1..].to_owned(),
];

fn lines(rows: &Rows, write: fn(usize, &[String]) -> String) -> String {
    rows.iter().enumerate().map(|(index, row)| write(index, row) + "\n").collect()
}

/// Of one or two words, which are no headings.
pub fn name() -> impl Strategy<Value = String> {
    "[JKZÉ][a-zë]{1,6}( [JKZ][a-z]{1,6})?"
}

fn read(text: &str) -> Vec<Vec<String>> {
    let source = Source::new("f", text);
    let is_header = |cells: &[Cell], _| cells.iter().any(|cell| cell.text == "key");
    let table = Sheet::find(&source, is_header).unwrap();
    let index = usize::from(table.header[0].text.is_empty());
    let text = |cell: &Cell| {
        assert!(source.text[cell.offset..].starts_with(if cell.quoted {
            "\""
        } else {
            &cell.text
        }));
        cell.text.clone()
    };
    let rows = [table.header.clone()]
        .into_iter()
        .chain(all_rows(table.rows(&SWEEP_POINTS).unwrap()).unwrap());
    rows.map(|row| row[index..].iter().map(text).collect()).collect()
}

#[test]
fn quotes_that_never_close_do_not_stall_the_search_for_a_header() {
    let source = Source::new("f", &"x\"y\",\"z\n".repeat(500_000));
    assert!(Sheet::find(&source, |_, _| false).is_none());
}

proptest! {
    #![proptest_config(crate::testing::cases(100))]

    #[test]
    fn a_random_table_reads_back_from_every_layout(
        rows in prop::collection::vec((name(), "-?[1-9]\\.[0-9]", "[0-9]{1,4}%?"), 1..6),
    ) {
        let mut table = vec![["key", "x", "y"].map(String::from).to_vec()];
        table.extend(rows.into_iter().map(|(name, x, y)| vec![name, x, y]));
        for layout in LAYOUTS {
            prop_assert_eq!(&read(&layout(&table)), &table, "{}", layout(&table));
        }
    }

    #[test]
    fn a_quoted_cell_may_hold_anything(text in "a[ -~\t\n]{0,12}z") {
        let rows = read(&format!("key,x\n\"{}\",1\n", text.replace('"', "\"\"")));
        prop_assert_eq!(&rows[1..], [[text, "1".into()]]);
    }
}
