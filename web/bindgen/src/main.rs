//! wasm-bindgen's command, as far as `web/build` needs it. Its version must be that of the crate,
//! which one lock file sees to.

mod reorder;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os().map(PathBuf::from))[..] else {
        bail!("give a .wasm file, and the folder to write to");
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).generate(folder)?;
    let bound = folder.join(format!("{}_bg.wasm", bindgen.stem()?));
    Ok(fs::write(&bound, reorder::alike_together(&fs::read(&bound)?)?)?)
}
