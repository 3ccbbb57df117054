//! One `[[experiment]]` table, expanded over its sweep.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use oddsworks_core::contract::{GameType, Setup};
use oddsworks_core::engine::Model;
use oddsworks_core::error::Result;
use oddsworks_core::input::Names;
use oddsworks_core::limits;
use oddsworks_core::study::{Experiment, Settings, Swept};
use oddsworks_core::text::grouped;
use oddsworks_core::value::Overrides;
use oddsworks_core::value::{Table, Value};

use super::seek::Sought;
use super::sweep::{Change, Sweep, at_point};
use super::{baseline, decision, focus, keys, rare};
use crate::games::Games;

/// Games stay built until their parameters fill this much text. In memory they take some ten times that.
const KEPT_PARAMETER_BYTES: usize = 2 << 20;

pub struct Reader<'a> {
    games: &'a Games,
    top: &'a Table,
    defaults: Settings,
    overrides: Overrides,
    names: Names,
    rows: usize,
    bins: usize,
    room: usize,
    pub experiments: Vec<Experiment>,
}

impl<'a> Reader<'a> {
    pub fn new(games: &'a Games, top: &'a Table, overrides: Overrides) -> Result<Self> {
        Ok(Self {
            games,
            top,
            defaults: settings(top, &Settings::default())?,
            overrides,
            names: Names::default(),
            rows: 0,
            bins: 0,
            room: KEPT_PARAMETER_BYTES,
            experiments: Vec::new(),
        })
    }

    pub fn read(&mut self, value: &Value) -> Result<()> {
        let game = self.game_of(value)?;
        let table = Table::of(value, &keys::in_experiment(&[game]))?;
        let name = match table.get("name") {
            Some(name) => name.locate(self.names.add(name.text()?))?,
            None => value.locate(self.names.add(game.name))?,
        };
        let sweep = self.sweep(&table, game)?;
        let sought = table.read("seek", |given| Sought::read(given, &table, game, &sweep))?;
        let start = sought.as_ref().map(Sought::start).transpose()?;

        // Points that differ only in their settings share their game, which is then solved once.
        let mut setups = HashMap::new();
        let first = self.experiments.len();
        for point in sweep.points() {
            let keys = at_point(&table, &point);
            let own = point.iter().filter(|change| !keys::is_setting(change.column.key.name));
            let setup = match setups.entry(Vec::from_iter(own.map(|change| &change.cell))) {
                Entry::Occupied(known) => Arc::clone(known.get()),
                Entry::Vacant(new) => {
                    let table = table.clone();
                    let point: Vec<Change> = point.iter().copied().chain(&start).cloned().collect();
                    let keys = move || at_point(&table, &Vec::from_iter(&point));
                    new.insert(Setup::read(game, keys, &mut self.room)?.into()).clone()
                }
            };
            value.locate(self.make_room(&setup))?;
            let mut settings = settings(&keys, &self.defaults)?;
            settings.seed = self.overrides.seed.unwrap_or(settings.seed);
            settings.trials = self.overrides.trials.or(settings.trials);
            self.experiments.push(Experiment {
                name: name.clone(),
                setup,
                settings,
                swept: point
                    .iter()
                    .map(|change| Swept {
                        key: change.column.name.clone(),
                        cell: change.cell.clone(),
                        is_whole: change.column.key.form.is_whole(),
                    })
                    .collect(),
                ending: None,
                dial: sought.as_ref().map(|sought| sought.dial(keys, game)),
                found: None,
                place: Some(value.clone()),
            });
        }
        self.bring_into_focus(first, &table, &sweep)?;
        let points = &mut self.experiments[first..];
        rare::tilt(&table, points)?;
        let family = points.iter().map(|point| point.setup.row_count).sum();
        points.iter_mut().for_each(|point| point.settings.family = family);
        if let Some(sought) = sought {
            return points.iter_mut().try_for_each(|point| sought.give(&table, point));
        }
        decision::read_choice(&table, points)?;
        let changes = Vec::from_iter(sweep.points());
        let is_default = |position: usize, point: &Experiment, column: usize, value: &Value| {
            let given = Change::new(&changes[position][column].column, value.clone(), false);
            let keys = at_point(&table, &[&changes[position][..], &[&given]].concat());
            let seed =
                settings(&keys, &self.defaults).map(|own| self.overrides.seed.unwrap_or(own.seed));
            seed.is_ok_and(|seed| seed == point.settings.seed)
                && (game.read)(&keys)
                    .is_ok_and(|own| own.identity().is_same_game(point.setup.identity()))
        };
        let read =
            |given: &Value| baseline::read(given, points, sweep.named_columns(), &is_default);
        table.read("baseline", read).map(drop)
    }

