//! `submit` against stand-ins for Slurm's programs, for what a small real cluster cannot show.

use std::process::Command;

use crate::support::{MIXED, Ran, Sandbox, wait_until};

/// Notes each call, prints the next of the `answers`, and plays the script if `play` exists.
const SBATCH: &str = r#"#!/bin/sh
echo "sbatch $*${SBATCH_ARRAY_INX+ INX}${SBATCH_WAIT+ WAIT}${SLURM_CPUS_PER_TASK+ CPUS}" | sed 's| --parsable --output=[^ ]*||; s|/[^ ]*/||' >>calls
answer=$(sed -n "$(grep -c ^sbatch calls)p" answers)
[ "$answer" != refuse ] || exit 1
while [ -e hold ]; do sleep 0.01; done
printf "$answer\n"
[ -e play ] || exit 0
for script; do :; done
last=$(sed -n 's/^#SBATCH --array=1-\([0-9]*\).*/\1/p' "$script")
for task in $(seq "${last:-1}"); do SLURM_ARRAY_TASK_ID=$task sh "$script"; done
exit 0
"#;
const SCANCEL: &str = "#!/bin/sh\necho \"scancel $*\" >>calls\n[ ! -e stuck ]\n";
const SCONTROL: &str = "#!/bin/sh\ncat slurm-config 2>/dev/null\n";

fn cluster(config: &str, answers: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(config);
    sandbox.write("answers", answers.join("\n"));
    for (name, script) in [("sbatch", SBATCH), ("scancel", SCANCEL), ("scontrol", SCONTROL)] {
        sandbox.write(&format!("scripts/{name}"), script);
    }
    // A file that this process has open, as another test forks, cannot be run. A copy can.
    sandbox.shell("cp -r scripts bin && chmod +x bin/*").exits(0);
    sandbox
}

fn command(sandbox: &Sandbox, flags: &str) -> Command {
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = sandbox.command(&format!("submit c.toml --out out {flags}"));
    command.env("PATH", path);
    command
}

fn submit(sandbox: &Sandbox, flags: &str) -> Ran {
    command(sandbox, flags).output().unwrap().into()
}

#[test]
fn shards_and_merge_give_the_bytes_of_run_and_keep_a_users_files() {
    let sandbox = cluster(MIXED, &["Welcome\\n2026\\n11", "Welcome\\n2026\\n12"]);
    ["play", "out/report.html"].iter().for_each(|name| sandbox.write(name, "mine"));
    let ran = submit(&sandbox, "--shards 3 --at-once 2 --wait").exits(0).says("report.kept-1.html");
    assert!(ran.out.starts_with("submitted 3 shards as job 11, and their merge as job 12"));
    assert!(sandbox.read("out/slurm/job-1/shards.sh").contains("#SBATCH --array=1-3%2\n"));
    assert_eq!(sandbox.read("out/estimates.csv"), sandbox.estimates("whole", ""));
    assert_eq!(sandbox.read("out/report.kept-1.html"), "mine");
}

#[test]
fn sbatch_is_never_told_to_be_quiet_to_wait_for_the_shards_or_to_change_the_array() {
    let sandbox = cluster(MIXED, &["11", "12"]);
    sandbox.write("play", "");
    let mut command = command(&sandbox, "--shards 3 -- --quiet --wait --arr=1-3%1 -t 5");
    command.env("SLURM_CPUS_PER_TASK", "32");
    let ran = command.env("SBATCH_ARRAY_INX", "0-1").env("SBATCH_WAIT", "1").output().unwrap();
    assert!(Ran::from(ran).exits(0).says("SBATCH_ARRAY_INX is ignored").out.contains("\nok"));
    assert_eq!(
        sandbox.read("calls"),
        "sbatch -t 5 shards.sh\nsbatch -t 5 --dependency=afterany:11 --wait merge.sh\n"
    );
    assert!(sandbox.read("out/slurm/job-1/shards.sh").contains("#SBATCH --array=1-3%1\n"));
}

#[test]
fn an_array_of_other_shards_is_refused_before_anything_is_done() {
    let sandbox = cluster(MIXED, &[]);
    submit(&sandbox, "--shards 3 -- --array=1-2").exits(2).says("--at-once");
    assert!(!sandbox.has("calls") && !sandbox.has("out"));
}

#[test]
fn the_merge_and_a_cancel_go_to_the_cluster_that_took_the_shards() {
    for answer in ["11;far", "Submitted batch job 11 on cluster far"] {
        let sandbox = cluster(MIXED, &[answer, "refuse"]);
        let earlier = sandbox.estimates("out", "--trials 7");
        submit(&sandbox, "--shards 2 -- -M near,far")
            .exits(1)
            .says("job 11 on far, were cancelled");
        assert_eq!(
            sandbox.read("calls"),
            "sbatch --clusters=near,far shards.sh\n\
             sbatch --clusters=far --dependency=afterany:11 merge.sh\n\
             scancel --clusters=far 11\n"
        );
        assert_eq!(sandbox.read("out/estimates.csv"), earlier);
    }
}

#[test]
fn shards_that_cannot_be_cancelled_are_reported_and_play_nothing() {
    for (answers, message) in
        [(["11;far", "refuse"], "`scancel --clusters=far 11`"), (["", ""], "no job id")]
    {
        let sandbox = cluster(MIXED, &answers);
        sandbox.write("stuck", "");
        submit(&sandbox, "--shards 2").exits(1).says(message);
        sandbox.shell("SLURM_ARRAY_TASK_ID=1 sh out/slurm/job-1/shards.sh").exits(1);
        assert!(!sandbox.has("out/shards"));
    }
}

