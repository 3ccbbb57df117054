//! Writes the starting line of one game of many or uncertain players.
//!
//! ```text
//! copy the line as listed
//! give each uncertain player their next drawn skill
//! Fisher-Yates over the shuffled seats, with 32 bits a pick; after an unfair pick, all over again
//! ```

use fearless_simd::{prelude::*, u32x16};
use oddsworks_core::simd::Generator;

use super::shooters::Shooters;
use super::skills::Skills;
use super::weights::Weights;
use crate::knockout::Knockout;

/// An entry in a line has a player's weight above their number.
pub const WEIGHT_SHIFT: u32 = 16;

#[inline(always)]
fn entry(player: usize, weight: u16) -> u32 {
    u32::from(weight) << WEIGHT_SHIFT | player as u32
}

#[inline(always)]
pub fn player_of(entry: u32) -> usize {
    usize::from(entry as u16)
}

pub struct Dealer {
    weights: Weights,
    listed: Vec<u32>,
    uncertain: Vec<Uncertain>,
    shuffled: Vec<usize>,
    /// Enough for one shuffle.
    bits: Vec<[u32; 16]>,
}

struct Uncertain {
    player: usize,
    seat: usize,
    covers_rebounds: bool,
    skills: Skills,
}

impl Dealer {
    pub fn new(game: &Knockout, shooters: &Shooters) -> Self {
        let weights = Weights::of(game);
        let weight = |player| weights.weigh(shooters.get(0, player).rebound);
        let line = &game.lineup.line;
        let uncertain = |(seat, &player): (usize, &usize)| {
            let belief = game.field.listed.get(player)?.belief?;
            let covers_rebounds = belief.covers_rebounds;
            Some(Uncertain { player, seat, covers_rebounds, skills: Skills::new(belief) })
        };
        Self {
            weights,
            listed: line.iter().map(|&player| entry(player, weight(player))).collect(),
            uncertain: line.iter().enumerate().filter_map(uncertain).collect(),
            shuffled: game.lineup.shuffled.clone(),
            bits: vec![[0; 16]; game.lineup.shuffled.len().div_ceil(16)],
        }
    }

    /// No draw outlives its block.
    pub fn start_block(&mut self) {
        self.uncertain.iter_mut().for_each(|each| each.skills.discard_stock());
    }

    #[inline(always)]
    pub fn deal<S: Simd>(
        &mut self,
        random: &mut Generator<S>,
        lane: usize,
        line: &mut [u32],
        shooters: &mut Shooters,
    ) {
        line.copy_from_slice(&self.listed);
        for each in &mut self.uncertain {
            let skill = each.skills.next(random);
            shooters.set_skill(lane, each.player, skill, each.covers_rebounds);
            if each.covers_rebounds {
                line[each.seat] = entry(each.player, self.weights.weigh(skill));
            }
        }
        let mut is_dealt = self.shuffled.is_empty();
        while !is_dealt {
            for bits in &mut self.bits {
                random.word().bitcast::<u32x16<S>>().store_array(bits);
            }
            let bits = &self.bits.as_flattened()[..self.shuffled.len()];
            is_dealt = if bits.len() == line.len() {
                shuffle(line, |index| index, bits)
            } else {
                shuffle(line, |index| self.shuffled[index], bits)
            };
        }
    }
}

/// Returns whether every pick was fair. If not, it has stopped partway.
#[inline(always)]
fn shuffle(line: &mut [u32], seat: impl Fn(usize) -> usize, bits: &[u32]) -> bool {
    for (index, &bits) in bits.iter().enumerate() {
        let choices = index as u32 + 1;
        let product = u64::from(bits) * u64::from(choices);
        if (product as u32) < choices && (product as u32) < choices.wrapping_neg() % choices {
            return false;
        }
        line.swap(seat(index), seat((product >> 32) as usize));
    }
    true
}
