//! The public Rust interface.

use std::ops::ControlFlow;

use oddsworks::rand::RngExt;
use oddsworks::{
    Batch, Config, Error, ErrorKind, Event, Exact, Experiment, Games, Job, Labels, Layout, Metric,
    Options, Rules, Scalar, Scores, Spread, StoppedBy, Table, Verdict, run,
};

use crate::support::{MIXED, Sandbox};

/// A die thrown as `byte % 6`, which favours the low faces, or thrown properly.
#[derive(Debug)]
struct Die {
    biased: bool,
}

impl Rules for Die {
    const NAME: &str = "die";
    const METRICS: &[Metric] = &[
        Metric::chance("six", "chance of a six"),
        Metric::mean("face", "face"),
        Metric::chance("odd", "chance of an odd face"),
    ];

    fn lay_out(&self, layout: &mut Layout) -> Result<(), Error> {
        layout.chances("six", Labels::one)?;
        layout.means("face", Labels::one, |_| Spread::between(1, 6))?;
        layout.chances("odd", Labels::one).map(drop)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.each(|rng| {
            let face =
                1 + if self.biased { rng.random::<u8>() % 6 } else { rng.random_range(0..6) };
            scores.record("face", 0, face.into());
            for (event, happened) in [("six", face == 6), ("odd", face % 2 == 1)] {
                if happened {
                    scores.hit(event, 0);
                }
            }
        });
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        exact.chances("six", [N::from(1) / N::from(6)]);
        exact.means("face", N::approximate(3.5));
    }
}

