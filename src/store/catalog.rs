//! What the counts in a tallies file are of. With it, they can be reported by a program that would
//! read the config differently, play the game differently, or stop at another time.

use std::collections::HashMap;
use std::sync::Arc;

use oddsworks_core::contract::Setup;
use oddsworks_core::engine::{Identity, Model};
use oddsworks_core::parallel;
use oddsworks_core::rows::{Content, Kind, Rows};
use oddsworks_core::study::{Crossing, Ending, Experiment, Found, Outcome, Settings, Swept};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    experiments: Vec<StoredExperiment>,
    games: Vec<StoredGame>,
    rows: Vec<Arc<Rows>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct StoredExperiment {
    name: Arc<str>,
    /// The position of its game among the `games`.
    game: usize,
    swept: Vec<Swept>,
    settings: Settings,
    /// Where its precision target stopped it, once that is known.
    ending: Option<Ending>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    found: Option<Arc<StoredSolution>>,
}

/// What `seek` found, with the game at its solution.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct StoredSolution {
    crossing: Arc<Crossing>,
    identity: Identity,
    rows: Arc<Rows>,
}

impl StoredSolution {
    fn of(found: &Option<Found>) -> Option<Arc<Self>> {
        let Found { crossing, setup } = found.as_ref()?;
        let identity = setup.identity().clone();
        Some(Self { crossing: crossing.clone(), identity, rows: setup.rows() }.into())
    }

    fn revive(&self, name: &str, today: Option<&Experiment>) -> Found {
        let today = today.and_then(|today| today.at(self.crossing.solution).ok());
        let same = today.as_ref().map(|today| &*today.setup);
        let same = same.filter(|setup| setup.identity().is_same_game(&self.identity));
        let setup = Setup::stored(name, self.identity.clone(), self.rows.clone(), same).into();
        Found { crossing: self.crossing.clone(), setup }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct StoredGame {
    name: Arc<str>,
    identity: Identity,
    /// The position of its rows among the `rows`.
    rows: usize,
}

impl Catalog {
    pub fn of(experiments: &[Experiment]) -> Self {
        let mut catalog = Self::default();
        let mut setups = Vec::new();
        let mut positions = HashMap::new();
        for Experiment { name, setup, settings, swept, ending, found, .. } in experiments {
            let game = *positions.entry(Arc::as_ptr(setup)).or_insert_with(|| {
                setups.push(setup);
                setups.len() - 1
            });
            let (name, swept, settings) = (name.clone(), swept.clone(), settings.clone());
            catalog.experiments.push(StoredExperiment {
                name,
                game,
                swept,
                settings,
                ending: *ending,
                found: StoredSolution::of(found),
            });
        }
        // The points of a sweep mostly have the same rows, so few are held at a time.
        for setups in setups.chunks(256) {
            let described: Vec<_> = parallel::map(setups, |setup| (setup.identity(), setup.rows()));
            for (setup, (identity, rows)) in setups.iter().zip(described) {
                if catalog.rows.last() != Some(&rows) {
                    catalog.rows.push(rows);
                }
                let rows = catalog.rows.len() - 1;
                catalog.games.push(StoredGame {
                    name: setup.name.clone(),
                    identity: identity.clone(),
                    rows,
                });
            }
        }
        catalog
    }

    /// Notes where the precision targets stopped. Returns whether there were any.
    pub fn record_endings(&mut self, outcomes: &[Outcome]) -> bool {
        for (experiment, outcome) in self.experiments.iter_mut().zip(outcomes) {
            experiment.ending = experiment.settings.stopping_key().map(|_| outcome.ending());
            experiment.found = StoredSolution::of(&outcome.experiment.found);
        }
        self.experiments.iter().any(|experiment| experiment.ending.is_some())
    }

    /// Takes the endings that only `other`, a catalog of the same experiments, knows.
    pub fn adopt_endings(&mut self, other: &Self) {
        for (ours, theirs) in self.experiments.iter_mut().zip(&other.experiments) {
            ours.ending = ours.ending.or(theirs.ending);
            ours.found = ours.found.take().or(theirs.found.clone());
        }
    }

    /// Format 3 only adds fields. But until then a sample guessed at the scale of a program's unbounded
    /// means, so those have no interval unless the program can still be read.
    pub fn migrate_format_2(&mut self) {
        for game in self.games.iter().filter(|game| *game.name == *crate::games::PROGRAM) {
            let groups = Arc::make_mut(&mut self.rows[game.rows]).groups.iter_mut();
            for kind in groups
                .filter_map(|it| {
                    if let Content::Means(kinds) = &mut it.content { Some(kinds) } else { None }
                })
                .flatten()
            {
                if let Kind::Mean(bounds) = kind {
                    bounds.has_variance &= bounds.min.is_some() && bounds.max.is_some();
                }
            }
        }
    }

    /// Whether every position in it is in range.
    pub fn is_sound(&self) -> bool {
        self.experiments.iter().all(|experiment| experiment.game < self.games.len())
            && self.games.iter().all(|game| game.rows < self.rows.len())
    }

    /// The stored experiments. One that is still the same game among those read `today` gets that
    /// game's solver and description. Any other is unchecked.
    pub fn experiments(&self, today: &[Experiment]) -> Vec<Experiment> {
        let mut setups = HashMap::new();
        let revive = |(stored, today): (&StoredExperiment, Option<&Experiment>)| {
            let StoredGame { name, identity, rows } = &self.games[stored.game];
            let today = today.filter(|today| today.setup.identity().is_same_game(identity));
            let same = today.map(|today| &*today.setup);
            let setup = setups.entry(stored.game).or_insert_with(|| {
                Arc::new(Setup::stored(name, identity.clone(), self.rows[*rows].clone(), same))
            });
            Experiment {
                name: stored.name.clone(),
                setup: setup.clone(),
                settings: stored.settings.clone(),
                swept: stored.swept.clone(),
                ending: stored.ending,
                dial: today.and_then(|today| today.dial.clone()),
                found: stored.found.as_ref().map(|found| found.revive(name, today)),
                place: None,
            }
        };
        self.experiments.iter().zip(self.counterparts(today)).map(revive).collect()
    }

    /// How the counts of `today` were filed, if they are stored with its rows but under another key.
    /// The key holds the default values of a distribution, even where the config chooses others.
    pub fn filed_otherwise(&self) -> impl Fn(&Setup) -> Option<Identity> {
        let by_parameters = self.games.iter().map(|game| (game.identity.parameters_sha256, game));
        let by_parameters =
            by_parameters.fold(HashMap::<_, Vec<_>>::new(), |mut all, (key, game)| {
                all.entry(key).or_default().push(game);
                all
            });
        move |today| {
            let now = today.identity();
            let is_it = |game: &&&StoredGame| {
                game.identity.measures_sha256 != now.measures_sha256
                    && (game.identity.version, game.identity.block_size)
                        == (now.version, now.block_size)
                    && self.rows[game.rows].has_the_labels_of(&today.named_rows())
            };
            Some(by_parameters.get(&now.parameters_sha256)?.iter().find(is_it)?.identity.clone())
        }
    }

    /// The names of the stored experiments for which `is_changed` holds, given how each was stored
    /// and how it is read `today`.
    pub fn changed(
        &self,
        today: &[Experiment],
        is_changed: impl Fn(&Identity, &Rows, Option<&Setup>) -> bool,
    ) -> Vec<Arc<str>> {
        let changed =
            self.experiments.iter().zip(self.counterparts(today)).filter(|(stored, today)| {
                let game = &self.games[stored.game];
                is_changed(&game.identity, &self.rows[game.rows], today.map(|today| &*today.setup))
            });
        let mut names = Vec::from_iter(changed.map(|(stored, _)| stored.name.clone()));
        names.dedup();
        names
    }

    /// For each stored experiment, the one in `today` with the same name and point.
    fn counterparts<'a>(&self, today: &'a [Experiment]) -> Vec<Option<&'a Experiment>> {
        let by_point =
            HashMap::<_, _>::from_iter(today.iter().map(|each| ((&each.name, &each.swept), each)));
        self.experiments
            .iter()
            .map(|each| by_point.get(&(&each.name, &each.swept)).copied())
            .collect()
    }

