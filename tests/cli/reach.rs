//! What the solver of programs reaches, and how it gives up on the rest.

use std::fs;

use crate::support::{Sandbox, in_project, number, rows};

/// Its hash keeps every card of the deck apart.
const HOPELESS: &str = "param n = 52\ndeck = shuffle(1..n)\nh = 0\n\
    for card in deck { h = (h * 31 + card) % 1000003 }\nevent even = h % 2 == 0\n";

fn answers(text: &str) -> Vec<f64> {
    let sandbox = Sandbox::new();
    sandbox.write("p.odds", text);
    let found = rows(&sandbox.ok("odds p.odds --csv --trials 1"));
    assert!(found.iter().all(|row| row["method"] == "exact"), "{text}");
    found.iter().map(|row| number(row, "value")).collect()
}

/// The values are icepool's.
#[test]
fn the_questions_of_the_solver_race_are_exact() {
    for (name, expected) in [
        ("successes", 4.2),
        ("highest", 18.244502708359374),
        ("infinity", 0.5860973906399414),
        ("neon", 0.02007895454),
        ("draft", 72.98031332976582),
        ("dominates", 0.20940818731037658),
        ("birthday", 0.5072972343239854),
        ("top-card", 1.0 / 13.0),
        ("dealer", 0.42082303398938326),
        ("paladin", 0.0009878801222),
        ("named", 0.4995117397407998),
        ("chutes", 0.507911593869933),
        ("vampire", 0.27558819592832),
        ("cortex", 17.355383478800455),
        ("cthulhutech", 26.049384002),
        ("technoir", 4.814860008112553),
        ("subset", 0.5748472782103785),
        ("roll-and-keep", 0.45926223765),
        ("attrition", 5.990498127319972),
        ("straight", 4.8692336131588965),
    ] {
        let text = fs::read_to_string(in_project(&format!("benches/questions/{name}.odds")));
        let found = answers(&text.unwrap())[0];
        assert!((found / expected - 1.0).abs() < 1e-9, "{name}: {found}");
    }
}

#[test]
fn decks_and_named_rolls_match_their_formulas() {
    let miss = |cards: i32| (0..cards).map(|dealt| f64::from(56 - dealt) / f64::from(60 - dealt));
    let [seven, six] = [7, 6].map(|cards| miss(cards).product::<f64>());
    for (text, expected) in [
        (
            "deck = shuffle(1..60); hand = deck[1..7]
             if min(hand) > 4 { deck = shuffle(deck); hand = deck[1..6] }
             event none = min(hand) > 4",
            seven * six,
        ),
        (
            "deck = shuffle(1..60); rest = shuffle(deck[8..60])
             event none = min(deck[1..7], rest[1..6]) > 4",
            miss(13).product(),
        ),
        ("deck = shuffle(1..52); i = 1; while deck[i] > 4 { i += 1 }; output i = i", 53.0 / 5.0),
        (
            "hand = draw(13, 0..51); event one_suit = len(sets(hand // 13)) == 1",
            4.0 / 635013559600.0,
        ),
        (
            "a = draw(6, 1..49); b = draw(6, 1..49); output both = 6 - len(without(a, b))",
            36.0 / 49.0,
        ),
        (
            "deck = shuffle(1..52); a = deck[1..5]; b = deck[6..10]
             output square = (sum(a) - sum(b)) * (sum(a) - sum(b))",
            10.0 * 52.0 * 53.0 / 12.0,
        ),
        (
            "deck = 1..52; aces = 0
             for player in 1..3 { h = draw(5, deck); deck = without(deck, h); aces += count(h <= 4) }
             event none = aces == 0",
            (37.0 * 36.0 * 35.0 * 34.0) / (52.0 * 51.0 * 50.0 * 49.0),
        ),
        (
            "hand = draw(7, 0..51); event quads = max(sets(hand % 13)) == 4",
            13.0 * 17296.0 / 133784560.0,
        ),
        (
            "p = [d4, d6, d8, d8, d10, d10, d12, d12, d20, d20]; event apart = max(sets(p)) == 1",
            f64::from(4 * 5 * 6 * 5 * 6 * 5 * 6 * 5 * 12 * 11) / 8_847_360_000.0,
        ),
        (
            "a = d99; b = d99; c = d99; e = d99; f = d99
             event low = a + b + c + e + f < 500 and max(a, b, c, e, f) <= 33",
            1.0 / 243.0,
        ),
    ] {
        let found = answers(text)[0];
        assert!((found / expected - 1.0).abs() < 1e-9, "{text}: {found}");
    }
}

#[test]
fn a_fault_in_a_pool_that_is_too_large_to_list_is_found_however_rare() {
    let sandbox = Sandbox::new();
    sandbox.write("p.odds", "pool = 30 of d20\noutput x = pool[count(pool > 15) + 1]");
    sandbox.run("odds p.odds").exits(2).says("the index 31 is outside").says("p.odds:2");
}

#[test]
fn giving_up_names_the_line_and_the_variables() {
    let sandbox = Sandbox::new();
    sandbox.write("p.odds", HOPELESS);
    let why = "`deck` makes over 10^67 states here";
    sandbox.run("odds p.odds --trials 100").exits(0).says(why).says("p.odds:2");
    sandbox
        .write("c.toml", "trials = 100\n[[experiment]]\ngame = 'program'\nprogram_file = 'p.odds'");
    sandbox.run("solve c.toml").exits(2).says(why).says("p.odds:2");
    sandbox.run("run c.toml --out out").exits(0).says(why).says("p.odds:2");

    sandbox.write("p.odds", "a = 200d100\nb = 200d100\noutput o = if a > b then a - b else 0");
    sandbox.run("odds p.odds --trials 100").exits(0).says("outcomes").says("p.odds:2");

    let walks = "unused = d6\na = 0; b = 0; c = 0\n\
        while max(abs(a), abs(b), abs(c)) < 900 { a += d3 - 2; b += d3 - 2; c += d3 - 2 }\n\
        event first = abs(a) == 900";
    sandbox.write("p.odds", walks);
    let ran = sandbox.run("odds p.odds --trials 1").exits(0).says("p.odds:3");
    ran.says("`a`").says("`b`").says("`c`");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_shows_an_estimate_while_the_answer_is_worked_out() {
    let sandbox = Sandbox::new();
    sandbox.write("p.odds", HOPELESS);
    let odds = format!("{} odds p.odds --trials 1e15", env!("CARGO_BIN_EXE_oddsworks"));
    let script = format!(
        "TERM=xterm script -qfc 'echo $$ >pid; exec {odds}' screen </dev/null >/dev/null &
         for _ in $(seq 600); do grep -qs 'chance of even' screen && break; sleep 0.1; done
         kill $(cat pid); wait"
    );
    sandbox.shell(&script);
    assert!(sandbox.read("screen").contains("100 trials so far"));
}
