//! Hand-written twins of the tabletop games in `programs/`. Each prints the seconds spent, then the mean
//! of each event and output in the program's order, then their standard errors.

use std::collections::VecDeque;
use std::ops::{Add, Mul};
use std::time::Instant;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::{CHUNK, Gen, assorted, laws, parse};

const BOARD: [u8; 100] = [
    38, 2, 3, 14, 5, 6, 7, 8, 31, 10, 11, 12, 13, 14, 15, 6, 17, 18, 19, 20, 42, 22, 23, 24, 25,
    26, 27, 84, 29, 30, 31, 32, 33, 34, 35, 44, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 26, 48, 11,
    50, 67, 52, 53, 54, 55, 53, 57, 58, 59, 60, 61, 19, 63, 60, 65, 66, 67, 68, 69, 70, 91, 72, 73,
    74, 75, 76, 77, 78, 79, 100, 81, 82, 83, 84, 85, 86, 24, 88, 89, 90, 91, 92, 73, 94, 75, 96,
    97, 78, 99, 100,
];

#[inline(always)]
pub fn d(sides: u32, rng: &mut Gen) -> u32 {
    rng.random_range(1..=sides)
}

/// Deals the card at `next`: one step of Fisher-Yates.
#[inline(always)]
pub fn deal(deck: &mut [u8], next: &mut usize, rng: &mut Gen) -> u32 {
    deck.swap(*next, rng.random_range(*next as u32..deck.len() as u32) as usize);
    *next += 1;
    deck[*next - 1].into()
}

fn yahtzee(rng: &mut Gen) -> [u64; 2] {
    let mut counts = [0u32; 7];
    for _ in 0..5 {
        counts[d(6, rng) as usize] += 1;
    }
    for _ in 0..2 {
        let best = (1..=6).max_by_key(|&face| counts[face]).unwrap();
        let kept = counts[best];
        counts = [0; 7];
        counts[best] = kept;
        for _ in kept..5 {
            counts[d(6, rng) as usize] += 1;
        }
    }
    let total: u32 = (0..).zip(counts).map(|(face, count)| face * count).sum();
    [counts.contains(&5).into(), total.into()]
}

fn coupon(seen: &mut [bool], rng: &mut Gen) -> [u64; 1] {
    seen.fill(false);
    let (mut found, mut boxes) = (0, 0);
    while found < seen.len() {
        let kind = rng.random_range(0..seen.len() as u32) as usize;
        found += usize::from(!seen[kind]);
        seen[kind] = true;
        boxes += 1;
    }
    [boxes]
}

fn blackjack(deck: &mut [u8], rng: &mut Gen) -> [u64; 2] {
    let mut next = 0;
    let mut hit = |hand: &mut (u32, bool)| {
        let card = deal(deck, &mut next, rng);
        *hand = (hand.0 + card, hand.1 | (card == 1));
        card
    };
    let best = |(total, ace): (u32, bool)| {
        if ace && total <= 11 { total + 10 } else { total }
    };
    let (mut me, mut dealer) = ((0, false), (0, false));
    hit(&mut me);
    hit(&mut me);
    let stand = if (2..=6).contains(&hit(&mut dealer)) { 12 } else { 17 };
    hit(&mut dealer);
    while best(me) < stand {
        hit(&mut me);
    }
    if me.0 > 21 {
        return [0, 0];
    }
    while best(dealer) < 17 {
        hit(&mut dealer);
    }
    let (mine, theirs) = (best(me), best(dealer));
    [(theirs > 21 || mine > theirs).into(), (mine == theirs).into()]
}

#[derive(Default)]
struct Table {
    deck: Vec<u8>,
    hands: [VecDeque<u8>; 2],
    pot: Vec<u8>,
}

fn war(limit: u64, Table { deck, hands, pot }: &mut Table, rng: &mut Gen) -> [u64; 2] {
    deck.shuffle(rng);
    for (hand, cards) in hands.iter_mut().zip(deck.chunks(26)) {
        hand.clear();
        hand.extend(cards);
    }
    pot.clear();
    let mut turns = 0;
    while !hands[0].is_empty() && !hands[1].is_empty() && turns < limit {
        let (x, y) = (hands[0].pop_front().unwrap(), hands[1].pop_front().unwrap());
        pot.extend([x, y]);
        if x != y {
            pot.shuffle(rng);
            for card in pot.drain(..) {
                hands[usize::from(y > x)].push_back(card);
            }
        }
        turns += 1;
    }
    [(turns < limit).into(), turns]
}

