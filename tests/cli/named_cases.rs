//! Cases that have names.

use crate::support::{Sandbox, rows};

const START: &str = "trials = 2000\n[[experiment]]\ngame = 'ladder'\nmetrics = 'home'";
const CASES: &str = "cases = [{ case = '007', lines = 3, rungs = 2 }, \
    { case = '=Tall', lines = 3, rungs = 9 }, { lines = 5, rungs = 9 }]";

fn column(csv: &str, name: &str) -> Vec<String> {
    rows(csv).iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_name_is_a_column_that_keeps_its_spelling_and_changes_no_count() {
    let named = Sandbox::with(&format!("{START}\n{CASES}")).estimates("out", "");
    assert_eq!(column(&named, "case"), ["007", "'=Tall", ""]);
    let unnamed = CASES.replace("case = '007',", "").replace("case = '=Tall',", "");
    let unnamed = Sandbox::with(&format!("{START}\n{unnamed}")).estimates("out", "");
    assert_eq!(column(&named, "estimate"), column(&unnamed, "estimate"));

    let sandbox = Sandbox::with(&format!("{START}\ncases_file = 'cases.csv'"));
    sandbox.write("cases.csv", "Case,lines,rungs,base\n007,3,2,x\n=Tall,3,9,y\n,5,9,z");
    assert_eq!(sandbox.estimates("out", ""), named);
    sandbox.ok("merge out --out merged");
    assert_eq!(sandbox.read("merged/estimates.csv"), named);
    assert_eq!(column(&sandbox.ok("solve c.toml"), "case"), column(&named, "case"));
}

#[test]
fn a_baseline_that_singles_out_a_named_case_stands_for_all_its_keys() {
    for baseline in ["case = '007'", "rungs = 2", "lines = 3, rungs = 2"] {
        let config = format!("{START}\n{CASES}\nsweep.seed = [1, 2]\nbaseline = {{ {baseline} }}");
        let sandbox = Sandbox::with(&config);
        sandbox.estimates("out", "");
        let differences = sandbox.read("out/differences.csv");
        assert_eq!(column(&differences, "case"), ["'=Tall", "'=Tall", "", ""], "{baseline}");
    }
}

#[test]
fn a_wrong_name_is_refused_with_its_place() {
    for (keys, place, cause) in [
        (CASES.replace("=Tall", "007"), "5:59", "`007` is used twice"),
        (CASES.replace("'007'", "[1]"), "5:19", "a name in quotes"),
        (format!("{CASES}\nbaseline.case = '=Tal'"), "6:17", "did you mean `=Tall`"),
        ("lines = 3\nrungs = 2\nsweep.case = ['a']".into(), "7:7", "unknown key `case`"),
    ] {
        let sandbox = Sandbox::with(&format!("{START}\n{keys}"));
        sandbox.run("check c.toml").exits(2).says(&format!("c.toml:{place}")).says(cause);
    }
}

#[test]
fn a_row_of_totals_and_a_column_without_names_are_refused() {
    let sandbox = Sandbox::with(&format!("{START}\ncases_file = 'cases.csv'\nbaseline.case = 'A'"));
    sandbox.write("cases.csv", "case,lines,rungs\nA,3,2\nB,4,2\nTotal,7,4");
    sandbox.run("check c.toml").exits(2).says("cases.csv:4:1").says("may be a summary");
    sandbox.write("cases.csv", "case,lines,rungs\n,3,2\n,4,2");
    sandbox.run("check c.toml").exits(2).says("c.toml:6:17").says("no case has a value for `case`");
}
