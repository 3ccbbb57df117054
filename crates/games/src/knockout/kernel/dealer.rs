//! Starts games whose lines fit in a lane. Orders and uncertain skills are drawn for all 64 lanes
//! at once, and those of the lanes that are busy go unused.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u16x32};
use oddsworks_core::simd::{
    Lanes, Stream, lanes_of, look_up_each, multiply_high, part, parts, set_part, vectorized,
};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::duel::Shooters;
use super::history::{Row, bytes_of};
use super::lines::Lines;
use super::skills::{self, Laws, Skill};
use super::source::Source;
use crate::knockout::Knockout;

pub struct Dealer<'a> {
    shooters: &'a Shooters,
    /// By player, their seat in the line as listed.
    seats: Vec<usize>,
    /// The line as listed, with the latest skills.
    listed: Vec<Row>,
    /// The same in the latest order. It is empty unless the order is random.
    shuffled: Vec<Row>,
    open_seats: &'a [usize],
    /// The players who are listed in those seats.
    open_players: Lanes<u8>,
    shuffle: Shuffle,
    laws: Laws,
    /// By player, room for the next skills.
    skills: Vec<[Skill; 64]>,
    /// It replaces the few random numbers that are rejected.
    spare: Xoshiro256PlusPlus,
}

impl<'a> Dealer<'a> {
    pub fn new(game: &'a Knockout, shooters: &'a Shooters) -> Self {
        let (line, open_seats) = (&game.lineup.line, &game.lineup.shuffled[..]);
        let row = |&player: &usize| {
            let [a, b, c, d] = bytes_of(shooters.rough(player));
            [player as u8, a, b, c, d].map(|byte| Lanes([byte as i8; 64]))
        };
        let listed = Vec::from_iter(line.iter().map(row));
        let mut seats = vec![0; line.len()];
        line.iter().enumerate().for_each(|(seat, &player)| seats[player] = seat);
        let mut open_players = Lanes([0; 64]);
        for (player, &seat) in open_players.iter_mut().zip(open_seats) {
            *player = line[seat] as u8;
        }
        Self {
            shooters,
            seats,
            shuffled: if open_seats.is_empty() { Vec::new() } else { listed.clone() },
            listed,
            open_seats,
            open_players,
            shuffle: Shuffle::new(open_seats.len()),
            laws: Laws::new(&game.field),
            skills: vec![[0; 64]; if game.field.is_uncertain() { line.len() } else { 0 }],
            spare: Stream::default().scalar(),
        }
    }

    pub fn start_block(&mut self, stream: Stream) {
        self.spare = stream.scalar();
    }

    /// Starts games in at `most` that many `idle` lanes, and returns those.
    #[inline(always)]
    pub fn deal<S: Simd>(
        &mut self,
        source: &mut Source<S>,
        lines: &mut Lines,
        mut idle: u64,
        most: usize,
    ) -> u64 {
        let busy = !idle;
        if !self.shuffled.is_empty() {
            idle &= self.shuffle.draw(source);
        }
        let lanes = at_most(idle, most);
        if !self.laws.is_empty() {
            self.draw_skills(source, lines, busy);
        }
        let mut line = &self.listed;
        if !self.shuffled.is_empty() {
            self.reorder(source.simd(), lines.planes());
            line = &self.shuffled;
        }
        lines.start(mask8x64::from_bitmask(source.simd(), lanes), line);
        lanes
    }

    /// Draws skills for all but the `busy` lanes, and writes them to the starting line.
    #[inline(never)]
    fn draw_skills<S: Simd>(&mut self, source: &mut Source<S>, lines: &mut Lines, busy: u64) {
        let simd = source.simd();
        self.laws.draw(source, &mut self.spare, &mut self.skills);
        let in_play = &mut lines.cast.drawn_skills;
        for lane in lanes_of(busy) {
            for (new, old) in self.skills.iter_mut().zip(&*in_play) {
                new[lane] = old[lane];
            }
        }
        std::mem::swap(in_play, &mut self.skills);
        vectorized!(simd, {
            for (player, skills) in in_play.iter().enumerate() {
                let is_drawn = self.shooters.is_drawn(player);
                if !is_drawn.miss {
                    continue;
                }
                let mut rough = Lanes([0; 64]);
                for (rough, &skill) in rough.iter_mut().zip(skills) {
                    *rough = skills::rough(skill);
                }
                let [first, second]: [u16x32<S>; 2] =
                    [part(simd, &rough[..], 0), part(simd, &rough[..], 1)];
                let low = (first & 0xff).relaxed_narrow(second & 0xff).cast_signed();
                let high = (first >> 8).relaxed_narrow(second >> 8).cast_signed();
                let seat = self.seats[player];
                let is_open =
                    self.shuffled.is_empty() || self.open_seats.binary_search(&seat).is_ok();
                let row = if is_open { &mut self.listed[seat] } else { &mut self.shuffled[seat] };
                if is_drawn.weight {
                    low.store_array(&mut row[1]);
                    high.store_array(&mut row[2]);
                }
                // The chance to miss is the skill with its 15 bits flipped.
                (!low).store_array(&mut row[3]);
                (high ^ i8::MAX).store_array(&mut row[4]);
            }
        })
    }