    /// What keeps the counts of `other` from joining these, to follow "come from different".
    pub fn difference(&self, other: &Self) -> Option<String> {
        for (ours, theirs) in self.experiments.iter().zip(&other.experiments) {
            let [our_game, their_game] = [&self.games[ours.game], &other.games[theirs.game]];
            let meaning = |each: &StoredExperiment| {
                let settings =
                    Settings { trials: Some(each.settings.max_trials()), ..each.settings.clone() };
                (each.name.clone(), each.swept.clone(), settings)
            };
            let [our_rows, their_rows] = [&self.rows[our_game.rows], &other.rows[their_game.rows]];
            let is_alike = meaning(ours) == meaning(theirs)
                && our_game.identity.is_same_game(&their_game.identity)
                && our_rows.has_the_labels_of(their_rows);
            let versions = [our_game, their_game].map(|game| game.identity.version);
            if !is_alike {
                return Some(format!("configs: they differ in experiment `{}`", ours.name));
            } else if versions[0] != versions[1] {
                let [first, second] = versions;
                return Some(format!("random streams of {}, {first} and {second}", our_game.name));
            } else if our_game.identity.measures_sha256 != their_game.identity.measures_sha256 {
                return Some(format!(
                    "releases, which file the rows of `{}` differently",
                    ours.name
                ));
            }
        }
        (self.experiments.len() != other.experiments.len())
            .then(|| "configs: one has more experiments".into())
    }
}
