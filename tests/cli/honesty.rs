//! Intervals cover, limits hold, and the verdict claims no more than was checked.

use crate::support::{Sandbox, number, rows};

#[test]
fn skewed_means_are_covered_from_ten_trials_on() {
    for (keys, max) in [
        (
            "game = 'dice'\ndice = [[1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]]\ncount = { A = 4 }\nmetrics = 'profit'",
            1.0,
        ),
        (
            "game = 'knockout'\nsize = 4\nskill = 0.9\nrebounds = [0.0001, 0.9, 0.0001, 0.9]\nmetrics = 'shots'",
            f64::MAX,
        ),
    ] {
        let sweep =
            "sweep = { trials = [10, 30, 100, 300, 1e3, 3e3, 1e4], seed = { from = 1, to = 600 } }";
        let all =
            rows(&Sandbox::with(&format!("[[experiment]]\n{keys}\n{sweep}")).estimates("out", ""));
        for same in all.chunk_by(|a, b| a["trials"] == b["trials"]) {
            let covers = |row: &&_| {
                (number(row, "ci_low")..=number(row, "ci_high")).contains(&number(row, "exact"))
            };
            let coverage = same.iter().filter(covers).count() as f64 / same.len() as f64;
            assert!(coverage >= 0.93, "{coverage} at {} trials of\n{keys}", same[0]["trials"]);
        }
        assert!(
            all.iter().all(|row| number(row, "ci_high") <= max && number(row, "ci_low") >= -1.0)
        );
    }
}

#[test]
fn rows_too_rare_to_observe_are_not_said_to_agree() {
    let sandbox = Sandbox::with(
        "trials = 1000\n[[experiment]]\ngame = 'knockout'\nplayers = [1e-9, 0.5, 0.5]",
    );
    let verdict = "partly checked: 2 of 3 estimates were checked, and all of those agree with their exact values; 1 had too few expected hits";
    assert!(sandbox.ok("run c.toml").contains(verdict));
}

#[test]
fn a_sum_of_squares_that_cannot_fit_is_refused() {
    let game = "[[experiment]]\ngame = 'knockout'\nsize = 1000\nskill = 2e-10\nmetrics = 'shots'";
    let sandbox = Sandbox::with(&format!("trials = 1e15\n{game}"));
    sandbox.run("check c.toml").exits(2).says("128 bits");
    sandbox.write("c.toml", game);
    sandbox.ok("check c.toml");
}
