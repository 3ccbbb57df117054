//! What a set of dice is worth in the wager of `dice counter`, kept up to date as its dice change.
//!
//! Profits are whole numbers of `1 / sides^4`, so they are exact.

/// The largest number of throws that may be called.
const THROWS: usize = 2;

/// A die's wins minus its losses against another, at one throw and at two.
type Leads = [i64; THROWS];

/// Equal faces of a die. Good dice have few different faces, so this is the short way to hold them.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    /// The face, counting from 0.
    pub face: usize,
    pub sides: i64,
}

/// One choice of dice by the opponents.
pub struct Picks {
    pub taken: Vec<usize>,
    pub free: Vec<usize>,
}

impl Picks {
    pub fn all(dice: usize, opponents: usize) -> Vec<Self> {
        let table = |taken: u32| {
            let (taken, free) = (0..dice).partition(|die| taken >> die & 1 == 1);
            Self { taken, free }
        };
        (0..1u32 << dice)
            .filter(|taken| taken.count_ones() as usize == opponents)
            .map(table)
            .collect()
    }
}

/// Replies are ordered so that `dice counter` picks the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Reply {
    beats_each: bool,
    profit: i64,
}

pub struct Wager {
    sides: i64,
    dice: Vec<Vec<Run>>,
    /// For each die and each total of an opponent, the lead that one way of throwing that total gives.
    worths: Vec<Vec<Leads>>,
    /// The leads, indexed by die and then by opponent.
    leads: Vec<Vec<Leads>>,
}

impl Wager {
    /// Every face is below `values`.
    pub fn new(dice: &[Vec<Run>], values: usize) -> Self {
        let mut wager = Self {
            sides: dice[0].iter().map(|run| run.sides).sum(),
            dice: dice.into(),
            worths: vec![vec![[0; THROWS]; THROWS * values]; dice.len()],
            leads: vec![vec![[0; THROWS]; dice.len()]; dice.len()],
        };
        for (die, runs) in dice.iter().enumerate() {
            wager.try_out(die, runs);
            wager.keep(die, runs);
        }
        wager
    }

    pub fn dice(&self) -> &[Vec<Run>] {
        &self.dice
    }

    /// Makes the profits those with `runs` in place of a die. `keep` or `put_back` must follow.
    pub fn try_out(&mut self, die: usize, runs: &[Run]) {
        for (other, worths) in self.worths.iter().enumerate() {
            let mut once = 0;
            let mut twice = 0;
            for first in runs {
                once += first.sides * worths[first.face][0];
                for second in runs {
                    twice += first.sides * second.sides * worths[first.face + second.face][1];
                }
            }
            self.leads[die][other] = [once, twice];
            self.leads[other][die] = [-once, -twice];
        }
    }

    pub fn keep(&mut self, die: usize, runs: &[Run]) {
        runs.clone_into(&mut self.dice[die]);
        let square = self.sides * self.sides;
        let worths = &mut self.worths[die];
        // Count the ways to throw each total, and then subtract those above it from those below it.
        worths.fill([0; THROWS]);
        for first in runs {
            worths[first.face][0] += first.sides * square;
            for second in runs {
                worths[first.face + second.face][1] += first.sides * second.sides;
            }
        }
        let mut leads = [-self.sides * square, -square];
        for worth in worths {
            for (lead, worth) in leads.iter_mut().zip(worth) {
                let ways = *worth;
                *worth = *lead + ways;
                *lead += 2 * ways;
            }
        }
    }

    pub fn put_back(&mut self, die: usize) {
        let runs = std::mem::take(&mut self.dice[die]);
        self.try_out(die, &runs);
        self.dice[die] = runs;
    }

    /// The profit of the best reply.
    pub fn profit(&self, table: &Picks) -> i64 {
        let reply = |die: usize, throws: usize| {
            let mut reply = Reply { beats_each: true, profit: 0 };
            for lead in table.taken.iter().map(|&other| self.leads[die][other][throws]) {
                reply.beats_each &= lead > 0;
                reply.profit += lead;
            }
            reply
        };
        let replies = table.free.iter().map(|&die| reply(die, 0).max(reply(die, 1)));
        replies.max().expect("a die is left").profit
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;
    use proptest::prelude::*;

    use super::*;
    use crate::dice::Die;
    use crate::dice::puzzles::Counters;

    proptest! {
        #![proptest_config(crate::testing::cases(100))]

        #[test]
        fn profits_are_those_of_dice_counter(
            mut dice in prop::collection::vec(prop::array::uniform4(0usize..7), 4..7),
            kept in prop::array::uniform4(0usize..7),
            opponents in 1usize..4,
        ) {
            let runs = |faces: &[usize; 4]| faces.map(|face| Run { face, sides: 1 }).to_vec();
            let mut wager = Wager::new(&Vec::from_iter(dice.iter().map(runs)), 7);
            wager.try_out(1, &runs(&kept));
            wager.keep(1, &runs(&kept));
            dice[1] = kept;
            wager.try_out(2, &[Run { face: 3, sides: 4 }]);
            wager.put_back(2);

            let die = |mut faces: [usize; 4]| {
                faces.sort_unstable();
                Die::listed("", faces.map(|face| face as i128))
            };
            let dice = Vec::from_iter(dice.into_iter().map(die));
            let counters = Counters::new(&dice, THROWS, true).unwrap();
            for table in Picks::all(dice.len(), opponents) {
                let profit = RBig::from(wager.profit(&table)) / RBig::from(256);
                prop_assert_eq!(profit, counters.best(&table.taken).unwrap().profit);
            }
        }
    }
}
