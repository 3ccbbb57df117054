//! A convergence study, for a terminal.

use std::fmt::Write;

use oddsworks_core::stats::Measured;
use oddsworks_core::study::{Convergence, Verdict};
use oddsworks_core::text::{grouped, printable};

use super::{MAX_GROUPS, left_out};
use crate::Grid;

pub fn convergence_summary(studies: &[Convergence]) -> String {
    let mut text = String::new();
    for study in studies.iter().take(MAX_GROUPS) {
        let experiment = &study.pooled.experiment;
        let seed = experiment.settings.seed;
        let _ = writeln!(
            text,
            "{}: {}, {} replicates, seed {seed}",
            printable(&experiment.title()),
            experiment.setup.name,
            study.replicates
        );
        let mut grid = Grid::with_header(["trials", error_name(study), "predicted", "coverage"]);
        for step in &study.curve {
            let coverage =
                step.coverage.map_or("-".into(), |coverage| format!("{:.3}", coverage.value));
            let [error, predicted] =
                [step.error.value, step.predicted_error].map(|error| format!("{error:.2e}"));
            grid.push(None::<&str>, [grouped(step.trials), error, predicted, coverage]);
        }
        text += &grid.aligned("  ");
        text.extend(conclusions(study).map(|conclusion| format!("  {conclusion}\n")));
        text += "\n";
    }
    text + &left_out("", studies.len().saturating_sub(MAX_GROUPS), "more experiment")
}

pub fn error_name(study: &Convergence) -> &'static str {
    if study.pooled.count(Verdict::Unchecked) > 0 { "spread" } else { "rms error" }
}

/// The slope and the coverage, each with one standard error.
pub fn conclusions(study: &Convergence) -> [String; 2] {
    let measured = |Measured { value, std_error }| format!("{value:.3} ± {std_error:.3}");
    let slope = match study.slope {
        Some(slope) => format!(
            "slope of {} against trials: {} (theory: -0.5)",
            error_name(study),
            measured(slope)
        ),
        None => "no slope: it takes two trial counts and an outcome that varies".into(),
    };
    let coverage = match study.coverage {
        Some(coverage) => format!(
            "coverage: {} (stated: {})",
            measured(coverage),
            study.pooled.experiment.settings.confidence
        ),
        None if study.pooled.count(Verdict::Unchecked) == 0 => {
            "no coverage: every outcome is certain".into()
        }
        None => {
            "no exact value: this is the spread between replicates, and coverage is unknown".into()
        }
    };
    [slope, coverage]
}
