//! Watches a job from a terminal: signals, the progress bar and the closing lines.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::ProgressBar;
use oddsworks_core::engine::Progress;
use oddsworks_core::error::{Error, ErrorKind, Result};
use oddsworks_core::study::{Options, Verdict};
use oddsworks_core::text::{counted, duration, grouped, rounded};
use oddsworks_report as report;

use super::options::Machine;
use super::{Status, output};
use crate::runner::{Event, Job, Report, Watch};
use crate::store::{Folder, Kind};

const BAR_STEPS: u64 = 1_000;

/// Runs `job` in the folder `out`.
pub fn execute(job: Job, out: &Path, machine: &Machine) -> Result<Status> {
    let options = machine.options()?;
    let work = |watch: Watch| job.folder(out).execute(&options, watch);
    let Some(report) = watched(machine.quiet, work)? else { return Ok(Status::INTERRUPTED) };
    if !machine.quiet {
        output::print(&report.summary())?;
    }
    report.warnings().into_iter().for_each(output::warn);
    if !machine.quiet {
        announce(&report, out, &options)?;
    }
    Ok(match report.verdict() {
        Verdict::Mismatch => Status::MISMATCH,
        _ if !report.met_targets() => Status::IMPRECISE,
        _ => Status::DONE,
    })
}

/// Shows the progress and warnings of `work`. Returns `None` if a signal stopped it.
pub fn watched<T>(quiet: bool, work: impl FnOnce(Watch) -> Result<T>) -> Result<Option<T>> {
    let interrupted = catch_signals()?;
    let bar = if quiet { ProgressBar::hidden() } else { output::progress_bar(BAR_STEPS) };
    let start = Instant::now();
    let ending = work(&mut |event| {
        match event {
            Event::Progress(progress) => show(&bar, progress, start.elapsed().as_secs_f64()),
            Event::Warning(warning) => bar.suspend(|| output::warn(warning.into())),
        }
        if interrupted.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    bar.finish_and_clear();
    match ending {
        Err(error) if error.kind() == ErrorKind::Cancelled => {
            output::note(&format!("interrupted: {error}; the same command continues"));
            Ok(None)
        }
        ending => ending.map(Some),
    }
}

fn announce(report: &Report, out: &Path, options: &Options) -> Result<()> {
    let Progress { played, reused, .. } = report.progress();
    if played + reused > 0 {
        output::print(&format!(
            "played {} in {} ({}, {}); reused {}\n",
            counted(played, "trial"),
            duration(report.seconds),
            counted(options.thread_count(), "thread"),
            options.path().name(),
            grouped(reused)
        ))?;
    }
    if let Some(shard) = report.shard() {
        let file = out.join(Kind::Run.tallies());
        let rest =
            format!(": shard {shard} is ready for `oddsworks merge`; wrote {}", file.display());
        return output::print_styled(output::GOOD, "done", &rest);
    }
    let summary = report::verdict(&report.outcomes());
    let style = match summary.verdict {
        Verdict::Mismatch => output::BAD,
        _ if summary.is_clean() => output::GOOD,
        _ => output::DOUBTFUL,
    };
    let file =
        out.join(if report.estimates().is_some() { Kind::Run } else { Kind::Converge }.csv());
    let extra = report.extra_tables().into_iter().map(|(name, _)| format!(", {name}"));
    let files = format!("{}{} and {}", file.display(), String::from_iter(extra), Folder::PAGE);
    let rest = format!(": {}; wrote {files}", summary.detail);
    output::print_styled(style, summary.word, &rest)
}

/// SIGHUP is left alone, so that `nohup` keeps working.
pub fn catch_signals() -> Result<Arc<AtomicBool>> {
    use signal_hook::consts::signal;
    let register = |signal, flag| {
        signal_hook::flag::register(signal, flag)
            .map_err(|cause| Error::failed(format!("cannot catch signals: {cause}")))
    };
    let interrupted = Arc::new(AtomicBool::new(false));
    register(signal::SIGINT, interrupted.clone())?;
    register(signal::SIGTERM, interrupted.clone())?;
    // Once caught, a file size limit fails the write like a full disk, and does not kill.
    #[cfg(unix)]
    register(signal::SIGXFSZ, Arc::default())?;
    Ok(interrupted)
}

fn show(bar: &ProgressBar, progress: Progress, seconds: f64) {
    let share = progress.share();
    bar.set_position((share * BAR_STEPS as f64) as u64);
    bar.set_message(match share {
        0.0 => "playing".into(),
        ..0.999_999_9 => {
            let rate = rounded(progress.played as f64 / seconds / 1e6, 3);
            format!(
                "{rate} million trials/s, {} left",
                duration((seconds / share - seconds).max(1.0))
            )
        }
        _ => "solving and writing".into(),
    });
}
