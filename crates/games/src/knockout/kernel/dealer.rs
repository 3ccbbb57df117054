//! Starts games whose lines fit in a lane. Orders and uncertain skills are drawn for all 64 lanes
//! at once, and those of the lanes that are busy go unused.

use fearless_simd::{mask8x64, prelude::*, u16x32};
use oddsworks_core::simd::{
    Lanes, Stream, lanes_of, look_up_each, part, parts, set_part, vectorized,
};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::history::{Row, bytes_of};
use super::lines::Lines;
use super::shooters::Shooters;
use super::shuffle::Shuffle;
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
