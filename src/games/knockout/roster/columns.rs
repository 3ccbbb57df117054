//! Which column of a roster holds what.

use dashu_ratio::RBig;

use super::number;
use crate::error::{Error, Result};
use crate::input::table::{Table, content, is_comment};
use crate::input::{Cell, Chance, Line, Separator, Source, choose, has_digit};

// Each column's spellings, as `spelling` gives them. The earliest that a header has is used.
const NAME: &str = "name names player players playername fullname shooter athlete";
const SKILL: &str = "skill skills skill% skills%";
const MADE: &str = "made makes shotsmade ftm ft ftmade freethrowsmade freethrows";
const ATTEMPTS: &str = "attempts attempted attempt shotsattempted fta ftattempts ftattempted \
                        freethrowsattempted freethrowattempts";
const SHARE: &str = "ft% freethrow% freethrows% shooting% accuracy accuracy%";
const REBOUND: &str = "rebound rebounds rebound% rebounds% reboundchance reboundskill \
                       reboundprobability reboundprob";

pub struct Columns {
    pub name: Option<usize>,
    pub skill: Option<usize>,
    pub made: Option<usize>,
    pub attempts: Option<usize>,
    pub rebound: Option<usize>,
    /// The skills are percentages that leave their sign to the heading.
    pub in_percent: bool,
}

impl Columns {
    fn named_in(header: &[Cell]) -> Self {
        let spellings: Vec<String> = header.iter().map(|cell| spelling(&cell.text)).collect();
        let find = |known: &str| {
            known.split(' ').find_map(|known| spellings.iter().position(|given| given == known))
        };
        let made = find(ATTEMPTS).and(find(MADE));
        Self {
            name: find(NAME),
            // A printed share is rounded, so the counts come first.
            skill: find(SKILL).or(find(SHARE).filter(|_| made.is_none())),
            made,
            attempts: made.and(find(ATTEMPTS)),
            rebound: find(REBOUND),
            in_percent: false,
        }
    }

    pub fn is_header(cells: &[Cell]) -> bool {
        let columns = Self::named_in(cells);
        columns.name.is_some() && columns.skill.or(columns.made).is_some()
    }

    pub fn of(table: &Table, rows: &[Vec<Cell>]) -> Result<Self> {
        let Table { source, header, .. } = table;
        let mut columns = Self::named_in(header);
        let heading = |column: usize| spelling(&header[column].text);
        let numbers = |column: usize| rows.iter().filter_map(move |row| number(&row[column]));
        let passes_one = |column| numbers(column).any(|number| number > RBig::ONE);

        if let Some(skill) =
            columns.skill.filter(|&at| heading(at).ends_with('%') && passes_one(at))
        {
            columns.in_percent = true;
            source.note(header[skill].offset, "the skills are read as percentages, from 0 to 100");
        }
        let may_count = |&at: &usize| {
            heading(at) == "rebounds"
                && numbers(at).map(|number| number.is_int()).min() == Some(true)
        };
        if let Some(rebounds) = columns.rebound.filter(may_count) {
            let message =
                "`rebounds` may be counts from a box score, or chances to score after a miss";
            if passes_one(rebounds) && columns.made.is_some() {
                columns.rebound = None;
            } else if columns.made.is_some() {
                let help = "head it `rebound` for chances, or `REB` to have it ignored";
                return Err(source.error(header[rebounds].offset, message).help(help));
            } else {
                source.note(header[rebounds].offset, format!("{message}; it is read as chances"));
            }
        }

        let used = [columns.name, columns.skill, columns.made, columns.attempts, columns.rebound];
        for (at, cell) in header.iter().enumerate() {
            if used.iter().flatten().any(|&other| other != at && heading(other) == heading(at)) {
                let message = format!("the column `{}` is there twice", cell.text);
                return Err(source.error(cell.offset, message).help("keep one"));
            }
            source.locate(cell.offset, check_spelling(&cell.text, &["rebound"]))?;
        }
        table.note_unused_columns(|column| used.contains(&Some(column)));
        Ok(columns)
    }
}

/// Without a header, only a name and a skill are beyond doubt.
pub fn without_header(source: &Source) -> Result<Table<'_>> {
    let body: Vec<Line> = content(source).into_iter().filter(|&line| !is_comment(line)).collect();
    let cell = |text: &str| Cell { text: text.into(), ..Cell::default() };
    let header = vec![cell("name"), cell("skill")];
    let top = &body[..body.iter().take(50).take_while(|line| line.text.len() < 1_000).count()];
    // It takes the notes of the readings that are only tried.
    let scratch = Source::new("", &source.text);
    let skills_under = |&separator: &Separator| {
        let score = |skill: &Cell| match Chance::parse(&skill.text) {
            Ok(_) => 2,
            Err(_) => usize::from(skill.is_number() && !skill.text.contains(',')),
        };
        let table =
            Table { source: &scratch, header: header.clone(), separator, body: top.to_vec() };
        table.rows().flatten().map(|row| score(&row[1])).sum::<usize>()
    };
    let has_tab = top.iter().any(|line| line.text.contains('\t'));
    let separators =
        Separator::ALL.into_iter().filter(|&by| has_tab || by != Separator::Char('\t'));
    let best = separators.rev().max_by_key(skills_under);
    let best = best.filter(|best| skills_under(best) > 0 && has_digit(top[0].text));
    match best {
        Some(separator) => Ok(Table { source, header, separator, body }),
        None => Err(no_header(source, top)),
    }
}

fn no_header(source: &Source, top: &[Line]) -> Error {
    let words = top.iter().flat_map(|line| line.text.split([' ', '\t', ',', ';', '|']).take(20));
    let check = |word| {
        let checked = check_spelling(word, &["name", "skill", "made", "attempts"]);
        source.locate(source.line(word).offset, checked).err()
    };
    words.filter_map(check).next().unwrap_or_else(|| {
        source
            .error(0, "the roster has no header with `name`, and `skill` or `made` and `attempts`")
            .help("start the roster with the line `name,skill` or `name,made,attempts`")
    })
}

/// `FT_PCT` and `FT %` are both `ft%`.
fn spelling(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || c == '%').take(40);
    let lower: String = kept.flat_map(char::to_lowercase).collect();
    ["percentage", "percent", "pct"].iter().fold(lower, |text, word| text.replace(word, "%"))
}

/// Refuses a heading that is one slip away from one of `meant`.
fn check_spelling(heading: &str, meant: &[&str]) -> Result<()> {
    let given = spelling(heading);
    let mut known =
        [NAME, SKILL, MADE, ATTEMPTS, REBOUND].into_iter().flat_map(|all| all.split(' '));
    let is_near = meant.iter().any(|meant| strsim::osa_distance(&given, meant) == 1);
    if is_near && !known.any(|known| known == given) {
        choose("column", &given, &["name", "skill", "made", "attempts", "rebound"])?;
    }
    Ok(())
}
