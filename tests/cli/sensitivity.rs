//! Knockout's `sensitivity`.

use crate::support::{Sandbox, number, rows};

const EIGHT: &str = "players = [0.3, 0.357, 0.414, 0.471, 0.529, 0.586, 0.643, 0.7]";

fn sandbox(keys: &str) -> Sandbox {
    Sandbox::with(&format!("[[experiment]]\ngame = 'knockout'\nmetrics = 'sensitivity'\n{keys}"))
}

#[test]
fn three_players_have_their_reference_values() {
    let sandbox = sandbox("players = [0.3, 0.5, 0.7]");
    let expected = [
        [0.313055990, -0.088147685, -0.142939626],
        [-0.254805289, 1.028370984, -1.023868151],
        [-0.058250701, -0.940223299, 1.166807777],
    ];
    let rows = rows(&sandbox.estimates("out", ""));
    for (row, expected) in rows.iter().zip(expected.as_flattened()) {
        assert!(
            (number(row, "exact") - expected).abs() < 1e-9 && row["verdict"] == "ok",
            "{row:?}"
        );
    }
    assert_eq!([&rows[1]["subject"], &rows[1]["target"]], ["A", "B"]);
    assert!(sandbox.read("out/report.html").contains("sensitivity: heat map"));
    let summary = sandbox.ok("run c.toml --out out").replace("\n    ", " ");
    assert!(summary.contains("+5.8") && summary.contains("most to C"), "{summary}");
}

#[test]
fn the_derivative_is_the_slope_of_the_chance_and_the_simulation_agrees() {
    for more in [
        "",
        "rebounds = 0.4",
        "rebounds.B = 0.9",
        "rebounds.A = 0\norder = 'random'",
        "seats.A = 4",
    ] {
        let keys = format!("players = [0.6, 0.4, 0.4, 0.15]\n{more}");
        let derivatives = rows(&sandbox(&keys).estimates("out", "--trials 3e5"));
        assert!(derivatives.iter().all(|row| row["verdict"] == "ok"), "{more}");

        let nudged = "sweep.'players.D' = [0.149999, 0.150001]";
        let chances =
            Sandbox::with(&format!("[[experiment]]\ngame = 'knockout'\n{keys}\n{nudged}"));
        let chances = rows(&chances.ok("solve c.toml"));
        for subject in 0..4 {
            let slope = (number(&chances[4 + subject], "exact")
                - number(&chances[subject], "exact"))
                / 2e-6;
            assert!(
                (number(&derivatives[4 * subject + 3], "exact") - slope).abs() < 1e-7,
                "{more}"
            );
        }
    }
}

#[test]
fn a_rebound_that_is_given_stays_even_where_it_equals_the_skill() {
    let own = |more: &str| {
        let solved = sandbox(&format!("size = 2\nskill = 0.5\n{more}")).ok("solve c.toml");
        number(&rows(&solved)[0], "exact")
    };
    assert!((own("rebounds = 0.5") - own("rebounds = 0.500001")).abs() < 1e-5);
    assert!(own("") > own("rebounds = 0.5") + 0.1);
}

#[test]
fn a_million_trials_of_eight_players_are_within_six_thousandths() {
    let rows = rows(&sandbox(EIGHT).estimates("out", ""));
    let half_widths = rows.iter().map(|row| (number(row, "ci_high") - number(row, "ci_low")) / 2.0);
    let widest = half_widths.fold(0.0, f64::max);
    assert!(widest <= 0.006 && rows.iter().all(|row| row["verdict"] == "ok"), "{widest}");
}

#[test]
fn every_interval_covers_from_a_thousand_trials() {
    for keys in [EIGHT, "players = [0.02, 0.97, 0.5]\nrebounds.C = 0.1"] {
        let sandbox = sandbox(keys);
        sandbox.ok("converge c.toml --trials 1000 --replicates 400 --out out");
        let rows = rows(&sandbox.read("out/convergence.csv"));
        for row in rows.iter().filter(|row| row["trials"] == "1000") {
            assert!(number(row, "coverage") >= 0.92, "{row:?}");
        }
    }
}

#[test]
fn games_that_the_score_function_cannot_follow_are_refused() {
    for (keys, message) in [
        ("players = [1, 0.5]", "that of A"),
        ("players = ['3/9', 0.5]\nuncertain = true", "certain"),
        ("size = 251\nskill = 0.5", "250"),
    ] {
        sandbox(keys).run("check c.toml").exits(2).says(message);
    }
}