fn csv(experiments: &[Experiment], options: Options) -> String {
    let mut bytes = Vec::new();
    run(experiments, &options).unwrap().write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_audit_catches_a_biased_model_and_passes_a_fair_one() {
    for (biased, verdict) in [(true, Verdict::Mismatch), (false, Verdict::Ok)] {
        let estimates =
            run(&[Experiment::new("die", Die { biased }).trials(3_000_000)], &Options::default())
                .unwrap();
        assert_eq!(
            estimates.rows().map(|row| row.verdict()).collect::<Vec<_>>(),
            [verdict, verdict, Verdict::Unchecked]
        );
        assert_eq!(estimates.mismatches(), 2 * usize::from(biased));
    }
}

#[test]
fn a_new_game_gets_reproducibility_and_precision_targets() {
    let experiment =
        [Experiment::new("die", Die { biased: false }).seed(5).confidence(0.99).half_width(0.005)];
    assert_eq!(
        csv(&experiment, Options::default().threads(1)),
        csv(&experiment, Options::default().threads(7))
    );
    let estimates = run(&experiment, &Options::default()).unwrap();
    let odd = estimates.rows().last().unwrap();
    assert!(
        odd.stopped_by() == StoppedBy::HalfWidth
            && odd.interval().end() - odd.interval().start() <= 0.01
    );
}

#[test]
fn the_library_and_the_program_write_the_same_csv() {
    let config = Config::parse(MIXED).unwrap();
    assert_eq!(
        csv(config.experiments(), Options::default().portable()),
        Sandbox::with(MIXED).estimates("out", "")
    );
}

#[test]
fn wrong_settings_are_errors() {
    let die = |name| Experiment::new(name, Die { biased: false });
    for experiments in [
        vec![die("a").trials(0)],
        vec![die("a").confidence(f64::NAN)],
        vec![die("a").half_width(0.0)],
        vec![die("a"), die("a")],
    ] {
        assert_eq!(run(&experiments, &Options::default()).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn a_game_built_in_code_resumes_only_as_the_same_game_and_gets_a_page() {
    let sandbox = Sandbox::new();
    let play = |biased, trials| {
        let job = Job::run(Experiment::new("die", Die { biased }).trials(trials)).unwrap();
        let job = job.folder(sandbox.path("out"));
        job.execute(&Options::default(), |_| ControlFlow::Continue(())).unwrap().progress().reused()
    };
    assert_eq!([play(false, 2_000), play(false, 5_000), play(true, 5_000)], [0, 2_000, 0]);
    assert!(sandbox.read("out/report.html").contains("The chance of a six is"));
}

/// Lays out its mean as a chance if `CONFUSED`, and otherwise panics in play.
#[derive(Debug)]
struct Faulty<const CONFUSED: bool>;

impl<const CONFUSED: bool> Rules for Faulty<CONFUSED> {
    const NAME: &str = "faulty";
    const METRICS: &[Metric] = &[Metric::chance("on", "").by_default(), Metric::mean("it", "")];

    fn read(_: &Table, layout: &mut Layout) -> Result<Self, Error> {
        layout.chances(if CONFUSED { "it" } else { "on" }, Labels::one).map(|_| Self)
    }

    fn play(&self, _: &mut Batch, _: &mut Scores) {
        panic!("a fault in the game");
    }
}

#[test]
fn a_mean_that_is_not_laid_out_as_one_is_an_error() {
    let error = run(&[Experiment::new("x", Faulty::<false>)], &Options::default()).unwrap_err();
    assert!(error.to_string().contains("the mean `it` is not laid out"), "{error}");
    let config = Games::default().with::<Faulty<true>>().parse("[[experiment]]\ngame = 'faulty'");
    assert!(config.unwrap_err().to_string().contains("`it` is a mean"));
}

#[test]
fn a_game_that_panics_fails_its_job_and_no_more() {
    let config = Games::default().with::<Faulty<false>>().parse("[[experiment]]\ngame = 'faulty'");
    let job = Job::run(config.unwrap()).unwrap();
    let ending = job.execute(&Options::default(), |_| ControlFlow::Continue(()));
    assert_eq!(ending.err().map(|error| error.kind()), Some(ErrorKind::Failed));
}

/// A coin whose way of playing is at some version.
#[derive(Debug)]
struct Coin<const VERSION: u32>;

impl<const VERSION: u32> Rules for Coin<VERSION> {
    const NAME: &str = "coin";
    const METRICS: &[Metric] = &[Metric::chance("heads", "chance of heads")];
    const VERSION: u32 = VERSION;

    fn read(_: &Table, _: &mut Layout) -> Result<Self, Error> {
        Ok(Self)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.each(|rng| {
            if rng.random_range(0..2) == VERSION % 2 {
                scores.hit("heads", 0);
            }
        });
    }

    fn parameters(&self) -> Option<String> {
        Some("coin".into())
    }
}

#[test]
fn after_one_game_changes_the_others_resume_and_its_old_counts_still_merge() {
    let sandbox = Sandbox::new();
    let text = "trials = 1e4\n[[experiment]]\ngame = 'coin'\n[[experiment]]\ngame = 'dice'\nset = 'rowett'";
    let play = |games: Games| {
        let job = Job::run(games.parse(text).unwrap()).unwrap().folder(sandbox.path("out"));
        let report = job.execute(&Options::default(), |_| ControlFlow::Continue(())).unwrap();
        (report.progress().reused(), sandbox.read("out/estimates.csv"))
    };
    let (_, old) = play(Games::default().with::<Coin<1>>());
    let (reused, new) = play(Games::default().with::<Coin<2>>());
    assert!(reused == 10_000 && new != old);

    // The program has never heard of this game, so it has only the tallies to go by.
    sandbox.run("merge out/earlier-1 --out old").exits(0).says("cannot read `coin`");
    assert_eq!(sandbox.read("old/estimates.csv"), old);
}

#[test]
fn a_cancelled_solution_starts_no_further_point() {
    let ending =
        oddsworks::Solution::cancellable(&Config::parse(MIXED).unwrap(), false, &true.into());
    assert_eq!(ending.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_cancelled_job_keeps_its_work_and_frees_its_folder() {
    let sandbox = Sandbox::new();
    let job = |trials: u128| {
        let text = format!("trials = {trials}\n[[experiment]]\ngame = 'dice'\nset = 'rowett'");
        Job::run(Config::parse(&text).unwrap()).unwrap().folder(sandbox.path("out"))
    };
    let options = Options::default().threads(1);
    let mut seen = 0;
    let ending = job(10u128.pow(15)).execute(&options, |event| match event {
        Event::Progress(progress) if progress.played() > 0 => {
            seen = progress.played();
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    });
    assert_eq!(ending.err().map(|error| error.kind()), Some(ErrorKind::Cancelled));

    // Work that ended between the last event and the save is in the folder too.
    let tallies = sandbox.read("out/run.tallies");
    let piece: serde_json::Value = serde_json::from_str(tallies.lines().nth(2).unwrap()).unwrap();
    let kept = u128::from(piece["to"].as_u64().unwrap());
    let report = job(kept + 7).execute(&options, |_| ControlFlow::Continue(())).unwrap();
    assert!(kept >= seen);
    assert_eq!((report.progress().reused(), report.progress().played()), (kept, 7));
    assert_eq!(report.html(), sandbox.read("out/report.html"));
}
