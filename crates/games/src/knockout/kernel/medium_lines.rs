//! Lines of up to 64 players: a player fits in a byte, and blends move the lines.
//!
//! ```text
//! each duel:  append the winner to a history of rows that all lanes share
//!             front = the rows `left - 1` and `left - 2` back: blends pick five neighbouring rows
//!                     for each lane, then three of those, then two
//!             byte shuffles look up their weights
//! restart:    write the starting line over the lane's last `players` rows
//! ```

use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32};
use oddsworks_core::simd::{Generator, lanes_of, look_up};

use super::dealer::{Dealer, player_of};
use super::duel::Comparison;
use super::rounds;
use super::shooters::{Pair, Shooters};
use super::tables::{FirstShots, gather, split_code};
use super::weights::Weights;
use super::{Lines, MAX_IN_MEDIUM_LINES as SEATS, at_most};
use crate::knockout::Knockout;

/// The rows that are appended before the history is moved back.
const ROOM: usize = 64;
/// Of 16 bytes, in a table by player.
const ROWS: usize = SEATS / 16;

pub struct MediumLines<S: Simd> {
    shooters: Shooters,
    first_shots: FirstShots,
    weights: Weights,
    /// By player, the two bytes of their weight.
    low_bytes: [u8; 256],
    high_bytes: [u8; 256],
    /// By pair. Only set where shots are measured.
    round_scales: Box<[f32; SEATS * SEATS]>,
    /// Present if lines are shuffled.
    dealer: Option<Dealer>,
    starting_line: Vec<u32>,
    /// It grows downward: `newest` is the back of the line.
    history: Vec<u8x64<S>>,
    newest: usize,
    left: u8x64<S>,
    front: Pair<u8x64<S>>,
}

impl<S: Simd> MediumLines<S> {
    #[inline(always)]
    fn face_off(&mut self) {
        let rows = &self.history[self.newest..];
        let attacker_row = (self.left - 2).cast_signed();
        let mut first_row = (self.starting_line.len() - 2) / 4 * 4;
        let mut five: [u8x64<S>; 5] = *rows[first_row..].first_chunk().expect("spare rows");
        while first_row > 0 {
            let is_nearer = attacker_row.simd_lt(first_row as i8);
            first_row -= 4;
            let nearer = &rows[first_row..first_row + 5];
            for row in 0..5 {
                five[row] = is_nearer.select(nearer[row], five[row]);
            }
        }
        let [a, b, c, d, e] = five;
        let is_first = (attacker_row & 2).simd_eq(0);
        let [a, b, c] = [is_first.select(a, c), is_first.select(b, d), is_first.select(c, e)];
        let is_first = (attacker_row & 1).simd_eq(0);
        self.front = Pair { defender: is_first.select(b, c), attacker: is_first.select(a, b) };
    }

    /// The weights of the first 32 lanes' players, and of the rest.
    #[inline(always)]
    fn weigh(&self, players: u8x64<S>) -> [u16x32<S>; 2] {
        let low = look_up::<S, ROWS>(&self.low_bytes, players);
        let (first, second) = low.interleave(look_up::<S, ROWS>(&self.high_bytes, players));
        [first.bitcast(), second.bitcast()]
    }
}

impl<S: Simd> Lines<S> for MediumLines<S> {
    type Fronts = Pair<u8x64<S>>;

    #[inline(always)]
    fn new(simd: S, game: &Knockout) -> Self {
        let players = game.field.size;
        let shooters = Shooters::new(game);
        let zero = u8x64::splat(simd, 0);
        let weights = Weights::of(game);
        let mut low_bytes = [0; 256];
        let mut high_bytes = [0; 256];
        for player in 0..players {
            let weight = weights.weigh(shooters.get(0, player).rebound);
            [low_bytes[player], high_bytes[player]] = weight.to_le_bytes();
        }
        let mut round_scales = Box::new([0.0; SEATS * SEATS]);
        if game.shots.is_measured() {
            for code in (0..players * SEATS).filter(|code| code % SEATS < players) {
                let pair = shooters.pair(0, split_code(code, SEATS));
                round_scales[code] = rounds::scale(pair.miss_rate());
            }
        }
        Self {
            first_shots: FirstShots::new(&shooters, players),
            weights,
            low_bytes,
            high_bytes,
            round_scales,
            dealer: (!game.lineup.shuffled.is_empty()).then(|| Dealer::new(game, &shooters)),
            shooters,
            starting_line: game.lineup.line.iter().map(|&player| player as u32).collect(),
            history: vec![zero; ROOM + players + 4],
            newest: ROOM,
            left: zero + 1,
            front: Pair { defender: zero, attacker: zero },
        }
    }

