//! Plays a long line down to its last few players, with the lanes across the seats of one game.
//!
//! Who meets whom in a lap is known beforehand, but for one thing: an attacker who scores goes to
//! the back, and does not defend. So every pair of neighbours is judged, and some verdicts go unused:
//!
//! ```text
//! until few enough are left:
//!     judge up to 63 duels, each seat against the next
//!     find the duels that take place, by carries through the bit masks
//!     compress the survivors to the back of the line
//! ```
//!
//! Several games take turns, so that none waits for its own last step.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Lanes, compress, lanes_of, part, parts, set_part, vectorized};

use super::duel::{Doubts, Duels, Entrant, Leads, Pair, Rough, Rulings, Shooters, rows_a_duel};
use super::scorer::{Lap, Scorer};
use super::skills::Skill;
use super::source::{Source, Uniforms};
use crate::knockout::Knockout;

/// The games that take turns.
pub const GAMES: usize = 16;
/// A line gets a lane once it has no more than this many players.
pub const FINALISTS: usize = 16;
/// A step reads one seat more than it has lanes.
const WINDOW: usize = 65;
/// The players that can go to the back before a line is moved to the start of its tape.
const ROOM: usize = 384;

/// The numbers of the players in a line, their weights, and their chances to miss a first shot.
pub type Planes<T> = [T; 3];

pub struct LongLines {
    /// Each plane has a tape for each game, one after the other.
    planes: Planes<Vec<u16>>,
    tape_length: usize,
    players: usize,
    pub games: [Game; GAMES],
    /// By player, then by game. It is empty unless some are uncertain.
    pub drawn_skills: Vec<[Skill; GAMES]>,
}

#[derive(Clone, Copy, Default)]
pub struct Game {
    /// The line is the `left` entries from `head` in each plane.
    head: usize,
    pub left: usize,
    /// Whether the defender missed as the attacker of the last duel.
    pub after_miss: bool,
    /// These two are only counted where they are measured.
    pub duels: u64,
    pub shots: u64,
}

/// Who goes to the back after a step.
#[derive(Clone, Copy, Default)]
struct Survivors {
    head: usize,
    left: usize,
    seats: u64,
}

/// The first players of a line.
#[derive(Clone, Copy)]
pub struct Front<'a> {
    pub players: &'a [u16],
    drawn_skills: &'a [[Skill; GAMES]],
    game: usize,
}

impl Front<'_> {
    #[inline(always)]
    pub fn entrant(self, seat: usize) -> Entrant {
        let player = usize::from(self.players[seat]);
        Entrant {
            player,
            drawn_skill: self.drawn_skills.get(player).map_or(0, |skills| skills[self.game]),
        }
    }

    #[inline(always)]
    pub fn pair(self, seat: usize) -> Pair<Entrant> {
        Pair { defender: self.entrant(seat), attacker: self.entrant(seat + 1) }
    }
}

impl LongLines {
    pub fn new(game: &Knockout) -> Self {
        let players = game.field.size;
        let tape_length = (players + ROOM + WINDOW).next_multiple_of(32);
        Self {
            planes: std::array::from_fn(|_| vec![0; GAMES * tape_length]),
            tape_length,
            players,
            games: [Game::default(); GAMES],
            drawn_skills: vec![[0; GAMES]; if game.field.is_uncertain() { players } else { 0 }],
        }
    }

    /// Starts a game, and returns its line to be filled in, and the drawn skills.
    #[inline(always)]
    pub fn restart(&mut self, game: usize) -> (Planes<&mut [u16]>, &[[Skill; GAMES]]) {
        let (head, left) = (game * self.tape_length, self.players);
        self.games[game] = Game { head, left, ..Game::default() };
        let [players, weights, misses] = &mut self.planes;
        let line = [
            &mut players[head..][..left],
            &mut weights[head..][..left],
            &mut misses[head..][..left],
        ];
        (line, &self.drawn_skills)
    }

