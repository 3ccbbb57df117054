//! The terminal summary: enough to read at a glance, with the rest left to the CSV.

use std::fmt::Write;

use super::Grid;
use super::distribution::{DistributionView, distributions};
use super::view::{self, MetricView, evenly, to_precision};
use crate::contract::{Group, Percentiles};
use crate::stats::Measured;
use crate::study::{Convergence, Finding, Outcome, Verdict};
use crate::text::{counted, grouped, printable, rounded, shortened};

const MOST_GROUPS: usize = 30;
const MOST_POINTS_IN_FULL: usize = 3;
const MOST_ROWS: usize = 24;
const MOST_CHOSEN_VALUES: usize = 12;
const MOST_COLUMNS: usize = 10;
const MOST_NAME_CHARACTERS: usize = 24;

pub fn summary(outcomes: &[Outcome]) -> String {
    let mut text = String::new();
    let mut groups = view::groups(outcomes);
    for group in groups.by_ref().take(MOST_GROUPS) {
        if group.len() > MOST_POINTS_IN_FULL {
            text += &sweep(group);
        } else {
            text.extend(group.iter().map(in_full));
        }
    }
    text + &left_out("", groups.count(), "more experiment")
}

fn in_full(outcome: &Outcome) -> String {
    let mut text =
        format!("{}: {}\n", printable(&outcome.experiment.title()), view::particulars(outcome));
    let interval = format!("{} interval", view::confidence(outcome));
    let (matrices, lists): (Vec<_>, Vec<_>) =
        view::metrics(outcome).partition(|each| each.is_matrix());
    let subjects = distributions(outcome).concat();
    let chosen = subjects.iter().take(MOST_ROWS).filter(|subject| {
        subject.has_chosen_values() && subject.values.len() <= MOST_CHOSEN_VALUES
    });
    let mut listed = Vec::from_iter(lists.iter().flat_map(|list| list.extremes(MOST_ROWS)));
    listed.extend(chosen.flat_map(DistributionView::findings));

    text.extend(matrices.iter().copied().map(matrix_of));
    let mut table = Grid::with_header(["", "", "estimate", &interval, "exact"]);
    for finding in &listed {
        let precise = |value| to_precision(value, finding.estimate.half_width());
        let flag = if finding.verdict == Verdict::Mismatch { "mismatch" } else { "" };
        let numbers = [
            precise(finding.estimate.value),
            format!("{} to {}", precise(finding.estimate.low), precise(finding.estimate.high)),
            finding.exact.map_or("-".into(), precise),
            flag.into(),
        ];
        let names = finding.quantity.names();
        table.push([&*finding.quantity.metric, &shortened(&names, MOST_NAME_CHARACTERS)], numbers);
    }
    if !listed.is_empty() {
        text += &table.aligned("  ");
    }
    text += &percentiles(subjects.iter().map(|subject| ("".into(), subject)));
    let in_matrices: usize = matrices.iter().map(|matrix| matrix.findings.len()).sum();
    text + &left_out("  ", outcome.findings.len() - in_matrices - listed.len(), "more row") + "\n"
}

/// A row for each distribution, after its point of a sweep.
fn percentiles<'a>(rows: impl Iterator<Item = (String, &'a DistributionView<'a>)>) -> String {
    let mut grid = Grid::with_header(["", "5th percentile", "median", "95th percentile"]);
    let rows = Vec::from_iter(rows.take(MOST_ROWS));
    for (point, view) in &rows {
        let Percentiles { fifth, median, ninety_fifth, .. } = view.percentiles;
        let subject = shortened(view.subject, MOST_NAME_CHARACTERS);
        let names = [point, view.metric.name, &subject].into_iter().filter(|name| !name.is_empty());
        grid.push([Vec::from_iter(names).join("  ")], [fifth, median, ninety_fifth]);
    }
    if rows.is_empty() { String::new() } else { grid.aligned("  ") }
}

