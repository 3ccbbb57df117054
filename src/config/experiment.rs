//! One `[[experiment]]` table, expanded over its sweep.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::Overrides;
use super::keys::{self, GAMES, GameKeys, SWEEPABLE_SETTINGS};
use super::sweep::{Step, Sweep};
use crate::contract::Files;
use crate::contract::{Table, Value};
use crate::error::Result;
use crate::games::Rules;
use crate::games::dice::DiceSet;
use crate::games::knockout::Player;
use crate::input::Names;
use crate::limits;
use crate::study::{Experiment, Settings};

/// Builds a game from its keys, and from which of its metrics are measured.
pub type ReadGame = fn(&Table, &[bool], &mut Inputs) -> Result<Arc<dyn Rules>>;

/// What the points of a sweep share, by the offset of the value it was read from.
pub struct Inputs<'a> {
    pub files: &'a mut Files,
    pub players: HashMap<usize, Arc<[Player]>>,
    pub dice: HashMap<usize, DiceSet>,
}

pub struct Reader<'a> {
    inputs: Inputs<'a>,
    defaults: Settings,
    overrides: Overrides,
    names: Names,
    experiments: Vec<Experiment>,
    rows: usize,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a mut Files, defaults: Settings, overrides: Overrides) -> Self {
        let inputs = Inputs { files, players: HashMap::new(), dice: HashMap::new() };
        Self {
            inputs,
            defaults,
            overrides,
            names: Names::default(),
            experiments: Vec::new(),
            rows: 0,
        }
    }

    pub fn read<'t>(&mut self, value: &Value<'t>) -> Result<()> {
        let game = game_of(value)?;
        let table = value.table(&keys::in_experiment(std::slice::from_ref(game)))?;
        let name = match table.get("name") {
            Some(name) => name.locate(self.names.add(name.text()?))?,
            None => value.locate(self.names.add(game.name))?,
        };
        let metrics = metrics(&table, game)?;
        let sweep = self.sweep(&table, game)?;

        let build = |point: &[&Step<'t>], inputs: &mut Inputs| {
            value.locate((game.read)(&at_point(&table, point), &metrics, inputs))
        };

        // The rows are counted first, from one game of each size, so that too many cost nothing.
        let mut sizes = HashMap::new();
        for point in sweep.points() {
            self.rows += match sizes.entry(cells(&point, |key| game.size_keys.contains(&key))) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(build(&point, &mut self.inputs)?.quantity_count())
                }
            };
            let help = "sweep fewer points, or split the config";
            value.locate(limits::ROWS.check(self.rows).map_err(|error| error.help(help)))?;
        }

        // Points that differ only in seed or trials share their game, which is then solved once.
        let mut games = HashMap::new();
        for point in sweep.points() {
            let rules = match games.entry(cells(&point, |key| !SWEEPABLE_SETTINGS.contains(&key))) {
                Entry::Occupied(known) => Arc::clone(known.get()),
                Entry::Vacant(new) => new.insert(build(&point, &mut self.inputs)?).clone(),
            };
            let mut settings = settings(&at_point(&table, &point), self.defaults)?;
            settings.seed = self.overrides.seed.unwrap_or(settings.seed);
            settings.trials = self.overrides.trials.or(settings.trials);
            value.locate(limits::EXPERIMENTS.check(self.experiments.len() + 1))?;
            let swept = point.iter().map(|step| (step.key, step.cell.clone())).collect();
            self.experiments.push(Experiment {
                name: name.clone(),
                rules,
                settings,
                swept,
                offset: Some(value.offset()),
            });
        }
        Ok(())
    }

    fn sweep<'t>(&self, table: &Table<'t>, game: &GameKeys) -> Result<Sweep<'t>> {
        let sweep = table
            .read("sweep", |sweep| Sweep::read(&sweep.table(&keys::in_sweep(game))?, table))?;
        let mut sweep = sweep.unwrap_or_default();
        for (key, flag) in [("seed", self.overrides.seed), ("trials", self.overrides.trials)] {
            flag.into_iter().for_each(|number| sweep.fix(key, number));
        }
        Ok(sweep)
    }

    pub fn finish(self) -> Vec<Experiment> {
        self.experiments
    }
}

fn at_point<'t>(table: &Table<'t>, point: &[&Step<'t>]) -> Table<'t> {
    let mut table = table.clone();
    table.entries.extend(point.iter().map(|step| (step.key, step.value.clone())));
    table
}

/// The values that the `wanted` keys have at `point`.
fn cells<'s>(point: &[&'s Step], wanted: impl Fn(&str) -> bool) -> Vec<&'s str> {
    point.iter().filter(|step| wanted(step.key)).map(|step| step.cell.as_str()).collect()
}

/// The game comes first, since it decides which other keys are known.
fn game_of(experiment: &Value) -> Result<&'static GameKeys> {
    let is_game = |key: &Value| key.as_text().is_some_and(|key| key.eq_ignore_ascii_case("game"));
    let game = match experiment.entries().into_iter().flatten().find(|entry| is_game(&entry.0)) {
        Some((_, game)) => game,
        None => {
            experiment.table(&keys::in_experiment(&GAMES))?.require("game", "\"dice\"")?.clone()
        }
    };
    Ok(&GAMES[game.choice("game", &GAMES.map(|game| game.name))?])
}

pub fn settings(table: &Table, defaults: Settings) -> Result<Settings> {
    Ok(Settings {
        seed: table.read("seed", |seed| seed.whole(&limits::SEED))?.unwrap_or(defaults.seed),
        trials: table.read("trials", |trials| trials.whole(&limits::TRIALS))?.or(defaults.trials),
        confidence: table
            .read("confidence", |level| level.real(limits::check_confidence))?
            .unwrap_or(defaults.confidence),
        exact: table.read("exact", Value::flag)?.unwrap_or(defaults.exact),
        half_width: table
            .read("half_width", |width| width.real(limits::check_half_width))?
            .or(defaults.half_width),
    })
}

fn metrics(table: &Table, game: &GameKeys) -> Result<Vec<bool>> {
    let mut chosen = vec![false; game.metrics.len()];
    let Some(given) = table.get("metrics") else {
        chosen[..game.default_metrics].fill(true);
        return Ok(chosen);
    };
    for metric in given.list().unwrap_or_else(|| vec![given.clone()]) {
        chosen[metric.choice("metric", game.metrics)?] = true;
    }
    if !chosen.contains(&true) {
        return Err(given
            .error("`metrics` is empty")
            .help("name at least one, or leave the key out"));
    }
    Ok(chosen)
}
