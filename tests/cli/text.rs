//! Users' text stays text, wherever it goes.

use crate::support::{Ran, Sandbox, rows};

pub const HOSTILE: &str = r#"trials = 1000
[[experiment]]
name = "<b>&\"\u0007</title></svg><script>document.title='hacked'</script>"
game = "dice"
dice = { "=1+1" = [1, 4], "@a\u001b[2J" = [2, 3], "-x,\"y\"\n" = [0, 5], "<b>&\"" = [-9, 9], "-2.5" = [3] }
metrics = ["win", "profit"]
sweep.count = [1, 2]
"#;

#[test]
fn names_are_not_formulas_but_negative_numbers_stay_numbers() {
    let sandbox = Sandbox::with(HOSTILE);
    let estimates = rows(&sandbox.estimates("out", ""));
    for table in [&estimates, &rows(&sandbox.ok("solve c.toml"))] {
        let subjects: Vec<&str> = table
            .iter()
            .filter(|row| row["metric"] == "profit")
            .map(|row| &*row["subject"])
            .collect();
        assert_eq!(subjects[..5], ["'=1+1", r"'@a\u{1b}[2J", "'-x,\"y\"", "<b>&\"", "-2.5"]);
    }
    assert!(estimates.iter().any(|row| row["error"].starts_with('-')));
    assert!(sandbox.ok("knockout --csv +A=0.5 B=0.5").contains("\n'+A,0.4\n"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::with(HOSTILE);
    sandbox.write("bad.toml", "\"\\u001b[2J\" = 1 # \x1b[2J");
    sandbox.write("set.txt", "a\x1b[2J: 1 6 8\nb\x07: 2 4 9\nc\u{9b}: 3 5 7");
    sandbox.write("ladder.txt", "\x1b b\n|-|\n\x07 d");
    let lines = [
        "run c.toml --out \x1b",
        "converge c.toml --replicates 2",
        "check c.toml",
        "solve c.toml",
        "run bad.toml",
        "run \x1b.toml",
        "run c.toml --trials \x1b[2J",
        "\x1b[2J",
        "knockout \x1b=0.5 0.5",
        "dice show set.txt",
        "dice counter set.txt b\x07",
        "dice counter set.txt --csv",
        "ladder trace ladder.txt",
        "ladder draw --names \x1b,b",
    ];
    for Ran { out, err, .. } in lines.map(|line| sandbox.run(line)) {
        let all = out + &err;
        assert!(
            all.contains("\\u{") && !all.contains(|c: char| c.is_control() && c != '\n'),
            "{all:?}"
        );
    }
}

#[test]
fn markup_in_names_is_escaped() {
    let sandbox = Sandbox::with(HOSTILE);
    sandbox.estimates("out", "");
    for document in [
        sandbox.read("out/report.html"),
        sandbox.ok("ladder draw --svg --paths --names <b>&\",<script>"),
    ] {
        assert!(
            document.contains("&lt;b&gt;&amp;&quot;")
                && !document.contains("<script")
                && !document.contains("<b>&")
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox =
        Sandbox::with("trials = 10\n[[experiment]]\ngame = 'ladder'\nlines = 100\nrungs = 50");
    for line in [
        "solve c.toml",
        "run c.toml",
        "check c.toml",
        "schema",
        "completions zsh",
        "ladder draw --lines 9 --rungs 1e5 --seed 1",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Ran::from(sandbox.command(line).stdout(writer).output().unwrap()).exits(0).err,
            ""
        );
    }
    assert!(sandbox.has("results/c/estimates.csv"));
}

#[test]
fn colour_gives_way_to_no_color() {
    let sandbox = Sandbox::with(HOSTILE);
    let coloured = |no_color| {
        let output = sandbox
            .command("check c.toml")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert!(coloured("") && !coloured("1"));
}
