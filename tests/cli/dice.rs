//! Dice in notation, from the command line.

use crate::support::{Sandbox, number, rows};

fn experiment(keys: &str) -> Sandbox {
    Sandbox::with(&format!("trials = 20_000\n[[experiment]]\ngame = 'dice'\n{keys}"))
}

#[test]
fn odds_lists_every_value_as_csv() {
    let csv = Sandbox::new().ok("dice odds 4d6kh3 4dF --csv --fractions");
    assert!(csv.starts_with("die,value,exactly,at_least\n4d6kh3,3,1/1296,1\n"), "{csv}");
    assert!(csv.contains("\n4d6kh3,14,10/81,115/324\n") && csv.contains("\n4dF,1,16/81,31/81\n"));
    assert_eq!(rows(&csv).len(), 16 + 9);
}

#[test]
fn odds_says_who_beats_whom() {
    let sandbox = Sandbox::new();
    let line = |command: &str| {
        let out = sandbox.ok(command);
        Vec::from_iter(out.lines().last().unwrap().split_whitespace()).join(" ")
    };
    assert!(line("dice odds 3d6 4d6kh3 --fractions").starts_with("4d6kh3 beats 3d6 29029/46656 "));
    assert_eq!(line("dice odds 2d6 d12 --fractions"), "2d6 beats d12 1/2 1/12 5/12");
    assert_eq!(line("dice odds 2d6 d13"), "2d6 is even with d13 0.4615 0.0769 0.4615");
}

#[test]
fn odds_draws_a_wide_distribution_in_few_bands() {
    for expression in ["d1000000", "100d20kh50", "d6!*d6!", "d{0:999000,1..200}", "7"] {
        let out = Sandbox::new().ok(&format!("dice odds {expression}"));
        let bands: Vec<f64> = (out.lines().skip(2))
            .map(|line| line.split_whitespace().nth(1).unwrap().parse().unwrap())
            .collect();
        assert!(bands.len() <= 102 && (bands.iter().sum::<f64>() - 1.0).abs() < 0.005, "{out}");
    }
}

#[test]
fn odds_shows_an_endless_tail_as_one() {
    let sandbox = Sandbox::new();
    let out = sandbox.ok("dice odds d6!>=2");
    assert!(out.starts_with("d6!>=2: mean 21.0000,"), "{out}");
    assert!(out.lines().last().unwrap().trim_start().starts_with(">="), "{out}");
    let out = sandbox.ok("dice odds --fractions -- 1-d6!");
    assert!(out.contains("mean -16/5,") && out.contains("(variance 266/25)"), "{out}");
    assert!(out.lines().nth(2).unwrap().trim_start().starts_with("<="), "{out}");
    assert!(sandbox.ok("dice odds ((d6!)>=500)").contains("2.159e-65"));

    let listed = sandbox.run("dice odds d{0,1}! --csv --fractions").exits(0).says("without end");
    assert!(
        listed.out.ends_with("d{0,1}!\",39,1/1099511627776,1/549755813888\n"),
        "{}",
        listed.out
    );
}

#[test]
fn fractions_that_have_no_closed_form_ask_for_a_cap() {
    let sandbox =
        experiment("dice = ['5d10!!kh3']\nmetrics = ['total', 'total_at_least']\nvalues = 29");
    let solved = sandbox.run("solve c.toml --fractions").exits(0).says("`cap`");
    assert!(solved.out.contains(",total,A,,\n") && solved.out.ends_with(",66757/250000\n"));
    sandbox.write("set.dice", "A: d6!\nB: d8!\nC: d10! cap 2");
    for command in ["odds 5d10!!kh3", "odds d6! d8!", "show set.dice", "counter set.dice A"] {
        sandbox.ok(&format!("dice {command}"));
        sandbox.run(&format!("dice {command} --fractions")).exits(2).says("`cap`");
    }
}

#[test]
fn the_interval_of_an_endless_mean_is_not_clipped() {
    let keys = "dice = ['d6!', '-d6!', 'd6!cap0']\nmetrics = 'total'\ntrials = 2";
    let rows = rows(&experiment(keys).estimates("o", ""));
    let ends = |die: usize| [number(&rows[die], "ci_low"), number(&rows[die], "ci_high")];
    assert!(ends(0)[0] == 1.0 && ends(0)[1] > 200.0 && ends(1)[0] < -200.0 && ends(1)[1] == -1.0);
    assert_eq!(ends(2), [1.0, 6.0]);
}

#[test]
fn the_means_of_skewed_totals_are_covered() {
    let dice = "['d6!', 'd20!>=2', 'd6!*d6!', 'd{1:199,1000}!', 'max(3d6!-30, 0)', 'd4!-d100!']";
    let sandbox = experiment(&format!("dice = {dice}\nmetrics = 'total'"));
    sandbox.ok("converge c.toml --replicates 1000 --trials 3000 --out o --quiet");
    let rows = rows(&sandbox.read("o/convergence.csv"));
    assert!(rows.len() >= 12 && rows.iter().all(|row| number(row, "coverage") >= 0.93));
}

