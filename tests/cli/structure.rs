//! The rules of docs/code.md that Cargo cannot hold.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::in_project;

/// In each crate, a module may import only those before it.
const LAYERS: [(&str, &str); 2] = [
    (
        "crates/core/src",
        "text parallel error limits input number double wide stats simd engine value rows contract study",
    ),
    ("src", "games config estimates store runner odds live cluster cli"),
];

/// A source file without its comments, tests and declarations of modules.
struct Source {
    path: PathBuf,
    code: String,
}

impl Source {
    fn words(&self) -> BTreeSet<&str> {
        words(&self.code).collect()
    }

    fn is_in(&self, module: &str) -> bool {
        self.path.with_extension("").iter().any(|part| part == module)
    }
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The word after each `keyword`.
fn named_after<'a>(code: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    words(code).zip(words(code).skip(1)).filter(move |pair| pair.0 == keyword).map(|pair| pair.1)
}

/// Follows the `mod` declarations from the root of the crate in `folder`, as the compiler does.
fn sources(folder: &str) -> Vec<Source> {
    let root = in_project(folder);
    let (mut found, mut queue) = (Vec::new(), vec![PathBuf::from("lib.rs")]);
    while let Some(path) = queue.pop() {
        let text = fs::read_to_string(root.join(&path)).unwrap();
        assert!(!text.contains("#[path") && !text.contains("include!"), "{path:?} hides a file");
        let mut code = String::new();
        let mut lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        while let Some(line) = lines.next() {
            let module = named_after(line, "mod").next().filter(|_| line.ends_with(';'));
            if line == "#[cfg(test)]" {
                if !lines.next().unwrap().ends_with(';') {
                    lines.find(|line| ["}", "};"].contains(line));
                }
            } else if let Some(module) = module {
                let file = path.with_file_name(module).with_extension("rs");
                let is_file = root.join(&file).exists();
                queue.push(if is_file { file } else { path.with_file_name(module).join("mod.rs") });
            } else {
                code.extend([line, "\n"]);
            }
        }
        found.push(Source { path, code });
    }
    found
}

#[test]
fn imports_run_one_way() {
    for (folder, layers) in LAYERS {
        let rank = |name: &str| layers.split(' ').position(|layer| layer == name);
        for Source { path, code } in &sources(folder)[1..] {
            let top = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
            let own = rank(top).expect(top);
            for import in code.split("crate::").skip(1).filter_map(|rest| words(rest).next()) {
                assert!(rank(import) <= Some(own), "{path:?} imports {import}");
            }
        }
    }
}

#[test]
fn only_the_question_commands_import_a_game() {
    for source in sources("src") {
        let may = ["cli", "games", "odds"].iter().any(|module| source.is_in(module));
        assert!(may || !source.words().contains("oddsworks_games"), "{:?}", source.path);
    }
}

#[test]
fn the_machine_and_the_solver_do_not_depend_on_each_other() {
    for [one, other] in [["machine", "solver"], ["solver", "machine"]] {
        let manifest = fs::read_to_string(in_project(&format!("crates/{one}/Cargo.toml"))).unwrap();
        assert!(!manifest.contains(&format!("oddsworks-{other}")), "{one}");
    }
}

/// The names by which code elsewhere could reach one side: its modules, and the public methods
/// that it adds to types from outside.
fn entrances<'a>(all: &'a [Source], modules: &[&'a str]) -> Vec<&'a str> {
    let side = all.iter().filter(|source| modules.iter().any(|module| source.is_in(module)));
    assert!(side.clone().count() > 10);
    let mut names = modules.to_vec();
    for source in side.clone() {
        let game = source.path.iter().next().unwrap();
        let declares = |name: &str| {
            side.clone().filter(|other| other.path.starts_with(game)).any(|other| {
                ["struct", "enum"]
                    .iter()
                    .any(|kind| named_after(&other.code, kind).any(|own| own == name))
            })
        };
        for block in source.code.split("\nimpl").skip(1) {
            let (header, body) = block.split("\n}").next().unwrap().split_once('{').unwrap();
            if header.contains("crate::") || !words(header).any(declares) {
                let public = body.lines().map(str::trim).filter(|line| line.starts_with("pub"));
                let public = public.filter(|line| !line.starts_with("pub(super)"));
                names.extend(public.flat_map(|line| named_after(line, "fn")));
            }
        }
    }
    names
}

/// Code that both sides use may reach neither, so neither reaches the other through it.
#[test]
fn kernels_and_solvers_cannot_reach_each_other() {
    let all = sources("crates/games/src");
    let sides = [
        (&["kernel"][..], ["Batch", "Kernel", "Generator", "oddsworks_machine"]),
        (&["solver", "puzzles"][..], ["Exact", "Scalar", "Solves", "oddsworks_solver"]),
    ];
    let wiring = ["Rules", "rules", "AnyGame", "GameType", "Setup", "of_value", "study"];
    let mut faults = Vec::new();
    for (modules, contract) in sides {
        let forbidden = [&entrances(&all, modules)[..], &contract, &wiring].concat();
        for source in all[1..].iter().filter(|source| !source.is_in("rules")) {
            // Programs and dice have their witnesses in crates that cannot reach each other.
            let is_shared = !["kernel", "solver", "puzzles"].iter().any(|side| source.is_in(side));
            let is_free =
                is_shared && ["program", "dice", "format_1"].iter().any(|game| source.is_in(game));
            if !is_free && !modules.iter().any(|module| source.is_in(module)) {
                let code = String::from_iter(source.code.split('"').step_by(2));
                let used = forbidden.iter().filter(|&&name| words(&code).any(|word| word == name));
                faults.extend(used.map(|name| format!("{:?} uses {name}", source.path)));
            }
        }
    }
    for source in all.iter().filter(|source| source.is_in("rules")) {
        assert!(!words(&source.code).any(|word| word == "pub"), "{:?} exports", source.path);
        assert_eq!(source.code.matches("\nimpl").count(), 1, "{:?}", source.path);
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
