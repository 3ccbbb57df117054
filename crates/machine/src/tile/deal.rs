//! Deals cards by Fisher and Yates's shuffle, only as far as some trial needs them.
//!
//! ```text
//! for each new card k: draw its swap, from k to the size of the deck
//! its position = its swap; for each earlier card, last first: if that has the same swap, go there
//! ```
//!
//! That finds a position with no list to move cards in. Many cards at once are swapped lane by lane.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Work;
use super::arithmetic::pick;
use super::draws::Draws;
use super::folds::{in_hand, put, take};
use super::masks::Extremes;
use super::memory::{Line, Memory, each, for_lines};
use super::picks;
use crate::buffer::Buffer;
use crate::code::{DECK_CARDS, DECK_DEALT, DECK_SIZE, Register};
use crate::dice::Lane;

/// What it costs to swap two cards in each lane of a line, in selects of a vector.
const COST_OF_A_SWAP: usize = 100;
/// Past this card, twice as many are dealt as are asked for. It is part of the stream.
const MAX_ONE_AT_A_TIME: i64 = 80;

/// The deck has room for so many `cards`.
#[inline(always)]
pub fn deal<S: Simd, T: Lane>(
    draws: &mut Draws<S>,
    memory: &mut Memory<S>,
    work: Work,
    cards: usize,
) {
    let (deck, simd, shared) = (work.out(), memory.simd, memory.shared());
    let (dealt, size) = (shared.row(deck, DECK_DEALT), shared.row(deck, DECK_SIZE));
    let (wanted, mut extremes, mut sizes) =
        (shared.row(work.arg(0), 0), Extremes::<S, T>::new(simd), Extremes::<S, T>::new(simd));
    for_lines!(line in shared {
        for part in 0..size_of::<T>() {
            let (wanted, dealt) = (wanted.vector::<S, T>(simd, line, part), dealt.vector::<S, T>(simd, line, part));
            extremes.add(wanted.simd_gt(dealt), dealt, wanted);
        }
    });
    let [fewest, mut most] = extremes.get();
    if fewest > most {
        return;
    } else if fewest > 0 && most > MAX_ONE_AT_A_TIME {
        for_lines!(line in shared {
            for part in 0..size_of::<T>() {
                let size = size.vector::<S, T>(simd, line, part);
                sizes.add(wanted.vector::<S, T>(simd, line, part).simd_gt(T::default()), size, size);
            }
        });
        most = sizes.get()[1].min(2 * most);
    }
    let new = fewest as usize..most as usize;
    let mut random = draws.random;

    // Every lane that has come this far gets them, so that the next trial to ask finds its card dealt.
    for card in new.clone() {
        let (swaps, before) = (shared.row(deck, DECK_CARDS + cards + card), T::wrap(card as i64));
        for_lines!(line in shared {
            let (old, size, dealt) =
                (swaps.get::<T>(line), size.get::<T>(line), dealt.get::<T>(line));
            let left = each!(lane => Ord::max(size[lane], before).plus(T::wrap(-(card as i64))));
            let picks = picks::narrow::<S, T>(&mut random, left);
            swaps.set::<T>(
                line,
                each!(lane => {
                    let swap = picks[lane].plus(before).plus(T::wrap(1));
                    pick(dealt[lane] > before, old[lane], swap)
                }),
            );
        });
    }
    draws.random = random;
    let (first, last) = (T::wrap(new.start as i64), T::wrap(new.end as i64));
    for_lines!(line in shared {
        let old = dealt.get::<T>(line);
        dealt.set::<T>(line, each!(lane => pick(old[lane] >= first, Ord::max(old[lane], last), old[lane])));
    });

    let selects = new.len() * (new.start + new.end) / 2 * size_of::<T>() * 64 / S::u8s::LEN;
    match selects <= COST_OF_A_SWAP * new.end {
        true => trace_back::<S, T>(memory, deck, cards, new),
        false => swap_by_lanes::<S, T>(memory, deck, cards, new.end),
    }
}

#[inline(always)]
fn trace_back<S: Simd, T: Lane>(
    memory: &mut Memory<S>,
    deck: Register,
    cards: usize,
    new: Range<usize>,
) {
    let (simd, memory, swaps) = (memory.simd, memory.shared(), DECK_CARDS + cards);
    for first in (0..memory.lines * size_of::<T>()).step_by(in_hand::<S>()) {
        for card in new.clone() {
            let mut positions = take::<S, T>(simd, memory.row(deck, swaps + card), first);
            for earlier in (0..card).rev() {
                let there = T::Vector::<S>::splat(simd, T::wrap(earlier as i64 + 1));
                let swaps = take::<S, T>(simd, memory.row(deck, swaps + earlier), first);
                for held in 0..in_hand::<S>() {
                    positions[held] =
                        positions[held].simd_eq(swaps[held]).select(there, positions[held]);
                }
            }
            put::<S, T>(memory, memory.row(deck, DECK_CARDS + card), first, positions);
        }
    }
}

/// Finds the positions of the first so many cards that are `dealt`.
#[inline(always)]
fn swap_by_lanes<S: Simd, T: Lane>(
    memory: &mut Memory<S>,
    deck: Register,
    cards: usize,
    dealt: usize,
) {
    // No deck is this large, and a remainder by it stands in for checks of bounds.
    const ROOM: usize = 1_024;
    let (memory, mut room) = (memory.shared(), Buffer::<T>::new(64 * ROOM));
    let order: &mut [Line<T>; ROOM] = room.as_chunks_mut().0.first_chunk_mut().expect("room");
    for_lines!(line in memory {
        let size = memory.row(deck, DECK_SIZE).get::<T>(line).into_iter().max().unwrap_or_default();
        for (position, lanes) in order.iter_mut().enumerate().take(size.widen() as usize + 1) {
            *lanes = [T::wrap(position as i64); 64];
        }
        for card in 0..dealt {
            let swaps = memory.row(deck, DECK_CARDS + cards + card).get::<T>(line);
            let (own, mut positions) = (order[(card + 1) % ROOM], [T::default(); 64]);
            for lane in 0..64 {
                positions[lane] = std::mem::replace(&mut order[swaps[lane].widen() as usize % ROOM][lane], own[lane]);
            }
            memory.row(deck, DECK_CARDS + card).set(line, positions);
        }
    });
}