#[test]
fn a_refusal_blames_only_what_can_be_at_fault() {
    let sandbox = cluster(MIXED, &["refuse"; 3]);
    assert!(!submit(&sandbox, "--shards 2").exits(1).err.contains("arguments"));
    submit(&sandbox, "--shards 1001").exits(1).says("MaxArraySize");
    sandbox.write("slurm-config", "MaxArraySize            = 11\n");
    submit(&sandbox, "--shards 11 -- -t5").exits(2).says("--shards 10 or fewer");
}

#[test]
fn a_signal_between_the_two_jobs_does_not_part_them() {
    let sandbox = cluster(MIXED, &["11", "12"]);
    sandbox.write("hold", "");
    let child = command(&sandbox, "--shards 2 --wait").spawn().unwrap();
    wait_until(|| sandbox.has("calls"));
    sandbox.shell(&format!("kill -TERM {} && rm hold", child.id())).exits(0);
    Ran::from(child.wait_with_output().unwrap()).exits(130).says("the jobs go on");
    assert!(sandbox.read("calls").ends_with("merge.sh\n"));
}

/// Fixed trials, a pilot of one round, a pilot that doubles, and a target that its cap cuts short.
const TARGETS: &str = "\
    [[experiment]]\nname = 'fixed'\ngame = 'dice'\nset = 'efron'\ntrials = 250_003\n\
    [[experiment]]\nname = 'absolute'\ngame = 'dice'\nset = 'rowett'\nsweep.half_width = [0.004, 0.002]\n\
    [[experiment]]\nname = 'rare'\ngame = 'knockout'\nplayers = [0.9, 0.05]\nrelative_error = 0.05\ntrials = 1e9\n\
    [[experiment]]\nname = 'capped'\ngame = 'dice'\nset = 'miwin'\nhalf_width = 1e-4\ntrials = 50_001\n";

fn played_by_shards(sandbox: &Sandbox, count: u64) -> u64 {
    (1..=count).map(|shard| sandbox.played(&format!("out/shards/{shard}"))).sum()
}

#[test]
fn precision_targets_at_any_stage_take_one_submission() {
    let sandbox = cluster(TARGETS, &["1", "2", "3", "4"]);
    sandbox.write("play", "");
    sandbox.run("run c.toml --out whole").exits(4);
    submit(&sandbox, "--shards 3 --dry-run").exits(0);
    assert!(!sandbox.has("out"));
    assert!(submit(&sandbox, "--shards 3 --wait").exits(4).out.contains("trials for the pilot"));
    assert_eq!(sandbox.read("out/estimates.csv"), sandbox.read("whole/estimates.csv"));
    assert!(played_by_shards(&sandbox, 3) > sandbox.played("whole") / 2);
    let shards = "out/shards/1 out/shards/2 out/shards/3";
    sandbox.run(&format!("merge {shards} --out no")).exits(1).says("their pilot is missing");

    submit(&sandbox, "--shards 2 --wait").exits(4);
    assert_eq!(played_by_shards(&sandbox, 2), 0);
}

#[test]
fn a_further_look_is_announced_and_played_by_the_next_submission() {
    // Among this many seeds, some pilot misleads.
    let config = "half_width = 0.01\n[[experiment]]\ngame = 'knockout'\nplayers = [0.9, 0.2]\n\
        metrics = ['win']\nsweep.seed = { from = 1, to = 1500 }";
    let sandbox = cluster(config, &["1", "2", "3", "4", "5", "6"]);
    sandbox.write("play", "");
    submit(&sandbox, "--shards 3 --wait").exits(1).says("a further look is needed");
    assert!(!sandbox.has("out/estimates.csv"));
    let first_looks = played_by_shards(&sandbox, 3);
    let is_last_look = |_| {
        let ran = submit(&sandbox, "--shards 2 --wait");
        assert!((1..first_looks / 10).contains(&played_by_shards(&sandbox, 2)));
        ran.status == Some(0)
    };
    assert!((2..=3).any(is_last_look));
    assert_eq!(sandbox.read("out/estimates.csv"), sandbox.estimates("whole", ""));
}

/// Submits `config` until no further look is needed, and returns how often that was.
fn submit_to_the_end(config: &str, csv: &str) -> usize {
    let sandbox = cluster(config, &["1"; 60]);
    sandbox.write("play", "");
    let is_done = |_: &usize| {
        let ran = submit(&sandbox, "--shards 2 --wait");
        ran.status == Some(0) || ran.exits(1).says("a further look is needed").status.is_none()
    };
    let submissions = (1..30).find(is_done).unwrap();
    sandbox.estimates("whole", "");
    assert_eq!(sandbox.read(&format!("out/{csv}")), sandbox.read(&format!("whole/{csv}")));
    submissions
}

#[test]
fn a_choice_takes_a_submission_for_each_look() {
    let config = format!("{}choose = 'highest'\nwithin = 0.002", crate::choices::SKILLS);
    assert!(submit_to_the_end(&config, "estimates.csv") > 1);
}

#[test]
fn a_search_takes_a_submission_for_each_of_its_last_rounds() {
    assert!((3..12).contains(&submit_to_the_end(crate::searches::EVEN, "solutions.csv")));
}

#[test]
fn an_interrupted_pilot_is_kept_and_nothing_is_queued() {
    let config = "relative_error = 0.01\ntrials = 1e15\n[[experiment]]\ngame = 'knockout'\nplayers = [0.5, 1e-13]";
    let sandbox = cluster(config, &[]);
    let child = command(&sandbox, "--shards 2 --threads 1").spawn().unwrap();
    wait_until(|| sandbox.has("out/run.tallies"));
    sandbox.shell(&format!("kill -TERM {}", child.id())).exits(0);
    Ran::from(child.wait_with_output().unwrap()).exits(130).says("played and kept in out");
    assert!(!sandbox.has("calls"));
}
