//! Reads what follows a pool's dice, and refuses the spellings on which dice rollers disagree.

use oddsworks_core::error::Result;
use oddsworks_core::text::{counted, grouped};

use super::cursor::{Cursor, Relation, Spacing};
use super::foreign;
use super::pools::Reader;
use crate::dice::{Bounds, Chain, End, Explosion, Keep, Pool, Reroll};
use crate::limits::{self, MAX_ATTEMPTS};

#[derive(Clone, Copy)]
enum Modifier {
    Reroll { is_once: bool },
    BareReroll,
    Explode { compounds: bool },
    Cap,
    Keep(End),
    Drop(End),
    Count,
}

/// A word comes before any word that is a prefix of it.
const WORDS: &[(&str, Modifier)] = &[
    ("ro", Modifier::Reroll { is_once: true }),
    ("rr", Modifier::Reroll { is_once: false }),
    ("r", Modifier::BareReroll),
    ("!!", Modifier::Explode { compounds: true }),
    ("!", Modifier::Explode { compounds: false }),
    ("cap", Modifier::Cap),
    ("kl", Modifier::Keep(End::Lowest)),
    ("kh", Modifier::Keep(End::Highest)),
    ("k", Modifier::Keep(End::Highest)),
    ("dl", Modifier::Drop(End::Lowest)),
    ("dh", Modifier::Drop(End::Highest)),
    ("cs", Modifier::Count),
];

/// The pool's text starts at `first`.
pub fn read<'a>(reader: &mut Reader<'a, '_>, first: Cursor<'a>, mut pool: Pool) -> Result<Pool> {
    let Reader { may_compare, implied_cap, .. } = *reader;
    let dice = [first, reader.cursor];
    let mut explosion_start = reader.cursor;
    let mut cap = None;
    loop {
        let start = reader.cursor;
        // In a program, `d6-h` takes a variable from a die.
        if start.spacing == Spacing::Anywhere || start.peek() != Some('-') {
            foreign::check_modifier(start, &pool, dice, |word| {
                WORDS.iter().any(|ours| ours.0 == word)
            })?;
        }
        let Some(modifier) = reader.cursor.choose(WORDS) else { break };
        let (kind, is_second) = match modifier {
            Modifier::BareReroll => return bare_reroll(reader, start),
            Modifier::Reroll { is_once } => {
                let reroll = Reroll { on: condition(reader, start)?, is_once };
                if !reader.is_probe() {
                    check_reroll_ends(&pool, reroll, start)?;
                }
                ("reroll", pool.reroll.replace(reroll).is_some())
            }
            Modifier::Explode { compounds } => {
                let on = explosive_faces(reader, start, &pool, may_compare)?;
                let explosion = Explosion { on, compounds, cap: implied_cap };
                explosion_start = start;
                ("explosion", pool.explosion.replace(explosion).is_some())
            }
            Modifier::Cap => ("cap", cap.replace((further_throws(reader)?, start)).is_some()),
            Modifier::Keep(end) => {
                // In brackets, this is a comparison with the highest die.
                if !may_compare && start.letters() == "k" && { reader.cursor }.relation().is_some()
                {
                    return Err(start
                        .error("keeping dice by their faces is not supported")
                        .help("to count them, write 4d6cs>=4\nto add them, list the others as 0, like 4d{0:3,4..6}"));
                }
                let dice = some_dice(reader, &pool, "keep")?;
                ("keep or drop", pool.keep.replace(Keep { dice, end }).is_some())
            }
            Modifier::Drop(dropped) => {
                let dice = pool.dice - some_dice(reader, &pool, "drop")?;
                let end = if dropped == End::Lowest { End::Highest } else { End::Lowest };
                ("keep or drop", pool.keep.replace(Keep { dice, end }).is_some())
            }
            Modifier::Count => ("count", pool.success.replace(condition(reader, start)?).is_some()),
        };
        if is_second {
            return Err(start
                .error(format!("a pool takes one {kind}, and this is its second"))
                .help("keep one of them"));
        }
        if pool.keep.is_some() && pool.explosion.is_some_and(|explosion| !explosion.compounds) {
            return Err(start
                .error("`!` with keep or drop is ambiguous: a further throw may be a die of its own, or add to the die that exploded")
                .help("to add to the same die, write `!!`, like 5d10!!kh3\nfor dice of their own, write `!` and leave out the keep or drop: the two do not combine"));
        }
    }
    if let Some((cap, start)) = cap {
        let Some(explosion) = &mut pool.explosion else {
            return Err(start
                .error("`cap` limits explosions, and these dice do not explode")
                .help("to explode once, write d6!cap1\nto limit a total, write min(3d6, 15)"));
        };
        explosion.cap = Some(cap);
    }
    if !reader.is_probe() {
        check_chain_ends(&pool, explosion_start)?;
    }
    reader.keeps = pool.keep.is_some();
    pool.keep.take_if(|keep| keep.dice == pool.dice);
    Ok(pool)
}