    /// Gives the experiments from `first` on their `focus`. It may be swept, so points are grouped by it.
    fn bring_into_focus(&mut self, first: usize, table: &Table, sweep: &Sweep) -> Result<()> {
        let mut groups: BTreeMap<String, (Value, Vec<&mut Experiment>)> = BTreeMap::new();
        for (point, experiment) in sweep.points().zip(&mut self.experiments[first..]) {
            let keys = at_point(table, &point);
            let setting = |key| keys.get(key).or(self.top.get(key));
            match (setting("focus"), setting("half_width")) {
                (Some(given), _) => {
                    let (_, points) =
                        groups.entry(given.cell()).or_insert((given.clone(), Vec::new()));
                    points.push(experiment);
                }
                (None, Some(half_width)) => drop(half_width.real(limits::check_half_width)?),
                (None, None) => {}
            }
        }
        for (given, points) in groups.into_values() {
            let focus = focus::read(&given, &points)?;
            points.into_iter().for_each(|point| point.settings.focus = focus.clone());
        }
        Ok(())
    }

    /// Stops at the first experiment past a limit, so that too many cost nothing.
    fn make_room(&mut self, setup: &Setup) -> Result<()> {
        self.rows += setup.row_count;
        self.bins += setup.bins;
        for (limit, so_far) in [(limits::ROWS, self.rows), (limits::BINS, self.bins)] {
            if so_far as u64 > limit.max() {
                return Err(limit
                    .refuse(&format!("at least {}", grouped(so_far as u64)))
                    .help("sweep fewer points, or split the config"));
            }
        }
        limits::EXPERIMENTS.check(self.experiments.len() + 1).map(drop)
    }

    fn sweep(&self, table: &Table, game: GameType) -> Result<Sweep> {
        let mut sweep = Sweep::read(table, game)?;
        for (key, flag) in [("seed", self.overrides.seed), ("trials", self.overrides.trials)] {
            flag.into_iter().for_each(|number| sweep.fix(key, number));
        }
        Ok(sweep)
    }

    /// The game comes first, since it decides which other keys are known.
    fn game_of(&self, experiment: &Value) -> Result<GameType> {
        let names = self.games.names();
        let given = match written(experiment, "game") {
            Some(given) => given.clone(),
            None => Table::of(experiment, &keys::in_experiment(&self.games.0))?
                .require("game", &format!("{:?}", names[0]))?
                .clone(),
        };
        Ok(self.games.0[given.choice("game", &names)?])
    }
}

/// What an `[[experiment]]` is called, found without reading the rest of it.
pub fn written_name(experiment: &Value) -> Arc<str> {
    let given = |key| written(experiment, key)?.as_text();
    given("name").or(given("game")).unwrap_or_default().trim().into()
}

fn written<'a>(experiment: &'a Value, key: &str) -> Option<&'a Value> {
    let is_it =
        |given: &Value| given.as_text().is_some_and(|given| given.eq_ignore_ascii_case(key));
    experiment.entries()?.iter().find(|entry| is_it(&entry.key)).map(|entry| &entry.value)
}

/// Reads every setting but `focus`, which is read against the rows.
pub fn settings(table: &Table, defaults: &Settings) -> Result<Settings> {
    let real = |key, check| table.read(key, |value| value.real(check));
    // Whether a mean is in focus, and so may have a half-width past 0.5, shows only in the rows.
    let half_width = table.read("half_width", |width| {
        width.real(limits::check_mean_half_width).or_else(|_| width.real(limits::check_half_width))
    })?;
    Ok(Settings {
        seed: table.read("seed", |seed| seed.whole(&limits::SEED))?.unwrap_or(defaults.seed),
        trials: table.read("trials", |trials| trials.whole(&limits::TRIALS))?.or(defaults.trials),
        confidence: real("confidence", limits::check_confidence)?.unwrap_or(defaults.confidence),
        exact: table.read("exact", Value::flag)?.unwrap_or(defaults.exact),
        half_width: half_width.or(defaults.half_width),
        relative_error: real("relative_error", limits::check_relative_error)?
            .or(defaults.relative_error),
        simultaneous: table.read("simultaneous", Value::flag)?.unwrap_or(defaults.simultaneous),
        rare: table.read("rare", Value::flag)?.unwrap_or(defaults.rare),
        ..Settings::default()
    })
}
