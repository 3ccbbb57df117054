//! The `solve` command.

use std::path::PathBuf;

use clap::Args;
use oddsworks_core::error::Result;
use oddsworks_core::value::Overrides;

use super::options::load;
use super::output;
use crate::games::Games;
use crate::runner::Solution;

/// Print the exact answers alone, as CSV
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks solve my.toml --fractions")]
pub struct Solve {
    /// The config, a TOML file, or - for standard input
    config: PathBuf,
    /// Print exact fractions, like 2/5
    #[arg(long)]
    fractions: bool,
    /// Accepted for symmetry with the other commands: the output is always CSV
    #[arg(long, hide = true)]
    csv: bool,
}

impl Solve {
    pub fn execute(self, games: &Games) -> Result<()> {
        let config = load(games, &self.config, Overrides::default())?;
        let solution =
            if self.fractions { Solution::fractions(&config) } else { Solution::floats(&config) }?;
        solution.warnings().iter().cloned().for_each(output::warn);
        output::stream(|out| solution.write_csv(out))
    }
}
