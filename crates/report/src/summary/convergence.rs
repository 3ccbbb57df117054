//! A convergence study, for a terminal.

use std::fmt::Write;

use oddsworks_core::stats::Measured;
use oddsworks_core::study::{Convergence, Finding, Verdict};
use oddsworks_core::text::{counted, grouped, printable, shortened};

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
        text.extend(
            conclusions(study).iter().map(|conclusion| format!("  {}\n", printable(conclusion))),
        );
        text += "\n";
    }
    text + &left_out("", studies.len().saturating_sub(MAX_GROUPS), "more experiment")
}

pub fn error_name(study: &Convergence) -> &'static str {
    if study.pooled.count(Verdict::Unchecked) > 0 { "spread" } else { "rms error" }
}

/// The bias at the most trials, of each row that has an exact value and varies.
pub fn biases(study: &Convergence) -> Vec<(&Finding, Measured)> {
    let points = study.curve.last().into_iter().flat_map(|step| &step.points);
    let rows = study.pooled.findings.iter().zip(points);
    let biases = rows.filter_map(|(finding, point)| Some((finding, point.bias?)));
    biases.filter(|(_, bias)| bias.std_error > 1e-12 * bias.value.abs()).collect()
}

fn clearest_bias(study: &Convergence) -> Option<String> {
    let biases = biases(study);
    let size = |bias: &Measured| (bias.value / bias.std_error).abs();
    let (finding, bias) = biases.iter().max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)))?;
    Some(format!(
        "bias at {}: {:.1e} ± {:.1e} for {}{}",
        counted(study.curve.last()?.trials, "trial"),
        bias.value,
        bias.std_error,
        shortened(&finding.label(), 80),
        match biases.len() {
            1 => String::new(),
            rows => format!(", the clearest of {}", counted(rows, "row")),
        }
    ))
}

/// The slope, the coverage and the bias, each with one standard error.
pub fn conclusions(study: &Convergence) -> Vec<String> {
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
    [slope, coverage].into_iter().chain(clearest_bias(study)).collect()
}
