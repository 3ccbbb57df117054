//! Stored tallies: adding to them, surviving signals and full disks, and refusing damage.

use std::fs;

use crate::support::{MIXED, Sandbox};

#[test]
fn only_what_is_new_is_played() {
    let base = MIXED.replace("250_003", "200_000");
    let sandbox = Sandbox::with(&base);
    sandbox.estimates("out", "");
    let extra = format!("{base}[[experiment]]\ngame = 'dice'\nset = 'efron'");
    for (config, played) in [
        (base.clone(), 0),
        (base.replace("200_000", "500_000"), 4 * 300_000),
        (base.clone(), 0),
        (base.replace("200_000", "100_000"), 4 * 100_000),
        (extra, 200_000),
        (
            format!("confidence = 0.8\n{base}")
                .replace("'k'", "'renamed'")
                .replace("[0.3, 0.5, 0.6]", "{ X = 0.3, Y = '50%', Z = '3/5' }"),
            0,
        ),
        (base.replace("rungs = 9", "rungs = 8"), 200_000),
        (base.replace("seed = 3", "seed = 4"), 4 * 200_000),
    ] {
        sandbox.write("c.toml", &config);
        assert_eq!(sandbox.estimates("out", ""), sandbox.estimates("clean", "--fresh"));
        assert_eq!(sandbox.played("out"), played, "{config}");
        assert_eq!(sandbox.record("clean")["trials_reused"], 0);
    }
    assert!(sandbox.ok("run c.toml --out out").contains("reused 800,000"));
}

#[test]
fn a_tighter_target_builds_on_a_looser_one() {
    let config = |half_width| {
        format!("half_width = {half_width}\n[[experiment]]\ngame = 'dice'\nset = 'rowett'")
    };
    let sandbox = Sandbox::with(&config(0.001));
    sandbox.estimates("out", "");
    sandbox.write("c.toml", config(0.0005));
    assert_eq!(sandbox.estimates("out", ""), sandbox.estimates("clean", ""));
    assert!(sandbox.played("out") <= sandbox.played("clean") - 900_000);
}

#[test]
fn a_block_that_outlasts_the_saving_interval_is_announced() {
    use std::io::{BufRead, BufReader};
    let warning = "stopping or killing the run can lose";
    let sandbox = Sandbox::with(MIXED);
    for command in ["check", "run"] {
        assert!(!sandbox.run(&format!("{command} c.toml")).exits(0).err.contains(warning));
    }
    let dice: Vec<String> = (1..=30).map(|die| format!("[0, {die}, 1000, 77777]")).collect();
    let keys = format!("dice = [{}]\ncount = 1000\nrolls = 10000", dice.join(", "));
    sandbox.write("c.toml", format!("exact = false\n[[experiment]]\ngame = 'dice'\n{keys}"));
    sandbox.run("check c.toml").exits(0).says("a block of 1,000 trials").says(warning);

    let mut child = sandbox.start("run c.toml --threads 1 --quiet");
    let first = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().unwrap().contains(warning));
}

#[test]
fn tallies_do_not_grow_with_trials() {
    let sandbox = Sandbox::with(MIXED);
    let lines = ["1e5", "1e7"].map(|trials| {
        sandbox.estimates(trials, &format!("--trials {trials}"));
        sandbox.read(&format!("{trials}/run.tallies")).lines().count()
    });
    assert_eq!(lines[0], lines[1]);
}

#[test]
fn damaged_tallies_stop_merge_and_are_set_aside_by_run() {
    let sandbox = Sandbox::with(MIXED);
    let expected = sandbox.estimates("out", "");
    let whole = fs::read(sandbox.path("out/run.tallies")).unwrap();
    let mut changed = whole.clone();
    changed[whole.len() * 3 / 4] ^= 1;
    for (number, damaged) in (1..).zip([&whole[..whole.len() / 2], &[], &changed]) {
        sandbox.write("out/run.tallies", damaged);
        sandbox.run("merge out --out merged").exits(1).says("out/run.tallies is damaged");
        sandbox.run("run c.toml --out out").exits(0).says("out/run.tallies is damaged");
        assert_eq!(
            (sandbox.read("out/estimates.csv"), sandbox.played("out")),
            (expected.clone(), 4 * 250_003)
        );
        assert_eq!(
            fs::read(sandbox.path(&format!("out/damaged-{number}/run.tallies"))).unwrap(),
            damaged
        );
    }
}

/// Counts that are wrong but well formed are what a biased kernel would leave.
#[test]
fn biased_counts_give_status_3_and_reports_that_say_so() {
    use sha2::{Digest, Sha256};
    let sandbox =
        Sandbox::with("trials = 10_000\n[[experiment]]\ngame = 'knockout'\nplayers = [0.5, 0.5]");
    sandbox.estimates("out", "");
    let tallies = sandbox.read("out/run.tallies");
    let body = format!("{}[4400,5600]}}}}\n", &tallies[..tallies.rfind('[').unwrap()]);
    let checksum: String = Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
    sandbox.write("out/run.tallies", format!("{body}sha256 {checksum}\n"));

    let ran =
        sandbox.run("run c.toml --out out").exits(3).says("estimated at 0.44, but is exactly 0.4");
    assert!(ran.out.lines().last().unwrap().starts_with("mismatch"));
    assert_eq!(sandbox.read("out/estimates.csv").matches(",mismatch,").count(), 2);
    let page = sandbox.read("out/report.html");
    assert!(page.contains("<b>mismatch</b>") && page.contains("<tr class=\"mismatch\">"));
}

