//! Finds the value of a key at which a row crosses a given value.
//!
//! ```text
//! show that the row is on opposite sides of the value at the two ends, which are the bracket
//! until the bracket is narrow enough:
//!     guess the crossing from a line through the nearest probes
//!     probe on each side of the guess, with fresh random numbers
//!     move the bracket to each probe whose interval leaves out the value
//! for whole numbers, probe each one before the bracket, in case the row crosses earlier too
//! ```
//!
//! A guess decides only where to play and for how long. Each probe gets its looks and its error
//! rate before it is played, and those rates add up to the stated one. So the bracket holds a
//! crossing however poor the guesses are.

mod crossing;
mod exact;
mod line;

use std::sync::Arc;

pub use crossing::{Crossing, Dial, Found, Probe, Seek};
pub use exact::{Audit, exact_crossing};
use line::Line;

use super::outcome::{Stop, deciding_sample};
use super::rounds::Rule;
use super::{Ending, Experiment, StoppedBy};
use crate::engine::{Counts, Purpose, Request};
use crate::error::Result;
use crate::rows::Estimand;
use crate::stats::{IntervalCache, normal_quantile, share_of_look};

/// A probe is looked at this often, at 1.5 times the trials each time.
const LOOKS: u32 = 6;
/// The first look is this many standard errors short of clear, since the slope is only a guess.
const FIRST_LOOK_SHORTFALL: f64 = 0.4;
const MIN_TRIALS: u64 = 100;
/// The rows at the solution get at least this many trials.
const MIN_FINAL_TRIALS: u64 = 1_000;
/// An end that is exactly on the value never leaves it, so by default it gets no more than this.
const MAX_TRIALS_AT_ENDS: u64 = 100_000_000;
const TRIALS_FOR_A_REFUSAL: u64 = 100_000;
/// The shares of the error rate. The first try at closing the bracket costs the most.
const NARROWING_SHARE: f64 = 0.1;
const FIRST_CLOSING_SHARE: f64 = 0.7;
const CHECKING_SHARE: f64 = 0.05;
const LATER_CLOSING_SHARE: f64 = 0.15;
/// A bracket is closed in one step once it is no more than this many times too wide.
const CLOSING_RATIO: f64 = 7.5;
/// The probe at the guess has this many times the trials of one run at the crossing.
const CENTRING_RUNS: f64 = 3.5;

/// Up to this many whole numbers before a crossing are checked, each with up to so many times the
/// trials that closed the bracket.
const MAX_CHECKED: f64 = 1_000.0;
const CHECKING_FACTOR: u64 = 16;
const CHECKING_TRIALS: [u64; 2] = [1_000, 1_000_000];

pub(super) struct Search<'a> {
    experiment: &'a Experiment,
    seek: &'a Seek,
    probes: Vec<Probe>,
    /// The innermost probes that are clearly on each side, from the end at `from` to that at `to`.
    bracket: [Option<Probe>; 2],
    /// The probes that have been its first end, or are clearly on that side too.
    short: Vec<Probe>,
    round: u64,
    /// How many steps have had a share of the error rate for narrowing, and for closing.
    narrowings: u32,
    closings: u32,
    is_centred: bool,
    /// Once the numbers before the bracket are checked, the least that may be past the value.
    checked_to: Option<f64>,
    step: Step,
    ending: Option<(Experiment, Ending)>,
    counts: Option<Arc<Counts>>,
}

