//! The draws of a trial that is tilted towards a rare event.
//!
//! A game draws at numbered places. A draw falls in one of a few classes, and a tilt multiplies the
//! chance of each class at each place. Class 0 is the lowest result and class 1 the highest, and
//! the others alternate inwards, ever wider.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The results this near to an end have a class each. Past them, each doubling has five classes.
const SINGLE_RANKS: usize = 10;

/// Where one trial gets its random numbers.
pub trait Draws {
    /// Whether a coin with these chances shows heads.
    fn coin(&mut self, place: usize, heads: f64, tails: f64) -> bool;

    /// A uniform pick from `0..count`.
    fn rank(&mut self, place: usize, count: usize) -> usize;

    /// A uniform number in the high 52 bits. It takes the next place too.
    fn bits(&mut self, place: usize) -> u64 {
        let [high, low] = [place, place + 1].map(|place| self.rank(place, 1 << 26) as u64);
        high << 38 | low << 12
    }
}

#[derive(Debug, Clone, Default)]
pub struct Tilt {
    /// By place and class. One that is missing is 1, so the default tilt is the plain game.
    pub factors: Vec<Vec<f64>>,
    /// Draws after this many are plain, since a tilted game might never end.
    pub horizon: u64,
}

/// The weighted draws of one class at one place.
#[derive(Debug, Clone, Copy, Default)]
pub struct Frequency {
    pub observed: f64,
    /// What the tilt that was played expects, and what the plain game does.
    pub tilted: f64,
    pub plain: f64,
}

/// Plays by one of some tilts, and follows how likely the trial is under each.
pub struct TiltedDraws<'a> {
    pub rng: Xoshiro256PlusPlus,
    tilts: &'a [Tilt],
    played: usize,
    /// Each tilt's likelihood ratio to the plain game, as a factor and the logarithm of another.
    ratios: Vec<(f64, f64)>,
    /// The draws of this trial.
    pub count: u64,
    /// Where it is set, draws are added to the `frequencies` with this weight.
    pub weight: Option<f64>,
    pub frequencies: Vec<Vec<Frequency>>,
    tables: Vec<Table>,
}

/// The last draw at a place, worked out for each tilt, since the next is mostly alike.
#[derive(Default)]
struct Table {
    /// The number of ranks, or the odds of heads.
    key: f64,
    plain: Vec<f64>,
    /// By tilt and class, the chance over the plain one.
    ratios: Vec<f64>,
}

impl<'a> TiltedDraws<'a> {
    pub fn new(tilts: &'a [Tilt], rng: Xoshiro256PlusPlus) -> Self {
        let (ratios, frequencies, tables) = (vec![(1.0, 0.0); tilts.len()], vec![], vec![]);
        Self { rng, tilts, played: 0, ratios, count: 0, weight: None, frequencies, tables }
    }

    /// Starts a trial by the tilt at this position.
    pub fn start(&mut self, played: usize) {
        (self.played, self.count) = (played, 0);
        self.ratios.fill((1.0, 0.0));
    }

    pub fn log_ratio(&self, tilt: usize) -> f64 {
        libm::log(self.ratios[tilt].0) + self.ratios[tilt].1
    }

    #[inline]
    fn class(&mut self, place: usize, key: f64, chances: impl Iterator<Item = f64>) -> usize {
        self.count += 1;
        let table = entry(&mut self.tables, place);
        if table.key != key {
            table.fill(key, chances, self.tilts, place);
        }
        let (plain, classes) = (&table.plain, table.plain.len());
        let is_tilted = self.count <= self.tilts[self.played].horizon;
        let own = &table.ratios[self.played * classes..][..classes];
        let tilted = |class: usize| plain[class] * if is_tilted { own[class] } else { 1.0 };
        let (mut left, mut class) = (self.rng.random::<f64>(), 0);
        for passed in 0..classes - 1 {
            left -= tilted(passed);
            class += usize::from(left >= 0.0);
        }
        for (index, (tilt, (ratio, logarithm))) in
            self.tilts.iter().zip(&mut self.ratios).enumerate()
        {
            if self.count <= tilt.horizon {
                *ratio *= table.ratios[index * classes + class];
                if !(1e-100..1e100).contains(ratio) {
                    *logarithm += libm::log(std::mem::replace(ratio, 1.0));
                }
            }
        }
        if let Some(weight) = self.weight {
            let frequencies = entry(&mut self.frequencies, place);
            entry(frequencies, class).observed += weight;
            for (class, chance) in plain.iter().enumerate() {
                let frequency = entry(frequencies, class);
                frequency.tilted += weight * tilted(class);
                frequency.plain += weight * chance;
            }
        }
        class
    }
}

