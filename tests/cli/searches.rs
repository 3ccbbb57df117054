//! `seek`: the value of a key at which a row reaches a given one.

use crate::support::{Row, Sandbox, number, rows, wait_until};

pub const EVEN: &str = "[[experiment]]\ngame = 'knockout'\nplayers = { Ana = 0.6, Bo = 0.4, Cy = 0.5 }\n\
    focus.subject = 'Ana'\nseek = { key = 'players.Ana', from = 0.3, to = 0.95, value = 0.5, within = 0.005 }\n";

fn solutions(config: &str, status: i32) -> Vec<Row> {
    let sandbox = Sandbox::with(config);
    sandbox.run("run c.toml --out out --quiet").exits(status);
    rows(&sandbox.read("out/solutions.csv"))
}

fn program(text: &str, seek: &str) -> String {
    format!(
        "[[experiment]]\ngame = 'program'\nprogram = '''param x = 0\n{text}'''\nseek = {{ key = 'params.x', {seek} }}\n"
    )
}

fn holds(row: &Row, value: f64) -> bool {
    (number(row, "ci_low")..=number(row, "ci_high")).contains(&value)
}

#[test]
fn a_crossing_is_found_audited_and_stored() {
    let sandbox = Sandbox::with(EVEN);
    let summary = sandbox.ok("run c.toml --out out --threads 1");
    assert!(summary.contains("The chance for Ana to win crosses 50% at players.Ana = 0.6"));
    assert!(sandbox.read("out/report.html").contains("win Ana by players.Ana"));
    let csv = sandbox.read("out/solutions.csv");
    assert!(csv.starts_with("experiment,game,metric,subject,target,key,value,solution,ci_low,ci_high,exact,verdict,trials\n"));
    let found = &rows(&csv)[0];
    assert!(holds(found, number(found, "exact")) && found["verdict"] == "ok");
    assert_eq!(number(found, "trials"), sandbox.played("out") as f64);
    let at_solution = &rows(&sandbox.read("out/estimates.csv"))[0];
    assert_eq!(
        [&at_solution["players.Ana"], &at_solution["stopped_by"]],
        [&found["solution"], "found"]
    );

    let exact = number(&rows(&sandbox.ok("solve c.toml"))[0], "exact");
    assert!((exact - number(found, "exact")).abs() < 1e-9);
    let wins = rows(&sandbox.ok(&format!("knockout {exact} 0.4 0.5 --csv")));
    assert!((number(&wins[0], "win") - 0.5).abs() < 1e-9);

    sandbox.ok("run c.toml --out other --threads 3");
    sandbox.ok("run c.toml --out out");
    assert_eq!(sandbox.played("out"), 0);
    sandbox.ok("merge out --out merged");
    sandbox.ok("merge merged out --out twice");
    for file in ["solutions.csv", "estimates.csv"] {
        let [first, others @ ..] =
            ["out", "other", "twice"].map(|out| sandbox.read(&format!("{out}/{file}")));
        assert!(others.iter().all(|other| *other == first), "{file}");
    }
}

#[test]
fn a_killed_search_goes_on_where_it_was() {
    let sandbox = Sandbox::with(&format!("exact = false\n{}", EVEN.replace("0.005", "0.00001")));
    let mut child = sandbox.start("run c.toml --out out --threads 1");
    wait_until(|| sandbox.has("out/run.tallies"));
    child.kill().unwrap();
    child.wait().unwrap();
    // Its first rounds do not depend on how long the later ones may be.
    for out in ["out", "clean"] {
        sandbox.run(&format!("run c.toml --out {out} --trials 1e5")).exits(4).says("has narrowed");
    }
    assert_eq!(sandbox.read("out/solutions.csv"), sandbox.read("clean/solutions.csv"));
    assert!(sandbox.played("out") < sandbox.played("clean"));
}

#[test]
fn intervals_cover_over_many_seeds_for_few_trials() {
    // Each has its crossing, and the slope and the variance of the row there.
    for (text, seek, within, [crossing, slope, variance]) in [
        ("event e = chance(x)", "from = 0, to = 1, value = 0.3", 0.01, [0.3, 1.0, 0.21]),
        (
            "event e = not (chance(x) and chance(x) and chance(x))",
            "from = 0, to = 1, value = 0.992",
            0.005,
            [0.2, 0.12, 0.007_936],
        ),
        (
            "output o = if chance(x) then 3 else 0",
            "from = 0.1, to = 0.9, value = 1.5",
            0.01,
            [0.5, 3.0, 2.25],
        ),
    ] {
        let search = program(text, &format!("{seek}, within = {within}"));
        let all =
            solutions(&format!("exact = false\n{search}sweep.seed = {{ from = 1, to = 100 }}"), 0);
        assert!(
            all.iter().all(|row| number(row, "ci_high") - number(row, "ci_low") <= 2.0 * within)
        );
        assert!(all.iter().filter(|row| holds(row, crossing)).count() >= 95, "{text}");
        let one_run = variance * (1.96f64 / (slope * within)).powi(2);
        let within_budget = all.iter().filter(|row| number(row, "trials") <= 25.0 * one_run);
        assert!(within_budget.count() >= 90, "{text}");
    }
}

