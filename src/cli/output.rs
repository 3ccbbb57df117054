//! Results go to standard output; messages and progress go to standard error.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::printable;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

pub fn stream(write: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    written(write(&mut out).and_then(|()| out.flush()))
}

/// Prints one line, with its start in `style` where colour is enabled.
pub fn print_styled(style: Style, start: &str, rest: &str) -> Result<()> {
    written(writeln!(anstream::stdout(), "{style}{start}{style:#}{}", printable(rest)))
}

/// A reader that has seen enough, as `head` does, is no failure.
fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn note(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

pub fn warn(message: String) {
    let _ = writeln!(anstream::stderr(), "{DOUBTFUL}warning{DOUBTFUL:#}: {}", printable(&message));
}

/// A warning with its place and its fix.
pub fn warn_at(warning: &Error) {
    let _ = writeln!(anstream::stderr(), "{DOUBTFUL}warning{DOUBTFUL:#}: {warning}");
}

pub fn error(error: &Error) {
    let _ = writeln!(anstream::stderr(), "{BAD}error{BAD:#}: {error}");
}

/// Draws nothing unless standard error is a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("[{bar:30}] {percent:>3}% {wide_msg}")
        .expect("a valid template");
    ProgressBar::new(length).with_style(style.progress_chars("=> "))
}
