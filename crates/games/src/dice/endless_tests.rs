//! The rows of dice that explode with no cap.

use oddsworks::{Config, Solution};

fn is_close(ours: f64, truth: f64) -> bool {
    (ours - truth).abs() <= 1e-10 * truth.abs()
}

/// What `solve` prints as the exact value of each row, or its error.
fn rows(keys: &str, fractions: bool) -> Result<Vec<String>, String> {
    let keys = keys.replace("; ", "\n");
    let config = Config::parse(&format!("[[experiment]]\ngame = 'dice'\n{keys}")).unwrap();
    let solution = if fractions { Solution::fractions(&config) } else { Solution::floats(&config) };
    let mut csv = Vec::new();
    solution.map_err(|error| error.to_string())?.write_csv(&mut csv).unwrap();
    let last_cell = |line: &str| line.rsplit(',').next().unwrap().into();
    Ok(String::from_utf8(csv).unwrap().lines().skip(1).map(last_cell).collect())
}

#[test]
fn floats_keep_ten_digits() {
    let mean = |die: &str| format!("dice = ['{die}']; metrics = 'total'");
    let tail = |die: &str, value: i32| {
        format!("dice = ['{die}']; metrics = 'total_at_least'; values = [{value}]")
    };
    let sixes = |count: i32| 6f64.powi(-count);
    for (keys, truth) in [
        (mean("d6!>=2"), 21.0),
        (mean("25d{1:5,0}!!1kh1+1"), 21.429_824_453_3),
        (mean("d1000!>=2"), 500_500.0),
        (mean("max(d100!>=2, 0)"), 5_050.0),
        (mean("d6! * d6!"), 4.2 * 4.2),
        (mean("max(d6! - 600, 0)"), 4.2 * sixes(100)),
        (mean("((10d10!!kh3) >= 120)"), 8.574_571_217_62e-8),
        (tail("10d10!!kh3", 120), 8.574_571_217_62e-8),
        (tail("d6!", 500), 5.0 * sixes(84)),
        (tail("d6!", 2_000), 5.0 * sixes(334)),
        (tail("d{0,1:99}!", 20_000), 0.99f64.powi(20_000)),
        (tail("d{0,1}! - d{0,1}!", 300), 0.5f64.powi(300) * 2.0 / 3.0),
        (tail("d{0,1}!", 400) + "; count = 2", 402.0 * 0.5f64.powi(401)),
        ("dice = ['d{0,1}!', 'd{0,1}! + 200']; metrics = 'win'".into(), 0.5f64.powi(200) / 3.0),
        ("dice = ['d6!', '600']; metrics = 'win'; rolls = 2".into(), sixes(100).powi(2)),
        ("dice = ['d{0,1}!', 'd{0,1}!']; metrics = 'tie'; rolls = 2".into(), 1.0 / 3.0),
    ] {
        let ours: f64 = rows(&keys, false).unwrap()[0].parse().unwrap();
        assert!(is_close(ours, truth), "{keys}: {ours} for {truth}");
    }
}

#[test]
fn a_row_that_is_too_rare_for_the_solver_is_left_empty() {
    let keys = "dice = ['d6!*d6!*d6! - d6!']; metrics = 'total_at_least'; values = [-900, 1e9]";
    assert_eq!(rows(keys, false).unwrap()[1], "");
}

#[test]
fn fractions_are_true_or_ask_for_a_cap() {
    let mean = |die: &str| format!("dice = ['{die}']; metrics = 'total'");
    let row = |die: &str, part: &str, value: i32| {
        format!("dice = ['{die}']; metrics = 'total_{part}'; values = [{value}]")
    };
    for (keys, truth) in [
        (mean("3d6!"), "63/5"),
        (mean("d100!>=2"), "5050"),
        (mean("d{-1,2,3}!<=2"), "4"),
        (mean("6d10!cs>=8"), "2"),
        (mean("(d20+5 >= 15) * (d6! - d4!)"), "143/300"),
        (mean("max(d10!+3 - 10, 0)"), "109/90"),
        (mean("d6!cap1"), "49/12"),
        (row("3d6!", "at_least", 16), "329/1296"),
        (row("d100!>=2", "exactly", 3), "1/10000"),
        (row("d6!", "exactly", 12), "0"),
        (row("-d6!", "exactly", -13), "1/216"),
        (row("5d10!!kh3", "at_least", 29), "66757/250000"),
        (row("max(d8!, d6!)", "at_least", 7), "3/8"),
        ("dice = ['d6!', 'd12']; metrics = 'tie'".into(), "35/432"),
    ] {
        assert_eq!(rows(&keys, true).unwrap()[0], truth, "{keys}");
    }
    for keys in [
        mean("5d10!!kh3"),
        row("d6!-d6!", "exactly", 0),
        "dice = ['d6!', 'd8!']".into(),
        row("d100!>=2", "exactly", 100_000),
    ] {
        assert!(rows(&keys, true).unwrap_err().contains("`cap`"), "{keys}");
    }
}
