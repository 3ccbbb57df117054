//! Refuses a relative target that the solver shows would take years.

use oddsworks_core::error::{Error, Result};
use oddsworks_core::stats::normal_quantile;
use oddsworks_core::study::{Experiment, targeted_rows};
use oddsworks_core::text::{duration, rounded};

use super::Forecast;

const YEAR: f64 = 365.0 * 86_400.0;
/// The seconds that the solver may take for this, by its own estimates, over a whole config.
const BUDGET: f64 = 15.0;

/// `cores` share the work.
pub fn check_targets(
    experiments: &[Experiment],
    forecasts: &[Forecast],
    cores: usize,
) -> Result<()> {
    let mut left = BUDGET;
    for (experiment, forecast) in experiments.iter().zip(forecasts) {
        let settings = &experiment.settings;
        let (Some(share), Some(reach)) = (settings.relative_error, forecast.reach) else {
            continue;
        };
        if settings.rare || !reach.solves_some || reach.seconds > left || !forecast.pace.is_finite()
        {
            continue;
        }
        left -= reach.seconds;
        let (exact, z) =
            (experiment.setup.solve::<f64>().values, normal_quantile(settings.error_rate() / 2.0));
        for (row, estimand) in targeted_rows(experiment) {
            let Some(chance) = exact[row].filter(|&it| it > 0.0 && estimand.is_chance()) else {
                continue;
            };
            let width = (share * chance).max(settings.half_width.unwrap_or(0.0));
            let trials = z * z * (1.0 - chance) * (chance / width) / width;
            let seconds = trials * forecast.pace / cores as f64;
            if seconds > YEAR {
                let label = format!("{} {}", estimand.metric, estimand.names());
                let error = Error::input(format!(
                    "{} has the exact chance {}, so its relative_error would take {} trials, or about {}",
                    label.trim_end(),
                    rounded(chance, 3),
                    rounded(trials, 1),
                    duration(seconds)
                ));
                let help = "put that row alone in `focus` with `rare = true`, in knockout or a program; or add a `half_width`";
                return Err(experiment.locate_error(error.help(help)));
            }
        }
    }
    Ok(())
}