#[test]
fn a_whole_key_gives_the_first_past_the_crossing_or_both_sides_of_a_tie() {
    let cells = |row: &Row| ["solution", "ci_low", "ci_high", "exact"].map(|it| row[it].clone());
    let armour =
        |value| program("event hit = d20 >= x", &format!("from = 1, to = 20, value = {value}"));
    assert_eq!(cells(&solutions(&armour(0.42), 0)[0]), ["13"; 4]);
    let tie = format!("trials = 1e5\n{}", armour(0.5));
    assert_eq!(cells(&solutions(&tie, 0)[0]), ["11", "11", "12", "11"]);
    // Only the solver can settle a tie.
    assert_eq!(cells(&solutions(&format!("exact = false\n{tie}"), 4)[0]), ["11", "11", "12", ""]);

    let rungs = "[[experiment]]\ngame = 'ladder'\nmetrics = 'home'\nsweep.lines = [5, 6]\n\
        seek = { key = 'rungs', from = 0, to = 500, value = 2 }";
    let all = solutions(rungs, 0);
    assert!(
        all.len() == 2 && all.iter().all(|row| cells(row).iter().all(|it| *it == row["exact"]))
    );
}

#[test]
fn ends_on_one_side_are_an_error_that_gives_the_row_at_both() {
    let sandbox = Sandbox::with(&program(
        "event e = chance(x)",
        "from = 0, to = 0.255, value = 0.5, within = 0.01",
    ));
    for command in ["run", "solve"] {
        let ran = sandbox.run(&format!("{command} c.toml")).exits(2);
        ran.says("is 0 at params.x = 0 and 0.25").says("same side of 0.5");
    }
}

#[test]
fn a_search_that_cannot_work_is_refused() {
    for (old, new, place, cause) in [
        ("players.Ana", "player", "5:16", "did you mean `players`"),
        ("players.Ana", "players", "5:16", "one of its entries"),
        ("players.Ana", "order", "5:16", "does not take a number"),
        ("players.Ana", "seats.Ana", "5:8", "takes whole numbers"),
        ("0.3", "0.96", "5:8", "`from` must be below `to`"),
        ("0.95", "1.5", "5:16", "between 0 and 1"),
        ("value = 0.5", "value = 50", "5:62", "cannot cross 50"),
        (", within = 0.005", "", "5:8", "`within` is missing"),
        ("0.005", "0", "5:76", "within must be from"),
        ("focus.subject = 'Ana'", "", "5:8", "needs one row in `focus`"),
        ("005 }", "005 }\nsweep.players.Ana = [0.5]", "5:16", "both swept and sought"),
        ("005 }", "005 }\nhalf_width = 0.1", "5:8", "cannot both say when to stop"),
        ("005 }", "005 }\nchoose = 'lowest'", "6:10", "keep one of them"),
    ] {
        let sandbox = Sandbox::with(&EVEN.replace(old, new));
        sandbox.run("check c.toml").exits(2).says(&format!("c.toml:{place}")).says(cause);
    }
    let sandbox = Sandbox::with(EVEN);
    sandbox.run("converge c.toml").exits(2).says("replace `seek`");
    sandbox.run("solve c.toml --fractions").exits(2).says("leave out --fractions");
}

#[test]
fn a_row_that_crosses_several_times_is_first_reached_at_its_first_crossing() {
    let config = |text: &str, to: u32| {
        Sandbox::with(&format!(
            "[[experiment]]\ngame = 'program'\nprogram = 'param n = 1; event e = {text}'\nsweep.seed = [1, 2, 3]\n\
             seek = {{ key = 'params.n', from = 1, to = {to}, value = 0.505 }}"
        ))
    };
    for (text, to, first) in [
        ("d10 <= [1, 9, 1, 1, 1, 1, 1, 1, 9, 9][n]", 10, "2"),
        ("d100 <= n + 9 * (n % 7)", 90, "6"),
    ] {
        let sandbox = config(text, to);
        assert!(sandbox.ok("run c.toml --out out").contains("first reaches"));
        let found = rows(&sandbox.read("out/solutions.csv"));
        assert!(
            found.iter().all(|row| row["solution"] == first && row["exact"] == first),
            "{found:?}"
        );
        assert_eq!(rows(&sandbox.ok("solve c.toml"))[0]["exact"], first);
    }
    let far = config("d100 <= (if n < 5000 then 10 else 90)", 9_000).ok("run c.toml");
    assert!(far.contains("crosses") && !far.contains("first reaches"), "{far}");
}
