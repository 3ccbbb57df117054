//! How each player's chance to win moves with each player's skill, by the score function.
//!
//! A game's score for a player is the derivative of the logarithm of its chance by that skill, and
//! is the sum of its duels' scores. Its mean is 0, so for any constant `c`:
//!
//! ```text
//! derivative of P(the subject wins) = mean of (1 if the subject won, else 0, minus c) * score
//! ```
//!
//! That varies least when `c` is near the subject's chance, which a few games beforehand estimate.
//! A game adds only to its winner's sums, and the rows are put together from those at the end.

use std::hint::select_unpredictable;

use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::{Generator, Stream};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::knockout::sensitivity::{PILOT_GAMES, SCORE_STEPS};
use crate::knockout::{Knockout, Lineup, Player};

/// Each duel waits for the one before, so this many games take turns to keep the CPU busy.
const LINES: usize = 4;

/// The games that measure sensitivities, which are apart from those of the other metrics.
pub struct Scored<'a>(pub &'a Knockout);

/// It ends with the defender's first shot, with a later one of the defender's, or with the attacker's.
struct Duel {
    /// The chances of the first ending and of the first two, in 64 bits.
    thresholds: [u64; 2],
    /// By ending, the scores of the defender and of the attacker.
    scores: [[f64; 2]; 3],
}

struct Table<'a> {
    game: &'a Knockout,
    /// By defender, by attacker, and by whether the defender has missed already.
    duels: Vec<Duel>,
}

/// A game that is being played.
struct Line {
    /// The line goes round and round in here, and a byte's wrapping keeps it inside.
    ring: [u8; 256],
    front: u8,
    back: u8,
    has_missed: bool,
    scores: [f64; 256],
}

impl Duel {
    fn new(defender: &Player, has_missed: bool, attacker: &Player) -> Self {
        let moves = |player: &Player| f64::from(!player.is_rebound_given);
        let (opening, opening_moves) =
            if has_missed { (&defender.rebound, moves(defender)) } else { (&defender.skill, 1.0) };
        let (first, ours, theirs) = (&attacker.skill, &defender.rebound, &attacker.rebound);
        // Once both have missed, the defender scores first with the chance `wins`.
        let ends = (ours.hit + ours.miss * theirs.hit).max(f64::MIN_POSITIVE);
        let (wins, loses) = (ours.hit / ends, ours.miss * theirs.hit / ends);
        let [by_ours, by_theirs] = [
            moves(defender) * theirs.hit / ends / ends,
            -moves(attacker) * wins * ours.miss / ends,
        ];
        let holds = first.miss * wins;
        let holds_by = [first.miss * by_ours, first.miss * by_theirs - wins];

        // Each ending's chance, and its derivatives by the two skills.
        let later = |chance: f64, sign: f64| {
            let [ours, theirs] = holds_by.map(|by| sign * opening.miss * by);
            [opening.miss * chance, ours - opening_moves * chance, theirs]
        };
        let mut endings = [
            [opening.hit, opening_moves, 0.0],
            later(holds, 1.0),
            later(first.hit + first.miss * loses, -1.0),
        ];
        // Endings that lead to the same game are one, which makes the score vary less.
        if !attacker.is_rebound_given {
            endings[0] = std::array::from_fn(|part| endings[0][part] + endings[1][part]);
            endings[1] = [0.0; 3];
        }
        let threshold = |chance: f64| (chance * 2f64.powi(64)) as u64;
        Self {
            thresholds: [endings[0][0], endings[0][0] + endings[1][0]].map(threshold),
            scores: endings.map(|[chance, ours, theirs]| {
                [ours, theirs].map(|by| if chance > 0.0 { by / chance } else { 0.0 })
            }),
        }
    }
}

impl<'a> Table<'a> {
    fn new(game: &'a Knockout) -> Self {
        let players = || game.field.iter();
        let pairs =
            players().flat_map(|defender| players().map(move |attacker| (defender, attacker)));
        let duels =
            pairs.flat_map(|(it, other)| [false, true].map(|missed| Duel::new(it, missed, other)));
        Self { game, duels: duels.collect() }
    }

