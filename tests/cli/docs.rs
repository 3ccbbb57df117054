//! The examples in the README and docs/ run, and show what they print.
//! `TRYCMD=overwrite cargo test --test cli docs` rewrites their output.

use std::fs;

use crate::support::{Sandbox, in_project};

#[test]
fn console_examples_print_what_they_show() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[test]
fn every_toml_example_is_a_valid_config() {
    let pages = fs::read_dir(in_project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([in_project("README.md")]);
    let pages: String = pages
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let examples: Vec<&str> =
        pages.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() > 3);
    for example in examples {
        Sandbox::with(example).ok("run c.toml --trials 1e7 --quiet");
    }
}
