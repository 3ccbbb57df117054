//! The program as users meet it. One test binary keeps linking quick.

mod bad_input;
mod browser;
mod charts;
mod choices;
mod designs;
mod dice;
mod differences;
mod docs;
mod files;
mod honesty;
mod knockout;
mod ladders;
mod library;
mod long_runs;
mod own_game;
mod programs;
mod puzzles;
mod random_dice;
mod recipes;
mod reference;
mod report;
mod results;
mod run;
mod samples;
mod schema;
mod shards;
mod slurm;
mod structure;
mod studies;
#[cfg(unix)]
mod submit;
mod support;
mod targets;
mod text;
mod users_files;
mod wager;
