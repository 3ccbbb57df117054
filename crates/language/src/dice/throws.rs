//! How many throws a pool takes on average. No game is played or solved with that.

use super::{Bounds, Pool};

impl Pool {
    /// The average, over throws that stand after any reroll, of something that `sum` adds up over
    /// the sides within some bounds.
    pub fn average(&self, sum: impl Fn(Bounds) -> f64) -> f64 {
        let sides = self.faces.sides() as f64;
        let all = sum(Bounds::ALL);
        let Some(reroll) = self.reroll else { return all / sides };
        let standing = all - sum(reroll.on);
        let rerolled = self.faces.sides_within(reroll.on) as f64;
        if reroll.is_once {
            (standing + rerolled * all / sides) / sides
        } else {
            standing / (sides - rerolled)
        }
    }

    pub fn share_within(&self, bounds: Bounds) -> f64 {
        self.average(|within| self.faces.sides_within(within.and(bounds)) as f64)
    }

    pub fn explosive_share(&self) -> f64 {
        self.explosion.map_or(0.0, |explosion| self.share_within(explosion.on))
    }

    /// The mean number of throws that stand, for each first die.
    pub fn chain_length(&self) -> f64 {
        if self.is_endless() {
            let chain = self.chain();
            return 1.0 + chain.exploding as f64 / chain.ending as f64;
        }
        let share = self.explosive_share();
        (0..self.depth()).fold(1.0, |rest, _| 1.0 + share * rest)
    }

    /// The mean number of throws for each one that stands.
    pub fn attempts(&self) -> f64 {
        self.reroll.map_or(1.0, |reroll| {
            let share = self.faces.sides_within(reroll.on) as f64 / self.faces.sides() as f64;
            if reroll.is_once { 1.0 + share } else { 1.0 / (1.0 - share) }
        })
    }

    /// The mean number of throws in one roll.
    pub fn throws(&self) -> f64 {
        self.dice as f64 * self.chain_length() * self.attempts()
    }
}
