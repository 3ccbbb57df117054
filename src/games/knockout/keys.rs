//! The keys of a knockout experiment.

use std::sync::Arc;

use super::roster::read_roster;
use super::{Knockout, Player, limits};
use crate::contract::{Entry, Form, Key, Layout, Table, Value};
use crate::error::{Error, Result};
use crate::input::Chance;
use crate::text::{counted, letters};

const CHANCE_EACH: Form = Form::Either(&[Form::List(&Form::CHANCE), Form::Named(&Form::CHANCE)]);

pub const KEYS: &[Key] = &[
    Key::new("players", CHANCE_EACH, "Each player's chance to score, in line order."),
    Key::new("players_file", Form::Text, "A CSV roster: name,skill or name,made,attempts."),
    Key::new("size", Form::Whole(&limits::PLAYERS), "This many equal players."),
    Key::new("skill", Form::CHANCE, "The equal players' chance to score."),
    Key::new(
        "rebounds",
        Form::Either(&[Form::CHANCE, CHANCE_EACH]),
        "The chance to score after a miss.",
    ),
];

pub fn read(keys: &Table, layout: &mut Layout) -> Result<Knockout> {
    keys.only_with("skill", "size")?;
    let (key, value) = keys.one_of(&["players", "players_file", "size"])?;
    let mut players = match key {
        "players" => value.read_once(written_out)?,
        "players_file" => value.read_file(|source| read_roster(source).map(Arc::from))?,
        _ => equals(value, keys)?,
    };
    if let Some(rebounds) = keys.get("rebounds") {
        players = rebounds.locate(with_rebounds(&players, &read_rebounds(rebounds, &players)?))?;
    }
    value.locate(Knockout::new(players, layout))
}

fn written_out(players: &Value) -> Result<Arc<[Player]>> {
    let skills = players.named(&limits::PLAYERS, "[0.6, 0.4] or { Ana = 0.6, Bo = 0.4 }")?;
    skills.into_iter().map(|(name, skill)| Ok(Player::new(name, skill.chance()?))).collect()
}

fn equals(size: &Value, keys: &Table) -> Result<Arc<[Player]>> {
    let size = size.whole(&limits::PLAYERS)? as usize;
    let skill = keys.require("skill", "0.5")?.chance()?;
    Ok((0..size).map(|index| Player::new(letters(index).into(), skill.clone())).collect())
}

fn read_rebounds(given: &Value, players: &[Player]) -> Result<Vec<Chance>> {
    if let Some(list) = given.list() {
        return list.iter().map(Value::chance).collect();
    }
    let Some(entries) = given.entries() else {
        return Ok(vec![given.chance()?]);
    };
    let names: Vec<&str> = players.iter().map(|player| &*player.name).collect();
    let mut rebounds: Vec<Chance> = players.iter().map(|player| player.rebound.clone()).collect();
    for Entry { key, value } in entries {
        rebounds[key.choice("player", &names)?] = value.chance()?;
    }
    Ok(rebounds)
}

/// `players` with one rebound chance for all, or one each.
pub fn with_rebounds(players: &[Player], rebounds: &[Chance]) -> Result<Arc<[Player]>> {
    if rebounds.len() != 1 && rebounds.len() != players.len() {
        let (given, needed) = (counted(rebounds.len(), "chance"), counted(players.len(), "player"));
        return Err(Error::input(format!("`rebounds` has {given} for {needed}"))
            .help("give one for each player, or one for all"));
    }
    let pairs = players.iter().zip(rebounds.iter().cycle());
    Ok(pairs
        .map(|(player, rebound)| Player { rebound: rebound.clone(), ..player.clone() })
        .collect())
}
