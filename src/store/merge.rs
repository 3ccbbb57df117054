//! Joins the tallies of several folders.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oddsworks_core::engine::{Counts, Ledger, Model, Request, Shard};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::study::Rounds;
use oddsworks_core::text::{counted, listed};

use super::format::{self, Contents};
use super::resume::quoted;
use super::{Kind, ShardsDone, Stored, format_1};
use crate::config::Config;
use crate::games::Games;

pub struct Gathered {
    pub config: Config,
    pub ledger: Ledger,
    pub warnings: Vec<String>,
    /// The folders without tallies, which matter only if something turns out to be missing.
    empty: Vec<PathBuf>,
    /// For each number of shards, those that finished.
    finished: BTreeMap<u64, BTreeSet<u64>>,
}

/// The tallies of `run` in `folder`, which is neither locked nor changed.
fn contents(folder: &Path) -> Result<Contents> {
    let path = folder.join(Kind::Run.tallies());
    match format::read(&path)? {
        Contents::Damaged(cause) => {
            Err(Error::failed(format!("{} is damaged ({cause})", path.display()))
                .help("run that folder's command again: it sets the file aside and replays"))
        }
        contents => Ok(contents),
    }
}

impl Stored {
    /// The tallies of `run` in `folder`, if they are of the current format.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let Contents::Whole(stored) = contents(folder)? else { return Ok(None) };
        Ok(Some(*stored))
    }
}

/// The tallies of several folders, in the current format.
#[derive(Default)]
struct Found<'a> {
    stored: Vec<(&'a PathBuf, Stored)>,
    /// The experiments of format 1 that are now read as other games.
    misread: Vec<Arc<str>>,
    empty: Vec<PathBuf>,
    finished: BTreeMap<u64, BTreeSet<u64>>,
}

impl<'a> Found<'a> {
    fn read(games: &Games, folders: &'a [PathBuf]) -> Result<Self> {
        let mut found = Self::default();
        let mut older: Vec<(&PathBuf, super::format::Format1Header, Ledger)> = Vec::new();
        for folder in folders {
            match contents(folder)? {
                Contents::Whole(stored) => {
                    found.note(&stored.manifest.shards);
                    found.stored.push((folder, *stored));
                }
                // The migration needs all the counts of a config, so its shards are joined first.
                Contents::Format1(header, ledger) => {
                    found.note(&header.shards);
                    let is_alike = |other: &super::format::Format1Header| {
                        (other.stream, &other.config) == (header.stream, &header.config)
                    };
                    match older.iter_mut().find(|(_, other, _)| is_alike(other)) {
                        Some((_, _, joined)) => joined.absorb(&ledger),
                        None => older.push((folder, header, ledger)),
                    }
                }
                _ => found.empty.push(folder.clone()),
            }
        }
        for (folder, header, ledger) in older {
            let (stored, misread) = format_1::migrate(header, ledger, games);
            found.stored.push((folder, stored));
            found.misread = misread;
        }
        found.stored.sort_by_key(|entry| entry.0);
        Ok(found)
    }

    fn note(&mut self, shards: &Option<ShardsDone>) {
        if let Some(ShardsDone { count, finished }) = shards {
            self.finished.entry(*count).or_default().extend(finished);
        }
    }
}

