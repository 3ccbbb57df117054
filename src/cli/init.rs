//! The `init` command.

use clap::Args;
use oddsworks_core::error::Result;

use super::output;
use crate::games::Games;

/// Print a commented config to start from
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks init > my.toml")]
pub struct Init {
    /// The game [default: one experiment of each]
    game: Option<String>,
}

impl Init {
    pub fn execute(self, games: &Games) -> Result<()> {
        output::print(&games.template(self.game.as_deref())?)
    }
}
