//! The keys of a dice experiment.

use std::sync::Arc;

use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::rows::Layout;
use oddsworks_core::value::{Entry, Form, Key, Sourced, Table, Value};

use super::set::{Compile, Notation};
use super::{Dice, DiceSet, Die, Reading, SET_NAMES, Shape, file, limits};
use oddsworks_language::{Given, PARAMS, Text, read_params};

const FACES: Form = Form::List(&Form::Number(-1e30..=1e30));
const DIE: Form = Form::Either(&[FACES, Form::Text]);
const COUNT: Form = Form::Whole(&limits::THROWS);

/// What a die's expression is compiled with.
#[derive(Clone, Copy)]
struct Params<'a> {
    given: &'a [Given],
    compile: Compile,
}

pub const KEYS: &[Key] = &[
    Key::new("set", Form::Word(&SET_NAMES), "A built-in set of dice."),
    Key::new(
        "dice",
        Form::Either(&[Form::List(&DIE), Form::Named(&DIE)]),
        "Each die's faces, or its expression, such as \"2d6+1\".",
    ),
    Key::new(
        "dice_file",
        Form::Text,
        "A file with one die per line: an optional name, then its faces or its expression.",
    ),
    PARAMS,
    Key::new("pick", Form::List(&Form::Text), "The dice that take part. Default all."),
    Key::new(
        "count",
        Form::Either(&[COUNT, Form::Named(&COUNT)]),
        "Throws added in a roll. Default 1.",
    ),
    Key::new("rolls", Form::Whole(&limits::ROLLS), "Rolls in a match. Default 1."),
];

impl Dice {
    pub fn read_as(table: &Table, layout: &mut Layout, reading: Reading) -> Result<Self> {
        read(table, layout, reading)
    }
}

fn read(table: &Table, layout: &mut Layout, Reading { compile, bulk }: Reading) -> Result<Dice> {
    let Sourced { key, value, changes } = table.source_of(&["set", "dice", "dice_file"], "dice")?;
    let given = &read_params(table)?;
    let params = Params { given, compile };
    let set = match key {
        "set" => value.read_once(|name| DiceSet::built_in(name.text()?)),
        "dice_file" => value.read_file(|source| file::read_dice(source, compile)),
        _ if params.given.is_empty() => value.read_once(|dice| written_out(dice, params)),
        _ => value.locate(written_out(value, params)),
    }?;
    let set = &if changes.is_empty() { set } else { with_dice(&set, changes, params)? };
    for Entry { key, .. } in table.get("params").and_then(Value::entries).unwrap_or_default() {
        let name = key.text()?;
        if !set.dice.iter().any(
            |die| matches!(&die.shape, Shape::Written(notation) if notation.text.contains(name)),
        ) {
            key.note(format!("no die uses the parameter `{name}`"));
            key.keep_notes();
        }
    }
    let picked = table
        .read("pick", |pick| picked(pick, set))?
        .unwrap_or_else(|| (0..set.dice.len()).collect());
    let throws = table
        .read("count", |count| throws(count, set, &picked))?
        .unwrap_or_else(|| vec![1; picked.len()]);
    let rolls = table.read("rolls", |rolls| rolls.whole(&limits::ROLLS))?.unwrap_or(1);
    Dice::new(set.only(&picked), throws, rolls as usize, layout, bulk)
}

fn written_out(dice: &Value, params: Params) -> Result<DiceSet> {
    let dice = dice.named(&limits::DICE, "{ A = [1, 6, 8], B = [2, 4, 9] }")?;
    if let Some(whole) = dice
        .iter()
        .map(|(name, die)| whole_die(name, die, params.compile).filter(|_| params.given.is_empty()))
        .collect()
    {
        return Ok(DiceSet::of_whole(whole));
    }
    DiceSet::new(
        dice.into_iter().map(|(name, die)| read_die(name, die, params)).collect::<Result<_>>()?,
    )
}

/// The die, if it is valid and its faces are whole. It then needs no scale from the other dice, so
/// a sweep of one of those does not read it again.
fn whole_die(name: &Arc<str>, die: &Value, compile: Compile) -> Option<Die> {
    let read = |die: &Value| {
        let mut alone =
            DiceSet::new(vec![read_die(name.clone(), die, Params { given: &[], compile })?])?;
        Ok(alone.is_whole().then(|| alone.dice.remove(0).shape))
    };
    Some(Die { name: name.clone(), shape: die.read_once(read).ok()?? })
}

fn read_die(name: Arc<str>, die: &Value, params: Params) -> Result<Die<Vec<RBig>>> {
    if die.as_text().is_some() {
        let notation = Notation::read(&Text::of(die)?, params.given, params.compile)?;
        return Ok(Die { name, shape: Shape::Written(notation) });
    }
    let expected = "a list of faces like [1, 2, 3], or an expression like \"2d6+1\",";
    let faces = die.list().ok_or_else(|| die.expected(expected))?;
    if faces.is_empty() {
        return Err(die
            .error(format!("die `{name}` has no faces"))
            .help("list them, like [1, 2, 3]"));
    }
    die.locate(limits::FACES.check(faces.len()))?;
    let faces = faces.iter().map(Value::number).collect::<Result<_>>()?;
    Ok(Die { name, shape: Shape::Listed(faces) })
}

fn with_dice(set: &DiceSet, changes: &[Entry], params: Params) -> Result<DiceSet> {
    let changed = |mut dice: Vec<Die>, Entry { key, value }: &Entry| {
        let die = &mut dice[set.find(key.text().ok()?).ok()?];
        *die = whole_die(&die.name, value, params.compile)?;
        Some(dice)
    };
    if let Some(dice) = changes
        .iter()
        .try_fold(set.dice.clone(), changed)
        .filter(|_| set.is_whole() && params.given.is_empty())
    {
        return Ok(DiceSet::of_whole(dice));
    }
    // The new faces may be finer than the set's scale, so the whole set is made again.
    let unscaled = |die: &Die| match &die.shape {
        Shape::Listed(faces) => {
            let faces = faces.iter().map(|&face| set.value(face)).collect();
            Ok(Die { name: die.name.clone(), shape: Shape::Listed(faces) })
        }
        Shape::Written(notation) => {
            read_die(die.name.clone(), &changes[0].key.with_text(&notation.text), params)
        }
    };
    let mut dice: Vec<_> = set.dice.iter().map(unscaled).collect::<Result<_>>()?;
    for Entry { key, value } in changes {
        let die = &mut dice[key.locate(set.find(key.text()?))?];
        *die = read_die(die.name.clone(), value, params)?;
    }
    changes[0].value.locate(DiceSet::new(dice))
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
            for Entry { key, value } in entries {
                throws[key.locate(set.find(key.text()?))?] = whole(value)?;
            }
            Ok(picked.iter().map(|&index| throws[index]).collect())
        }
        _ => Ok(vec![whole(count)?; picked.len()]),
    }
}
