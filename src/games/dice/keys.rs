//! The keys of a dice experiment.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::file::read_dice;
use super::limits;
use crate::config::Inputs;
use crate::contract::{Table, Value};
use crate::error::Result;
use crate::games::Rules;
use crate::games::dice::{Dice, DiceSet};

pub fn read(table: &Table, metrics: &[bool], inputs: &mut Inputs) -> Result<Arc<dyn Rules>> {
    let (key, value) = table.one_of(&["set", "dice", "dice_file"])?;
    let set = match inputs.dice.entry(value.offset()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(unknown) => unknown.insert(value.locate(match key {
            "set" => DiceSet::built_in(value.text()?),
            "dice_file" => read_dice(&inputs.files.open(value)?),
            _ => written_out(value),
        })?),
    };
    let picked = table
        .read("pick", |pick| picked(pick, set))?
        .unwrap_or_else(|| (0..set.dice.len()).collect());
    let throws = table
        .read("count", |count| throws(count, set, &picked))?
        .unwrap_or_else(|| vec![1; picked.len()]);
    let rolls = table.read("rolls", |rolls| rolls.whole(&limits::ROLLS))?.unwrap_or(1);
    let dice = picked.iter().map(|&index| set.dice[index].clone()).collect();
    Ok(Arc::new(Dice::new(
        dice,
        throws,
        rolls as usize,
        std::array::from_fn(|metric| metrics[metric]),
    )?))
}

fn written_out(dice: &Value) -> Result<DiceSet> {
    let read = |(name, die): (Arc<str>, Value)| {
        let faces = die.list().ok_or_else(|| die.expected("a list of faces, like [1, 2, 3]"))?;
        if faces.is_empty() {
            return Err(die
                .error(format!("die `{name}` has no faces"))
                .help("list them, like [1, 2, 3]"));
        }
        die.locate(limits::FACES.check(faces.len()))?;
        Ok((name, faces.iter().map(Value::number).collect::<Result<_>>()?))
    };
    let dice = dice.named(&limits::DICE, "{ A = [1, 6, 8], B = [2, 4, 9] }")?;
    DiceSet::new(dice.into_iter().map(read).collect::<Result<_>>()?)
}

fn picked(pick: &Value, set: &DiceSet) -> Result<Vec<usize>> {
    let mut picked = Vec::new();
    for name in pick.list().ok_or_else(|| pick.expected("a list of names, like [\"A\", \"B\"]"))? {
        name.locate(set.pick(name.text()?, &mut picked))?;
    }
    pick.locate(limits::DICE.check(picked.len()))?;
    Ok(picked)
}

fn throws(count: &Value, set: &DiceSet, picked: &[usize]) -> Result<Vec<usize>> {
    let whole = |count: &Value| count.whole(&limits::THROWS).map(|count| count as usize);
    match (count.list(), count.entries()) {
        (Some(_), _) => Err(count
            .expected("one number, or a table like { A = 9, B = 6 }")
            .help("to try several counts, put the list under [experiment.sweep]")),
        (_, Some(entries)) => {
            let mut throws = vec![1; set.dice.len()];
            for (name, count) in entries {
                throws[name.locate(set.find(name.text()?))?] = whole(&count)?;
            }
            Ok(picked.iter().map(|&index| throws[index]).collect())
        }
        _ => Ok(vec![whole(count)?; picked.len()]),
    }
}