/// Probes that are played together, until each is clearly on one side or has had all its looks.
#[derive(Default)]
struct Step {
    aim: Aim,
    open: Vec<Open>,
    /// The two-sided error rate of each look at each probe.
    error_rate: f64,
    look: u32,
    played: u64,
    trials: u64,
    has_moved: bool,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Aim {
    #[default]
    Narrowing,
    /// A better guess, which puts the closing probes equally far from the crossing.
    Centring,
    Closing,
    /// Every whole number before the bracket.
    Checking,
    /// The row at both ends, for the error that they hold no crossing.
    Refusing,
}

struct Open {
    at: f64,
    point: Experiment,
    row: usize,
    estimand: Estimand,
    counts: Counts,
}

impl<'a> Search<'a> {
    pub fn new(experiment: &'a Experiment, seek: &'a Seek) -> Result<Self> {
        let mut search = Self {
            experiment,
            seek,
            probes: Vec::new(),
            bracket: [None; 2],
            short: Vec::new(),
            round: 0,
            narrowings: 0,
            closings: 0,
            is_centred: seek.is_whole,
            checked_to: None,
            step: Step::default(),
            ending: None,
            counts: None,
        };
        match experiment.found.clone().zip(experiment.ending) {
            Some((found, ending)) => search.ending = Some((experiment.at_solution(found), ending)),
            None => search.plan()?,
        }
        Ok(search)
    }

    fn cap(&self) -> u64 {
        let settings = &self.experiment.settings;
        match self.bracket {
            [Some(_), Some(_)] => settings.max_trials(),
            _ => settings.trials.unwrap_or(MAX_TRIALS_AT_ENDS),
        }
    }

    fn plan(&mut self) -> Result<()> {
        let Seek { from, to, value, .. } = *self.seek;
        // After a step that moved nothing, the next starts with the trials that it ended with.
        let is_stalled = !self.step.has_moved && self.step.aim != Aim::Centring;
        let floor = if is_stalled { self.step.played } else { 0 };
        let [low, high] = match self.bracket {
            [Some(low), Some(high)] if (low.value() > value) != (high.value() > value) => {
                [low, high]
            }
            [None, _] | [_, None] if floor < self.cap() => {
                let ends = [from, to].into_iter().zip(self.bracket);
                let open = ends.filter(|(_, known)| known.is_none()).map(|(at, _)| at);
                return self.start(Aim::Narrowing, open.collect(), |_| floor as f64);
            }
            _ => return self.start(Aim::Refusing, vec![from, to], |_| TRIALS_FOR_A_REFUSAL as f64),
        };

        let line = Line::through(&self.probes, [low, high], value);
        let reach = self.seek.reach();
        let z = normal_quantile(self.experiment.settings.error_rate() / 2.0);
        let one_run = line.trials_to_resolve(reach, z);
        let width = high.at - low.at;
        if self.seek.is_narrow(width) || floor >= self.cap() {
            let earlier = low.at - from - 1.0;
            if self.seek.is_whole
                && self.checked_to.is_none()
                && (1.0..=MAX_CHECKED).contains(&earlier)
            {
                self.checked_to = Some(f64::INFINITY);
                let places = (1..=earlier as u32).map(|step| from + f64::from(step)).collect();
                return self.start(Aim::Checking, places, |_| CHECKING_TRIALS[0] as f64);
            }
            let is_first = self.seek.is_whole
                && (earlier < 1.0 || self.checked_to.is_some_and(|it| it > low.at));
            return self.conclude([low, high], line.crossing, one_run, is_first);
        }
        let (aim, radius) = match width > 2.0 * CLOSING_RATIO * reach {
            true => (Aim::Narrowing, width / 6.0),
            false if self.is_centred => (Aim::Closing, reach),
            false => {
                self.is_centred = true;
                let at = self.seek.on_grid(line.crossing).clamp(from, to);
                return self.start(Aim::Centring, vec![at], |_| CENTRING_RUNS * one_run);
            }
        };
        let left =
            self.seek.on_grid((line.crossing - radius).min(high.at - 2.0 * radius).max(low.at));
        let mut places = vec![left, left + 2.0 * radius];
        if is_stalled {
            places.extend([line.crossing - 2.0 * radius, line.crossing + 2.0 * radius]);
        }
        places.iter_mut().for_each(|at| *at = self.seek.on_grid(*at));
        places.retain(|&at| low.at < at && at < high.at);
        places.sort_by(f64::total_cmp);
        places.dedup();
        self.start(aim, places, |z| {
            line.trials_to_resolve(radius, z - FIRST_LOOK_SHORTFALL).max(floor as f64)
        })
    }

