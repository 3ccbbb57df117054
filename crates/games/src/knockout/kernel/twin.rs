//! What the kernels compute, a lane at a time. Their counts must equal these bit for bit.

use std::collections::VecDeque;

use oddsworks_core::contract::Scores;
use oddsworks_core::simd::Stream;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::knockout::belief::Sampler;
use crate::knockout::{Knockout, Player};

/// Eight generators whose outputs lie side by side.
struct Words([Xoshiro256PlusPlus; 8]);

impl Words {
    fn new(stream: Stream, first_lane: u64) -> Self {
        Self(std::array::from_fn(|lane| stream.lane(first_lane + lane as u64)))
    }

    fn next<T: bytemuck::Pod>(&mut self) -> T {
        bytemuck::cast(self.0.each_mut().map(Rng::next_u64))
    }
}

#[derive(Clone, Copy)]
struct Entrant {
    player: usize,
    skill: f64,
    rebound: f64,
    rebound_miss: f64,
}

#[derive(Default)]
struct Game {
    line: VecDeque<Entrant>,
    after_miss: bool,
    duels: i128,
    shots: i128,
}

pub struct Gym<'a> {
    rules: &'a Knockout,
    games: [Option<Game>; 64],
    /// By player, skills that are drawn but not yet used.
    stocks: Vec<Vec<f64>>,
    main: Words,
    tie_breaker: Xoshiro256PlusPlus,
    side: Words,
    low_bits: Xoshiro256PlusPlus,
}

impl Gym<'_> {
    pub fn play(rules: &Knockout, stream: Stream, mut trials: usize, scores: &mut Scores) {
        let mut gym = Gym {
            rules,
            games: std::array::from_fn(|_| None),
            stocks: vec![Vec::new(); rules.field.size],
            main: Words::new(stream, Stream::MAIN_LANES),
            tie_breaker: stream.scalar(),
            side: Words::new(stream, Stream::SIDE_LANES),
            low_bits: stream.lane(Stream::SIDE_SCALAR_LANE),
        };
        while trials > 0 || gym.games.iter().any(Option::is_some) {
            trials -= gym.start_games(trials);
            (0..rules.stretch()).for_each(|_| gym.duel(scores));
        }
    }

    /// The last idle lanes start first.
    fn start_games(&mut self, most: usize) -> usize {
        let seats = &self.rules.lineup.shuffled;
        let mut lanes = Vec::from_iter((0..64).filter(|&lane| self.games[lane].is_none()));
        let all_at_once = self.rules.has_short_lines() && most > 0 && !lanes.is_empty();
        let picks = 1..if all_at_once { seats.len() } else { 0 };
        let bytes = Vec::from_iter(picks.map(|_| self.main.next::<[u8; 64]>()));
        let ranks = |lane: usize| ranks(bytes.iter().map(|bytes| bytes[lane]));
        lanes.retain(|&lane| ranks(lane).is_some());
        lanes.drain(..lanes.len().saturating_sub(most));
        for &lane in &lanes {
            let listed = self.listed_line();
            let mut line = listed.clone();
            if all_at_once {
                for (&seat, rank) in seats.iter().zip(ranks(lane).unwrap()) {
                    line[seat] = listed[seats[rank]];
                }
            } else {
                while !self.shuffle(&mut line) {}
            }
            self.games[lane] = Some(Game { line, ..Game::default() });
        }
        lanes.len()
    }

    fn listed_line(&mut self) -> VecDeque<Entrant> {
        let rules = self.rules;
        let players = Vec::from_iter(rules.field.iter());
        let entrant = |&player: &usize| {
            let Player { skill, rebound, belief, .. } = players[player];
            let certain = Entrant {
                player,
                skill: skill.hit,
                rebound: rebound.hit,
                rebound_miss: rebound.miss,
            };
            let Some(belief) = *belief else { return certain };
            let skill = self.draw(player, Sampler::new(belief));
            if belief.covers_rebounds {
                Entrant { player, skill, rebound: skill, rebound_miss: 1.0 - skill }
            } else {
                Entrant { skill, ..certain }
            }
        };
        rules.lineup.line.iter().map(entrant).collect()
    }

    fn draw(&mut self, player: usize, sampler: Sampler) -> f64 {
        while self.stocks[player].is_empty() {
            for _ in 0..8 {
                let [first, second]: [[u64; 8]; 2] = std::array::from_fn(|_| self.main.next());
                let candidates = (0..8).map(|lane| sampler.candidate(first[lane], second[lane]));
                self.stocks[player].extend(candidates.flatten());
            }
        }
        self.stocks[player].pop().unwrap()
    }

    fn shuffle(&mut self, line: &mut VecDeque<Entrant>) -> bool {
        let seats = &self.rules.lineup.shuffled;
        let words = Vec::from_iter(seats.chunks(16).map(|_| self.main.next::<[u32; 16]>()));
        (0..seats.len()).all(|index| {
            let pick = pick(words.as_flattened()[index].into(), 1 << 32, index + 1);
            pick.inspect(|&pick| line.swap(seats[index], seats[pick])).is_some()
        })
    }

    fn decide(&mut self, chance: impl Fn(&Game) -> f64) -> [bool; 64] {
        let bytes: [u8; 64] = self.main.next();
        std::array::from_fn(|lane| {
            let Some(game) = &self.games[lane] else { return false };
            let first_byte = (chance(game) * 256.0) as u8;
            if bytes[lane] != first_byte {
                return bytes[lane] < first_byte;
            }
            let uniform = (self.tie_breaker.next_u64() >> 11) as f64 / 2f64.powi(53);
            uniform < chance(game) * 256.0 - f64::from(first_byte)
        })
    }

    fn duel(&mut self, scores: &mut Scores) {
        let rules = self.rules;
        let upsets = self.decide(|Game { line, .. }| {
            let attacker_scores = line[0].rebound_miss * line[1].rebound;
            attacker_scores / (line[0].rebound + attacker_scores)
        });
        let mut openings = [false; 64];
        let mut replies = [false; 64];
        if rules.has_rebounds {
            openings = self.decide(
                |Game { line, after_miss, .. }| {
                    if *after_miss { line[0].rebound } else { line[0].skill }
                },
            );
            replies = self.decide(|game| game.line[1].skill);
        }
        let round_bits: [[u32; 16]; 4] = std::array::from_fn(|_| self.side.next());

        for lane in 0..64 {
            let Some(game) = &mut self.games[lane] else { continue };
            let is_out = !openings[lane] && (replies[lane] || upsets[lane]);
            let in_rounds = !openings[lane] && !replies[lane];
            game.duels += 1;
            if rules.has_rebounds {
                game.shots += if openings[lane] { 1 } else { 2 };
                game.after_miss = in_rounds && !is_out;
            }
            if in_rounds {
                let rate = |seat: usize| -libm::log1p(-game.line[seat].rebound);
                let bits = round_bits.as_flattened()[lane];
                let rounds = missed_rounds(bits, rate(0) + rate(1), &mut self.low_bits);
                game.shots += 2 * rounds + if is_out { 2 } else { 1 };
            }
            let size = rules.field.size;
            if is_out {
                scores.hit(rules.place, game.line[0].player * size + game.line.len() - 1);
                game.line.pop_front();
            }
            game.line.rotate_left(1);
            if game.line.len() == 1 {
                scores.hit(rules.win, game.line[0].player);
                scores.hit(rules.place, game.line[0].player * size);
                scores.add_value(rules.duels, 0, game.duels, 1);
                scores.add_value(rules.shots, 0, game.shots, 1);
                self.games[lane] = None;
            }
        }
    }
}

