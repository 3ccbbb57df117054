//! What a job can take over from the tallies in its folder.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use oddsworks_core::contract::Setup;
use oddsworks_core::engine::Model;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::listed;

use super::format::{self, Contents};
use super::reports::keep;
use super::{Folder, Stored, disk, format_1};
use crate::config::Config;

impl Folder {
    /// The folder's tallies, ready for a job of `config`. `warn` is told of any that are set aside.
    pub fn load(&self, config: &Config, warn: &mut dyn FnMut(String)) -> Result<Option<Stored>> {
        let stored = self.usable_tallies(config, warn)?;
        let path = self.path.join(self.kind.tallies());
        if path.is_symlink() {
            keep(&path, warn)?;
            stored.iter().try_for_each(|stored| self.save(&stored.manifest, &stored.ledger))?;
        }
        Ok(stored)
    }

    /// Refuses to discard tallies of a later release. A link to tallies is set aside, and not written through.
    pub fn check_can_be_replaced(&self, warn: &mut dyn FnMut(String)) -> Result<()> {
        let path = self.path.join(self.kind.tallies());
        format::read(&path)?;
        if path.is_symlink() { keep(&path, warn) } else { Ok(()) }
    }

    fn usable_tallies(
        &self,
        config: &Config,
        warn: &mut dyn FnMut(String),
    ) -> Result<Option<Stored>> {
        let path = self.path.join(self.kind.tallies());
        let (mut stored, mut outdated) = match format::read(&path)? {
            Contents::Absent => return Ok(None),
            Contents::Whole(stored) => (*stored, Vec::new()),
            Contents::Format1(header, ledger) => format_1::migrate(header, ledger, &config.games),
            Contents::Damaged(cause) => {
                let aside = self.place_aside("damaged")?;
                disk::rename(&path, &aside).map_err(|cause| Error::io("move", &path, cause))?;
                let [path, aside] = [&path, &aside].map(|path| path.display());
                warn(format!(
                    "{path} is damaged ({cause}); it is set aside as {aside} and not counted"
                ));
                return Ok(None);
            }
        };
        refile(&mut stored, config);
        format_1::add_histograms(&mut stored.ledger, config.experiments());

        // The next save describes today's games, so a copy keeps what describes the earlier ones.
        outdated.extend(played_differently(&stored, config));
        outdated.sort();
        outdated.dedup();
        if !outdated.is_empty() {
            let aside = self.place_aside("earlier")?;
            fs::copy(&path, &aside).map_err(|cause| Error::io("write", &aside, cause))?;
            warn(format!(
                "the stored counts of {} are of another game or random stream than this version plays, and are not added to; they are kept in {}, for `merge`",
                quoted(&outdated),
                aside.display()
            ));
        }
        Ok(Some(stored))
    }

    /// A path for the tallies in a new folder whose name starts with `stem`.
    fn place_aside(&self, stem: &str) -> Result<PathBuf> {
        let folder = Self::unused_name(&self.path, stem);
        fs::create_dir(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
        Ok(folder.join(self.kind.tallies()))
    }
}

/// The stored experiments whose own config would not find their counts today.
fn played_differently(stored: &Stored, config: &Config) -> Vec<Arc<str>> {
    let catalog = &stored.manifest.catalog;
    let snapshot = &stored.manifest.config;
    if snapshot.is_empty() {
        return catalog.changed(config.experiments(), |then, _, now| {
            now.is_some_and(|now| now.identity().version != then.version)
        });
    }
    let reread = (*snapshot != config.snapshot).then(|| config.games.restore_in_part(snapshot).0);
    catalog.changed(reread.as_deref().unwrap_or(config.experiments()), |then, rows, now| {
        now.is_none_or(|now| {
            let identity = now.identity();
            let has_rows = identity.measures_sha256 == then.measures_sha256
                || rows.has_the_labels_of(&now.named_rows());
            !identity.is_same_game(then) || identity.version != then.version || !has_rows
        })
    })
}

/// Copies the counts that an earlier release filed under other keys to those of `config`.
fn refile(stored: &mut Stored, config: &Config) {
    let filed_otherwise = stored.manifest.catalog.filed_otherwise();
    for experiment in config.experiments() {
        let today = &experiment.setup;
        let Some(identity) = filed_otherwise(today) else { continue };
        let as_filed = Setup::stored(&today.name, identity, today.rows(), None);
        format_1::copy_series(&mut stored.ledger, &as_filed, experiment);
    }
}

pub fn quoted(names: &[Arc<str>]) -> String {
    listed(&Vec::from_iter(names.iter().map(|name| format!("`{name}`"))))
}
