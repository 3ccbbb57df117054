//! Knockout as it is played: order, seats, uncertain skills, and how long a game lasts.

use crate::support::{Row, Sandbox, number, rows};

fn game(keys: &str) -> Sandbox {
    Sandbox::with(&format!("[[experiment]]\ngame = 'knockout'\n{}", keys.replace("; ", "\n")))
}

fn estimates(keys: &str, trials: u64) -> Vec<Row> {
    rows(&game(keys).estimates("out", &format!("--trials {trials}")))
}

#[track_caller]
fn assert_exact(keys: &str, expected: &[f64]) {
    let rows = estimates(keys, 100_000);
    assert_eq!(rows.len(), expected.len());
    for (row, expected) in rows.iter().zip(expected) {
        assert!((number(row, "exact") - expected).abs() < 1e-12, "{row:?}");
        assert_eq!(row["verdict"], "ok");
    }
}

#[test]
fn orders_and_distributions_give_the_reference_values() {
    assert_exact(
        "players = [0.3, 0.5, 0.7]; order = 'random'",
        &[0.056925955782, 0.247137626948, 0.695936417270],
    );
    assert_exact(
        "players = [0.3, 0.5, 0.7, 0.6]; order = 'random'; seats = { A = 4 }",
        &[0.037771470204, 0.151876896071, 0.518678183686, 0.291673450039],
    );
    assert_exact("size = 3; skill = 0.5; seats.C = 1", &[7.0 / 19.0, 36.0 / 95.0, 24.0 / 95.0]);
    assert_exact(
        "size = 3; skill = 0.5; metrics = 'duels_exactly'; values = [2, 3, 4]",
        &[1.0 / 9.0, 4.0 / 27.0, 4.0 / 27.0],
    );
    assert_exact(
        "players = [0.3, 0.5, 0.7]; metrics = 'shots_exactly'; values = [4, 5, 6]",
        &[0.0525, 0.1372, 0.049485],
    );
    assert_exact("players = [1, 0]; rebounds = 1", &[1.0, 0.0]);
}

#[test]
fn the_default_values_cover_the_bulk() {
    for keys in [
        "players = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]",
        "players = [0.99, 0.98]",
        "size = 200; skill = 0.05",
        "players = [0.01, 0.02, 0.9]; order = 'random'; rebounds = { C = 0.1 }",
    ] {
        for metric in ["duels_at_least", "shots_at_least"] {
            let rows = estimates(&format!("{keys}; metrics = '{metric}'"), 1_000);
            assert!(number(&rows[0], "exact") > 0.99, "{keys}");
            assert!(number(&rows[rows.len() - 1], "exact") < 0.01, "{keys}");
        }
    }
}

#[test]
fn wins_stay_checked_where_a_distribution_is_out_of_reach() {
    let sandbox = game("players = [1e-8, 2e-8, 0.5]; metrics = ['win', 'shots_at_least']");
    let ran = sandbox.run("run c.toml --trials 1000 --out out").exits(0);
    let rows = rows(&sandbox.read("out/estimates.csv"));
    assert!(
        rows.iter().all(|row| row["exact"].is_empty() != (row["metric"] == "win")),
        "{}",
        ran.err
    );
}

#[test]
fn check_says_when_it_cannot_tell_the_time() {
    let config = "[[experiment]]\ngame = 'knockout'\nplayers = [1, '20/20']\nuncertain = true";
    assert!(Sandbox::with(config).ok("check c.toml").contains("the time cannot be estimated"));
}

#[test]
fn a_roster_gives_uncertain_skills_or_one_note() {
    let run = |keys: &str| {
        let sandbox = game(&format!("players_file = 'team.csv'; {keys}"));
        sandbox.write("team.csv", "name,made,attempts\nAna,15,20\nBo,9,20\n");
        let ran = sandbox.run("run c.toml --trials 200000 --out out").exits(0);
        (rows(&sandbox.read("out/estimates.csv")), ran.err.matches("taken as certain").count())
    };
    let (certain, notes) = run("sweep.order = ['listed', 'random']");
    assert!((number(&certain[0], "exact") - 0.7612457).abs() < 1e-7);
    assert_eq!(notes, 1);

    let (uncertain, notes) = run("uncertain = true");
    assert!((number(&uncertain[0], "estimate") - 0.7216666).abs() < 0.005);
    assert_eq!((uncertain[0]["verdict"].as_str(), notes), ("unchecked", 0));
    let written =
        estimates("players = ['15/20', '9/20']; sweep.uncertain = [false, true]", 200_000);
    assert_eq!(
        [&written[0]["hits"], &written[2]["hits"]],
        [&certain[0]["hits"], &uncertain[0]["hits"]]
    );
}