    /// The last `FINALISTS` entries of a game's tape, which end with its line.
    #[inline(always)]
    pub fn finalists(&self, game: usize) -> Planes<&[u16; FINALISTS]> {
        let end = self.games[game].head + self.games[game].left;
        let last = |plane: usize| self.planes[plane][..end].last_chunk().expect("a longer start");
        [last(0), last(1), last(2)]
    }

    /// Plays the first `count` games until each has no more than `FINALISTS` players.
    #[inline(never)]
    pub fn shorten<S: Simd, const REBOUNDS: bool>(
        &mut self,
        count: usize,
        source: &mut Source<S>,
        shooters: &Shooters,
        mut scorer: Option<&mut Scorer<S>>,
    ) {
        let simd = source.simd();
        vectorized!(simd, {
            let mut unfinished = (1u64 << count) - 1;
            let mut steps = [Survivors::default(); GAMES];
            while unfinished != 0 {
                let turns = unfinished.count_ones() as usize;
                let uniforms = source.uniforms(turns * rows_a_duel(REBOUNDS));
                for (turn, game) in lanes_of(unfinished).enumerate() {
                    let game = game % GAMES;
                    let row = turn * rows_a_duel(REBOUNDS);
                    steps[turn % GAMES] =
                        self.judge::<S, REBOUNDS>(simd, game, uniforms, row, shooters, &mut scorer);
                    unfinished ^= u64::from(self.games[game].left <= FINALISTS) << game;
                }
                // Some CPUs hold every load back until the places of earlier stores are known, so
                // the stores whose places depend on the duels are kept apart from them.
                let [players, weights, misses] = self.planes.each_mut().map(|plane| &mut plane[..]);
                let mut next = steps[0];
                for turn in 1..=turns {
                    let Survivors { head, left, seats } =
                        std::mem::replace(&mut next, steps[turn % GAMES]);
                    let (players, weights) = (&mut players[head..], &mut weights[head..]);
                    if REBOUNDS {
                        compress(simd, [players, weights, &mut misses[head..]], seats, left);
                    } else {
                        compress(simd, [players, weights], seats, left);
                    }
                }
            }
        })
    }

    #[cold]
    fn rewind(&mut self, game: usize, has_rebounds: bool) {
        let Game { head, left, .. } = self.games[game];
        for plane in &mut self.planes[..2 + usize::from(has_rebounds)] {
            plane.copy_within(head..head + left, game * self.tape_length);
        }
        self.games[game].head = game * self.tape_length;
    }

