//! The program as users meet it. One test binary keeps linking quick.

mod bad_input;
mod browser;
mod docs;
mod library;
mod long_runs;
mod puzzles;
mod reference;
mod results;
mod run;
mod shards;
mod slurm;
mod studies;
mod support;
mod text;
