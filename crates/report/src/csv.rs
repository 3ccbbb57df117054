//! The CSV files. Their columns are part of the public interface.

use std::borrow::Cow;
use std::io::{self, Write};

use oddsworks_core::parallel;
use oddsworks_core::rows::Estimand;
use oddsworks_core::study::{Convergence, Experiment, Outcome};
use oddsworks_core::text::{decimal, printable};

use super::crossing::Solved;

const WHAT: [&str; 5] = ["experiment", "game", "metric", "subject", "target"];
/// This many rows are formatted in parallel before they are written out.
const ROWS_PER_BATCH: usize = 50_000;

pub fn write_estimates(out: &mut impl Write, outcomes: &[Outcome]) -> io::Result<()> {
    let has_weights = outcomes.iter().any(|outcome| outcome.rows.is_rare);
    let columns = format!(
        "trials hits estimate std_error ci_low ci_high exact error p_value verdict stopped_by{}",
        if has_weights { " effective_trials" } else { "" }
    );
    write_table(
        out,
        &columns,
        outcomes,
        |outcome| &outcome.experiment,
        |outcome, rows| {
            for (row, finding) in outcome.findings.iter().enumerate() {
                let estimate = finding.estimate;
                let cells = [
                    finding.trials.to_string(),
                    finding.hits.map(|hits| hits.to_string()).unwrap_or_default(),
                    number(estimate.value),
                    number(estimate.std_error),
                    number(estimate.low),
                    number(estimate.high),
                    outcome.exact_text(row),
                    number(finding.exact.map(|exact| estimate.value - exact)),
                    number(finding.p_value),
                    finding.verdict.word().into(),
                    outcome.stopped_by.word().into(),
                    number(finding.weighted().map(|weighted| weighted.effective_trials)),
                ];
                rows.push(&finding.estimand, &cells[..cells.len() - usize::from(!has_weights)])?;
            }
            Ok(())
        },
    )
}

pub fn write_differences(out: &mut impl Write, outcomes: &[&Outcome]) -> io::Result<()> {
    let compared = Vec::from_iter(outcomes.iter().filter(|outcome| outcome.comparison.is_some()));
    write_table(
        out,
        "difference std_error ci_low ci_high exact p_value verdict",
        &compared,
        |outcome| &outcome.experiment,
        |outcome, rows| {
            for difference in outcome.differences() {
                let estimate = difference.estimate;
                let cells = [
                    number(estimate.value),
                    number(estimate.std_error),
                    number(estimate.low),
                    number(estimate.high),
                    number(difference.exact),
                    number(difference.p_value),
                    difference.verdict.word().into(),
                ];
                rows.push(&outcome.findings[difference.row].estimand, &cells)?;
            }
            Ok(())
        },
    )
}

pub fn write_convergence(out: &mut impl Write, studies: &[Convergence]) -> io::Result<()> {
    let columns = "trials replicates mean_estimate exact rmse predicted_rmse coverage \
        mean_half_width bias bias_se rmse_se coverage_se";
    write_table(
        out,
        columns,
        studies,
        |study| &study.pooled.experiment,
        |study, rows| {
            for (index, finding) in study.pooled.findings.iter().enumerate() {
                for (trials, point) in
                    study.curve.iter().map(|step| (step.trials, &step.points[index]))
                {
                    let cells = [
                        trials.to_string(),
                        study.replicates.to_string(),
                        number(point.mean_estimate),
                        study.pooled.exact_text(index),
                        number(point.rmse.value),
                        number(point.predicted_rmse),
                        number(point.coverage.map(|coverage| coverage.value)),
                        number(point.mean_half_width),
                        number(point.bias.map(|bias| bias.value)),
                        number(point.bias.map(|bias| bias.std_error)),
                        number(point.rmse.std_error),
                        number(point.coverage.map(|coverage| coverage.std_error)),
                    ];
                    rows.push(&finding.estimand, &cells)?;
                }
            }
            Ok(())
        },
    )
}

pub fn write_solutions(out: &mut impl Write, outcomes: &[&Outcome]) -> io::Result<()> {
    // The key that was sought has the column `solution`.
    let solved = Vec::from_iter(outcomes.iter().filter_map(|&outcome| {
        let solved = Solved::of(outcome)?;
        let mut experiment = outcome.experiment.clone();
        experiment.swept.retain(|swept| swept.key != solved.seek.key);
        Some((experiment, solved))
    }));
    write_table(
        out,
        "key value solution ci_low ci_high exact verdict trials",
        &solved,
        |entry| &entry.0,
        |(_, Solved { row, seek, crossing, audit }), rows| {
            let cells = [
                text_cell(&seek.key).into(),
                number(seek.value),
                number(crossing.solution),
                number(crossing.low),
                number(crossing.high),
                number(audit.exact),
                audit.verdict.word().into(),
                crossing.trials.to_string(),
            ];
            rows.push(&row.finding.estimand, &cells)
        },
    )
}

