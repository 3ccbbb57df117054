//! The page in headless Chromium: `cargo test --test cli -- --ignored browser`.

use std::process::Command;

use crate::readable::BOSS;
use crate::report::long_names;
use crate::support::{Ran, Sandbox, in_project};
use crate::text::HOSTILE;

const EXTREMES: &str = "trials = 2000\n\
    [[experiment]]\nname = 'wide'\ngame = 'ladder'\nlines = 256\nrungs = 9000\n\
    [[experiment]]\nname = 'unchecked'\ngame = 'dice'\nset = 'oskar'\nexact = false\n\
    [[experiment]]\nname = 'one trial'\ngame = 'knockout'\nplayers = [0, 1]\nmetrics = ['win', 'shots']\ntrials = 1\n\
    [[experiment]]\nname = 'names'\ngame = 'knockout'\nmetrics = ['win', 'place']\n\
    players = { 'Wolfgang Amadeus Mozart' = 0.5, 'さくらさくらさくら' = 0.4, Bo = 0.01 }\nsweep.trials = [10, 1e3, 1e5, 1e6]\n\
    [[experiment]]\nname = 'sets'\ngame = 'dice'\nsweep.set = ['rowett', 'efron', 'grime', 'constants']\n\
    [[experiment]]\nname = 'outcomes'\ngame = 'ladder'\nlines = 7\nrungs = 60\nmetrics = ['outcome', 'home_exactly']\n\
    [[experiment]]\nname = 'large totals'\ngame = 'dice'\ndice = { A = [-7e13, 1, 9e13], B = [0.5, 2] }\ncount = 3\nmetrics = ['total', 'total_at_least']\n\
    [[experiment]]\nname = 'three keys'\ngame = 'ladder'\nmetrics = ['home']\nsweep = { lines = [2, 30, 200], rungs = { from = 1, to = 50 }, seed = [1, 2] }";

const DECISIONS: &str = "\
    [[experiment]]\nname = 'differences'\ngame = 'knockout'\nmetrics = ['win', 'shots_quantile']\ntrials = 2000\n\
    players = { '<b>Wolfgang Amadeus Mozart</b>' = 0.5, Bo = 0.01 }\nsweep.rebounds = { from = 0.1, to = 1, step = 0.01 }\n\
    sweep.order = ['listed', 'random']\nbaseline.order = 'listed'\n\
    [[experiment]]\nname = 'choice'\ngame = 'dice'\nsweep.set = ['rowett', 'efron', 'grime']\nmetrics = 'profit'\n\
    focus.subject = 'A'\nchoose = 'lowest'\nwithin = 0.01\n\
    [[experiment]]\nname = 'search'\ngame = 'knockout'\nplayers = [0.5, 0.5]\nfocus.subject = 'A'\nsweep.rebounds = [0.3, 0.9]\n\
    seek = { key = 'players.A', from = 0, to = 1, value = 0.5, within = 0.002 }\n\
    [[experiment]]\nname = 'ranges'\ngame = 'knockout'\nplayers = ['20/20', '9/20', '0/20']\nuncertain = true\ntrials = 2e4";

/// What the script found wrong with the page at `width`, and how many charts it saw.
fn inspect(sandbox: &Sandbox, page: &str, width: u32) -> (Vec<String>, u64) {
    let script = include_str!("inspect_page.js");
    sandbox
        .write("page.html", page.replace("</body>", &format!("<script>{script}</script></body>")));
    // A window cannot be as narrow as a phone, but a frame can.
    let frame = format!("<iframe src='page.html' width='{width}' height='800'></iframe>");
    let listener =
        "onmessage = (event) => document.querySelector('output').textContent = event.data";
    sandbox.write("inspected.html", format!("<output></output><script>{listener}</script>{frame}"));
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
            .split(' '),
    );
    chromium.args(
        "--disable-component-update --disable-sync --window-size=1400,900 --dump-dom".split(' '),
    );
    chromium.args(["--hide-scrollbars", "--virtual-time-budget=60000"]);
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
    let mut pages = vec![("run c.toml".to_string(), HOSTILE.to_string())];
    pages.extend(
        [EXTREMES.into(), DECISIONS.into(), long_names(), BOSS[0].into()]
            .map(|config| ("run c.toml".into(), config)),
    );
    pages.push(("converge configs/convergence.toml --trials 1e4".into(), String::new()));
    pages.push(("converge configs/rare-convergence.toml --replicates 5".into(), String::new()));
    let derivatives =
        "[[experiment]]\ngame = 'knockout'\nsize = 8\nskill = 0.4\nmetrics = 'sensitivity'";
    pages.push(("run c.toml --trials 1e4".into(), derivatives.into()));
    let shipped = std::fs::read_dir(in_project("configs")).unwrap().map(Result::unwrap);
    let shipped =
        Vec::from_iter(shipped.map(|file| format!("configs/{}", file.file_name().display())));
    let configs = shipped.iter().filter(|name| name.ends_with(".toml"));
    pages.extend(configs.map(|name| (format!("run {name} --trials 2e4"), String::new())));
    let mut problems = Vec::new();
    for (command, config) in pages {
        let sandbox = Sandbox::with(&config);
        sandbox.copy_configs("configs");
        sandbox.write("boss.odds", BOSS[1]);
        // So few trials leave a choice at its cap, which has a page too.
        let ran = sandbox.run(&format!("{command} --out out"));
        assert!(matches!(ran.status, Some(0 | 4)), "{}", ran.err);
        for width in [1280, 360] {
            let (found, charts) = inspect(&sandbox, &sandbox.read("out/report.html"), width);
            assert!(charts > 0, "{command}");
            problems
                .extend(found.iter().map(|problem| format!("{command}, at {width}: {problem}")));
        }
    }
    assert!(problems.is_empty(), "{problems:#?}");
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
