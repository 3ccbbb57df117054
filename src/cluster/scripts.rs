//! The two job scripts: an array of shards, and the merge that follows it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use oddsworks_core::error::{Error, Result};

/// Where everything is. Paths are absolute, and the nodes must see the same files.
pub struct Plan {
    program: String,
    out: String,
    /// This folder holds the submission's snapshot, scripts and logs.
    job: String,
    pub shards: u64,
    pub at_once: Option<u64>,
}

pub struct Script {
    pub name: &'static str,
    /// The stem of its log, as Slurm spells it.
    pub log: &'static str,
    pub text: String,
}

impl Plan {
    pub fn new(program: &Path, out: &Path, job: &Path, shards: u64) -> Result<Self> {
        Ok(Self {
            program: absolute(program)?,
            out: absolute(out)?,
            job: absolute(job)?,
            shards,
            at_once: None,
        })
    }

    pub fn job_file(&self, name: &str) -> PathBuf {
        Path::new(&self.job).join(name)
    }

    pub fn shard_folder(out: &Path, index: u64) -> PathBuf {
        out.join("shards").join(index.to_string())
    }

    pub fn array_script(&self) -> Script {
        let shards = self.shards;
        let command = format!(
            "exec \"$program\" task \"$job\" --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" \\\n    \
             --out \"$out/shards/$SLURM_ARRAY_TASK_ID\" --threads \"$threads\""
        );
        let throttle = self.at_once.map(|max| format!("%{max}")).unwrap_or_default();
        let options = format!("--job-name=oddsworks\n#SBATCH --array=1-{shards}{throttle}");
        let text = self.script(&options, "shard-$SLURM_ARRAY_TASK_ID", &command);
        Script { name: "shards.sh", log: "shard-%a", text }
    }

    /// Slurm reports a job cancelled while queued as a success, so the script notes its own status.
    pub fn merge_script(&self) -> Script {
        let command = format!(
            "set -- \"$job\"\n\
             for shard in $(seq {}); do set -- \"$@\" \"$out/shards/$shard\"; done\n\
             \"$program\" merge \"$@\" --out \"$out\" --threads \"$threads\"\n\
             status=$?\n\
             echo \"$status\" >\"$job/merge.status\"\n\
             exit \"$status\"",
            self.shards
        );
        let text = self.script("--job-name=oddsworks-merge", "merge", &command);
        Script { name: "merge.sh", log: "merge", text }
    }

    /// Paths appear only inside single quotes, never in an `#SBATCH` line.
    fn script(&self, options: &str, log: &str, command: &str) -> String {
        let program = quoted(&self.program);
        let out = quoted(&self.out);
        let job = quoted(&self.job);
        format!(
            "#!/bin/sh\n\
             #SBATCH {options}\n\
             #SBATCH --requeue\n\
             #SBATCH --open-mode=append\n\
             program={program}\n\
             out={out}\n\
             job={job}\n\
             threads=${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}\n\
             exec >>\"$job/{log}.log\" 2>&1\n\
             {command}\n"
        )
    }

    /// Sends Slurm's own messages to the job's log too. Slurm expands `%` in this path unless it
    /// is doubled, and has no way to spell a backslash.
    pub fn output_option(&self, log: &str) -> String {
        if self.job.contains('\\') {
            return "--output=/dev/null".into();
        }
        format!("--output={}/{log}.log", self.job.replace('%', "%%"))
    }
}

fn absolute(path: &Path) -> Result<String> {
    let full = std::path::absolute(path).map_err(|cause| Error::io("find", path, cause))?;
    let text = full.to_str().filter(|text| !text.contains(char::is_control)).map(String::from);
    text.ok_or_else(|| {
        Error::input(format!("the path {} cannot go in a job script", full.display()))
            .help("use one in UTF-8, without control characters")
    })
}

/// `text` as one word of a POSIX shell.
pub fn quoted(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-=:,".contains(c))
    {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}
