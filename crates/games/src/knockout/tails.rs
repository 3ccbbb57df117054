//! How heavy the tail of a game's length is, which the interval of its mean has to allow for.
//!
//! A game drags on when two players both have a small rate of something: of missing, of being
//! exposed as a rebounder, or of scoring. The wait is then exponential in the sum of their rates.
//! Near 0 an uncertain rate has a gamma law, so the wait's survival function is a product of
//! Laplace transforms, and falls as a power of the time.

use libm::{exp, log1p};

use super::{Field, Player};

/// The times over which a tail is followed grow by this factor, up to more than any run could see.
const TIME_STEP: f64 = 1.5;
const MAX_TIME: f64 = 1e12;

/// What the longest waits of a game do to the mean of its duels or its shots.
#[derive(Debug, Clone, Copy)]
pub struct Tail {
    /// The chance of a wait past `t` falls as `t` to minus this power. It is infinite where the
    /// chance falls exponentially.
    power: f64,
    /// The size of the waits that make up most of the variance: the third moment over the second.
    pub scale: f64,
}

impl Tail {
    const LIGHT: Self = Self { power: f64::INFINITY, scale: 0.0 };

    pub fn of_duels(field: &Field) -> Self {
        Self::of(field, Rate::of_missing).or(Self::of(field, Rate::of_exposure))
    }

    pub fn of_shots(field: &Field) -> Self {
        let duels = Self::of_duels(field);
        Self { scale: 2.0 * duels.scale, ..duels }.or(Self::of(field, Rate::of_scoring))
    }

    pub fn has_mean(self) -> bool {
        self.power > 1.0
    }

    pub fn has_variance(self) -> bool {
        self.power > 2.0
    }

    fn or(self, other: Self) -> Self {
        Self { power: self.power.min(other.power), scale: self.scale.max(other.scale) }
    }

    fn of(field: &Field, rate: fn(&Player) -> Rate) -> Self {
        if !field.is_uncertain() {
            return Self::LIGHT;
        }
        let mut rates = Vec::from_iter(field.iter().map(rate));
        // The game is known to end, so two players whose rates are surely 0 never meet.
        rates.sort_by(|a, b| a.power().total_cmp(&b.power()));
        rates.dedup_by(|next, rate| next.power() == 0.0 && rate.power() == 0.0);
        let [first, second, ..] = rates[..] else { return Self::LIGHT };

        let mut moments = [0.0; 2];
        let mut time = 0.1;
        while time < MAX_TIME {
            let two_least = |[least, next]: [f64; 2], rate: &Rate| {
                let hazard = rate.hazard(time);
                [least.min(hazard), next.min(least.max(hazard))]
            };
            let [least, next] = rates.iter().fold([f64::INFINITY; 2], two_least);
            let survival = exp(-least - next);
            moments[0] += 2.0 * time * time * survival;
            moments[1] += 3.0 * time * time * time * survival;
            time *= if survival > 1e-40 { TIME_STEP } else { f64::INFINITY };
        }
        // A round of the pair is two duels, or two shots.
        Self { power: first.power() + second.power(), scale: 2.0 * moments[1] / moments[0] }
    }
}

/// A constant, and a gamma variable of this `shape` and mean `shape / attempts`.
#[derive(Clone, Copy)]
struct Rate {
    constant: f64,
    shape: f64,
    attempts: f64,
}

impl Rate {
    fn certain(constant: f64) -> Self {
        Self { constant, shape: 0.0, attempts: 1.0 }
    }

    fn uncertain(seen: u64, attempts: u64) -> Self {
        Self { constant: 0.0, shape: seen as f64 + 1.0, attempts: attempts as f64 + 2.0 }
    }

    fn of_missing(player: &Player) -> Self {
        match player.belief {
            Some(belief) => Self::uncertain(belief.missed, belief.attempts()),
            None => Self::certain(player.skill.miss),
        }
    }

    /// One who seldom scores at once and seldom misses a rebound neither threatens nor is threatened.
    fn of_exposure(player: &Player) -> Self {
        let rebounds = player.rebound.miss * player.rebound.miss / 2.0;
        match player.belief {
            Some(belief) if belief.covers_rebounds => Self::certain(0.5),
            Some(belief) => {
                Self { constant: rebounds, ..Self::uncertain(belief.made, belief.attempts()) }
            }
            None => Self::certain(player.skill.hit + rebounds),
        }
    }

    fn of_scoring(player: &Player) -> Self {
        match player.belief {
            Some(belief) if belief.covers_rebounds => {
                Self::uncertain(belief.made, belief.attempts())
            }
            _ if player.skill.miss == 0.0 => Self::certain(1.0),
            _ => Self::certain(player.rebound.hit),
        }
    }

    fn power(self) -> f64 {
        if self.constant > 0.0 { f64::INFINITY } else { self.shape }
    }

    /// Minus the logarithm of its Laplace transform.
    fn hazard(self, time: f64) -> f64 {
        self.constant * time + self.shape * log1p(time / self.attempts)
    }
}

#[cfg(test)]
mod tests {
    use oddsworks::{Config, Error, Estimates, Options};

    fn played(keys: &str) -> Result<Estimates, Error> {
        let keys = keys.replace("; ", "\n");
        let config =
            Config::parse(&format!("[[experiment]]\ngame = 'knockout'\nuncertain = true\n{keys}"))?;
        oddsworks::run(config.experiments(), &Options::default())
    }

    #[test]
    fn a_mean_of_infinite_variance_has_no_interval_and_takes_no_target() {
        for keys in [
            "players = ['20/20', '20/20']; metrics = 'duels'",
            "players = ['5/5', 0.3, '5/5']; metrics = 'shots'",
            "players = [1, '4/5']; metrics = 'duels'",
            "players = ['0/5', '0/5']; metrics = 'shots'",
            "players = [0, '1/5']; metrics = 'shots'",
            "players = ['0/5', '0/9']; rebounds = 1; metrics = 'duels'",
        ] {
            let estimates = played(&format!("{keys}; trials = 100")).unwrap();
            let row = estimates.rows().next().unwrap();
            assert!(row.interval().start().is_infinite() && row.std_error().is_nan(), "{keys}");
            let refusal =
                played(&format!("{keys}; trials = 100; relative_error = 0.1")).unwrap_err();
            assert!(refusal.to_string().contains("variance is infinite"), "{refusal}");
        }
    }

    /// The means are integrals of the two-player formula over the skills.
    #[test]
    fn the_heaviest_tails_that_have_a_variance_are_covered() {
        for (keys, mean) in [
            ("players = [1, '3/5']; metrics = 'duels'", 6.0),
            ("players = ['20/20', '19/20']; metrics = 'shots'", 23.1),
            ("players = ['0/5', '1/5']; metrics = 'shots'", 10.886),
            ("players = [0.999, '4/5']; metrics = 'duels'", 11.735),
        ] {
            for trials in [30, 1_000, 5_000] {
                let seeds = "sweep.seed = { from = 1, to = 400 }";
                let estimates = played(&format!("{keys}; trials = {trials}; {seeds}")).unwrap();
                let covered = estimates.rows().filter(|row| row.interval().contains(&mean)).count();
                assert!(covered >= 372, "{keys}: {covered} of 400 at {trials} trials");
            }
        }
    }
}
