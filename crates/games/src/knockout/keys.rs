//! The keys of a knockout experiment.

use std::sync::Arc;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::Chance;
use oddsworks_core::rows::Layout;
use oddsworks_core::text::counted;
use oddsworks_core::value::{Entry, Form, Key, Sourced, Table, Value};

use super::belief::Belief;
use super::roster::{read_roster, read_uncertain_roster};
use super::{Field, Knockout, Lineup, Player, limits};

const CHANCE_EACH: Form = Form::Either(&[Form::List(&Form::CHANCE), Form::Named(&Form::CHANCE)]);
const ORDERS: &[&str] = &["listed", "random"];

pub const KEYS: &[Key] = &[
    Key::new("players", CHANCE_EACH, "Each player's chance to score, in line order.")
        .counts_if("uncertain"),
    Key::new("players_file", Form::Text, "A CSV roster: name,skill or name,made,attempts."),
    Key::new("size", Form::Whole(&limits::PLAYERS), "This many equal players."),
    Key::new("skill", Form::CHANCE, "The equal players' chance to score.").counts_if("uncertain"),
    Key::new(
        "rebounds",
        Form::Either(&[Form::CHANCE, CHANCE_EACH]),
        "The chance to score after a miss.",
    ),
    Key::new("order", Form::Word(ORDERS), "\"random\" shuffles every line. Default: \"listed\"."),
    Key::new(
        "seats",
        Form::Named(&Form::Whole(&limits::SEAT)),
        "Puts players at these places in line, from 1.",
    ),
    Key::new(
        "uncertain",
        Form::Flag,
        "Draws each skill given as shots, like \"15/20\", anew for every trial. Default: false.",
    ),
];

/// The same text gives other players under `uncertain`, so it is remembered as another type.
#[derive(Clone)]
struct Uncertain(Arc<[Player]>);

pub fn read(keys: &Table, layout: &mut Layout) -> Result<Knockout> {
    keys.only_with("skill", "size")?;
    let Sourced { key, value, changes } =
        keys.source_of(&["players", "players_file", "size"], "players")?;
    let is_uncertain = keys.read("uncertain", Value::flag)?.unwrap_or(false);
    let mut field = match key {
        "size" => {
            let size = value.whole(&limits::PLAYERS)? as usize;
            Field::of_equals(&player("".into(), keys.require("skill", "0.5")?, is_uncertain)?, size)
        }
        "players" if is_uncertain => {
            Field::of(value.read_once(|value| written_out(value, true).map(Uncertain))?.0)
        }
        "players" => Field::of(value.read_once(|value| written_out(value, false))?),
        _ if is_uncertain => {
            let read = |source: &_| Ok(Uncertain(read_uncertain_roster(source)?.into()));
            Field::of(value.read_file(read)?.0)
        }
        _ => Field::of(value.read_file(|source| read_roster(source).map(Arc::from))?),
    };
    if !changes.is_empty() {
        field = with_skills(&field, changes, is_uncertain)?;
    }
    if field.is_uncertain() {
        field = field.spelt_out();
    } else if let Some(flag) = keys.get("uncertain").filter(|_| is_uncertain) {
        flag.note("`uncertain` changes nothing, since no skill is given as shots, like \"15/20\"");
    }
    let metrics = keys.get("metrics").map_or(&[][..], Value::items);
    let range = metrics.iter().find(|metric| metric.choice("metric", &["win_range"]).is_ok());
    if let Some(range) = range.filter(|_| !field.is_uncertain()) {
        return Err(range.error("`win_range` needs a skill that is uncertain").help(
            "set `uncertain = true` and give skills as shots, like \"15/20\", or leave it out",
        ));
    }
    if let Some(rebounds) = keys.get("rebounds") {
        field = read_rebounds(rebounds, &field)?;
    }
    let order = keys.read("order", |order| order.choice("order", ORDERS))?;
    let is_random = order.is_some_and(|order| ORDERS[order] == "random");
    let lineup = match keys.get("seats") {
        Some(seats) => Lineup::around(&read_seats(seats, &field)?, is_random),
        None if is_random => Lineup::around(&vec![None; field.size], true),
        None => Lineup::listed(field.size),
    };
    value.locate(Knockout::lined_up(field, lineup, layout))
}

