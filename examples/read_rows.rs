//! Runs a config and reads its rows. `cargo run --release --example read_rows -- my.toml`

use oddsworks::{Config, Options};

fn main() -> Result<(), oddsworks::Error> {
    let path = std::env::args().nth(1).unwrap_or("configs/classics.toml".into());
    let config = Config::load(path)?;
    let estimates = oddsworks::run(config.experiments(), &Options::default())?;
    for row in estimates.rows().filter(|row| row.game() == "knockout" && row.metric() == "win") {
        let name = row.subject();
        let chance = row.estimate();
        let interval = row.interval();
        println!("{}: {name} wins {chance:.4}, within {interval:.4?}", row.experiment());
    }
    println!(
        "{} of {} rows contradict their exact value",
        estimates.mismatches(),
        estimates.rows().count()
    );
    Ok(())
}
