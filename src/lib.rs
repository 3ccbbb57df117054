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

#![warn(missing_docs)]
// What only the commands use is dead without them.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod cluster;
mod config;
mod estimates;
mod games;
#[doc(hidden)]
pub mod live;
mod odds;
mod runner;
mod store;

/// The version of `rand` that [`Batch::each`] hands to a game.
pub use rand;

#[cfg(feature = "cli")]
pub use cli::{command_line, command_line_as};
pub use config::Config;
pub use estimates::{Estimates, Row, run};
pub use games::Games;
pub use odds::{Answer, Odds, Question, Trace, odds};
pub use oddsworks_core::contract::{About, Batch, Exact, Rules, Scalar, Scores};
pub use oddsworks_core::engine::Progress;
pub use oddsworks_core::error::{Error, ErrorKind, Place};
pub use oddsworks_core::limits::Limit;
pub use oddsworks_core::rows::{Chances, Handle, Labels, Layout, Means, Metric, Spread};
pub use oddsworks_core::study::{Experiment, Options, StoppedBy, Verdict};
pub use oddsworks_core::value::{Form, Key, Table, Value};
pub use runner::{Event, Job, Report, Solution};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
