//! What the playground shows for a text as it is typed. It is no part of the public API.
//!
//! Each of the page's workers opens a `Session` on the same `Input`. Some play, and all are given
//! the counts. Nothing here starts a thread or touches a file.

mod input;
mod problem;
mod sweep;
mod vocabulary;

use std::io::{self, Write};
use std::sync::Arc;

use oddsworks_core::engine::Shard;
use oddsworks_core::error::Result;
use oddsworks_core::text::counted;
use serde::Serialize;

use crate::config::Config;
use crate::odds::{Posed, Solved};
use crate::runner::{Relay, Report};
pub use input::{Input, Outline};
pub use problem::Problem;
pub use vocabulary::vocabulary;

/// A program's answers are shown after each of these numbers of trials.
const LOOKS: [f64; 14] = [1e2, 1e3, 1e4, 1e5, 1e6, 2e6, 5e6, 1e7, 2e7, 5e7, 1e8, 2e8, 5e8, 1e9];

pub struct Session {
    /// What is being played. There is none once it is all finished.
    playing: Option<Arc<Config>>,
    /// The last that was finished. A program finishes one for each look.
    finished: Option<Arc<Config>>,
    looks: usize,
    relay: Relay,
    program: Option<(Posed, Solved)>,
}

#[derive(Serialize)]
pub struct Progress {
    /// How many times there has been something new to show.
    pub looks: usize,
    pub done: bool,
    pub text: String,
}

#[derive(Serialize)]
pub struct Shown {
    /// A program's answers, as a part of a page. A config's report is among the files instead.
    pub html: Option<String>,
    /// The name and the text of each file to download.
    pub files: Vec<(&'static str, String)>,
    pub warnings: Vec<Problem>,
}

impl Session {
    pub fn open(input: &Input) -> Result<Self> {
        let playing = input.config()?.map(Arc::new);
        playing.iter().try_for_each(|config| config.check_playable())?;
        let posed = playing.is_none().then(|| Posed::new(&input.question())).transpose()?;
        let program = posed.map(|posed| {
            let unsolved = posed.unsolved();
            (posed, unsolved)
        });
        Ok(Self { playing, finished: None, looks: 0, relay: Relay::default(), program })
    }

    /// Solves a program, and tells whether that leaves nothing to play.
    pub fn solve(&mut self) -> Result<bool> {
        let Some((posed, solved)) = &mut self.program else { return Ok(false) };
        *solved = posed.solve()?;
        Ok(solved.is_whole())
    }

    /// Plays part `index` of `count` of the next leg, from 1, and gives its counts.
    pub fn play(&mut self, index: u64, count: u64, seconds: f64) -> Result<String> {
        self.advance()?;
        let config = self.playing.as_ref().or(self.finished.as_ref()).expect("one was opened");
        self.relay.play(config, Shard::new(index, count)?, seconds)
    }

    /// Takes in what `play` gave in any worker.
    pub fn absorb(&mut self, counts: &str) -> Result<()> {
        self.relay.absorb(counts)
    }

    /// Moves past all that the counts have finished.
    pub fn advance(&mut self) -> Result<Progress> {
        if self.playing.is_none() && self.looks == 0 {
            self.playing = Some(self.look()?.expect("a program has a first look"));
        }
        while let Some(config) = &self.playing
            && self.relay.is_finished(config)?
        {
            self.looks += 1;
            // The looks end where more trials could overflow the counts.
            let next = self.look().ok().flatten();
            self.finished = std::mem::replace(&mut self.playing, next);
        }
        let text = format!("{} played", counted(self.relay.trials(), "trial"));
        Ok(Progress { looks: self.looks, done: self.playing.is_none(), text })
    }

    fn look(&self) -> Result<Option<Arc<Config>>> {
        let Some(((posed, _), &trials)) = self.program.as_ref().zip(LOOKS.get(self.looks)) else {
            return Ok(None);
        };
        let config = Config::from(posed.experiment(Some(trials as u64))?);
        config.check_playable().map(|()| Some(config.into()))
    }

    /// The results so far, if there are any.
    pub fn show(&mut self) -> Result<Option<Shown>> {
        let mut report = None;
        if !self.program.as_ref().is_some_and(|(_, solved)| solved.is_whole()) {
            self.advance()?;
            let Some(config) = &self.finished else { return Ok(None) };
            report = Some(self.relay.report(config)?);
        }
        let Some((posed, solved)) = &self.program else { return Ok(report.map(of_config)) };
        let odds = posed.odds(solved, report.as_ref());
        Ok(Some(Shown {
            html: Some(odds.html()),
            files: vec![("odds.csv", odds.to_csv())],
            warnings: odds.warnings().iter().map(Problem::of).collect(),
        }))
    }
}

fn of_config(report: Report) -> Shown {
    let text = |write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let mut bytes = Vec::new();
        write(&mut bytes).expect("writing to memory");
        String::from_utf8(bytes).expect("a CSV is text")
    };
    let mut files = vec![("estimates.csv", text(&|out| report.write_csv(out)))];
    let tables = report.extra_tables().into_iter();
    files.extend(tables.map(|(name, write)| (name, text(&|out| write(&report, out)))));
    files.push(("report.html", report.html()));
    Shown { html: None, files, warnings: report.slips().iter().map(Problem::of).collect() }
}
