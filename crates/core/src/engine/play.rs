//! Spreads the missing blocks of many series over one thread pool.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use web_time::Instant;

use super::{Counts, Ledger, Piece, Played, Progress, Series, SeriesId};
use crate::error::{Error, Result};
use crate::parallel;
use crate::simd::CpuPath;

/// A thread takes this much work at a time: enough to hide the lock, and little to lose in a crash.
const CHUNK_SECONDS: f64 = 0.02;
/// A chunk clears and adds a count for each row, so one of very many rows lasts this long for each.
const CHUNK_SECONDS_A_ROW: f64 = 3e-7;
/// A chunk finds the bins of its histograms anew, so it lasts this long for each, up to a limit.
const CHUNK_SECONDS_A_BIN: f64 = 2e-5;
const MAX_SECONDS_FOR_BINS: f64 = 0.5;
/// Until a chunk has been timed, its size rests on the frozen cost, which may be far too low.
const UNTIMED_CHUNK_SECONDS: f64 = 0.001;
/// Each thread gets at least this many chunks, so that none is left working alone for long.
const CHUNKS_PER_THREAD: f64 = 16.0;

/// A range of trials whose counts are wanted. It starts on a block's boundary.
#[derive(Clone)]
pub struct Request<'a> {
    pub series: Series<'a>,
    pub trials: Range<u64>,
}

impl Request<'_> {
    /// The parts of this request that `ledger` lacks.
    pub fn missing_from(&self, ledger: &Ledger) -> Vec<Self> {
        let gaps = ledger.cover(self.series.key(), &self.trials).gaps;
        gaps.into_iter().map(|trials| Self { series: self.series, trials }).collect()
    }
}

pub struct Engine {
    path: CpuPath,
    state: Mutex<State>,
    is_cancelled: AtomicBool,
}

#[derive(Default)]
struct State {
    ledger: Ledger,
    /// The finished pieces of each gap that is being played.
    open: Vec<(SeriesId, Vec<Piece>)>,
    /// How far each series has been asked for. A later look takes those trials again, which is no reuse.
    asked: HashMap<SeriesId, u64>,
    progress: Progress,
}

struct Gap<'a> {
    request: &'a Request<'a>,
    key: SeriesId,
    trials: Range<u64>,
    sealed: bool,
    /// The trials that fill a chunk, going by the last one that was timed. It is 0 before that.
    timed_chunk: AtomicU64,
}

impl Engine {
    pub fn new(path: CpuPath, mut ledger: Ledger) -> Self {
        ledger.compact();
        Self {
            path,
            state: Mutex::new(State { ledger, ..State::default() }),
            is_cancelled: false.into(),
        }
    }

    /// Makes `play` fail as soon as its threads finish the chunks that they have.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// The flag that is set once the work is cancelled.
    pub fn cancelled(&self) -> &AtomicBool {
        &self.is_cancelled
    }

    pub fn progress(&self) -> Progress {
        self.state().progress
    }

    /// Everything finished so far. It may be called while `play` is at work.
    pub fn snapshot(&self) -> Ledger {
        let state = self.state();
        let mut ledger = state.ledger.clone();
        for (key, pieces) in &state.open {
            pieces.iter().for_each(|piece| ledger.insert(*key, piece.clone()));
        }
        ledger
    }

