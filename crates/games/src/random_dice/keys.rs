//! The keys of an experiment with random dice.

use oddsworks_core::error::Result;
use oddsworks_core::value::{Form, Key, Table};

use super::{Model, Set, limits};

const MODELS: [Model; 3] = [Model::Uniform, Model::Balanced, Model::Proper];
const MODEL_NAMES: [&str; 3] = [MODELS[0].name(), MODELS[1].name(), MODELS[2].name()];

pub const KEYS: &[Key] = &[
    Key::new("sides", Form::Whole(&limits::SIDES), "Sides of each die. Faces go from 1 to this."),
    Key::new("size", Form::Whole(&limits::SIZE), "Dice in a set. Default: 3."),
    Key::new(
        "model",
        Form::Word(&MODEL_NAMES),
        "Any faces (uniform), or any sequence (balanced, the default) or multiset (proper) with the sum of an ordinary die.",
    ),
];

pub fn read(table: &Table) -> Result<Set> {
    let model = table.read("model", |model| Ok(MODELS[model.choice("model", &MODEL_NAMES)?]))?;
    let model = model.unwrap_or(Model::Balanced);
    let limit = if model == Model::Proper { &limits::PROPER_SIDES } else { &limits::SIDES };
    let sides = table.require("sides", "6")?.whole(limit)? as usize;
    let size = table.read("size", |size| size.whole(&limits::SIZE))?.unwrap_or(3) as usize;
    Ok(Set { model, sides, size })
}
