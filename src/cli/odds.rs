//! The `odds` command, which answers for a program with no config.

use std::path::PathBuf;

use clap::Args;
use oddsworks_core::error::Result;
use oddsworks_core::limits;
use oddsworks_core::study::Options;

use super::options::{Style, whole};
use super::waiting::with_running_estimate;
use super::{files, output};
use crate::odds::{Question, odds};

/// Answer for a program at once: exactly where the solver reaches, and otherwise by simulation
#[derive(Args)]
#[command(
    after_help = "Examples:\n  oddsworks odds risk.odds --set attackers=12\n  oddsworks odds risk.odds --trace conquered\n  echo 'output x = d6 % 2' | oddsworks odds - --distribution"
)]
pub struct Odds {
    /// The program, or - for standard input
    file: PathBuf,
    /// Give a parameter a value, like armour=17, skill=[0.4,0.6] or weapon=d12
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Give the distribution of every output too
    #[arg(long)]
    distribution: bool,
    /// Show one trial, statement by statement: the first, or the first in which this event holds
    #[arg(long, value_name = "EVENT", num_args = 0..=1, conflicts_with_all = ["distribution", "trials", "fractions", "csv"])]
    trace: Option<Option<String>>,
    /// Play this many trials where the solver does not reach [default: up to 1e6]
    #[arg(long, value_name = "N", value_parser = whole(&limits::TRIALS), allow_negative_numbers = true)]
    trials: Option<u64>,
    /// The seed of those trials, or of the trace [default: 0]
    #[arg(long, value_name = "S", value_parser = whole(&limits::SEED), allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    style: Style,
}

impl Odds {
    pub fn execute(self) -> Result<()> {
        let question = self.question()?;
        if let Some(event) = &self.trace {
            let trace = question.trace(event.as_deref())?;
            trace.warnings.iter().for_each(output::warn_at);
            output::print(&trace.text)?;
            return trace.fault.map_or(Ok(()), Err);
        }
        let odds = with_running_estimate(&question, || odds(&question, &Options::default()))?;
        odds.warnings().iter().for_each(output::warn_at);
        output::print(&if self.style.csv { odds.to_csv() } else { odds.to_string() })
    }

    fn question(&self) -> Result<Question> {
        let question = files::read(&self.file, limits::INPUT_MEBIBYTES, |source| {
            Ok(Question::new(&source.text).named(&source.name))
        })?;
        let question =
            self.set.iter().fold(question, |it, setting| it.assigning("--set", setting.clone()));
        let question = self.trials.into_iter().fold(question, Question::trials);
        let question = self.seed.into_iter().fold(question, Question::seed);
        Ok(question.distribution(self.distribution).fractions(self.style.fractions))
    }
}
