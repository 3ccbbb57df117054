//! The running estimate that `odds` shows on a terminal, until it has its answer.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use oddsworks_core::study::Options;
use oddsworks_core::text::counted;

use crate::odds::Question;
use crate::runner::Job;

/// Most answers come sooner, and then nothing flickers.
const PATIENCE: Duration = Duration::from_millis(250);
const TRIALS: [u64; 6] = [100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
/// More lines might not fit on the screen, and could not be wiped.
const MAX_LINES: usize = 12;

pub fn with_running_estimate<T>(question: &Question, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{msg}").expect("a valid template");
    let display = ProgressBar::no_length().with_style(style);
    if !display.is_hidden() {
        let (question, display) = (question.clone(), display.clone());
        // It is not joined, so that a long trial cannot hold up the answer.
        std::thread::spawn(move || show(&question, &display));
    }
    let result = work();
    display.finish_and_clear();
    result
}

/// Any error is left to the answer itself.
fn show(question: &Question, display: &ProgressBar) {
    std::thread::sleep(PATIENCE);
    let go_on = || match display.is_finished() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let play = |job: Job| job.execute(&Options::default().threads(1), |_| go_on());
    for trials in TRIALS {
        let Ok(table) = question.estimate(trials, &play) else { return };
        let lines = Vec::from_iter(table.lines().take(MAX_LINES)).join("\n");
        display.set_message(format!(
            "Still working. From {} so far:\n{lines}",
            counted(trials, "trial")
        ));
        display.force_draw();
    }
}
