//! The public Rust interface.

use std::ops::ControlFlow;

use oddsworks::rand::{Rng, RngExt};
use oddsworks::{
    Batch, Config, Error, ErrorKind, Event, Experiment, Game, Games, Job, Key, Labels, Layout,
    Metric, Options, Quantity, Rules, Scores, StoppedBy, Table, Tally, Verdict, run,
};

use crate::support::{MIXED, Sandbox};

/// A die thrown as `byte % 6`, which favours the low faces, or thrown properly.
struct Die {
    biased: bool,
}

impl Game for Die {
    fn name(&self) -> &str {
        "die"
    }

    fn quantities(&self) -> Vec<Quantity> {
        vec![Quantity::chance("six"), Quantity::mean("face", 5.0), Quantity::chance("odd")]
    }

    fn play(&self, rng: &mut impl Rng, tally: &mut Tally) {
        let face = 1 + if self.biased { rng.random::<u8>() % 6 } else { rng.random_range(0..6) };
        tally.record(1, face.into());
        [(0, face == 6), (2, face % 2 == 1)]
            .into_iter()
            .filter(|event| event.1)
            .for_each(|event| tally.hit(event.0));
    }

    fn exact(&self, quantity: usize) -> Option<f64> {
        [1.0 / 6.0, 3.5].get(quantity).copied()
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

/// These counts are released, and never change.
#[test]
fn a_game_keeps_its_numbers() {
    let die = Experiment::new("die", Die { biased: false }).seed(5).trials(2_500);
    let estimates = run(&[die], &Options::default()).unwrap();
    assert_eq!(Vec::from_iter(estimates.rows().map(|row| row.estimate())), [0.1724, 3.576, 0.4896]);
}

/// Counts its one quantity with the method of the other kind.
struct Confused(Quantity);

impl Game for Confused {
    fn name(&self) -> &str {
        "confused"
    }

    fn quantities(&self) -> Vec<Quantity> {
        vec![self.0.clone()]
    }

    fn play(&self, _: &mut impl Rng, tally: &mut Tally) {
        if self.0 == Quantity::chance("it") { tally.record(0, 0) } else { tally.hit(0) }
    }
}

/// Lays out its mean as a chance if `CONFUSED`, and otherwise panics in play.
struct Faulty<const CONFUSED: bool>;

impl<const CONFUSED: bool> Rules for Faulty<CONFUSED> {
    const NAME: &str = "faulty";
    const KEYS: &[Key] = &[];
    const METRICS: &[Metric] = &[Metric::chance("on", "").by_default(), Metric::mean("it", "")];
    const TEMPLATE: &str = "";

    fn read(_: &Table, layout: &mut Layout) -> Result<Self, Error> {
        layout.chances(if CONFUSED { "it" } else { "on" }, Labels::one).map(|_| Self)
    }

    fn play(&self, _: &mut Batch, _: &mut Scores) {
        panic!("a fault in the game");
    }
}

#[test]
fn taking_a_mean_for_a_chance_or_the_reverse_is_an_error() {
    let error = |quantity| {
        run(&[Experiment::new("x", Confused(quantity))], &Options::default())
            .unwrap_err()
            .to_string()
    };
    assert!(error(Quantity::mean("it", 1.0)).contains("`it` is a mean"));
    assert!(error(Quantity::chance("it")).contains("`it` is a chance"));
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
