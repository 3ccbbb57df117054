//! `players_file`: a roster as people save or type it. docs/files.md has the grammar.

mod columns;

use std::sync::Arc;

use dashu_ratio::RBig;

use crate::error::Result;
use crate::games::knockout::belief::Belief;
use crate::games::knockout::{Player, limits};
use crate::input::table::{Table, check_is_no_summary};
use crate::input::{Cell, Chance, Names, Source, exact_text, parse_number};
use columns::Columns;

/// With fewer attempts, a skill's standard error can pass 5 points.
const ENOUGH_ATTEMPTS: u64 = 100;

/// Takes every skill as certain.
pub fn read_roster(source: &Source) -> Result<Vec<Player>> {
    let listings = listings(source)?;
    let counted = listings.iter().filter_map(|each| Some((each, each.belief.clone().ok()??)));
    let fewest = counted.min_by_key(|(_, belief)| belief.attempts());
    if let Some((listing, belief)) =
        fewest.filter(|(_, belief)| belief.attempts() < ENOUGH_ATTEMPTS)
    {
        let message = format!(
            "skills are taken as certain, though {}'s rests on {} of {}; `uncertain = true` in a config allows for that",
            listing.name,
            belief.made,
            belief.attempts(),
        );
        source.note(listing.offset, message);
    }
    Ok(listings.iter().map(|listing| listing.player(None)).collect())
}

/// Takes the skills that are given as shots as uncertain.
pub fn read_uncertain_roster(source: &Source) -> Result<Vec<Player>> {
    let player = |listing: &Listing| {
        Ok(listing.player(source.locate(listing.offset, listing.belief.clone())?))
    };
    listings(source)?.iter().map(player).collect()
}

/// One row.
struct Listing {
    name: Arc<str>,
    skill: Chance,
    rebound: Option<Chance>,
    /// Of the skill.
    offset: usize,
    /// What `uncertain` would make of the skill.
    belief: Result<Option<Belief>>,
}

impl Listing {
    fn player(&self, belief: Option<Belief>) -> Player {
        let player = match belief {
            Some(belief) => Player::uncertain(self.name.clone(), belief),
            None => Player::new(self.name.clone(), self.skill.clone()),
        };
        match &self.rebound {
            Some(rebound) => player.with_rebound(rebound.clone()),
            None => player,
        }
    }
}

fn listings(source: &Source) -> Result<Vec<Listing>> {
    let table = Table::find(source, |cells, _| Columns::is_header(cells));
    let table = table.map_or_else(|| columns::without_header(source), Ok)?;
    let last = table.body.last().map_or(0, |line| line.offset);
    source.locate(last, limits::PLAYERS.check(table.body.len()))?;
    let rows: Vec<Vec<Cell>> = table.rows().collect::<Result<_>>()?;
    let columns = Columns::of(&table, &rows)?;
    let mut names = Names::default();
    rows.iter().map(|row| listing(source, &columns, row, &mut names)).collect()
}

fn listing(source: &Source, columns: &Columns, row: &[Cell], names: &mut Names) -> Result<Listing> {
    let cell =
        |column: Option<usize>| column.map(|at| &row[at]).filter(|cell| !cell.text.is_empty());
    let required = |column, what: &str| {
        let missing = || source.error(row[0].offset, format!("this row has no {what}"));
        cell(column).ok_or_else(|| missing().help("fill it in, or start the line with `# `"))
    };
    let chance = |cell: &Cell, unit: &str| {
        let unit = if cell.text.ends_with('%') { "" } else { unit };
        source.locate(cell.offset, Chance::parse(&format!("{}{unit}", cell.text)))
    };

    let name = required(columns.name, "name")?;
    check_is_no_summary(source, name)?;
    if name.text.starts_with('#') && !name.quoted {
        source.note(name.offset, "this row plays; a comment starts with `#` and a space");
    }
    let skill;
    let belief;
    let offset;
    if cell(columns.skill).is_none() && columns.made.is_some() {
        let made = required(columns.made, "made")?;
        let shots = Shots::read(source, made, required(columns.attempts, "attempts")?)?;
        offset = made.offset;
        belief = Belief::new(&shots.made, &shots.attempts).map(Some);
        skill = source.locate(offset, Chance::parse(&(shots.made / shots.attempts).to_string()))?;
    } else {
        let given = required(columns.skill, "skill")?;
        offset = given.offset;
        skill = chance(given, if columns.in_percent { "%" } else { "" })?;
        belief = Belief::parse(&given.text);
    }
    let rebound = cell(columns.rebound).map(|cell| chance(cell, "")).transpose()?;
    let name = source.locate(name.offset, names.add(&name.text))?;
    Ok(Listing { name, skill, rebound, offset, belief })
}

/// Counts, or averages for a game.
struct Shots {
    made: RBig,
    attempts: RBig,
}

impl Shots {
    fn read(source: &Source, made: &Cell, attempts: &Cell) -> Result<Self> {
        let count = |cell: &Cell| {
            let in_doubt = cell.may_have_thousands('.') || cell.may_have_thousands(',');
            let number = number(cell).filter(|number| *number >= RBig::ZERO);
            number.filter(|_| !in_doubt && !cell.text.contains(['%', '/'])).ok_or_else(|| {
                source
                    .error(cell.offset, "expected a count of shots here")
                    .help("write it in digits alone, like 1200, or as an average, like 1.2")
            })
        };
        let shots = Self { made: count(made)?, attempts: count(attempts)? };
        if shots.made > shots.attempts {
            let [scored, taken] = [&shots.made, &shots.attempts].map(exact_text);
            return Err(source
                .error(made.offset, format!("{scored} made is more than {taken} attempts"))
                .help("check that the columns are not swapped"));
        } else if shots.attempts.is_zero() {
            return Err(source
                .error(attempts.offset, "0 attempts tell nothing of a skill")
                .help("delete the row, or add a `skill` column"));
        } else if !shots.made.is_int() || !shots.attempts.is_int() {
            source.note(made.offset, "shots that are not whole numbers are read as averages");
        }
        Ok(shots)
    }
}

fn number(cell: &Cell) -> Option<RBig> {
    parse_number(&cell.text.replace(',', ".")).ok()
}

#[cfg(test)]
mod tests;
