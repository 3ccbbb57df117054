//! A convergence study: error and coverage against trials.

use std::slice;

use maud::html;
use oddsworks_core::stats::Measured;
use oddsworks_core::study::Convergence;
use oddsworks_core::text::{counted, shortened};

use super::chart::intervals::{Interval, Intervals};
use super::chart::lines::{Curve, Guide, Lines, Mark};
use super::chart::{Scale, Spacing};
use super::figure::{Figure, Gallery, left_out};
use super::section::{Section, opening};
use super::{audit, point};
use crate::digits::Unit;
use crate::story::Story;
use crate::summary::{biases, conclusions, error_name};
use crate::view::evenly;
use crate::wording::capitalised;

const MAX_BIASES: usize = 24;
const MAX_CURVES: usize = 8;

/// The first of a sweep among `studies` also draws the errors of all its points.
pub fn section(study: &Convergence, studies: &[Convergence], room: usize) -> Section {
    let experiment = &study.pooled.experiment;
    let name = shortened(&experiment.title(), 200).into_owned();
    let mut gallery = Gallery::new(&name, room);
    let story = Story::of(slice::from_ref(&study.pooled));
    let summary = audit::summary(story.design.points);
    let audit = audit::details(&story, &summary, &mut gallery);
    let answers = Vec::from_iter(conclusions(study).iter().map(|each| capitalised(each) + "."));
    let replicates = counted(study.replicates, "replicate");
    let run_details = format!(
        "{}, {replicates} at each count, seed {}",
        experiment.setup.name, experiment.settings.seed
    );
    let charts =
        [sweep_chart(study, studies), error_chart(study), coverage_chart(study), bias_chart(study)];
    let charts = charts.into_iter().flatten();
    let pooled = point::figures(&study.pooled, &story.wording);
    let body = html! {
        (gallery.lay_out(opening(&story, &answers, &run_details), charts))
        details {
            summary { "All replicates together: " (counted(study.pooled.trials, "trial")) }
            (gallery.lay_out(opening(&story, &story.answers, &story.run_details), pooled))
        }
        (audit)
        (gallery.note())
    };
    Section { name, headline: answers.join(" "), audit: summary, body }
}

/// A mark with error bars of two standard errors.
fn mark(trials: u64, Measured { value, std_error }: Measured, unit: Unit) -> Mark {
    let max = if unit == Unit::Percent { 1.0 } else { f64::INFINITY };
    let number = unit.rounded(value, if unit == Unit::Percent { 3 } else { 2 });
    Mark {
        x: trials as f64,
        low: (value - 2.0 * std_error).max(0.0),
        value,
        high: (value + 2.0 * std_error).min(max),
        hover: format!(
            "{}: {number} ± {}",
            counted(trials, "trial"),
            unit.rounded(2.0 * std_error, 1)
        ),
        number,
    }
}

fn lines(
    study: &Convergence,
    y_title: &str,
    unit: Unit,
    marks: Vec<Mark>,
    guide: Guide,
) -> Option<Lines> {
    let trials = study.curve.iter().map(|step| step.trials as f64);
    (!marks.is_empty()).then(|| Lines {
        x: Scale::logarithmic(trials, 5.0, Unit::Plain),
        x_title: "trials".into(),
        y_title: y_title.into(),
        unit,
        series: vec![Curve { name: String::new(), marks, stands_out: false }],
        guide: Some(guide),
    })
}

fn errors(study: &Convergence) -> Vec<Mark> {
    let steps = study.curve.iter().filter(|step| step.error.value > 0.0);
    steps.map(|step| mark(step.trials, step.error, Unit::Plain)).collect()
}

fn sweep_chart(first: &Convergence, studies: &[Convergence]) -> Option<Figure> {
    let is_same =
        |study: &&Convergence| study.pooled.experiment.name == first.pooled.experiment.name;
    let points = Vec::from_iter(studies.iter().filter(is_same).filter(|it| !errors(it).is_empty()));
    if points.len() < 2 || !std::ptr::eq(points[0], first) {
        return None;
    }
    let series = Vec::from_iter(evenly(points.len(), MAX_CURVES).into_iter().map(|at| Curve {
        name: points[at].pooled.experiment.point(),
        marks: errors(points[at]),
        stands_out: false,
    }));
    let caption = format!(
        "Both axes are logarithmic. A curve is flat where the trials are too few for any hit.{}",
        left_out(series.len(), points.len(), "point")
    );
    let lines = lines(first, error_name(first), Unit::Plain, errors(first), Guide::Level(0.0))?;
    let drawing = Lines { series, guide: None, ..lines }.draw(Spacing::Logarithmic);
    Some(Figure::new("error against trials, at each point", caption, drawing))
}

fn error_chart(study: &Convergence) -> Option<Figure> {
    let steps = study.curve.iter().filter(|step| step.predicted_error > 0.0);
    let (marks, predicted) =
        (errors(study), steps.map(|step| [step.trials as f64, step.predicted_error]).collect());
    let lines = lines(study, error_name(study), Unit::Plain, marks, Guide::Curve(predicted))?;
    let caption = "Both axes are logarithmic. Dots are measured over all rows, with bars of two standard errors. The dashed line is the prediction.";
    Some(Figure::new("error against trials", caption, lines.draw(Spacing::Logarithmic)))
}

fn coverage_chart(study: &Convergence) -> Option<Figure> {
    let marks = study
        .curve
        .iter()
        .filter_map(|step| Some(mark(step.trials, step.coverage?, Unit::Percent)));
    let stated = Guide::Level(study.pooled.experiment.settings.confidence);
    let lines = lines(study, "coverage", Unit::Percent, marks.collect(), stated)?;
    let caption = "The share of intervals that cover the exact value, with bars of two standard errors. The dashed line is the stated confidence.";
    Some(Figure::new("coverage against trials", caption, lines.draw(Spacing::Linear)))
}

/// Rows differ in their units, so each bias is drawn in its own standard errors.
fn bias_chart(study: &Convergence) -> Option<Figure> {
    let biases = biases(study);
    let rows = Vec::from_iter(evenly(biases.len(), MAX_BIASES).into_iter().map(|index| {
        let (finding, Measured { value, std_error }) = biases[index];
        let [low, middle, high] = [-2.0, 0.0, 2.0].map(|reach| value / std_error + reach);
        Interval {
            label: finding.label(),
            low,
            value: middle,
            high,
            number: format!("{value:.1e}"),
            hover: format!("{value:.1e} ± {:.1e}", 2.0 * std_error),
            stands_out: false,
        }
    }));
    let caption = format!(
        "The mean estimate at {}, minus the exact value, with bars of two standard errors. About one in twenty should miss 0.{}",
        counted(study.curve.last()?.trials, "trial"),
        left_out(rows.len(), biases.len(), "row")
    );
    let chart = Intervals {
        rows,
        axis_title: "standard errors".into(),
        spacing: Spacing::Linear,
        unit: Unit::Plain,
        guide: Some(0.0),
    };
    (!biases.is_empty()).then(|| Figure::new("bias", caption, chart.draw()))
}
