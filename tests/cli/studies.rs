//! Precision targets, convergence studies and the size of the page.

use crate::support::{MIXED, Row, Sandbox, number, rows};

const COIN: &str = "[[experiment]]\ngame = 'knockout'\nplayers = [0.1, 0.7]";

#[test]
fn a_precision_target_is_met_at_the_same_point_on_any_threads() {
    let sandbox = Sandbox::with(&MIXED.replace("trials = 250_003", "half_width = 0.0005"));
    let csv = sandbox.estimates("a", "--threads 1");
    assert_eq!(sandbox.estimates("b", "--threads 5"), csv);
    for row in rows(&csv).iter().filter(|row| !row["hits"].is_empty()) {
        assert!(
            number(row, "ci_high") - number(row, "ci_low") <= 0.001 && number(row, "trials") > 1e6
        );
        assert_eq!(row["stopped_by"], "half_width");
    }
    sandbox.estimates("a", "");
    assert_eq!(sandbox.played("a"), 0);
}

#[test]
fn the_cap_gives_status_4_and_a_number_of_trials_that_does() {
    let sandbox = Sandbox::with(&format!("half_width = 0.001\ntrials = 20_000\n{COIN}"));
    let warning = sandbox.run("run c.toml --out out").exits(4).err;
    assert!(
        rows(&sandbox.read("out/estimates.csv"))
            .iter()
            .all(|row| row["stopped_by"] == "cap" && row["trials"] == "20000")
    );
    let enough =
        warning.split("about ").nth(1).unwrap().split(' ').next().unwrap().replace(',', "");
    assert!(sandbox.estimates("out", &format!("--trials {enough}")).contains(",half_width"));
}

#[test]
fn zero_hits_are_not_precise_for_free() {
    let sandbox =
        Sandbox::with("half_width = 0.0001\n[[experiment]]\ngame = 'knockout'\nplayers = [0, 0.5]");
    let never = &rows(&sandbox.estimates("out", ""))[0];
    assert!(
        never["hits"] == "0"
            && number(never, "ci_high") <= 0.0002
            && number(never, "trials") > 18_000.0
    );
}

#[test]
fn a_study_finds_the_theory_on_any_threads_and_resumes() {
    let sandbox = Sandbox::with(MIXED);
    let study = |flags: &str| {
        sandbox.ok(&format!("converge c.toml --trials 10000 --replicates 200 {flags}"))
    };
    let summary = study("--out a --threads 1");
    study("--out b --threads 5 --simd portable");
    let csv = sandbox.read("a/convergence.csv");
    assert_eq!(sandbox.read("b/convergence.csv"), csv);
    assert!(csv.starts_with("experiment,game,metric,subject,target,trials,replicates,mean_estimate,exact,rmse,predicted_rmse,coverage,mean_half_width,bias,bias_se,rmse_se,coverage_se,count\n"));
    for row in rows(&csv) {
        assert!(
            (number(&row, "rmse") / number(&row, "predicted_rmse") - 1.0).abs() < 0.25
                && number(&row, "coverage") > 0.87,
            "{row:?}"
        );
    }
    let slopes: Vec<f64> =
        summary.split("against trials: ").skip(1).map(|rest| rest[..6].parse().unwrap()).collect();
    assert!(
        slopes.len() == 4 && slopes.iter().all(|slope| (slope + 0.5).abs() < 0.04),
        "{summary}"
    );
    assert_eq!(sandbox.played("a"), 4 * 200 * (100 + 300 + 1_000 + 3_000 + 10_000));
    study("--out a");
    assert_eq!((sandbox.played("a"), sandbox.read("a/convergence.csv")), (0, csv));
}

