//! The page in headless Chromium: `cargo test --test cli -- --ignored browser`.

use std::process::Command;

use crate::support::{Ran, Sandbox, in_project};
use crate::text::HOSTILE;

const EXTREMES: &str = "trials = 2000\n\
    [[experiment]]\nname = 'wide'\ngame = 'ladder'\nlines = 256\nrungs = 9000\n\
    [[experiment]]\nname = 'unchecked'\ngame = 'dice'\nset = 'oskar'\nexact = false\n\
    [[experiment]]\nname = 'one trial'\ngame = 'knockout'\nplayers = [0, 1]\nmetrics = ['win', 'shots']\ntrials = 1\n\
    [[experiment]]\nname = 'names'\ngame = 'knockout'\nmetrics = ['win', 'place']\n\
    players = { 'Wolfgang Amadeus Mozart' = 0.5, 'さくらさくらさくら' = 0.4, Bo = 0.01 }\nsweep.trials = [10, 1e3, 1e5, 1e6]\n\
    [[experiment]]\nname = 'sets'\ngame = 'dice'\nsweep.set = ['rowett', 'efron', 'grime', 'constants']";

/// What the script found wrong with the page at `width`, and how many charts it saw.
fn inspect(sandbox: &Sandbox, page: &str, width: u32) -> (Vec<String>, u64) {
    let script = include_str!("inspect_page.js");
    sandbox.write(
        "inspected.html",
        page.replace("</body>", &format!("<script data-width={width}>{script}</script></body>")),
    );
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
            .split(' '),
    );
    chromium.args(
        "--disable-component-update --disable-sync --window-size=1400,900 --dump-dom".split(' '),
    );
    // Chromium's sandbox refuses to start as root.
    if sandbox.shell("id -u").out.trim() == "0" {
        chromium.arg("--no-sandbox");
    }
    chromium
        .arg(format!("--user-data-dir={}", sandbox.path("profile").display()))
        .arg(sandbox.path("inspected.html"));
    let dom = Ran::from(chromium.output().expect("chromium on the PATH")).exits(0).out;
    let findings = dom.split_once("<output>").unwrap().1.split_once("</output>").unwrap().0;
    serde_json::from_str(findings).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn every_chart_is_legible_at_desktop_and_phone_width() {
    let shipped =
        |name: &str| std::fs::read_to_string(in_project(&format!("configs/{name}.toml"))).unwrap();
    let mut pages = vec![
        ("run", HOSTILE.into()),
        ("run", EXTREMES.into()),
        ("converge --trials 1e4", shipped("convergence")),
    ];
    pages.extend(
        ["classics", "knockout-position", "dice-cycles", "ladder-fairness"]
            .map(|name| ("run --trials 2e4", shipped(name))),
    );
    for (command, config) in pages {
        let sandbox = Sandbox::with(&config);
        sandbox.ok(&format!("{command} c.toml --out out"));
        for width in [1280, 360] {
            let (problems, charts) = inspect(&sandbox, &sandbox.read("out/report.html"), width);
            assert!(problems.is_empty() && charts > 2, "at {width}: {problems:#?}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_inspection_can_fail() {
    let page = "<body><h1>ok</h1><svg viewBox='0 0 400 50'><text y='20'>one</text><text y='22'>two</text><text x='390' y='40'>three</text></svg></body>";
    let problems = inspect(&Sandbox::new(), page, 360).0.join("\n");
    assert!(
        problems.contains("one overlaps two") && problems.contains("three is cut off"),
        "{problems}"
    );
}
