//! The commands `run`, `solve`, `check` and `init`.

use crate::support::{MIXED, Sandbox, number, rows};

#[test]
fn the_csv_is_the_same_on_any_threads_and_cpu_path() {
    let sandbox = Sandbox::with(MIXED);
    let first = sandbox.estimates("first", "--threads 1");
    for (out, flags) in
        [("a", "--threads 2"), ("b", "--threads 7"), ("c", "--simd portable --threads 3")]
    {
        assert_eq!(sandbox.estimates(out, flags), first, "{flags}");
    }
    assert_ne!(sandbox.estimates("other", "--seed 4"), first);
    assert_eq!(sandbox.record("c")["cpu_path"], "portable");
}

#[test]
fn the_csv_has_the_promised_columns() {
    let csv = Sandbox::with(MIXED).estimates("out", "");
    let header = "experiment,game,metric,subject,target,trials,hits,estimate,std_error,ci_low,ci_high,\
                  exact,error,p_value,verdict,stopped_by,count\n";
    assert!(csv.starts_with(header));
    for row in rows(&csv) {
        let [estimate, low, high, exact, error] =
            ["estimate", "ci_low", "ci_high", "exact", "error"].map(|column| number(&row, column));
        assert!(
            low <= estimate
                && estimate <= high
                && (estimate - exact - error).abs() < 1e-12 * exact.max(1.0)
        );
        assert_eq!(
            [&row["trials"], &row["verdict"], &row["stopped_by"]],
            ["250003", "ok", "trials"]
        );
        assert_eq!(row["hits"].is_empty(), row["metric"] == "shots");
        assert_eq!(row["count"].is_empty(), row["game"] != "dice");
    }
}

#[test]
fn an_experiments_rows_do_not_depend_on_the_others() {
    let together = rows(&Sandbox::with(MIXED).estimates("out", ""));
    let alone = "seed = 3\ntrials = 250_003\n[[experiment]]\nname = 'd'\ngame = 'dice'\nset = 'MIWIN'\nsweep.count = [2]";
    let alone = rows(&Sandbox::with(alone).estimates("out", ""));
    assert_eq!(together.into_iter().filter(|row| row["count"] == "2").collect::<Vec<_>>(), alone);
}

#[test]
fn sweeps_expand_exactly_and_flags_override_them() {
    let sandbox = Sandbox::with(
        "[[experiment]]\ngame = 'knockout'\nsize = 2\nmetrics = ['duels']\n[experiment.sweep]\n\
         skill = { from = 0.1, to = 0.3, step = 0.1 }\nseed = [1, 2]\ntrials = [10, 1e3]",
    );
    let points = |flags| {
        let point = |row: &crate::support::Row| {
            format!("{}/{}/{}", row["skill"], row["seed"], row["trials"])
        };
        rows(&sandbox.estimates("out", flags)).iter().map(point).collect::<Vec<_>>().join(" ")
    };
    assert!(points("").starts_with("0.1/1/10 0.1/1/1000 0.1/2/10 0.1/2/1000 0.2/1/10"));
    assert_eq!(points("--seed 9 --trials 5"), "0.1/9/5 0.2/9/5 0.3/9/5");
    assert!(
        sandbox
            .ok("solve c.toml")
            .starts_with("experiment,game,metric,subject,target,exact,skill,seed\n")
    );
    assert!(sandbox.ok("check c.toml").contains("12 experiments, 12 rows, roughly"));
}

#[test]
fn what_the_solver_cannot_reach_is_unchecked_in_run_and_refused_by_solve() {
    let skills: Vec<f64> = (30..70).map(|percent| f64::from(percent) / 100.0).collect();
    let sandbox = Sandbox::with(&format!(
        "trials = 100\n[[experiment]]\ngame = 'knockout'\nplayers = {skills:?}"
    ));
    sandbox.run("run c.toml").exits(0).says("out of reach");
    let estimates = rows(&sandbox.read("results/c/estimates.csv"));
    assert!(estimates.iter().all(|row| row["verdict"] == "unchecked"
        && row["exact"].is_empty()
        && row["p_value"].is_empty()));
    assert_eq!(sandbox.run("solve c.toml").exits(2).says("out of reach").out, "");
    sandbox.run("knockout 0.11 0.12 0.13 0.14 0.15 0.16 0.17 0.18 0.19 0.2 0.21 0.22 0.23 0.24 0.25 0.26 --fractions").exits(2).says("leave out --fractions");
}

#[test]
fn means_of_very_few_trials_raise_no_alarm() {
    let sandbox = Sandbox::with(
        "[[experiment]]\ngame = 'knockout'\nplayers = [0.02, 0.9, 0.01]\nmetrics = ['duels', 'shots']\n\
         sweep = { trials = [1, 2, 3, 10], seed = { from = 1, to = 500 } }",
    );
    assert!(rows(&sandbox.estimates("out", "")).iter().all(|row| row["verdict"] == "ok"));
}

#[test]
fn every_template_runs_and_a_pipe_gets_no_colour_or_progress() {
    for game in ["", "knockout", "Dice", "ladder", "random_dice"] {
        let sandbox = Sandbox::new();
        sandbox.write("my.toml", sandbox.ok(&format!("init {game}")));
        let ran = sandbox.run("run my.toml --trials 1e4").exits(0);
        assert!(
            ran.out.ends_with("wrote results/my/estimates.csv and report.html\n")
                && !ran.out.contains('\x1b')
        );
        assert_eq!(ran.err, "");
        assert_eq!(sandbox.ok("run my.toml --trials 1e4 --quiet"), "");
    }
}

#[test]
fn files_are_found_beside_the_config_in_utf_8_or_utf_16() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sub/c.toml",
        "\u{feff}[[experiment]]\r\ngame = 'Knockout'\r\nplayers_file = 'team.csv'\r\n",
    );
    let roster = "\u{feff}Name;Skill\r\nZoë;0,5\r\nBo;50%\r\n".encode_utf16();
    sandbox.write("sub/team.csv", Vec::from_iter(roster.flat_map(u16::to_le_bytes)));
    assert!(sandbox.ok("solve sub/c.toml --fractions").contains("win,Zoë,,2/5"));
}

#[test]
fn the_schema_and_completions_know_the_commands_and_keys() {
    let schema: serde_json::Value = serde_json::from_str(&Sandbox::new().ok("schema")).unwrap();
    let follow =
        |from: &serde_json::Value| schema.pointer(&from["$ref"].as_str().unwrap()[1..]).unwrap();
    let ladder = &follow(&follow(&schema["properties"]["experiment"])["else"])["allOf"][2]["then"]
        ["properties"];
    assert_eq!(follow(&ladder["game"])["anyOf"][0]["enum"][0], "ladder");
    assert_eq!(follow(&ladder["lines"])["maximum"], 256);
    assert!(Sandbox::new().ok("completions bash").contains("--replicates"));
}
