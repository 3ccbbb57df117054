//! The keys of a knockout experiment.

use std::sync::Arc;

use super::limits;
use super::roster::read_roster;
use crate::config::Inputs;
use crate::contract::{Table, Value};
use crate::error::{Error, Result};
use crate::games::Rules;
use crate::games::knockout::{Knockout, Player};
use crate::input::Chance;
use crate::text::{counted, letters};

pub fn read(table: &Table, metrics: &[bool], inputs: &mut Inputs) -> Result<Arc<dyn Rules>> {
    table.only_with("skill", "size")?;
    let (key, value) = table.one_of(&["players", "players_file", "size"])?;
    let mut players: Arc<[Player]> = match (key, inputs.players.get(&value.offset())) {
        ("size", _) => {
            let (size, skill) =
                (value.whole(&limits::PLAYERS)?, table.require("skill", "0.5")?.chance()?);
            (0..size as usize)
                .map(|index| Player::new(letters(index).into(), skill.clone()))
                .collect()
        }
        (_, Some(players)) => players.clone(),
        ("players_file", None) => value.locate(read_roster(&inputs.files.open(value)?))?.into(),
        _ => {
            let skills = value.named(&limits::PLAYERS, "[0.6, 0.4] or { Ana = 0.6, Bo = 0.4 }")?;
            skills
                .into_iter()
                .map(|(name, skill)| Ok(Player::new(name, skill.chance()?)))
                .collect::<Result<_>>()?
        }
    };
    inputs.players.insert(value.offset(), players.clone());
    if let Some(rebounds) = table.get("rebounds") {
        players = rebounds.locate(with_rebounds(&players, &read_rebounds(rebounds, &players)?))?;
    }
    Ok(Arc::new(
        value.locate(Knockout::new(players, std::array::from_fn(|metric| metrics[metric])))?,
    ))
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
    for (name, rebound) in entries {
        rebounds[name.choice("player", &names)?] = rebound.chance()?;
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
