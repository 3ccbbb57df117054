//! The public Rust interface.

use oddsworks::rand::{Rng, RngExt};
use oddsworks::{
    Config, ErrorKind, Experiment, Game, Options, Quantity, StoppedBy, Tally, Verdict, run,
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
