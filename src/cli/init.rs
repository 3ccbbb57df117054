//! `init`.

use clap::Args;

use super::output;
use crate::config::GAMES;
use crate::error::Result;
use crate::input::choose;

const SETTINGS: &str = include_str!("../config/settings.toml");
/// In the order of `GAMES`.
const EXPERIMENTS: [&str; GAMES.len()] = [
    include_str!("../games/knockout/template.toml"),
    include_str!("../games/dice/template.toml"),
    include_str!("../games/ladder/template.toml"),
];

/// Print a commented config to start from
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks init dice > dice.toml")]
pub struct Init {
    /// knockout, dice or ladder [default: one experiment of each]
    game: Option<String>,
}

impl Init {
    pub fn execute(self) -> Result<()> {
        let experiments = match self.game {
            Some(game) => EXPERIMENTS[choose("game", &game, &GAMES.map(|game| game.name))?].into(),
            None => EXPERIMENTS.join("\n"),
        };
        output::print(&format!("{SETTINGS}\n{experiments}"))
    }
}
