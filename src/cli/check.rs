//! The `check` command.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use oddsworks_core::contract::Reach;
use oddsworks_core::error::Result;
use oddsworks_core::simd::CpuPath;
use oddsworks_core::text::{counted, duration, grouped};
use oddsworks_core::value::Overrides;
use oddsworks_report::Grid;

use super::options::load;
use super::output;
use crate::games::Games;
use crate::runner::{Forecast, ONLY_WHOLE_BLOCKS, SAVE_EVERY, check_targets};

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
        let forecasts = Forecast::of_each(experiments, CpuPath::best());
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        check_targets(experiments, &forecasts, cores)?;

        let mut grid = Grid::with_header(["experiment", "game", "exact", "rows", "trials", "time"]);
        for (experiment, forecast) in experiments.iter().zip(&forecasts) {
            let bound = match experiment.settings.stopping_key() {
                Some("seek") => "perhaps ",
                Some(_) => "up to ",
                None => "",
            };
            let numbers = [
                grouped(experiment.setup.row_count as u64),
                format!("{bound}{}", grouped(forecast.trials)),
                time(std::slice::from_ref(forecast), cores).unwrap_or("unknown".into()),
            ];
            grid.push(
                [&experiment.title(), &*experiment.setup.name, word(forecast.reach)],
                numbers,
            );
        }
        output::print(&grid.aligned(""))?;
        let timed = experiments.iter().zip(&forecasts).filter(|(_, each)| each.seconds.is_finite());
        if let Some((experiment, slowest)) =
            timed.max_by(|a, b| a.1.block_seconds.total_cmp(&b.1.block_seconds))
            && slowest.block_seconds > SAVE_EVERY.as_secs_f64()
        {
            output::warn(format!(
                "`{}`: a block of {} takes about {} and {ONLY_WHOLE_BLOCKS}",
                experiment.title(),
                counted(slowest.block_trials, "trial"),
                duration(slowest.block_seconds)
            ));
        }
        let time = match time(&forecasts, cores) {
            Some(time) => format!("roughly {time} on {}", counted(cores, "core")),
            None => {
                "but the time cannot be estimated, since the mean length of some game is infinite"
                    .into()
            }
        };
        let total = format!(
            ": {}, {}, {time}",
            counted(experiments.len(), "experiment"),
            counted(experiments.iter().map(|each| each.setup.row_count).sum::<usize>(), "row"),
        );
        output::print_styled(output::GOOD, "ok", &total)
    }
}

fn time(forecasts: &[Forecast], cores: usize) -> Option<String> {
    Some(Forecast::wall_seconds(forecasts, cores))
        .filter(|seconds| seconds.is_finite())
        .map(duration)
}

fn word(reach: Option<Reach>) -> &'static str {
    match reach {
        None => "off",
        Some(Reach { is_unsure: true, .. }) => "if in reach",
        Some(Reach { solves_some: true, beyond: None, .. }) => "yes",
        Some(Reach { solves_some: true, .. }) => "in part",
        Some(Reach { beyond: Some(_), .. }) => "out of reach",
        Some(_) => "no solver",
    }
}