    #[inline(always)]
    fn restart(&mut self, random: &mut Generator<S>, most: usize) -> u64 {
        let simd = random.simd;
        let starting = at_most(!self.playing().to_bitmask(), most);
        let lanes = mask8x64::from_bitmask(simd, starting);
        let line = &mut self.starting_line;
        let rows = &mut self.history[self.newest..][..line.len()];
        if let Some(dealer) = &mut self.dealer {
            for lane in lanes_of(starting) {
                dealer.deal(random, lane, line, &mut self.shooters);
                for (row, &entry) in rows.iter_mut().zip(line.iter().rev()) {
                    row[lane] = player_of(entry) as u8;
                }
            }
        } else {
            for (row, &player) in rows.iter_mut().zip(line.iter().rev()) {
                *row = lanes.select(u8x64::splat(simd, player as u8), *row);
            }
        }
        self.left = lanes.select(u8x64::splat(simd, line.len() as u8), self.left);
        self.face_off();
        starting
    }

    #[inline(always)]
    fn playing(&self) -> mask8x64<S> {
        self.left.cast_signed().simd_gt(1)
    }

    #[inline(always)]
    fn shooters(&self) -> &Shooters {
        &self.shooters
    }

    #[inline(always)]
    fn fronts(&self) -> &Self::Fronts {
        &self.front
    }

    #[inline(always)]
    fn pair(fronts: &Self::Fronts, lane: usize) -> Pair<usize> {
        Pair { defender: fronts.defender[lane].into(), attacker: fronts.attacker[lane].into() }
    }

    #[inline(always)]
    fn compare_upsets(&self, bytes: u8x64<S>) -> Comparison<S> {
        let defenders = self.weigh(self.front.defender);
        let attackers = self.weigh(self.front.attacker);
        let first = Pair { defender: defenders[0], attacker: attackers[0] };
        let second = Pair { defender: defenders[1], attacker: attackers[1] };
        self.weights.compare(bytes, [first, second])
    }

    #[inline(always)]
    fn first_shots(&self, after_miss: mask8x64<S>) -> Pair<u8x64<S>> {
        self.first_shots.look_up::<S, ROWS>(self.front, after_miss)
    }

    #[inline(always)]
    fn round_scales(&self, fronts: &Self::Fronts, scales: &mut [f32; 64]) {
        let mut codes = [0; 64];
        for (lane, code) in codes.iter_mut().enumerate() {
            *code =
                u16::from(fronts.defender[lane]) * SEATS as u16 + u16::from(fronts.attacker[lane]);
        }
        gather(&self.round_scales, &codes, scales);
    }

    #[inline(always)]
    fn advance(&mut self, defender_is_out: mask8x64<S>) {
        let players = self.starting_line.len();
        if self.newest == 0 {
            self.history.copy_within(..players, ROOM);
            self.newest = ROOM;
        }
        let playing = self.playing();
        let winner = defender_is_out.select(self.front.attacker, self.front.defender);
        self.history[self.newest - 1] = playing.select(winner, self.history[self.newest]);
        self.newest -= 1;
        // A true lane is -1.
        self.left += (defender_is_out & playing).to_vector().cast_unsigned();
        debug_assert!((self.left - 1).simd_lt(players as u8).all_true());
        self.face_off();
    }

    #[inline(always)]
    fn count_winners(&self, lanes: u64, wins: &mut [u64]) {
        for lane in lanes_of(lanes) {
            debug_assert_eq!(self.left[lane], 1);
            wins[usize::from(self.history[self.newest][lane])] += 1;
        }
    }
}
