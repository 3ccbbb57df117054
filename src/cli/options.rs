//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dashu_ratio::RBig;
use oddsworks_core::contract::USUAL_DIGITS;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::parse_whole;
use oddsworks_core::limits::{self, Limit};
use oddsworks_core::simd::CpuPath;
use oddsworks_core::study::Options;
use oddsworks_core::text::rounded_fraction;
use oddsworks_core::value::Overrides;
use oddsworks_report::Grid;

use super::output;
use crate::config::Config;
use crate::games::Games;

/// A parser for a flag that takes a whole number within `limit`.
pub fn whole(limit: &'static Limit) -> impl Fn(&str) -> Result<u64> + Clone + Send + Sync {
    move |text| parse_whole(text, limit)
}

/// Reads a config, and shows the notes that its files left.
pub fn load(games: &Games, path: &Path, overrides: Overrides) -> Result<Config> {
    let config = if path == Path::new("-") {
        games.load_from("standard input", std::io::stdin(), overrides)
    } else {
        games.load_with(path, overrides)
    }?;
    config.notes().iter().for_each(|note| output::note(&format!("note: {note}")));
    config.warnings().iter().cloned().for_each(output::warn);
    Ok(config)
}

#[derive(Args)]
pub struct Input {
    /// The config, a TOML file, or - for standard input
    pub config: PathBuf,
    /// The output folder [default: results/ plus the config's stem]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play this many trials, whatever the config says; 1e7 is accepted
    #[arg(long, value_name = "N", value_parser = whole(&limits::TRIALS), allow_negative_numbers = true)]
    trials: Option<u64>,
    /// Use this seed, whatever the config says
    #[arg(long, value_name = "S", value_parser = whole(&limits::SEED), allow_negative_numbers = true)]
    seed: Option<u64>,
}

impl Input {
    pub fn load(&self, games: &Games) -> Result<Config> {
        load(games, &self.config, self.overrides())
    }

    pub fn overrides(&self) -> Overrides {
        Overrides { seed: self.seed, trials: self.trials }
    }

    pub fn out(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| {
            let stem = self.config.file_stem().unwrap_or_default();
            PathBuf::from("results").join(if stem == "-" { "stdin".as_ref() } else { stem })
        })
    }
}

#[derive(Args)]
pub struct Machine {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = whole(&limits::THREADS), allow_negative_numbers = true)]
    threads: Option<u64>,
    /// The CPU path; all give the same bytes
    #[arg(long, value_name = "PATH", default_value = "auto", ignore_case = true)]
    simd: Simd,
    /// Print only warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Simd {
    Auto,
    Portable,
    Avx2,
    Avx512,
}

impl Machine {
    pub fn options(&self) -> Result<Options> {
        Ok(Options {
            threads: self.threads.map(|threads| threads as usize),
            path: Some(self.path()?),
        })
    }

    fn path(&self) -> Result<CpuPath> {
        let name = match self.simd {
            Simd::Auto => return Ok(CpuPath::best()),
            Simd::Portable => return Ok(CpuPath::portable()),
            Simd::Avx2 => "avx2",
            Simd::Avx512 => "avx512",
        };
        let path = CpuPath::all().into_iter().find(|path| path.name() == name);
        path.ok_or_else(|| {
            Error::input(format!("this CPU has no {name} path")).help("use --simd auto")
        })
    }
}

#[derive(Args, Clone, Copy)]
pub struct Style {
    /// Print exact fractions in place of decimals
    #[arg(long)]
    pub fractions: bool,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
}

impl Style {
    /// Formats `value` to `places` decimals, or to as many digits where those would hide the number.
    pub fn number(self, value: &RBig, places: usize) -> String {
        match self {
            Self { fractions: true, .. } => value.to_string(),
            Self { csv: true, .. } => rounded_fraction(value, USUAL_DIGITS),
            _ => crate::odds::bars::to_places(value, places),
        }
    }

    pub fn print(self, grid: &Grid) -> Result<()> {
        output::print(&if self.csv { grid.csv() } else { grid.aligned("") })
    }
}
