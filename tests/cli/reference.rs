//! Values worked out independently, in exact fractions.

use crate::support::{Sandbox, number, rows};

/// `expected` lists `metric subject target = value`, with commas between. Fractions must match to
/// the letter, and in floating point to 11 digits; decimals must match as far as they go.
#[track_caller]
pub fn check(keys: &str, expected: &str) {
    let sandbox = Sandbox::with(&format!("[[experiment]]\n{keys}"));
    let [floats, fractions] =
        ["", "--fractions"].map(|flag| rows(&sandbox.ok(&format!("solve c.toml {flag}"))));
    for (label, value) in expected.split(", ").map(|entry| entry.split_once(" = ").unwrap()) {
        let is_it = |row: &crate::support::Row| {
            ["metric", "subject", "target"].map(|column| &*row[column]).join(" ").trim() == label
        };
        let index = floats.iter().position(is_it).unwrap();
        let (expected, tolerance) = match value.split_once('.') {
            Some((_, decimals)) => {
                (value.parse().unwrap(), 0.6 * 10f64.powi(-(decimals.len() as i32)))
            }
            None => {
                assert_eq!(fractions[index]["exact"], value, "{label}");
                (quotient(value), 1e-11 * quotient(value).abs())
            }
        };
        assert!(
            (number(&floats[index], "exact") - expected).abs() <= tolerance,
            "{label}: {}",
            floats[index]["exact"]
        );
    }
}

pub fn quotient(fraction: &str) -> f64 {
    let (numerator, denominator) = fraction.split_once('/').unwrap_or((fraction, "1"));
    numerator.parse::<f64>().unwrap() / denominator.parse::<f64>().unwrap()
}

#[test]
fn knockout() {
    for (players, expected) in [
        ("[0.5, 0.5]", "win A = 2/5, win B = 3/5"),
        ("[0.99, 0.99]", "win A = 100/201, win B = 101/201"),
        (
            "[0.5, 0.5, 0.5]",
            "win A = 24/95, win B = 7/19, win C = 36/95, place A 1 = 24/95, place A 2 = 26/95, place A 3 = 9/19",
        ),
        (
            "[0.5, 0.5, 0.5, 0.5]",
            "win A = 1206/6175, win B = 1584/6175, win C = 1576/6175, win D = 1809/6175, duels = 9, shots = 18",
        ),
        (
            "[0.1, 0.2, 0.3, 0.4]",
            "win A = 0.010841569558, win B = 0.121607036416, win C = 0.248652820968, win D = 0.618898573057, \
             duels = 6.280593857, shots = 25.373614393",
        ),
        ("[1, 0]", "win A = 1, win B = 0"),
        ("[0, 0.5, 0]", "win A = 0, win B = 1, win C = 0"),
        ("[0.5, 0, 0.5]", "win A = 2/5, win B = 0, win C = 3/5"),
        ("[1e-200, 1e-200]", "win A = 0.3333333333333, win B = 0.6666666666667"),
        ("[0.4, 0.4]\nrebounds = 0.9", "win A = 5/13, win B = 8/13"),
        (
            "[0.5, 0.5, 0.5]\nrebounds = 0.8",
            "win A = 1494/5735, win B = 2138/5735, win C = 2103/5735",
        ),
        (
            "[0.3, 0.4, 0.5]\nrebounds = [0.9, 0.8, 0.7]",
            "win A = 0.211015424007, win B = 0.363842724542, win C = 0.425141851452",
        ),
    ] {
        check(
            &format!(
                "game = 'knockout'\nmetrics = ['win', 'place', 'duels', 'shots']\nplayers = {players}"
            ),
            expected,
        );
    }
    assert_eq!(Sandbox::new().ok("knockout 0.5 0.5"), "A  0.400000000000\nB  0.600000000000\n");
}

