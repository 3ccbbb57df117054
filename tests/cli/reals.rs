//! Real outputs and conditional rows, as a config's user meets them.

use crate::support::{Row, Sandbox, number, rows};

const QUEUE: &str = "param service = 0.8; wait = 0
    for i in 1..20 { wait = max(0, wait + exponential(service) - exponential(1)) }
    output wait = wait; output growth = exp(normal(0, 5)) given wait > 1; event idle = wait <= 0";
const FIGHT: &str = "param hp = 20; left = hp; turns = 0; while left > 0 and turns < 6 { left -= d6; turns += 1 }
    event won = left <= 0; event clean = left == 0 given left <= 0; output turns = turns given left <= 0";

fn sandbox(text: &str, keys: &str) -> Sandbox {
    Sandbox::with(&format!("[[experiment]]\ngame = 'program'\nprogram = '''\n{text}'''\n{keys}"))
}

fn half_width(row: &Row) -> f64 {
    (number(row, "ci_high") - number(row, "ci_low")) / 2.0
}

#[test]
fn threads_cpu_paths_shards_and_resuming_give_the_same_bytes() {
    let metrics = "metrics = ['event', 'output', 'output_at_least', 'output_quantile']";
    let sandbox = sandbox(QUEUE, &format!("trials = 4e5\n{metrics}"));
    let whole = sandbox.estimates("whole", "--threads 1");
    assert!(whole == sandbox.estimates("portable", "--threads 3 --simd portable"));
    sandbox.estimates("resumed", "--trials 1e5");
    assert!(whole == sandbox.estimates("resumed", ""));
    assert_eq!(sandbox.played("resumed"), 300_000);
    for shard in [3, 1, 2] {
        sandbox.ok(&format!("run c.toml --shard {shard}/3 --out part-{shard}"));
    }
    sandbox.ok("merge part-2 part-3 part-1 --out merged");
    assert!(whole == sandbox.read("merged/estimates.csv"));
}

#[test]
fn quantiles_and_tails_of_a_real_output_hold_at_any_scale() {
    for scale in [1e-12, 1.0, 1e25] {
        let keys = format!(
            "trials = 2e5\nconfidence = 0.999\nvalues = [{scale:e}]\nmetrics = ['output', 'output_at_least', 'output_quantile']"
        );
        let found = rows(
            &sandbox(&format!("output x = exponential({scale:e})"), &keys).estimates("out", ""),
        );
        let quantiles = [0.95f64, 0.5, 0.05].map(|left| -scale * left.ln());
        let truths = [&[scale, (-1f64).exp()][..], &quantiles].concat();
        assert_eq!(found.len(), truths.len());
        for (row, truth) in found.iter().zip(truths) {
            assert!((number(row, "ci_low")..number(row, "ci_high")).contains(&truth), "{row:?}");
            assert!(half_width(row) < 0.05 * truth, "{row:?}");
        }
    }
}

#[test]
fn a_real_output_meets_a_target_and_decides() {
    let (text, focus) = ("param m = 1; output x = normal(m, 2)", "focus = { metric = 'output' }");
    let row = &rows(&sandbox(text, &format!("{focus}\nhalf_width = 0.01")).estimates("out", ""))[0];
    assert!((0.005..=0.01).contains(&half_width(row)));

    let chosen =
        sandbox(text, "sweep.'params.m' = [1, 1.2, 0.5]\nchoose = 'highest'\nwithin = 0.01");
    let endings = Vec::from_iter(
        rows(&chosen.estimates("out", "")).iter().map(|it| it["stopped_by"].clone()),
    );
    assert_eq!(endings, ["dropped", "chosen", "dropped"]);

    let sought = sandbox(
        text,
        "seek = { key = 'params.m', from = 0.5, to = 9.5, value = 3, within = 0.02 }",
    );
    sought.ok("run c.toml --out out");
    assert!((number(&rows(&sought.read("out/solutions.csv"))[0], "solution") - 3.0).abs() < 0.04);
}

