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
fn classics() {
    regenerate("run", "classics", "estimates.csv");
}

#[test]
fn studies() {
    regenerate("converge", "convergence", "convergence.csv");
    for name in ["knockout-position", "dice-cycles", "ladder-fairness"] {
        regenerate("run", name, "estimates.csv");
    }
}