fn poker(deck: &mut [u8], rng: &mut Gen) -> [u64; 1] {
    let (mut counts, mut suits, mut next) = ([0u8; 13], [0u32; 4], 0);
    for _ in 0..7 {
        let card = deal(deck, &mut next, rng);
        counts[card as usize % 13] += 1;
        suits[card as usize / 13] |= 1 << (card % 13);
    }
    let is_straight = |ranks: u32| {
        let m = ranks << 1 | ranks >> 12;
        m & m >> 1 & m >> 2 & m >> 3 & m >> 4 != 0
    };
    let flush = suits.into_iter().find(|suit| suit.count_ones() >= 5);
    let groups = |size| counts.iter().filter(|&&count| count == size).count();
    let (pairs, threes) = (groups(2), groups(3));
    [if flush.is_some_and(is_straight) {
        8
    } else if groups(4) > 0 {
        7
    } else if threes > 0 && threes + pairs > 1 {
        6
    } else if flush.is_some() {
        5
    } else if is_straight(suits.iter().fold(0, |all, suit| all | suit)) {
        4
    } else if threes > 0 {
        3
    } else {
        pairs.min(2) as u64
    }]
}

fn snakes(rng: &mut Gen) -> [u64; 1] {
    let (mut square, mut turns) = (0, 0);
    while square < 100 {
        let target = square + d(6, rng) as usize;
        if target <= 100 {
            square = BOARD[target - 1].into();
        }
        turns += 1;
    }
    [turns]
}

fn monopoly(rng: &mut Gen) -> [u64; 3] {
    let (mut visits, mut square, mut doubles) = ([0u32; 40], 0, 0);
    for _ in 0..100 {
        let (a, b) = (d(6, rng), d(6, rng));
        doubles = if a == b { doubles + 1 } else { 0 };
        square = (square + a + b) % 40;
        if doubles == 3 || square == 30 {
            (square, doubles) = (10, 0);
        } else if matches!(square, 7 | 22 | 36) {
            match d(16, rng) {
                card @ ..=6 => square = [0, 10, 11, 24, 39, 5][card as usize - 1],
                7 => square -= 3,
                _ => {}
            }
        }
        visits[square as usize] += 1;
    }
    [visits[10], visits[24], *visits.iter().max().unwrap()].map(u64::from)
}

fn pig(hold: u32, rng: &mut Gen) -> [u64; 2] {
    let (mut score, mut turns) = ([0; 2], 0);
    while score[0] < 100 && score[1] < 100 {
        let score = &mut score[turns % 2];
        let (mut total, goal) = (0, hold.min(100 - *score));
        while total < goal {
            match d(6, rng) {
                1 => {
                    total = 0;
                    break;
                }
                roll => total += roll,
            }
        }
        *score += total;
        turns += 1;
    }
    [(score[0] >= 100).into(), turns as u64]
}

fn gacha(base: f64, ramp: f64, copies: u32, rng: &mut Gen) -> [u64; 2] {
    let (mut pulls, mut pity, mut got, mut guaranteed) = (0, 0u32, 0, false);
    while got < copies {
        pulls += 1;
        pity += 1;
        if pity >= 90 || rng.random::<f64>() < base + ramp * f64::from(pity.saturating_sub(73)) {
            pity = 0;
            let won = guaranteed || rng.random();
            got += u32::from(won);
            guaranteed = !won;
        }
    }
    [(pulls <= 90).into(), pulls]
}

fn two_against_two(together: bool, rng: &mut Gen) -> [u64; 3] {
    let d = |sides, rng: &mut Gen| d(sides, rng) as i32;
    let (mut knight, mut archer, mut big, mut small, mut rounds) = (60, 40, 70, 55, 0);
    while (knight > 0 || archer > 0) && (big > 0 || small > 0) {
        if knight > 0 && d(20, rng) + 6 >= 11 {
            let target = if big > 0 && (!together || small <= 0) { &mut big } else { &mut small };
            *target -= d(6, rng) + d(6, rng) + 4;
        }
        if archer > 0 && d(20, rng) + 7 >= 11 {
            *(if small > 0 { &mut small } else { &mut big }) -= d(10, rng) + 4;
        }
        for ogre in [big, small] {
            if ogre > 0 {
                let at_knight = knight > 0 && (archer <= 0 || rng.random_ratio(2, 3));
                let (target, armour) =
                    if at_knight { (&mut knight, 18) } else { (&mut archer, 14) };
                if d(20, rng) + 6 >= armour {
                    *target -= d(8, rng) + d(8, rng) + 4;
                }
            }
        }
        rounds += 1;
    }
    [(big <= 0 && small <= 0).into(), (knight > 0 && archer > 0).into(), rounds]
}

