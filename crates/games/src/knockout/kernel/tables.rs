//! What lines of up to 64 players look up: by player, and by a pair's code.

use fearless_simd::{mask8x64, prelude::*, u8x64};
use oddsworks_core::simd::look_up;

use super::shooters::{Pair, Shooters};

/// A pair is coded as `defender * seats + attacker`, where `seats` is a power of two.
#[inline(always)]
pub fn split_code(code: usize, seats: usize) -> Pair<usize> {
    Pair { defender: code / seats, attacker: code % seats }
}

/// By player, the first bytes of their chances.
pub struct FirstShots {
    skills: [u8; 256],
    rebounds: [u8; 256],
}

impl FirstShots {
    pub fn new(shooters: &Shooters, players: usize) -> Self {
        let mut tables = Self { skills: [0; 256], rebounds: [0; 256] };
        for player in 0..players {
            tables.skills[player] = shooters.get(0, player).skill_byte;
            tables.rebounds[player] = shooters.get(0, player).rebound_byte;
        }
        tables
    }

    /// For up to `16 * ROWS` players.
    #[inline(always)]
    pub fn look_up<S: Simd, const ROWS: usize>(
        &self,
        Pair { defender, attacker }: Pair<u8x64<S>>,
        after_miss: mask8x64<S>,
    ) -> Pair<u8x64<S>> {
        let rebounds = look_up::<S, ROWS>(&self.rebounds, defender);
        Pair {
            defender: after_miss.select(rebounds, look_up::<S, ROWS>(&self.skills, defender)),
            attacker: look_up::<S, ROWS>(&self.skills, attacker),
        }
    }
}

/// On its own, where it compiles to three instructions a lane and not to a slow vector gather.
#[inline(never)]
pub fn gather<C: Copy + Into<usize>, const CODES: usize>(
    table: &[f32; CODES],
    codes: &[C; 64],
    found: &mut [f32; 64],
) {
    for (found, codes) in found.as_chunks_mut::<16>().0.iter_mut().zip(codes.as_chunks::<16>().0) {
        for (found, &code) in found.iter_mut().zip(codes) {
            *found = table[code.into() % CODES];
        }
    }
}
