//! The search for a set of dice that suits the wager of `dice counter`.

use crate::reference::quotient;
use crate::support::{Sandbox, rows};

#[test]
fn the_search_beats_grime_by_the_profit_that_dice_counter_finds() {
    let sandbox = Sandbox::new();
    let found = sandbox.ok("dice search --dice 5 --faces 0..19 --opponents 2 --seed 5");
    assert!(found.contains("Not proven best"));
    sandbox.write("found.dice", &found);
    let sheet = rows(&sandbox.ok("dice counter found.dice --csv --fractions"));
    let profits = sheet.iter().map(|row| &row["profit"]);
    let worst = profits.min_by(|a, b| quotient(a).total_cmp(&quotient(b))).unwrap();
    assert!(quotient(worst) >= 0.4 && found.starts_with(&format!("# Worst profit: {worst} (")));
}

#[test]
fn a_search_that_makes_no_sense_is_refused() {
    for (flags, cause) in [
        ("--faces 0..9 --opponents 4", "leave none of 4 dice"),
        ("--faces 0..9 --opponents 0", "from 1"),
        ("--faces 0..1000 --opponents 2", "limit of 1,000"),
        ("--faces 0..9 --opponents 2 --reversing", "--reversing"),
        ("--faces 0..9 --seed 2", "--opponents"),
    ] {
        Sandbox::new().run(&format!("dice search --dice 4 {flags}")).exits(2).says(cause);
    }
}
