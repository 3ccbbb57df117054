//! Pairs of players as small integers, which index the tables of a duel.

use std::ops::{Add, BitAnd, BitOr, Shl, Shr, Sub};

/// A pair of players is coded as `defender << pair_shift | attacker`.
pub fn pair_shift(players: usize) -> u32 {
    players.next_power_of_two().max(4).ilog2()
}

/// An integer wide enough for a pair of players. The narrower, the fewer vectors hold 64 lanes.
pub trait Code:
    Copy
    + Ord
    + From<u8>
    + Into<u32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const MOST_PLAYERS: usize;
    /// The length of a table that codes index, so that none needs a bounds check.
    const SPAN: usize = Self::MOST_PLAYERS * Self::MOST_PLAYERS;

    fn of(number: usize) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize % Self::SPAN
    }
}

macro_rules! code {
    ($integer:ty, $most_players:expr) => {
        impl Code for $integer {
            const MOST_PLAYERS: usize = $most_players;

            #[inline(always)]
            fn of(number: usize) -> Self {
                number as Self
            }
        }
    };
}

code!(u8, 16);
code!(u16, 256);
code!(u32, 1024);

/// On its own, where it has every register and compiles to three instructions a lane.
#[inline(never)]
pub fn gather<T: Copy, C: Code>(table: &[T], codes: &[C; 64], found: &mut [T; 64]) {
    let table = &table[..C::SPAN];
    for (found, codes) in found.as_chunks_mut::<16>().0.iter_mut().zip(codes.as_chunks::<16>().0) {
        for (found, code) in found.iter_mut().zip(codes) {
            *found = table[code.index()];
        }
    }
}