    /// Plays so many `games`, and tells `end` the winner and the scores of each.
    #[inline(always)]
    fn play(&self, games: usize, mut rng: Xoshiro256PlusPlus, mut end: impl FnMut(usize, &[f64])) {
        let size = self.game.field.size;
        let line =
            |_| Line { ring: [0; 256], front: 0, back: 0, has_missed: false, scores: [0.0; 256] };
        let (mut lines, mut drawn): ([Line; LINES], _) = (std::array::from_fn(line), Vec::new());
        let mut start =
            |line: &mut Line, rng: &mut _| line.start(&self.game.lineup, &mut drawn, rng);
        let mut busy = games.min(LINES);
        lines[..busy].iter_mut().for_each(|line| start(line, &mut rng));
        let mut unstarted = games - busy;
        while busy > 0 {
            for index in (0..busy).rev() {
                let line = &mut lines[index];
                if let Some(winner) = line.duel(&self.duels, size, rng.next_u64()) {
                    end(winner, &line.scores[..size]);
                    if unstarted > 0 {
                        unstarted -= 1;
                        start(line, &mut rng);
                    } else {
                        busy -= 1;
                        lines.swap(index, busy);
                    }
                }
            }
        }
    }
}

impl Line {
    #[inline(always)]
    fn start(&mut self, lineup: &Lineup, drawn: &mut Vec<u8>, rng: &mut Xoshiro256PlusPlus) {
        self.ring.iter_mut().zip(&lineup.line).for_each(|(seat, &player)| *seat = player as u8);
        lineup.shuffle(&mut self.ring, drawn, rng);
        (self.front, self.back, self.has_missed) = (0, lineup.line.len() as u8, false);
        self.scores[..lineup.line.len()].fill(0.0);
    }

    /// Plays one duel with no branch, and gives the winner of the game if it was the last.
    #[inline(always)]
    fn duel(&mut self, duels: &[Duel], size: usize, word: u64) -> Option<usize> {
        let (front, back) = (self.front, self.back);
        let [defender, attacker] =
            [front, front.wrapping_add(1)].map(|at| usize::from(self.ring[usize::from(at)]));
        let duel = &duels[2 * (defender * size + attacker) + usize::from(self.has_missed)];
        let [is_later, falls] = duel.thresholds.map(|threshold| word >= threshold);
        let [ours, theirs] = duel.scores[usize::from(is_later) + usize::from(falls)];
        self.scores[defender] += ours;
        self.scores[attacker] += theirs;
        self.ring[usize::from(back)] = select_unpredictable(falls, attacker, defender) as u8;
        (self.front, self.back) = (front.wrapping_add(1 + u8::from(falls)), back.wrapping_add(1));
        self.has_missed = is_later != falls;
        (self.front == back).then_some(attacker)
    }
}

impl Kernel for Scored<'_> {
    fn play<S: fearless_simd::Simd>(
        &self,
        _: &mut Generator<S>,
        blocks: Blocks,
        scores: &mut Scores,
    ) {
        play(self.0, blocks, scores);
    }
}

#[inline(never)]
fn play(game: &Knockout, blocks: Blocks, scores: &mut Scores) {
    let (table, size) = (Table::new(game), game.field.size);
    let (mut wins, rng) = (vec![0; size], Stream { key: [5, 6, 7, 8], block: 0 }.scalar());
    table.play(PILOT_GAMES as usize, rng, |winner, _| wins[winner] += 1);

    // By winner and player, the sum of the scores and of their squares.
    let mut sums = vec![[0i128; 2]; size * size];
    for block in blocks {
        table.play(block.trials, block.stream.scalar(), |winner, scores| {
            for ([sum, squares], &score) in sums[winner * size..][..size].iter_mut().zip(scores) {
                // Adding this leaves the nearest whole number in the low bits.
                const SHIFT: f64 = (3u64 << 51) as f64;
                let score = (score * SCORE_STEPS + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64;
                *sum += i128::from(score);
                *squares += i128::from(score) * i128::from(score);
            }
        });
    }
    for player in 0..size {
        let [all, all_squares] =
            [0, 1].map(|part| sums[player..].iter().step_by(size).map(|it| it[part]).sum::<i128>());
        for (subject, &wins) in wins.iter().enumerate() {
            let (row, losses) = (subject * size + player, PILOT_GAMES - wins);
            let [won, won_squares] = sums[row];
            let squares = losses * losses * won_squares + wins * wins * (all_squares - won_squares);
            scores.add_sums(game.sensitivity, row, losses * won - wins * (all - won), squares);
        }
    }
}