/// One of `choices`, from a number below `range`, unless that would favour some.
fn pick(number: u64, range: u64, choices: usize) -> Option<usize> {
    let product = number * choices as u64;
    (product % range >= range % choices as u64).then_some((product / range) as usize)
}

fn ranks(bytes: impl Iterator<Item = u8>) -> Option<Vec<usize>> {
    let mut ranks = vec![0];
    for byte in bytes {
        let pick = pick(byte.into(), 256, ranks.len() + 1)?;
        ranks.iter_mut().filter(|rank| **rank >= pick).for_each(|rank| *rank += 1);
        ranks.push(pick);
    }
    Some(ranks)
}

/// Low bits are drawn only where a single-precision logarithm leaves the count in doubt.
fn missed_rounds(bits: u32, rate: f64, low_bits: &mut impl Rng) -> i128 {
    let (mantissa, exponent) = match libm::frexpf((bits >> 1) as f32) {
        (half, exponent) if half < std::f32::consts::FRAC_1_SQRT_2 => (2.0 * half, exponent - 1),
        split => split,
    };
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = (ratio * ratio * 0.4 + 2.0 / 3.0) * (ratio * ratio) + 2.0;
    let scale = (1.0 / rate).min(1e6) as f32;
    let rough = ((exponent - 31) as f32 * -std::f32::consts::LN_2 - ratio * series) * scale;
    let from_middle = (rough - 0.5 - (rough - 0.5).round_ties_even()).abs();
    let is_sure = from_middle + (scale + 1.0) * 2e-5 < 0.5 && rough < 60.0 && bits >> 1 > 1 << 18;
    let low_bits = if is_sure { 0 } else { low_bits.next_u64() >> 32 };
    let uniform = (u64::from(bits) << 32 | low_bits) as f64 / 2f64.powi(64);
    (-libm::log(uniform) / rate).min(2f64.powi(42)) as i128
}