/// Each experiment comes with its exact values, already spelt out, or with its crossing.
pub fn write_exact(out: &mut impl Write, solved: &[(Experiment, Vec<String>)]) -> io::Result<()> {
    let has_seek = solved.iter().any(|(experiment, _)| experiment.settings.seek.is_some());
    write_table(
        out,
        if has_seek { "key value exact" } else { "exact" },
        solved,
        |entry| &entry.0,
        |(experiment, values), rows| {
            let mut estimands = experiment.setup.named_rows().estimands();
            let mut leading = vec![String::new(); if has_seek { 2 } else { 0 }];
            if let Some(seek) = &experiment.settings.seek {
                estimands = Vec::from_iter(experiment.focused_row().map(|(_, row)| row));
                leading = vec![text_cell(&seek.key).into(), number(seek.value)];
            }
            estimands.iter().zip(values).try_for_each(|(estimand, value)| {
                rows.push(estimand, &[&leading, std::slice::from_ref(value)].concat())
            })
        },
    )
}

/// One experiment's rows, with the cells that they all share.
struct CsvWriter<'a> {
    writer: csv::Writer<Vec<u8>>,
    leading: [Cow<'a, str>; 2],
    swept: Vec<Cow<'a, str>>,
}

impl CsvWriter<'_> {
    fn push(&mut self, estimand: &Estimand, cells: &[String]) -> io::Result<()> {
        let what =
            [&estimand.metric, &estimand.subject, &estimand.target].map(|text| text_cell(text));
        let leading = self.leading.iter().chain(&what).map(AsRef::<str>::as_ref);
        let fields = leading
            .chain(cells.iter().map(String::as_str))
            .chain(self.swept.iter().map(AsRef::as_ref));
        Ok(self.writer.write_record(fields)?)
    }
}

fn write_table<T: Sync>(
    out: &mut impl Write,
    columns: &str,
    items: &[T],
    experiment_of: impl Fn(&T) -> &Experiment + Sync,
    fill: impl Fn(&T, &mut CsvWriter) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let has_trials = columns.split(' ').any(|name| name == "trials");
    let mut swept_keys = Vec::new();
    for key in items.iter().flat_map(|item| &experiment_of(item).swept).map(|swept| &*swept.key) {
        let has_column = has_trials && key == "trials" || swept_keys.contains(&key);
        if !has_column {
            swept_keys.push(key);
        }
    }
    let mut header: Vec<String> =
        WHAT.into_iter().chain(columns.split(' ')).map(Into::into).collect();
    for &key in &swept_keys {
        // A key such as `exact` must not share its column's name with the solver's value.
        header.push(if header.iter().any(|name| name == key) {
            format!("sweep.{key}")
        } else {
            key.into()
        });
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header.iter().map(|name| text_cell(name).into_owned()))?;
    out.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)?;

    let format = |item: &T| {
        let experiment = experiment_of(item);
        let mut rows = CsvWriter {
            writer: csv::Writer::from_writer(Vec::new()),
            leading: [&*experiment.name, &experiment.setup.name].map(text_cell),
            swept: swept_keys
                .iter()
                .map(|key| text_cell(experiment.swept_value(key).unwrap_or_default()))
                .collect(),
        };
        fill(item, &mut rows)?;
        rows.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    };
    let widest = items.iter().map(|item| experiment_of(item).setup.row_count).max().unwrap_or(1);
    for batch in items.chunks(ROWS_PER_BATCH.div_ceil(widest.max(1))) {
        let texts: Vec<io::Result<Vec<u8>>> = parallel::map(batch, format);
        texts.into_iter().try_for_each(|text| out.write_all(&text?))?;
    }
    Ok(())
}

/// Formats a number for a cell, which is empty where there is no finite value.
pub fn number(value: impl Into<Option<f64>>) -> String {
    // Readers choke on subnormal numbers, which hold few digits anyway.
    let normal = |value: f64| if value.is_subnormal() { 0.0 } else { value };
    value.into().filter(|value| value.is_finite()).map(normal).map(decimal).unwrap_or_default()
}

/// Users' text as a cell that neither a spreadsheet nor a terminal will act on.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let digits =
        |part: &str| part.starts_with(|c: char| c.is_ascii_digit()) && part.parse::<f64>().is_ok();
    let is_negative_number = text.strip_prefix('-').is_some_and(digits);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number {
        return format!("'{}", printable(text)).into();
    }
    printable(text)
}
