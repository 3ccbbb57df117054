//! A pool as it is written, before its numbers are known. Each `usize` that is not a byte of the text
//! is the position of one of those numbers. The first is the number of dice.

use oddsworks_core::error::Error;
use oddsworks_core::limits::Limit;
use oddsworks_core::text::grouped;

use super::{Bounds, Chain, End, Explosion, Face, Faces, Keep, Pool, Reroll};
use crate::ir::{Fault, Site};
use crate::limits::{self, MAX_ATTEMPTS, MAX_VALUE, TOTAL_DIGITS};
use crate::syntax::Span;

#[derive(Debug, PartialEq)]
pub struct Pattern {
    pub sides: Sides,
    pub reroll: Option<Rerolling>,
    pub explosion: Option<Explode>,
    /// The cap, and the byte of its word.
    pub cap: Option<(usize, usize)>,
    pub keep: Option<Keeping>,
    pub success: Option<Condition>,
    /// Numbers in brackets vary, so they may keep more dice than there are, or explode on no face.
    pub has_brackets: bool,
    /// The byte of each number.
    pub places: Vec<usize>,
}

#[derive(Debug, PartialEq)]
pub enum Sides {
    Counted(usize),
    Named(Bounds),
    Listed(Vec<Item>),
}

/// `first..last:sides` in a list of faces.
#[derive(Debug, PartialEq)]
pub struct Item {
    pub first: usize,
    pub last: Option<usize>,
    pub sides: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Condition {
    pub relation: Relation,
    pub face: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    AtLeast,
    AtMost,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rerolling {
    pub on: Condition,
    pub is_once: bool,
    pub at: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Explode {
    pub on: Option<Condition>,
    pub compounds: bool,
    /// Its `!` or `!!`, and the byte after its condition.
    pub word: Span,
    pub end: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Keeping {
    pub dice: usize,
    pub end: End,
    pub drops: bool,
}

/// An error comes with its byte.
type Result<T> = std::result::Result<T, (usize, Error)>;

fn refuse<T>(at: usize, message: impl std::fmt::Display, help: &str) -> Result<T> {
    Err((at, Error::input(message).help(help)))
}

fn within(limit: &Limit, number: i128, at: usize) -> Result<usize> {
    limit.check(number).map(|number| number as usize).map_err(|error| (at, error))
}

impl Condition {
    fn faces(self, numbers: &[i64]) -> Bounds {
        let face = numbers[self.face].into();
        match self.relation {
            Relation::Equal => Bounds::only(face),
            Relation::AtLeast => Bounds::at_least(face),
            Relation::AtMost => Bounds::at_most(face),
        }
    }
}

impl Pattern {
    pub(crate) fn new(sides: Sides) -> Self {
        Self {
            sides,
            reroll: None,
            explosion: None,
            cap: None,
            keep: None,
            success: None,
            has_brackets: false,
            places: Vec::new(),
        }
    }

    /// Whether it only adds up dice that have so many sides.
    pub fn is_plain(&self) -> bool {
        matches!(self.sides, Sides::Counted(_)) && !self.tests_faces() && self.keep.is_none()
    }

    /// Whether a modifier goes by the faces.
    pub fn tests_faces(&self) -> bool {
        self.reroll.is_some() || self.explosion.is_some() || self.success.is_some()
    }

    /// The pool that has these `numbers`.
    pub fn pool(&self, numbers: &[i64]) -> Result<Pool> {
        let dice = within(&limits::POOL_DICE, numbers[0].into(), self.places[0])?;
        let mut pool = Pool::plain(dice, self.faces(numbers)?);
        pool.success = self.success.map(|on| on.faces(numbers));
        if let Some(Rerolling { on, is_once, at }) = self.reroll {
            pool.reroll = Some(Reroll { on: on.faces(numbers), is_once });
            check_reroll_ends(&pool, at)?;
        }
        if let Some(Explode { on, compounds, word, .. }) = self.explosion {
            let on = on.map_or(Bounds::only(pool.faces.bounds().max), |on| on.faces(numbers));
            if pool.faces.sides_within(on) == 0 && !self.has_brackets {
                let help = "name faces that it has\nto compare the total of exploding dice, bracket them, like ((3d6!) >= 15)";
                return refuse(word.start, "no face of this die explodes", help);
            }
            let cap =
                |(cap, _): (usize, _)| within(&limits::CAP, numbers[cap].into(), self.places[cap]);
            pool.explosion = Some(Explosion { on, compounds, cap: self.cap.map(cap).transpose()? });
            check_chain_ends(&pool, word.start)?;
        }
        if let Some(keep) = self.keep {
            pool.keep = Some(self.kept(keep, numbers)?).filter(|keep| keep.dice < dice);
        }
        if pool.total(pool.die_bounds()).magnitude() > MAX_VALUE.into() {
            return Err((self.places[0], too_large(!pool.total(pool.die_extent()).is_finite())));
        }
        Ok(pool)
    }

    /// The same in play, for the pool that stands at `site`.
    pub fn pool_at(&self, numbers: &[i64], site: Site) -> std::result::Result<Pool, Fault> {
        self.pool(numbers).map_err(|(byte, error)| Fault {
            error,
            at: Site { byte, ..site },
            values: Vec::new(),
            is_limit: false,
        })
    }

    fn faces(&self, numbers: &[i64]) -> Result<Faces> {
        let items = match self.sides {
            Sides::Named(range) => return Ok(Faces::Range(range)),
            Sides::Counted(sides) if numbers[sides] == 0 => {
                return refuse(
                    self.places[sides],
                    "a die cannot have 0 sides",
                    "write d6, d%, dF or d{2,4,9}",
                );
            }
            Sides::Counted(sides) => {
                let max = within(&limits::SIDES, numbers[sides].into(), self.places[sides])?;
                return Ok(Faces::Range(Bounds { min: 1, max: max as i128 }));
            }
            Sides::Listed(ref items) => items,
        };
        let (mut faces, mut all_sides) = (Vec::new(), 0);
        for &Item { first, last, sides } in items {
            let at = self.places[first];
            let range =
                Bounds { min: numbers[first].into(), max: numbers[last.unwrap_or(first)].into() };
            let sides = sides.map_or(1, |sides| numbers[sides]);
            if range.count() == 0 || sides < 1 {
                let help = "put the lower end of a range first, and at least 1 after a colon";
                return refuse(at, "no side shows these faces", help);
            }
            all_sides += range.count() * i128::from(sides);
            within(&limits::SIDES, all_sides, at)?;
            if items.len() == 1 && sides == 1 {
                return Ok(Faces::Range(range));
            }
            within(&limits::LISTED_FACES, faces.len() as i128 + range.count(), at)?;
            faces
                .extend((range.min..=range.max).map(|value| Face { value, sides: sides as usize }));
        }
        Ok(Faces::listing(faces))
    }

    fn kept(&self, Keeping { dice, end, drops }: Keeping, numbers: &[i64]) -> Result<Keep> {
        let (thrown, named, at) = (numbers[0], numbers[dice], self.places[dice]);
        let verb = if drops { "drop" } else { "keep" };
        if named < 0 {
            return refuse(
                at,
                format!("cannot {verb} {named} dice"),
                "write max(n, 0) for the number",
            );
        } else if named > thrown && !self.has_brackets {
            let message = format!("cannot {verb} {named} dice: that is more than are thrown");
            return refuse(at, message, &format!("{verb} at most {thrown}, or throw more"));
        }
        let named = named.min(thrown);
        Ok(match (drops, end) {
            (false, _) => Keep { dice: named as usize, end },
            (true, End::Lowest) => Keep { dice: (thrown - named) as usize, end: End::Highest },
            (true, End::Highest) => Keep { dice: (thrown - named) as usize, end: End::Lowest },
        })
    }
}

fn check_reroll_ends(pool: &Pool, at: usize) -> Result<()> {
    let Some(reroll) = pool.reroll.filter(|reroll| !reroll.is_once) else { return Ok(()) };
    let sides = pool.faces.sides();
    let message = match sides - pool.faces.sides_within(reroll.on) {
        standing if standing * MAX_ATTEMPTS >= sides => return Ok(()),
        0 => "this reroll never ends: it rerolls every face".into(),
        _ => too_unlikely("is not rerolled"),
    };
    refuse(at, message, "reroll fewer faces, or reroll once with `ro`")
}

fn check_chain_ends(pool: &Pool, at: usize) -> Result<()> {
    if !pool.is_endless() {
        return Ok(());
    }
    let Chain { exploding, ending, .. } = pool.chain();
    let message = match ending {
        _ if ending * MAX_ATTEMPTS as u64 >= exploding + ending => return Ok(()),
        0 => "this explosion never ends: every face that can stand explodes".into(),
        _ => too_unlikely("ends this explosion"),
    };
    let help = "explode on fewer faces, or limit the further throws with `cap`, like d6!>=1cap20";
    refuse(at, message, help)
}

fn too_unlikely(what: &str) -> String {
    format!(
        "the chance that a throw {what} is below the limit of 1 in {}",
        grouped(MAX_ATTEMPTS as u64)
    )
}

pub fn too_large(is_endless: bool) -> Error {
    let or_cap = if is_endless { ", or `cap` the explosions" } else { "" };
    Error::input(format!("the total here can pass the limit of 10^{TOTAL_DIGITS}"))
        .help(format!("use smaller numbers or fewer dice{or_cap}"))
}
