//! The tallies file. docs/long-runs.md describes the format.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::str::Lines;

use oddsworks_core::engine::{Counts, Ledger, Piece, SeriesId};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::value::Snapshot;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::catalog::Catalog;
use crate::config::Config;

pub const FORMAT_VERSION: u32 = 4;
const MAGIC: &str = "oddsworks tallies ";
const CHECKSUM: &str = "sha256 ";

/// What the counts were last played for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub config: Snapshot,
    pub shards: Option<ShardsDone>,
    pub catalog: Catalog,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShardsDone {
    pub count: u64,
    /// The shards whose whole share is in this file.
    pub finished: BTreeSet<u64>,
}

impl Manifest {
    pub fn new(config: &Config, shards: Option<u64>) -> Self {
        let shards = shards.map(|count| ShardsDone { count, finished: BTreeSet::new() });
        Self { config: config.snapshot.clone(), shards, catalog: Catalog::of(config.experiments()) }
    }

    /// Keeps the shards that `earlier` finished, if it divided the same work in the same way.
    pub fn remember(&mut self, earlier: Self) {
        let count = |manifest: &Self| manifest.shards.as_ref().map(|shards| shards.count);
        if earlier.catalog.difference(&self.catalog).is_none() && count(&earlier) == count(self) {
            self.shards = earlier.shards;
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Stored {
    pub manifest: Manifest,
    pub ledger: Ledger,
}

#[derive(Debug, PartialEq)]
pub enum Contents {
    Absent,
    Damaged(&'static str),
    Whole(Box<Stored>),
    Format1(Format1Header, Ledger),
}

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    key: String,
    from: u64,
    to: u64,
    ragged: bool,
    sealed: bool,
    counts: Cow<'a, Counts>,
}

pub fn write(out: &mut impl Write, manifest: &Manifest, ledger: &Ledger) -> io::Result<()> {
    let mut hash = Sha256::new();
    let mut line = format!("{MAGIC}{FORMAT_VERSION}\n").into_bytes();
    serde_json::to_writer(&mut line, manifest)?;
    let mut end_line = |line: &mut Vec<u8>| {
        line.push(b'\n');
        hash.update(&line);
        out.write_all(line).map(|()| line.clear())
    };
    end_line(&mut line)?;
    for record in records(ledger) {
        serde_json::to_writer(&mut line, &record)?;
        end_line(&mut line)?;
    }
    out.write_all(checksum_line(hash).as_bytes())
}

/// Counts alone, to hand to another worker.
pub fn to_lines(ledger: &Ledger) -> String {
    let line = |record| serde_json::to_string(&record).expect("plain data") + "\n";
    records(ledger).map(line).collect()
}

fn records(ledger: &Ledger) -> impl Iterator<Item = Record<'_>> {
    ledger.pieces().map(|(key, &Piece { ref trials, ragged, sealed, ref counts })| {
        let (key, counts) = (format!("{key:032x}"), Cow::Borrowed(&**counts));
        Record { key, from: trials.start, to: trials.end, ragged, sealed, counts }
    })
}

pub fn from_lines(lines: Lines) -> Option<Ledger> {
    let mut ledger = Ledger::default();
    for line in lines {
        let Record { key, from, to, ragged, sealed, counts } = serde_json::from_str(line).ok()?;
        let trials = (from < to).then_some(from..to)?;
        let piece = Piece { trials, ragged, sealed, counts: counts.into_owned().into() };
        ledger.insert(SeriesId::from_str_radix(&key, 16).ok()?, piece);
    }
    Some(ledger)
}

fn checksum_line(hash: Sha256) -> String {
    format!("{CHECKSUM}{}\n", hex(hash))
}

pub fn hex(hash: Sha256) -> String {
    hex::encode(hash.finalize())
}

/// Fails on a file that cannot be read or has a newer format.
pub fn read(path: &Path) -> Result<Contents> {
    match std::fs::read(path) {
        Ok(bytes) => decode(&bytes).map_err(|error| error.about(path.display())),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Contents::Absent)
        }
        Err(cause) => Err(Error::io("read", path, cause)),
    }
}

fn decode(bytes: &[u8]) -> Result<Contents> {
    let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let version = match str::from_utf8(first_line)
        .ok()
        .and_then(|line| line.strip_prefix(MAGIC)?.parse::<u32>().ok())
    {
        Some(version @ 1..=FORMAT_VERSION) => version,
        Some(newer) if newer > FORMAT_VERSION => {
            return Err(Error::failed(format!("these tallies have format {newer}, newer than the {FORMAT_VERSION} that this program reads"))
                .help("they were left untouched: upgrade oddsworks, or use another folder"));
        }
        _ => return Ok(Contents::Damaged("the first line is not that of a tallies file")),
    };
    let (body, checksum) =
        bytes.split_at(bytes.len().saturating_sub(checksum_line(Sha256::new()).len()));
    if checksum != checksum_line(Sha256::new_with_prefix(body)).as_bytes() {
        return Ok(Contents::Damaged("the checksum does not match"));
    }
    Ok(parse(body, version).unwrap_or(Contents::Damaged("a line cannot be parsed")))
}

fn parse(body: &[u8], version: u32) -> Option<Contents> {
    let mut lines = str::from_utf8(body).ok()?.lines();
    let header = lines.nth(1)?;
    let ledger = from_lines(lines)?;
    if version == 1 {
        return Some(Contents::Format1(serde_json::from_str(header).ok()?, ledger));
    }
    let mut manifest: Manifest = serde_json::from_str(header).ok()?;
    if version == 2 && manifest.catalog.is_sound() {
        manifest.catalog.migrate_format_2();
    }
    manifest.catalog.is_sound().then(|| Contents::Whole(Stored { manifest, ledger }.into()))
}

/// The second line of a file of format 1.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Format1Header {
    /// One version stood for the random streams of all games.
    pub stream: u32,
    pub config: Snapshot,
    pub shards: Option<ShardsDone>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> (Stored, Vec<u8>) {
        let mut counts = Counts::new(2);
        counts.add_values(1, -(1 << 90), 1 << 120);
        let mut ledger = Ledger::default();
        ledger.insert(
            SeriesId::MAX,
            Piece { trials: 0..7, ragged: true, sealed: true, counts: counts.into() },
        );
        let config = Config::parse("[[experiment]]\ngame = 'knockout'\nplayers = [0.3, 0.5]\nmetrics = ['shots', 'shots_exactly']\nvalues = 3").unwrap();
        let stored = Stored { manifest: Manifest::new(&config, Some(3)), ledger };
        let mut bytes = Vec::new();
        write(&mut bytes, &stored.manifest, &stored.ledger).unwrap();
        (stored, bytes)
    }

    #[test]
    fn what_is_written_reads_back() {
        let (stored, bytes) = sample();
        assert_eq!(decode(&bytes).unwrap(), Contents::Whole(stored.into()));
    }

    #[test]
    fn no_cut_and_no_flipped_bit_goes_unnoticed() {
        let (_, bytes) = sample();
        for at in 0..bytes.len() {
            assert!(matches!(decode(&bytes[..at]), Ok(Contents::Damaged(_))), "cut at {at}");
            for bit in 0..8 {
                let mut changed = bytes.clone();
                changed[at] ^= 1 << bit;
                assert!(
                    !matches!(decode(&changed), Ok(Contents::Whole(_) | Contents::Format1(..))),
                    "bit {bit} of byte {at}"
                );
            }
        }
    }
}
