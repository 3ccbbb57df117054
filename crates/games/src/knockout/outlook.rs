//! Roughly how long a game lasts, without solving it. None of this touches how a game is played,
//! but it chooses the default values of the distributions, which are part of the stored key.

use oddsworks_core::rows::Spread;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::belief::Sampler;
use super::tails::Tail;
use super::{Field, Lineup, Player};

/// Where chance decides the order or the skills, the outlook is the average over this many players'
/// worth of lines.
const SAMPLED_PLAYERS: usize = 1_024;
/// A player who loses fewer duels than this to an equal is safe.
const SAFE: f64 = 0.1;

/// A player's chances to score and to miss.
#[derive(Clone, Copy)]
pub struct Shooting {
    skill: f64,
    miss: f64,
    rebound: f64,
    rebound_miss: f64,
}

/// The two ways to be safe. Players who are safe in different ways soon knock each other out.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Seldom misses.
    Sure,
    /// Seldom scores at once, and seldom misses a rebound.
    Rebounder,
}

impl Shooting {
    pub fn of(Player { skill, rebound, .. }: &Player) -> Self {
        Self {
            skill: skill.hit,
            miss: skill.miss,
            rebound: rebound.hit,
            rebound_miss: rebound.miss,
        }
    }

    fn drawn(player: &Player, rng: &mut impl Rng) -> Self {
        let Some(belief) = player.belief else { return Self::of(player) };
        let skill = Sampler::new(belief).draw(rng);
        let miss = 1.0 - skill;
        if belief.covers_rebounds {
            Self { skill, miss, rebound: skill, rebound_miss: miss }
        } else {
            Self { skill, miss, ..Self::of(player) }
        }
    }

    /// The chance of losing a duel to an equal. Block sizes depend on it, so it never changes.
    pub fn exposure(self) -> f64 {
        self.miss * (self.skill + self.miss * self.rebound_miss / (1.0 + self.rebound_miss))
    }

    pub fn style(self) -> Style {
        if self.skill < 0.5 { Style::Rebounder } else { Style::Sure }
    }

    /// The exposure in a ring of safe players of one `style`.
    pub fn exposure_among(self, style: Style) -> f64 {
        let exposure = self.exposure();
        if exposure < SAFE && self.style() != style { 0.5 } else { exposure }
    }

    /// Of two rebounders one defends only after a miss, and must miss twice more to be out.
    fn exposure_as_second(self) -> f64 {
        let sheltered = self.skill + self.rebound_miss * self.rebound_miss;
        if self.exposure() < SAFE { sheltered } else { f64::INFINITY }
    }
}

/// The rough mean and variance of a count.
#[derive(Clone, Copy, Default)]
pub struct Length {
    pub mean: f64,
    variance: f64,
}

impl Length {
    /// Adds `times` a wait of this `mean`.
    fn add_waits(&mut self, mean: f64, times: f64) {
        self.mean += times * mean;
        self.variance += times * mean * mean;
    }

    fn times(self, count: f64) -> Self {
        Self { mean: count * self.mean, variance: count * self.variance }
    }

    fn mixed(samples: impl ExactSizeIterator<Item = Self> + Clone) -> Self {
        let count = samples.len() as f64;
        let mean = samples.clone().map(|each| each.mean).sum::<f64>() / count;
        let spread = |each: Self| each.variance + (each.mean - mean) * (each.mean - mean);
        Self { mean, variance: samples.map(spread).sum::<f64>() / count }
    }

    pub fn deviation(self) -> f64 {
        self.variance.sqrt()
    }

    /// `rare` is the mean of the longest wait that can come about, however seldom. The scale takes
    /// in the mean too, so that it bounds the sum of squares.
    pub fn spread(self, least: usize, rare: f64, tail: Tail) -> Spread {
        let reach = 6.0 * self.deviation();
        let whole = |count: f64| count.clamp(0.0, 1e30) as i128;
        let scale = (self.mean + 2.0 * self.deviation() + 3.0 * rare).min(1e300);
        let spread = match tail.has_variance() {
            true => Spread::upward(least as i128, scale.max(tail.scale)),
            false => Spread::upward(least as i128, scale).infinite_variance(),
        };
        spread.bulk(whole(self.mean / 2.0 - reach), whole(1.2 * self.mean + reach))
    }
}

#[derive(Clone, Copy)]
pub struct Outlook {
    pub duels: Length,
    pub shots: Length,
}

impl Outlook {
    pub fn of(field: &Field, lineup: &Lineup) -> Self {
        let players = &field.listed;
        if field.unlisted() > 0 {
            let pair = Self::of_line(&[Shooting::of(&players[0]); 2]);
            let exits = (field.size - 1) as f64;
            return Self { duels: pair.duels.times(exits), shots: pair.shots.times(exits) };
        }
        let is_fixed = lineup.shuffled.is_empty() && !field.is_uncertain();
        let count = if is_fixed { 1 } else { (SAMPLED_PLAYERS / field.size).clamp(4, 64) };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let sample = |_| {
            let drawn = lineup.line.iter().map(|&at| Shooting::drawn(&players[at], &mut rng));
            let mut line = Vec::from_iter(drawn);
            for (index, &seat) in lineup.shuffled.iter().enumerate() {
                line.swap(seat, lineup.shuffled[rng.next_u32() as usize % (index + 1)]);
            }
            Self::of_line(&line)
        };
        let samples = Vec::from_iter((0..count).map(sample));
        Self {
            duels: Length::mixed(samples.iter().map(|each| each.duels)),
            shots: Length::mixed(samples.iter().map(|each| each.shots)),
        }
    }

    fn of_line(line: &[Shooting]) -> Self {
        let [sure, rebounding] = [Style::Sure, Style::Rebounder].map(|style| duels(line, style));
        let duels = if sure.mean < rebounding.mean { rebounding } else { sure };
        let mut shots = Length { mean: 1.5 * duels.mean, variance: 2.25 * duels.variance };
        for pair in line.windows(2).filter(|pair| pair[0].miss * pair[1].miss > 0.0) {
            // How often both miss before one is out, and the shots that then follow.
            let times = 4.0 * pair[0].miss * pair[1].miss / (pair[0].miss + pair[1].miss);
            let wait = (2.0 / (pair[0].rebound + pair[1].rebound)).min(1e100);
            shots.add_waits(wait, times);
            shots.variance += times * wait * wait;
        }
        Self { duels, shots }
    }
}

/// The duels in a game if the safest players of one `style` outlast the rest.
fn duels(line: &[Shooting], style: Style) -> Length {
    let mut ranked = line.to_vec();
    ranked.sort_by(|a, b| a.exposure_among(style).total_cmp(&b.exposure_among(style)));
    let mut length = Length::default();
    let mut exposure = ranked[0].exposure_among(style);
    for (ahead, player) in ranked.iter().enumerate().skip(1) {
        exposure += player.exposure_among(style);
        let is_last_ring = ahead == 1 && style == Style::Rebounder;
        let exits = if is_last_ring { exposure.min(last_rebounders(&ranked)) } else { exposure };
        length.add_waits(((ahead + 1) as f64 / exits).min(1e150), 1.0);
    }
    length
}

/// The least chance of an exit in a lap of two rebounders. `ranked` has the safest first.
fn last_rebounders(ranked: &[Shooting]) -> f64 {
    let with_best_partner = |(index, second): (usize, &Shooting)| {
        let first = ranked[usize::from(index == 0)];
        first.exposure_among(Style::Rebounder) + second.exposure_as_second()
    };
    ranked.iter().enumerate().map(with_best_partner).fold(f64::INFINITY, f64::min)
}
