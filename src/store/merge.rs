//! Joins the tallies of several folders.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{self, Contents};
use super::{Kind, Manifest, ShardsDone, Stored};
use crate::config::Config;
use crate::engine::{Counts, Ledger, Request, Shard};
use crate::error::{Error, Result};
use crate::games::Games;
use crate::study::{Experiment, next_requests};
use crate::text::{counted, listed};

pub struct Gathered {
    pub config: Config,
    pub stream: u32,
    pub ledger: Ledger,
    /// Folders without tallies. They matter only if something turns out to be missing.
    pub empty: Vec<PathBuf>,
    /// By the number of shards, those that finished.
    finished: BTreeMap<u64, BTreeSet<u64>>,
}

impl Stored {
    /// The tallies of `run` in `folder`, which is neither locked nor changed.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(Kind::Run.tallies());
        match format::read(&path)? {
            Contents::Absent => Ok(None),
            Contents::Whole(stored) => Ok(Some(stored)),
            Contents::Damaged(cause) => {
                Err(Error::failed(format!("{} is damaged ({cause})", path.display()))
                    .help("run that folder's command again: it sets the file aside and replays"))
            }
        }
    }
}

impl Gathered {
    pub fn read(games: &Games, folders: &[PathBuf]) -> Result<Self> {
        let mut found = Vec::new();
        let mut empty = Vec::new();
        for folder in folders {
            match Stored::read(folder)? {
                Some(stored) => found.push((folder, stored)),
                None => empty.push(folder.clone()),
            }
        }
        found.sort_by_key(|entry| entry.0);
        let Some((first, Stored { manifest: Manifest { stream, config, .. }, .. })) = found.first()
        else {
            return Err(Error::failed(no_tallies(&empty))
                .help("give the folders that `oddsworks run` wrote"));
        };
        let config = games.restore(config)?;
        let mut gathered = Self {
            config,
            stream: *stream,
            ledger: Ledger::default(),
            empty,
            finished: BTreeMap::new(),
        };
        for (folder, Stored { manifest, ledger }) in &found {
            if let Some(difference) = gathered.difference(games, manifest)? {
                return Err(Error::input(format!(
                    "{} and {} come from different {difference}",
                    first.display(),
                    folder.display()
                ))
                .help("merge only the shards of one config, run with the same flags and program"));
            }
            if let Some(ShardsDone { count, finished }) = &manifest.shards {
                gathered.finished.entry(*count).or_default().extend(finished);
            }
            gathered.ledger.absorb(ledger);
        }
        Ok(gathered)
    }

    fn difference(&self, games: &Games, manifest: &Manifest) -> Result<Option<String>> {
        if manifest.stream != self.stream {
            return Ok(Some(format!("random streams, {} and {}", self.stream, manifest.stream)));
        }
        if manifest.config == self.config.snapshot {
            return Ok(None);
        }
        let meaning = |each: &Experiment| {
            let mut settings = each.settings.clone();
            settings.trials = Some(settings.most_trials());
            (
                each.name.clone(),
                each.swept.clone(),
                settings,
                each.series().key(0),
                each.setup.game().layout().rows.quantities(),
            )
        };
        let ours = self.config.experiments();
        let theirs = games.restore(&manifest.config)?;
        let differing = ours
            .iter()
            .zip(theirs.experiments())
            .find(|(ours, theirs)| meaning(ours) != meaning(theirs));
        Ok(match differing {
            Some((experiment, _)) => {
                Some(format!("configs: they differ in experiment `{}`", experiment.title()))
            }
            None if ours.len() != theirs.experiments().len() => {
                Some("configs: one has more experiments".into())
            }
            None => None,
        })
    }

    /// Finds what is missing before anything is written.
    pub fn check_complete(&self) -> Result<()> {
        let stored = |request: &Request| self.total(request).ok();
        self.counts(&next_requests(self.config.experiments(), stored)?).map(drop)
    }

    /// The stored counts of each request.
    pub fn counts(&self, requests: &[Request]) -> Result<Vec<Arc<Counts>>> {
        let totals = requests.iter().map(|request| self.total(request));
        totals.collect::<Result<_, _>>().map_err(|_| self.incomplete(requests))
    }

    fn total(&self, request: &Request) -> Result<Arc<Counts>, Vec<Range<u64>>> {
        self.ledger.total(request.series.key(self.stream), &request.trials)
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
                let experiments = counted(requests.len() as u64, "experiment");
                return Error::failed(format!(
                    "a further look is needed: the precision target of {experiments} takes another {trials}"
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
