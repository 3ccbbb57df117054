//! `seek`: a key to turn until a row reaches a value.

use std::sync::Arc;

use oddsworks_core::contract::{GameType, Setup};
use oddsworks_core::error::Result;
use oddsworks_core::input::parse_number;
use oddsworks_core::limits::{self, check_real};
use oddsworks_core::study::{Dial, Experiment, Seek};
use oddsworks_core::text::decimal;
use oddsworks_core::value::{Form, Table, Value};

use super::decision::{check_has_no_target, check_row};
use super::sweep::{Change, Columns, Sweep, SweptKey, at_point};

pub struct Sought {
    seek: Arc<Seek>,
    column: Arc<SweptKey>,
    given: Value,
    keys: Table,
}

impl Sought {
    pub fn read(given: &Value, experiment: &Table, game: GameType, sweep: &Sweep) -> Result<Self> {
        for other in ["choose", "baseline"] {
            if let Some(value) = experiment.get(other) {
                return Err(value
                    .error(format!(
                        "`{other}` compares the points of a sweep, which `seek` makes equal"
                    ))
                    .help("keep one of them, or give each an experiment of its own"));
            }
        }
        if let Some(within) = experiment.get("within") {
            return Err(within
                .error("this `within` only goes with `choose`")
                .help("move it into `seek`"));
        }
        let keys = Table::of(given, &["key", "from", "to", "value", "within"])?;
        let example = format!("{:?}", game.keys.first().map_or("", |key| key.name));
        let column = column(keys.require("key", &example)?, experiment, game, sweep)?;
        let end = |key, example| {
            let check =
                |end| check_real("an end", end, limits::SEEK_END, "it is a value of the key");
            keys.require(key, example)?.real(check)
        };
        let [from, to] = [end("from", "0.1")?, end("to", "0.9")?];
        if from >= to {
            let help = "swap them: the row itself may rise or fall";
            return Err(given.error("`from` must be below `to`").help(help));
        }
        let value = keys.require("value", "0.5")?.float()?;

        let form = column.form();
        let are_whole = from.fract() == 0.0 && to.fract() == 0.0;
        let is_whole =
            form.is_whole() || keys.get("within").is_none() && are_whole && to - from > 1.0;
        if is_whole && !are_whole {
            return Err(given
                .error(format!("`{}` takes whole numbers", column.name))
                .help("make `from` and `to` whole"));
        }
        let mut within = 0.0;
        if !is_whole || keys.get("within").is_some() {
            let given = keys.require("within", "0.001")?;
            let least = limits::SEEK_RESOLUTION * from.abs().max(to.abs());
            let help = "it is the half-width of the answer, in the key's units";
            within = given.locate(check_real("within", given.float()?, least..=1e15, help))?;
        }
        let seek = Seek { key: column.name.clone(), from, to, value, within, is_whole }.into();
        Ok(Self { seek, column: column.into(), given: given.clone(), keys })
    }

    /// The game of `keys` at any value of the key.
    pub fn dial(&self, keys: Table, game: GameType) -> Dial {
        let column = self.column.clone();
        Arc::new(move |at| {
            let keys = at_point(&keys, &[&change(&column, at)?]);
            Ok(Setup::new(game.name, (game.read)(&keys)?))
        })
    }

    /// Sets the key to `from`.
    pub fn start(&self) -> Result<Change> {
        change(&self.column, self.seek.from)
    }

    /// Gives `point` its search, unless that is sure to fail.
    pub fn give(&self, experiment: &Table, point: &mut Experiment) -> Result<()> {
        let Seek { from, to, value, within, is_whole, .. } = *self.seek;
        check_has_no_target(&self.given, "seek", point)?;
        point.settings.seek = Some(self.seek.clone());
        let is_chance = check_row(experiment, &self.given, point)?;
        if is_chance && !(0.0 < value && value < 1.0) {
            let message = format!("a chance cannot cross {}", decimal(value));
            let help = "seek a value between 0 and 1, like 0.5 or \"99%\"";
            return Err(self.keys.require("value", "0.5")?.error(message).help(help));
        }
        check_row(experiment, &self.given, &point.at(to)?)?;
        if !is_whole {
            let between = point.at(from + within.min(to - from).min(1.0) / 2.0);
            let help = "for a key that takes whole numbers, leave out `within`";
            between.map_err(|error| error.help(help))?;
        }
        Ok(())
    }
}

fn column(key: &Value, experiment: &Table, game: GameType, sweep: &Sweep) -> Result<SweptKey> {
    let mut columns = Columns::new(experiment, game);
    columns.keys = game.keys.iter().collect();
    let column = columns.read(key, None)?;
    let name = &column.name;
    if !takes_a_number(column.form()) {
        let help = match column.form().entry().filter(|entry| takes_a_number(entry)) {
            Some(_) => format!("seek one of its entries, as in \"{name}.NAME\""),
            None => format!("sweep `{name}`, and `choose` among its values"),
        };
        return Err(key.error(format!("`{name}` does not take a number")).help(help));
    }
    if sweep.points().take(1).flatten().any(|change| change.column.name == *name) {
        return Err(key
            .error(format!("`{name}` is both swept and sought"))
            .help("keep one of them"));
    }
    Ok(column)
}

fn takes_a_number(form: &Form) -> bool {
    match form {
        Form::Either(forms) => forms.iter().any(takes_a_number),
        form => matches!(form, Form::Whole(_) | Form::Number(_)),
    }
}

fn change(column: &Arc<SweptKey>, at: f64) -> Result<Change> {
    Ok(Change::new(column, column.place.standing_for(&parse_number(&decimal(at))?), false))
}
