//! A parallel Monte Carlo engine for games of chance, with every estimate checked against an exact
//! value.
//!
//! Get [`Experiment`]s from a [`Config`], [`run`] them, and read the [`Row`]s of the [`Estimates`].
//! A [`Job`] adds what the command does: an output folder, resuming, shards, reports, progress and
//! cancelling. Implement [`Rules`] for a game of your own.
//!
//! The results depend on the experiments and their seeds, and not on the threads or the CPU. Only
//! `command_line` prints, and nothing exits.
//!
//! ```
//! let config = oddsworks::Config::parse(
//!     r#"
//!     [[experiment]]
//!     name = "four friends"
//!     game = "knockout"
//!     players = [0.1, 0.2, 0.3, 0.4]
//!     "#,
//! )?;
//! let estimates = oddsworks::run(config.experiments(), &oddsworks::Options::default())?;
//! for row in estimates.rows() {
//!     println!("{} wins {:.4}, within {:.4?}", row.subject(), row.estimate(), row.interval());
//! }
//! assert_eq!(estimates.mismatches(), 0);
//! # Ok::<(), oddsworks::Error>(())
//! ```

// What only the question commands use is dead without them.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod cluster;
mod config;
mod contract;
mod engine;
mod error;
mod games;
mod input;
mod limits;
mod parallel;
mod report;
mod runner;
mod simd;
mod solver;
mod stats;
mod store;
mod study;
#[cfg(test)]
mod testing;
mod text;

/// The version of `rand` that [`Batch::each`] hands to a game.
pub use rand;

#[cfg(feature = "cli")]
pub use cli::{command_line, command_line_as};
pub use config::Config;
pub use contract::{
    About, Batch, Chances, Exact, Form, Handle, Key, Labels, Layout, Means, Metric, Rules, Scalar,
    Scores, Spread, Table, Value,
};
pub use engine::Progress;
pub use error::{Error, ErrorKind, Place};
pub use games::Games;
pub use limits::Limit;
pub use runner::{Event, Job, Report, Solution};
pub use study::{Estimates, Experiment, Options, Row, StoppedBy, Verdict, run};

/// For this package's own benchmarks. It is no part of the library's interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::simd::generate_words;
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
