//! Each program in `tests/errors` has what `odds` says of it beside it.
//!
//! `SNAPSHOTS=overwrite cargo test errors` rewrites those.

use std::fs;

use snapbox::{Data, assert_data_eq};

use crate::support::{Sandbox, in_project};

/// The shell's cap on memory, in KiB. Calls that double at each of 30 levels would need far more.
const MEMORY: u32 = 1 << 20;

#[test]
fn a_wrong_program_is_told_what_would_work() {
    let sandbox = Sandbox::new();
    let files =
        fs::read_dir(in_project("tests/errors")).unwrap().map(|entry| entry.unwrap().path());
    let programs = Vec::from_iter(files.filter(|path| path.extension().unwrap() == "odds"));
    assert!(programs.len() > 50);
    for path in programs {
        let name = path.file_name().unwrap().to_str().unwrap();
        sandbox.write(name, fs::read(&path).unwrap());
        let ran = match cfg!(target_os = "linux") {
            true => {
                sandbox.shell(&format!("ulimit -v {MEMORY}; RAYON_NUM_THREADS=2 $0 odds {name}"))
            }
            false => sandbox.run(&format!("odds {name}")),
        };
        let ran = ran.exits(if name.starts_with("warning") { 0 } else { 2 });
        assert_data_eq!(ran.err, Data::read_from(&path.with_extension("stderr"), None).raw());
    }
}