    /// Plays the next duels of a game, but for moving the survivors.
    #[inline(always)]
    fn judge<S: Simd, const REBOUNDS: bool>(
        &mut self,
        simd: S,
        game: usize,
        uniforms: Uniforms,
        row: usize,
        shooters: &Shooters,
        scorer: &mut Option<&mut Scorer<S>>,
    ) -> Survivors {
        if self.games[game].head + self.games[game].left + WINDOW > (game + 1) * self.tape_length {
            self.rewind(game, REBOUNDS);
        }
        let Game { head, left, after_miss, .. } = self.games[game];
        let judged = (left - 1).min(63);
        let seats = (1 << judged) - 1;

        let weight = window(&self.planes[1][head..]);
        let window =
            Rough { weight, miss: if REBOUNDS { window(&self.planes[2][head..]) } else { weight } };
        let entries = &uniforms.rows[row..row + rows_a_duel(REBOUNDS)];
        let mut rulings = Rulings::NONE;
        let mut in_doubt = 0;
        for index in parts::<S>() {
            if index > 0 && index * S::i8s::LEN >= judged {
                break;
            }
            let first = duels(simd, window, 2 * index, shooters.doublings);
            let second = duels(simd, window, 2 * index + 1, shooters.doublings);
            let leads = Leads::<S, REBOUNDS>::in_order(
                first.leads::<REBOUNDS>(entries, 2 * index),
                second.leads::<REBOUNDS>(entries, 2 * index + 1),
            );
            rulings.add_part::<S>(leads.rulings(), index * S::i8s::LEN);
            in_doubt |= leads.in_doubt().to_bitmask() << (index * S::i8s::LEN);
        }
        if in_doubt & seats != 0 {
            let front = self.front(game);
            let find = move |seat| (front.pair(seat), seat);
            let doubts = Doubts { lanes: in_doubt & seats, shooters, uniforms, row, find: &find };
            let settled = doubts.settle::<REBOUNDS>();
            rulings.holds |= settled.holds;
            rulings.reply_misses |= settled.reply_misses;
            rulings.first_shot_misses |= settled.first_shot_misses;
            rulings.rebound_misses |= settled.rebound_misses;
        }
        let (opening_missed, outs) = if REBOUNDS {
            let missed = missed_openings(rulings, after_miss) & seats;
            (missed, missed & !rulings.holds)
        } else {
            (0, every_other(!rulings.holds & seats))
        };
        if let Some(scorer) = scorer {
            let mut both_miss = Lanes([0; 64]);
            if scorer.counts_shots() {
                for index in 0..64 / S::i16s::LEN {
                    let duels = duels(simd, window, index, shooters.doublings);
                    set_part(&mut both_miss[..], index, duels.both_miss());
                }
            }
            let lap = Lap {
                left,
                duels: seats & !(outs << 1),
                opening_missed,
                reply_missed: opening_missed & rulings.reply_misses,
                outs,
                both_miss,
            };
            self.games[game].duels += u64::from(lap.duels.count_ones());
            self.games[game].shots += scorer.review_lap(&lap, self.front(game));
        }

        // The last attacker stays to defend, unless they scored.
        let last_scored = outs << 1 & !seats;
        let game = &mut self.games[game];
        game.head = head + judged + usize::from(last_scored != 0);
        game.left = left - outs.count_ones() as usize;
        if REBOUNDS {
            game.after_miss = (opening_missed & rulings.holds) >> (judged - 1) == 1;
        }
        Survivors { head, left, seats: seats ^ outs | last_scored }
    }

    #[inline(always)]
    fn front(&self, game: usize) -> Front<'_> {
        Front {
            players: &self.planes[0][self.games[game].head..],
            drawn_skills: &self.drawn_skills,
            game,
        }
    }
}

/// The first, third and so on of each run of set bits.
#[inline(always)]
fn every_other(bits: u64) -> u64 {
    const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    // A borrow runs through just those runs that start on an even bit.
    ((bits << 1 | ODD).wrapping_sub(bits) ^ ODD) & bits
}

/// The seats that defend and miss their opening shot.
///
/// Whether a seat does so is a function of whether the seat before did. Each such function is
/// `x -> (x & slope) ^ offset`, and so is their composition, which a prefix scan finds.
#[inline(always)]
fn missed_openings(rulings: Rulings<u64>, after_miss: bool) -> u64 {
    let after_hit = rulings.first_shot_misses;
    let after_miss_here = rulings.rebound_misses & (rulings.holds << 1 | 1);
    let mut slope = after_hit ^ after_miss_here;
    let mut offset = after_hit ^ (slope & u64::from(after_miss));
    for distance in [1, 2, 4, 8, 16, 32] {
        offset ^= slope & offset << distance;
        slope &= slope << distance;
    }
    offset
}

#[inline(always)]
fn window(plane: &[u16]) -> &[i16; WINDOW] {
    bytemuck::cast_slice(plane).first_chunk().expect("room on the tape")
}

/// The duels of the vector of seats with this `index`.
#[inline(always)]
fn duels<S: Simd>(
    simd: S,
    window: Rough<&[i16; WINDOW]>,
    index: usize,
    doublings: u32,
) -> Duels<S> {
    let Rough { weight, miss } = window;
    let defender = Rough { weight: part(simd, weight, index), miss: part(simd, miss, index) };
    let attacker =
        Rough { weight: part(simd, &weight[1..], index), miss: part(simd, &miss[1..], index) };
    Duels { players: Pair { defender, attacker }, doublings }
}
