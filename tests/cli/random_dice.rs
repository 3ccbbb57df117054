//! The game of random dice.

use crate::reference::check;
use crate::support::{Sandbox, number, rows};

fn game(keys: &str) -> Sandbox {
    Sandbox::with(&format!("[[experiment]]\ngame = 'random_dice'\n{keys}"))
}

#[test]
fn each_model_has_its_reference_values() {
    for (keys, expected) in [
        (
            "model = 'proper'\nsides = 6",
            "tied = 9385/16384, cycle = 1731/16384, transitive = 1317/4096",
        ),
        (
            "sides = 6",
            "tied = 72378987/94091762, cycle = 5491605/94091762, transitive = 8110585/47045881",
        ),
        (
            "model = 'Uniform'\nsides = 4\nsize = 3",
            "tied = 961285/4194304, cycle = 9/262144, transitive = 3232875/4194304",
        ),
    ] {
        check(&format!("game = 'random_dice'\n{keys}"), expected);
    }
}

#[test]
fn every_key_can_be_swept_and_a_metric_alone_keeps_its_counts() {
    let sweep = "trials = 20_001\n\
        sweep = { sides = [3, 5], size = [2, 4], model = ['uniform', 'balanced', 'proper'] }";
    let all = rows(&game(sweep).estimates("out", "--threads 1"));
    let cycles =
        rows(&game(&format!("{sweep}\nmetrics = 'cycle'")).estimates("out", "--threads 3"));
    assert_eq!(cycles.len(), 12);
    let hits = |row: &crate::support::Row| number(row, "hits");
    assert!(
        all.iter().filter(|row| row["metric"] == "cycle").map(hits).eq(cycles.iter().map(hits))
    );
}

#[test]
fn past_the_solver_the_chance_of_a_cycle_nears_a_quarter() {
    for model in ["balanced", "proper"] {
        let sandbox = game(&format!("model = '{model}'\nsides = 200\ntrials = 20_000"));
        let rows = rows(&sandbox.estimates("out", ""));
        assert!(rows.iter().all(|row| row["exact"].is_empty()));
        assert!((number(&rows[1], "estimate") - 0.25).abs() < 0.02, "{model}");
        sandbox.run("solve c.toml").exits(2).says("so many sets of dice is out of reach");
    }
}

#[test]
fn bad_keys_are_refused_at_their_place() {
    for (keys, line, cause) in [
        ("size = 3", "line 1", "`sides` is missing"),
        ("sides = 0", "line 3", "from 1 to the limit of 1,000"),
        ("sides = 1001", "line 3", "limit of 1,000"),
        ("sides = 201\nmodel = 'proper'", "line 3", "limit of 200"),
        ("sides = 6\nsize = 1", "line 4", "from 2"),
        ("sides = 6\nsize = 9", "line 4", "limit of 8"),
        ("sides = 6\nmodel = 'balance'", "line 4", "`balanced`"),
    ] {
        game(keys).run("run c.toml").exits(2).says(line).says(cause);
    }
}
