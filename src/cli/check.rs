//! `check`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;

use super::options::load;
use super::output;
use crate::config::Overrides;
use crate::contract::Reach;
use crate::error::Result;
use crate::games::Games;
use crate::report::Grid;
use crate::runner::{Forecast, long_block_warning};
use crate::simd::CpuPath;
use crate::text::{counted, duration, grouped};

/// Validate a config, and list its experiments with their rows and a rough running time
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks check my.toml")]
pub struct Check {
    /// The config, a TOML file, or - for standard input
    config: PathBuf,
}

impl Check {
    pub fn execute(self, games: &Games) -> Result<()> {
        let config = load(games, &self.config, Overrides::default())?;
        config.check_playable()?;
        let experiments = config.experiments();
        let forecasts: Vec<Forecast> =
            experiments.par_iter().map(|each| Forecast::of(each, CpuPath::best())).collect();
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);

        let mut grid = Grid::with_header(["experiment", "game", "exact", "rows", "trials", "time"]);
        for (experiment, forecast) in experiments.iter().zip(&forecasts) {
            let bound = if experiment.settings.target().is_some() { "up to " } else { "" };
            let numbers = [
                grouped(experiment.setup.rows as u64),
                format!("{bound}{}", grouped(forecast.trials)),
                duration(Forecast::wall_seconds(std::slice::from_ref(forecast), cores)),
            ];
            grid.push(
                [&experiment.title(), &*experiment.setup.name, word(forecast.reach)],
                numbers,
            );
        }
        output::print(&grid.aligned(""))?;
        long_block_warning(experiments, CpuPath::best()).into_iter().for_each(output::warn);
        let total = format!(
            ": {}, {}, roughly {} on {}",
            counted(experiments.len(), "experiment"),
            counted(experiments.iter().map(|each| each.setup.rows).sum::<usize>(), "row"),
            duration(Forecast::wall_seconds(&forecasts, cores)),
            counted(cores, "core")
        );
        output::print_styled(output::GOOD, "ok", &total)
    }
}

fn word(reach: Option<Reach>) -> &'static str {
    match reach {
        None => "off",
        Some(Reach { solves_some: true, beyond: None, .. }) => "yes",
        Some(Reach { solves_some: true, .. }) => "in part",
        Some(Reach { beyond: Some(_), .. }) => "out of reach",
        Some(_) => "no solver",
    }
}
