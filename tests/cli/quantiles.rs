//! The `_quantile` metrics.

use crate::support::{Row, Sandbox, number, rows};

const SHOTS: &str =
    "[[experiment]]\ngame = 'knockout'\nplayers = [0.1, 0.3, 0.9]\nmetrics = ['shots_quantile']";

/// An empty end is no bound.
fn covers(row: &Row) -> bool {
    let [low, high] = [("ci_low", f64::MIN), ("ci_high", f64::MAX)]
        .map(|(end, far)| row[end].parse().unwrap_or(far));
    (low..=high).contains(&number(row, "exact"))
}

#[test]
fn a_quantile_is_the_least_value_that_reaches_its_level() {
    let sandbox = Sandbox::with(
        "trials = 1e5\n[[experiment]]\ngame = 'dice'\ndice = { A = 'd20', B = [-0.5, 0, 0, 2.25] }\n\
         metrics = ['total_quantile', 'profit']\nquantiles = [0.97, 0.5, 0.22]",
    );
    let summary = sandbox.ok("run c.toml --out out");
    assert!(summary.contains("(B) are -0.5 at 22%, 0 at 50% and 2.25 at 97%."), "{summary}");
    let csv = sandbox.read("out/estimates.csv");
    let mut all = rows(&csv);
    assert!(all.iter().all(|row| row["verdict"] == "ok"));
    all.retain(|row| row["metric"] == "total_quantile");
    assert!(all.iter().map(|row| &row["exact"]).eq(["5", "10", "20", "-0.5", "0", "2.25"]));
    let half = ["target", "ci_low", "ci_high", "hits", "std_error"].map(|column| &all[1][column]);
    assert_eq!(half, ["0.5", "10", "11", "", ""]);
    assert!(sandbox.ok("solve c.toml --fractions").contains("total_quantile,B,0.97,9/4"));

    (1..=2).for_each(|at| drop(sandbox.ok(&format!("run c.toml --shard {at}/2 --out s{at}"))));
    sandbox.ok("merge s1 s2 --out merged");
    assert_eq!(sandbox.read("merged/estimates.csv"), csv);
    sandbox.write("c.toml", sandbox.read("c.toml").replace(", 0.22", ""));
    assert_eq!(sandbox.estimates("out", ""), sandbox.estimates("clean", ""));
}

#[test]
fn quantiles_of_a_skewed_length_and_their_differences_cover() {
    let keys = "sweep.seed = { from = 1, to = 300 }\nsweep.trials = [5, 300]\nbaseline.seed = 1";
    let sandbox = Sandbox::with(&format!("{SHOTS}\n{keys}"));
    let all = rows(&sandbox.estimates("out", "--quiet"));
    for (trials, level) in
        ["5", "300"].into_iter().flat_map(|n| ["0.05", "0.5", "0.95"].map(|at| (n, at)))
    {
        let own = all.iter().filter(|row| row["trials"] == trials && row["target"] == level);
        assert!(own.filter(|row| covers(row)).count() >= 280, "{level} of {trials}");
    }
    assert!(
        rows(&sandbox.read("out/differences.csv")).iter().filter(|row| covers(row)).count() > 1_700
    );

    sandbox.write("c.toml", SHOTS);
    sandbox.ok("converge c.toml --out study --trials 1000");
    assert!(
        rows(&sandbox.read("study/convergence.csv"))
            .iter()
            .all(|row| number(row, "coverage") > 0.9)
    );
}

#[test]
fn what_a_quantile_cannot_do_is_refused() {
    for (keys, place, cause) in [
        ("quantiles = [0.5, 95]", "5:19", "write 0.95"),
        ("quantiles = [0.5, '50%']", "5:19", "has 0.5 twice"),
        ("values = 3", "5:10", "`duels_exactly`"),
        ("relative_error = 0.1\ntrials = 9", "1:1", "not by quantiles"),
        ("sweep.rebounds = [0.5, 1]\nchoose = 'lowest'\nwithin = 1", "6:10", "not by quantiles"),
    ] {
        let sandbox = Sandbox::with(&format!("{SHOTS}\n{keys}"));
        sandbox.run("run c.toml").exits(2).says(&format!("c.toml:{place}")).says(cause);
    }
    let unused = SHOTS.replace("_quantile']", "']\nquantiles = 0.5");
    Sandbox::with(&unused).run("run c.toml").exits(2).says("`duels_quantile`");
}
