//! The CSVs under results/ are what their configs give.

use std::fs;

use crate::support::{Ran, Sandbox, in_project};

#[track_caller]
fn regenerate(command: &str, name: &str, csv: &str) {
    let sandbox = Sandbox::new();
    let config = in_project(&format!("configs/{name}.toml"));
    Ran::from(sandbox.command(command).arg(config).output().unwrap()).exits(0);
    let file = format!("results/{name}/{csv}");
    assert!(
        sandbox.read(&file) == fs::read_to_string(in_project(&file)).unwrap(),
        "{file} is out of date"
    );
}

#[test]
fn every_config_gives_its_stored_csv() {
    for config in fs::read_dir(in_project("configs")).unwrap().map(|entry| entry.unwrap().path()) {
        if config.extension().is_none_or(|ending| ending != "toml") {
            continue;
        }
        match config.file_stem().unwrap().to_str().unwrap() {
            name if name.ends_with("convergence") => {
                regenerate("converge", name, "convergence.csv")
            }
            name => regenerate("run", name, "estimates.csv"),
        }
    }
}
