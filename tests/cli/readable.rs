//! Whole reports, as a colleague would be handed them.

use std::collections::HashSet;

use crate::charts::{Axis, Run, coordinate, mark, rectangle, tagged, texts};
use crate::support::{Sandbox, number, rows};

/// A fight with five questions about it.
pub const BOSS: [&str; 2] = [include_str!("boss.toml"), include_str!("boss.odds")];

/// How often two intervals hold the truth. It is to be followed by a sweep.
const COVERAGE: &str = "trials = 2000\nconfidence = 0.9\n[[experiment]]\ngame = 'program'\nprogram = '''\n\
    # Do the intervals\n# hold the <truth>?\nparam n = 20\nparam k = 1\nx = (n)d6 - 3 * n\n\
    event narrow_covers = x <= n + k\nevent wide_covers = x <= 2 * n + k\noutput gap = x'''\n";

fn titles(page: &str) -> Vec<&str> {
    let labels = page.split("<svg role=\"img\" aria-label=\"").skip(1);
    labels.map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn a_designers_study_has_a_chart_for_each_question_and_the_solvers_answers() {
    let sandbox = Sandbox::with(BOSS[0]);
    sandbox.write("boss.odds", BOSS[1]);
    let ran = sandbox.run("run c.toml --out out").exits(0);
    let summary = ran.out.replace("\n    ", " ");
    assert!(summary.contains("first reaches 70% at boss_hp = 52 (simulated: "), "{summary}");
    assert!(summary.contains(") with to_hit = 7; +") && ran.err.is_empty(), "{summary}");

    let page = sandbox.read("out/report.html");
    let (report, _config) = page.split_once("id=\"config\"").unwrap();
    let distributions =
        ["rounds", "hp_left", "potions_used"].map(|it| format!("{it}: distribution"));
    let mut expected = vec!["win by soak", "boss_hp by armour", "win by drink_at"];
    expected.extend(distributions.iter().map(String::as_str).chain(["change in win by case"]));
    assert_eq!(titles(report), expected);
    assert!(!report.contains("params") && !report.contains('`'));
    assert!(
        report.contains("A hero with two potions") && report.contains(env!("CARGO_PKG_VERSION"))
    );
    let run = Run { page: report.into(), rows: Vec::new() };
    assert!(texts(run.chart("win by soak").root()).contains(&"dice = 1, sides = 4, swings = 2"));
}

#[test]
fn twin_heat_maps_share_their_scale_and_every_point_is_in_the_table() {
    let sweep = "sweep.'params.n' = { from = 1, to = 9 }\nsweep.'params.k' = { from = -3, to = 3 }";
    let run = Run::of(&format!("{COVERAGE}{sweep}"));
    assert!(
        run.page.contains("Do the intervals hold the &lt;truth&gt;?")
            && !run.page.contains("highest")
    );
    assert_eq!(run.page.split("<details>").next().unwrap().matches("<tr").count(), 1 + 9 * 7);

    let mut shades = Vec::new();
    for event in ["narrow_covers", "wide_covers"] {
        let chart = run.chart(&format!("{event} by n and k"));
        for row in run.rows.iter().filter(|row| row["subject"] == event) {
            let name = format!("{event}, n = {}, k = {}", row["params.n"], row["params.k"]);
            let opacity = coordinate(rectangle(mark(&chart, &name)), "fill-opacity");
            shades.push([number(row, "estimate"), opacity.copysign(number(row, "estimate") - 0.9)]);
        }
    }
    shades.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert!(shades.len() == 126 && shades.is_sorted_by(|a, b| a[1] <= b[1]));
}

#[test]
fn a_coverage_chart_has_its_line_at_the_stated_confidence_and_a_mean_has_its_own_axis() {
    let sandbox = Sandbox::with(&format!("{COVERAGE}sweep.'params.n' = [1, 2, 3]"));
    for (command, title) in [("run", "event by n"), ("converge", "coverage against trials")] {
        sandbox.ok(&format!("{command} c.toml --out {command}"));
        let run = Run { page: sandbox.read(&format!("{command}/report.html")), rows: Vec::new() };
        assert_eq!(titles(&run.page).len(), 2);
        let chart = run.chart(title);
        let mut dashed =
            tagged(chart.root(), "polyline").filter(|it| it.has_attribute("stroke-dasharray"));
        let height =
            dashed.next().unwrap().attribute("points").unwrap().rsplit(',').next().unwrap();
        Axis::of(&chart, "y").assert(height.parse().unwrap(), 0.9);
    }
}

#[test]
fn no_chart_has_one_point() {
    for keys in [
        "game = 'program'; program = 'event e = d6 > 4'",
        "game = 'program'; program = \"output a = d6\\noutput b = d8\"",
        "game = 'program'; program = 'output a = 3'; metrics = 'output_exactly'",
        "game = 'dice'; dice = ['d6', 'd6']; metrics = 'tie'",
        "game = 'ladder'; lines = 3; metrics = 'home'; sweep.rungs = [4]",
    ] {
        assert_eq!(titles(&Run::with(keys).page), [""; 0], "{keys}");
    }
}

#[test]
fn names_label_the_charts_and_stay_text() {
    let sandbox = Sandbox::with(
        "trials = 2000\n[[experiment]]\ngame = 'ladder'\nmetrics = 'home'\nlines = 4\nbaseline.case = 'Short'\n\
         cases = [{ case = 'Short', rungs = 1 }, { case = \"<i>\\u001b\", rungs = 5 }, { rungs = 9 }]",
    );
    let summary = sandbox.ok("run c.toml --out out");
    assert!(summary.contains("Against Short, ") && !summary.contains('\x1b'), "{summary}");
    let run = Run {
        page: sandbox.read("out/report.html"),
        rows: rows(&sandbox.read("out/estimates.csv")),
    };
    let chart = run.chart("change in home by case");
    let labels = HashSet::<_>::from_iter(texts(chart.root()));
    assert!(
        labels.contains(r"<i>\u{1b}") && labels.contains("rungs = 9") && !run.page.contains("<i>")
    );
}

#[test]
fn a_run_that_is_mostly_unchecked_is_not_a_green_ok() {
    let sandbox = Sandbox::with(
        "trials = 2000\n[[experiment]]\ngame = 'knockout'\nsize = 3\nskill = 0.5\n\
         cases = [{ seed = 1, exact = true }, { seed = 2, exact = false }, { seed = 3, exact = false }]",
    );
    let summary = sandbox.ok("run c.toml --out out");
    let closing = "partly checked: 3 of 9 estimates were checked, and all of those agree with their exact values; 6 had no exact value";
    assert!(summary.lines().last().unwrap().starts_with(closing), "{summary}");
    let page = sandbox.read("out/report.html");
    assert!(page.contains("class=\"badge unchecked\"") && page.contains(">3 of 9 checked<"));
}
