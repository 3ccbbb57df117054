//! Users' own games, through `odds` and through the rest of the product.

use crate::support::{Sandbox, number, rows};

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
