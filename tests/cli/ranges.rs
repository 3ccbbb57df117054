//! `win_range`: where a player's true chance lies, given the shots on record.

use crate::support::{Sandbox, number, rows};

fn game(ana: &str, bo: &str) -> String {
    format!(
        "[[experiment]]\ngame = 'knockout'\nplayers = {{ Ana = '{ana}', Bo = '{bo}' }}\nuncertain = true\n"
    )
}

/// The first of two players' chance of winning. A round in which both miss is played again.
fn first_wins(a: f64, b: f64) -> f64 {
    let [a_is_out, b_is_out] = [(1.0 - a) * b, (1.0 - b) * a].map(|out| out / (a + b - a * b));
    (1.0 - a_is_out) * b_is_out / (a_is_out + b_is_out - a_is_out * b_is_out)
}

/// A quantile of that chance, by quadrature over two Beta distributions.
fn true_end(shots: [[f64; 2]; 2], level: f64) -> f64 {
    let [first, second] = shots.map(|[made, attempts]| {
        let mean = (made + 1.0) / (attempts + 2.0);
        let reach = 4.0 / attempts.sqrt();
        let [from, to] = [(mean - reach).max(0.0), (mean + reach).min(1.0)];
        let skills = (0..300).map(|step| from + (to - from) * (f64::from(step) + 0.5) / 300.0);
        let log = |skill: f64| made * skill.ln() + (attempts - made) * (1.0 - skill).ln();
        Vec::from_iter(skills.map(|skill| (skill, (log(skill) - log(mean)).exp())))
    });
    let pairs = first.iter().flat_map(|a| second.iter().map(|b| (first_wins(a.0, b.0), a.1 * b.1)));
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = level * pairs.iter().map(|pair| pair.1).sum::<f64>();
    let reaches = |pair: &&(f64, f64)| {
        left -= pair.1;
        left <= 0.0
    };
    pairs.iter().find(reaches).unwrap().0
}

#[test]
fn the_ends_are_within_a_hundredth_however_many_the_shots() {
    for (shots @ [ana, bo], confidence) in [
        ([[11.0, 20.0], [9.0, 20.0]], 0.95),
        ([[1.0, 20.0], [18.0, 20.0]], 0.95),
        ([[2_750.0, 5_000.0], [2_250.0, 5_000.0]], 0.8),
    ] {
        let [ana, bo] = [ana, bo].map(|[made, attempts]| format!("{made}/{attempts}"));
        let sandbox = Sandbox::with(&format!("confidence = {confidence}\n{}", game(&ana, &bo)));
        let all = rows(&sandbox.estimates("out", ""));
        for (row, target, sign) in [(&all[2], "low", -1.0), (&all[3], "high", 1.0)] {
            assert_eq!(
                ["metric", "subject", "target"].map(|it| &row[it]),
                ["win_range", "Ana", target]
            );
            let end = true_end(shots, (1.0 + sign * confidence) / 2.0);
            assert!((number(row, "estimate") - end).abs() < 0.01, "{end} for {row:?}");
            assert!(
                (number(row, "ci_low")..=number(row, "ci_high")).contains(&end),
                "{end} for {row:?}"
            );
        }
    }
}

#[test]
fn a_range_is_stated_by_default_and_changes_no_other_row() {
    let sandbox = Sandbox::with(&format!("trials = 20_010\n{}", game("11/20", "9/20")));
    assert!(sandbox.ok("run c.toml --out out --threads 1").contains("%, and anywhere from "));
    assert!(sandbox.read("out/report.html").contains("Brackets are the ranges"));
    let csv = sandbox.read("out/estimates.csv");
    (1..=2).for_each(|at| {
        drop(sandbox.ok(&format!("run c.toml --shard {at}/2 --out s{at} --simd portable")))
    });
    sandbox.ok("merge s1 s2 --out merged");
    assert_eq!(sandbox.read("merged/estimates.csv"), csv);

    assert!(sandbox.ok("run c.toml --out few --trials 9").contains("0.0% to 100.0%, as far as"));

    let config = sandbox.read("c.toml");
    sandbox.write("c.toml", format!("{config}metrics = 'win'"));
    assert!(csv.starts_with(&sandbox.estimates("alone", "")));
    sandbox.write("c.toml", config.replace("uncertain = true", "metrics = 'win_range'"));
    sandbox.run("run c.toml").exits(2).says("c.toml:5:11").says("`uncertain = true`");
}

/// The true ends are from a million draws of the skills, with the formula for two players.
#[test]
fn a_range_holds_its_true_ends_near_0_and_1_and_where_skills_are_well_known() {
    for (players, true_ends) in [
        ("['1/20', '19/20']", [0.000_008, 0.010_5]),
        ("['950/1000', '30/1000']", [0.997_0, 0.998_96]),
        ("['0/200', '100/200']", [3e-8, 0.000_68]),
        ("['50000/100000', '50000/100000']", [0.396_4, 0.403_6]),
    ] {
        let config = format!(
            "[[experiment]]\ngame = 'knockout'\nuncertain = true\nplayers = {players}\nmetrics = 'win_range'"
        );
        let found = rows(&Sandbox::with(&config).estimates("out", ""));
        let [low, high] = [0, 1].map(|end| number(&found[end], "estimate"));
        let width = true_ends[1] - true_ends[0];
        assert!(
            low < true_ends[0] + width / 20.0 && true_ends[1] - width / 20.0 < high,
            "{players}: {low} to {high}"
        );
        assert!(high - low < 2.5 * width, "{players}: {low} to {high}");
        for (row, end) in found.iter().zip(true_ends) {
            assert!((number(row, "ci_low")..=number(row, "ci_high")).contains(&end), "{row:?}");
        }
    }
}
