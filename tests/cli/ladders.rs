//! Ladders as whole outcomes.

use crate::reference::check;
use crate::support::{Sandbox, number, rows};

fn ladder(keys: &str) -> Sandbox {
    Sandbox::with(&format!("[[experiment]]\ngame = 'ladder'\ntrials = 30_001\n{keys}"))
}

#[test]
fn whole_ladders_have_their_reference_values() {
    check(
        "game = 'ladder'\nlines = 4\nrungs = 6\nmetrics = ['home', 'home_exactly', 'home_at_least']",
        "home_exactly  0 = 146/729, home_exactly  1 = 52/81, home_exactly  2 = 0, \
         home_exactly  4 = 115/729, home_at_least  1 = 583/729, home = 928/729",
    );
    check(
        "game = 'ladder'\nlines = 3\nrungs = 2\nmetrics = ['outcome']",
        "outcome  1 2 3 = 1/2, outcome  2 3 1 = 1/4, outcome  3 1 2 = 1/4, outcome  2 1 3 = 0",
    );
}

#[test]
fn an_outcome_lists_the_ends_of_the_starts() {
    let sandbox = ladder("lines = 4\nrows = 2\ndensity = 0.9\nmetrics = ['end', 'outcome']");
    let rows = rows(&sandbox.estimates("out", ""));
    for cell in rows.iter().filter(|row| row["metric"] == "end") {
        let start = "ABCD".find(&cell["subject"]).unwrap();
        let outcomes = rows.iter().filter(|row| row["metric"] == "outcome");
        let with_it =
            outcomes.filter(|row| row["target"].split(' ').nth(start).unwrap() == cell["target"]);
        assert_eq!(with_it.map(|row| number(row, "hits")).sum::<f64>(), number(cell, "hits"));
    }
}

#[test]
fn asking_for_more_leaves_the_ends_as_they_were() {
    for (keys, more) in [
        ("lines = 5\nrungs = 12", "'home', 'home_exactly', 'outcome'"),
        ("lines = 7\nrows = 5\ndensity = 'uniform'", "'outcome'"),
        ("lines = 70\nrungs = 200", "'home', 'home_at_least'"),
    ] {
        let alone = ladder(keys).estimates("out", "");
        let beside = ladder(&format!("{keys}\nmetrics = ['end', {more}]")).estimates("out", "");
        assert!(beside.starts_with(&alone), "{keys}");
    }
}

#[test]
fn past_the_reach_for_whole_ladders_the_mean_is_still_checked() {
    let sandbox = ladder("lines = 12\nrungs = 40\nmetrics = ['home', 'home_exactly']");
    sandbox.run("run c.toml --out out").exits(0).says("the whole outcome of so large a ladder");
    for row in rows(&sandbox.read("out/estimates.csv")) {
        assert_eq!(row["exact"].is_empty(), row["metric"] != "home");
    }
    let nothing = ladder("lines = 12\nrungs = 40\nmetrics = ['home_exactly']");
    nothing.run("solve c.toml").exits(2).says("out of reach");
}

#[test]
fn outcomes_of_too_many_lines_are_refused() {
    for lines in [8, 256] {
        let sandbox = ladder(&format!("lines = {lines}\nrungs = 9\nmetrics = ['outcome']"));
        sandbox.run("run c.toml").exits(2).says("line 4").says("limit of 7 lines");
    }
}
