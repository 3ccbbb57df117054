//! Tunes the tilts for a rare event by the cross-entropy method, on a stream of its own.
//!
//! ```text
//! climb from a tilt: play a round; take its hits, or else the tenth that came nearest;
//!     move the tilt to how those drew, weighted back to the plain game; repeat until the weights are even
//! climb from the plain game, and from every draw made very likely to be low, and to be high
//! keep each tilt that reaches hits which those before it do not
//! ```
//!
//! The run plays a mixture of those kept. They may miss a way for the event to happen.

use libm::exp;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::draws::{Frequency, Tilt, TiltedDraws, entry};
use super::{Attempt, Player};

const ROUND_TRIALS: usize = 500;
const MAX_ROUNDS: usize = 40;
/// A tilt that is kept gets these further, longer rounds.
const POLISHING: [usize; 3] = [1_000, 2_000, 4_000];
const MIN_HITS: usize = 10;
/// Weights that are worth fewer trials than this are flattened, or a few trials would set the tilt.
const MIN_EFFECTIVE_TRIALS: f64 = 25.0;
const SMOOTHING: f64 = 0.8;
/// The chance that a first tilt gives to the class that it tries.
const PROBE_CHANCE: f64 = 0.85;
/// A hit is out of the kept tilts' reach if a new one makes it e to this power times as likely.
const OUT_OF_REACH: f64 = 4.6;
/// A tilt is kept for this share of the chance, and is polished for the larger share.
const MIN_SHARE: f64 = 1e-4;
const LARGE_SHARE: f64 = 0.02;
/// The plain game has this share of the mixture. Its trials bound the ways that every tilt missed.
const PLAIN_SHARE: f64 = 0.05;
/// The work of all the climbs, which is a few seconds, in draws and the games' own steps.
const WORK: u64 = 400_000_000;
const MAX_HORIZON: u64 = 1_000_000;

/// The first tilt is the plain game.
pub struct Mixture {
    pub tilts: Vec<Tilt>,
    pub shares: Vec<f64>,
}

struct Trial {
    /// Playing from here again gives the same trial, so its draws need not be kept.
    start: Xoshiro256PlusPlus,
    /// It is infinite for a hit.
    score: f64,
    log_weight: f64,
    /// Whether the kept tilts would hardly ever give it.
    is_new: bool,
}

struct Pilot<'a, 'b> {
    player: &'a mut Player<'b>,
    rng: Xoshiro256PlusPlus,
    work: u64,
    kept: Vec<Tilt>,
    /// The part of the event's chance that each was kept for.
    parts: Vec<f64>,
}

pub fn tune(player: &mut Player, rng: Xoshiro256PlusPlus) -> Mixture {
    let mut pilot = Pilot { player, rng, work: 0, kept: Vec::new(), parts: Vec::new() };
    let frequencies = pilot.survey(&Tilt::default());
    let horizon = 2_000 + (50.0 * draws(&frequencies)) as u64;
    let plain = Tilt { factors: Vec::new(), horizon };
    let ends = [0, 1].map(|class| pilot.favouring_everywhere(class, plain.clone()));
    [plain].into_iter().chain(ends).for_each(|tilt| pilot.climb(tilt));

    // Square roots favour the small parts, whose sizes are the least sure.
    let total: f64 = pilot.parts.iter().map(|part| part.sqrt()).sum();
    let shares = pilot.parts.iter().map(|part| (1.0 - PLAIN_SHARE) * part.sqrt() / total);
    let plain_share = if pilot.kept.is_empty() { 1.0 } else { PLAIN_SHARE };
    Mixture {
        shares: [plain_share].into_iter().chain(shares).collect(),
        tilts: [Tilt::default()].into_iter().chain(pilot.kept).collect(),
    }
}

/// The factors that make a `class` likely at one place, unless it is that already, or cannot be.
fn favouring(frequencies: &[Frequency], class: usize) -> Option<Vec<f64>> {
    let all: f64 = frequencies.iter().map(|each| each.plain).sum();
    let chance = frequencies.get(class)?.plain / all;
    let mut factors = vec![1.0; frequencies.len()];
    factors[class] = PROBE_CHANCE / (1.0 - PROBE_CHANCE) * (1.0 - chance) / chance;
    (factors[class] > 1.0 && factors[class].is_finite()).then_some(factors)
}

impl Pilot<'_, '_> {
    /// How a trial of `tilt` draws on average.
    fn survey(&mut self, tilt: &Tilt) -> Vec<Vec<Frequency>> {
        let round = self.play(std::slice::from_ref(tilt), ROUND_TRIALS / 10);
        self.replay(tilt, round.iter().map(|trial| (trial, 1.0 / round.len() as f64)))
    }

    /// Makes a `class` likely at every place, and then at those that only this leads to.
    fn favouring_everywhere(&mut self, class: usize, mut tilt: Tilt) -> Tilt {
        for _ in 0..4 {
            let frequencies = if self.work < WORK / 5 { self.survey(&tilt) } else { break };
            let factors =
                frequencies.iter().map(|place| favouring(place, class).unwrap_or_default());
            tilt.factors = factors.collect();
        }
        tilt
    }

    /// The part of the event's chance that `tilt` reaches, and the kept ones hardly do.
    fn new_part(&mut self, tilt: &Tilt) -> f64 {
        let round = self.play(&[&self.kept[..], std::slice::from_ref(tilt)].concat(), ROUND_TRIALS);
        let new = round.iter().filter(|trial| trial.is_hit() && trial.is_new);
        new.map(|trial| exp(trial.log_weight)).sum::<f64>() / round.len() as f64
    }