#[test]
fn dice() {
    for (keys, expected) in [
        ("set = 'rowett'", "win A B = 7/12, win B C = 7/12, win C A = 25/36"),
        ("set = 'rowett'\ncount = 2", "win A C = 671/1296, win C B = 85/144, win B A = 85/144"),
        ("set = 'rowett'\nrolls = 10", "win A B = 0.590789569815, tie A B = 0.213760916116"),
        (
            "set = 'efron'",
            "win A B = 2/3, win B C = 2/3, win C D = 2/3, win D A = 2/3, win A C = 1/2, win B D = 5/9",
        ),
        (
            "set = 'efron'\ncount = 2",
            "win A D = 5/9, win B A = 5/9, win B C = 5/9, win C D = 5/9, win A C = 1/4, tie A C = 1/2, \
             win B D = 11/27, tie B D = 32/81, win D B = 16/81",
        ),
        (
            "set = 'grime'",
            "win A B = 13/18, win B C = 2/3, win C D = 2/3, win D E = 13/18, win E A = 25/36, \
             win A C = 7/12, win C E = 7/12, win E B = 5/9, win B D = 5/9, win D A = 5/9",
        ),
        (
            "set = 'grime'\ncount = 2",
            "win A B = 7/12, win B C = 5/9, win C D = 5/9, win D E = 7/12, win E A = 625/1296, \
             win A D = 56/81, win D B = 16/27, win B E = 56/81, win E C = 85/144, win C A = 85/144",
        ),
        (
            "set = 'grime'\npick = ['A', 'B', 'C']",
            "beats_all A = 4/9, loses_to_all A = 5/36, profit A = 11/18",
        ),
        (
            "set = 'grime'\npick = ['B', 'C', 'E']\ncount = 2",
            "beats_all B = 155/324, loses_to_all B = 25/108, profit B = 40/81",
        ),
        (
            "set = 'miwin'",
            "win A B = 17/36, win B C = 17/36, win C A = 17/36, tie A B = 1/12, profit A = 0",
        ),
        ("set = 'constants'", "win A B = 7/12, win B C = 7/12, win C A = 25/36"),
        ("set = 'constants'\ncount = 2", "win B A = 85/144, win A C = 671/1296, win B C = 109/144"),
        ("dice = [[0.1, 0.2], [0, 0.3]]\ncount = 2", "win A B = 3/8, tie A B = 1/4"),
        ("set = 'grime'\npick = ['A', 'B']\ncount = 500", "win A B = 0.885634846405"),
        (
            "dice = [[1, 2, 3, 4, 5, 6], [1, 3, 4, 4, 4, 5]]\ncount = 200",
            "win A B = 0.492369136824",
        ),
        (
            "dice = [[1, 2, 3, 4], [1, 2, 3, 4, 5, 6]]\ncount = { A = 9, B = 6 }",
            "win A B = 0.5731441",
        ),
    ] {
        check(
            &format!(
                "game = 'dice'\nmetrics = ['win', 'tie', 'beats_all', 'loses_to_all', 'profit']\n{keys}"
            ),
            expected,
        );
    }
}

/// Against each pair, the die and throws that Grime's two chains call for.
#[test]
fn grimes_strategy_against_two_opponents() {
    let plays = ["EAB1", "ABC1", "BCD1", "CDE1", "DEA1", "EAC2", "ABD2", "BCE2", "CDA2", "DEB2"];
    let experiment = |play: &&str| {
        let (pick, count): (Vec<char>, _) = (play.chars().take(3).collect(), &play[3..]);
        format!(
            "[[experiment]]\nname = '{play}'\ngame = 'dice'\nset = 'grime'\npick = {pick:?}\ncount = {count}\nmetrics = ['beats_all', 'loses_to_all']\n"
        )
    };
    let solved =
        rows(&Sandbox::with(&plays.iter().map(experiment).collect::<String>()).ok("solve c.toml"));
    for (metric, mean) in [("beats_all", "43043/93312"), ("loses_to_all", "111571/466560")] {
        let own = solved.iter().filter(|row| {
            row["metric"] == metric && row["experiment"].starts_with(&row["subject"])
        });
        assert!(
            (own.map(|row| number(row, "exact")).sum::<f64>() / 10.0 - quotient(mean)).abs()
                < 1e-12
        );
    }
}

