//! `players_file`: a roster as people save or type it. docs/files.md has the grammar.

mod columns;
mod shots;

use std::sync::Arc;

use dashu_ratio::RBig;

use crate::knockout::belief::Belief;
use crate::knockout::{Player, limits};
use columns::Columns;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::table::{Sheet, check_is_no_summary};
use oddsworks_core::input::{Cell, Chance, Names, Source, all_rows};
use shots::Shots;

/// With fewer attempts, a skill's standard error can pass 5 points.
const ENOUGH_ATTEMPTS: u64 = 100;
const FILL_IN: &str = "fill it in, or start the line with `# `";
const ONE_ROW_EACH: &str =
    "keep one row per player, which after a trade is the season's total, and rename namesakes";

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
    all_rows(listings(source)?.iter().map(player))
}

/// One row of the roster.
struct Listing {
    name: Arc<str>,
    skill: Chance,
    rebound: Option<Chance>,
    /// The offset of the skill in the file.
    offset: usize,
    /// The distribution that `uncertain` would draw the skill from.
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
    let table = Sheet::find(source, Columns::is_header);
    let mut table = table.map_or_else(|| columns::without_header(source), Ok)?;
    columns::rejoin_name(&mut table);
    let rows = table.rows(&limits::PLAYERS)?;
    let columns = Columns::of(&table, &Vec::from_iter(rows.iter().flatten()))?;
    let shots = rows.iter().map(|row| shots(source, &columns, row.as_ref().ok()?).ok()?);
    let sums = shots::sums(&Vec::from_iter(shots), columns.has_averages);
    let all_are_quoted = rows.iter().flatten().all(|row| row[columns.name].quoted);
    let mut names = Names::default();
    let listings = all_rows(rows.into_iter().zip(sums).map(|(row, is_sum)| {
        let row = row?;
        check_is_no_summary(source, &row[columns.name], is_sum, all_are_quoted)?;
        listing(source, &columns, &row, &mut names)
    }))?;
    let last = table.body.last().map_or(0, |line| line.offset);
    source.locate(last, limits::PLAYERS.check(listings.len())).map(|_| listings)
}

fn shots(source: &Source, columns: &Columns, row: &[Cell]) -> Result<Option<Shots>> {
    let attempts = columns.attempts.map(|at| &row[at]);
    columns.made.map_or(Ok(None), |at| Shots::read(source, &row[at], attempts))
}

/// The skill comes from the first that the row has of: a stated skill, counts, a share, averages.
fn listing(source: &Source, columns: &Columns, row: &[Cell], names: &mut Names) -> Result<Listing> {
    let given = |column: Option<usize>| column.filter(|&at| !row[at].is_missing());
    let chance = |at: usize| chance(source, &row[at], columns.in_percent.contains(&at));
    let Cell { text, offset: start, quoted, .. } = &row[columns.name];
    if text.is_empty() {
        return source.refuse(*start, "this row has no name", FILL_IN);
    } else if text.starts_with('#') && !quoted {
        source.note(*start, "this row plays; a comment starts with `#` and a space");
    }
    let name = source.locate(*start, names.add_or_advise(text, ONE_ROW_EACH))?;
    let rebound = given(columns.rebound).map(chance).transpose()?;
    let share = given(columns.share);
    if let Some(at) = given(columns.skill).or(share.filter(|_| columns.made.is_none())) {
        let belief = Belief::parse(&row[at].text);
        return Ok(Listing { name, skill: chance(at)?, rebound, offset: row[at].offset, belief });
    }
    let Some(shots @ Shots { made, attempts, offset }) = &shots(source, columns, row)? else {
        return source.refuse(*start, format!("`{name}` has no skill or shots"), FILL_IN);
    };
    let mut belief = Belief::new(made, attempts).map(Some);
    if columns.has_averages {
        let help = "give the totals, since an average does not tell how much is known";
        belief = Err(Error::input("`uncertain` needs counts of shots, not averages").help(help));
    }
    let skill = match share.filter(|_| columns.has_averages).map(chance).transpose()? {
        // Some sites print a share of 0 for a player who never shot.
        Some(share) if share.hit > 0.0 || !attempts.is_zero() => share,
        _ if attempts.is_zero() => {
            let help = "delete the row of a player who never shot, or add a `skill` column";
            return source.refuse(*offset, format!("`{name}` has 0 attempts"), help);
        }
        _ => source.locate(*offset, Chance::parse(&(made / attempts).to_string()))?,
    };
    match share.map(|at| &row[at]) {
        Some(cell) if !columns.has_averages && shots.contradict(cell) => {
            let message = format!("{made} of {attempts} is not a share of {}", cell.text);
            return source.refuse(cell.offset, message, "correct it, or delete the wrong columns");
        }
        None if columns.has_averages => source.note(*offset, "the shots are read as averages"),
        _ => {}
    }
    Ok(Listing { name, skill, rebound, offset: *offset, belief })
}

fn chance(source: &Source, cell: &Cell, is_in_percent: bool) -> Result<Chance> {
    let Cell { text, offset, .. } = cell;
    let percent = shots::number(cell).filter(|_| is_in_percent);
    if percent.as_ref().is_some_and(|it| *it > RBig::ZERO && *it <= RBig::ONE) {
        let message = format!("`{text}` is ambiguous: it may be a percentage, or a share of 1");
        return source.refuse(*offset, message, "write it with its sign, like 45%");
    }
    let unit = percent.map_or("", |_| "%");
    source.locate(*offset, Chance::parse(&format!("{text}{unit}")))
}

#[cfg(test)]
mod tests;