fn written_out(players: &Value, is_uncertain: bool) -> Result<Arc<[Player]>> {
    let skills = players.named(&limits::PLAYERS, "[0.6, 0.4] or { Ana = 0.6, Bo = 0.4 }")?;
    skills.into_iter().map(|(name, skill)| player(name, skill, is_uncertain)).collect()
}

fn player(name: Arc<str>, skill: &Value, is_uncertain: bool) -> Result<Player> {
    let chance = skill.chance()?;
    let shots = skill.as_text().filter(|_| is_uncertain);
    Ok(match skill.locate(shots.map_or(Ok(None), Belief::parse))? {
        Some(belief) => Player::uncertain(name, belief),
        None => Player::new(name, chance),
    })
}

fn with_skills(field: &Field, skills: &[Entry], is_uncertain: bool) -> Result<Field> {
    let names = Vec::from_iter(field.names());
    let mut players = field.spelt_out().listed.to_vec();
    for Entry { key, value } in skills {
        let old = &mut players[key.choice("player", &names)?];
        let new = player(old.name.clone(), value, is_uncertain)?;
        *old = if old.has_own_rebound() { new.with_rebound(old.rebound.clone()) } else { new };
    }
    Ok(Field::of(players.into()))
}

fn read_rebounds(given: &Value, field: &Field) -> Result<Field> {
    if let Some(list) = given.list() {
        let rebounds: Vec<Chance> = list.iter().map(Value::chance).collect::<Result<_>>()?;
        return given.locate(with_rebounds(&field.spelt_out().listed, &rebounds)).map(Field::of);
    }
    let Some(entries) = given.entries() else {
        return Ok(Field { listed: with_rebounds(&field.listed, &[given.chance()?])?, ..*field });
    };
    let names = Vec::from_iter(field.names());
    let mut players = field.spelt_out().listed.to_vec();
    for Entry { key, value } in entries {
        let player = &mut players[key.choice("player", &names)?];
        *player = player.with_rebound(value.chance()?);
    }
    Ok(Field::of(players.into()))
}

/// `players` with one rebound chance for all, or one each.
pub fn with_rebounds(players: &[Player], rebounds: &[Chance]) -> Result<Arc<[Player]>> {
    if rebounds.len() != 1 && rebounds.len() != players.len() {
        let given = counted(rebounds.len(), "chance");
        let needed = counted(players.len(), "player");
        return Err(Error::input(format!("`rebounds` has {given} for {needed}"))
            .help("give one for each player, or one for all"));
    }
    let pairs = players.iter().zip(rebounds.iter().cycle());
    Ok(pairs.map(|(player, rebound)| player.with_rebound(rebound.clone())).collect())
}

/// By seat, the player who is put there.
fn read_seats(given: &Value, field: &Field) -> Result<Vec<Option<usize>>> {
    let entries = given.entries().ok_or_else(|| given.expected("something like { Ana = 1 }"))?;
    let names = Vec::from_iter(field.names());
    let mut seated = vec![None; field.size];
    for Entry { key, value } in entries {
        let player = key.choice("player", &names)?;
        let name = &names[player];
        if seated.contains(&Some(player)) {
            return Err(key.error(format!("{name} is given two seats")).help("keep one"));
        }
        let seat = value.whole(&limits::SEAT)? as usize;
        let Some(place) = seated.get_mut(seat - 1) else {
            let size = field.size;
            return Err(value
                .error(format!("there is no seat {seat} in a line of {size}"))
                .help(format!("seats run from 1, at the front, to {size}")));
        };
        if let Some(other) = place.replace(player) {
            return Err(value
                .error(format!("{} and {name} both have seat {seat}", names[other]))
                .help("give each a seat of their own"));
        }
    }
    Ok(seated)
}
