//! Rare events by importance sampling. The solver audits each, so `ok` says that it is right.

use crate::support::{Row, Sandbox, number, rows};

fn program(text: &str) -> String {
    format!("game = 'program'\nprogram = '{text}'")
}

fn config(keys: &str) -> String {
    format!("[[experiment]]\nrare = true\n{keys}")
}

fn covers(row: &Row) -> bool {
    (number(row, "ci_low")..=number(row, "ci_high")).contains(&number(row, "exact"))
}

#[track_caller]
fn assert_right(keys: &str) -> Row {
    let sandbox = Sandbox::with(&config(&format!("relative_error = '6%'\n{keys}")));
    let [row] = &rows(&sandbox.estimates("out", ""))[..] else { panic!("one row") };
    assert!((number(row, "estimate") / number(row, "exact") - 1.0).abs() < 0.1, "{row:?}");
    assert_eq!([&row["verdict"], &row["hits"], &row["stopped_by"]], ["ok", "", "relative_error"]);
    assert!(number(row, "effective_trials") >= 1e3 && number(row, "trials") < 5e5, "{row:?}");
    row.clone()
}

#[test]
fn knockout_gives_its_rare_wins_places_and_lengths() {
    let field = format!("game = 'knockout'\nplayers = [0.05{}]", ", 0.6".repeat(11));
    assert_right(&format!("{field}\nfocus.subject = 'A'"));
    assert_right(
        "game = 'knockout'\nplayers = [0.7, 0.6, 0.01, 0.8, 0.5]\nrebounds = [0.9, 0.5, 0.02, 0.8, 0.6]\n\
         order = 'random'\nmetrics = 'place'\nfocus = { subject = 'C', target = 2 }",
    );
    assert_right(
        "game = 'knockout'\nsize = 3\nskill = 0.5\nmetrics = 'shots_at_least'\nvalues = [70]",
    );
    assert_right(
        "game = 'knockout'\nsize = 3\nskill = 0.5\nmetrics = 'duels_exactly'\nvalues = [40]",
    );
}

#[test]
fn programs_give_their_rare_events() {
    let row = assert_right(&program("event e = 100d6 >= 500"));
    assert!((number(&row, "exact") / 2.52343427674e-20 - 1.0).abs() < 1e-10);
    for text in [
        "event e = 4d6!!kh2 >= 70",
        "x = 2; while x > 0 and x < 25 { x += if chance(0.3) then 1 else -1 }; event e = x == 25",
        "event e = chance(0.000000001)",
        "t = 0; for i in 1..30 { if d20 >= 11 { t += 2d6 } }; event e = t >= 240",
        "event e = sum(draw(5, [6 of 1, 30 of 0])) >= 5",
        "event e = d6 > 3",
    ] {
        assert_right(&program(text));
    }
}

/// Each may happen in a way that no tilt plays.
#[test]
fn an_event_that_is_no_threshold_is_only_at_least_its_estimate() {
    for (text, chance) in [
        ("a = d365; b = d365; c = d365; event e = a == b and b == c", 7.506e-6),
        ("h = draw(5, 1..52); event e = h[1] - h[5] == 4 and h[1] % 13 == 0", 1.539e-6),
        (
            "t = 0; for i in 1..20 { t += chance(0.05) }; \
             if chance(0.001) { if chance(0.001) { if chance(0.1) { t += 20 } } }; event e = t >= 10",
            1.113e-7,
        ),
        ("event e = abs(40d6 - 140) >= 60", 8.98e-9),
        ("event e = 40d6 + 100 * (8d6 == 48) >= 200", 6.0e-7),
        ("event e = 20d6 + 100 * chance(0.0000001) >= 110", 1.08e-7),
        ("event e = 30d{1:500, 2:499, 30:1} >= 70", 2.8e-2),
        ("event e = d6! + d8! >= 120", 4.2e-13),
        ("t = 0; for i in 1..50 { t += d6 == d6 }; event e = t >= 30", 6.4e-12),
        ("t = if chance(0.5) then 100d6 else 30d20; event e = t >= 480", 1.2e-8),
        (
            "x = 5; n = 0; while x > 0 and x < 10 { x += d3 - 2; n += 1 }; event e = n >= 500",
            8.2e-8,
        ),
        ("x = 10d6; require x >= 42; event e = x >= 58", 9.41e-6),
    ] {
        let sandbox =
            Sandbox::with(&config(&format!("trials = 20_000\nexact = false\n{}", program(text))));
        let ran = sandbox.run("run c.toml --out out").exits(4);
        let row = &rows(&sandbox.read("out/estimates.csv"))[0];
        assert!(ran.out.contains("is at least") && row["stopped_by"] == "cap", "{text}");
        assert!(
            number(row, "ci_low") < 1.05 * chance && number(row, "ci_high") > chance.max(1e-4),
            "{text}"
        );
    }
}

