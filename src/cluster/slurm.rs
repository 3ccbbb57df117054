//! Talks to `sbatch`, `scancel` and `scontrol`.

use std::fmt::{self, Display};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::grouped;

use super::arguments::Arguments;
use super::scripts::{Plan, Script};
use crate::store::Kind;

/// sbatch reads these as `--array` and `--wait`, over what a script says.
pub const ARRAY_VARIABLE: &str = "SBATCH_ARRAY_INX";
pub const WAIT_VARIABLE: &str = "SBATCH_WAIT";

/// A number names a job only within its cluster.
#[derive(Debug, PartialEq)]
pub struct JobId {
    number: u64,
    cluster: Option<String>,
}

pub struct Queued {
    pub shards: JobId,
    pub merge: JobId,
    /// With `wait`, it runs until the merge has ended.
    pub(super) sbatch: Child,
}

pub fn has_sbatch() -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join("sbatch").is_file())
}

/// Queues the shards and their merge, or in the end neither.
pub fn queue(plan: &Plan, arguments: &Arguments) -> Result<Queued> {
    // Even a refusal can hide a queued job, as when the controller's answer times out. A task that
    // starts without its snapshot ends at once.
    queue_both(plan, arguments)
        .inspect_err(|_| drop(fs::remove_file(plan.job_file(Kind::Run.tallies()))))
}

fn queue_both(plan: &Plan, arguments: &Arguments) -> Result<Queued> {
    let script = plan.array_script();
    let clusters = clusters_option(arguments.clusters.as_ref());
    let ended = sbatch(plan, &script, arguments, clusters)?.wait_with_output();
    let ended = ended.map_err(|cause| Error::failed(format!("cannot wait for sbatch: {cause}")))?;
    if ended.status.code().is_some_and(|code| code != 0) {
        return Err(array_too_large(plan, arguments)
            .unwrap_or_else(|| refusal(plan, &script).help(advice(plan, arguments))));
    }
    // A site's wrapper may print a banner first, with numbers of its own.
    let mut banner: Vec<JobId> =
        String::from_utf8_lossy(&ended.stdout).lines().filter_map(JobId::parse).collect();
    let shards = banner.pop().filter(|_| ended.status.success()).ok_or_else(|| {
        Error::failed("sbatch gave no job id for the shards")
            .help("if `squeue` shows them, cancel them; any that start from now on play nothing")
    })?;
    match queue_merge(plan, arguments, &shards, &banner) {
        Ok((merge, sbatch)) => Ok(Queued { shards, merge, sbatch }),
        Err(error) => Err(error.help(cancel(&shards))),
    }
}

/// Returns as soon as the job has its id.
fn queue_merge(
    plan: &Plan,
    arguments: &Arguments,
    shards: &JobId,
    banner: &[JobId],
) -> Result<(JobId, Child)> {
    let script = plan.merge_script();
    // Of several clusters, sbatch chose one for the shards, and the merge must go to the same.
    let mut options = clusters_option(shards.cluster.as_ref().or(arguments.clusters.as_ref()));
    // `afterany`, so that a failed shard ends in a merge that names it and not in an endless wait.
    options.push(format!("--dependency=afterany:{}", shards.number));
    options.extend(arguments.wait.then(|| "--wait".into()));
    let mut child = sbatch(plan, &script, arguments, options)?;
    let id = child.stdout.as_mut().and_then(|out| {
        let lines = BufReader::new(out).lines().map_while(Result::ok);
        lines.filter_map(|line| JobId::parse(&line)).find(|id| !banner.contains(id))
    });
    match id {
        Some(id) => Ok((id, child)),
        None => {
            let _ = child.wait();
            Err(refusal(plan, &script))
        }
    }
}

/// Our `options` come last, where they win. sbatch's complaints go straight to standard error.
fn sbatch(
    plan: &Plan,
    script: &Script,
    arguments: &Arguments,
    options: Vec<String>,
) -> Result<Child> {
    let path = plan.job_file(script.name);
    fs::write(&path, &script.text).map_err(|cause| Error::io("write", &path, cause))?;
    let mut command = Command::new("sbatch");
    command.env_remove(ARRAY_VARIABLE).env_remove(WAIT_VARIABLE);
    // Within an allocation these tell its CPUs, which the job would take for its own.
    command
        .env_remove("SLURM_CPUS_PER_TASK")
        .env_remove("SLURM_CPUS_ON_NODE")
        .env_remove("SLURM_TRES_PER_TASK");
    command.arg("--parsable").arg(plan.output_option(script.log));
    command.args(&arguments.passed).args(options).arg(&path);
    let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    started.map_err(|cause| Error::failed(format!("cannot start sbatch: {cause}")))
}

fn refusal(plan: &Plan, script: &Script) -> Error {
    Error::failed(format!("sbatch did not accept {}", plan.job_file(script.name).display()))
}

fn advice(plan: &Plan, arguments: &Arguments) -> &'static str {
    if plan.shards > 1_000 {
        "its reason is above; Slurm's MaxArraySize allows 1,000 shards unless the site has raised it"
    } else if arguments.passed.is_empty() && arguments.clusters.is_none() {
        "its reason is above"
    } else {
        "its reason is above; check the arguments after `--`"
    }
}

pub fn clusters_option(clusters: Option<&String>) -> Vec<String> {
    clusters.iter().map(|clusters| format!("--clusters={clusters}")).collect()
}

fn array_too_large(plan: &Plan, arguments: &Arguments) -> Option<Error> {
    let mut scontrol = Command::new("scontrol");
    scontrol.args(clusters_option(arguments.clusters.as_ref())).args(["show", "config"]);
    let config = String::from_utf8(scontrol.output().ok()?.stdout).ok()?;
    let setting = config.lines().find_map(|line| line.strip_prefix("MaxArraySize"))?;
    let size: u64 = setting.trim_matches([' ', '=']).parse().ok()?;
    // Slurm counts from 0, and shards from 1.
    let max = size.saturating_sub(1);
    (plan.shards > max).then(|| {
        let message = format!(
            "this cluster's MaxArraySize of {size} allows {} shards, not {}",
            grouped(max),
            grouped(plan.shards)
        );
        Error::input(message).help(match max {
            0 => "it takes no job arrays; queue `oddsworks run --shard` yourself".into(),
            _ => format!("give --shards {max} or fewer"),
        })
    })
}

/// Cancels shards that have no merge, and says how that went.
fn cancel(shards: &JobId) -> String {
    let mut words = clusters_option(shards.cluster.as_ref());
    words.push(shards.number.to_string());
    if Command::new("scancel").args(&words).status().is_ok_and(|status| status.success()) {
        return format!("the shards, job {shards}, were cancelled; fix the cause and submit again");
    }
    format!(
        "the shards, job {shards}, could not be cancelled, and have no merge: run `scancel {}`, fix the cause and submit again",
        words.join(" ")
    )
}

impl JobId {
    /// Parses `ID` or `ID;CLUSTER`, or the sentence that a site's wrapper may print in their place.
    fn parse(line: &str) -> Option<Self> {
        let line =
            line.trim().trim_start_matches("Submitted batch job ").replace(" on cluster ", ";");
        let mut parts = line.splitn(2, ';');
        Some(Self { number: parts.next()?.parse().ok()?, cluster: parts.next().map(String::from) })
    }
}

impl Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.number)?;
        self.cluster.iter().try_for_each(|cluster| write!(f, " on {cluster}"))
    }
}
