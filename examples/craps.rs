//! A fourth game: the pass line in craps. `cargo run --release --example craps`

use oddsworks::rand::{Rng, RngExt};
use oddsworks::{Experiment, Game, Options, Quantity, Tally};

const WIN: usize = 0;
const ROLLS: usize = 1;

struct Craps;

impl Game for Craps {
    fn name(&self) -> &str {
        "craps"
    }

    fn quantities(&self) -> Vec<Quantity> {
        vec![Quantity::chance("win"), Quantity::mean("rolls", 10.0)]
    }

    fn play(&self, rng: &mut impl Rng, tally: &mut Tally) {
        let mut rolls = 0;
        let mut roll = || {
            rolls += 1;
            rng.random_range(1..=6) + rng.random_range(1..=6)
        };
        let won = match roll() {
            7 | 11 => true,
            2 | 3 | 12 => false,
            point => {
                std::iter::repeat_with(roll).find(|&sum| sum == point || sum == 7) == Some(point)
            }
        };
        if won {
            tally.hit(WIN);
        }
        tally.record(ROLLS, rolls);
    }

    fn exact(&self, quantity: usize) -> Option<f64> {
        Some(if quantity == WIN { 244.0 / 495.0 } else { 557.0 / 165.0 })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let experiment = Experiment::new("pass line", Craps).half_width(0.001);
    let estimates = oddsworks::run(&[experiment], &Options::default())?;
    estimates.write_csv(std::io::stdout())?;
    assert_eq!(estimates.mismatches(), 0);
    Ok(())
}

#[test]
fn the_example_agrees_with_its_exact_answer() {
    main().unwrap();
}