fn matrix_of(matrix: MetricView) -> String {
    let Group { metric, labels, .. } = matrix.group;
    let findings = matrix.findings;
    if findings
        .iter()
        .all(|finding| finding.hits == Some(0) && finding.verdict != Verdict::Mismatch)
    {
        return format!("  {}: never happened\n", metric.name);
    }
    let [rows, columns] =
        [&labels.subjects, &labels.targets].map(|names| names.len().min(MOST_COLUMNS));
    let mut grid = Grid::with_header(
        [""].into_iter()
            .chain(labels.targets[..columns].iter().map(|name| &**name))
            .map(|name| shortened(name, 10)),
    );
    for row in 0..rows {
        let cells = (0..columns).map(|column| matrix.cell(row, column).map_or("-".into(), brief));
        grid.push([shortened(&labels.subjects[row], MOST_NAME_CHARACTERS)], cells);
    }
    let widest = findings.iter().map(|finding| finding.estimate.half_width()).fold(0.0, f64::max);
    let mut text =
        format!("  {}: {}, to within {}\n", metric.name, metric.meaning, rounded(widest, 2));
    text += &grid.aligned("  ");
    if labels.subjects.len() > rows || labels.targets.len() > columns {
        let _ = writeln!(
            text,
            "  (the first {rows} by {columns} of {} by {}; the rest is in the CSV)",
            labels.subjects.len(),
            labels.targets.len()
        );
    }
    text
}

fn brief(finding: &Finding) -> String {
    format!(
        "{:.4}{}",
        finding.estimate.value,
        if finding.verdict == Verdict::Mismatch { "!" } else { "" }
    )
}

/// A row for each point, with its first few estimates.
fn sweep(group: &[Outcome]) -> String {
    let experiment = &group[0].experiment;
    let keys: Vec<&str> = experiment.swept.iter().map(|swept| &*swept.key).collect();
    let longest =
        group.iter().max_by_key(|outcome| outcome.findings.len()).map_or(Vec::new(), |outcome| {
            view::metrics(outcome).flat_map(|metric| metric.findings).collect()
        });
    let shown = &longest[..longest.len().min(MOST_COLUMNS - 2)];
    let labels = shown.iter().map(|finding| shortened(&finding.label(), 16).into_owned());
    let mut grid = Grid::with_header(keys.iter().map(ToString::to_string).chain(labels));
    let points = evenly(group.len(), MOST_ROWS / 2);
    for outcome in points.iter().map(|&point| &group[point]) {
        let same = |wanted: &Finding| {
            outcome.findings.iter().find(|finding| finding.quantity.is_same(&wanted.quantity))
        };
        let cells = outcome
            .experiment
            .swept
            .iter()
            .map(|swept| shortened(&swept.cell, MOST_NAME_CHARACTERS));
        grid.push(cells, shown.iter().map(|wanted| same(wanted).map_or("-".into(), brief)));
    }
    let mut text = format!(
        "{}: {}, {}\n",
        printable(&experiment.name),
        experiment.setup.name,
        counted(group.len(), "point")
    );
    if !shown.is_empty() {
        text += &grid.aligned("  ");
    }
    let subjects =
        Vec::from_iter(points.iter().map(|&point| distributions(&group[point]).concat()));
    text += &percentiles(points.iter().zip(&subjects).flat_map(|(&point, subjects)| {
        subjects.iter().map(move |subject| (group[point].experiment.point(), subject))
    }));
    if points.len() < group.len() || shown.len() < longest.len() {
        let (points, rows) = (counted(points.len(), "point"), shown.len());
        let _ = writeln!(
            text,
            "  ({points}, and {rows} of {} at each; the rest is in the CSV)",
            counted(longest.len(), "estimate")
        );
    }
    text + "\n"
}

pub fn convergence_summary(studies: &[Convergence]) -> String {
    let mut text = String::new();
    for study in studies.iter().take(MOST_GROUPS) {
        let experiment = &study.pooled.experiment;
        let (title, seed) = (experiment.title(), experiment.settings.seed);
        let _ = writeln!(
            text,
            "{}: {}, {} replicates, seed {seed}",
            printable(&title),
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
    text + &left_out("", studies.len().saturating_sub(MOST_GROUPS), "more experiment")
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
        None => "no slope: it takes two trial counts and an uncertain outcome".into(),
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

fn left_out(indent: &str, count: usize, noun: &str) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("{indent}({} in the CSV)\n", counted(count, noun))
    }
}