    /// The counts of each request, playing on the current rayon pool what the ledger lacks.
    pub fn play(&self, requests: &[Request]) -> Result<Vec<Arc<Counts>>> {
        let keys: Vec<SeriesId> = parallel::map(requests, |request| request.series.key());
        let gaps = self.plan(requests, &keys);
        let work: f64 = gaps.iter().map(|gap| gap.work(&gap.trials)).sum();
        self.state().progress.work_planned += work;

        let chunk_work = work / CHUNKS_PER_THREAD / rayon::current_num_threads() as f64;
        // `par_bridge` hands chunks out in order, so the finished ones form few ranges.
        (gaps.iter().enumerate())
            .flat_map(|(index, gap)| gap.chunks(chunk_work).map(move |trials| (index, gap, trials)))
            .par_bridge()
            .try_for_each(|(index, gap, trials)| self.play_chunk(index, gap, trials))?;

        let mut state = self.state();
        for (key, pieces) in std::mem::take(&mut state.open) {
            pieces.into_iter().for_each(|piece| state.ledger.insert(key, piece));
        }
        let totals = requests
            .iter()
            .zip(keys)
            .map(|(request, key)| state.ledger.total(key, &request.trials));
        Ok(totals.collect::<Result<_, _>>().expect("every gap was played"))
    }

