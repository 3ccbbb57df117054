//! Shared by the unit tests.

use oddsworks::{Config, Experiment};
use oddsworks_core::engine::{Engine, Ledger, Request};
use oddsworks_core::simd::CpuPath;
pub use oddsworks_language::testing::cases;
use sha2::{Digest, Sha256};

pub fn fixed_requests(experiments: &[Experiment]) -> Vec<Request<'_>> {
    let request = |each| Request {
        series: Experiment::series(each),
        trials: 0..each.settings.fixed_trials(),
    };
    experiments.iter().map(request).collect()
}

/// Checks, on every CPU path, a hash of the counts of seed 7 and of the key they are stored under.
/// `keys` has `; ` between its lines. More `trials` than a block holds pin the block size too.
#[track_caller]
pub fn assert_pinned(game: &str, keys: &str, trials: u64, fingerprint: &str) {
    let keys = keys.replace("; ", "\n");
    let text = format!("[[experiment]]\ngame = '{game}'\nseed = 7\ntrials = {trials}\n{keys}");
    let config = Config::parse(&text).unwrap();
    let requests = fixed_requests(config.experiments());
    let key = requests[0].series.key();
    let rows = 0..config.experiments()[0].setup.named_rows().counts();
    for path in CpuPath::all() {
        let counts = &Engine::new(path, Ledger::default()).play(&requests).unwrap()[0];
        let sums: Vec<i128> = rows.clone().map(|row| counts.sum(row)).collect();
        let squares: Vec<i128> = rows.clone().map(|row| counts.squares(row)).collect();
        let weights = (!counts.weights.is_empty()).then(|| format!("{:?}", counts.weights));
        let weights = weights.unwrap_or_default();
        let hash = Sha256::digest(format!("{key:032x} {sums:?} {squares:?}{weights}"));
        let hash: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hash, fingerprint, "on {}:\n{keys}", path.name());
    }
}

#[track_caller]
pub fn all_read_as(read: fn(&str) -> Result<String, String>, expected: &str, texts: &[&str]) {
    let wrong: Vec<_> = texts
        .iter()
        .map(|text| (text, read(text)))
        .filter(|(_, got)| got.as_deref() != Ok(expected))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
pub fn all_are_refused(read: fn(&str) -> Result<String, String>, cases: &[(&str, usize, &str)]) {
    for (text, line, cause) in cases {
        let got = read(text);
        let says_why = |message: &String| {
            message.contains(&format!("line {line},")) && message.contains(cause)
        };
        assert!(got.as_ref().is_err_and(says_why), "{text:?} gave {got:?}");
    }
}
