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

use oddsworks_core::contract::{Kernel, Scores};
use oddsworks_core::engine::Blocks;
use oddsworks_core::simd::{Generator, Stream};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::knockout::sensitivity::{PILOT_GAMES, SCORE_STEPS};
use crate::knockout::{Knockout, Player};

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
    /// By whether the defender has missed already, by defender, and by attacker.
    duels: Vec<Duel>,
    /// The line goes round and round in here, and a byte's wrapping keeps it inside.
    ring: [u8; 256],
    scores: [f64; 256],
    drawn: Vec<u8>,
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
        let by_defender = |has_missed| {
            players()
                .flat_map(move |it| players().map(move |other| Duel::new(it, has_missed, other)))
        };
        let duels = [false, true].into_iter().flat_map(by_defender).collect();
        Self { game, duels, ring: [0; 256], scores: [0.0; 256], drawn: Vec::new() }
    }

    /// Gives the winner, and leaves each player's score in `scores`. No branch depends on a duel.
    #[inline]
    fn play(&mut self, rng: &mut Xoshiro256PlusPlus) -> usize {
        let (lineup, size) = (&self.game.lineup, self.game.field.size);
        self.ring.iter_mut().zip(&lineup.line).for_each(|(seat, &player)| *seat = player as u8);
        if !lineup.shuffled.is_empty() {
            self.drawn.clear();
            self.drawn.extend(lineup.shuffled.iter().map(|&seat| self.ring[seat]));
            self.drawn.shuffle(rng);
            lineup.shuffled.iter().zip(&self.drawn).for_each(|(&at, &it)| self.ring[at] = it);
        }
        self.scores[..size].fill(0.0);
        let (mut front, mut back, mut missed) = (0u8, size as u8, 0);
        while front.wrapping_add(1) != back {
            let [defender, attacker] =
                [front, front.wrapping_add(1)].map(|at| self.ring[usize::from(at)]);
            let duel = &self.duels[(missed + usize::from(defender)) * size + usize::from(attacker)];
            let word = rng.next_u64();
            let [is_later, falls] = duel.thresholds.map(|threshold| word >= threshold);
            let [ours, theirs] = duel.scores[usize::from(is_later) + usize::from(falls)];
            self.scores[usize::from(defender)] += ours;
            self.scores[usize::from(attacker)] += theirs;
            self.ring[usize::from(back)] =
                std::hint::select_unpredictable(falls, attacker, defender);
            (front, back) = (front.wrapping_add(1 + u8::from(falls)), back.wrapping_add(1));
            missed = std::hint::select_unpredictable(is_later != falls, size, 0);
        }
        self.ring[usize::from(front)].into()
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
    let (mut table, size) = (Table::new(game), game.field.size);
    let (mut wins, mut rng) = (vec![0; size], Stream { key: [5, 6, 7, 8], block: 0 }.scalar());
    (0..PILOT_GAMES).for_each(|_| wins[table.play(&mut rng)] += 1);

    // By winner and player, the sum of the scores and of their squares.
    let mut sums = vec![[0i128; 2]; size * size];
    for block in blocks {
        let mut rng = block.stream.scalar();
        for _ in 0..block.trials {
            let winner = table.play(&mut rng);
            for ([sum, squares], score) in
                sums[winner * size..][..size].iter_mut().zip(&table.scores)
            {
                let score = i128::from((score * SCORE_STEPS + 0.5f64.copysign(*score)) as i64);
                *sum += score;
                *squares += score * score;
            }
        }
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
