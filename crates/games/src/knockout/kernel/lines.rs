//! The lines of 64 games, a byte lane each.
//!
//! A duel's winner goes to the back, so a line of `m` players is just the last `m` winners. All
//! lanes append to one history in step, and differ only in how far back they read:
//!
//! ```text
//! each duel:  the attacker is `m - 2` rows back, and the defender one more
//!             judge the duel, and append its winner
//! ```

use fearless_simd::{i8x64, mask8x64, prelude::*};
use oddsworks_core::simd::{
    Lanes, look_up_each, part, parts, set_part, vectorized, zip, zipped_lane,
};

use super::duel::{Doubts, Entrant, Leads, Pair, Shooters, leads_of_chance, rows_a_duel};
use super::history::{Front, Row, bytes_of, duels, planes};
use super::long_lines::{FINALISTS, LongLines};
use super::skills::Skill;
use super::source::Source;
use crate::knockout::Knockout;

/// A table of this many bytes is looked up by shuffles.
pub const MAX_SEATS: usize = 64;
/// The most duels that `play` takes at a time.
pub const MAX_STRETCH: usize = 24;
/// The rows that are appended before the history is moved back.
const ROOM: usize = 2 * MAX_STRETCH;
/// As a number of groups of four seats, this leaves it to be found for each stretch.
const ANY: usize = 0;
const ZEROS: Lanes<i8> = Lanes([0; 64]);

/// A mask is kept as a byte a lane, which is -1 for true.
pub struct Lines {
    /// It grows downward: `newest` is the back of the line.
    history: Vec<Row>,
    newest: usize,
    seats: usize,
    stretch: usize,
    planes: usize,
    has_rebounds: bool,
    /// The planes after the first, by number. Up to four players without rebounds have them by pair.
    tables: [Lanes<u8>; 4],
    /// The players left, less two. It is -1 in a lane without a game.
    attacker_row: Lanes<i8>,
    /// The lanes whose defender missed as the attacker of the last duel.
    after_miss: Lanes<i8>,
    pub last_winners: Lanes<i8>,
    pub cast: Cast,
    /// The duels of the last stretch. It is empty if only wins are measured.
    pub notes: Vec<Note>,
}

/// Who has each number in each lane.
pub struct Cast {
    /// By lane, then by number. It is empty if numbers are simply players.
    players: Vec<[u16; FINALISTS]>,
    /// By number, then by lane. It is empty if no skill is uncertain.
    pub drawn_skills: Vec<[Skill; 64]>,
}

/// One duel in each lane.
#[derive(Clone)]
pub struct Note {
    pub numbers: Pair<Lanes<i8>>,
    /// The players left before it, less two.
    pub attacker_row: Lanes<i8>,
    pub opening_missed: Lanes<i8>,
    pub reply_missed: Lanes<i8>,
    pub is_out: Lanes<i8>,
    /// Its lanes are in the order of `zipped_lane`.
    pub both_miss: Lanes<i16>,
}

impl Cast {
    #[inline(always)]
    pub fn get(&self, lane: usize, number: i8) -> Entrant {
        let number = usize::from(number as u8);
        Entrant {
            player: self.players.get(lane).map_or(number, |players| players[number].into()),
            drawn_skill: self.drawn_skills.get(number).map_or(0, |skills| skills[lane]),
        }
    }

    #[inline(always)]
    pub fn pair(&self, lane: usize, numbers: &Pair<Lanes<i8>>) -> Pair<Entrant> {
        Pair {
            defender: self.get(lane, numbers.defender[lane]),
            attacker: self.get(lane, numbers.attacker[lane]),
        }
    }
}