#[test]
fn tallies_of_a_newer_format_are_left_untouched() {
    let sandbox = Sandbox::with(MIXED);
    let newer = "oddsworks tallies 99\nwho knows";
    sandbox.write("out/run.tallies", newer);
    for line in ["run c.toml --out out", "run c.toml --out out --fresh", "merge out --out merged"] {
        sandbox.run(line).exits(1).says("format 99, newer");
        assert_eq!(sandbox.read("out/run.tallies"), newer);
    }
}

#[test]
fn other_files_are_left_alone_and_an_unwritable_folder_is_found_first() {
    let sandbox = Sandbox::with(MIXED);
    let theirs = ["out/notes.txt", "out/estimates.csv.tmp", "out/old.tallies"];
    theirs.iter().for_each(|name| sandbox.write(name, "mine"));
    sandbox.estimates("out", "--fresh");
    assert!(theirs.iter().all(|name| sandbox.read(name) == "mine"));
    sandbox
        .run("run c.toml --trials 1e15 --out out/notes.txt/below")
        .exits(1)
        .says("cannot write to the folder");
}

#[cfg(unix)]
mod signals {
    use std::process::{Child, Command};
    use std::time::Instant;

    use crate::support::{MIXED, Ran, Sandbox, wait_until};

    fn send(signal: &str, child: Child) -> Ran {
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// The end of the stored range that starts at trial 0.
    fn saved_trials(sandbox: &Sandbox) -> u64 {
        let tallies = std::fs::read_to_string(sandbox.path("out/run.tallies")).unwrap_or_default();
        let pieces =
            tallies.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        pieces
            .filter(|piece| piece["from"] == 0)
            .filter_map(|piece| piece["to"].as_u64())
            .max()
            .unwrap_or(0)
    }

    #[test]
    fn a_stopped_run_keeps_its_work_and_holds_its_folder_until_then() {
        for (signal, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
            let sandbox = Sandbox::with("[[experiment]]\ngame = 'dice'\nset = 'rowett'");
            let earlier = sandbox.estimates("out", "--seed 1 --trials 7");
            let child = sandbox.start("run c.toml --out out --trials 1e15 --threads 2");
            wait_until(|| saved_trials(&sandbox) > 7);
            sandbox.run("run c.toml --out out").exits(1).says("in use");
            assert_eq!(send(signal, child).status, status);
            assert!(
                !sandbox.has("out/estimates.csv")
                    && !sandbox.has("out/run.json")
                    && !sandbox.has("out/report.html")
            );
            assert_eq!(sandbox.read("out/oddsworks-previous-estimates.csv"), earlier);

            let flags = format!("--trials {}", saved_trials(&sandbox) + 100_001);
            assert_eq!(sandbox.estimates("out", &flags), sandbox.estimates("clean", &flags));
            assert!(sandbox.played("out") <= 100_001);
        }
    }

    #[test]
    fn being_stopped_at_any_moment_changes_no_byte() {
        for (command, csv) in [
            ("run c.toml --trials 2e6", "estimates.csv"),
            ("converge c.toml --trials 2e4", "convergence.csv"),
        ] {
            let sandbox = Sandbox::with(MIXED);
            let start = Instant::now();
            sandbox.ok(&format!("{command} --out clean"));
            let whole = start.elapsed();
            let expected = sandbox.read(&format!("clean/{csv}"));
            for moment in 0..24 {
                let out = format!("out-{}", moment % 3);
                let child = sandbox.start(&format!("{command} --out {out} --threads 3"));
                std::thread::sleep(whole * moment / 20);
                send(if moment % 4 == 1 { "TERM" } else { "KILL" }, child);
                assert!(
                    !sandbox.has(&format!("{out}/{csv}"))
                        || sandbox.read(&format!("{out}/{csv}")) == expected
                );
            }
            for out in ["out-0", "out-1", "out-2"] {
                assert_eq!(sandbox.run(&format!("{command} --out {out}")).exits(0).err, "");
                assert_eq!(sandbox.read(&format!("{out}/{csv}")), expected);
            }
        }
    }

    /// A limit on file size fails writes as a full disk does: at once, at the tallies, or at a report.
    #[test]
    fn a_full_disk_leaves_earlier_files_whole() {
        let sandbox = Sandbox::with(MIXED);
        sandbox.estimates("out", "");
        let reports = || {
            ["estimates.csv", "report.html", "run.json"]
                .map(|name| sandbox.read(&format!("out/{name}")))
        };
        let earlier = reports();
        for blocks in [0, 1, 24] {
            sandbox
                .shell(&format!("ulimit -f {blocks}; \"$0\" run c.toml --out out --trials 300000"))
                .exits(1)
                .says("cannot write");
            assert_eq!(reports(), earlier);
        }
        assert_eq!(sandbox.estimates("out", ""), earlier[0]);
        assert_eq!(sandbox.played("out"), 0);
    }
}
