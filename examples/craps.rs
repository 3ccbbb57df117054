//! A game of your own, with the whole command line: the pass line in craps, with loaded dice.
//!
//! `cargo run --release --example craps -- run examples/craps.toml`

use oddsworks::rand::RngExt;
use oddsworks::{
    Batch, Chances, Error, Exact, Form, Games, Key, Labels, Layout, Limit, Means, Metric, Rules,
    Scalar, Scores, Spread, Table,
};

const SIX: Limit = Limit::new("six", 0..=20);
const POINTS: [i32; 6] = [4, 5, 6, 8, 9, 10];

struct Craps {
    six: i32,
    win: Chances,
    made: Chances,
    rolls: Means,
}

impl Rules for Craps {
    const NAME: &str = "craps";
    const KEYS: &[Key] =
        &[Key::new("six", Form::Whole(&SIX), "How many times as likely a six is. Default 1.")];
    const METRICS: &[Metric] = &[
        Metric::chance("win", "chance that the pass line wins").by_default(),
        Metric::chance("made", "chance that the point is set and then made").axes("point", ""),
        Metric::mean("rolls", "number of rolls that settle the bet").by_default(),
    ];
    const TEMPLATE: &str = include_str!("craps.toml");

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self, Error> {
        Ok(Self {
            six: keys.read("six", |six| six.whole(&SIX))?.unwrap_or(1) as i32,
            win: layout.chances("win", Labels::one)?,
            made: layout.chances("made", || Labels::each(POINTS.map(|point| point.to_string())))?,
            rolls: layout.means("rolls", Labels::one, |_| Spread::upward(1, 15.0))?,
        })
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        batch.each(|rng| {
            let mut rolls = 0;
            let mut roll = || {
                rolls += 1;
                (0..2).map(|_| rng.random_range(1..6 + self.six).min(6)).sum::<i32>()
            };
            let first = roll();
            if let Some(row) = POINTS.iter().position(|&point| point == first) {
                if std::iter::repeat_with(roll).find(|&sum| sum == first || sum == 7) != Some(7) {
                    scores.hit(self.made, row);
                    scores.hit(self.win, 0);
                }
            } else if first == 7 || first == 11 {
                scores.hit(self.win, 0);
            }
            scores.record(self.rolls, 0, rolls);
        });
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        let weight = |face| match face {
            1..=5 => 1,
            6 => self.six,
            _ => 0,
        };
        let ways = |sum: i32| (1..=6).map(|face| weight(face) * weight(sum - face)).sum::<i32>();
        let ratio = |part: i32, whole: i32| N::from(part) / N::from(whole);
        let all = (5 + self.six).pow(2);

        // Once a point is set, only it and 7 matter.
        let made = POINTS.map(|point| ratio(ways(point).pow(2), all * (ways(point) + ways(7))));
        let waits = POINTS.map(|point| ratio(ways(point), ways(point) + ways(7)));
        exact.chances(
            self.win,
            [made.iter().cloned().fold(ratio(ways(7) + ways(11), all), |a, b| a + b)],
        );
        exact.chances(self.made, made);
        exact.means(self.rolls, [waits.into_iter().fold(N::from(1), |a, b| a + b)]);
    }
}

fn main() -> std::process::ExitCode {
    oddsworks::command_line(&Games::default().with::<Craps>())
}
