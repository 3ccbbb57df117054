//! The question commands read files, and say what they understood.

use crate::support::{Sandbox, rows};

const BOX_SCORE: &str = "Player,FT,FTA,FT%\nAna,13,16,.813\nBo,5,10,.500\n";

#[test]
fn knockout_reads_a_roster_and_notes_what_it_ignores() {
    let sandbox = Sandbox::new();
    sandbox.write("team.csv", BOX_SCORE);
    let ran = sandbox.run("knockout team.csv --fractions").exits(0);
    assert!(ran.err.starts_with("note: team.csv:1: ignored the column `FT%`\n"));
    assert_eq!(ran.out, "Ana  338/425\nBo    87/425\n");
    assert_eq!(sandbox.shell("\"$0\" knockout - --fractions < team.csv").exits(0).out, ran.out);
    assert_eq!(
        sandbox.ok("knockout --rebounds 0.9 team.csv"),
        sandbox.ok("knockout Ana=13/16 Bo=1/2 --rebounds 0.9")
    );
    sandbox.run("knockout gone.csv").exits(2).says("cannot read gone.csv");
}

#[test]
fn knockout_shows_a_line_up_that_could_be_taken_in_two_ways() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("knockout --rebounds 0.9 0.8 0.5 0.5").exits(0);
    ran.says("read as 3 players: A=0.8 (rebound 0.9), B=0.5");
    sandbox.run("knockout 0.5 0.5 --rebounds 0,1").exits(0).says("B=0.5 (rebound 0.1)");
    sandbox.run("knockout 0.5 0.5 --rebounds 1,0").exits(2).says("`--rebounds 1 0`");
    let plain = sandbox.run("knockout 0.5 0.5 --rebounds 1").exits(0);
    assert_eq!(plain.err, "");
    assert_eq!(sandbox.ok("knockout 0.5 0.5 --rebounds 1,1"), plain.out);
}

#[test]
fn the_table_that_dice_show_prints_reads_back() {
    let sandbox = Sandbox::new();
    let shown = sandbox.ok("dice show grime");
    sandbox.write("grime.txt", shown.split("\n\n").next().unwrap());
    assert_eq!(sandbox.run("dice show grime.txt").exits(0).says("column `mean`").out, shown);
    sandbox.write("grime", "");
    sandbox.run("dice show grime").exits(0).says("write ./grime");
}

#[test]
fn a_ladder_takes_its_labels_from_a_file() {
    let sandbox = Sandbox::new();
    let draw = |names: &str| sandbox.shell(&format!("\"$0\" ladder draw --seed 1 --names {names}"));
    let expected = draw("'Mary Ann',Bo,Cy").exits(0).out;
    for file in [
        "Mary Ann\r\nBo\r\n\r\nCy\r\n",
        "Name\n\"Mary Ann\"\nBo\n# Di\nCy",
        "Mary Ann, Bo, Cy\n",
        "skill;name\n0,5;Mary Ann\n0,4;Bo\n0,3;Cy",
    ] {
        sandbox.write("names.txt", file);
        assert_eq!(draw("names.txt").exits(0).out, expected, "{file}");
    }
    assert_eq!(draw("'Mary Ann', Bo, Cy").exits(0).out, expected);
    draw("Mary Ann,Bo,Cy").exits(0).says("`Mary`, `Ann`, `Bo` and `Cy`");
    draw("gone.txt").exits(2).says("cannot read gone.txt");
}

#[test]
fn ends_past_the_prizes_win_nothing() {
    let sandbox = Sandbox::new();
    let ends = |prizes: &str| {
        let draw = format!("ladder draw --names Ana,Bo,Cy --prizes {prizes} --fair --seed 1");
        let ran = sandbox.shell(&format!("\"$0\" {draw} | \"$0\" ladder trace --csv")).exits(0);
        let mut ends =
            Vec::from_iter(rows(&ran.out).iter().map(|row| row["end"].replace('\'', "")));
        ends.sort();
        ends.join(",")
    };
    assert_eq!(ends("cake"), "-,-,cake");
    assert_eq!(ends("cake,tea"), "-,cake,tea");
    assert_eq!(ends("tea,,cake"), "-,cake,tea");
    for file in ["big,\n", "\"big\"", "Prize\nbig", "name,prize\nAna,\nBo,big\nCy,"] {
        sandbox.write("prizes.txt", file);
        assert_eq!(ends("prizes.txt"), "-,-,big", "{file}");
    }
    sandbox.write("prizes.txt", "big cake");
    sandbox.run("ladder draw --lines 3 --prizes prizes.txt").exits(2).says("one label or several");
}

#[test]
fn a_ladder_that_is_far_from_fair_comes_with_a_warning() {
    let sandbox = Sandbox::new();
    for flags in ["--lines 25", "--lines 2"] {
        sandbox.run(&format!("ladder draw {flags}")).exits(0).says("far from fair").says("--fair");
    }
    for flags in ["--lines 25 --fair", "--lines 8 --rungs 166"] {
        assert_eq!(sandbox.run(&format!("ladder draw --seed 1 {flags}")).exits(0).err, "");
    }
}
