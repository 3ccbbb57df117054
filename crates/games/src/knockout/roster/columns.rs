//! Which column of a roster holds what.

use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::input::table::{Sheet, content, is_comment};
use oddsworks_core::input::{Cell, Chance, Line, Separator, Source, choose, has_digit};

use super::shots::{Shots, not_shots, number, pair};

// These are each column's spellings, as `spelling` gives them. The earliest that a header has is used.
const NAME: &str = "name names player players playername fullname shooter athlete starters \
                    athletedisplayname";
const SKILL: &str = "skill skills skill% skills%";
const MADE: &str = "made makes shotsmade ftm ft ftmade freethrowsmade freethrows";
const ATTEMPTS: &str = "attempts attempted attempt shotsattempted fta ftattempts ftattempted \
                        freethrowsattempted freethrowattempts";
/// These columns hold both counts in one cell, as in `120-200`. A column of `MADE` may too.
const SHOTS: &str = "ftma ftmfta ftfta fta ma madeattempts madeattempted madeatt makesattempts \
                     ftmadeattempted freethrowsmadeattempted shots";
const SHARE: &str = "ft% freethrow% freethrows% shooting% accuracy accuracy%";
const REBOUND: &str = "rebound rebounds rebound% rebounds% reboundchance reboundskill \
                       reboundprobability reboundprob";

pub struct Columns {
    pub name: usize,
    pub skill: Option<usize>,
    /// Without `attempts`, this column holds both counts.
    pub made: Option<usize>,
    pub attempts: Option<usize>,
    /// A printed share, such as `FT%`.
    pub share: Option<usize>,
    pub rebound: Option<usize>,
    /// The columns whose values are percentages with the sign only in the heading.
    pub in_percent: Vec<usize>,
    /// The shots are averages for a game, which are rounded more coarsely than the share.
    pub has_averages: bool,
}

impl Columns {
    pub fn is_header(cells: &[Cell], separator: Separator) -> bool {
        let has = |known| find(cells, known).next().is_some();
        // Between wide gaps, `made attempts` is two headings that are yet to be split.
        let is_split = separator != Separator::Gap
            || cells.iter().all(|cell| !cell.text.contains(' ') || cell.text.contains(['-', '/']));
        let has_shots = has(MADE) && has(ATTEMPTS) || is_split && (has(MADE) || has(SHOTS));
        has(NAME) && (has(SKILL) || has(SHARE) || has_shots)
    }

    pub fn of(table: &Sheet, rows: &[&Vec<Cell>]) -> Result<Self> {
        let Sheet { source, header, .. } = table;
        let first = |known| find(header, known).next();
        let heading = |column: usize| spelling(&header[column].text);
        let is_free_throws = |at: usize| heading(at).starts_with('f');
        let numbers = |at: usize| rows.iter().filter_map(move |row| number(&row[at]));
        let passes_one = |at| numbers(at).any(|number| number > RBig::ONE);

        let (name, skill) = (first(NAME).unwrap_or(0), first(SKILL));
        let attempts = first(MADE).and(first(ATTEMPTS));
        let holds_pairs = |&at: &usize| rows.iter().any(|row| pair(&row[at]).is_some());
        let pairs = find(header, SHOTS).chain(find(header, MADE)).find(holds_pairs);
        let made = attempts.and(first(MADE)).or(pairs);
        let share = first(SHARE).filter(|_| made.is_some() || skill.is_none());
        if skill.or(made).or(share).is_none() && !rows.is_empty() {
            let columns = find(header, SHOTS).chain(find(header, MADE));
            let mut cells = columns.flat_map(|at| rows.iter().map(move |row| &row[at]));
            return match cells.find(|cell| !cell.is_missing() && !cell.is_number()) {
                Some(cell) => not_shots(source, cell),
                None => no_header(source, header[0].offset),
            };
        }
        // Averages may all happen to be whole, like `2.0` of `2.0` beside a share of `.850`.
        let is_average = |row: &&Vec<Cell>| {
            let made = &row[made?];
            let shots = Shots::read(source, made, attempts.map(|at| &row[at])).ok()??;
            let is_off = made.text.contains(['.', ','])
                && share.is_some_and(|at| shots.contradict(&row[at]));
            Some(is_off || !shots.made.is_int() || !shots.attempts.is_int())
        };
        let has_averages = rows.iter().any(|row| is_average(row) == Some(true));
        let has_counts = made.is_some() && !has_averages;

        let mut rebound = first(REBOUND);
        let may_count = |&at: &usize| heading(at) == "rebounds" && numbers(at).next().is_some();
        if let (Some(at), Some(shots)) = (rebound.filter(may_count), made.or(share)) {
            if passes_one(at) {
                rebound = None;
            } else if has_averages || is_free_throws(shots) || numbers(at).all(|it| it.is_int()) {
                let message = "`rebounds` may be those of a box score, or chances after a miss";
                let help = "head it `rebound` for chances, or `REB` to have it ignored";
                return source.refuse(header[at].offset, message, help);
            }
        }

        let used = [Some(name), skill, share.filter(|_| !has_counts), made, attempts, rebound];
        for (at, Cell { text, offset, .. }) in header.iter().enumerate() {
            if used.iter().flatten().any(|&other| other != at && heading(other) == heading(at)) {
                let message = format!("the column `{text}` is there twice");
                return source.refuse(*offset, message, "keep one");
            }
            source.locate(*offset, check_spelling(text, &["rebound"]))?;
        }
        let mut in_percent = Vec::from_iter(used[1..3].iter().flatten().copied());
        in_percent.retain(|&at| heading(at).ends_with('%') && passes_one(at));
        if !in_percent.is_empty() {
            source.note(header[0].offset, "the skills are read as percentages, from 0 to 100");
        }
        table.note_unused_columns(|column| used.contains(&Some(column)));
        // Beside counts the share is only a check, so it must be one of the same shots.
        let share = share.filter(|&at| !has_counts || is_free_throws(at));
        Ok(Self { name, skill, made, attempts, share, rebound, in_percent, has_averages })
    }
}