#[test]
fn equal_shares_of_more_and_more_shots_can_be_swept() {
    let keys = "players = [0.5, 0.5]; uncertain = true; sweep.players.A = ['3/4', '75/100']";
    let rows = estimates(&format!("{keys}; metrics = 'win'"), 100_000);
    assert_eq!([&rows[0]["players.A"], &rows[2]["players.A"]], ["3/4", "75/100"]);
    assert!(number(&rows[0], "ci_high") < number(&rows[2], "ci_low"));
}

#[test]
fn every_new_key_is_part_of_the_stored_key() {
    let sandbox = Sandbox::new();
    for keys in [
        "players = ['3/4', '1/2', 0.5]",
        "players = ['3/4', '1/2', 0.5]\nseats.B = 3",
        "players = ['3/4', '1/2', 0.5]\norder = 'random'",
        "players = ['3/4', '1/2', 0.5]\norder = 'random'\nseats.A = 1",
        "players = ['3/4', '1/2', 0.5]\nuncertain = true",
        "players = ['6/8', '1/2', 0.5]\nuncertain = true",
        "players = ['6/8', '1/2', 0.5]\nuncertain = true\nrebounds.B = 0.5",
    ] {
        sandbox.write("c.toml", format!("[[experiment]]\ngame = 'knockout'\n{keys}"));
        sandbox.estimates("out", "--trials 1000");
        assert_eq!(sandbox.played("out"), 1_000, "{keys}");
    }
}

#[test]
fn shots_are_covered_where_a_long_duel_is_rare() {
    for trials in [10, 100, 1_000, 5_000] {
        let keys = "size = 4; skill = 0.9; rebounds = [0.0001, 0.9, 0.0001, 0.9]; metrics = 'shots'; \
                    sweep.seed = { from = 1, to = 1000 }";
        let covers = |row: &&Row| {
            (number(row, "ci_low")..=number(row, "ci_high")).contains(&number(row, "exact"))
        };
        assert!(estimates(keys, trials).iter().filter(covers).count() >= 930, "{trials} trials");
    }
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    let three = "players = { Ana = 0.6, Bo = 0.4, Cy = 0.5 }";
    for (keys, cause) in [
        (
            "players = [0, 0.5, 0]; order = 'random'",
            "a random order can put them next to each other",
        ),
        ("players = [0, 0.5, 0, 0.5]; order = 'random'; seats.A = 1", "A and C never score"),
        ("players = [0, 0.5, 0]; seats.B = 3", "A and C stand next to each other"),
        (
            "size = 4; skill = 0.5; rebounds = [1e-13, 0.5, 1e-13, 0.5]; metrics = 'shots'",
            "A and C score so rarely",
        ),
        ("players = [0.5, 0.99999999]; rebounds = 1e-13; metrics = 'shots'", "score so rarely"),
        ("players = [0, 0]; rebounds = [1, 0.9999]", "so hard to knock out"),
        ("size = 1000; skill = 2e-10; metrics = 'shots'; trials = 1e13", "128 bits"),
        ("players = [1, '5/5']; uncertain = true; metrics = 'duels'", "`duels` is infinite"),
        ("players = [0, '0/5']; uncertain = true; metrics = 'shots'", "`shots` is infinite"),
        ("players = ['1.5/3', 0.5]; uncertain = true", "needs counts of shots, not 1.5"),
        ("players = ['1/2000000', 0.5]; uncertain = true", "the limit of 1,000,000"),
        (&format!("{three}; uncertain = 'yes'"), "true or false"),
        (&format!("{three}; order = 'randon'"), "did you mean `random`"),
        (&format!("{three}; seats = [1, 2]"), "something like { Ana = 1 }"),
        (&format!("{three}; seats.Anna = 1"), "did you mean `Ana`"),
        (&format!("{three}; seats.Ana = 0"), "a seat must be from 1"),
        (&format!("{three}; seats.Ana = 4"), "no seat 4 in a line of 3"),
        (&format!("{three}; seats = {{ Ana = 2, Cy = 2 }}"), "Ana and Cy both have seat 2"),
        (&format!("{three}; seats = {{ Ana = 2, ana = 3 }}"), "Ana is given two seats"),
    ] {
        game(keys).run("run c.toml --out out").exits(2).says(cause).says("c.toml:");
    }
}

#[test]
fn the_solver_names_what_is_out_of_reach() {
    let skills = |size: u32| Vec::from_iter((1..=size).map(|player| f64::from(player) / 32.0));
    for (keys, work) in [
        (format!("players = {:?}", skills(25)), "more than 24 unequal players"),
        (format!("players = {:?}; order = 'random'", skills(12)), "players in random order"),
        ("players = ['1/2', 0.5]; uncertain = true".into(), "uncertain skills"),
    ] {
        game(&keys).run("solve c.toml").exits(2).says(work);
    }
}
