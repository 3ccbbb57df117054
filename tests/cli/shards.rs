//! `run --shard` and `merge`, and `submit` where there is no Slurm.

use crate::support::{MIXED, Ran, Sandbox};

/// Returns the trials that each shard played.
fn play_shards(sandbox: &Sandbox, count: u64) -> Vec<u64> {
    let play = |index| {
        sandbox.ok(&format!("run c.toml --shard {index}/{count} --out {index}of{count}"));
        assert!(!sandbox.has(&format!("{index}of{count}/estimates.csv")));
        sandbox.played(&format!("{index}of{count}"))
    };
    (1..=count).map(play).collect()
}

#[test]
fn shards_merge_to_the_same_bytes_from_their_folders_alone() {
    let sandbox = Sandbox::with(&format!(
        "{MIXED}[[experiment]]\ngame = 'dice'\ndice_file = 'set.txt'\ntrials = 5"
    ));
    sandbox.write("set.txt", "1 2\n0 3");
    let whole = sandbox.estimates("whole", "");
    assert_eq!(play_shards(&sandbox, 3).iter().sum::<u64>(), sandbox.played("whole"));
    play_shards(&sandbox, 2);
    ["c.toml", "set.txt"]
        .into_iter()
        .for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    for (out, folders) in
        ["3of3 1of3 2of3", "1of3 1of3 2of3 3of3 whole", "2of2 1of3 1of2 3of3", "0"]
            .iter()
            .enumerate()
    {
        sandbox.ok(&format!("merge {folders} --out {out}"));
        assert_eq!(
            (sandbox.read(&format!("{out}/estimates.csv")), sandbox.played(&out.to_string())),
            (whole.clone(), 0)
        );
    }
    sandbox
        .run("merge 2of3 gone --out no")
        .exits(1)
        .says("shards 1/3 and 3/3 are missing")
        .says("no tallies in gone");
    assert!(!sandbox.has("no"));
}

#[test]
fn shards_are_even_for_one_large_experiment_and_for_many_small() {
    for keys in ["trials = 7e6", "trials = 10\nsweep.seed = { from = 1, to = 700 }"] {
        let played = play_shards(
            &Sandbox::with(&format!("[[experiment]]\ngame = 'dice'\nset = 'rowett'\n{keys}")),
            7,
        );
        assert!(played.iter().all(|&trials| trials == played[0]), "{played:?}");
    }
}

#[test]
fn merge_refuses_other_configs_but_not_other_spellings() {
    let sandbox = Sandbox::with(MIXED);
    sandbox.ok("run c.toml --shard 1/2 --out first");
    sandbox.ok("run c.toml --shard 2/2 --out other --seed 9");
    sandbox.run("merge first other --out out").exits(2).says("different configs");
    sandbox.write("copy.toml", format!("# a comment\n{}", MIXED.replace("0.5", "'50%'")));
    sandbox.ok("run copy.toml --shard 2/2 --out second");
    sandbox.ok("merge first second --out out");
}

#[test]
fn a_precision_target_is_refused_with_the_trials_that_meet_it() {
    let sandbox = Sandbox::with("half_width = 0.01\n[[experiment]]\ngame = 'dice'\nset = 'efron'");
    sandbox.run("run c.toml --shard 1/2").exits(2).says("`trials = 9702`");
    let no_slurm = sandbox.command("submit c.toml --shards 2").env("PATH", "").output().unwrap();
    Ran::from(no_slurm).exits(2).says("without sbatch").says("`trials = 9702`");
    assert!(sandbox.estimates("out", "").contains(",9702,"));
}

#[test]
fn without_slurm_submit_shows_commands_that_work() {
    let sandbox = Sandbox::with(MIXED);
    let scripts = sandbox.ok("submit c.toml --shards 3 --dry-run -- --time=5");
    assert!(
        scripts.contains("#SBATCH --array=1-3")
            && scripts.contains("--time=5")
            && !sandbox.has("results")
    );

    let mut command = sandbox.command("submit c.toml --shards 3 --seed 8 --out");
    let refusal = Ran::from(command.arg("it's $HOME").env("PATH", "").output().unwrap())
        .exits(1)
        .says("sbatch is not on the PATH");
    let commands: Vec<String> = refusal
        .err
        .lines()
        .filter_map(|line| Some(format!("\"$0\" {}", line.strip_prefix("  oddsworks ")?)))
        .collect();
    sandbox.shell(&commands.join(" && ")).exits(0);
    assert_eq!(sandbox.read("it's $HOME/estimates.csv"), sandbox.estimates("whole", "--seed 8"));
}
