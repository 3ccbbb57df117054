//! Exact values through cancellation and underflow, and distributions that leave nothing out.

use crate::support::{Sandbox, number, rows};

fn with_program(text: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'\n{keys}"
    ));
    sandbox.write("p.odds", text);
    sandbox
}

fn solved(keys: &str) -> Vec<String> {
    let csv = Sandbox::with(&format!("[[experiment]]\n{keys}")).ok("solve c.toml");
    rows(&csv).into_iter().map(|row| row["exact"].clone()).collect()
}

#[test]
fn every_digit_that_odds_prints_is_right() {
    for (text, value) in [
        ("a = 3 of d10; b = 3 of d10; output x = sum(a - b)", "0"),
        (
            "m = 0; for i in 1..1000 { m += if chance(0.500000001) then 1 else -1 }; output x = m",
            "2e-6",
        ),
        ("output x = d{-100000000000000:3,100000000000000:2,100000000000001}", "0.1666666667"),
        ("output x = 2 * d2 - 3 + (100d6 == 600)", "1.530646707e-78"),
        ("output x = d6! - d6!", "0"),
        ("event x = 500d6 == 3000", "8.401847765e-390"),
        ("event x = d6! >= 3000", "8.401847765e-390"),
        ("n = 0; while chance(0.5) { n += 1 }; event x = n >= 2000", "8.709809816e-603"),
        (
            "c = 10; while c > 0 and c < 4000 { c += if chance(0.45) then 1 else -1 }; event x = c > 0",
            "1.614733144e-348",
        ),
        ("h = chance(0.5); for i in 1..500 { require d6 == 6 }; event x = h", "0.5"),
        ("h = d2; for i in 1..500 { require d6 <= h }; event x = h == 1", "3.054936363e-151"),
        ("x = d6!; event x = x == 6", "0"),
    ] {
        let answer = with_program(text, "").ok("odds p.odds");
        assert!(answer.ends_with(&format!(" x  {value}  exact\n")), "{text}: {answer}");
    }
}

#[test]
fn the_built_in_games_keep_their_digits_too() {
    let dice = "game = 'dice'\ndice = ['d{-100000000000000:3,100000000000000:2,100000000000001}']";
    assert_eq!(solved(&format!("{dice}\nmetrics = 'total'")), ["0.1666666666667"]);
    let tails = solved(
        "game = 'dice'\ndice = ['500d6', 'd6!']\nmetrics = 'total_at_least'\nvalues = [3000]",
    );
    assert!(
        tails.iter().all(|tail| tail.starts_with("8.401847764") && tail.ends_with("e-390")),
        "{tails:?}"
    );
    assert_eq!(
        solved("game = 'dice'\ndice = ['d200000']\nmetrics = 'total_quantile'"),
        ["10000", "100000", "190000"]
    );
    assert_eq!(solved("game = 'knockout'\nplayers = [1e-200, 1e-200, 0.5, 0.5]")[0], "5e-401");
    let ends = solved("game = 'ladder'\nlines = 201\nrungs = 200");
    assert_eq!(ends[200], "6.223015277861e-461");

    let sandbox = with_program("event e = 500d6 == 3000", "trials = 10");
    assert!(sandbox.ok("run c.toml --out out").contains("e-390"));
    assert!(rows(&sandbox.read("out/estimates.csv"))[0]["exact"].ends_with("e-390"));
}

#[test]
fn equal_exact_values_differ_by_nothing() {
    let text = "param n = 1; t = (n)d7; while t > 0 { t -= d3 }; event e = d3 + 0 * t > 1";
    let sandbox = with_program(text, "sweep.'params.n' = [1, 5, 9]\nbaseline.'params.n' = 1");
    sandbox.ok("run c.toml --out out --trials 100");
    assert!(rows(&sandbox.read("out/differences.csv")).iter().all(|row| row["exact"] == "0"));
}

#[test]
fn solving_finds_a_fault_that_no_row_depends_on() {
    for text in [
        "y = 10 / (d100000 - 1); output o = d6",
        "xs = [1, 2]; if d1000 == 1 { xs[3] = 0 }; output o = d6",
    ] {
        let sandbox = with_program(text, "");
        let errors = ["solve c.toml", "run c.toml", "odds p.odds"]
            .map(|line| sandbox.run(line).exits(2).err);
        assert!(
            errors.iter().all(|error| error.contains("by zero") || error.contains("index 3")),
            "{errors:?}"
        );
    }
}

#[test]
fn the_default_rows_of_a_distribution_add_up_to_one() {
    for (text, count) in [
        ("a = d6; b = d6; output x = 1000 * a + b", Some(36)),
        ("n = 1; while d6 < 6 { n += 1 }; output x = n", None),
        ("n = 0; while d2 == 1 { n += 500 }; output x = n + 7", None),
        ("output x = 50d1000", None),
    ] {
        let found = rows(
            &with_program(text, "metrics = 'output_exactly'").estimates("out", "--trials 1e4"),
        );
        for column in ["estimate", "exact"] {
            assert!(
                (found.iter().map(|row| number(row, column)).sum::<f64>() - 1.0).abs() < 1e-9,
                "{text}"
            );
        }
        assert!(
            count
                .map_or(found[found.len() - 1]["metric"] == "output_other", |it| it == found.len()),
            "{text}"
        );
    }
}
