//! `run.json`: how a run went, which unlike the CSV depends on the machine.

use std::io::{self, Write};

use oddsworks_core::engine::{Model, Progress, Shard};
use oddsworks_core::simd::CpuPath;
use oddsworks_core::study::{Choose, Experiment, Seek, Swept};
use oddsworks_core::text::shortened;
use oddsworks_core::value::Snapshot;
use serde::Serialize;

use crate::config::Config;

/// A sweep over large dice would otherwise repeat their faces thousands of times.
const MAX_PARAMETER_CHARACTERS: usize = 2_000;

pub struct RunRecord<'a> {
    pub command: &'static str,
    pub config: &'a Config,
    pub format_version: u32,
    pub path: CpuPath,
    pub threads: usize,
    pub shard: Option<Shard>,
    pub seconds: f64,
    pub seconds_saving: f64,
    pub progress: Progress,
}

#[derive(Serialize)]
struct Json<'a> {
    program: &'static str,
    version: &'static str,
    command: &'static str,
    format_version: u32,
    stream_version: u32,
    cpu_path: &'static str,
    threads: usize,
    shard: Option<String>,
    timings: Timings,
    trials_played: u128,
    trials_reused: u128,
    random_bits: u128,
    config: &'a Snapshot,
    experiments: Vec<Resolved<'a>>,
}

#[derive(Serialize)]
struct Timings {
    seconds: f64,
    seconds_saving: f64,
}

#[derive(Serialize)]
struct Resolved<'a> {
    name: &'a str,
    game: &'a str,
    swept: serde_json::Map<String, serde_json::Value>,
    stream_version: u32,
    parameters: &'a str,
    metrics: &'a str,
    seed: u64,
    trials: u64,
    confidence: f64,
    half_width: Option<f64>,
    relative_error: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    choose: Option<Choose>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seek: Option<&'a Seek>,
    simultaneous: bool,
    exact: bool,
    block_size: u64,
}

impl RunRecord<'_> {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let json = Json {
            program: env!("CARGO_PKG_NAME"),
            version: env!("CARGO_PKG_VERSION"),
            command: self.command,
            format_version: self.format_version,
            stream_version: self
                .config
                .experiments()
                .iter()
                .map(|each| each.setup.identity().version)
                .max()
                .unwrap_or(1),
            cpu_path: self.path.name(),
            threads: self.threads,
            shard: self.shard.map(|shard| shard.to_string()),
            timings: Timings { seconds: self.seconds, seconds_saving: self.seconds_saving },
            trials_played: self.progress.played,
            trials_reused: self.progress.reused,
            random_bits: 512 * self.progress.random_words,
            config: &self.config.snapshot,
            experiments: self.config.experiments().iter().map(resolved).collect(),
        };
        serde_json::to_writer_pretty(&mut *out, &json)?;
        writeln!(out)
    }
}

fn resolved(experiment: &Experiment) -> Resolved<'_> {
    let Experiment { name, setup, settings, swept, .. } = experiment;
    let identity = setup.identity();
    Resolved {
        name,
        game: &setup.name,
        swept: swept
            .iter()
            .map(|Swept { key, cell, .. }| {
                (key.to_string(), shortened(cell, MAX_PARAMETER_CHARACTERS).into())
            })
            .collect(),
        stream_version: identity.version,
        parameters: &identity.parameters,
        metrics: &identity.measures,
        seed: settings.seed,
        trials: settings.max_trials(),
        confidence: settings.confidence,
        half_width: settings.half_width,
        relative_error: settings.relative_error,
        choose: settings.choose,
        seek: settings.seek.as_deref(),
        simultaneous: settings.simultaneous,
        exact: settings.exact,
        block_size: identity.block_size,
    }
}