impl Lines {
    /// No lane has a game at first.
    pub fn new(game: &Knockout, shooters: &Shooters, has_shuffle: bool) -> Self {
        let (seats, stretch) = (game.seats(), game.stretch());
        let differs_by_lane = game.has_long_lines() || game.field.is_uncertain();
        // Without a byte shuffle, a few more blends are quicker than scalar look-ups.
        let is_carried = differs_by_lane || !has_shuffle && seats <= 16;
        let planes = planes(is_carried, game.has_rebounds);
        let is_by_pair = seats <= 4 && !is_carried && !game.has_rebounds;
        let mut tables = [Lanes([0; 64]); 4];
        for index in 0..if is_by_pair { 16 } else { seats } {
            let rough = match is_by_pair {
                true => shooters.rough_pair((index / 4).min(seats - 1), (index % 4).min(seats - 1)),
                false => shooters.rough(index),
            };
            for (table, byte) in tables.iter_mut().zip(bytes_of(rough)) {
                table[index] = byte;
            }
        }
        let cast = Cast {
            players: vec![[0; FINALISTS]; if game.has_long_lines() { 64 } else { 0 }],
            drawn_skills: vec![[0; 64]; if game.field.is_uncertain() { seats } else { 0 }],
        };
        let note = Note {
            numbers: Pair { defender: ZEROS, attacker: ZEROS },
            attacker_row: ZEROS,
            opening_missed: ZEROS,
            reply_missed: ZEROS,
            is_out: ZEROS,
            both_miss: Lanes([0; 64]),
        };
        Self {
            history: vec![[ZEROS; 5]; ROOM + seats + 9],
            newest: ROOM,
            seats,
            stretch,
            planes,
            has_rebounds: game.has_rebounds,
            tables,
            attacker_row: Lanes([-1; 64]),
            after_miss: ZEROS,
            last_winners: ZEROS,
            cast,
            notes: vec![note; if game.is_watched() { stretch } else { 0 }],
        }
    }

    /// The lanes with more than one player left.
    #[inline(always)]
    pub fn playing<S: Simd>(&self, simd: S) -> u64 {
        !i8x64::load_array_ref(simd, &self.attacker_row).simd_lt(0).to_bitmask()
    }

