//! The settings `relative_error`, `focus` and `simultaneous`.

use crate::support::{Row, Sandbox, number, rows};

const GAME: &str = "[[experiment]]\ngame = 'knockout'\nplayers = { Ana = 0.2, Bo = 0.5, Cy = 0.6 }\n\
                    metrics = ['win', 'place', 'shots']";

fn half_width(row: &Row) -> f64 {
    (number(row, "ci_high") - number(row, "ci_low")) / 2.0
}

fn share(row: &Row) -> f64 {
    half_width(row) / number(row, "estimate")
}

#[test]
fn a_relative_target_holds_for_chances_and_means_and_tightens() {
    let sandbox = Sandbox::with(&format!("relative_error = '2%'\ntrials = 1e9\n{GAME}"));
    let csv = sandbox.estimates("out", "--threads 1");
    assert!(
        rows(&csv).iter().all(|row| share(row) <= 0.02 && row["stopped_by"] == "relative_error")
    );
    assert_eq!(sandbox.estimates("out", "--threads 3"), csv);
    assert_eq!(sandbox.played("out"), 0);

    sandbox.write("c.toml", sandbox.read("c.toml").replace("2%", "1%"));
    assert_eq!(sandbox.estimates("out", ""), sandbox.estimates("clean", ""));
    let kept = number(&rows(&csv)[0], "trials") as u64 - 10_000;
    assert!(sandbox.played("out") <= sandbox.played("clean") - kept);
}

#[test]
fn a_target_applies_to_the_rows_in_focus_alone() {
    let focus = "focus = { metric = 'Place', subject = 'cy', target = 1 }";
    let sandbox = Sandbox::with(&format!("{GAME}\nrelative_error = 0.01\ntrials = 1e9\n{focus}"));
    let all = rows(&sandbox.estimates("out", ""));
    assert!(share(&all[9]) <= 0.01 && share(&all[0]) > 0.02);

    sandbox.write("c.toml", format!("{GAME}\nhalf_width = 0.6\nfocus = [{{ metric = 'shots' }}]"));
    let all = rows(&sandbox.estimates("out", ""));
    assert!((0.3..=0.6).contains(&half_width(&all[12])) && all[12]["stopped_by"] == "half_width");
}

#[test]
fn a_row_that_is_never_hit_ends_at_the_cap_unless_a_half_width_will_do() {
    let game =
        "[[experiment]]\ngame = 'knockout'\nplayers = { Ana = 0.5, Bo = 0 }\nrelative_error = 0.01";
    let sandbox = Sandbox::with(&format!("{game}\ntrials = 1e6"));
    sandbox.run("run c.toml --out out").exits(4).says("win Bo never occurred");
    assert!(sandbox.played("out") < 1_100_000);
    sandbox.write("c.toml", format!("{game}\nhalf_width = 0.001"));
    assert!(rows(&sandbox.estimates("out", "")).iter().all(|row| row["stopped_by"] != "cap"));
}

#[test]
fn simultaneous_intervals_share_the_error_rate_over_the_whole_sweep() {
    let game = format!("trials = 1e4\n{GAME}\nsweep.seed = [1, 2]");
    let ends = |key: &str| {
        let all = rows(&Sandbox::with(&format!("{key}\n{game}")).estimates("out", ""));
        Vec::from_iter(
            all.iter()
                .map(|row| format!("{:.9} {:.9}", number(row, "ci_low"), number(row, "ci_high"))),
        )
    };
    assert_eq!(ends("simultaneous = true"), ends("confidence = '519/520'"));
    assert_ne!(ends("simultaneous = true"), ends(""));
}

#[test]
fn a_wrong_target_or_focus_is_pointed_at() {
    for (keys, place, cause) in [
        ("relative_error = 0.01", "1:1", "give `trials` as its cap"),
        ("relative_error = 1", "5:18", "\"1%\""),
        ("half_width = 2", "5:14", "only a mean in `focus`"),
        ("half_width = 2\nfocus.metric = 'win'", "1:1", "only a mean in `focus`"),
        ("focus = { subject = 'Anna' }", "5:21", "did you mean `Ana`"),
        ("focus = { metric = 'win', target = 1 }", "5:36", "matches no row"),
        ("focus = 'win'", "5:9", "a table like"),
    ] {
        let sandbox = Sandbox::with(&format!("{GAME}\n{keys}"));
        sandbox.run("run c.toml").exits(2).says(&format!("c.toml:{place}")).says(cause);
    }
}
