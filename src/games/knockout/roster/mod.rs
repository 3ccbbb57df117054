//! `players_file`: a roster as people save or type it.

use dashu_ratio::RBig;

use crate::error::{Error, Result};
use crate::games::knockout::Player;
use crate::games::knockout::limits;
use crate::input::cells::{Cell, Delimiter, Rows, join};
use crate::input::{Chance, Names, Source, choose, parse_number};

/// The first of these under which the whole file makes sense is the one it uses.
const DELIMITERS: [Delimiter; 7] = [
    Delimiter::Char('\t'),
    Delimiter::Char(';'),
    Delimiter::Char(','),
    Delimiter::LooseComma,
    Delimiter::Char('|'),
    Delimiter::Spaces(2),
    Delimiter::Spaces(1),
];
const MOST_TITLE_ROWS: usize = 50;
const HEADER_HELP: &str = "start the roster with the line `name,skill` or `name,made,attempts`";

const HEADINGS: [&[&str]; 5] = [
    &["name", "names", "player", "players", "playername", "fullname"],
    &["skill", "skills"],
    &["made", "makes", "shotsmade"],
    &["attempts", "attempted", "attempt", "shotsattempted"],
    &["rebound", "rebounds"],
];
const NAME: usize = 0;
const SKILL: usize = 1;
const MADE: usize = 2;
const ATTEMPTS: usize = 3;
const REBOUND: usize = 4;

pub fn read_roster(source: &Source) -> Result<Vec<Player>> {
    let rows = |delimiter| Rows::new(source, 0..source.text.len(), delimiter);
    let mut failures = Vec::new();
    for delimiter in DELIMITERS {
        let mut rows = rows(delimiter);
        let header =
            rows.by_ref().take(MOST_TITLE_ROWS).flatten().find(|row| Columns::is_header(row));
        let Some(header) = header else { continue };
        match read_rows(source, Columns::of(source, &header, delimiter)?, rows) {
            Ok(players) => return Ok(players),
            Err(failure) => failures.push(failure),
        }
    }
    // The reading that got furthest is most likely the intended one.
    if let Some((_, error)) = failures.into_iter().rev().max_by_key(|failure| failure.0) {
        return Err(error);
    }
    let mut headless = DELIMITERS
        .into_iter()
        .map(|delimiter| read_rows(source, Columns::assumed(delimiter), rows(delimiter)));
    headless.find_map(Result::ok).ok_or_else(|| no_header(source))
}

/// A failure comes with the number of players read before it.
fn read_rows(source: &Source, columns: Columns, rows: Rows) -> Result<Vec<Player>, (usize, Error)> {
    let (mut names, mut players) = (Names::default(), Vec::new());
    let is_comment =
        |row: &[Cell]| !row[0].quoted && (row[0].text == "#" || row[0].text.starts_with("# "));
    for row in rows.filter(|row| !row.as_ref().is_ok_and(|row| is_comment(row))) {
        let player = row.and_then(|row| {
            source.locate(row[0].offset, limits::PLAYERS.check(players.len().max(1) + 1))?;
            columns.player(source, row, &mut names)
        });
        players.push(player.map_err(|error| (players.len(), error))?);
    }
    let enough = source.locate(source.text.trim_end().len(), limits::PLAYERS.check(players.len()));
    enough.map_err(|error| (players.len(), error))?;
    Ok(players)
}

fn no_header(source: &Source) -> Error {
    let words = Rows::new(source, 0..source.text.len(), Delimiter::Spaces(1))
        .take(MOST_TITLE_ROWS)
        .flatten()
        .flatten();
    for cell in words.take(200) {
        if let Some(error) =
            cell.text.split([',', ';']).take(20).find_map(|word| misspelling(word, &HEADINGS))
        {
            return error.at(source.place(cell.offset));
        }
    }
    source
        .error(0, "the roster has no header with `name`, and `skill` or `made` and `attempts`")
        .help(HEADER_HELP)
}

fn heading(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).take(40).flat_map(char::to_lowercase).collect()
}

/// An error for a heading that is one slip away from one of `headings`.
fn misspelling(text: &str, headings: &[&[&str]]) -> Option<Error> {
    let word = heading(text);
    let known = HEADINGS.iter().any(|spellings| spellings.contains(&word.as_str()));
    let near = headings.iter().any(|spellings| strsim::osa_distance(&word, spellings[0]) == 1);
    choose("column", &word, &HEADINGS.map(|spellings| spellings[0]))
        .err()
        .filter(|_| near && !known)
}

struct Columns {
    /// In the order of `HEADINGS`.
    positions: [Option<usize>; 5],
    count: usize,
    delimiter: Delimiter,
}

