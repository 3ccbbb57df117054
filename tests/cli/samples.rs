//! Tallies that earlier releases stored. The samples are never regenerated: every later release must
//! read them as they are.

use std::fs;

use crate::support::{Ran, Row, Sandbox, in_project, rows};

/// A sandbox with the tallies of `sample` in a folder of its name.
fn with_sample(sample: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&sandbox, sample);
    sandbox
}

fn copy(sandbox: &Sandbox, sample: &str) {
    for name in ["run.tallies", "converge.tallies"] {
        if let Ok(bytes) = fs::read(in_project(&format!("tests/samples/{sample}/{name}"))) {
            sandbox.write(&format!("{sample}/{name}"), bytes);
        }
    }
}

/// At so few trials, a mean's interval and test lean on its game's scale, which may improve. Every
/// other cell must hold, and those that rest on the solver to ten digits.
fn lasting_cells(csv: &str) -> Vec<Row> {
    let mut rows = rows(csv);
    for mean in rows.iter_mut().filter(|row| row.get("hits").is_none_or(String::is_empty)) {
        let leans = ["ci_low", "ci_high", "p_value", "coverage", "mean_half_width"];
        mean.retain(|column, _| !leans.contains(&column.as_str()));
    }
    rows.retain(|row| !row["metric"].ends_with("_other"));
    for (column, cell) in rows.iter_mut().flatten() {
        let number = cell
            .parse::<f64>()
            .ok()
            .filter(|_| ["exact", "error", "p_value", "rmse"].contains(&&**column));
        number.into_iter().for_each(|number| *cell = format!("{:.7e}", number.abs() + 1.0));
    }
    rows
}

fn stored(sample: &str, name: &str) -> Vec<Row> {
    lasting_cells(
        &fs::read_to_string(in_project(&format!("tests/samples/{sample}/{name}"))).unwrap(),
    )
}

fn found(sandbox: &Sandbox, out: &str) -> Vec<Row> {
    lasting_cells(&sandbox.read(&format!("{out}/estimates.csv")))
}

fn of<'a>(rows: &'a [Row], experiment: &str) -> Vec<[&'a str; 4]> {
    let own = rows.iter().filter(|row| row["experiment"] == experiment);
    own.map(|row| ["subject", "trials", "hits", "estimate"].map(|column| &*row[column])).collect()
}

/// Runs `command` on the sample's own config, in its folder.
fn resume(sandbox: &Sandbox, command: &str, sample: &str, config: &str) -> Ran {
    let config = in_project(&format!("tests/samples/{config}/sample.toml"));
    sandbox.command(&format!("{command} --out {sample}")).arg(config).output().unwrap().into()
}

#[test]
fn format_1_merges_to_its_own_rows_and_so_does_its_migration() {
    for (sample, expected, status) in [
        ("format-1", "format-1", 0),
        ("format-1-stream-0", "format-1", 0),
        ("format-1-features", "format-1-features", 4),
    ] {
        let sandbox = with_sample(sample);
        for (from, to) in [(sample, "once"), ("once", "twice")] {
            sandbox.run(&format!("merge {from} --out {to}")).exits(status);
            assert_eq!(found(&sandbox, to), stored(expected, "estimates.csv"), "{sample}");
        }
    }
}

#[test]
fn format_2_merges_to_its_own_rows_and_resumes() {
    let sample = "format-2";
    let sandbox = with_sample(sample);
    sandbox.run(&format!("merge {sample} --out merged")).exits(0);
    for name in ["estimates.csv", "differences.csv", "solutions.csv"] {
        let merged = lasting_cells(&sandbox.read(&format!("merged/{name}")));
        assert_eq!(merged, stored(sample, name), "{name}");
    }
    // Programs have a newer stream, so only they are played again.
    resume(&sandbox, "run", sample, sample).exits(0).says("counts of `best` and `rare` are");
    let [then, now] = [stored(sample, "estimates.csv"), found(&sandbox, sample)];
    for name in ["team", "practice", "totals", "ladder", "even"] {
        assert_eq!(of(&then, name), of(&now, name));
    }
    assert!(sandbox.record(sample)["trials_reused"].as_u64().unwrap() > 2 * 20_500 + 2_500);
}

#[test]
fn format_3_merges_to_its_own_rows() {
    let sample = "format-3";
    let sandbox = with_sample(sample);
    sandbox.run(&format!("merge {sample} --out merged")).exits(4);
    for name in ["estimates.csv", "solutions.csv"] {
        assert_eq!(
            lasting_cells(&sandbox.read(&format!("merged/{name}"))),
            stored(sample, name),
            "{name}"
        );
    }
    assert!(sandbox.read("merged/estimates.csv").contains("output_other"));
    assert!(sandbox.read("merged/report.html").contains("first reaches"));
}

#[test]
fn format_4_merges_to_its_own_rows() {
    let sample = "format-4";
    let sandbox = with_sample(sample);
    sandbox.run(&format!("merge {sample} --out merged")).exits(0);
    assert_eq!(found(&sandbox, "merged"), stored(sample, "estimates.csv"));
}

