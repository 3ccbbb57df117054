//! Finds the cycle of dice with the best weakest link, among all dice of a given kind.
//!
//! For a floor on the links, the dice form a graph of who beats whom by at least that much.
//! Bisection finds the highest floor at which the graph has a cycle of the wanted length.

use std::sync::atomic::{AtomicBool, Ordering};

use dashu_int::UBig;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::parallel;
use oddsworks_core::simd::lanes_of;
use oddsworks_core::text::grouped;
use rayon::prelude::*;

use crate::dice::limits::SEARCH_SPACE;

/// The search spends at most this many steps per start on finding a walk that repeats no die. With
/// up to five dice, no walk repeats one.
const MAX_STEPS: usize = 20_000;

pub struct Search {
    length: usize,
    sides: usize,
    values: usize,
    reversing: bool,
    /// Every die, as ascending faces from 0.
    dice: Vec<Vec<u16>>,
}

pub struct Found {
    pub best: Option<Strongest>,
    pub proven: bool,
}

pub struct Strongest {
    /// The dice in the order of the cycle.
    pub dice: Vec<Vec<u16>>,
    /// The weakest link, as wins out of `sides` squared.
    pub weakest_link: usize,
}

impl Search {
    /// Searches cycles of `length` dice whose `sides` faces each take one of `values` values.
    pub fn new(length: usize, sides: usize, values: u64, reversing: bool) -> Result<Self> {
        let space = (1..=sides as u64)
            .fold(UBig::ONE, |ways, side| ways * (UBig::from(values) + side - 1u8) / side);
        if space > SEARCH_SPACE.max().into() {
            let size = u128::try_from(&space)
                .map_or_else(|_| format!("about 1e{}", space.to_string().len() - 1), grouped);
            let limit = grouped(SEARCH_SPACE.max());
            return Err(Error::input(format!(
                "the space is too large: {size} different dice, past the limit of {limit}"
            ))
            .help("narrow --faces, or use fewer --sides"));
        }
        let mut dice = vec![Vec::new()];
        for _ in 0..sides {
            let extend = |die: &Vec<u16>| {
                (die.last().copied().unwrap_or(0)..values as u16)
                    .map(|face| [&die[..], &[face]].concat())
                    .collect::<Vec<_>>()
            };
            dice = dice.iter().flat_map(extend).collect();
        }
        Ok(Self { length, sides, values: values as usize, reversing, dice })
    }

    pub fn space(&self) -> usize {
        self.dice.len()
    }

    /// How often `run` calls `advance`, at most.
    pub fn steps(&self) -> u64 {
        u64::from((self.sides * self.sides).ilog2() + 1) * self.space() as u64
    }

    pub fn run(&self, advance: impl Fn(u64) + Sync) -> Found {
        let mut beats = self.graph(1, 1, |lead| lead > 0);
        if self.reversing {
            beats.keep(&self.graph(2, 1, |lead| lead < 0));
        }
        let mut found = Found { best: None, proven: true };
        let mut untried = 1..self.sides * self.sides + 1;
        while !untried.is_empty() {
            let floor = untried.start.midpoint(untried.end);
            let mut graph = self.graph(1, 0, |wins| wins >= floor as i32);
            graph.keep(&beats);
            let gave_up = AtomicBool::new(false);
            match graph.find_cycle(self.length, &gave_up, &advance) {
                Some(cycle) => {
                    let dice = cycle.iter().map(|&die| self.dice[die].clone()).collect();
                    found.best = Some(Strongest { dice, weakest_link: floor });
                    untried.start = floor + 1;
                }
                // The lowest floor that fails is the one that decides.
                None => {
                    found.proven = !gave_up.into_inner();
                    untried.end = floor;
                }
            }
        }
        found
    }

    /// Links each die to those against which its wins, minus `loss_weight` times its losses, pass `test`.
    fn graph(&self, throws: usize, loss_weight: i32, test: impl Fn(i32) -> bool + Sync) -> Graph {
        let span = throws * (self.values - 1) + 1;
        let ways = |die: &Vec<u16>| {
            let mut ways = vec![0; span];
            let second: &[u16] = if throws == 2 { die } else { &[0] };
            die.iter().for_each(|first| {
                second.iter().for_each(|second| ways[usize::from(first + second)] += 1)
            });
            ways
        };
        let ways: Vec<Vec<i32>> = parallel::map(&self.dice, ways);
        // This holds what each total is worth against each die, indexed by total and then by die.
        let worth = |total: usize| {
            ways.iter().map(move |ways| {
                ways[..total].iter().sum::<i32>()
                    - loss_weight * ways[total + 1..].iter().sum::<i32>()
            })
        };
        let worths: Vec<Vec<i32>> = parallel::map(0..span, |total| worth(total).collect());

        let links = |own: &Vec<i32>| {
            let mut scores = vec![0; self.space()];
            for (&ways, worths) in own.iter().zip(&worths).filter(|total| *total.0 > 0) {
                scores.iter_mut().zip(worths).for_each(|(score, worth)| *score += ways * worth);
            }
            let word = |scores: &[i32]| {
                scores.iter().rfold(0, |word, &score| word << 1 | u64::from(test(score)))
            };
            Bits(scores.chunks(64).map(word).collect())
        };
        Graph(parallel::map(&ways, links))
    }
}

#[derive(Clone, PartialEq)]
struct Bits(Vec<u64>);

impl Bits {
    fn has(&self, die: usize) -> bool {
        self.0[die / 64] >> (die % 64) & 1 == 1
    }

