//! The JSON Schema accepts what the program accepts, and refuses what it can tell is wrong.

use std::fs;

use crate::support::{Sandbox, in_project};

/// Whether the schema, and the program, accept each config.
fn judge(configs: impl IntoIterator<Item = String>) -> Vec<(bool, bool, String)> {
    let sandbox = Sandbox::new();
    sandbox.copy_configs(".");
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    compiler
        .add_resource("urn:schema", serde_json::from_str(&sandbox.ok("schema")).unwrap())
        .unwrap();
    let schema = compiler.compile("urn:schema", &mut schemas).unwrap();
    let judge_one = |config: String| {
        sandbox.write("c.toml", &config);
        let fits = schemas.validate(&toml::from_str(&config).unwrap(), schema).is_ok();
        (fits, sandbox.run("check c.toml").status == Some(0), config)
    };
    configs.into_iter().map(judge_one).collect()
}

fn experiment(keys: &str) -> String {
    format!("[[experiment]]\n{}", keys.replace("; ", "\n"))
}

#[test]
fn both_accept_the_shipped_configs_and_every_spelling() {
    let paths = fs::read_dir(in_project("configs")).unwrap().map(|entry| entry.unwrap().path());
    let shipped = paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "toml"))
        .map(|path| fs::read_to_string(path).unwrap());
    let spellings = [
        "game = 'Knockout'; players = ['45%', '9/20']; metrics = 'win'; trials = '1e6'",
        "GAME = 'dice'; Set = 'GRIME'; count = { A = '2' }; metrics = ['Profit']; trials = 1e5",
        "game = 'ladder'; lines = 3; rows = 2; sweep.density = ['Uniform', 0.3]; sweep.seed = { FROM = 1, to = '2' }",
        "game = 'knockout'; players = { Ana = 0.5, Bo = 0.4 }; sweep.'players.Ana' = [0.1]; sweep.rebounds.Bo = [1]",
        "game = 'ladder'; cases = [{ case = 'small', lines = 4, rungs = 16 }]; sweep.trials = { from = 1, to = 9, times = 3 }",
        "game = 'dice'; set = 'efron'; cases = { count.A = 2, 'count.B' = 3 }",
        "game = 'dice'; set = 'efron'; metrics = 'profit_at_least'; values = { from = -1, to = 1 }",
        "game = 'dice'; set = 'efron'; metrics = 'profit'; half_width = 2; focus = [{ subject = 'A' }]",
        "game = 'ladder'; lines = 3; rungs = 2; focus.target = 1; relative_error = '1%'; trials = 9; simultaneous = true",
        "game = 'ladder'; lines = 3; sweep.rungs = [2, 4]; baseline.rungs = 2",
        "game = 'ladder'; lines = 3; sweep.rungs = [2, 4]; metrics = 'home'; choose = 'Lowest'; within = '1%'",
        "game = 'ladder'; lines = 3; metrics = 'home'; seek = { key = 'rungs', from = 1, to = 9, value = 1.2 }",
        "game = 'dice'; set = 'efron'; metrics = 'total_quantile'; quantiles = ['10%', 0.9]",
    ];
    let single = "[experiment]\ngame = 'dice'\nset = 'efron'".to_owned();
    let others = spellings.map(experiment).into_iter().chain([single, Sandbox::new().ok("init")]);
    for (fits, is_accepted, config) in judge(shipped.chain(others)) {
        assert!(fits && is_accepted, "schema {fits}, program {is_accepted}:\n{config}");
    }
}

#[test]
fn both_refuse_wrong_keys_and_values() {
    let wrong = [
        "set = 'efron'",
        "game = 'chess'",
        "game = 'dice'; set = 'efron'; lines = 3",
        "game = 'dice'; set = 'efron'; metrics = ['end']",
        "game = 'dice'; set = 'efron'; count = 0",
        "game = 'dice'; set = 'efron'; trials = 'many'",
        "game = 'dice'; set = 'efron'; sweep.rolls = { from = 1 }",
        "game = 'dice'; set = 'efron'; cases = [{ 'count.A' = 1.5 }]",
        "game = 'knockout'; players = [0.5, 45]",
        "game = 'knockout'; players = [0.5, 0.5]; focus = { player = 'A' }",
    ];
    for (fits, is_accepted, config) in
        judge(wrong.map(experiment).into_iter().chain(["seed = 1".into()]))
    {
        assert!(!fits && !is_accepted, "schema {fits}, program {is_accepted}:\n{config}");
    }
}

#[test]
fn it_is_small_enough_for_an_editor() {
    assert!(Sandbox::new().ok("schema").len() < 100_000);
}
