//! Files in the output folder that the program did not write, and two commands in one folder.

use std::fs;

use crate::support::{Sandbox, rows};

const CONFIG: &str = "trials = 1000\n[[experiment]]\ngame = 'knockout'\nplayers = [0.3, 0.5]\n";
const REPORTS: [&str; 3] = ["estimates.csv", "report.html", "run.json"];

fn kept(name: &str, number: u32) -> String {
    name.replace('.', &format!(".kept-{number}."))
}

#[track_caller]
fn quietly(sandbox: &Sandbox, line: &str) {
    assert_eq!(sandbox.run(line).exits(0).err, "");
}

fn visible_files(sandbox: &Sandbox) -> String {
    let entries = fs::read_dir(sandbox.path("out")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names.join(" ")
}

#[test]
fn every_command_keeps_a_file_that_has_a_reports_name() {
    for (command, names) in [
        ("run c.toml", &REPORTS[..]),
        ("merge whole", &REPORTS),
        ("converge c.toml", &["convergence.csv", "report.html", "run.json"]),
        ("run c.toml --shard 1/2", &["run.json"]),
    ] {
        let sandbox = Sandbox::with(CONFIG);
        sandbox.estimates("whole", "");
        let line = format!("{command} --out out --quiet");
        for (number, text) in [(1, "mine"), (2, "")] {
            names.iter().for_each(|name| sandbox.write(&format!("out/{name}"), text));
            let ran = sandbox.run(&line).exits(0);
            for name in names {
                assert!(ran.err.contains(&kept(name, number)), "{}", ran.err);
                assert_eq!(sandbox.read(&format!("out/{}", kept(name, number))), text);
                assert_ne!(sandbox.read(&format!("out/{name}")), text);
            }
            quietly(&sandbox, &line);
        }
    }
}

#[test]
fn an_edited_report_is_kept() {
    for name in REPORTS {
        let sandbox = Sandbox::with(CONFIG);
        sandbox.estimates("out", "");
        let edited = sandbox.read(&format!("out/{name}")).replacen("knockout", "knock-out", 1);
        sandbox.write(&format!("out/{name}"), &edited);
        let ran = sandbox.run("run c.toml --out out").exits(0);
        assert_eq!(ran.err.lines().count(), 1, "{}", ran.err);
        assert_eq!(sandbox.read(&format!("out/{}", kept(name, 1))), edited);
    }
}

#[test]
fn names_that_are_only_sometimes_needed_are_freed_only_then() {
    let sandbox = Sandbox::with(CONFIG);
    let names = ["oddsworks-previous-estimates.csv", "estimates.html"];
    names.iter().for_each(|name| sandbox.write(&format!("out/{name}"), "mine"));
    quietly(&sandbox, "run c.toml --out out");
    for (name, command) in names.into_iter().zip(["run", "converge"]) {
        assert_eq!(sandbox.read(&format!("out/{name}")), "mine");
        sandbox.run(&format!("{command} c.toml --out out")).exits(0).says(name);
        assert_eq!(sandbox.read(&format!("out/{}", kept(name, 1))), "mine");
    }
}

#[cfg(unix)]
#[test]
fn links_are_kept_and_nothing_is_written_through_them() {
    let sandbox = Sandbox::with(CONFIG);
    let expected = sandbox.estimates("other", "");
    sandbox.write("notes", "mine");
    fs::create_dir(sandbox.path("out")).unwrap();
    let link = |name: &str, target| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    let links = [
        ("out/estimates.csv", "../other/estimates.csv"),
        ("out/run.tallies", "../other/run.tallies"),
        ("out/report.html", "../notes"),
        ("out/run.json", "nowhere"),
    ];
    links.iter().for_each(|&(name, target)| link(name, target));
    link("out/.oddsworks-partial-run.tallies", "../notes");
    sandbox.estimates("out", "--trials 2000");
    for (name, target) in links {
        assert_eq!(fs::read_link(sandbox.path(&kept(name, 1))).unwrap().to_str(), Some(target));
    }
    assert_eq!(sandbox.read("notes"), "mine");
    assert_eq!(sandbox.read("other/estimates.csv"), expected);
}

#[test]
fn a_run_whose_output_would_land_on_its_input_is_refused() {
    let sandbox = Sandbox::new();
    let roster = "name,skill\nAna,0.5\nBo,0.4";
    let with_roster = CONFIG.replace("players = [0.3, 0.5]", "players_file = 'estimates.csv'");
    sandbox.write("c.toml", with_roster);
    sandbox.write("run.json", CONFIG);
    sandbox.write("estimates.csv", roster);
    sandbox.run("run c.toml --out .").exits(2).says("estimates.csv is an input");
    sandbox.run("converge run.json --out .").exits(2).says("run.json is an input");
    assert_eq!([sandbox.read("estimates.csv"), sandbox.read("run.json")], [roster, CONFIG]);
    quietly(&sandbox, "converge c.toml --out elsewhere");
}

#[test]
fn an_edit_is_kept_in_a_copy_that_lacks_the_checksums() {
    let sandbox = Sandbox::with(CONFIG);
    sandbox.estimates("out", "");
    fs::remove_file(sandbox.path("out/.oddsworks-written")).unwrap();
    let edited = sandbox.read("out/estimates.csv").replacen("win", "won", 1);
    sandbox.write("out/estimates.csv", &edited);
    sandbox.run("run c.toml --out out").exits(0).says("estimates.kept-1.csv");
    assert_eq!(sandbox.read("out/estimates.kept-1.csv"), edited);
}

#[test]
fn a_csv_on_its_own_is_replaced_only_by_its_own_bytes() {
    let sandbox = Sandbox::with(CONFIG);
    let csv = sandbox.estimates("whole", "");
    ["same", "other"].iter().for_each(|out| sandbox.write(&format!("{out}/estimates.csv"), &csv));
    quietly(&sandbox, "run c.toml --out same");
    sandbox.run("run c.toml --out other --seed 1").exits(0).says("estimates.kept-1.csv");
}

#[test]
fn run_and_converge_keep_each_others_pages() {
    let sandbox = Sandbox::with(CONFIG);
    let mut pages = std::collections::BTreeMap::new();
    let commands = ["run", "converge", "converge", "run", "run", "converge", "run"];
    for (seed, command) in commands.into_iter().enumerate() {
        quietly(&sandbox, &format!("{command} c.toml --out out --seed {seed}"));
        let own = if command == "run" { "out/estimates.html" } else { "out/convergence.html" };
        pages.insert(own, sandbox.read("out/report.html"));
        for (&name, page) in &pages {
            assert!(if name == own { !sandbox.has(name) } else { sandbox.read(name) == *page });
        }
        assert!(!visible_files(&sandbox).contains("previous"));
    }
}

#[test]
fn a_point_that_may_mark_thousands_and_shots_that_became_dates_are_refused() {
    let sandbox = Sandbox::with(
        "[[experiment]]\ngame = 'program'\nprogram = 'param a = 1; param b = 1; output x = a * b'\ncases_file = 'cases.csv'",
    );
    sandbox.write("cases.csv", "params.a;params.b\n1.500;0,25\n");
    sandbox.run("solve c.toml").exits(2).says("`1.500` is ambiguous");
    sandbox.write("d.csv", "Rot;1.000;2.000;3.000\nBlau;1;2;3\n");
    sandbox.run("dice show d.csv").exits(2).says("`1.000` is ambiguous");
    sandbox.write("d.csv", "Rot;1.000;2.5;3.000\nBlau;1;2;3\n");
    sandbox.ok("dice show d.csv");
    sandbox.write("r.csv", "Player,FTM-A\nAna,4-May\nBo,3-Jul\n");
    sandbox.run("knockout r.csv").exits(2).says("`4-May`").says("r.csv:2:5").says("date");
}

#[test]
fn other_dashes_accents_and_letter_case_are_read() {
    let sandbox = Sandbox::with(
        "[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'\ncases_file = 'cases.csv'",
    );
    sandbox.write("p.odds", "param de\u{301}fense = 1\noutput x = d\u{e9}fense +\n  1");
    sandbox.write("cases.csv", "Params.D\u{c9}FENSE\n3\n");
    assert_eq!(rows(&sandbox.ok("solve c.toml"))[0]["exact"], "4");
    sandbox.write("l.txt", "A B\n|\u{2015}|\n1 2\n");
    assert_eq!(sandbox.ok("ladder trace l.txt"), "A2\nB1\n");
}
