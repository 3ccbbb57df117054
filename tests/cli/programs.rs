//! Users' own games, through `odds` and through the rest of the product.

use crate::support::{Row, Sandbox, number, rows};

const DUEL: &str = "param bonus = 0\nparam skill = [0.5, 0.5]\n\
    turns = 1; who = 2\nwhile not chance(skill[who]) { turns += 1; who = 3 - who }\n\
    event second = who == 2\noutput turns = turns + bonus\n";

fn with_program(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.odds", text);
    sandbox
}

#[test]
fn odds_takes_parameters_and_gives_fractions_and_csv() {
    let sandbox = with_program(DUEL);
    let found =
        rows(&sandbox.ok("odds p.odds --set bonus=-2 --set skill=[1/4,50%] --csv --fractions"));
    let found = Vec::from_iter(found.iter().map(|row| [&row["method"], &row["value"]]));
    assert_eq!(found, [["exact", "4/5"], ["exact", "2/5"]]);
    sandbox.run("odds p.odds --set bonsu=1").exits(2).says("`bonus`");
}

#[test]
fn odds_simulates_only_the_rows_that_the_solver_cannot_give() {
    let sandbox =
        with_program("event six = d6 == 6\nx = 1\nwhile d2 == 1 { x = x * 2 }\noutput x = x");
    let found = rows(&sandbox.ok("odds p.odds --csv --trials 1e4"));
    assert_eq!([&found[0]["method"], &found[1]["method"]], ["exact", "simulated"]);
    assert_eq!([&found[1]["trials"], &found[1]["ci_high"]], ["10000", ""]);
}

#[test]
fn a_sweep_of_a_program_is_the_same_on_any_threads_shards_and_resumed() {
    let sandbox = with_program(DUEL);
    sandbox.write(
        "c.toml",
        "trials = 250_003\n[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'\n\
         metrics = ['event', 'output', 'output_at_least']\nvalues = [3]\nsweep.'params.bonus' = [0, 1]",
    );
    let whole = sandbox.estimates("one", "--threads 1");
    assert!(rows(&whole).iter().all(|row| row["verdict"] == "ok"));
    assert_eq!(number(&rows(&whole)[5], "exact"), 0.5);
    assert_eq!(sandbox.estimates("three", "--threads 3"), whole);

    sandbox.estimates("resumed", "--trials 1e5");
    sandbox.write("p.odds", format!("# A comment changes nothing.\n{DUEL}"));
    assert_eq!(sandbox.estimates("resumed", ""), whole);
    assert_eq!(sandbox.played("resumed"), 2 * 150_003);

    (1..=2)
        .for_each(|shard| drop(sandbox.ok(&format!("run c.toml --out parts --shard {shard}/2"))));
    std::fs::remove_file(sandbox.path("p.odds")).unwrap();
    sandbox.ok("merge parts --out merged");
    assert_eq!(sandbox.read("merged/estimates.csv"), whole);
}

#[test]
fn a_fault_too_rare_for_the_first_sample_ends_the_run_with_its_place_in_the_config() {
    let config =
        "[[experiment]]\ngame = 'program'\nprogram = '''\nx = d5000\nevent e = 1 / (x - 1)\n'''\n";
    for exact in [true, false] {
        let sandbox = Sandbox::with(&format!("exact = {exact}\n{config}"));
        sandbox.run("run c.toml --out out").exits(2).says("by zero").says("line 6, column 13");
        assert!(!sandbox.has("out/estimates.csv"));
    }
}

#[test]
fn an_endless_loop_and_a_hopeless_require_end_with_their_line() {
    for (text, message) in [
        ("xs = 1..900\nwhile xs[1] > 0 { xs = xs + 1 }\noutput x = xs[1]", "steps"),
        ("x = d6\nrequire x > 6\noutput x = x", "`require`"),
    ] {
        let sandbox = with_program(text);
        sandbox.write("c.toml", "[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'");
        sandbox.run("run c.toml").exits(2).says(message).says("p.odds:2:1");
    }
}

#[test]
fn a_programs_text_stays_text() {
    let sandbox = with_program("# </pre><script>alert(1)</script>\u{1b}[2J\nevent e = 1<d2");
    sandbox
        .write("c.toml", "trials = 100\n[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'");
    assert!(!sandbox.ok("run c.toml --out out").contains('\u{1b}'));
    assert!(!sandbox.read("out/report.html").contains("<script>alert"));
}

#[test]
fn dice_expressions_take_parameters() {
    let sandbox = Sandbox::with(
        "[[experiment]]\ngame = 'dice'\ndice = ['(d20+5 >= armour) * ((n)d6+3)']\nmetrics = 'total'\n\
         params.n = 2\nsweep.'params.armour' = [15, 25]",
    );
    let exact = rows(&sandbox.estimates("out", "--trials 1e4"));
    assert_eq!(Vec::from_iter(exact.iter().map(|row| number(row, "exact"))), [5.5, 0.5]);
}

const FORMS: &str = r#"param weapon() = 2d6
param style = "bold"
param bonus = [[0, 1], [2, 3]]
def turn(hold) {
  total = 0
  while total < hold {
    roll = d6
    if roll == 1 { return 0 }
    total += roll
  }
  return total
}
score = turn(if style == "bold" then 4 else 1)
hits = [weapon() + bonus[i][d2] for i in 1..2]
event bust = score == 0
output result = if score in 2..3 then "low" else "<high>"
output face = d{"hit":1, "miss":3}
output hits = hits
output net = 0.1 * hits[1] - 1/4
"#;