    /// Starts a step. `trials` gives its first look, from the normal quantile of its error rate.
    fn start(&mut self, aim: Aim, places: Vec<f64>, trials: impl Fn(f64) -> f64) -> Result<()> {
        let share = match (aim, self.closings) {
            (Aim::Checking, _) => CHECKING_SHARE,
            (Aim::Closing, 0) => FIRST_CLOSING_SHARE,
            (Aim::Closing, later) => LATER_CLOSING_SHARE / f64::from(later * (later + 1)),
            _ => NARROWING_SHARE * share_of_look(self.narrowings),
        };
        self.closings += u32::from(aim == Aim::Closing);
        self.narrowings += u32::from(aim == Aim::Narrowing);
        // A probe can be put on the wrong side by only one of its interval's ends.
        let looks =
            places.len() as f64 * f64::from(if aim == Aim::Checking { 2 * LOOKS } else { LOOKS });
        let tail = self.experiment.settings.error_rate() * share / looks;
        let open = |at| {
            let point = self.experiment.at(at)?;
            point.check_playable()?;
            let (row, estimand) = point.deciding_row().map_err(|it| point.locate_error(it))?;
            Ok(Open { at, point, row, estimand, counts: Counts::default() })
        };
        self.step = Step {
            aim,
            open: places.into_iter().map(open).collect::<Result<_>>()?,
            error_rate: 2.0 * tail,
            trials: (trials(normal_quantile(tail)) as u64).max(MIN_TRIALS).min(self.cap()),
            ..Step::default()
        };
        Ok(())
    }

    /// Takes in a probe that is clearly on one side of the value.
    fn narrow(&mut self, probe: Probe) {
        let is_above = |probe: Probe| probe.value() > self.seek.value;
        let end = match self.bracket {
            [Some(low), Some(high)] if low.at < probe.at && probe.at < high.at => {
                usize::from(is_above(probe) == is_above(high))
            }
            [Some(_), Some(_)] => return,
            _ => usize::from(probe.at == self.seek.to),
        };
        self.bracket[end] = Some(probe);
        self.short.extend((end == 0).then_some(probe));
        self.step.has_moved = true;
    }

    /// Takes in a clear probe from before the bracket, which moves there if the probe is past the value.
    fn check(&mut self, probe: Probe) {
        let Some(high) = self.bracket[1].filter(|high| probe.at < high.at) else { return };
        let is_past = (probe.value() > self.seek.value) == (high.value() > self.seek.value);
        let high = if is_past { probe } else { high };
        self.short.extend((!is_past).then_some(probe));
        let before = self.short.iter().filter(|short| short.at < high.at);
        self.bracket = [before.max_by(|a, b| a.at.total_cmp(&b.at)).copied(), Some(high)];
        self.step.has_moved = true;
    }