    fn remove(&mut self, die: usize) {
        self.0[die / 64] &= !(1 << (die % 64));
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| lanes_of(word).map(move |bit| 64 * index + bit))
    }

    fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= theirs);
    }
}

/// For each die, the dice that it links to.
struct Graph(Vec<Bits>);

impl Graph {
    fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| ours.keep(theirs));
    }

    /// The dice of `within` that any of `from` links to.
    fn step(&self, from: impl Iterator<Item = usize>, within: &Bits) -> Bits {
        let mut next = Bits(vec![0; within.0.len()]);
        for die in from {
            next.0.iter_mut().zip(&self.0[die].0).for_each(|(next, links)| *next |= links);
        }
        next.keep(within);
        next
    }

    /// What is left after dropping, again and again, the dice with no link in or none out.
    fn core(&self) -> Bits {
        let mut core = self.step(0..self.0.len(), &Bits(vec![u64::MAX; self.0[0].0.len()]));
        loop {
            let mut smaller = self.step(core.members(), &core);
            for die in core.members() {
                if !self.0[die].0.iter().zip(&smaller.0).any(|(links, kept)| links & kept != 0) {
                    smaller.remove(die);
                }
            }
            if smaller == core {
                return core;
            }
            core = smaller;
        }
    }

    /// Finds the same cycle on any number of threads.
    fn find_cycle(
        &self,
        length: usize,
        gave_up: &AtomicBool,
        advance: &(impl Fn(u64) + Sync),
    ) -> Option<Vec<usize>> {
        let core = self.core();
        let starts: Vec<usize> = core.members().collect();
        let mut untold = self.0.len();
        let cycle = starts.chunks(64).find_map(|batch| {
            advance(batch.len() as u64);
            untold -= batch.len();
            batch
                .par_iter()
                .find_map_first(|&start| self.cycle_from(start, length, core.clone(), gave_up))
        });
        advance(untold as u64);
        cycle
    }

    /// A cycle whose other dice are in `within` and come after `start`.
    fn cycle_from(
        &self,
        start: usize,
        length: usize,
        mut within: Bits,
        gave_up: &AtomicBool,
    ) -> Option<Vec<usize>> {
        (0..=start).for_each(|die| within.remove(die));
        let mut layers = vec![self.step([start].into_iter(), &within)];
        while layers.len() < length - 1 {
            layers.push(self.step(layers[layers.len() - 1].members(), &within));
        }
        let mut backwards = vec![start];
        let mut steps = 0;
        if self.walk_back(&layers, &mut backwards, &mut steps) {
            backwards[1..].reverse();
            return Some(backwards);
        }
        gave_up.fetch_or(steps >= MAX_STEPS, Ordering::Relaxed);
        None
    }

    /// `layers` hold the dice at each number of links from the start.
    fn walk_back(&self, layers: &[Bits], backwards: &mut Vec<usize>, steps: &mut usize) -> bool {
        let Some((layer, earlier)) = layers.split_last() else { return true };
        let next = backwards[backwards.len() - 1];
        for die in layer.members().filter(|&die| self.0[die].has(next)) {
            if !backwards.contains(&die) && *steps < MAX_STEPS {
                *steps += 1;
                backwards.push(die);
                if self.walk_back(earlier, backwards, steps) {
                    return true;
                }
                backwards.pop();
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wins(a: &[u16], b: &[u16]) -> usize {
        a.iter().map(|x| b.iter().filter(|&y| x > y).count()).sum()
    }

    /// The wins of `a` over `b`, where that is a link.
    fn link(a: &[u16], b: &[u16], reversing: bool) -> Option<usize> {
        let [aa, bb] = [a, b]
            .map(|die| die.iter().flat_map(|x| die.iter().map(move |y| x + y)).collect::<Vec<_>>());
        (wins(a, b) > wins(b, a) && (!reversing || wins(&bb, &aa) > wins(&aa, &bb)))
            .then(|| wins(a, b))
    }

    fn best_by_trying_all(
        links: &[Vec<Option<usize>>],
        path: &[usize],
        length: usize,
    ) -> Option<usize> {
        let last = path[path.len() - 1];
        if path.len() == length {
            return links[last][path[0]];
        }
        let unused = (path[0]..links.len()).filter(|die| !path.contains(die));
        unused
            .filter_map(|next| {
                Some(links[last][next]?.min(best_by_trying_all(
                    links,
                    &[path, &[next]].concat(),
                    length,
                )?))
            })
            .max()
    }

    #[test]
    fn the_search_agrees_with_trying_every_cycle() {
        let mut cycles = 0;
        for (length, sides, values) in
            [(3, 2, 5), (3, 3, 5), (3, 6, 5), (4, 3, 6), (4, 4, 5), (5, 3, 5), (6, 3, 5)]
        {
            for reversing in [false, true] {
                let search = Search::new(length, sides, values, reversing).unwrap();
                let links: Vec<Vec<_>> = search
                    .dice
                    .iter()
                    .map(|a| search.dice.iter().map(|b| link(a, b, reversing)).collect())
                    .collect();
                let expected = (0..links.len())
                    .filter_map(|start| best_by_trying_all(&links, &[start], length))
                    .max();
                let found = search.run(|_| {});
                assert!(found.proven);
                assert_eq!(found.best.as_ref().map(|best| best.weakest_link), expected);
                if let Some(Strongest { dice, weakest_link }) = found.best {
                    let links = (0..length)
                        .map(|die| link(&dice[die], &dice[(die + 1) % length], reversing));
                    assert_eq!(links.min(), Some(Some(weakest_link)));
                    cycles += 1;
                }
            }
        }
        assert!(cycles >= 6);
    }
}
