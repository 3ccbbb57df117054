//! What the kernels compute, a duel at a time and in doubles. Their counts must equal these.

use std::collections::VecDeque;

use oddsworks_core::contract::Scores;
use oddsworks_core::simd::{Stream, zipped_lane};
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::dealer::MAX_OUTCOMES;
use super::long_lines::{FINALISTS, GAMES};
use super::skills::{self, Laws};
use crate::knockout::{Knockout, Player};

/// Eight generators whose outputs lie side by side.
struct Source {
    generators: [Xoshiro256PlusPlus; 8],
    further_bits: SplitMix64,
}

impl Source {
    fn new(stream: Stream, first_lane: u64, position: u64) -> Self {
        let before = position.wrapping_sub(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self {
            generators: std::array::from_fn(|lane| stream.lane(first_lane + lane as u64)),
            further_bits: SplitMix64::seed_from_u64(before),
        }
    }

    fn draw<T: bytemuck::Pod>(&mut self, count: usize) -> Vec<T> {
        let words = 0..(count * size_of::<T>()).div_ceil(64);
        let words = Vec::from_iter(words.map(|_| self.generators.each_mut().map(Rng::next_u64)));
        bytemuck::cast_slice(&words)[..count].to_vec()
    }

    fn uniforms(&mut self) -> Vec<f64> {
        let first_bits = self.draw::<u16>(64).into_iter().map(|bits| u64::from(bits & 0x7fff));
        let bits = first_bits.map(|bits| bits << 38 | self.further_bits.next_u64() >> 26);
        bits.map(|bits| bits as f64 / 2f64.powi(53)).collect()
    }
}

#[derive(Clone, Copy)]
struct Entrant {
    player: usize,
    miss: f64,
    rebound: f64,
}

#[derive(Default)]
struct Game {
    line: VecDeque<Entrant>,
    after_miss: bool,
    duels: i128,
    shots: i128,
}

/// The uniform numbers of 64 duels.
struct Luck {
    outcome: Vec<f64>,
    opening: Option<Vec<f64>>,
    rounds: Vec<f64>,
}

pub struct Gym<'a> {
    rules: &'a Knockout,
    laws: Laws,
    lanes: [Option<Game>; 64],
    /// Games of long lines that are down to their finalists.
    waiting: VecDeque<Game>,
    main: Source,
    side: Source,
    spare: Xoshiro256PlusPlus,
}

