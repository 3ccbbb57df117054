//! `check`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;

use super::output;
use crate::config::Config;
use crate::error::Result;
use crate::report::Grid;
use crate::simd::CpuPath;
use crate::text::{counted, duration, grouped};

/// The models' rough costs are for AVX2.
const PORTABLE_SLOWDOWN: f64 = 3.0;
const SECONDS_A_ROW: f64 = 4e-6;

/// Validate a config, and list its experiments with their rows and a rough running time
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks check my.toml")]
pub struct Check {
    /// The config, a TOML file
    config: PathBuf,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let config = Config::load(&self.config)?;
        config.check_playable()?;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let slowdown = if CpuPath::best().name() == "portable" { PORTABLE_SLOWDOWN } else { 1.0 };

        let mut grid = Grid::with_header(["experiment", "game", "exact", "rows", "trials", "time"]);
        let (mut all_rows, mut all_seconds) = (0, 0.0);
        for experiment in config.experiments() {
            let (rules, trials) = (&experiment.rules, experiment.settings.likely_trials());
            let (exact, solving) = match rules.floats() {
                _ if !experiment.settings.exact => ("off", 0.0),
                solver if solver.within_reach() => ("yes", solver.seconds()),
                _ => ("out of reach", 0.0),
            };
            let (rows, playing) =
                (rules.quantity_count(), trials as f64 * rules.nanoseconds() * 1e-9 * slowdown);
            let seconds = (playing + solving + rows as f64 * SECONDS_A_ROW) / cores as f64;
            let bound = if experiment.settings.half_width.is_some() { "up to " } else { "" };
            let numbers =
                [grouped(rows as u64), format!("{bound}{}", grouped(trials)), duration(seconds)];
            grid.push([&experiment.title(), rules.name(), exact], numbers);
            (all_rows, all_seconds) = (all_rows + rows, all_seconds + seconds);
        }
        output::print(&grid.aligned(""))?;
        let (experiments, rows) =
            (counted(config.experiments().len(), "experiment"), counted(all_rows, "row"));
        let time = format!("roughly {} on {}", duration(all_seconds), counted(cores, "core"));
        output::print_styled(output::GOOD, "ok", &format!(": {experiments}, {rows}, {time}"))
    }
}