/// Tallies the sum of each thing that `play` returns, and of its square. `start` makes its scratch.
/// What a trial measures.
pub trait Value: Copy + Default + Send + Sync + Add<Output = Self> + Mul<Output = Self> {
    fn real(self) -> f64;
}

impl Value for u64 {
    fn real(self) -> f64 {
        self as f64
    }
}

impl Value for f64 {
    fn real(self) -> f64 {
        self
    }
}

pub fn means<S, T: Value, const N: usize>(
    trials: u64,
    start: impl Fn() -> S + Sync,
    play: impl Fn(&mut S, &mut Gen) -> [T; N] + Sync,
) -> Vec<[f64; 2]> {
    let none = [[T::default(); 2]; N];
    let chunk = |chunk: u64| {
        let (mut sums, mut state, mut rng) = (none, start(), Gen::seed_from_u64(chunk));
        for _ in 0..CHUNK.min(trials - chunk * CHUNK) {
            for (sums, value) in sums.iter_mut().zip(play(&mut state, &mut rng)) {
                *sums = [sums[0] + value, sums[1] + value * value];
            }
        }
        sums
    };
    let add = |a: [[T; 2]; N], b: [[T; 2]; N]| {
        std::array::from_fn(|i| [a[i][0] + b[i][0], a[i][1] + b[i][1]])
    };
    let sums = (0..trials.div_ceil(CHUNK)).into_par_iter().map(chunk).reduce(|| none, add);
    sums.map(|sums| sums.map(T::real)).to_vec()
}

pub fn simple<T: Value, const N: usize>(
    trials: u64,
    play: impl Fn(&mut Gen) -> [T; N] + Sync,
) -> Vec<[f64; 2]> {
    means(trials, || (), |(), rng| play(rng))
}

pub fn play(trials: u64, args: &[&str]) {
    let pack = || std::array::from_fn::<u8, 52, _>(|card| (card as u8 % 13 + 1).min(10));
    let start = Instant::now();
    let sums = match *args {
        ["yahtzee"] => simple(trials, yahtzee),
        ["coupon", kinds] => {
            means(trials, || vec![false; parse(kinds)], |seen, rng| coupon(seen, rng))
        }
        ["blackjack"] => means(trials, pack, |deck, rng| blackjack(deck, rng)),
        ["war", limit] => {
            let limit = parse(limit);
            let table =
                || Table { deck: (0..52).map(|card| card % 13).collect(), ..Table::default() };
            means(trials, table, |table, rng| war(limit, table, rng))
        }
        ["poker"] => means(
            trials,
            || std::array::from_fn::<u8, 52, _>(|card| card as u8),
            |deck, rng| poker(deck, rng),
        ),
        ["snakes"] => simple(trials, snakes),
        ["monopoly"] => simple(trials, monopoly),
        ["pig", hold] => {
            let hold = parse(hold);
            simple(trials, |rng| pig(hold, rng))
        }
        ["gacha", base, ramp, copies] => {
            let (base, ramp, copies) = (parse(base), parse(ramp), parse(copies));
            simple(trials, |rng| gacha(base, ramp, copies, rng))
        }
        ["twovtwo", together] => {
            let together = parse::<u8>(together) != 0;
            simple(trials, |rng| two_against_two(together, rng))
        }
        [name] => laws::play(trials, name).unwrap_or_else(|| assorted::play(trials, name)),
        _ => panic!("unknown workload"),
    };
    let (seconds, n) = (start.elapsed().as_secs_f64(), trials as f64);
    let means = Vec::from_iter(sums.iter().map(|sums| sums[0] / n));
    let error = |(sums, mean): (&[f64; 2], &f64)| ((sums[1] / n - mean * mean) / n).sqrt();
    let errors = Vec::from_iter(sums.iter().zip(&means).map(error));
    println!("{seconds:.6}\n{means:?}\n{errors:?}");
}