impl Table {
    fn fill(&mut self, key: f64, chances: impl Iterator<Item = f64>, tilts: &[Tilt], place: usize) {
        self.key = key;
        self.plain.clear();
        self.plain.extend(chances);
        self.ratios.clear();
        for tilt in tilts {
            let factors = tilt.factors.get(place).into_iter().flatten().copied();
            let factors = factors.chain(std::iter::repeat(1.0)).take(self.plain.len());
            let total: f64 = factors.clone().zip(&self.plain).map(|(factor, it)| factor * it).sum();
            self.ratios.extend(factors.map(|factor| factor / total));
        }
    }
}

impl Draws for TiltedDraws<'_> {
    #[inline]
    fn coin(&mut self, place: usize, heads: f64, tails: f64) -> bool {
        // Odds tell apart chances at either end, where one side may have rounded to 1.
        tails == 0.0
            || heads > 0.0 && self.class(place, heads / tails, [tails, heads].into_iter()) == 1
    }

    #[inline]
    fn rank(&mut self, place: usize, count: usize) -> usize {
        let sizes = (0..).map(|class| ranks(class, count).len()).take_while(|&size| size > 0);
        let class = self.class(place, count as f64, sizes.map(|size| size as f64 / count as f64));
        let ranks = ranks(class, count);
        let distance = if ranks.len() == 1 { ranks.start } else { self.rng.random_range(ranks) };
        // The class is a coin toss to the branch predictor.
        std::hint::select_unpredictable(class.is_multiple_of(2), distance, count - 1 - distance)
    }

    /// One coin picks an end, and another halves the distance to it for each of its heads. So two
    /// factors reach any depth of a tail.
    fn bits(&mut self, place: usize) -> u64 {
        let is_high = self.coin(place, 0.5, 0.5);
        let halvings = (0..51).take_while(|_| self.coin(place + 1, 0.5, 0.5)).count();
        let distance = (1 << 62 | self.rng.random::<u64>() >> 2) >> halvings;
        if is_high { !distance } else { distance }
    }
}

/// The ranks in a class, counted from its own end.
fn ranks(class: usize, count: usize) -> std::ops::Range<usize> {
    let half = (count + 1 - class % 2) / 2;
    let start = |step: usize| match step.checked_sub(SINGLE_RANKS) {
        None => step,
        Some(past) => (SINGLE_RANKS + 2 * (past % 5)) << (past / 5),
    };
    start(class / 2).min(half)..start(class / 2 + 1).min(half)
}

/// The item at `index`, with defaults added to reach it.
pub fn entry<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if items.len() <= index {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn weights_undo_any_tilt_of_any_die() {
        let factors = vec![(0..60).map(|class| 1.0 + f64::from(class * 7 % 5)).collect()];
        let tilts = [Tilt { factors, horizon: 1 }];
        let mut draws = TiltedDraws::new(&tilts, Xoshiro256PlusPlus::seed_from_u64(1));
        for sides in [1, 2, 3, 6, 17, 21, 100] {
            let mut weights = vec![0.0; sides];
            for _ in 0..5_000 * sides {
                draws.start(0);
                let rank = draws.rank(0, sides);
                weights[rank] += libm::exp(-draws.log_ratio(0)) / 5_000.0;
            }
            assert!(weights.iter().all(|weight| (weight - 1.0).abs() < 0.12), "{weights:?}");
        }
    }

    #[test]
    fn weights_undo_a_tilt_of_a_uniform_number() {
        let tilts = [Tilt { factors: vec![vec![1.0, 2.0], vec![1.0, 9.0]], horizon: 100 }];
        let mut draws = TiltedDraws::new(&tilts, Xoshiro256PlusPlus::seed_from_u64(1));
        let mut draw = || {
            draws.start(0);
            (draws.bits(0), libm::exp(-draws.log_ratio(0)) / 1e5)
        };
        let drawn = Vec::from_iter((0..100_000).map(|_| draw()));
        for share in [0.7, 0.3, 1e-3, 1e-12] {
            let distance = (share * u64::MAX as f64) as u64;
            for end in [0, u64::MAX] {
                let near = drawn.iter().filter(|(bits, _)| bits ^ end < distance);
                let weight: f64 = near.map(|(_, weight)| weight).sum();
                assert!((weight / share - 1.0).abs() < 0.2, "{weight} for {share}");
            }
        }
    }
}
