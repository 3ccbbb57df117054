//! How far the explosions of one first die can go. It gives bounds only: no throw is played or
//! weighed with it.

use super::{Bounds, Faces, Pool};

/// A chain with no cap passes its `depth` with a chance below 10^-`DEPTH_DIGITS`. The limits allow
/// fewer than 10^35 first dice in a run.
const DEPTH_DIGITS: f64 = 70.0;

/// The throws of a die that stand after any reroll, as those that explode and those that do not.
#[derive(Debug, Clone, Copy)]
pub struct Chain {
    /// The equally likely ways for a throw to explode, and to end the chain.
    pub exploding: u64,
    pub ending: u64,
    /// What an exploding throw adds to the die, or 0.
    pub steps: Bounds,
    /// What the last throw adds. The range is empty if every throw explodes.
    pub ends: Bounds,
    /// The sum of the steps' sizes over all the ways to explode.
    pub distance: f64,
}

/// Neighbouring faces that can stand, have one sign, and are alike to every modifier.
pub struct Run {
    /// What these faces add to their die.
    pub scores: Bounds,
    pub ways: u64,
    pub explodes: bool,
}

impl Pool {
    pub fn chain(&self) -> Chain {
        let mut chain = Chain {
            exploding: 0,
            ending: 0,
            steps: Bounds::only(0),
            ends: Bounds { min: Bounds::ALL.max, max: Bounds::ALL.min },
            distance: 0.0,
        };
        for Run { scores, ways, explodes } in self.runs() {
            if explodes {
                chain.exploding += ways;
                chain.steps = chain.steps.hull(scores);
                chain.distance += ways as f64 * (scores.min + scores.max).abs() as f64 / 2.0;
            } else {
                chain.ending += ways;
                chain.ends = chain.ends.hull(scores);
            }
        }
        chain
    }

    pub fn runs(&self) -> Vec<Run> {
        let runs: Vec<(Bounds, usize)> = match &self.faces {
            Faces::Listed(faces) => {
                faces.iter().map(|face| (Bounds::only(face.value), face.sides)).collect()
            }
            Faces::Range(range) => {
                let rerolls = self.reroll.map(|reroll| reroll.on);
                let explosions = self.explosion.map(|explosion| explosion.on);
                let named = [Some(Bounds::ALL), rerolls, explosions, self.success];
                let edges = named.into_iter().flatten().flat_map(|on| [on.min, on.max + 1]);
                let mut edges = Vec::from_iter(edges.chain([0]));
                edges.sort_unstable();
                let run = |pair: &[i128]| range.and(Bounds { min: pair[0], max: pair[1] - 1 });
                edges.windows(2).map(run).map(|run| (run, run.count() as usize)).collect()
            }
        };
        let sides = self.faces.sides() as u64;
        let rerolled = self.reroll.map_or(0, |reroll| self.faces.sides_within(reroll.on)) as u64;
        let ways = |face: i128| match self.reroll {
            None => 1,
            Some(reroll) if reroll.is_once => rerolled + sides * u64::from(!reroll.on.holds(face)),
            Some(reroll) => u64::from(!reroll.on.holds(face)),
        };
        let run = |(faces, sides): (Bounds, usize)| {
            let success = self.throw_success().map(|success| success.holds(faces.min));
            Run {
                scores: success.map_or(faces, |success| Bounds::only(success.into())),
                ways: sides as u64 * ways(faces.min),
                explodes: self.explodes_on(faces.min),
            }
        };
        runs.into_iter().map(run).filter(|run| run.ways > 0).collect()
    }

    /// The largest number of further throws of one first die that the simulator has room for.
    pub fn depth(&self) -> usize {
        match self.explosion {
            None => 0,
            Some(explosion) => explosion
                .cap
                .unwrap_or_else(|| self.chain().depth_at(DEPTH_DIGITS * std::f64::consts::LN_10)),
        }
    }
}

impl Chain {
    /// The number of further throws that a chain exceeds with a chance below `exp(-rarity)`.
    pub fn depth_at(&self, rarity: f64) -> usize {
        (rarity / libm::log1p(self.ending as f64 / self.exploding as f64)).ceil() as usize
    }

    /// The bounds of a chain that ends by itself within `depth` further throws.
    pub fn bounds(&self, depth: usize) -> Bounds {
        self.ends.plus(self.steps.times(depth))
    }

    /// The bounds of a chain of any length.
    pub fn extent(&self) -> Bounds {
        self.ends.plus(self.steps.product(Bounds::at_least(0)))
    }
}
