//! A convergence study: error and coverage against trials, with a curve for each point of its sweep.

use oddsworks_core::stats::Measured;
use oddsworks_core::study::Convergence;
use oddsworks_core::text::counted;

use super::chart::lines::{Curve, Guide, Lines, vertical_scale};
use super::chart::{Mark, Scale, Spacing};
use super::figure::Figure;
use super::section::Section;
use crate::convergence::{conclusions, error_name, table};
use crate::digits::Unit;
use crate::pick::{left_out, pick};
use crate::story::Story;
use crate::wording::capitalised;

const MAX_POINTS: usize = 6;

/// A study, with the point of the sweep that it is at.
type Named<'a> = (String, &'a Convergence);

pub fn section(studies: &[Convergence]) -> Section {
    let pooled = Vec::from_iter(studies.iter().map(|study| study.pooled.clone()));
    let story = Story::of(&pooled);
    let design = &story.design;
    let shown = pick(0..studies.len(), MAX_POINTS, |&point| pooled[point].failing.is_some());
    let named = Vec::from_iter(shown.iter().map(|&point| (design.point(point), &studies[point])));

    let answer = |(name, study): &Named| match story.is_sweep() {
        true => vec![format!("With {name}, {}.", conclusions(study).join("; "))],
        false => conclusions(study).iter().map(|each| capitalised(each) + ".").collect(),
    };
    let labels = |point: usize| design.dimensions.iter().map(|it| it.label(point).into()).collect();
    let lines = Vec::from_iter(shown.iter().map(|&point| (labels(point), &studies[point])));
    let mut table = table(design.dimensions.iter().map(|it| it.name.into()).collect(), &lines);
    table.note = left_out(shown.len(), studies.len(), "point");
    let experiment = &story.first().experiment;
    let replicates = counted(studies[0].replicates, "replicate");
    let run_details = format!(
        "{}, {replicates} at each count, seed {}",
        experiment.setup.name, experiment.settings.seed
    );
    Section {
        answers: named.iter().flat_map(answer).collect(),
        figures: errors(&named).into_iter().chain(coverages(&named)).collect(),
        table: Some(table),
        margins: "Each ± is one standard error.".into(),
        run_details,
        ..Section::bare(&story)
    }
}

/// A curve for each study, with error bars of two standard errors. One count of trials makes none.
fn curves(
    studies: &[Named],
    unit: Unit,
    measure: fn(&Convergence, usize) -> Option<Measured>,
) -> Vec<Curve> {
    let max = if unit == Unit::Percent { 1.0 } else { f64::INFINITY };
    let mark = |trials: u64, Measured { value, std_error }| {
        let number = unit.rounded(value, if unit == Unit::Percent { 3 } else { 2 });
        let mark = Mark {
            name: counted(trials, "trial"),
            low: (value - 2.0 * std_error).max(0.0),
            value,
            high: (value + 2.0 * std_error).min(max),
            detail: format!("{number} ± {}", unit.rounded(2.0 * std_error, 1)),
            number,
        };
        (trials as f64, mark)
    };
    let curve = |(name, study): &Named| {
        let steps = study.curve.iter().enumerate();
        let marks =
            steps.filter_map(|(at, step)| Some(mark(step.trials, measure(study, at)?))).collect();
        Curve { name: name.clone(), marks, stands_out: false }
    };
    studies.iter().map(curve).filter(|curve| curve.marks.len() > 1).collect()
}

fn lines(series: Vec<Curve>, y: Scale, y_title: &str, guides: Vec<Guide>) -> Option<Lines> {
    let trials = series.iter().flat_map(|curve| &curve.marks).map(|&(trials, _)| trials);
    let x = Scale::logarithmic(trials, 5.0, Unit::Plain);
    let lines = Lines { x, x_title: "trials".into(), y, y_title: y_title.into(), series, guides };
    (!lines.series.is_empty()).then_some(lines)
}

fn marks(series: &[Curve]) -> impl Iterator<Item = &Mark> {
    series.iter().flat_map(|curve| &curve.marks).map(|(_, mark)| mark)
}

fn errors(studies: &[Named]) -> Option<Figure> {
    let series = curves(studies, Unit::Plain, |study, at| {
        Some(study.curve[at].error).filter(|it| it.value > 0.0)
    });
    let predicted = Vec::from_iter(studies.iter().map(|(_, study)| {
        let steps = study.curve.iter().filter(|step| step.predicted_error > 0.0);
        Vec::from_iter(steps.map(|step| [step.trials as f64, step.predicted_error]))
    }));
    let levels = predicted.iter().flatten().map(|&[_, error]| error);
    let y = vertical_scale(marks(&series), levels, Spacing::Logarithmic, Unit::Plain);
    let lines = lines(
        series,
        y,
        error_name(studies[0].1),
        predicted.into_iter().map(Guide::Curve).collect(),
    )?;
    let caption = "Both axes are logarithmic. Dots are measured over all rows, with bars of two standard errors. The dashed line is the prediction.";
    Some(Figure::new("error against trials", caption, lines.draw()))
}

fn coverages(studies: &[Named]) -> Option<Figure> {
    let series = curves(studies, Unit::Percent, |study, at| study.curve[at].coverage);
    let mut stated =
        Vec::from_iter(studies.iter().map(|(_, it)| it.pooled.experiment.settings.confidence));
    stated.dedup();
    let y = vertical_scale(marks(&series), stated.clone(), Spacing::Linear, Unit::Percent);
    let lines = lines(series, y, "coverage", stated.into_iter().map(Guide::Level).collect())?;
    let caption = "The share of intervals that cover the exact value, with bars of two standard errors. The dashed line is the stated confidence.";
    Some(Figure::new("coverage against trials", caption, lines.draw()))
}