impl Columns {
    fn find(row: &[Cell], column: usize) -> impl Iterator<Item = usize> {
        let matches =
            move |spelling| (0..row.len()).filter(move |&at| heading(&row[at].text) == spelling);
        HEADINGS[column].iter().copied().flat_map(matches)
    }

    fn is_header(row: &[Cell]) -> bool {
        let has = |column| Self::find(row, column).next().is_some();
        has(NAME) && (has(SKILL) || has(MADE) && has(ATTEMPTS))
    }

    fn of(source: &Source, header: &[Cell], delimiter: Delimiter) -> Result<Self> {
        let positions = std::array::from_fn(|column| Self::find(header, column).next());
        for (at, cell) in header.iter().enumerate() {
            let first = positions
                .iter()
                .flatten()
                .find(|&&first| heading(&header[first].text) == heading(&cell.text));
            if first.is_some_and(|&first| first != at) {
                return Err(source
                    .error(cell.offset, format!("the column `{}` is there twice", cell.text))
                    .help("keep one"));
            }
            // Any other unknown column is an extra, but this one would silently change the game.
            if let Some(error) = misspelling(&cell.text, &HEADINGS[REBOUND..]) {
                return Err(error.at(source.place(cell.offset)));
            }
        }
        Ok(Self { positions, count: header.len(), delimiter })
    }

    /// Without a header, only a name and a skill are beyond doubt.
    fn assumed(delimiter: Delimiter) -> Self {
        Self { positions: [Some(0), Some(1), None, None, None], count: 2, delimiter }
    }

    fn player(&self, source: &Source, mut row: Vec<Cell>, names: &mut Names) -> Result<Player> {
        if self.delimiter == Delimiter::Spaces(1) {
            self.rejoin_words(&mut row);
        }
        if let Some(extra) = row.get(self.count) {
            return Err(source
                .error(
                    extra.offset,
                    format!("this row has {} values, but the header has {}", row.len(), self.count),
                )
                .help("put quotes round a name or a decimal that has the separator in it"));
        }
        let cell = |column: usize| {
            self.positions[column].and_then(|at| row.get(at)).filter(|cell| !cell.text.is_empty())
        };
        let required = |column: usize| {
            cell(column).ok_or_else(|| {
                source
                    .error(row[0].offset, format!("this row has no {}", HEADINGS[column][0]))
                    .help("fill it in, or delete the row")
            })
        };
        let chance = |cell: &Cell| source.locate(cell.offset, Chance::parse(&cell.text));

        let name = required(NAME)?;
        name.check_is_no_summary(source)?;
        let skill = match (cell(SKILL), self.positions[MADE].and(self.positions[ATTEMPTS])) {
            (None, Some(_)) => share_made(source, required(MADE)?, required(ATTEMPTS)?)?,
            _ => chance(required(SKILL)?)?,
        };
        let rebound = cell(REBOUND).map_or(Ok(skill.clone()), chance)?;
        Ok(Player { name: source.locate(name.offset, names.add(&name.text))?, skill, rebound })
    }

    /// Puts `45 %` back together, and a name of several words where nothing else is text.
    fn rejoin_words(&self, row: &mut Vec<Cell>) {
        while let Some(sign) = row.iter().skip(1).position(|cell| cell.text == "%") {
            join(row, sign..sign + 2);
        }
        let name = self.positions[NAME].unwrap_or(0);
        let words = name..name + 1 + row.len().saturating_sub(self.count);
        let no_extras = self.positions.iter().flatten().count() == self.count;
        if no_extras && words.len() > 1 && !row[words.clone()].iter().any(Cell::is_number) {
            join(row, words);
        }
    }
}

fn share_made(source: &Source, made: &Cell, attempts: &Cell) -> Result<Chance> {
    let count = |cell: &Cell| {
        // A point or comma before three digits may be a decimal or a thousands separator.
        let in_doubt = cell.text.split_once(['.', ',']).is_some_and(|parts| parts.1.len() == 3);
        let number = parse_number(&cell.text.replace(',', ".")).ok();
        let number = number.filter(|number| number.is_int() && *number >= RBig::ZERO && !in_doubt);
        number.ok_or_else(|| {
            source
                .error(cell.offset, "expected a count of shots here")
                .help("write it in digits alone, like 1200")
        })
    };
    let (scored, taken): (RBig, RBig) = (count(made)?, count(attempts)?);
    if scored > taken {
        return Err(source
            .error(made.offset, format!("{scored} made is more than {taken} attempts"))
            .help("check that the columns are not swapped"));
    }
    if taken.is_zero() {
        return Err(source
            .error(attempts.offset, "0 attempts tell nothing of a skill")
            .help("delete the row, or add a `skill` column"));
    }
    source.locate(made.offset, Chance::parse(&format!("{scored}/{taken}")))
}

#[cfg(test)]
mod tests;