#[test]
fn a_lower_end_is_near_in_the_tail_of_a_law_and_holds_past_the_last_bit_of_a_draw() {
    for (test, least, chance) in [
        ("normal(0, 1) > 6", 7e-10, 9.866e-10),
        ("poisson(3) > 20", 8e-12, 1.179e-11),
        ("sum(10 of exponential(1)) > 60", 1e-16, 2.852e-16),
        ("poisson(20) > 75", 0.0, 1.114e-21),
        ("uniform(0, 1) < 1.2e-16", 0.0, 1.2e-16),
        ("exponential(1) > 36.7", 0.0, 1.152e-16),
        ("normal(0, 1) < -8.2", 0.0, 1.202e-16),
    ] {
        let keys = format!("trials = 20_000\n{}", program(&format!("event e = {test}")));
        let sandbox = Sandbox::with(&config(&keys));
        sandbox.run("run c.toml --out out").exits(4);
        let low = number(&rows(&sandbox.read("out/estimates.csv"))[0], "ci_low");
        assert!((least..1.05 * chance).contains(&low), "{test}: {low}");
    }
}

#[test]
fn intervals_cover_over_many_seeds() {
    let keys = format!(
        "{}\ntrials = 20_000\nsweep.seed = {{ from = 1, to = 200 }}",
        program("event e = 12d6 >= 66")
    );
    let rows = rows(&Sandbox::with(&config(&keys)).estimates("out", ""));
    let covered = rows.iter().filter(|row| covers(row)).count();
    assert!((182..200).contains(&covered), "{covered}");
}

#[test]
fn weights_that_cannot_be_trusted_give_a_wide_upper_end_and_say_why() {
    for (text, trials, why) in [
        ("event e = 30d6 >= 160", 500, "even ones"),
        ("event e = 3d6 > 18", 2_000, "may be impossible"),
        ("event e = max(sets(5 of d30)) == 5", 2_000, "ways that no tilt played"),
    ] {
        let sandbox = Sandbox::with(&config(&format!("trials = {trials}\n{}", program(text))));
        sandbox.run("run c.toml --out out").exits(4).says(why);
        let row = &rows(&sandbox.read("out/estimates.csv"))[0];
        assert_eq!([&row["stopped_by"], &row["verdict"]], ["cap", "unchecked"]);
        assert!(covers(row) && number(row, "ci_high") > 0.001);
    }
}

#[test]
fn the_bytes_are_the_same_on_any_threads_path_and_shards_and_resumed() {
    let sandbox =
        Sandbox::with(&config(&format!("trials = 20_500\n{}", program("event e = 12d6 >= 66"))));
    let whole = sandbox.estimates("one", "--threads 1");
    assert_eq!(sandbox.estimates("three", "--threads 3 --simd portable"), whole);
    sandbox.estimates("resumed", "--trials 9000");
    assert_eq!(sandbox.estimates("resumed", ""), whole);
    assert_eq!(sandbox.played("resumed"), 11_500);
    (1..=2)
        .for_each(|shard| drop(sandbox.ok(&format!("run c.toml --out parts --shard {shard}/2"))));
    sandbox.ok("merge parts --out merged");
    assert_eq!(sandbox.read("merged/estimates.csv"), whole);
}

#[test]
fn what_cannot_be_tilted_is_refused_with_what_would_work() {
    let two = program("event a = d6 == 6; output b = d6");
    for (keys, message) in [
        (two.clone(), "one row in `focus`"),
        (format!("{two}\nfocus.metric = 'output'"), "is a mean"),
        (
            format!("{two}\nfocus.metric = 'event'\nhalf_width = 0.1"),
            "`relative_error` or `trials`",
        ),
        (format!("{two}\nsweep.seed = [1, 2]\nbaseline.seed = 1"), "`baseline`"),
        (
            "game = 'dice'\nset = 'efron'\nmetrics = 'beats_all'\nfocus.subject = 'A'".into(),
            "`program`",
        ),
        (
            "game = 'knockout'\nplayers = ['1/9', '8/9']\nuncertain = true\nfocus.subject = 'A'"
                .into(),
            "certain",
        ),
    ] {
        Sandbox::with(&config(&keys)).run("check c.toml").exits(2).says(message).says("c.toml:");
    }
}

#[test]
fn a_plain_run_and_check_both_point_to_rare() {
    let plain =
        format!("[[experiment]]\n{}\nfocus.subject = 'e'", program("event e = 100d6 >= 500"));
    let summary = Sandbox::with(&plain).ok("run c.toml --trials 1e4").replace("\n    ", " ");
    assert!(summary.contains("below 0.000369") && summary.contains("`rare = true`"), "{summary}");

    let hopeless = format!("{plain}\nrelative_error = '1%'\ntrials = 1e15");
    Sandbox::with(&hopeless).run("check c.toml").exits(2).says("years").says("`rare = true`");
    Sandbox::with(&format!("{hopeless}\nhalf_width = 0.001")).ok("check c.toml");
}