#[test]
fn a_studys_standard_errors_are_the_spread_between_studies() {
    let config = format!("trials = 150\n{COIN}\nsweep.seed = {{ from = 1, to = 150 }}");
    let sandbox = Sandbox::with(&config);
    assert!(sandbox.ok("converge c.toml --out out").contains("bias at 150 trials: "));
    let mut studies = rows(&sandbox.read("out/convergence.csv"));
    studies.retain(|row| row["subject"] == "A");
    let mean = |of: &dyn Fn(&Row) -> f64| studies.iter().map(of).sum::<f64>() / 150.0;
    for measure in ["bias", "rmse", "coverage"] {
        let centre = mean(&|row| number(row, measure));
        let spread = mean(&|row| (number(row, measure) - centre).powi(2)).sqrt();
        let stated = mean(&|row| number(row, &format!("{measure}_se")).powi(2)).sqrt();
        assert!((stated / spread - 1.0).abs() < 0.2, "{measure}: {stated} for {spread}");
    }
    let gap = |row: &Row| number(row, "mean_estimate") - number(row, "exact") - number(row, "bias");
    assert!(mean(&|row| gap(row).abs()) < 1e-14);
}

#[test]
fn without_an_exact_value_a_study_reports_the_spread() {
    let sandbox = Sandbox::with(&format!("exact = false\ntrials = 1000\n{COIN}"));
    assert!(sandbox.ok("converge c.toml --out out").contains("spread between replicates"));
    for row in rows(&sandbox.read("out/convergence.csv")) {
        assert!(["exact", "coverage", "bias", "coverage_se"].iter().all(|it| row[*it].is_empty()));
        assert!((number(&row, "rmse") / number(&row, "predicted_rmse") - 1.0).abs() < 0.3);
    }
}

#[test]
fn a_page_stays_small_and_says_what_it_left_out() {
    let ladder = |name: usize, keys: &str| {
        format!("[[experiment]]\nname = '{name}'\ngame = 'ladder'\n{keys}\n")
    };
    let many: String = (0..40).map(|name| ladder(name, "lines = 48\nrungs = 9")).collect();
    for experiments in [
        ladder(0, "lines = 2\nsweep.rungs = { from = 1, to = 10_000 }"),
        ladder(0, "lines = 256\nrungs = 999"),
        many,
    ] {
        let sandbox = Sandbox::with(&format!("trials = 10\n{experiments}"));
        assert!(sandbox.ok("run c.toml --out out").lines().count() < 500);
        let page = sandbox.read("out/report.html").to_lowercase();
        assert!(
            page.len() < 5_000_000
                && page.contains("left to the csv") | page.contains("left to estimates.csv")
        );
    }
}

#[test]
fn a_study_says_so_where_intervals_fail() {
    use oddsworks::rand::RngExt;
    use oddsworks::{
        Batch, Error, Exact, Experiment, Job, Labels, Layout, Metric, Rules, Scalar, Scores,
        Spread, Verdict,
    };

    /// It understates how far a trial can land from the mean.
    #[derive(Debug)]
    struct Jackpot;

    impl Rules for Jackpot {
        const NAME: &str = "jackpot";
        const METRICS: &[Metric] = &[Metric::mean("prize", "prize")];

        fn lay_out(&self, layout: &mut Layout) -> Result<(), Error> {
            layout.means("prize", Labels::one, |_| Spread::upward(0, 1.0)).map(drop)
        }

        fn play(&self, batch: &mut Batch, scores: &mut Scores) {
            batch.each(|rng| {
                scores.record("prize", 0, if rng.random_range(0..500) == 0 { 500 } else { 0 })
            });
        }

        fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
            exact.means("prize", [N::from(1)]);
        }
    }

    let job = Job::converge(Experiment::new("jackpot", Jackpot).trials(1_000), 100).unwrap();
    let report = job.execute(&Default::default(), |_| std::ops::ControlFlow::Continue(())).unwrap();
    assert_eq!(report.verdict(), Verdict::Mismatch);
    assert!(
        report.html().contains("the intervals fail")
            && report.warnings()[0].contains("of 100 trials")
    );
}
