//! Talks to `sbatch`.

use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::Plan;
use crate::error::{Error, Result};

pub struct Submitted {
    pub array_id: String,
    pub merge_id: String,
    merge: Child,
}

pub fn has_sbatch() -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join("sbatch").is_file())
}

/// Queues the array and the merge, each with the user's `arguments` for sbatch.
pub fn submit(plan: &Plan, arguments: &[OsString], wait: bool) -> Result<Submitted> {
    let (array_id, mut array) =
        sbatch(plan, "shards.sh", &plan.array_script(), "shard-%a", arguments)?;
    let _ = array.wait();

    // `afterany`, so that a failed shard ends in a merge that names it and not in an endless wait.
    let mut arguments = without_array(arguments);
    arguments.push(format!("--dependency=afterany:{array_id}").into());
    arguments.extend(wait.then(|| "--wait".into()));
    match sbatch(plan, "merge.sh", &plan.merge_script(), "merge", &arguments) {
        Ok((merge_id, merge)) => Ok(Submitted { array_id, merge_id, merge }),
        Err(error) => {
            let _ = Command::new("scancel").arg(&array_id).status();
            Err(error.help(format!(
                "the shards, job {array_id}, were cancelled; fix the cause and submit again"
            )))
        }
    }
}

/// An `--array` that throttles the shards must not multiply the merge.
fn without_array(arguments: &[OsString]) -> Vec<OsString> {
    let (mut kept, mut arguments) = (Vec::new(), arguments.iter());
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("--array" | "-a") => drop(arguments.next()),
            Some(text) if text.starts_with("--array=") || text.starts_with("-a") => {}
            _ => kept.push(argument.clone()),
        }
    }
    kept
}

/// Returns as soon as the job has its id. sbatch's own complaints go straight to standard error.
fn sbatch(
    plan: &Plan,
    name: &str,
    script: &str,
    log: &str,
    arguments: &[OsString],
) -> Result<(String, Child)> {
    let path = plan.job_file(name);
    fs::write(&path, script).map_err(|cause| Error::io("write", &path, cause))?;
    let mut command = Command::new("sbatch");
    command.arg("--parsable").arg(plan.output_option(log)).args(arguments).arg(&path);
    let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    let mut child =
        started.map_err(|cause| Error::failed(format!("cannot start sbatch: {cause}")))?;

    // A site's wrapper may print a banner before `ID` or `ID;CLUSTER`.
    let id_in = |line: String| {
        let id = line.trim().split(';').next()?.trim_start_matches("Submitted batch job ");
        id.parse::<u64>().ok().map(|id| id.to_string())
    };
    let id = child
        .stdout
        .as_mut()
        .and_then(|out| BufReader::new(out).lines().map_while(Result::ok).find_map(id_in));
    match id {
        Some(id) => Ok((id, child)),
        None => {
            let _ = child.wait();
            Err(Error::failed(format!("sbatch did not accept {}", path.display()))
                .help("check the arguments after `--`"))
        }
    }
}

impl Submitted {
    /// Waits for sbatch, which with `wait` is until the merge job has ended.
    pub fn finish(mut self) {
        let _ = self.merge.wait();
    }
}

impl Plan {
    /// The exit status of a merge job that has ended.
    pub fn merge_status(&self) -> Result<u8> {
        // A network file system may take a moment to show another node's file.
        for _ in 0..20 {
            if let Some(status) = fs::read_to_string(self.job_file("merge.status"))
                .ok()
                .and_then(|text| text.trim().parse().ok())
            {
                return Ok(status);
            }
            std::thread::sleep(Duration::from_millis(250));
        }
        Err(Error::failed("the merge job ended without merging")
            .help(format!("see the logs in {}, then submit again", self.job_file("").display())))
    }
}
