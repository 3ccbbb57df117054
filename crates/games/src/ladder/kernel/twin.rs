//! What the kernels' scalar twins share: their random numbers, and the counting of their ladders.

use std::collections::HashMap;

use oddsworks::Config;
use oddsworks_core::engine::{Engine, Ledger};
use oddsworks_core::simd::CpuPath;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::ladder::limits::MAX_OUTCOME_LINES;
use crate::ladder::outcomes::Ends;
use crate::testing::fixed_requests;

/// By line, the start whose ball is there.
pub type Ladder = Vec<usize>;

/// The vector generator of one block, a lane at a time.
pub struct Words([Xoshiro256PlusPlus; 8]);

impl Words {
    pub fn next(&mut self) -> [u64; 8] {
        self.0.each_mut().map(Rng::next_u64)
    }
}

pub fn bit(word: &[u64; 8], lane: usize) -> bool {
    word[lane / 64] >> (lane % 64) & 1 == 1
}

pub fn in_order(lines: usize) -> Ladder {
    (0..lines).collect()
}

/// Checks on every CPU path that the kernel for `keys` counts just the ladders of `twin`, which
/// plays as many at a time as the kernel does.
#[track_caller]
pub fn assert_twin(keys: &str, trials: u64, twin: impl Fn(&mut Words) -> Vec<Ladder>) {
    let parse = |metrics: &str| {
        let text = format!("[[experiment]]\ngame = 'ladder'\ntrials = {trials}\n{keys}\n{metrics}");
        Config::parse(&text)
    };
    let config = parse("metrics = ['end', 'home', 'home_exactly', 'outcome']")
        .or_else(|_| parse("metrics = ['end', 'home', 'home_exactly']"))
        .unwrap();
    let requests = fixed_requests(config.experiments());
    let mut ladders = Vec::new();
    for block in requests[0].series.blocks(0..trials) {
        let mut words = Words(std::array::from_fn(|lane| block.stream.lane(lane as u64)));
        ladders.extend(std::iter::repeat_with(|| twin(&mut words)).flatten().take(block.trials));
    }
    let expected = count(&ladders);
    assert_eq!(expected.len(), config.experiments()[0].setup.row_count);
    for path in CpuPath::all() {
        let counts = &Engine::new(path, Ledger::default()).play(&requests).unwrap()[0];
        let sums = (0..expected.len()).map(|row| counts.sum(row));
        assert!(sums.eq(expected.iter().copied()), "on {}:\n{keys}", path.name());
    }
}

/// By row.
fn count(ladders: &[Ladder]) -> Vec<i128> {
    let lines = ladders[0].len();
    let mut cells = vec![0; lines * lines];
    let mut home = 0;
    let mut homes = vec![0; lines + 1];
    let mut outcomes = HashMap::new();
    for balls in ladders {
        let mut ends = vec![0; lines];
        balls.iter().enumerate().for_each(|(end, &start)| ends[start] = end);
        ends.iter().enumerate().for_each(|(start, end)| cells[start * lines + end] += 1);
        let at_home = (0..lines).filter(|&line| balls[line] == line).count();
        home += at_home as i128;
        homes[at_home] += 1;
        *outcomes.entry(ends).or_default() += 1;
    }
    let mut rows = [cells, vec![home], homes].concat();
    if lines <= MAX_OUTCOME_LINES {
        rows.extend(Ends::all(lines).map(|ends| outcomes.get(&ends[..]).copied().unwrap_or(0)));
    }
    rows
}
