//! A game from outside the library, through the whole command line: `examples/craps.rs`.

use std::path::Path;

use crate::support::{PROGRAM, Sandbox, in_project, number, rows};

/// `cargo test` builds the examples, unless it is told to build only this test.
fn craps() -> Sandbox {
    let name = format!("examples/craps{}", std::env::consts::EXE_SUFFIX);
    let config = std::fs::read_to_string(in_project("examples/craps.toml")).unwrap();
    Sandbox::with(&format!("trials = 20_500\n{config}"))
        .running(Path::new(PROGRAM).with_file_name(name))
}

#[test]
fn it_runs_with_its_own_captions_and_solves_in_fractions() {
    let sandbox = craps();
    let estimates = rows(&sandbox.estimates("out", ""));
    assert!(estimates.len() == 5 * 8 && estimates.iter().all(|row| row["verdict"] == "ok"));
    let page = sandbox.read("out/report.html");
    assert!(page.contains("chance that the point is set and then made") && !page.contains("ball"));

    let solved = sandbox.ok("solve c.toml --fractions");
    assert!(solved.contains("win,,,244/495,1\n") && solved.contains("rolls,,,557/165,1\n"));
    assert!(sandbox.ok("converge c.toml --replicates 4 --trials 1000").contains("slope"));
    assert!(sandbox.ok("check c.toml").contains("5 experiments, 40 rows"));
}

#[test]
fn it_has_a_template_a_schema_and_suggestions() {
    let sandbox = craps();
    sandbox.write("all.toml", sandbox.ok("init"));
    assert!(sandbox.ok("check all.toml").contains("pass line"));
    assert!(sandbox.ok("schema").contains("How many times as likely a six is"));
    sandbox.write("typo.toml", "[[experiment]]\ngame = 'craps'\nsx = 1");
    sandbox.run("check typo.toml").exits(2).says("did you mean `six`");
}

#[test]
fn its_shards_merge_and_its_keys_decide_what_is_reused() {
    let sandbox = craps();
    let whole = sandbox.estimates("out", "");
    for shard in 1..=3 {
        sandbox.ok(&format!("run c.toml --shard {shard}/3 --out part-{shard}"));
    }
    sandbox.ok("merge part-1 part-2 part-3 --out merged");
    assert_eq!(sandbox.read("merged/estimates.csv"), whole);

    let config = sandbox.read("c.toml");
    for (six, played) in [("2.0", 0), ("5", 20_500)] {
        sandbox.write(
            "c.toml",
            config.replace("sweep.six = { from = 0, to = 4 }", &format!("six = {six}")),
        );
        sandbox.estimates("out", "");
        assert_eq!(sandbox.played("out"), played);
    }
}

#[test]
fn its_mean_has_a_distribution() {
    let sandbox = craps();
    let metrics = "metrics = ['rolls_exactly', 'rolls_at_least']";
    sandbox.write(
        "c.toml",
        format!("[[experiment]]\ngame = 'craps'\n{metrics}\nvalues = [2, 1, 1.5, 1e40]"),
    );
    let estimates = rows(&sandbox.estimates("out", "--trials 1e5"));
    let expected = [1.0 / 3.0, 0.0, 61.0 / 324.0, 0.0, 1.0, 2.0 / 3.0, 2.0 / 3.0, 0.0];
    assert_eq!(estimates.len(), expected.len());
    for (row, expected) in estimates.iter().zip(expected) {
        assert!(
            (number(row, "estimate") - expected).abs() <= 5.0 * number(row, "std_error"),
            "{row:?}"
        );
    }
}

#[test]
fn its_means_have_percentiles_whichever_part_and_values_are_asked_for() {
    // A third of bets take one roll, 52% at most two, and 95.2% at most nine.
    for keys in ["metrics = ['rolls_exactly']", "metrics = ['rolls_at_least']\nvalues = [3, 30]"] {
        let sandbox = craps();
        sandbox.write("c.toml", format!("[[experiment]]\ngame = 'craps'\ntrials = 1e5\n{keys}"));
        let summary = sandbox.ok("run c.toml --out out");
        let words = Vec::from_iter(summary.split_whitespace()).join(" ");
        assert!(
            words.contains("are 1 at 5%, 2 at 50% and 9 at 95%") && summary.lines().count() < 20,
            "{summary}"
        );
        assert!(sandbox.read("out/report.html").contains("rolls: distribution"));
    }
}