    /// Climbs from `tilt`, and keeps it if it then reaches hits of its own.
    fn climb(&mut self, mut tilt: Tilt) {
        let (limit, mut settled) = (self.work + WORK / 5, 0);
        for _ in 0..MAX_ROUNDS {
            let Some(is_settled) = self.improve(&mut tilt, ROUND_TRIALS) else { return };
            settled += usize::from(is_settled);
            if settled == 2 || self.work >= limit {
                break;
            }
        }
        let part = self.new_part(&tilt);
        let so_far: f64 = self.parts.iter().sum();
        if part > MIN_SHARE * so_far {
            for trials in POLISHING.into_iter().filter(|_| part > LARGE_SHARE * so_far) {
                if self.work < limit {
                    self.improve(&mut tilt, trials);
                }
            }
            self.kept.push(tilt);
            self.parts.push(part);
        }
    }

    /// Moves `tilt` by one round, and tells whether that had enough hits of even weight. It gives
    /// nothing if no trial came nearer than the others.
    fn improve(&mut self, tilt: &mut Tilt, trials: usize) -> Option<bool> {
        let mut round = self.play(std::slice::from_ref(tilt), trials);
        round.sort_by(|a, b| b.score.total_cmp(&a.score));
        let hits = round.partition_point(Trial::is_hit);
        let level = round[round.len() / 10].score;
        let reaching = round.partition_point(|trial| trial.score >= level);
        let best = match hits {
            MIN_HITS.. => &round[..hits],
            _ if reaching <= round.len() / 3 => &round[..reaching],
            _ => &round[..round.partition_point(|trial| trial.score > level)],
        };
        let top = best.iter().map(|trial| trial.log_weight).reduce(f64::max)?;
        let flattened = |power: f64| {
            let weights = Vec::from_iter(best.iter().map(|it| exp(power * (it.log_weight - top))));
            let sum: f64 = weights.iter().sum();
            (power, sum * sum / weights.iter().map(|weight| weight * weight).sum::<f64>(), weights)
        };
        let wanted = MIN_EFFECTIVE_TRIALS.min(best.len() as f64 / 2.0);
        let mut powers = (0..60).map(|step| flattened(libm::pow(0.7, step.into())));
        let (power, effective, weights) = powers.find(|each| each.1 >= wanted)?;
        let scale = effective / weights.iter().sum::<f64>();
        let frequencies = self.replay(tilt, best.iter().zip(weights.iter().map(|it| it * scale)));

        for (place, frequencies) in frequencies.iter().enumerate() {
            step_towards(entry(&mut tilt.factors, place), frequencies);
        }
        let long_trial = (10.0 * draws(&frequencies) / effective) as u64;
        tilt.horizon = tilt.horizon.max(long_trial.min(MAX_HORIZON));
        Some(hits >= MIN_HITS && power == 1.0 && effective >= MIN_EFFECTIVE_TRIALS)
    }

    /// Plays by the last of `tilts`. A round of very long trials is cut short, after one at least.
    fn play(&mut self, tilts: &[Tilt], trials: usize) -> Vec<Trial> {
        let (last, limit) = (tilts.len() - 1, self.work + WORK / 20);
        let mut draws = TiltedDraws::new(tilts, self.rng.clone());
        let mut round = Vec::new();
        while round.len() < trials && self.work < limit {
            let start = draws.rng.clone();
            draws.start(last);

            // A tilt may run into a limit that the plain game never would.
            let score = match (self.player)(&mut draws, &mut self.work) {
                Ok(Attempt::Hit) => f64::INFINITY,
                Ok(Attempt::Miss { score }) => score,
                Ok(Attempt::Rejected) | Err(_) => f64::NEG_INFINITY,
            };
            self.work += draws.count * tilts.len() as u64;
            let own = draws.log_ratio(last);
            let is_new = (0..last).all(|kept| draws.log_ratio(kept) + OUT_OF_REACH < own);
            round.push(Trial { start, score, log_weight: -own, is_new });
        }
        self.rng = draws.rng;
        round
    }

    /// How these trials of `tilt` drew, each with its weight.
    fn replay<'t>(
        &mut self,
        tilt: &Tilt,
        trials: impl Iterator<Item = (&'t Trial, f64)>,
    ) -> Vec<Vec<Frequency>> {
        let mut draws = TiltedDraws::new(std::slice::from_ref(tilt), self.rng.clone());
        for (trial, weight) in trials.filter(|&(_, weight)| weight > 1e-4) {
            (draws.rng, draws.weight) = (trial.start.clone(), Some(weight));
            draws.start(0);
            let _ = (self.player)(&mut draws, &mut self.work);
            self.work += draws.count;
        }
        draws.frequencies
    }
}

impl Trial {
    fn is_hit(&self) -> bool {
        self.score == f64::INFINITY
    }
}

fn draws(frequencies: &[Vec<Frequency>]) -> f64 {
    frequencies.iter().flatten().map(|each| each.observed).sum()
}

/// Moves the factors of one place towards what was observed there.
fn step_towards(factors: &mut Vec<f64>, frequencies: &[Frequency]) {
    // One plain draw for each class is mixed in, so that a place that does not matter stays plain.
    let draws: f64 = frequencies.iter().map(|each| each.observed).sum();
    let prior = frequencies.len() as f64 / (draws + frequencies.len() as f64);
    factors.resize(factors.len().max(frequencies.len()), 1.0);
    for (factor, each) in factors.iter_mut().zip(frequencies).filter(|(_, it)| it.tilted > 0.0) {
        let wanted = (1.0 - prior) * each.observed + prior * each.plain;
        *factor *= SMOOTHING * wanted / each.tilted + 1.0 - SMOOTHING;
    }
}