/// The columns that have one of the `known` spellings, in the order of those.
fn find(header: &[Cell], known: &str) -> impl Iterator<Item = usize> {
    let spellings = Vec::from_iter(header.iter().map(|cell| spelling(&cell.text)));
    known.split(' ').filter_map(move |known| spellings.iter().position(|given| given == known))
}

/// Single spaces split the heading `Player Name`.
pub fn rejoin_name(Sheet { header, separator, .. }: &mut Sheet) {
    header.dedup_by(|next, cell| {
        let is_one = *separator == Separator::Space
            && [&*cell, next].map(|it| spelling(&it.text)) == ["player", "name"];
        cell.end = if is_one { next.end } else { cell.end };
        is_one
    });
}

/// Without a header, only a name and a skill are unambiguous.
pub fn without_header(source: &Source) -> Result<Sheet<'_>> {
    let body: Vec<Line> = content(source).filter(|&line| !is_comment(line)).collect();
    let header = ["name", "skill"].map(|text| Cell { text: text.into(), ..Cell::default() });
    let table = |separator, body: &[_]| {
        let (header, body) = (header.to_vec(), body.to_vec());
        Sheet { source, header, separator, body, runs_on: false }
    };
    let top = &body[..body.iter().take(50).take_while(|line| line.text.len() < 1_000).count()];
    let skills_under = |&separator: &Separator| {
        let score = |row: Vec<Cell>| match Chance::parse(&row[1].text) {
            Ok(_) => 2,
            Err(_) => usize::from(row[1].is_number() && !row[1].text.contains(',')),
        };
        let rows = table(separator, top).rows(&super::limits::PLAYERS).unwrap_or_default();
        rows.into_iter().flatten().map(score).sum::<usize>()
    };
    let separators = Separator::ALL.into_iter().filter(|&by| by != Separator::Gap);
    let best = separators.rev().max_by_key(skills_under);
    if let Some(best) = best.filter(|best| skills_under(best) > 0 && has_digit(top[0].text)) {
        return Ok(table(best, &body));
    }
    for word in top.iter().flat_map(|line| line.text.split([' ', '\t', ',', ';', '|']).take(20)) {
        let checked = check_spelling(word, &["name", "skill", "made", "attempts"]);
        source.locate(source.line(word).offset, checked)?;
    }
    no_header(source, 0)
}

fn no_header<T>(source: &Source, offset: usize) -> Result<T> {
    let message = "the roster has no header with `name`, and `skill` or `made` and `attempts`";
    source.refuse(offset, message, "start it with the line `name,skill` or `name,made,attempts`")
}

/// `FT_PCT` and `FT %` are both `ft%`.
fn spelling(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || c == '%').take(40);
    let lower: String = kept.flat_map(char::to_lowercase).collect();
    ["percentage", "percent", "pct"].iter().fold(lower, |text, word| text.replace(word, "%"))
}

/// Refuses a heading that is one typo away from one of `meant`.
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