#[test]
fn programs_that_are_now_refused_or_read_differently_merge_as_they_were_stored() {
    let sample = "format-2-programs";
    let sandbox = with_sample(sample);
    for (from, to) in [(sample, "once"), ("once", "twice")] {
        // Nothing shows any more that the tilts of its rare event reached every way.
        let merged = sandbox.run(&format!("merge {from} --out {to}")).exits(4);
        merged
            .says("`refused`, `third`, `percent`, `table`, `rare`, `best` and `even` as the game");
        let [then, now] = [stored(sample, "estimates.csv"), found(&sandbox, to)];
        assert_eq!(then.len(), now.len());
        for (then, now) in then.iter().zip(&now) {
            let is_checked = !now["exact"].is_empty();
            assert!(!is_checked || ["same", "wide"].contains(&&*now["experiment"]), "{now:?}");
            assert!(
                is_checked
                    || now["metric"] == "total_at_least"
                    || !["same", "wide"].contains(&&*now["experiment"])
            );
            let columns = ["metric", "subject", "target", "trials", "hits", "estimate"];
            assert_eq!(columns.map(|it| &then[it]), columns.map(|it| &now[it]));
            assert!(!is_checked || then["exact"] == now["exact"], "{now:?}");
        }
        let solutions = rows(&sandbox.read(&format!("{to}/solutions.csv")));
        assert_eq!(solutions[0]["solution"], stored(sample, "solutions.csv")[0]["solution"]);
    }

    let third = "[[experiment]]\nname = 'third'\ngame = 'program'\nprogram = \"p = 1/3\\nevent e = chance(p)\"";
    sandbox.write("c.toml", format!("seed = 5\ntrials = 20_500\n{third}"));
    sandbox.run(&format!("run c.toml --out {sample}")).exits(0).says("are not added to");
    assert_eq!(sandbox.record(sample)["trials_reused"], 0);
    assert_ne!(found(&sandbox, sample)[0]["hits"], "0");
}

#[test]
fn format_1_resumes_with_percentiles_as_wide_as_its_bins() {
    let sample = "format-1-features";
    let sandbox = with_sample(sample);
    let summary = resume(&sandbox, "run", sample, sample).exits(4).out.replace("\n    ", " ");
    assert!(
        summary.contains("(Stats) are 7 at 5%, 12 at 50%")
            && summary.contains("51 (simulated: 50 [1 to 100])"),
        "{summary}"
    );
    let [then, now] = [stored(sample, "estimates.csv"), found(&sandbox, sample)];
    ["totals", "capped"].iter().for_each(|name| assert_eq!(of(&then, name), of(&now, name)));
    assert!(sandbox.record(sample)["trials_reused"].as_u64().unwrap() >= 2 * 20_500);

    // Knockout and ladders have newer streams, so their counts are set aside.
    assert_ne!(of(&then, "home"), of(&now, "home"));
    sandbox.run(&format!("merge {sample}/earlier-1 --out old")).exits(4);
    assert_eq!(found(&sandbox, "old"), then);

    let longer = resume(&sandbox, "run --trials 5e4", sample, sample).out;
    assert!(longer.contains("(Stats) are 7 at 5%, 12 at 50%"), "{longer}");
}

#[test]
fn a_convergence_study_of_format_1_resumes() {
    let sample = "format-1-features";
    let sandbox = with_sample(sample);
    resume(&sandbox, "converge --trials 300 --replicates 2", sample, sample)
        .exits(0)
        .says("`half width`, `home`, `relative` and `roster` are of another");
    assert_eq!(sandbox.record(sample)["trials_reused"], 1_600);
    let mut now = lasting_cells(&sandbox.read(&format!("{sample}/convergence.csv")));
    for row in &mut now {
        row.retain(|column, _| column != "bias" && !column.ends_with("_se"));
    }
    let [now, then] = [now, stored(sample, "convergence.csv")]
        .map(|rows| Vec::from_iter(rows.into_iter().filter(|row| row["game"] == "dice")));
    assert!(!now.is_empty() && now == then, "{now:?}");
}

#[test]
fn counts_of_another_stream_are_kept_for_merge_and_not_added_to() {
    let sample = "format-1-stream-0";
    let sandbox = with_sample(sample);
    copy(&sandbox, "format-1");
    sandbox
        .run(&format!("merge format-1 {sample} --out both"))
        .exits(2)
        .says("different random streams");
    resume(&sandbox, "run", sample, "format-1").exits(0).says("are not added to");
    assert_eq!(sandbox.record(sample)["trials_reused"], 0);
    sandbox.ok(&format!("merge {sample}/earlier-1 --out old"));
    assert_eq!(found(&sandbox, "old"), stored("format-1", "estimates.csv"));
}

#[test]
fn counts_of_a_misread_game_are_never_relabelled_or_lost() {
    let sample = "format-1-corrected";
    let sandbox = with_sample(sample);
    let merged = sandbox.run(&format!("merge {sample} --out merged")).exits(0);
    merged
        .says("`ambiguous`, `averages` and `shots` as another game")
        .says("`exploding`, explosions stopped after 20");
    let [then, now] = [stored(sample, "estimates.csv"), found(&sandbox, "merged")];
    ["exploding", "unchanged"].iter().for_each(|name| assert_eq!(of(&then, name), of(&now, name)));
    assert_eq!(of(&now, "shots"), of(&then, "shots")[..2]);
    assert!(of(&now, "averages").is_empty() && now.iter().all(|row| row["verdict"] != "mismatch"));

    let before = sandbox.read(&format!("{sample}/run.tallies"));
    let dice = "dice = { Long = 'd6!>=2cap20', Pool = '5d10!!cap20kh3', Sure = 'd1!cap20' }";
    let keys =
        "metrics = ['win', 'total', 'total_at_least']\nvalues = [30]\nseed = 5\ntrials = 20_500";
    sandbox.write("c.toml", format!("[[experiment]]\ngame = 'dice'\n{dice}\n{keys}"));
    sandbox
        .run(&format!("run c.toml --out {sample}"))
        .exits(0)
        .says("`exploding`")
        .says("another game");
    assert_eq!(sandbox.played(sample), 0);
    assert_eq!(sandbox.read(&format!("{sample}/earlier-1/run.tallies")), before);
}
