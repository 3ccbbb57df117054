//! `baseline`: how much each point differs from one of them.

use crate::support::{Row, Sandbox, number, rows};

const GAME: &str = "[[experiment]]\ngame = 'knockout'\nplayers = { Ana = 0.6, Bo = 0.4, Cy = 0.5 }";
const SKILLS: &str = "sweep.'players.Ana' = [0.6, 0.65, 0.7]";

fn covers(row: &Row) -> bool {
    (number(row, "ci_low")..=number(row, "ci_high")).contains(&number(row, "exact"))
}

#[test]
fn each_point_is_compared_with_the_baseline_that_has_its_other_keys() {
    let keys = "sweep.rebounds = [0.5, 0.9]\nbaseline.players.ana = '65%'";
    let sandbox = Sandbox::with(&format!("trials = 30_000\n{GAME}\n{SKILLS}\n{keys}"));
    let summary = sandbox.ok("run c.toml --out out --threads 1");
    assert!(summary.contains("Against players.Ana = 0.65, the chance for Ana to win changes by -"));
    assert!(sandbox.read("out/report.html").contains("change in win Ana by players.Ana"));
    let csv = sandbox.read("out/differences.csv");
    assert!(csv.starts_with("experiment,game,metric,subject,target,difference,std_error,ci_low,ci_high,exact,p_value,verdict,players.Ana,rebounds\n"));
    let estimates = rows(&sandbox.read("out/estimates.csv"));
    let differences = rows(&csv);
    assert_eq!(differences.len(), 12);
    for row in &differences {
        let [own, base] = [&row["players.Ana"], "0.65"].map(|skill| {
            let is_alike = |at: &Row| ["subject", "rebounds"].iter().all(|&it| at[it] == row[it]);
            estimates.iter().find(|at| is_alike(at) && at["players.Ana"] == skill).unwrap()
        });
        for (column, of) in [("difference", "estimate"), ("exact", "exact")] {
            assert!((number(own, of) - number(base, of) - number(row, column)).abs() < 1e-12);
        }
        assert_eq!(row["verdict"], "ok");
    }

    (1..=2).for_each(|at| drop(sandbox.ok(&format!("run c.toml --shard {at}/2 --out s{at}"))));
    sandbox.ok("merge s1 s2 --out merged --threads 3");
    assert_eq!(sandbox.read("merged/differences.csv"), csv);

    sandbox.write("c.toml", GAME);
    sandbox.estimates("out", "--trials 10");
    assert!(!sandbox.shell("ls out").out.contains("differences"));
}

#[test]
fn differences_of_chances_and_means_cover_over_many_seeds() {
    for stopping in ["trials = 20", "trials = 500", "half_width = 0.05"] {
        let sandbox = Sandbox::with(&format!(
            "{stopping}\n{GAME}\nmetrics = ['win', 'shots']\nsweep.'players.Ana' = [0.02, 0.6]\n\
             sweep.seed = {{ from = 1, to = 400 }}\nbaseline = {{ 'players.Ana' = 0.02 }}"
        ));
        sandbox.estimates("out", "--quiet");
        let all = rows(&sandbox.read("out/differences.csv"));
        for subject in ["Ana", "Bo", ""] {
            let covered = all.iter().filter(|row| row["subject"] == subject && covers(row)).count();
            assert!(covered >= 370, "{covered} of 400 for {subject:?} with {stopping}");
        }
    }
}

#[test]
fn points_that_share_a_stream_are_not_taken_as_independent() {
    // Both are one game, in which Ana wins just when she would have lost in the other.
    let sandbox = Sandbox::with(
        "trials = 1000\n[[experiment]]\ngame = 'knockout'\nsweep.seed = { from = 1, to = 400 }\n\
         sweep.players = [{ Ana = 0.5, Bo = 0.5 }, { Bo = 0.5, Ana = 0.5 }]\n\
         baseline.players = { Ana = 0.5, Bo = 0.5 }",
    );
    assert!(sandbox.ok("run c.toml --out out").contains("share their"));
    let all = rows(&sandbox.read("out/differences.csv"));
    assert!(all.iter().all(|row| row["std_error"].is_empty()));
    assert!(all.iter().filter(|row| covers(row)).count() >= 760);
}

#[test]
fn a_baseline_that_cannot_serve_is_refused() {
    let cases =
        "cases = [{ order = 'listed', rebounds = 1 }, { order = 'random', rebounds = 0.5 }]";
    for (sweep, baseline, place, cause) in [
        ("", "{ seed = 1 }", "5:12", "needs a sweep"),
        (SKILLS, "0.6", "5:12", "a table of swept keys"),
        (SKILLS, "{ 'players.Anna' = 0.6 }", "5:14", "did you mean `players.Ana`"),
        (SKILLS, "{ 'players.Ana' = 0.5 }", "5:30", "0.6, 0.65 and 0.7"),
        ("sweep.trials = [10, 20]", "{ trials = 10 }", "5:14", "the same random numbers"),
        (cases, "{ order = 'listed' }", "5:12", "all the keys that change together"),
    ] {
        let sandbox = Sandbox::with(&format!("{GAME}\n{sweep}\nbaseline = {baseline}"));
        sandbox.run("run c.toml").exits(2).says(&format!("c.toml:{place}")).says(cause);
    }
}

#[test]
fn a_case_that_leaves_a_key_out_has_its_default() {
    let config = |baseline: u32| {
        Sandbox::with(&format!(
            "trials = 100\n[[experiment]]\ngame = 'program'\nprogram = 'param a = 5; param b = 0; event e = d10 + b > a'\n\
             cases = [{{ 'params.b' = 0 }}, {{ 'params.a' = 7, 'params.b' = 0 }}]\nbaseline = {{ 'params.a' = {baseline} }}"
        ))
    };
    let sandbox = config(5);
    sandbox.ok("run c.toml --out out");
    assert_eq!(rows(&sandbox.read("out/differences.csv"))[0]["exact"], "-0.2");
    config(6).run("run c.toml").exits(2).says("the choices are 7");
}
