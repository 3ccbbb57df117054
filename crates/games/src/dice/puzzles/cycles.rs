//! Cycles in which each die beats the next.

use dashu_ratio::RBig;
use oddsworks_core::number::Number;

use super::{Mask, Matchups, members, reversed};

/// These bounds on the search keep a set of 100 dice quick.
const MAX_LISTING_STEPS: usize = 3_000_000;
const MAX_CYCLES: usize = 200_000;
const MAX_TOUR_STEPS: usize = 30_000;

#[derive(Debug, Clone)]
pub struct Cycle {
    /// The cycle starts at its earliest die.
    pub dice: Vec<usize>,
    /// The weakest link and the mean chance, rounded, to rank cycles by.
    strength: (f64, f64),
}

impl Cycle {
    fn new(dice: Vec<usize>, matchups: &Matchups) -> Self {
        let mut cycle = Self { dice, strength: (0.0, 0.0) };
        let chances = || cycle.links().map(|(die, next)| matchups.chances[die][next]);
        // The mean is rounded, so that the order of summation cannot rank equal cycles.
        let mean = (chances().sum::<f64>() / cycle.dice.len() as f64 * 1e12).round();
        cycle.strength = (chances().fold(1.0, f64::min), mean);
        cycle
    }

    pub fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        self.dice.iter().copied().zip(self.dice.iter().copied().cycle().skip(1))
    }

    /// The weakest link and the mean chance.
    pub fn chances(&self, matchups: &Matchups) -> [RBig; 2] {
        let chances = || self.links().map(|(die, next)| &matchups.solution.wins[die][next]);
        [
            chances().min().cloned().unwrap_or_default(),
            RBig::total(chances()) / RBig::from(self.dice.len()),
        ]
    }
}

pub struct Cycles {
    /// The strongest cycle comes first.
    pub list: Vec<Cycle>,
    /// Whether the list has every cycle. If not, it has the shortest ones.
    pub is_complete: bool,
}

impl Cycles {
    pub fn of(matchups: &Matchups) -> Self {
        let mut lister = Lister { matchups, steps: 0, found: Vec::new() };
        let mut is_complete = true;
        for length in 3..=matchups.size() {
            for first in 0..matchups.size() {
                let later = Mask::MAX << first;
                is_complete &= lister.extend(
                    &mut vec![first],
                    around(&matchups.victims, first, later) & later << 1,
                    length,
                );
            }
        }
        lister
            .found
            .sort_by(|a, b| b.strength.partial_cmp(&a.strength).expect("chances are numbers"));
        Self { list: lister.found, is_complete }
    }
}

struct Lister<'a> {
    matchups: &'a Matchups,
    steps: usize,
    found: Vec<Cycle>,
}

impl Lister<'_> {
    /// Finds the cycles of `length` that start with `path`. Returns false if it gave up.
    fn extend(&mut self, path: &mut Vec<usize>, unused: Mask, length: usize) -> bool {
        let last = path[path.len() - 1];
        if path.len() == length {
            if self.matchups.beats(last, path[0]) {
                self.found.push(Cycle::new(path.clone(), self.matchups));
            }
            return true;
        }
        members(self.matchups.victims[last] & unused).all(|next| {
            self.steps += 1;
            path.push(next);
            let may_go_on = self.steps < MAX_LISTING_STEPS && self.found.len() < MAX_CYCLES;
            let finished = may_go_on && self.extend(path, unused & !(1 << next), length);
            path.pop();
            finished
        })
    }
}

/// The dice of `within` that `from` leads to, through `within`.
fn reachable(victims: &[Mask], from: usize, within: Mask) -> Mask {
    let mut reached = 0;
    let mut frontier = 1 << from;
    while frontier != 0 {
        frontier = members(frontier).fold(0, |next, die| next | victims[die]) & within & !reached;
        reached |= frontier;
    }
    reached
}

/// The strongly connected component of `die` among the dice of `within`.
fn around(victims: &[Mask], die: usize, within: Mask) -> Mask {
    reachable(victims, die, within) & reachable(&reversed(victims), die, within)
}

impl Matchups {
    pub fn is_non_transitive(&self) -> bool {
        (0..self.size()).any(|die| reachable(&self.victims, die, Mask::MAX) >> die & 1 == 1)
    }
}

/// The cycle through every die with the best weakest link, and whether that answer is proven.
pub fn strongest_through_all(matchups: &Matchups, cycles: &Cycles) -> (Option<Cycle>, bool) {
    if cycles.is_complete {
        return (
            cycles.list.iter().find(|cycle| cycle.dice.len() == matchups.size()).cloned(),
            true,
        );
    }
    let mut floors: Vec<f64> =
        matchups.wins().map(|(die, other)| matchups.chances[die][other]).collect();
    floors.sort_by(f64::total_cmp);
    floors.dedup();
    let mut best = None;
    let mut proven = true;
    let mut untried = 0..floors.len();
    while !untried.is_empty() {
        let middle = untried.start.midpoint(untried.end);
        let strong = |die: usize| {
            members(matchups.victims[die])
                .filter(|&other| matchups.chances[die][other] >= floors[middle])
                .map(|other| 1 << other)
                .sum()
        };
        let victims: Vec<Mask> = (0..matchups.size()).map(strong).collect();
        let mut tour = Tour { victors: reversed(&victims), victims, steps: 0, path: vec![0] };
        if tour.complete((1 << matchups.size()) - 2) {
            best = Some(Cycle::new(tour.path, matchups));
            untried.start = middle + 1;
        } else {
            // The lowest floor that fails is the one that decides.
            proven = tour.steps < MAX_TOUR_STEPS;
            untried.end = middle;
        }
    }
    (best, proven)
}

struct Tour {
    victims: Vec<Mask>,
    victors: Vec<Mask>,
    steps: usize,
    path: Vec<usize>,
}

impl Tour {
    fn complete(&mut self, unused: Mask) -> bool {
        let last = self.path[self.path.len() - 1];
        if unused == 0 {
            return self.victims[last] & 1 == 1;
        }
        self.steps += 1;
        if self.steps >= MAX_TOUR_STEPS
            || reachable(&self.victims, last, unused) & reachable(&self.victors, 0, unused)
                != unused
        {
            return false;
        }
        // The die with the fewest other ways in is the most urgent.
        let mut choices: Vec<usize> = members(self.victims[last] & unused).collect();
        choices.sort_by_key(|&die| (self.victors[die] & unused).count_ones());
        choices.into_iter().any(|next| {
            self.path.push(next);
            let completed = self.complete(unused & !(1 << next));
            self.path.truncate(self.path.len() - usize::from(!completed));
            completed
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Die;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::cases(150))]

        /// Faces with equal sums make cycles common.
        #[test]
        fn the_search_for_large_sets_agrees_with_listing(dice in prop::collection::vec((0i128..30, 0i128..30), 3..9)) {
            let dice: Vec<Die> = dice.iter().map(|&(a, b)| Die::listed("", [a, b, 45 - a - b])).collect();
            let matchups = Matchups::of(&dice, 1, true).unwrap();
            let cycles = Cycles::of(&matchups);
            prop_assert!(cycles.is_complete);
            prop_assert_eq!(matchups.is_non_transitive(), !cycles.list.is_empty());
            let weakest = |(cycle, proven): (Option<Cycle>, bool)| (cycle.map(|cycle| cycle.strength.0), proven);
            let unlisted = Cycles { list: Vec::new(), is_complete: false };
            prop_assert_eq!(weakest(strongest_through_all(&matchups, &unlisted)), weakest(strongest_through_all(&matchups, &cycles)));
        }
    }
}
