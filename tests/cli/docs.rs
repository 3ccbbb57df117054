//! The examples in the README and docs/ run, and print what they show.
//!
//! In a `console` block, `$ ` starts a shell command and `...` stands for any lines. A `toml` block
//! must be a config that runs. A `toml` or `text` block that starts with `# NAME` is saved as that
//! file, for the commands after it.

use std::fs;

use crate::support::{Sandbox, in_project};

/// Returns how many examples the page has.
fn run_examples(page: &str) -> usize {
    let sandbox = Sandbox::new();
    let mut examples = 0;
    sandbox.copy_configs("configs");
    for (language, block) in
        page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if let Some((name, contents)) = block
            .strip_prefix("# ")
            .and_then(|rest| rest.split_once('\n'))
            .filter(|_| language != "sh")
        {
            sandbox.write(name, contents);
        }
        if language == "toml" {
            sandbox.write("example.toml", block);
            sandbox.ok("run example.toml --quiet");
            examples += 1;
        }
        for example in format!("\n{block}").split("\n$ ").skip(1).filter(|_| language == "console")
        {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let ran =
                sandbox.shell(&format!("oddsworks() {{ \"$0\" \"$@\"; }}; exec 2>&1; {command}"));
            assert_eq!(
                ran.status == Some(0),
                !shown.starts_with("error"),
                "{command}\n{}",
                ran.out
            );
            snapbox::assert_data_eq!(ran.out.trim_end(), shown.trim_end());
            examples += 1;
        }
    }
    examples
}

#[test]
fn every_example_prints_what_it_shows() {
    let pages = fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([in_project("README.md")]);
    assert!(pages.map(|path| run_examples(&fs::read_to_string(path).unwrap())).sum::<usize>() > 20);
}
