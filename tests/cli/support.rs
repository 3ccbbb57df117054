//! A scratch folder to run the program in.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub type Row = HashMap<String, String>;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_oddsworks");

/// One experiment of each game, with a sweep and a last block that is cut short.
pub const MIXED: &str = "seed = 3\ntrials = 250_003\n\
    [[experiment]]\nname = 'k'\ngame = 'knockout'\nplayers = [0.3, 0.5, 0.6]\nmetrics = ['win', 'shots']\n\
    [[experiment]]\nname = 'd'\ngame = 'dice'\nset = 'miwin'\nsweep.count = [1, 2]\n\
    [[experiment]]\nname = 'l'\ngame = 'ladder'\nlines = 4\nrungs = 9\n";

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox {
    folder: TempDir,
    program: PathBuf,
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program: PROGRAM.into() }
    }

    pub fn running(self, program: PathBuf) -> Self {
        Self { program, ..self }
    }

    /// A sandbox with `config` as `c.toml`.
    pub fn with(config: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("c.toml", config);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Copies everything under the project's `configs` into `folder`.
    pub fn copy_configs(&self, folder: &str) {
        for inner in ["", "programs"] {
            let entries = fs::read_dir(in_project("configs").join(inner)).unwrap();
            for file in entries.map(Result::unwrap).filter(|entry| entry.path().is_file()) {
                let name = format!("{folder}/{inner}/{}", file.file_name().display());
                self.write(&name, fs::read(file.path()).unwrap());
            }
        }
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(self.folder.path()).args(line.split_whitespace());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// Runs `script` in a shell, with the program as `$0`.
    pub fn shell(&self, script: &str) -> Ran {
        Command::new("sh")
            .current_dir(self.folder.path())
            .args(["-c", script, PROGRAM])
            .output()
            .unwrap()
            .into()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).exits(0).out
    }

    /// Runs `c.toml` into `out`, and returns its `estimates.csv`.
    #[track_caller]
    pub fn estimates(&self, out: &str, flags: &str) -> String {
        self.ok(&format!("run c.toml --out {out} {flags}"));
        self.read(&format!("{out}/estimates.csv"))
    }

    #[track_caller]
    pub fn record(&self, out: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(&format!("{out}/run.json"))).unwrap()
    }

    #[track_caller]
    pub fn played(&self, out: &str) -> u64 {
        self.record(out)["trials_played"].as_u64().unwrap()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self
    }

    /// Checks standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self
    }
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting");
        std::thread::sleep(Duration::from_millis(10));
    }
}
