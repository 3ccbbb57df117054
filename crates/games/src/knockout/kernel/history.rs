//! The rows of winners that make up the lines, and how each lane finds its first two players there.
//!
//! A row holds the players' numbers. Where every game has the same chances, byte shuffles look
//! those up. Otherwise the row carries them too, a byte to a plane.
//!
//! Blends pick five neighbouring rows for each lane, then three of those, and then two.

use fearless_simd::prelude::*;
use oddsworks_core::simd::{Lanes, look_up_each, part, zip};

use super::duel::{Duels, Pair, Rough};

/// The planes are the number, the two bytes of the weight, and the two of the chance to miss.
pub type Row<T = Lanes<i8>> = [T; 5];

/// The number of planes that are in use.
pub const fn planes(is_carried: bool, has_rebounds: bool) -> usize {
    match (is_carried, has_rebounds) {
        (false, _) => 1,
        (true, false) => 3,
        (true, true) => 5,
    }
}

/// The planes after the first.
#[inline(always)]
pub fn bytes_of(Rough { weight, miss }: Rough<i16>) -> [u8; 4] {
    [weight as u8, (weight >> 8) as u8, miss as u8, (miss >> 8) as u8]
}

/// Finds the first two players in one part of the lanes.
pub struct Front<'a, S: Simd> {
    /// They begin at the row `near`.
    pub rows: &'a [Row],
    pub near: usize,
    pub attacker_row: S::i8s,
    pub index: usize,
}

impl<S: Simd> Front<'_, S> {
    #[inline(always)]
    pub fn carried<const REBOUNDS: bool>(&self) -> Pair<Row<S::i8s>> {
        let (number, low, high) = (self.plane(0), self.plane(1), self.plane(2));
        let (miss_low, miss_high) =
            if REBOUNDS { (self.plane(3), self.plane(4)) } else { (low, high) };
        Pair {
            defender: [
                number.defender,
                low.defender,
                high.defender,
                miss_low.defender,
                miss_high.defender,
            ],
            attacker: [
                number.attacker,
                low.attacker,
                high.attacker,
                miss_low.attacker,
                miss_high.attacker,
            ],
        }
    }

    #[inline(always)]
    pub fn looked_up<const REBOUNDS: bool>(
        &self,
        tables: &[Lanes<u8>; 4],
        seats: usize,
    ) -> Pair<Row<S::i8s>> {
        let Pair { defender, attacker } = self.plane(0);
        let mut rows = [[defender; 5], [attacker; 5]];
        for row in &mut rows {
            if REBOUNDS {
                [row[1], row[2], row[3], row[4]] = look_up_each::<S, 4>(tables, seats, row[0]);
            } else {
                let weights = tables.first_chunk().expect("four tables");
                [row[1], row[2]] = look_up_each::<S, 2>(weights, seats, row[0]);
            }
        }
        Pair { defender: rows[0], attacker: rows[1] }
    }

    #[inline(always)]
    fn plane(&self, plane: usize) -> Pair<S::i8s> {
        let Self { rows, near, attacker_row, index } = *self;
        let simd = attacker_row.token();
        let (nearest, groups) = rows.split_first_chunk::<5>().expect("five rows");
        let mut five = [attacker_row; 5];
        for (bytes, row) in five.iter_mut().zip(nearest) {
            *bytes = part(simd, &row[plane][..], index);
        }
        let mut shared = five[4];
        let mut last_row = S::i8s::splat(simd, near as i8 + 3);
        for group in groups.as_chunks::<4>().0 {
            let is_farther = attacker_row.simd_gt(last_row);
            five[0] = is_farther.select(shared, five[0]);
            for (bytes, row) in five[1..].iter_mut().zip(group) {
                shared = part(simd, &row[plane][..], index);
                *bytes = is_farther.select(shared, *bytes);
            }
            last_row += 4;
        }
        let [a, b, c, d, e] = five;
        let is_farther = has_bit::<S>(attacker_row, 1);
        let [a, b, c] = [is_farther.select(c, a), is_farther.select(d, b), is_farther.select(e, c)];
        let is_farther = has_bit::<S>(attacker_row, 0);
        Pair { defender: is_farther.select(c, b), attacker: is_farther.select(b, a) }
    }
}

#[inline(always)]
fn has_bit<S: Simd>(bytes: S::i8s, bit: u32) -> S::mask8s {
    (bytes.bitcast::<S::i16s>() << (7 - bit)).bitcast::<S::i8s>().simd_lt(0)
}

/// Joins the planes' bytes into 16-bit numbers.
#[inline(always)]
pub fn duels<S: Simd>(
    defender: Row<S::i8s>,
    attacker: Row<S::i8s>,
    doublings: u32,
) -> [Duels<S>; 2] {
    let (defender, attacker) = (join::<S>(defender), join::<S>(attacker));
    [
        Duels { players: Pair { defender: defender[0], attacker: attacker[0] }, doublings },
        Duels { players: Pair { defender: defender[1], attacker: attacker[1] }, doublings },
    ]
}

#[inline(always)]
fn join<S: Simd>(row: Row<S::i8s>) -> [Rough<S::i16s>; 2] {
    let (weights, misses) = (zip::<S>(row[1], row[2]), zip::<S>(row[3], row[4]));
    [Rough { weight: weights[0], miss: misses[0] }, Rough { weight: weights[1], miss: misses[1] }]
}