    /// The number of planes that are in use.
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// Starts a game in each of `lanes`. `line` has a row for each seat, from the front.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, lanes: mask8x64<S>, line: &[Row]) {
        let simd = lanes.token();
        let rows = &mut self.history[self.newest..][..line.len()];
        for plane in 0..self.planes {
            for (row, new) in rows.iter_mut().zip(line.iter().rev()) {
                replace(&mut row[plane], lanes, i8x64::load_array_ref(simd, &new[plane]));
            }
        }
        replace(&mut self.attacker_row, lanes, i8x64::splat(simd, line.len() as i8 - 2));
        replace(&mut self.after_miss, lanes, i8x64::splat(simd, 0));
    }

    /// Takes a `game` over from `long_lines`, in a `lane` that `start` has given numbers by seat.
    #[inline(always)]
    pub fn take_over(&mut self, lane: usize, long_lines: &LongLines, game: usize) {
        let ([players, weights, misses], drawn_skills) =
            (long_lines.finalists(game), &long_lines.drawn_skills);
        let rows: &mut [Row; FINALISTS] =
            self.history[self.newest..].first_chunk_mut().expect("a row a seat");
        for (row, weight) in rows.iter_mut().zip(weights.iter().rev()) {
            [row[1][lane], row[2][lane]] = weight.to_le_bytes().map(u8::cast_signed);
        }
        if self.has_rebounds {
            for (row, miss) in rows.iter_mut().zip(misses.iter().rev()) {
                [row[3][lane], row[4][lane]] = miss.to_le_bytes().map(u8::cast_signed);
            }
        }
        self.cast.players[lane] = *players;
        for (skills, &player) in self.cast.drawn_skills.iter_mut().zip(players) {
            skills[lane] = drawn_skills[usize::from(player)][game];
        }
        let game = &long_lines.games[game];
        self.attacker_row[lane] = game.left as i8 - 2;
        self.after_miss[lane] = -i8::from(game.after_miss);
    }

    /// Numbers the seats of `lanes` from the front.
    #[inline(always)]
    pub fn number_seats<S: Simd>(&mut self, lanes: mask8x64<S>) {
        for (number, row) in self.history[self.newest..][..FINALISTS].iter_mut().rev().enumerate() {
            replace(&mut row[0], lanes, i8x64::splat(lanes.token(), number as i8));
        }
    }

    /// Plays a stretch of duels in every lane.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, source: &mut Source<S>, shooters: &Shooters) {
        if self.newest < self.stretch {
            for behind in (0..self.seats).rev() {
                for plane in 0..self.planes {
                    self.history[ROOM + behind][plane] = self.history[self.newest + behind][plane];
                }
            }
            self.newest = ROOM;
        }
        // A duel in a short line is so quick that a loop over its rows would slow it by a third.
        let play = match (self.seats.div_ceil(4), self.planes > 1, self.has_rebounds) {
            (1, false, false) => Self::play_as::<S, 1, false, false>,
            (2, false, false) => Self::play_as::<S, 2, false, false>,
            (_, false, false) => Self::play_as::<S, ANY, false, false>,
            (1 | 2, true, false) => Self::play_as::<S, 2, true, false>,
            (3 | 4, true, false) => Self::play_as::<S, 4, true, false>,
            (_, true, false) => Self::play_as::<S, ANY, true, false>,
            (_, false, true) => Self::play_as::<S, ANY, false, true>,
            (_, true, true) => Self::play_as::<S, ANY, true, true>,
        };
        play(self, source, shooters);
    }

    /// `GROUPS` of four seats hold the line, and the rows have its chances if they are `CARRIED`.
    #[inline(never)]
    fn play_as<S: Simd, const GROUPS: usize, const CARRIED: bool, const REBOUNDS: bool>(
        &mut self,
        source: &mut Source<S>,
        shooters: &Shooters,
    ) {
        let simd = source.simd();
        vectorized!(simd, {
            let uniforms = source.uniforms(self.stretch * rows_a_duel(REBOUNDS));
            let (near, far) =
                if GROUPS == ANY { self.rows_in_reach(simd) } else { (0, 4 * (GROUPS - 1)) };
            let seats = if GROUPS == ANY { self.seats } else { 4 * GROUPS };
            let doublings = shooters.doublings;
            let (history, notes) = (&mut self.history[..], &mut self.notes[..]);
            let mut newest = self.newest;
            for (duel, entries) in uniforms.rows.chunks_exact(rows_a_duel(REBOUNDS)).enumerate() {
                let (earlier, rows) = history.split_at_mut(newest);
                let (back, rows) = (&mut earlier[newest - 1], &rows[near..far + 5]);
                newest -= 1;
                for index in parts::<S>() {
                    let attacker_row: S::i8s = part(simd, &self.attacker_row[..], index);
                    let front = Front::<S> { rows, near, attacker_row, index };
                    let Pair { defender, attacker } = if CARRIED {
                        front.carried::<REBOUNDS>()
                    } else {
                        front.looked_up::<REBOUNDS>(&self.tables, seats)
                    };
                    let second_index = index + parts::<S>().len();
                    let (mut leads, both_miss) = if GROUPS == 1 {
                        // The table of pairs has each duel's chance ready.
                        let codes = (defender[0].bitcast::<S::i16s>() << 2).bitcast::<S::i8s>()
                            | attacker[0];
                        let [a, b, c, d] = look_up_each::<S, 4>(&self.tables, 16, codes);
                        let holds = zip::<S>(a, b);
                        let leads = Leads::<S, REBOUNDS>::unzipped(
                            leads_of_chance::<S>(holds[0], entries, index),
                            leads_of_chance::<S>(holds[1], entries, second_index),
                        );
                        (leads, zip::<S>(c, d))
                    } else {
                        let [first, second] = duels::<S>(defender, attacker, doublings);
                        let leads = Leads::<S, REBOUNDS>::unzipped(
                            first.leads::<REBOUNDS>(entries, index),
                            second.leads::<REBOUNDS>(entries, second_index),
                        );
                        (leads, [first.both_miss(), second.both_miss()])
                    };
                    if let Some(note) = notes.get_mut(duel) {
                        set_part(&mut note.both_miss[..], index, both_miss[0]);
                        set_part(&mut note.both_miss[..], second_index, both_miss[1]);
                    }

                    let playing = attacker_row.simd_gt(-1);
                    let in_doubt = (leads.in_doubt() & playing).to_bitmask();
                    if in_doubt != 0 {
                        let (cast, defender, attacker) = (&self.cast, defender[0], attacker[0]);
                        let find = move |lane: usize| {
                            let whole = index * S::i8s::LEN + lane;
                            let defender = cast.get(whole, defender[lane]);
                            (
                                Pair { defender, attacker: cast.get(whole, attacker[lane]) },
                                zipped_lane(whole),
                            )
                        };
                        let row = duel * rows_a_duel(REBOUNDS);
                        let doubts =
                            Doubts { lanes: in_doubt, shooters, uniforms, row, find: &find };
                        leads.amend(doubts.settle::<REBOUNDS>());
                    }
                    let rulings = leads.rulings();
                    let mut opening_missed = playing;
                    if REBOUNDS {
                        let after_miss =
                            part::<S, S::i8s>(simd, &self.after_miss[..], index).simd_lt(0);
                        opening_missed &=
                            after_miss.select(rulings.rebound_misses, rulings.first_shot_misses);
                        set_part(
                            &mut self.after_miss[..],
                            index,
                            (opening_missed & rulings.holds).to_vector(),
                        );
                    }
                    let is_out = opening_missed & !rulings.holds;
                    set_part(&mut self.attacker_row[..], index, attacker_row + is_out.to_vector());
                    for plane in 0..planes(CARRIED, REBOUNDS) {
                        set_part(
                            &mut back[plane][..],
                            index,
                            is_out.select(attacker[plane], defender[plane]),
                        );
                    }
                    let last_winners: S::i8s = part(simd, &self.last_winners[..], index);
                    set_part(
                        &mut self.last_winners[..],
                        index,
                        is_out.select(attacker[0], last_winners),
                    );

                    if let Some(note) = notes.get_mut(duel) {
                        set_part(&mut note.numbers.defender[..], index, defender[0]);
                        set_part(&mut note.numbers.attacker[..], index, attacker[0]);
                        set_part(&mut note.attacker_row[..], index, attacker_row);
                        set_part(&mut note.is_out[..], index, is_out.to_vector());
                        if REBOUNDS {
                            let reply_missed = opening_missed & rulings.reply_misses;
                            set_part(
                                &mut note.opening_missed[..],
                                index,
                                opening_missed.to_vector(),
                            );
                            set_part(&mut note.reply_missed[..], index, reply_missed.to_vector());
                        }
                    }
                }
            }
            self.newest = newest;
        })
    }

    /// Multiples of four, from the nearest attacker's row to the farthest, in the next stretch.
    #[inline(always)]
    fn rows_in_reach<S: Simd>(&self, simd: S) -> (usize, usize) {
        if self.seats <= 16 {
            return (0, (self.seats - 2) / 4 * 4);
        }
        // An idle lane is the least as a signed byte, and the greatest as an unsigned one.
        let rows = i8x64::load_array_ref(simd, &self.attacker_row);
        let far = rows.reduce_max().max(0) as usize;
        let near = usize::from(rows.cast_unsigned().reduce_min()).min(far);
        (near.saturating_sub(self.stretch - 1) / 4 * 4, far / 4 * 4)
    }
}

#[inline(always)]
fn replace<S: Simd>(bytes: &mut Lanes<i8>, lanes: mask8x64<S>, new: i8x64<S>) {
    lanes.select(new, i8x64::load_array_ref(new.simd, bytes)).store_array(bytes);
}
