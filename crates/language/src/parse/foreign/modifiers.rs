//! What Foundry, Roll20, Avrae and their kind write after a pool's dice.

use oddsworks_core::error::{Error, Result};

use super::{ADVANTAGE, rewritten, suggest_spelling, suggest_term};
use crate::dice::{Bounds, Faces, Pool};
use crate::parse::cursor::{Cursor, Relation};

#[derive(Clone, Copy)]
enum Meaning {
    /// Our word, which takes what follows as it stands.
    Word(&'static str),
    /// Our words before and after the faces that follow.
    Naming(&'static str, &'static str),
    /// A minimum or a maximum for each die.
    AtLeast,
    AtMost,
    Penetrate,
    /// Our keep modifier, applied to two such dice.
    Advantage(&'static str),
    /// A modifier that we lack: what it is for, and the nearest that we have.
    Missing(&'static str, &'static str),
}

use Meaning::*;

const FAILURES: Meaning = Missing(
    "failures that take from the total",
    "list what each face scores: 10d{-1,0:6,1:3} counts 8 to 10, less the 1s",
);
const MATCHES: Meaning = Missing("matching dice", "to count the dice with one face, write 5d6cs=6");
const UNIQUE: Meaning = Missing("dice that must all differ", "leave it out");
const PARITY: Meaning = Missing("even or odd dice", "list what each face scores, like 4d{0:3,1:3}");
const ONE_END: Meaning = Missing(
    "the highest or lowest dice",
    "to keep them, write kh or kl\nto drop them, write dh or dl",
);
const PER_DIE: Meaning = Missing(
    "a bound on each of these dice",
    "list the faces, like 2d{2:2,3..6}, or bound the total, like max(2d6, 4)",
);

const WORDS: &[(&str, Meaning)] = &[
    ("x", Naming("!", "")),
    ("e", Naming("!", "")),
    ("ie", Naming("!", "")),
    ("explode", Naming("!", "")),
    ("xo", Naming("!", "cap1")),
    ("!o", Naming("!", "cap1")),
    ("!!o", Naming("!!", "cap1")),
    ("ra", Missing("adding a throw for one die", "to explode each die once, write 4d6!6cap1")),
    ("!p", Penetrate),
    ("!!p", Penetrate),
    ("b", Word("kh")),
    ("keep", Word("kh")),
    ("keephighest", Word("kh")),
    ("w", Word("kl")),
    ("keeplowest", Word("kl")),
    ("d", Word("dl")),
    ("pl", Word("dl")),
    ("-l", Word("dl")),
    ("drop", Word("dl")),
    ("droplowest", Word("dl")),
    ("ph", Word("dh")),
    ("-h", Word("dh")),
    ("drophighest", Word("dh")),
    ("p", Missing("dropping dice by their faces", "to drop the lowest die, write 4d6dl1")),
    ("h", ONE_END),
    ("l", ONE_END),
    ("mi", AtLeast),
    ("min", AtLeast),
    ("ma", AtMost),
    ("max", AtMost),
    ("t", Word("cs>=")),
    ("cf", Naming("cs", "")),
    ("f", FAILURES),
    ("df", FAILURES),
    ("sf", FAILURES),
    ("ms", Missing("the margin of success", "subtract the target, like 3d6-10")),
    // Sorting changes no total.
    ("s", Word("")),
    ("sa", Word("")),
    ("sd", Word("")),
    ("m", MATCHES),
    ("mt", MATCHES),
    ("u", UNIQUE),
    ("uo", UNIQUE),
    ("even", PARITY),
    ("odd", PARITY),
    ("adv", Advantage("kh1")),
    ("advantage", Advantage("kh1")),
    ("dis", Advantage("kl1")),
    ("disadvantage", Advantage("kl1")),
];

/// Refuses another roller's modifier at `start`. The pool's text runs from the first of `dice` to
/// the second, and `is_ours` knows the words of our own modifiers.
pub fn check_modifier<'a>(
    start: Cursor<'a>,
    pool: &'a Pool,
    dice: [Cursor<'a>; 2],
    is_ours: impl Fn(&str) -> bool,
) -> Result<()> {
    // Another modifier may follow at once, but not one of a single letter, as our `dl` would be two.
    let is_word = |word: &str| {
        is_ours(word) || word.len() > 1 && WORDS.iter().any(|(known, _)| *known == word)
    };
    let found = WORDS.iter().filter_map(|&(word, meaning)| {
        let mut end = start;
        let next = end.eat(word).then(|| end.letters())?;
        (next.is_empty() || is_word(&next)).then_some((word, meaning, end))
    });
    match found.max_by_key(|(word, ..)| word.len()) {
        Some((word, meaning, end)) => Err(Found { word, start, end, pool, dice }.refuse(meaning)?),
        None => Ok(()),
    }
}

struct Found<'a> {
    word: &'static str,
    start: Cursor<'a>,
    end: Cursor<'a>,
    pool: &'a Pool,
    dice: [Cursor<'a>; 2],
}

impl Found<'_> {
    fn refuse(mut self, meaning: Meaning) -> Result<Error> {
        let Self { start, pool, dice: [first, modifiers], .. } = self;
        let is_plain = modifiers.rest() == start.rest();
        Ok(match meaning {
            Word("dl") if { self.end }.number()?.is_some_and(|dice| dice > pool.dice as i128) => {
                start.error(super::COMPUTED_DICE).help("to add two pools, write 2d6+d8")
            }
            Word(ours) => suggest_spelling(start, self.end, ours),
            Naming(before, after) => self.with_faces(before, after)?,
            AtLeast | AtMost => {
                let Ok(bound) = self.end.signed("a face") else { return self.refuse(PER_DIE) };
                let bounds = match meaning {
                    AtLeast => Bounds::at_least(bound),
                    _ => Bounds::at_most(bound),
                };
                if is_plain && pool.dice == 1 && self.is_last() {
                    let function = if bounds.is_open_above() { "max" } else { "min" };
                    let ours = format!("{function}({}, {bound})", first.up_to(&start));
                    return Ok(suggest_spelling(first, self.end, &ours));
                }
                match self.bounded_faces(bound, bounds) {
                    Some(faces) => {
                        let ours = format!("{}d{{{faces}}}{}", pool.dice, modifiers.up_to(&start));
                        suggest_spelling(first, self.end, &ours)
                    }
                    None => self.refuse(PER_DIE)?,
                }
            }
            Penetrate => match pool.faces {
                // Every throw counts 1 less, except the first of each die.
                Faces::Range(Bounds { min, max }) if is_plain && self.is_last() => {
                    let ours = format!("{0}d{{{1}..{2}}}!+{0}", pool.dice, min - 1, max - 1);
                    suggest_term(first, self.end, &ours)
                }
                _ => self.refuse(Missing("penetrating dice", "for 3d6!p, write 3d{0..5}!+3"))?,
            },
            Advantage(keep) if is_plain && pool.dice == 1 => {
                let die = first.up_to(&start);
                suggest_spelling(
                    first,
                    self.end,
                    &format!("2{}{keep}", die.trim_start_matches('1')),
                )
            }
            Advantage(_) => self.refuse(Missing("two rolls of these dice", ADVANTAGE))?,
            Missing(what, help) => {
                start.error(format!("`{}`, for {what}, is not supported", self.word)).help(help)
            }
        })
    }

    /// Whether the pool ends here.
    fn is_last(&self) -> bool {
        self.end.peek().is_none_or(|next| "+-*/),".contains(next))
    }

    fn with_faces(mut self, before: &str, after: &str) -> Result<Error> {
        let word_end = self.end;
        let relation = self.end.relation();
        let face = if relation.is_some() {
            Some(self.end.signed("a face")?)
        } else {
            self.end.number()?
        };
        // Rollers that explode with a letter leave the face itself out of `>` and `<`.
        let faces = match (relation, face) {
            (_, None) if before == "cs" => format!("={}", self.pool.faces.bounds().min),
            (None | Some(Relation::Equal), Some(face)) if face >= 0 && before != "cs" => {
                face.to_string()
            }
            (Some(Relation::Above), Some(face)) if !self.word.starts_with('!') => {
                format!(">={}", face + 1)
            }
            (Some(Relation::Below), Some(face)) if !self.word.starts_with('!') => {
                format!("<={}", face - 1)
            }
            _ => word_end.up_to(&self.end),
        };
        let ours = format!("{before}{faces}{after}");
        let error = suggest_spelling(self.start, self.end, &ours);
        let Some(number) = face.filter(|_| self.word == "x" && relation.is_none()) else {
            return Ok(error);
        };
        let multiply = format!("to multiply, write {}", rewritten(self.start, word_end, "*"));
        Ok(match self.pool.faces.sides_within(Bounds::only(number)) {
            0 => error.help(multiply),
            _ => {
                let explode = rewritten(self.start, self.end, &ours);
                error.help(format!("to explode on {number}, write {explode}\n{multiply}"))
            }
        })
    }

    /// The faces, with those beyond `bounds` moved to its end at `bound`. Returns `None` where
    /// rerolls or explosions would then see other faces.
    fn bounded_faces(&self, bound: i128, bounds: Bounds) -> Option<String> {
        let Faces::Range(range) = self.pool.faces else { return None };
        let throws_again = self.pool.reroll.is_some() || self.pool.explosion.is_some();
        if throws_again
            || self.pool.success.is_some()
            || matches!(self.end.peek(), Some('!' | 'r' | 'e' | 'x'))
        {
            return None;
        }
        let others = range.and(Bounds::new(bounds.min + 1, bounds.max - 1));
        let moved = format!("{bound}:{}", range.count() - others.count());
        let listed = format!("{}..{}", others.min, others.max);
        Some(match others.count() {
            0 => moved,
            all if all == range.count() => listed,
            _ if bounds.is_open_above() => format!("{moved},{listed}"),
            _ => format!("{listed},{moved}"),
        })
    }
}