impl Gym<'_> {
    pub fn play(rules: &Knockout, stream: Stream, mut trials: usize, scores: &mut Scores) {
        let positions = stream.state(Stream::SIDE_SCALAR_LANE);
        let mut gym = Gym {
            rules,
            laws: Laws::new(&rules.field),
            lanes: std::array::from_fn(|_| None),
            waiting: VecDeque::new(),
            main: Source::new(stream, Stream::MAIN_LANES, positions[0]),
            side: Source::new(stream, Stream::SIDE_LANES, positions[1]),
            spare: stream.scalar(),
        };
        while trials > 0 || gym.lanes.iter().any(Option::is_some) {
            let idle = Vec::from_iter((0..64).filter(|&lane| gym.lanes[lane].is_none()));
            if trials > 0 && idle.len() >= rules.min_idle_lanes() as usize {
                trials -= match rules.has_long_lines() {
                    true => gym.start_long_games(&idle, trials, scores),
                    false => gym.start_short_games(idle, trials),
                };
            }
            for _ in 0..rules.stretch() {
                let luck = gym.luck();
                for (lane, game) in gym.lanes.iter_mut().enumerate() {
                    if let Some(game) = game {
                        game.duel(rules, &luck, zipped_lane(lane), scores);
                    }
                    game.take_if(|game| game.line.len() == 1);
                }
            }
        }
    }

    fn luck(&mut self) -> Luck {
        Luck {
            outcome: self.main.uniforms(),
            opening: self.rules.has_rebounds.then(|| self.main.uniforms()),
            rounds: self.side.uniforms(),
        }
    }

    /// The lines of `count` games as listed, each with skills of its own.
    fn listed_lines(&mut self, count: usize) -> Vec<VecDeque<Entrant>> {
        let players = Vec::from_iter(self.rules.field.iter());
        let entrant = |(player, Player { skill, rebound, .. }): (_, &Player)| Entrant {
            player,
            miss: skill.miss,
            rebound: rebound.hit,
        };
        let mut fields =
            vec![Vec::from_iter(players.iter().copied().enumerate().map(entrant)); count];
        for (player, law) in self.laws.iter() {
            for (field, bits) in fields.iter_mut().zip(self.main.draw(count)) {
                let skill = skills::exact(law.draw(bits, &mut self.spare));
                field[player].miss = 1.0 - skill;
                if players[player].belief.unwrap().covers_rebounds {
                    field[player].rebound = skill;
                }
            }
        }
        let seats = &self.rules.lineup.line;
        fields.iter().map(|field| seats.iter().map(|&player| field[player]).collect()).collect()
    }

    /// The last idle lanes start first.
    fn start_short_games(&mut self, mut lanes: Vec<usize>, unstarted: usize) -> usize {
        let seats = &self.rules.lineup.shuffled;
        let orders = self.orders(seats.len());
        let listed = self.listed_lines(64);
        lanes.retain(|&lane| orders[lane].is_some());
        lanes.drain(..lanes.len().saturating_sub(unstarted));
        for &lane in &lanes {
            let mut line = listed[lane].clone();
            for (&seat, &rank) in seats.iter().zip(orders[lane].iter().flatten()) {
                line[seat] = listed[lane][seats[rank]];
            }
            self.lanes[lane] = Some(Game { line, ..Game::default() });
        }
        lanes.len()
    }

    /// For each lane, the ranks of `count` players, unless its picks were unfair.
    fn orders(&mut self, count: usize) -> Vec<Option<Vec<usize>>> {
        let mut orders = vec![Some(vec![0]); 64];
        let mut first = 2;
        while first <= count {
            let fits = |last: &usize| (first..=*last).product::<usize>() <= MAX_OUTCOMES;
            let last = (first..=count).take_while(fits).last().unwrap();
            let outcomes: usize = (first..=last).product();
            for (order, bits) in orders.iter_mut().zip(self.main.draw::<u16>(64)) {
                *order = order.take().zip(pick(bits.into(), 1 << 16, outcomes)).map(
                    |(mut ranks, picks)| {
                        for choices in first..=last {
                            let pick = picks / (choices + 1..=last).product::<usize>() % choices;
                            ranks
                                .iter_mut()
                                .filter(|rank| **rank >= pick)
                                .for_each(|rank| *rank += 1);
                            ranks.push(pick);
                        }
                        ranks
                    },
                );
            }
            first = last + 1;
        }
        orders
    }

    fn start_long_games(&mut self, idle: &[usize], unstarted: usize, scores: &mut Scores) -> usize {
        let lanes = &idle[idle.len().saturating_sub(unstarted)..];
        for (started, &lane) in lanes.iter().enumerate() {
            if self.waiting.is_empty() {
                self.play_ahead(GAMES.min(unstarted - started), scores);
            }
            self.lanes[lane] = self.waiting.pop_front();
        }
        lanes.len()
    }

    fn play_ahead(&mut self, count: usize, scores: &mut Scores) {
        let seats = &self.rules.lineup.shuffled;
        let lines = self.listed_lines(GAMES);
        let mut bits = self.main.draw::<u32>(count * seats.len()).into_iter();
        let mut games = Vec::new();
        for mut line in lines.into_iter().take(count) {
            for (index, &seat) in seats.iter().enumerate() {
                let mut tries =
                    bits.next().into_iter().chain(std::iter::repeat_with(|| self.spare.next_u32()));
                let pick = tries.find_map(|bits| pick(bits.into(), 1 << 32, index + 1)).unwrap();
                line.swap(seat, seats[pick]);
            }
            games.push(Game { line, ..Game::default() });
        }
        while games.iter().any(|game| game.line.len() > FINALISTS) {
            for game in games.iter_mut().filter(|game| game.line.len() > FINALISTS) {
                let luck = self.luck();
                let (mut seat, end) = (0, (game.line.len() - 1).min(63));
                while seat < end {
                    seat += 1 + usize::from(game.duel(self.rules, &luck, seat, scores));
                }
            }
        }
        self.waiting = games.into();
    }
}

impl Game {
    /// Plays a duel with that `column` of `luck`, and returns whether the defender is out.
    fn duel(&mut self, rules: &Knockout, luck: &Luck, column: usize, scores: &mut Scores) -> bool {
        let (defender, attacker) = (self.line[0], self.line[1]);
        let holds =
            defender.rebound / (defender.rebound + (1.0 - defender.rebound) * attacker.rebound);
        let outcome = luck.outcome[column];
        let (mut is_out, mut in_rounds) = (outcome >= holds, true);
        if let Some(opening) = &luck.opening {
            let miss = if self.after_miss { 1.0 - defender.rebound } else { defender.miss };
            let opening_missed = opening[column] < miss;
            in_rounds = opening_missed && outcome < attacker.miss;
            is_out = opening_missed && !(in_rounds && outcome / attacker.miss < holds);
            self.after_miss = in_rounds && !is_out;
            self.shots += if opening_missed { 2 } else { 1 };
        }
        if in_rounds {
            let rate = -libm::log1p(-defender.rebound) - libm::log1p(-attacker.rebound);
            let rounds = (-libm::log(luck.rounds[column]) / rate).min(2f64.powi(42)) as i128;
            self.shots += 2 * rounds + if is_out { 2 } else { 1 };
        }
        self.duels += 1;

        let size = rules.field.size;
        if is_out {
            scores.hit(rules.place, defender.player * size + self.line.len() - 1);
            self.line.pop_front();
        }
        self.line.rotate_left(1);
        if self.line.len() == 1 {
            scores.hit(rules.win, attacker.player);
            scores.hit(rules.place, attacker.player * size);
            scores.add_value(rules.duels, 0, self.duels, 1);
            scores.add_value(rules.shots, 0, self.shots, 1);
        }
        is_out
    }
}

/// One of `choices`, from a number below `range`, unless that would favour some.
fn pick(number: u64, range: u64, choices: usize) -> Option<usize> {
    let product = number * choices as u64;
    (product % range >= range % choices as u64).then_some((product / range) as usize)
}