    /// Ends with a run at the solution, which gives the other rows there.
    fn conclude(
        &mut self,
        bracket: [Probe; 2],
        guess: f64,
        one_run: f64,
        is_first: bool,
    ) -> Result<()> {
        let trials = (one_run as u64 / 2).max(MIN_FINAL_TRIALS);
        let trials = trials.next_multiple_of(10u64.pow(trials.ilog10() - 1)).min(self.cap());
        let probes = std::mem::take(&mut self.probes);
        let crossing =
            Crossing { is_first, ..Crossing::new(self.seek, bracket, guess, probes, trials) };
        let is_met = self.seek.is_narrow(bracket[1].at - bracket[0].at);
        let stopped_by = if is_met { StoppedBy::Found } else { StoppedBy::Cap };
        let ending = Ending { stopped_by, ..Ending::after(trials, &self.experiment.settings) };
        let point = self.experiment.at(crossing.solution)?;
        point.check_playable()?;
        let found = Found { crossing: crossing.into(), setup: point.setup };
        self.ending = Some((self.experiment.at_solution(found), ending));
        Ok(())
    }
}

impl Rule for Search<'_> {
    fn requests(&self) -> Vec<Request<'_>> {
        if let Some((point, ending)) = &self.ending {
            let request = Request { series: point.series(), trials: 0..ending.trials };
            return self.counts.is_none().then_some(request).into_iter().collect();
        }
        let Self { round, ref step, .. } = *self;
        let purpose = match step.aim {
            Aim::Narrowing | Aim::Refusing => Purpose::Pilot { round },
            Aim::Centring | Aim::Closing | Aim::Checking => Purpose::Probe { round },
        };
        let series = step.open.iter().map(|open| open.point.series().serving(purpose));
        series.map(|series| Request { series, trials: 0..step.trials - step.played }).collect()
    }

    fn advance(&mut self, mut counts: Vec<Arc<Counts>>) -> Result<()> {
        if self.ending.is_some() {
            self.counts = counts.pop();
            return Ok(());
        }
        let Step { aim, error_rate, look, trials, .. } = self.step;
        let is_judged = !matches!(aim, Aim::Centring | Aim::Refusing);
        let (looks, next, cap) = match aim {
            Aim::Checking => {
                let closing =
                    self.bracket.iter().flatten().map(|end| end.sample.trials()).max().unwrap_or(0);
                (
                    2 * LOOKS,
                    4 * trials,
                    closing.saturating_mul(CHECKING_FACTOR).max(CHECKING_TRIALS[1]).min(self.cap()),
                )
            }
            _ => (LOOKS, trials + trials.div_ceil(2), self.cap()),
        };
        let is_last = !is_judged || look + 1 == looks || trials >= cap;
        for (mut open, counts) in std::mem::take(&mut self.step.open).into_iter().zip(counts) {
            open.counts.add(&counts);
            let most = if aim == Aim::Refusing { trials } else { self.cap() };
            let sample = deciding_sample(&open.estimand, &open.counts, open.row, [trials, most])
                .map_err(|error| open.point.locate_error(error))?;
            let probe = Probe { at: open.at, sample };
            let interval = sample.estimate(error_rate, &mut IntervalCache::default());
            let is_clear = is_judged && !(interval.low..=interval.high).contains(&self.seek.value);
            match aim {
                Aim::Checking if is_clear => self.check(probe),
                Aim::Checking if is_last => {
                    self.checked_to = self.checked_to.map(|to| to.min(probe.at))
                }
                _ if is_clear => self.narrow(probe),
                _ => {}
            }
            if is_clear || is_last {
                self.probes.extend((sample.trials() > 0).then_some(probe));
            } else {
                self.step.open.push(open);
            }
        }
        self.round += 1;
        self.step.look += 1;
        self.step.played = trials;
        self.step.trials = next.min(cap);
        let end = self.bracket[1].map_or(f64::INFINITY, |high| high.at);
        self.step.open.retain(|open| aim != Aim::Checking || open.at < end);
        match self.probes[..] {
            [.., from, to] if aim == Aim::Refusing => {
                let are_clear = self.bracket.iter().all(Option::is_some);
                Err(self.experiment.no_crossing(
                    self.seek,
                    [from.value(), to.value()],
                    3,
                    are_clear,
                ))
            }
            _ if self.step.open.is_empty() => self.plan(),
            _ => Ok(()),
        }
    }

    fn finish(self: Box<Self>) -> Vec<(Experiment, Stop)> {
        let stop = |((point, ending), counts)| (point, Stop { counts, ending });
        self.ending.zip(self.counts).map(stop).into_iter().collect()
    }
}