#[test]
fn a_conditional_row_meets_a_target_and_has_differences() {
    let keys = "half_width = 0.005\nsweep.'params.hp' = [20, 28]\nbaseline.'params.hp' = 20";
    let sandbox = sandbox(FIGHT, keys);
    let found = rows(&sandbox.estimates("out", ""));
    for point in found.chunks(3) {
        assert!(point[0]["hits"] == point[1]["trials"] && point[1]["trials"] == point[2]["trials"]);
        assert!((0.004..=0.005).contains(&half_width(&point[1])), "{point:?}");
    }
    let differences = rows(&sandbox.read("out/differences.csv"));
    assert_eq!(differences.len(), 3);
    assert!(found.iter().chain(&differences).all(|row| row["verdict"] == "ok"));
}

#[test]
fn a_condition_that_never_held_gives_an_empty_row_and_nothing_waits_for_it() {
    let text = "param top = 6; x = d(top); event six = x == 6; event e = x > 7 given x > 6; output y = sqrt(x) given x > 6";
    let plain =
        sandbox(text, "metrics = ['event', 'output', 'output_quantile', 'output_at_least']");
    assert!(plain.run("run c.toml --out out").exits(0).out.contains("never held"));
    for row in &rows(&plain.read("out/estimates.csv"))[1..] {
        let cells =
            ["trials", "estimate", "std_error", "ci_low", "ci_high", "verdict"].map(|it| &row[it]);
        assert_eq!(cells, ["0", "", "", "", "", "unchecked"]);
    }
    plain.run("solve c.toml").exits(0).says("never holds");
    plain.write("p.odds", text);
    assert!(plain.run("odds p.odds --distribution").exits(0).out.contains("condition never held"));

    let targeted = sandbox(text, "half_width = 0.01").run("run c.toml").exits(4);
    assert!(targeted.out.contains("never held"));
    let focus = "focus = { metric = 'event', subject = 'e' }";
    for decision in [
        "sweep.'params.top' = [6, 8]\nchoose = 'highest'\nwithin = 0.01",
        "seek = { key = 'params.top', from = 6, to = 20, value = 0.7 }",
    ] {
        sandbox(text, &format!("{focus}\n{decision}"))
            .run("run c.toml")
            .exits(2)
            .says("never held");
    }
}

#[test]
fn the_report_draws_a_real_distribution_in_its_own_units() {
    let sandbox = sandbox("output x = uniform(-3, 7)", "metrics = ['output_quantile']");
    sandbox.ok("run c.toml --out out");
    let page = sandbox.read("out/report.html");
    assert!(page.contains("Each bar is a range of 0.1.") && page.contains("x from -2.5: 1.0%"));
}

#[test]
fn the_bands_of_a_real_distribution_add_up_to_one() {
    let sandbox = Sandbox::new();
    for draw in ["normal(1e6, 3)", "exponential(1e-30)", "sqrt(d6)", "sqrt(2)", "0 * uniform(0, 1)"]
    {
        sandbox.write("p.odds", format!("output x = {draw}"));
        let found = rows(&sandbox.ok("odds p.odds --distribution --csv --trials 1e5"));
        let bands = found.iter().filter(|row| row["metric"] == "output_between");
        assert!((bands.map(|row| number(row, "value")).sum::<f64>() - 1.0).abs() < 1e-9, "{draw}");
        assert_eq!(found.iter().filter(|row| row["metric"] == "output_quantile").count(), 3);
    }
}

#[test]
fn a_wide_interval_of_a_long_product_says_what_would_narrow_it() {
    let sandbox = Sandbox::with("");
    let text = "x = 1; for year in 1..30 { x *= 1 + normal(0.05, 0.15) }";
    for (output, is_wide) in [("x", true), ("clamp(x, 0, 1000)", false)] {
        sandbox.write("p.odds", format!("{text}; output x = {output}"));
        let ran = sandbox.run("odds p.odds --trials 1e5").exits(0);
        assert_eq!(ran.err.contains("`clamp` it"), is_wide, "{}", ran.err);
    }
}