impl Gathered {
    pub fn read(games: &Games, folders: &[PathBuf]) -> Result<Self> {
        let Found { stored, misread, empty, finished } = Found::read(games, folders)?;
        let mut stored = stored.into_iter();
        let Some((first, Stored { mut manifest, mut ledger })) = stored.next() else {
            return Err(Error::failed(no_tallies(&empty))
                .help("give the folders that `oddsworks run` wrote"));
        };
        for (folder, other) in stored {
            if let Some(difference) = manifest.catalog.difference(&other.manifest.catalog) {
                let [first, folder] = [first, folder].map(|path| path.display());
                return Err(Error::input(format!(
                    "{first} and {folder} come from different {difference}"
                ))
                .help("merge only the shards of one config, run with the same flags and program"));
            }
            manifest.catalog.adopt_endings(&other.manifest.catalog);
            ledger.absorb(&other.ledger);
        }

        let mut warnings =
            Vec::from_iter(empty.iter().map(|path| format!("{} holds no tallies", path.display())));
        let today = format_1::restore(games, &manifest.config).0;
        let experiments = manifest.catalog.experiments(&today);
        if experiments.is_empty() || !misread.is_empty() {
            let message = format!(
                "release 0.1.0 read {} as another game than this version does, so those counts cannot be labelled; they stay in the tallies",
                if misread.is_empty() { "the config".into() } else { quoted(&misread) }
            );
            if experiments.is_empty() {
                return Err(
                    Error::failed(message).help("`oddsworks run` plays the game as it is read now")
                );
            }
            warnings.push(message);
        }
        warnings.extend(format_1::capped(games, &manifest));
        let unread = manifest.catalog.changed(&today, |then, _, now| {
            now.is_none_or(|now| !now.identity().is_same_game(then))
        });
        warnings.extend((!unread.is_empty()).then(|| format!(
            "this program cannot read {} as the game that was played, so those rows are as stored, and unchecked",
            quoted(&unread)
        )));
        Ok(Self {
            config: Config::stored(experiments, games, manifest.config),
            ledger,
            warnings,
            empty,
            finished,
        })
    }

    /// Finds what is missing before anything is written.
    pub fn check_complete(&self) -> Result<()> {
        let stored = |request: &Request| self.total(request).ok();
        self.counts(&Rounds::after(self.config.experiments(), stored)?.requests()).map(drop)
    }

    /// The stored counts of each request.
    pub fn counts(&self, requests: &[Request]) -> Result<Vec<Arc<Counts>>> {
        let totals = requests.iter().map(|request| self.total(request));
        totals.collect::<Result<_, _>>().map_err(|_| self.incomplete(requests))
    }

    fn total(&self, request: &Request) -> Result<Arc<Counts>, Vec<Range<u64>>> {
        self.ledger.total(request.series.key(), &request.trials)
    }

    fn incomplete(&self, requests: &[Request]) -> Error {
        let gaps = requests.iter().filter_map(|request| self.total(request).err()).flatten();
        let trials: u128 = gaps.map(|gap| u128::from(gap.end - gap.start)).sum();
        // Of several ways to divide the work, the one nearest to complete is the one to finish.
        let unfinished = |(&count, finished): (&u64, &BTreeSet<u64>)| -> Vec<String> {
            (1..=count)
                .filter(|index| !finished.contains(index))
                .map(|index| Shard { index, count }.to_string())
                .collect()
        };
        let trials = counted(trials, "trial");
        let mut message = match self.finished.iter().map(unfinished).min_by_key(Vec::len).as_deref()
        {
            Some([shard]) => format!("shard {shard} is missing or unfinished ({trials})"),
            Some(shards @ [_, ..]) => {
                format!("shards {} are missing or unfinished ({trials})", listed(shards))
            }
            Some([]) if self.config.has_target() => {
                if requests.iter().any(|request| request.series.is_pilot()) {
                    return Error::failed("the shards are finished, but their pilot is missing")
                        .help("merge them with the output folder of `submit`, which holds it");
                }
                let points = counted(requests.len() as u64, "point");
                return Error::failed(format!(
                    "a further look is needed: it takes another {trials} at {points}"
                ))
                .help("the same `submit` plays only that, and merges again");
            }
            _ => format!("the run is unfinished, with {trials} missing"),
        };
        if !self.empty.is_empty() {
            message = format!("{message}; {}", no_tallies(&self.empty));
        }
        Error::failed(message).help(
            "run or submit again, which plays only what is missing, and merge all the folders",
        )
    }
}

fn no_tallies(folders: &[PathBuf]) -> String {
    let folders: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
    format!("there are no tallies in {}", listed(&folders))
}