#[test]
fn odds_names_labels_and_the_entries_of_lists() {
    let line =
        "odds p.odds --csv --fractions --set weapon=d4 --set style=shy --set bonus=[[0,0],[1,3]]";
    let found = rows(&with_program(FORMS).ok(line));
    let found =
        found.iter().map(|row| ["metric", "subject", "target", "value"].map(|it| &*row[it]));
    assert_eq!(
        Vec::from_iter(found),
        [
            ["event", "bust", "", "1/6"],
            ["outcome", "result", "low", "1/3"],
            ["outcome", "result", "<high>", "2/3"],
            ["outcome", "face", "hit", "1/4"],
            ["outcome", "face", "miss", "3/4"],
            ["output", "hits[1]", "", "5/2"],
            ["output", "hits[2]", "", "9/2"],
            ["output", "net", "", "0"],
        ]
    );
}

#[test]
fn rolls_and_labels_are_swept_audited_and_reported() {
    let sandbox = with_program(FORMS);
    sandbox.write(
        "c.toml",
        "trials = 2e4\n[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'\n\
         focus = { subject = 'face', target = 'miss' }\n\
         sweep = { 'params.weapon' = ['d12', '2d6+3', 7], 'params.style' = ['bold', 'shy'] }",
    );
    let summary = sandbox.ok("run c.toml --out out");
    assert!(summary.contains("The chance that `face` is miss"), "{summary}");
    let found = rows(&sandbox.read("out/estimates.csv"));
    assert!(found.len() == 6 * 8 && found.iter().all(|row| row["verdict"] == "ok"));

    let means =
        found.iter().filter(|row| row["subject"] == "hits[1]").map(|row| number(row, "exact"));
    assert!(means.zip([7.0, 7.0, 10.5, 10.5, 7.5, 7.5]).all(|(a, b)| (a - b).abs() < 1e-9));
    let page = sandbox.read("out/report.html");
    assert!(page.contains("&lt;high&gt;") && page.contains("miss"));
}

#[test]
fn a_trace_shows_each_statement_with_its_rolls() {
    let sandbox = with_program(FORMS);
    let trace = sandbox.ok("odds p.odds --trace bust");
    let lines =
        Vec::from_iter(trace.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")));
    for line in
        ["7 roll = d6 roll = 1 d6: 1", "8 if roll == 1 true", "15 event bust = score == 0 bust = 1"]
    {
        assert!(lines.iter().any(|it| it == line), "{line}\n{trace}");
    }
    assert_ne!(
        sandbox.ok("odds p.odds --trace --seed 1"),
        sandbox.ok("odds p.odds --trace --seed 2")
    );
    sandbox.run("odds p.odds --trace bsut").exits(2).says("`bust`");

    let long = with_program("n = 0\nfor i in 1..1000 { n += [1, 2][d2] }\noutput n = n");
    let trace = long.ok("odds p.odds --trace");
    assert!(
        trace.lines().count() < 100 && trace.contains("left out") && trace.contains("output n")
    );
}

#[test]
fn the_rows_of_a_distribution_add_up_to_one() {
    for (text, values) in [
        ("a = d6; b = d6; output x = 1000 * a + b", Some(36)),
        ("output x = d4 * 0.25", Some(4)),
        ("x = 1; while d6 < 6 { x += 1 }; output x = x", None),
        ("output x = d6! - d8!", None),
        ("output x = 10 * d1000 + d100 * d100", None),
        ("a = shuffle(1..40); output x = sum(a * (1..40)) * 1000 + a[1]", None),
    ] {
        let found = rows(&with_program(text).ok("odds p.odds --distribution --csv --trials 1e4"));
        let is_part = |row: &&Row| ["output_exactly", "output_between"].contains(&&*row["metric"]);
        let chances = Vec::from_iter(found.iter().filter(is_part).map(|row| number(row, "value")));
        assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-8, "{text}");
        assert!(values.is_none_or(|values| values == chances.len()), "{text}");
    }
}

#[test]
fn the_library_answers_as_the_command_does() {
    let question = oddsworks::Question::new(FORMS).set("weapon", "d12").distribution(true);
    let odds = oddsworks::odds(&question, &Default::default()).unwrap();
    let sandbox = with_program(FORMS);
    assert_eq!(odds.to_string(), sandbox.ok("odds p.odds --set weapon=d12 --distribution"));
    assert_eq!(odds.to_csv(), sandbox.ok("odds p.odds --set weapon=d12 --distribution --csv"));
}

#[test]
fn a_program_at_the_limit_of_depth_is_answered() {
    let calls = (1..240).map(|n| format!("def f{n}(x) = f{}(x) + 1\n", n - 1));
    let text =
        format!("def f0(x) = x + d2\n{}y = d2\noutput x = f239(y)", String::from_iter(calls));
    let sandbox = with_program(&text);
    assert_eq!(sandbox.ok("odds p.odds"), "mean of x  242  exact\n");
    sandbox
        .write("c.toml", "trials = 100\n[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'");
    sandbox.ok("run c.toml");
}