    /// The ranges to play. Requests on one series share them, shortest first.
    fn plan<'a>(&self, requests: &'a [Request<'a>], keys: &[SeriesId]) -> Vec<Gap<'a>> {
        let mut order: Vec<usize> = (0..requests.len()).collect();
        order.sort_by_key(|&index| requests[index].trials.end);
        let mut state = self.state();
        let mut planned = state.ledger.clone();
        let no_counts = Arc::new(Counts::default());
        let mut gaps = Vec::new();
        for index in order {
            let request = &requests[index];
            let key = keys[index];
            let cover = planned.cover(key, &request.trials);
            let asked = state.asked.entry(key).or_default();
            let from = std::mem::replace(asked, request.trials.end.max(*asked));
            let new = |piece: &Piece| piece.trials.end.saturating_sub(piece.trials.start.max(from));
            state.progress.reused += u128::from(cover.pieces.iter().copied().map(new).sum::<u64>());

            // The ragged end stays a piece of its own, so that a longer run can use the rest.
            let whole_end = request.trials.end - request.trials.end % request.series.block_size();
            for gap in cover.gaps {
                for trials in [gap.start..gap.end.min(whole_end), gap.start.max(whole_end)..gap.end]
                {
                    if !trials.is_empty() {
                        let gap = Gap {
                            request,
                            key,
                            sealed: trials.end >= whole_end,
                            trials,
                            timed_chunk: 0.into(),
                        };
                        planned.insert(key, gap.piece(gap.trials.clone(), no_counts.clone()));
                        gaps.push(gap);
                    }
                }
            }
        }
        state.open = gaps.iter().map(|gap| (gap.key, Vec::new())).collect();
        gaps
    }

    fn play_chunk(&self, index: usize, gap: &Gap, trials: Range<u64>) -> Result<()> {
        if self.is_cancelled.load(Ordering::Relaxed) {
            return Err(Error::cancelled("the simulation was cancelled"));
        }
        let series = &gap.request.series;
        let start = Instant::now();
        let Played { counts, random_words } =
            series.model.play(self.path, series.blocks(trials.clone()))?;
        let bins: usize = counts.histograms.iter().map(|it| it.bins().count()).sum();
        let for_bins = MAX_SECONDS_FOR_BINS.min(bins as f64 * CHUNK_SECONDS_A_BIN);
        let seconds = CHUNK_SECONDS.max(counts.rows() as f64 * CHUNK_SECONDS_A_ROW).max(for_bins);
        let filling = length(&trials) as f64 * seconds / start.elapsed().as_secs_f64().max(1e-6);
        gap.timed_chunk.store((filling as u64).max(1), Ordering::Relaxed);

        let mut state = self.state();
        state.progress.played += u128::from(length(&trials));
        state.progress.random_words += u128::from(random_words);
        state.progress.work_done += gap.work(&trials);
        let pieces = &mut state.open[index].1;
        let position = pieces.partition_point(|piece| piece.trials.start < trials.start);
        pieces.insert(position, gap.piece(trials, counts.into()));
        pieces.dedup_by(|next, piece| {
            let adjacent = piece.trials.end == next.trials.start;
            if adjacent {
                piece.extend(next);
            }
            adjacent
        });
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gap<'_> {
    fn work(&self, trials: &Range<u64>) -> f64 {
        // A game's cost may be 0, and chunks must still end.
        length(trials) as f64 * (self.request.series.cost() * 1e-9).clamp(1e-11, 1e6)
    }

    /// Splits the gap into chunks of whole blocks, each within `max_work` unless one block exceeds it.
    fn chunks(&self, max_work: f64) -> impl Iterator<Item = Range<u64>> {
        let block = self.request.series.block_size();
        let trials_for = move |work: f64| (work / self.work(&(0..1))) as u64;
        let mut rest = self.trials.clone();
        std::iter::from_fn(move || {
            let filling = match self.timed_chunk.load(Ordering::Relaxed) {
                0 => trials_for(UNTIMED_CHUNK_SECONDS),
                timed => timed,
            };
            let size = block * (filling.min(trials_for(max_work)) / block).max(1);
            let chunk = rest.start..rest.end.min(rest.start + size);
            rest.start = chunk.end;
            (!chunk.is_empty()).then_some(chunk)
        })
    }

    fn piece(&self, trials: Range<u64>, counts: Arc<Counts>) -> Piece {
        let ragged = !trials.end.is_multiple_of(self.request.series.block_size());
        Piece { ragged, sealed: self.sealed && trials.end == self.trials.end, trials, counts }
    }
}

fn length(trials: &Range<u64>) -> u64 {
    trials.end - trials.start
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Blocks, Identity, Model};
    use rand::Rng;

    /// A model that counts its trials, and sums one random number per block.
    struct Toy;

    impl Model for Toy {
        fn identity(&self) -> &Identity {
            static IDENTITY: std::sync::OnceLock<Identity> = std::sync::OnceLock::new();
            IDENTITY.get_or_init(|| Identity::new(1, "toy", "", 1_000.0, 1_000))
        }

        fn play(&self, _: CpuPath, blocks: Blocks) -> Result<Played> {
            let mut counts = Counts::new(2);
            for block in blocks {
                counts.add_hits(0, block.trials as u64);
                counts.add_hits(1, block.stream.scalar().next_u64() / block.trials as u64);
            }
            Ok(Played { counts, random_words: 0 })
        }
    }

    fn play(engine: &Engine, trials: &[u64]) -> Vec<Arc<Counts>> {
        let request = |&trials| Request { series: Series::new(&Toy, 0), trials: 0..trials };
        engine.play(&trials.iter().map(request).collect::<Vec<_>>()).unwrap()
    }

    fn fresh() -> Engine {
        Engine::new(CpuPath::portable(), Ledger::default())
    }

    #[test]
    fn exactly_the_trials_asked_for_are_played() {
        for trials in [1, 999, 1_000, 1_001, 1_000_003] {
            let engine = fresh();
            assert_eq!(play(&engine, &[trials])[0].sum(0), trials.into());
            assert_eq!(engine.progress().played, trials.into());
        }
    }

    #[test]
    fn counts_do_not_depend_on_what_was_played_before_or_beside() {
        let counts = [70_500, 3_000, 200_000, 1, 70_500, 70_501, 150_000];
        let alone: Vec<_> = counts.iter().flat_map(|&trials| play(&fresh(), &[trials])).collect();
        assert_eq!(play(&fresh(), &counts), alone);
        let engine = fresh();
        assert_eq!(
            counts.iter().flat_map(|&trials| play(&engine, &[trials])).collect::<Vec<_>>(),
            alone
        );
    }

    #[test]
    fn a_longer_run_plays_only_what_is_new() {
        let first = fresh();
        play(&first, &[50_500]);
        let second = Engine::new(CpuPath::portable(), first.snapshot());
        play(&second, &[80_000]);
        assert_eq!((second.progress().reused, second.progress().played), (50_000, 30_000));
        play(&second, &[90_000]);
        assert_eq!((second.progress().reused, second.progress().played), (50_000, 40_000));
    }
}
