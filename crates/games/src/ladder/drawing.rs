//! One particular ladder, drawn at random.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

pub struct Drawing {
    pub lines: usize,
    /// From the top, the gaps that have a rung. None of a row's rungs touch.
    pub rows: Vec<Vec<usize>>,
    /// By gap, the first row below its lowest rung.
    heights: Vec<usize>,
    /// By line, the start whose ball is there below the last rung.
    balls: Vec<usize>,
}

impl Drawing {
    /// Each rung is in a uniformly random gap, below the ones before it.
    pub fn random(lines: usize, rungs: u64, rng: &mut impl Rng) -> Self {
        let mut drawing = Self {
            lines,
            rows: vec![Vec::new()],
            heights: vec![0; lines - 1],
            balls: (0..lines).collect(),
        };
        (0..rungs).for_each(|_| drawing.add(rng.random_range(0..lines as u32 - 1) as usize));
        drawing
    }

    /// Picks the outcome uniformly among all permutations, and adds the fewest rungs that bring it about.
    pub fn make_fair(&mut self, rng: &mut impl Rng) {
        let mut ends: Vec<usize> = (0..self.lines).collect();
        ends.shuffle(rng);
        self.steer_to(&ends, rng);
    }

    /// Sorts the balls by their `ends`, in a random order so that the rungs show no pattern.
    fn steer_to(&mut self, ends: &[usize], rng: &mut impl Rng) {
        loop {
            let crossed: Vec<usize> = (0..self.lines - 1)
                .filter(|&gap| ends[self.balls[gap]] > ends[self.balls[gap + 1]])
                .collect();
            if crossed.is_empty() {
                return;
            }
            self.add(crossed[rng.random_range(0..crossed.len() as u32) as usize]);
        }
    }

    /// A rung slides up past those it shares no line with, which changes no route.
    fn add(&mut self, gap: usize) {
        let neighbours = &self.heights[gap.saturating_sub(1)..(gap + 2).min(self.lines - 1)];
        let row = neighbours.iter().copied().max().unwrap_or(0);
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        self.rows[row].push(gap);
        self.heights[gap] = row + 1;
        self.balls.swap(gap, gap + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;
    use statrs::distribution::{ChiSquared, ContinuousCDF};
    use std::collections::HashMap;

    /// The balls at the bottom, from the rows alone.
    fn outcome(drawing: &Drawing) -> Vec<usize> {
        let mut balls: Vec<usize> = (0..drawing.lines).collect();
        drawing.rows.iter().flatten().for_each(|&gap| balls.swap(gap, gap + 1));
        balls
    }

    fn uniformity_p_value(fair: bool) -> f64 {
        let mut seen = HashMap::<_, f64>::new();
        let draws = 48_000;
        for seed in 0..draws {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut drawing = Drawing::random(4, 5, &mut rng);
            if fair {
                drawing.make_fair(&mut rng);
            }
            *seen.entry(outcome(&drawing)).or_default() += 1.0;
        }
        let statistic = seen.values().map(|count| count * count).sum::<f64>() * 24.0 / draws as f64
            - draws as f64;
        ChiSquared::new(23.0).unwrap().sf(statistic)
    }

    #[test]
    fn a_fair_ladder_is_uniform_over_permutations_and_a_plain_one_is_not() {
        assert!(uniformity_p_value(true) > 0.001);
        assert!(uniformity_p_value(false) < 1e-100);
    }

    #[test]
    fn steering_reaches_exactly_the_chosen_outcome() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for lines in 2..40 {
            let mut drawing = Drawing::random(lines, 30, &mut rng);
            let mut ends = Vec::from_iter(0..lines);
            ends.shuffle(&mut rng);
            drawing.steer_to(&ends, &mut rng);
            assert!(outcome(&drawing).iter().enumerate().all(|(end, &start)| ends[start] == end));
        }
    }
}