#[test]
fn an_error_points_into_the_expression_wherever_it_is() {
    let sandbox = experiment("dice = { A = '2d6r1', B = [1, 2] }");
    sandbox.write("set.dice", "A: d6\nSword: 2d6r1");
    sandbox.run("check c.toml").exits(2).says("line 4, column 18").says("ro1");
    sandbox.run("dice show set.dice").exits(2).says("line 2, column 11");
    sandbox.run("dice odds d6 2d6r1").exits(2).says("expression 2:1:4");
}

#[test]
fn show_and_counter_take_expressions_beside_lists() {
    let sandbox = Sandbox::new();
    sandbox.write("set.dice", "A: d{3:5,6}\nB: 2 2 2 5 5 5\nC: 1 + 3*(d6 >= 2)\nD: 0.5 1");
    let shown = sandbox.ok("dice show set.dice --fractions");
    assert!(shown.contains("A > B > C > A") && shown.contains("1 + 3*(d6 >= 2)   7/2"), "{shown}");
    assert!(sandbox.ok("dice counter set.dice A --max-count 1").starts_with("Pick C"));
}

#[test]
fn count_adds_whole_expressions_in_a_sweep() {
    let sandbox = experiment("dice.A = '2d20kl1'\nmetrics = 'total'\nsweep.count = [1, 40]");
    let solved = sandbox.ok("solve c.toml --fractions");
    assert!(solved.contains(",287/40,1\n") && solved.ends_with(",287,40\n"), "{solved}");
    assert!(rows(&sandbox.estimates("o", "")).iter().all(|row| row["verdict"] == "ok"));
}

#[test]
fn a_sweep_of_one_die_keeps_the_others_whatever_its_scale() {
    let sweep = "metrics = 'total'\nsweep.'dice.A' = ['d2', [0.25], [7], 'd4!']";
    for source in ["dice = { A = [1], B = [2, 4] }", "dice_file = 'set.dice'"] {
        let sandbox = experiment(&format!("{source}\n{sweep}"));
        sandbox.write("set.dice", "A: 1\nB: 2 4");
        let rows = rows(&sandbox.ok("solve c.toml --fractions"));
        let means = Vec::from_iter(rows.iter().map(|row| row["exact"].as_str()));
        assert_eq!(means, ["3/2", "3", "1/4", "3", "7", "3", "10/3", "3"]);
    }
}

#[test]
fn the_default_values_are_the_possible_ones_or_cover_the_bulk() {
    let sandbox = experiment(
        "dice = ['2*d3', [0.5, 0.75], '40d100kh20', '30d100!']\nmetrics = 'total_at_least'",
    );
    let rows = rows(&sandbox.ok("solve c.toml"));
    let of = |die: &str| Vec::from_iter(rows.iter().filter(|row| row["subject"] == die));
    let values = |die| Vec::from_iter(of(die).iter().map(|row| row["target"].as_str())).join(" ");
    assert_eq!([values("A"), values("B")], ["2 4 6", "0.5 0.75"]);
    for wide in [of("C"), of("D")] {
        let tails: Vec<f64> = wide.iter().map(|row| number(row, "exact")).collect();
        assert!(tails.len() <= 200 && tails[0] > 0.999 && tails[tails.len() - 1] < 0.001);
        assert!(tails.windows(2).all(|pair| pair[0] - pair[1] < 0.1));
    }
}

#[test]
fn past_the_solver_a_run_is_unchecked() {
    let sandbox = experiment("dice = ['20d1000000kh10', '15d1000000']");
    assert!(rows(&sandbox.estimates("o", "")).iter().all(|row| row["verdict"] == "unchecked"));
    sandbox.run("solve c.toml").exits(2).says("out of reach");
    sandbox.run("dice odds 20d1000000kh10").exits(2).says("oddsworks run");
}

#[test]
fn what_cannot_be_played_is_refused() {
    experiment("dice = ['d6']").run("run c.toml").exits(2).says("metrics = [\"total\"");
    let fine = experiment("dice = ['d6', [1e-25, 3]]");
    fine.run("run c.toml").exits(2).says("limit of 18 digits");
    fine.ok("solve c.toml");
}

#[test]
fn check_knows_that_one_trial_of_a_long_match_is_slow() {
    let dice = format!("{:?}", [[1, 2, 3, 4, 5, 6]; 100]);
    let sandbox = experiment(&format!(
        "dice = {dice}\ncount = 1000\nrolls = 10000\nexact = false\ntrials = 1"
    ));
    let out = sandbox.ok("check c.toml");
    let total = out.lines().last().unwrap();
    assert!(total.contains("roughly") && !total.contains("roughly 0."), "{out}");
}
