//! Hand-written twins of further programs, which are of other kinds and sizes.

use std::collections::VecDeque;

use rand::Rng;
use rand::seq::SliceRandom;

use crate::tabletop::{d, deal, means, simple};
use crate::{Gen, exploding};

fn birthday(rng: &mut Gen) -> [u64; 1] {
    let (mut seen, mut people) = ([false; 365], 1);
    while !std::mem::replace(&mut seen[rng.random_range(0..365u32) as usize], true) {
        people += 1;
    }
    [people]
}

fn bankroll(rng: &mut Gen) -> [u64; 2] {
    let (mut money, mut peak) = (100_000, 100_000);
    for _ in 0..200 {
        let stake = money / 20;
        money = if rng.random::<f64>() < 0.52 { money + stake } else { money - stake };
        peak = peak.max(money);
    }
    [(money > 100_000).into(), peak]
}

fn bingo(balls: &mut [u8], rng: &mut Gen) -> [u64; 1] {
    let (mut marks, mut calls) = ([0; 15], 0);
    loop {
        let row = deal(balls, &mut calls, rng) as usize / 5;
        marks[row] += u32::from(row < 5);
        if marks[row] == 5 {
            return [calls as u64];
        }
    }
}

fn baccarat(shoe: &mut [u8], rng: &mut Gen) -> [u64; 2] {
    let mut next = 0;
    let mut card = || deal(shoe, &mut next, rng);
    let (mut player, mut banker) = ((card() + card()) % 10, (card() + card()) % 10);
    if player < 8 && banker < 8 {
        let mut draws_to = 5;
        if player <= 5 {
            let third = card();
            player = (player + third) % 10;
            draws_to = [3, 3, 4, 4, 5, 5, 6, 6, 2, 3][third as usize];
        }
        if banker <= draws_to {
            banker = (banker + card()) % 10;
        }
    }
    [(banker > player).into(), (banker == player).into()]
}

fn weather(rng: &mut Gen) -> [u64; 2] {
    let (mut today, mut wet, mut spell, mut longest) = (0, 0, 0, 0);
    for _ in 0..90 {
        let (roll, [sun, cloud]) = (d(100, rng), [[70, 90], [30, 70], [20, 55]][today]);
        today = usize::from(roll > sun) + usize::from(roll > cloud);
        wet += u64::from(today == 2);
        spell = if today == 2 { spell + 1 } else { 0 };
        longest = longest.max(spell);
    }
    [wet, longest]
}

fn prisoners(boxes: &mut [u8], rng: &mut Gen) -> [u64; 1] {
    boxes.shuffle(rng);
    let (mut opened, mut longest) = ([false; 100], 0);
    for first in 0..100 {
        let (mut at, mut length) = (first, 0);
        while !opened[at] {
            (opened[at], at, length) = (true, boxes[at].into(), length + 1);
        }
        longest = longest.max(length);
    }
    [(longest <= 50).into()]
}

fn urn(rng: &mut Gen) -> [u64; 1] {
    [(5..505u32).fold(3, |red, all| red + u32::from(rng.random_range(0..all) < red)).into()]
}

fn epidemic(rng: &mut Gen) -> [u64; 1] {
    let (mut healthy, mut ill) = (198, 2);
    while ill > 0 {
        let chance = 1.0 - 0.99f64.powi(ill as i32);
        ill = (0..healthy).filter(|_| rng.random::<f64>() < chance).count();
        healthy -= ill;
    }
    [healthy as u64]
}

fn bracket(rng: &mut Gen) -> [u64; 1] {
    let mut teams: [u32; 16] =
        [1900, 1750, 1600, 1500, 1400, 1300, 1250, 1200, 1000, 900, 800, 700, 600, 500, 400, 300];
    teams.shuffle(rng);
    for games in [8, 4, 2, 1] {
        for game in 0..games {
            let (a, b) = (teams[2 * game], teams[2 * game + 1]);
            teams[game] = if rng.random_range(0..a + b) < a { a } else { b };
        }
    }
    [(teams[0] == 1900).into()]
}

fn farkle(rng: &mut Gen) -> [u64; 1] {
    let (mut points, mut left) = (0, 6);
    while points < 300 || left >= 3 {
        let (mut counts, mut gain) = ([0; 7], 0);
        (0..left).for_each(|_| counts[d(6, rng) as usize] += 1);
        for (face, n) in (0..).zip(counts).skip(1) {
            let scored = match face {
                1 if n >= 3 => (n - 2) * 1000,
                _ if n >= 3 => (n - 2) * 100 * face,
                1 => n * 100,
                5 => n * 50,
                _ => continue,
            };
            (gain, left) = (gain + scored, left - n);
        }
        if gain == 0 {
            return [0];
        }
        points += gain;
        left = if left == 0 { 6 } else { left };
    }
    [points]
}

fn secretary(ranks: &mut [u8], rng: &mut Gen) -> [u64; 1] {
    let mut next = 0;
    let bar = (0..37).map(|_| deal(ranks, &mut next, rng)).max().unwrap();
    let taken = (37..100).map(|_| deal(ranks, &mut next, rng)).find(|&rank| rank > bar);
    [(taken == Some(99)).into()]
}

fn drunkard(rng: &mut Gen) -> [u64; 1] {
    let (mut x, mut y, mut steps) = (0, 0, 0);
    while x * x + y * y < 900 {
        let (dx, dy) = [(1, 0), (-1, 0), (0, 1), (0, -1)][d(4, rng) as usize - 1];
        (x, y, steps) = (x + dx, y + dy, steps + 1);
    }
    [steps]
}