#[test]
fn oskars_dice() {
    let sandbox = Sandbox::new();
    let pairs = rows(&sandbox.ok("dice show oskar --csv --fractions"));
    assert_eq!(
        pairs.iter().filter(|pair| pair["win"] == "5/9" && pair["loss"] == "4/9").count(),
        21
    );
    let sheet = rows(&sandbox.ok("dice counter oskar --max-count 1 --csv"));
    assert!(sheet.len() == 21 && sheet.iter().all(|row| row["beats_each"] == "yes"));
    for (column, mean) in [("beats_all", "74/189"), ("loses_to_all", "53/189"), ("profit", "2/9")] {
        assert!(
            (sheet.iter().map(|row| number(row, column)).sum::<f64>() / 21.0 - quotient(mean))
                .abs()
                < 1e-12
        );
    }
}

#[test]
fn ladders() {
    for (keys, expected) in [
        ("lines = 3\nrungs = 2", "end A 1 = 1/2, end A 2 = 1/4, end A 3 = 1/4"),
        (
            "lines = 5\nrungs = 10",
            "end A 1 = 0.336397171021, end A 2 = 0.280513763428, end A 3 = 0.195331573486, \
             end A 4 = 0.116600990295, end A 5 = 0.071156501770",
        ),
        (
            "lines = 4\nrows = 3\ndensity = 0.3",
            "end A 1 = 5131/10000, end A 2 = 4527/12500, end A 3 = 109809/1000000, end A 4 = 14931/1000000",
        ),
        ("lines = 3\nrows = 2\ndensity = 'uniform'", "end A 1 = 5/9, end A 2 = 1/3, end A 3 = 1/9"),
    ] {
        check(&format!("game = 'ladder'\n{keys}"), expected);
    }
    for (lines, within_5, within_1) in [(5, 36, 52), (8, 166, 240), (10, 336, 483)] {
        for (tolerance, rungs) in [("", within_5), ("--tolerance 1%", within_1)] {
            assert!(
                Sandbox::new()
                    .ok(&format!("ladder fair --lines {lines} {tolerance}"))
                    .starts_with(&format!("{rungs} rungs"))
            );
        }
    }
}

#[test]
fn tiny_chances_keep_their_relative_accuracy() {
    for (keys, row, expected) in [
        ("game = 'dice'\ndice = [[0, 0, 0, 0, 0, 0, 0, 0, 0, 1], [0.999]]\ncount = 300", 0, 1e-300),
        ("game = 'dice'\ndice = [[0, 1], [1]]\nrolls = 990", 2, 0.5f64.powi(990)),
        ("game = 'ladder'\nlines = 101\nrungs = 100", 100, 1e-200),
        ("game = 'ladder'\nlines = 4\nrows = 3\ndensity = 1e-100", 3, 1e-300),
        ("game = 'knockout'\nplayers = [0.5, 1e-300]", 1, 1e-300),
    ] {
        let solved = rows(&Sandbox::with(&format!("[[experiment]]\n{keys}")).ok("solve c.toml"));
        assert!(
            (number(&solved[row], "exact") / expected - 1.0).abs() < 1e-10,
            "{keys}: {}",
            solved[row]["exact"]
        );
    }
}

#[test]
fn a_million_rungs_lose_no_digits() {
    let solved = rows(
        &Sandbox::with("[[experiment]]\ngame = 'ladder'\nlines = 100\nrungs = 1e6")
            .ok("solve c.toml"),
    );
    // The cosine series of a walk on a path.
    let mode = |k: f64| {
        let angle = std::f64::consts::PI * k / 200.0;
        2.0 * angle.cos().powi(2) * (1e6 * (-4.0 * angle.sin().powi(2) / 99.0).ln_1p()).exp()
    };
    let expected = (1.0 + (1..100).map(|k| mode(k.into())).sum::<f64>()) / 100.0;
    assert!((number(&solved[0], "exact") / expected - 1.0).abs() < 1e-12);
}
