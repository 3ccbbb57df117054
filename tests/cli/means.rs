//! Intervals for the means of programs, on cases that are meant to fool them.

use crate::support::{Row, Sandbox, in_project, number, rows};

const MARTINGALE: &str = "param limit = 524288; bet = 1; net = 0\n\
    while net < 1 and bet <= limit { if chance(18, 37) { net += bet } else { net -= bet; bet *= 2 } }\n\
    output x = net";
const DOUBLING: &str = "param p = 0.35\nw = 1\nwhile chance(p) {\n  w *= 2\n}\noutput w = w";

fn sandbox(text: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'\n{keys}"
    ));
    sandbox.write("p.odds", text);
    sandbox
}

/// Gives the least share of the seeds whose interval covers, at any of these numbers of trials.
fn least_coverage(seeds: usize, trials: &str) -> f64 {
    let cases = include_str!("hard_means.txt").lines().filter(|line| !line.starts_with('#'));
    let coverage = |case: &str| {
        let [name, mean, text] = Vec::from_iter(case.splitn(3, '|').map(str::trim))[..] else {
            panic!("{case}")
        };
        let (is_solved, seeds) = (mean.is_empty(), if mean == "none" { 1 } else { seeds });
        let keys = format!(
            "exact = {is_solved}\nsweep = {{ trials = {trials}, seed = {{ from = 1, to = {seeds} }} }}"
        );
        let found = rows(&sandbox(text, &keys).estimates("out", ""));
        if mean == "none" {
            assert!(found.iter().all(|row| row["ci_high"].is_empty()), "{name}");
            return 1.0;
        }
        let covers = |row: &&Row| {
            let mean = mean.parse().unwrap_or_else(|_| number(row, "exact"));
            (number(row, "ci_low")..=number(row, "ci_high")).contains(&mean)
        };
        // A condition that held once or never gives no interval.
        let shares = found.chunks(seeds).map(|rows| {
            let played = Vec::from_iter(rows.iter().filter(|row| number(row, "trials") > 1.0));
            assert!(!played.is_empty(), "{name}");
            played.iter().copied().filter(covers).count() as f64 / played.len() as f64
        });
        let least = shares.fold(1.0, f64::min);
        println!("{least} {name}");
        least
    };
    cases.map(coverage).fold(1.0, f64::min)
}

#[test]
fn hard_cases_are_covered_with_no_false_alarm_or_get_no_interval() {
    assert!(least_coverage(20, "[100, 3000]") >= 0.85);
}

#[test]
#[ignore = "takes minutes"]
fn long_audit_of_hard_means() {
    assert!(least_coverage(1_000, "[10, 100, 1e3, 1e4, 3e4]") >= 0.93);
}

#[test]
fn ordinary_programs_keep_students_interval() {
    let example = |name: &str| {
        std::fs::read_to_string(in_project(&format!("configs/programs/{name}.odds"))).unwrap()
    };
    let others = [
        "n = 0; while n < 1000000 and d6 < 6 { n += 1 }; output n = n; output cost = 2.5 * n",
        "t = 0; for i in 1..1000 { t += d100 }; output t = t",
        "a = 0; b = 0; while abs(a - b) < 2 { if chance(0.55) { a += 1 } else { b += 1 } }; output n = a + b",
        "hp = 30; n = 0; while hp > 0 { hp += d4 - d8; n += 1 }; output n = n * chance(0.3)",
        "c = 6 of 0; n = 0; while min(c) < 3 { c[d6] += 1; n += 1 }; output n = n; output most = max(c)",
        "output z = normal(0, 1); output u = uniform(0, 1e-3); output e = exponential(9)",
        "output sum = sum(50 of normal(1, 2)); output count = poisson(500) + binomial(1e6, 0.3)",
        "t = 0; n = 0; while t < 10 { t += exponential(1); n += 1 }; output n = n; output t = t",
    ];
    for text in
        ["risk", "fight", "sixes", "pools"].map(example).iter().map(String::as_str).chain(others)
    {
        for row in rows(
            &sandbox(text, "metrics = 'output'\nexact = false").estimates("out", "--trials 1e5"),
        ) {
            let half_width = (number(&row, "ci_high") - number(&row, "ci_low")) / 2.0;
            assert!(half_width < 1.97 * number(&row, "std_error"), "{text}");
        }
    }
}

#[test]
fn a_mean_with_no_bound_names_its_line_and_decides_nothing() {
    let ran = sandbox(DOUBLING, "").run("run c.toml --trials 1e4").exits(0);
    ran.says("p.odds:4: ").says("no bound was found").says("clamp");
    sandbox(DOUBLING, "").run("odds p.odds --trials 100").exits(0).says("p.odds:4:").says("clamp");
    for keys in [
        "relative_error = '1%'\ntrials = 1e6",
        "sweep.'params.p' = [0.3, 0.4]\nchoose = 'highest'\nwithin = 0.1",
        "seek = { key = 'params.p', from = 0.1, to = 0.4, value = 2, within = 0.01 }",
    ] {
        sandbox(DOUBLING, keys).run("run c.toml").exits(2).says("p.odds:4:").says("clamp");
    }
    let clamped = sandbox(&DOUBLING.replace("= w", "= clamp(w, 0, 1000)"), "");
    assert!(number(&rows(&clamped.estimates("out", ""))[0], "ci_high") < 2.2);
}

#[test]
fn a_martingale_is_not_chosen_over_a_single_bet() {
    let keys = "sweep.'params.limit' = [1, 524288]\ntrials = 1e5";
    let choice = sandbox(MARTINGALE, &format!("{keys}\nchoose = 'highest'\nwithin = 0.1"));
    choice.run("run c.toml").exits(4).says("still in the running");
    let compared = sandbox(MARTINGALE, &format!("{keys}\nbaseline.'params.limit' = 1"));
    compared.ok("run c.toml --out out");
    let row = &rows(&compared.read("out/differences.csv"))[0];
    assert!(
        (number(row, "ci_low")..number(row, "ci_high")).contains(&(-0.7046587459 + 1.0 / 37.0))
    );
}

#[test]
fn odds_rounds_an_interval_outwards_and_says_when_trials_are_too_few() {
    let sandbox =
        sandbox("a = shuffle(1..40); output year = 100000 + (sum(a * (1..40)) > 16810)", "");
    let row = &rows(&sandbox.ok("odds p.odds --trials 1e4 --csv"))[0];
    let text = sandbox.ok("odds p.odds --trials 1e4");
    let (low, high) =
        text.lines().next().unwrap().split_once("interval ").unwrap().1.split_once(" to ").unwrap();
    let [low, high] = [low, high].map(|end| end.parse::<f64>().unwrap());
    assert!(
        low <= number(row, "ci_low") && number(row, "ci_high") <= high && high - low < 0.03,
        "{text}"
    );
    assert!(sandbox.ok("odds p.odds --trials 1").contains("too few trials"));
}

#[test]
fn a_small_chain_is_solved_however_long_its_trials_are() {
    let sandbox = sandbox("n = 1; while not chance(1, 13983816) { n += 1 }; output weeks = n", "");
    assert_eq!(sandbox.ok("odds p.odds"), "mean of weeks  13983816  exact\n");
    assert!((number(&rows(&sandbox.ok("solve c.toml"))[0], "exact") - 13_983_816.0).abs() < 1e-3);
}