    /// Fills the open seats of the shuffled line from those of the listed one.
    #[inline(never)]
    fn reorder<S: Simd>(&mut self, simd: S, planes: usize) {
        let count = self.open_seats.len();
        vectorized!(simd, {
            for (&seat, ranks) in self.open_seats.iter().zip(self.shuffle.ranks()) {
                let row = &mut self.shuffled[seat];
                for index in parts::<S>() {
                    let ranks = part(simd, &ranks[..], index);
                    let [players] = look_up_each::<S, 1>(
                        std::array::from_ref(&self.open_players),
                        count,
                        ranks,
                    );
                    set_part(&mut row[0][..], index, players);
                }
            }
            // The chances may differ from lane to lane, so no table can hold them.
            for plane in [1, 3].into_iter().filter(|&plane| plane < planes) {
                for (&seat, ranks) in self.open_seats.iter().zip(self.shuffle.ranks()) {
                    for index in parts::<S>() {
                        let mut countdown: S::i8s = part(simd, &ranks[..], index);
                        let [mut low, mut high] = [countdown; 2];
                        for &listed_seat in self.open_seats {
                            let (row, is_here) = (&self.listed[listed_seat], countdown.simd_eq(0));
                            low = is_here.select(part(simd, &row[plane][..], index), low);
                            high = is_here.select(part(simd, &row[plane + 1][..], index), high);
                            countdown -= 1;
                        }
                        set_part(&mut self.shuffled[seat][plane][..], index, low);
                        set_part(&mut self.shuffled[seat][plane + 1][..], index, high);
                    }
                }
            }
        })
    }
}

/// The last `count` of `lanes`.
#[inline(always)]
pub fn at_most(mut lanes: u64, count: usize) -> u64 {
    while lanes.count_ones() as usize > count {
        lanes &= lanes - 1;
    }
    lanes
}

/// Picks that share their bits have at most this many outcomes, so that few lanes fail the test.
pub const MAX_OUTCOMES: usize = 400;
/// This many ranks stay in registers while the later picks go by.
const GROUP: usize = 4;

/// Shuffles the lines of 64 games at once.
///
/// ```text
/// for k in 1..count:
///     pick, bits = the high and the low half of bits * (k + 1)
///     the k-th rank is pick, and every earlier rank that reaches it moves up one
/// ```
///
/// Several small picks share 16 random bits, and Lemire's test then tells whether they were fair.
/// A lane with an unfair pick starts no game, and waits for the next shuffle.
struct Shuffle {
    runs: Vec<Run>,
    ranks: Vec<Lanes<i8>>,
}

/// Picks that share their bits.
struct Run {
    /// The number of choices of each pick.
    choices: Range<usize>,
    /// The picks are fair if at least this much is left of the bits.
    min_remainder: u16,
}

impl Shuffle {
    fn new(count: usize) -> Self {
        let mut runs = Vec::new();
        let mut next = 2;
        while next <= count {
            let (first, mut outcomes) = (next, 1);
            while next <= count && outcomes * next <= MAX_OUTCOMES {
                outcomes *= next;
                next += 1;
            }
            runs.push(Run { choices: first..next, min_remainder: ((1 << 16) % outcomes) as u16 });
        }
        Self { runs, ranks: vec![Lanes([0; 64]); count] }
    }

    /// The numbers from 0 on, in each lane's order.
    fn ranks(&self) -> &[Lanes<i8>] {
        &self.ranks
    }

    /// Gives every lane a new order, and returns those in which every order was equally likely.
    #[inline(never)]
    fn draw<S: Simd>(&mut self, source: &mut Source<S>) -> u64 {
        vectorized!(source.simd(), shuffle(source, &self.runs, &mut self.ranks))
    }
}

#[inline(always)]
fn shuffle<S: Simd>(source: &mut Source<S>, runs: &[Run], ranks: &mut [Lanes<i8>]) -> u64 {
    let simd = source.simd();
    let mut shortfall = [u16x32::splat(simd, 0); 2];
    ranks[0] = Lanes([0; 64]);
    for (run, bits) in runs.iter().zip(source.draw::<[u16; 64]>(runs.len())) {
        let mut bits: [u16x32<S>; 2] = [part(simd, bits, 0), part(simd, bits, 1)];
        for choices in run.choices.clone() {
            // In view of the compiler, this would turn 16-bit multiplications into 32-bit ones.
            let sides = black_box(u16x32::splat(simd, choices as u16));
            let [low, high] = [multiply_high(bits[0], sides), multiply_high(bits[1], sides)];
            low.cast_signed()
                .saturating_narrow(high.cast_signed())
                .store_array(&mut ranks[choices - 1]);
            bits = [bits[0] * sides, bits[1] * sides];
        }
        let least = u16x32::splat(simd, run.min_remainder);
        shortfall[0] |= least.saturating_sub(bits[0]);
        shortfall[1] |= least.saturating_sub(bits[1]);
    }
    for first in (0..ranks.len()).step_by(GROUP) {
        let size = GROUP.min(ranks.len() - first);
        let (group, later) = ranks[first..].split_at_mut(size);
        for index in parts::<S>() {
            move_up(simd, group, later, index);
        }
    }
    shortfall[0].simd_eq(0).narrow(shortfall[1].simd_eq(0)).to_bitmask()
}

/// Moves a `group` of ranks up for each later pick, in the part with this `index`.
#[inline(always)]
fn move_up<S: Simd>(simd: S, group: &mut [Lanes<i8>], later: &[Lanes<i8>], index: usize) {
    let mut ranks = [S::i8s::splat(simd, 0); GROUP];
    for (newest, pick) in group.iter().take(GROUP).enumerate() {
        ranks[newest] = part(simd, &pick[..], index);
        let below = ranks[newest] - 1;
        for rank in &mut ranks[..newest] {
            // A true lane is -1.
            *rank -= rank.simd_gt(below).to_vector();
        }
    }
    for pick in later {
        let below = part::<S, S::i8s>(simd, &pick[..], index) - 1;
        for rank in &mut ranks {
            *rank -= rank.simd_gt(below).to_vector();
        }
    }
    for (lanes, rank) in group.iter_mut().zip(ranks) {
        set_part(&mut lanes[..], index, rank);
    }
}