fn bare_reroll<T>(reader: &mut Reader, start: Cursor) -> Result<T> {
    let after = reader.cursor;
    let faces = condition(reader, start).map_or("1".into(), |_| after.up_to(&reader.cursor));
    Err(start
        .error("a bare `r` is ambiguous: it may reroll once, or until the die shows another face")
        .help(format!(
            "to reroll once, write ro{faces}\nto reroll until it shows another, write rr{faces}"
        )))
}

/// The faces that the modifier at `start` names.
fn condition(reader: &mut Reader, start: Cursor) -> Result<Bounds> {
    let sign = reader.cursor;
    let relation = reader.cursor.relation();
    let word = start.up_to(&sign);
    if !reader.has_number() && !matches!(reader.cursor.peek(), Some('-' | '+')) {
        let help = format!("name them, like {word}1, {word}<=2 or {word}>=8");
        return Err(reader.cursor.expected(&format!("the faces for `{word}`")).help(help));
    }
    let face = reader.signed("a face")?;
    let ambiguous = |strict: char, next: i128| {
        Err(sign
            .error(format!("`{strict}` in a modifier is ambiguous: some dice rollers include {face}, and some leave it out"))
            .help(format!("to include {face}, write {word}{strict}={face}\nto leave it out, write {word}{strict}={next}")))
    };
    match relation {
        None | Some(Relation::Equal) => Ok(Bounds::only(face)),
        Some(Relation::AtLeast) => Ok(Bounds::at_least(face)),
        Some(Relation::AtMost) => Ok(Bounds::at_most(face)),
        Some(Relation::Above) => ambiguous('>', face + 1),
        Some(Relation::Below) => ambiguous('<', face - 1),
    }
}

fn explosive_faces(
    reader: &mut Reader,
    start: Cursor,
    pool: &Pool,
    may_compare: bool,
) -> Result<Bounds> {
    if !reader.has_number() && { reader.cursor }.relation().is_none() {
        return Ok(Bounds::only(pool.faces.bounds().max));
    }
    let comparing = "to compare the total of exploding dice, bracket them, like ((3d6!) >= 15)";
    if may_compare && reader.cursor.peek() == Some('=') {
        let not_equal =
            if start.spacing == Spacing::None { "d6 != 6, with spaces" } else { "1 - (d6 = 6)" };
        return Err(start
            .error("`!=` in brackets is ambiguous: it may name the face that explodes, or be a comparison")
            .help(format!("to explode on a face, write d6!6\nfor \"not equal\", write {not_equal}\n{comparing}")));
    }
    let on = condition(reader, start)?;
    if pool.faces.sides_within(on) == 0 && !reader.has_brackets {
        let message =
            format!("no face of this die explodes with `{}`", start.up_to(&reader.cursor));
        return Err(start.error(message).help(format!("name faces that it has\n{comparing}")));
    }
    Ok(on)
}

fn further_throws(reader: &mut Reader) -> Result<usize> {
    let start = reader.cursor;
    let missing = || {
        start.expected("the maximum number of further throws").help("to explode once, write cap1")
    };
    start.within(&limits::CAP, reader.number()?.ok_or_else(missing)?)
}

fn check_chain_ends(pool: &Pool, start: Cursor) -> Result<()> {
    if !pool.is_endless() {
        return Ok(());
    }
    let Chain { exploding, ending, .. } = pool.chain();
    let message = match ending {
        _ if ending * MAX_ATTEMPTS as u64 >= exploding + ending => return Ok(()),
        0 => "this explosion never ends: every face that can stand explodes".into(),
        _ => format!(
            "the chance that a throw ends this explosion is below the limit of 1 in {}",
            grouped(MAX_ATTEMPTS as u64)
        ),
    };
    let help = "explode on fewer faces, or limit the further throws with `cap`, like d6!>=1cap20";
    Err(start.error(message).help(help))
}

fn check_reroll_ends(pool: &Pool, reroll: Reroll, start: Cursor) -> Result<()> {
    let sides = pool.faces.sides();
    let standing = sides - pool.faces.sides_within(reroll.on);
    let help = "reroll fewer faces, or reroll once with `ro`";
    match standing {
        _ if reroll.is_once || standing * MAX_ATTEMPTS >= sides => Ok(()),
        0 => Err(start.error("this reroll never ends: it rerolls every face").help(help)),
        _ => {
            let max = grouped(MAX_ATTEMPTS as u64);
            Err(start
                .error(format!(
                    "the chance that a throw is not rerolled is below the limit of 1 in {max}"
                ))
                .help(help))
        }
    }
}

fn some_dice(reader: &mut Reader, pool: &Pool, verb: &str) -> Result<usize> {
    let start = reader.cursor;
    let dice = reader.number()?.unwrap_or(1);
    if dice < 0 {
        return Err(start
            .error(format!("cannot {verb} {dice} dice"))
            .help("write max(n, 0) for the number"));
    } else if dice > pool.dice as i128 && !reader.has_brackets {
        let thrown = counted(pool.dice, "die").replace("dies", "dice");
        let message = format!("cannot {verb} {dice} of {thrown}: that is more than are thrown");
        return Err(start
            .error(message)
            .help(format!("{verb} at most {}, or throw more", pool.dice)));
    }
    Ok(pool.dice.min(dice as usize))
}
