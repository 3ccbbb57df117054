//! A convergence study: error and coverage against trials.

use maud::{Markup, html};

use super::plot::{self, COLOURS, Frame, INK, Scale, curve};
use crate::report::summary::{conclusions, error_name};
use crate::stats::Measured;
use crate::study::Convergence;
use crate::text::{counted, printable};

pub fn section(study: &Convergence) -> Markup {
    let experiment = &study.pooled.experiment;
    html! {
        section {
            h2 { (printable(&experiment.title())) }
            p.note { (experiment.setup.name) ", " (counted(study.replicates, "replicate")) " at each count, seed " (experiment.settings.seed) }
            ul { @for conclusion in conclusions(study) { li { (conclusion) } } }
            .figures { (error_chart(study)) (coverage_chart(study)) }
            h3 { "All replicates together: " (counted(study.pooled.trials, "trial")) }
            .figures { (super::figures(&study.pooled)) }
        }
    }
}

fn trials_scale(study: &Convergence) -> Scale {
    Scale::logarithmic(study.curve.iter().map(|step| step.trials as f64))
}

fn two_errors_about(Measured { value, std_error }: Measured) -> [f64; 3] {
    [(value - 2.0 * std_error).max(0.0), value, value + 2.0 * std_error]
}

fn error_chart(study: &Convergence) -> Markup {
    let steps = || {
        study
            .curve
            .iter()
            .filter(|step| step.error.value > 0.0)
            .map(|step| (step.trials as f64, step))
    };
    if steps().next().is_none() {
        return html! {};
    }
    let errors = steps().flat_map(|(_, step)| [step.error.value, step.predicted_error]);
    let frame = Frame::new(trials_scale(study), Scale::logarithmic(errors));
    let drawing = html! {
        (frame.axes("trials", error_name(study)))
        (curve(steps().map(|(trials, step)| frame.place(trials, step.predicted_error)), INK, true))
        @for (trials, step) in steps() { (frame.estimate(trials, two_errors_about(step.error), COLOURS[0])) }
    };
    let caption = "Both axes are logarithmic. Dots are measured over all rows, with bars of two standard errors. The dashed line is the prediction.";
    plot::figure("Error against trials.", caption, Frame::HEIGHT, drawing)
}

fn coverage_chart(study: &Convergence) -> Markup {
    let bar = |coverage| two_errors_about(coverage).map(|share| share.min(1.0));
    let bars: Vec<_> = study
        .curve
        .iter()
        .filter_map(|step| Some((step.trials as f64, bar(step.coverage?))))
        .collect();
    if bars.is_empty() {
        return html! {};
    }
    let stated = study.pooled.experiment.settings.confidence;
    let shares = bars.iter().flat_map(|bar| bar.1).chain([1.0, (2.0 * stated - 1.0).max(0.0)]);
    let frame = Frame::new(trials_scale(study), Scale::linear(shares, 6.0));
    let drawing = html! {
        (frame.axes("trials", "coverage"))
        (curve(<[f64; 2]>::from(frame.x.pixels).into_iter().map(|x| (x, frame.y.place(stated))), INK, true))
        @for (trials, bar) in bars { (frame.estimate(trials, bar, COLOURS[0])) }
    };
    let caption = "The share of intervals that hold the exact value, with bars of two standard errors. The dashed line is the stated confidence.";
    plot::figure("Coverage against trials.", caption, Frame::HEIGHT, drawing)
}
