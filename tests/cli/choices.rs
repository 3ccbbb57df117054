//! `choose`: the best point of a sweep, and the others stopped early.

use oddsworks::{Config, Options, StoppedBy};

use crate::support::{Sandbox, number, rows};

pub const SKILLS: &str = "[[experiment]]\ngame = 'knockout'\nsweep.'players.Ana' = [0.3, 0.58, 0.59, 0.6]\n\
    players = { Ana = 0.6, Bo = 0.4, Cy = 0.5, Di = 0.55 }\nfocus.subject = 'Ana'\n";

#[test]
fn the_best_point_is_chosen_on_any_threads_and_after_a_stop() {
    let sandbox = Sandbox::with(&format!("{SKILLS}choose = 'highest'\nwithin = 0.0005"));
    let summary = sandbox.ok("run c.toml --out out --threads 1");
    let csv = sandbox.read("out/estimates.csv");
    let mut points = rows(&csv);
    points.retain(|row| row["subject"] == "Ana");
    points.sort_by(|a, b| number(b, "exact").total_cmp(&number(a, "exact")));
    let endings = Vec::from_iter(points.iter().map(|row| &row["stopped_by"]));
    assert_eq!(endings, ["chosen", "dropped", "dropped", "dropped"]);
    assert!(number(&points[3], "trials") < number(&points[0], "trials"));
    assert!(
        summary.contains(&format!("is highest with players.Ana = {}: ", points[0]["players.Ana"]))
    );
    assert!(summary.contains("The simulation chose that point too."));

    sandbox.run("run c.toml --out capped --trials 1000").exits(4).says("still in the running");
    assert!(sandbox.read("capped/estimates.csv").contains(",cap,"));
    assert_eq!(sandbox.estimates("capped", "--threads 3"), csv);
    assert_eq!((sandbox.estimates("out", ""), sandbox.played("out")), (csv.clone(), 0));
    sandbox.ok("merge out --out merged");
    assert_eq!(sandbox.read("merged/estimates.csv"), csv);
}

/// The hardest case has every other point just over `within` behind the best.
#[test]
fn a_choice_is_right_as_often_as_stated_and_ends_on_ties() {
    const SEEDS: u64 = 150;
    for (choose, chances) in [
        ("highest", "0.5, 0.5001, 0.5002, 0.5003, 0.5105"),
        ("lowest", "0.0122, 0.0123, 0.0124, 0.002"),
        ("highest", "0.3, 0.30000001, 0.30000002"),
    ] {
        let config = Config::parse(&format!(
            "confidence = 0.8\n[[experiment]]\ngame = 'program'\nprogram = '''param p = 0\nevent hit = chance(p)'''\n\
             choose = '{choose}'\nwithin = 0.01\nsweep.'params.p' = [{chances}]"
        ));
        let config = config.unwrap();
        let (mut right, mut covered, mut all) = (0, 0, 0);
        for seed in 0..SEEDS {
            let config = config.clone().overriding(None, Some(seed)).unwrap();
            let estimates = oddsworks::run(config.experiments(), &Options::default().threads(1));
            let estimates = estimates.unwrap();
            let points = Vec::from_iter(estimates.rows());
            let chosen = points.iter().filter(|row| row.stopped_by() == StoppedBy::Chosen);
            let [chosen] = Vec::from_iter(chosen)[..] else { panic!("not one choice") };
            let sign = if choose == "highest" { 1.0 } else { -1.0 };
            let mut leads = points.iter().map(|row| row.exact().unwrap() - chosen.exact().unwrap());
            right += u64::from(leads.all(|lead| sign * lead <= 0.01));
            covered +=
                points.iter().filter(|at| at.interval().contains(&at.exact().unwrap())).count();
            all += points.len();
        }
        assert!(
            5 * right >= 4 * SEEDS && 5 * covered >= 4 * all,
            "{right}, {covered} for {chances}"
        );
    }
}

#[test]
fn a_mean_can_be_chosen_by_and_needs_no_focus_if_it_is_the_only_row() {
    let sandbox = Sandbox::with(
        "[[experiment]]\ngame = 'knockout'\nsize = 3\nsweep.skill = [0.1, 0.5, 0.9]\n\
         metrics = 'shots'\nchoose = 'lowest'\nwithin = 2",
    );
    let all = rows(&sandbox.estimates("out", ""));
    assert!(all.iter().map(|row| &row["stopped_by"]).eq(["dropped", "chosen", "dropped"]));
}

#[test]
fn a_choice_that_cannot_be_made_is_refused() {
    let choice = format!("{SKILLS}choose = 'highest'\nwithin = 0.01\n");
    for (old, new, place, cause) in [
        ("'highest'", "'best'", "6:10", "highest and lowest"),
        ("within = 0.01", "", "1:1", "within = 0.001"),
        ("0.01", "0.7", "7:10", "percentage point"),
        ("0.01", "0", "7:10", "within must be from"),
        ("choose = 'highest'", "", "7:10", "only goes with `choose`"),
        ("[0.3, 0.58, 0.59, 0.6]", "[0.3]", "6:10", "two points or more"),
        ("subject = 'Ana'", "metric = 'win'", "5:1", "metric = \"win\", subject = \"Ana\""),
        ("0.01", "0.01\nhalf_width = 0.01", "6:10", "cannot both say when to stop"),
        ("0.01", "0.01\nsweep.seed = [1, 2]", "6:10", "give `seed` one value"),
    ] {
        let sandbox = Sandbox::with(&choice.replace(old, new));
        sandbox.run("check c.toml").exits(2).says(&format!("c.toml:{place}")).says(cause);
    }
    Sandbox::with(&choice).run("run c.toml --shard 1/2").exits(2).says("`submit` takes the config");
}
