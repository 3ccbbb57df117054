//! The rules of docs/code.md that the compiler does not know.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::in_project;

/// Each may import only those before it.
const LAYERS: &str = "text parallel error limits input solver stats simd engine contract games study config \
                      store report runner cluster cli";

/// Each source file under `folder`, with its code but for comments and tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| match path.file_stem().unwrap().to_str().unwrap() {
        name if ["tests", "testing", "pinned", "audits", "twin"]
            .iter()
            .any(|end| name.ends_with(end)) =>
        {
            vec![]
        }
        _ if path.is_dir() => sources(&path),
        _ if path.extension().is_none_or(|ending| ending != "rs") => vec![],
        _ => {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            vec![(path.strip_prefix(in_project("src")).unwrap().into(), code)]
        }
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::")
        .skip(1)
        .map(|rest| rest.split(|c: char| !c.is_alphabetic()).next().unwrap())
}

fn names(code: &str, game: &str) -> bool {
    code.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(game))
}

#[test]
fn imports_run_one_way() {
    let rank = |name: &str| LAYERS.split_whitespace().position(|layer| layer == name);
    for (path, code) in sources(&in_project("src")) {
        let top = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        if top != "lib" && top != "main" {
            let own = rank(top).expect(top);
            imports(&code)
                .for_each(|name| assert!(rank(name) <= Some(own), "{path:?} imports {name}"));
        }
    }
}

#[test]
fn only_games_and_their_question_commands_name_a_game() {
    let games = fs::read_dir(in_project("src/games")).unwrap().map(|entry| entry.unwrap().path());
    let games: Vec<String> = games
        .filter(|path| path.is_dir())
        .map(|path| path.file_name().unwrap().display().to_string())
        .collect();
    assert!(games.len() >= 3);
    for (path, code) in sources(&in_project("src")) {
        let is_question =
            |game: &String| path.with_extension("").starts_with(format!("cli/{game}"));
        if !path.starts_with("games")
            && path != Path::new("cli/mod.rs")
            && !games.iter().any(is_question)
        {
            games.iter().for_each(|game| assert!(!names(&code, game), "{path:?} names {game}"));
        }
    }
}

#[test]
fn solvers_import_nothing_that_plays() {
    let all = sources(&in_project("src/games"));
    let solvers = all.iter().filter(|(path, _)| path.to_str().unwrap().contains("solver"));
    assert!(solvers.clone().count() >= 3);
    for (path, code) in solvers {
        imports(code).for_each(|name| {
            assert!(!["simd", "engine"].contains(&name), "{path:?} imports {name}")
        });
    }
}