fn mulligan(deck: &mut [u8], rng: &mut Gen) -> [u64; 1] {
    let mut size = 7;
    loop {
        let mut next = 0;
        let lands: u32 = (0..size).map(|_| deal(deck, &mut next, rng)).sum();
        if size == 4 || (2..=5).contains(&lands) {
            let drawn: u32 = (0..3).map(|_| deal(deck, &mut next, rng)).sum();
            return [(lands + drawn >= 4).into()];
        }
        size -= 1;
    }
}

fn lottery(balls: &mut [u8], rng: &mut Gen) -> [u64; 2] {
    let tickets = [[3, 11, 19, 27, 35, 43], [1, 2, 3, 4, 5, 6], [7, 14, 21, 28, 42, 49]];
    let mut next = 0;
    let drawn = [(); 6].map(|()| deal(balls, &mut next, rng));
    let prize = |ticket: &[u32; 6]| {
        [0, 0, 300, 1_000, 10_000, 250_000, 500_000_000]
            [ticket.iter().filter(|n| drawn.contains(n)).count()]
    };
    let won: u64 = tickets.iter().map(prize).sum();
    [(won > 0).into(), won]
}

/// Whether the first side gets to `goal` with a lead of two.
fn race_to(goal: i32, mut wins: impl FnMut() -> bool) -> bool {
    let (mut won, mut lost) = (0, 0);
    while won.max(lost) < goal || (won - lost).abs() < 2 {
        let has_won = wins();
        (won, lost) = (won + i32::from(has_won), lost + i32::from(!has_won));
    }
    won > lost
}

fn tennis(rng: &mut Gen) -> [u64; 2] {
    let (mut sets, mut games) = ([0, 0], 0);
    while sets[0].max(sets[1]) < 2 {
        let has_won = race_to(6, || {
            let serves = games % 2 == 0;
            games += 1;
            race_to(4, || d(100, rng) <= if serves { 64 } else { 61 }) == serves
        });
        sets[usize::from(has_won)] += 1;
    }
    [(sets[1] == 2).into(), games]
}

fn till(queue: &mut VecDeque<u64>, rng: &mut Gen) -> [u64; 1] {
    let (mut busy, mut waited) = (0u32, 0);
    queue.clear();
    for minute in 1..=120 {
        if rng.random::<f64>() < 0.3 {
            queue.push_back(minute);
        }
        busy = busy.saturating_sub(1);
        if busy == 0
            && let Some(came) = queue.pop_front()
        {
            (waited, busy) = (waited + minute - came, d(5, rng));
        }
    }
    [waited]
}

fn roll_and_keep(rng: &mut Gen) -> [u64; 1] {
    let mut roll = |dice: usize, kept: usize| -> u32 {
        let pool = &mut [0; 7][..dice];
        pool.fill_with(|| exploding(1, 10, rng));
        pool.sort_unstable();
        pool[dice - kept..].iter().sum()
    };
    let (mut wounds, mut rounds) = (0, 0);
    while wounds < 100 {
        if roll(3.max(7 - wounds as usize / 20), 3) < 25 {
            wounds += roll(4, 2);
        }
        rounds += 1;
    }
    [rounds]
}

fn bins(rng: &mut Gen) -> [u64; 2] {
    let mut load = [0u8; 200];
    for _ in 0..200 {
        let [a, b] = [(); 2].map(|()| d(200, rng) as usize - 1);
        load[if load[a] <= load[b] { a } else { b }] += 1;
    }
    [load.iter().filter(|&&it| it == 0).count() as u64, load.into_iter().max().unwrap().into()]
}

fn median(rng: &mut Gen) -> [u64; 1] {
    let mut throws = [(); 51].map(|()| d(100_000, rng));
    [(*throws.select_nth_unstable(25).1).into()]
}

fn percolation(rng: &mut Gen) -> [u64; 1] {
    let mut wet = [true; 16];
    for _ in 0..20 {
        wet = std::array::from_fn(|i| (wet[i] || wet[(i + 1) % 16]) && rng.random::<f64>() < 0.7);
    }
    [wet.contains(&true).into()]
}

pub fn play(trials: u64, name: &str) -> Vec<[f64; 2]> {
    let cards = |count: u32, face: fn(u32) -> u32| {
        move || Vec::from_iter((0..count).map(|it| face(it) as u8))
    };
    match name {
        "birthday" => simple(trials, birthday),
        "bankroll" => simple(trials, bankroll),
        "bingo" => means(trials, cards(75, |it| it), |balls, rng| bingo(balls, rng)),
        "baccarat" => means(trials, cards(416, |it| (it % 13 + 1).min(10) % 10), |shoe, rng| {
            baccarat(shoe, rng)
        }),
        "weather" => simple(trials, weather),
        "prisoners" => means(trials, cards(100, |it| it), |boxes, rng| prisoners(boxes, rng)),
        "urn" => simple(trials, urn),
        "epidemic" => simple(trials, epidemic),
        "bracket" => simple(trials, bracket),
        "farkle" => simple(trials, farkle),
        "secretary" => means(trials, cards(100, |it| it), |ranks, rng| secretary(ranks, rng)),
        "drunkard" => simple(trials, drunkard),
        "mulligan" => {
            means(trials, cards(60, |it| (it < 24).into()), |deck, rng| mulligan(deck, rng))
        }
        "lottery" => means(trials, cards(49, |it| it + 1), |balls, rng| lottery(balls, rng)),
        "tennis" => simple(trials, tennis),
        "till" => means(trials, VecDeque::new, till),
        "rollkeep" => simple(trials, roll_and_keep),
        "bins" => simple(trials, bins),
        "median" => simple(trials, median),
        "percolation" => simple(trials, percolation),
        _ => panic!("unknown workload"),
    }
}
