//! What the terminal and the page both say of a convergence study.

use oddsworks_core::stats::Measured;
use oddsworks_core::study::{Convergence, Verdict};
use oddsworks_core::text::{counted, grouped, shortened};

use super::digits::NONE;
use super::table::{Line, Table};

/// A line for each count of trials. Each study comes with its names on these `keys`.
pub fn table(keys: Vec<String>, studies: &[(Vec<String>, &Convergence)]) -> Table {
    let header = ["trials", error_name(studies[0].1), "predicted", "coverage"].map(String::from);
    let mut table = Table { header: [keys, header.into()].concat(), ..Table::default() };
    for (names, study) in studies {
        for step in &study.curve {
            let coverage = step.coverage.map_or(NONE.into(), |it| format!("{:.3}", it.value));
            let [error, predicted] =
                [step.error.value, step.predicted_error].map(|error| format!("{error:.2e}"));
            let numbers = vec![grouped(step.trials), error, predicted, coverage];
            table.lines.push(Line { names: names.clone(), numbers, is_mismatch: false });
        }
    }
    table
}

pub fn error_name(study: &Convergence) -> &'static str {
    if study.pooled.count(Verdict::Unchecked) > 0 { "spread" } else { "rms error" }
}

/// The bias at the most trials that is furthest from 0, of the rows that have an exact value and vary.
fn clearest_bias(study: &Convergence) -> Option<String> {
    let rows = study.pooled.findings.iter().zip(&study.curve.last()?.points);
    let biases = rows.filter_map(|(finding, point)| Some((finding, point.bias?)));
    let biases = Vec::from_iter(biases.filter(|(_, it)| it.std_error > 1e-12 * it.value.abs()));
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
