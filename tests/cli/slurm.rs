//! `submit` against a real cluster: `.ci/with-slurm cargo test --test cli -- --ignored slurm`.

use std::process::{Child, Command};

use crate::support::{MIXED, Ran, Sandbox, wait_until};

/// Runs one of Slurm's tools, which must succeed.
fn slurm(line: &str) -> String {
    let mut words = line.split(' ');
    Ran::from(Command::new(words.next().unwrap()).args(words).output().unwrap()).exits(0).out
}

fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

/// The array job that a test submitted under `name`.
fn array_id(name: &str) -> String {
    slurm(&format!("squeue -h -n {name} -o %F"))
        .lines()
        .min_by_key(|id| id.parse::<u64>().unwrap())
        .unwrap()
        .into()
}

#[test]
#[ignore = "needs Slurm"]
fn odd_paths_stay_text_and_later_edits_do_no_harm() {
    let config = format!("{MIXED}[[experiment]]\ngame = 'knockout'\nplayers_file = 'team.csv'");
    let sandbox = Sandbox::with(&config);
    let out = "it's \"100%j\" $(touch hacked) `touch hacked`";
    sandbox.write("team.csv", "name,skill\nAna,0.5\nBo,0.4");
    let whole = sandbox.estimates("whole", "");
    let submit = |flags: &[&str]| {
        finish(
            sandbox.command("submit c.toml --shards 3 --out").arg(out).args(flags).spawn().unwrap(),
        )
    };

    submit(&["--", "--job-name=odd", "--begin=now+2"]).exits(0);
    ["c.toml", "team.csv"].iter().for_each(|name| sandbox.write(name, "edited"));
    wait_until(|| slurm("squeue -h -n odd").is_empty());
    assert_eq!(sandbox.read(&format!("{out}/estimates.csv")), whole);
    assert_eq!(sandbox.record(&format!("{out}/shards/2"))["threads"], 1);
    assert!(!sandbox.has("hacked"));

    sandbox.write("team.csv", "name,skill\nAna,0.5\nBo,0.4");
    sandbox.write("c.toml", format!("{config}\ntrials = 550_000"));
    submit(&["--", "--no-such-flag"]).exits(1).says("sbatch did not accept");
    assert_eq!(sandbox.read(&format!("{out}/estimates.csv")), whole);
    assert!(submit(&["--wait"]).exits(0).out.contains("agree with their exact values"));
    assert_eq!(sandbox.read(&format!("{out}/estimates.csv")), sandbox.estimates("whole", ""));
    // The new trials, and again the block that 250,003 cut short.
    assert_eq!(
        (1..=3).map(|shard| sandbox.played(&format!("{out}/shards/{shard}"))).sum::<u64>(),
        350_000
    );
}

/// A config whose shards each play for about five seconds, and the trials in each.
fn long_config(sandbox: &Sandbox) -> u64 {
    sandbox.write("c.toml", "[[experiment]]\ngame = 'dice'\nset = 'rowett'");
    sandbox.estimates("timed", "--trials 2e8 --threads 1");
    let each = (1e9 / sandbox.record("timed")["timings"]["seconds"].as_f64().unwrap()) as u64
        / 100_000
        * 100_000;
    sandbox.write("c.toml", format!("trials = {}\n{}", 2 * each, sandbox.read("c.toml")));
    each
}

#[test]
#[ignore = "needs Slurm"]
fn a_requeued_task_resumes_and_a_killed_one_is_named_and_made_up_for() {
    let sandbox = Sandbox::new();
    let each = long_config(&sandbox);
    let waiting = sandbox.start("submit c.toml --shards 2 --out out --wait -- --job-name=killed");
    wait_until(|| {
        sandbox.has("out/shards/1/run.tallies") && sandbox.has("out/shards/2/run.tallies")
    });
    let array = array_id("killed");
    slurm(&format!("scancel --signal=KILL --batch {array}_2"));
    slurm(&format!("scontrol requeue {array}_1"));
    // Slurm would hold the requeued task for two minutes.
    wait_until(|| slurm(&format!("squeue -h -j {array}_1 -o %T")).trim() == "PENDING");
    // A node refuses to start a job in the second in which it was stopped.
    std::thread::sleep(std::time::Duration::from_secs(2));
    slurm(&format!("scontrol update JobId={array}_1 StartTime=now"));

    finish(waiting).exits(1).says("shard 2/2 is missing or unfinished");
    assert!(!sandbox.has("out/estimates.csv") && sandbox.played("out/shards/1") < each);

    sandbox.ok("submit c.toml --shards 2 --out out --wait");
    assert!(sandbox.played("out/shards/1") + sandbox.played("out/shards/2") < each);
    assert_eq!(sandbox.read("out/estimates.csv"), sandbox.estimates("whole", ""));
}

#[test]
#[ignore = "needs Slurm"]
fn waiting_ends_in_failure_when_the_jobs_are_cancelled() {
    let sandbox = Sandbox::with(MIXED);
    let waiting =
        sandbox.start("submit c.toml --shards 2 --out out --wait -- --job-name=cancelled --hold");
    wait_until(|| slurm("squeue -h -r -n cancelled").lines().count() == 3);
    slurm("scancel -n cancelled");
    finish(waiting).exits(1).says("ended without merging");
}

#[test]
#[ignore = "needs Slurm"]
fn nothing_that_sbatch_is_told_parts_the_shards_from_their_merge() {
    let sandbox = Sandbox::with(MIXED);
    let whole = sandbox.estimates("whole", "");
    let mut submit =
        sandbox.command("submit c.toml --shards 3 --out out -- -HQ --arr=%1 --wait -Jtold");
    let waiting = submit.env("SBATCH_ARRAY_INX", "7-8").env("SBATCH_WAIT", "1").spawn().unwrap();
    wait_until(|| slurm("squeue -h -n told").lines().count() == 2);
    let array = array_id("told");
    let queue = slurm("squeue -h -n told -S i -o %K,%E");
    assert_eq!(queue, format!("1-3%1,(null)\nN/A,afterany:{array}_*(unfulfilled)\n"));
    slurm("scontrol release jobname=told");
    finish(waiting).exits(0);
    assert_eq!(sandbox.read("out/estimates.csv"), whole);
}

#[test]
#[ignore = "needs Slurm"]
fn a_refused_array_is_explained_and_leaves_nothing_queued() {
    let sandbox = Sandbox::with(MIXED);
    let submit = |flags: &str| sandbox.run(&format!("submit c.toml --out out {flags} -Jrefused"));
    submit("--shards 1001 --").exits(2).says("MaxArraySize of 1001 allows 1,000 shards");
    submit("--shards 2 -- -p nowhere").exits(1).says("check the arguments");
    assert_eq!(slurm("squeue -h -n refused"), "");
}

#[test]
#[ignore = "needs Slurm"]
fn a_precision_target_ends_in_the_bytes_of_run() {
    let sandbox = Sandbox::with(&MIXED.replace("trials = 250_003", "half_width = 0.002"));
    sandbox.ok("submit c.toml --shards 2 --at-once 1 --out out --wait");
    assert_eq!(sandbox.read("out/estimates.csv"), sandbox.estimates("whole", ""));
}
