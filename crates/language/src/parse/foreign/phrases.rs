//! What other rollers write in place of a number or a pool: chat commands, groups of dice,
//! rounding, and the words of AnyDice and Troll.

use oddsworks_core::error::{Error, Result};

use super::{rewritten, suggest_spelling, suggest_term};
use crate::parse::cursor::Cursor;

const KEEPING: &str = "keep dice with 4d6kh3, count them with 5d10cs>=8, or write max(d6, d8)";

/// Refuses another roller's phrase at `start`.
pub fn check_phrase(start: Cursor) -> Result<()> {
    let readers = [command, doubled_sign, position, group, any_dice, function, troll];
    readers.iter().find_map(|read| read(start)).map_or(Ok(()), Err)
}

/// Recognises `/r 2d6`, `!roll 2d6` or `output 2d6`.
fn command(start: Cursor) -> Option<Error> {
    let word = start.rest().split(char::is_whitespace).next()?;
    let name = word.strip_prefix(['/', '!', '.']).filter(|name| !name.is_empty());
    let is_command = name.is_some_and(|name| name.chars().all(char::is_alphabetic))
        || ["roll", "output"].iter().any(|known| word.eq_ignore_ascii_case(known));
    let end = start.skip(word.len());
    (is_command && start.before().trim().is_empty() && end.peek().is_some())
        .then(|| suggest_spelling(start, end, ""))
}

/// Recognises `//` or `**`, of which the parser has taken the first half.
fn doubled_sign(start: Cursor) -> Option<Error> {
    let sign = start.peek().filter(|&sign| start.before().ends_with(sign))?;
    let mut end = start;
    match sign {
        '/' if end.eat("/") => {
            let help = format!("write {}", rewritten(start, end, ""));
            Some(start.error("`//` is another dice roller's spelling: `/` rounds down").help(help))
        }
        '*' => Some(start.error("powers are not supported").help("list the faces, like d{1,4,9}")),
        _ => None,
    }
}

/// Recognises AnyDice's `1@4d6` and `{1..3}@4d6`, which count from the highest die.
fn position(start: Cursor) -> Option<Error> {
    let (positions, _) = start.rest().split_once('@')?;
    let last = positions.trim_matches(['{', '}', ' ']).rsplit(['.', ',', ' ']).next()?;
    let kept = last.parse::<u8>().ok()?;
    let listed = Vec::from_iter((1..=kept).map(|position| position.to_string())).join(",");
    let spellings = [listed.clone(), format!("{{{listed}}}"), format!("{{1..{kept}}}")];
    let (pool, end) = pool(start.skip(positions.len() + 1))?;
    spellings
        .contains(&positions.replace(' ', ""))
        .then(|| suggest_spelling(start, end, &format!("{pool}kh{kept}")))
}

/// Recognises `{d6,d8}kh1`, or Avrae's `(d6,d8)kh1`.
fn group(start: Cursor) -> Option<Error> {
    let opening = start.peek().filter(|opening| "{(".contains(*opening))?;
    let (items, after) = bracketed(start).filter(|(items, _)| opening == '{' || items.len() > 1)?;
    let mut end = after;
    let words =
        [("kl", "min"), ("kh", "max"), ("k", "max"), ("dl", "max"), ("dh", "min"), ("d", "max")];
    let function = end.choose(&words);
    let number = end.number().ok()?.unwrap_or(1);
    let kept = if after.peek() == Some('d') { items.len() as i128 - number } else { number };
    let is_one_pool = pool(start.skip(1)).is_some_and(|(pool, _)| items == [pool]);
    Some(match function {
        _ if is_one_pool => suggest_spelling(start, after, items[0]),
        Some(function) if kept == 1 && items.len() > 1 => {
            suggest_spelling(start, end, &format!("{function}({})", items.join(", ")))
        }
        None if after.peek().is_none_or(|next| "+-*/),".contains(next))
            && items.iter().any(|item| item.contains(['d', 'D'])) =>
        {
            suggest_term(start, after, &items.join(" + "))
        }
        _ => start
            .error("a group of rolls is not supported, except for its highest or its lowest")
            .help("write max(d6, d8) or min(d6, d8)\nfor a die with these faces, write d{2,4,9}"),
    })
}

/// Recognises `[highest 3 of 4d6]`, or Roll20's `[[2d6]]`.
fn any_dice(start: Cursor) -> Option<Error> {
    let (items, end) = bracketed(start).filter(|_| start.peek() == Some('['))?;
    let inside = items.join(",").to_ascii_lowercase();
    if let Some(inline) = inside.strip_prefix('[').and_then(|inside| inside.strip_suffix(']')) {
        return Some(suggest_term(start, end, inline.trim()));
    }
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let ours = match Vec::from_iter(inside.split_whitespace())[..] {
        ["highest", "of", a, "and", b] => format!("max({a}, {b})"),
        ["lowest", "of", a, "and", b] => format!("min({a}, {b})"),
        ["highest", kept, "of", pool] if is_pool(pool) => format!("{pool}kh{kept}"),
        ["lowest", kept, "of", pool] if is_pool(pool) => format!("{pool}kl{kept}"),
        ["count", face, "in", pool] if is_pool(pool) && is_number(face) => {
            format!("{pool}cs={face}")
        }
        // AnyDice stops at two further throws unless it is told otherwise.
        ["explode", die] if is_pool(die) && (die.starts_with('d') || die.starts_with("1d")) => {
            format!("{die}!cap2")
        }
        _ => {
            return Some(start.error("this use of square brackets is not supported").help(KEEPING));
        }
    };
    Some(suggest_spelling(start, end, &ours))
}

/// Recognises functions such as `floor(8d6/2)`.
fn function(start: Cursor) -> Option<Error> {
    let name = start.letters();
    let opening = start.skip(name.len());
    let (items, end) = bracketed(opening).filter(|_| opening.peek() == Some('('))?;
    let is_term = |term: &str| !term.contains('/') && split_outside_brackets(term, "+-").len() == 1;
    let quotient = items[0].rsplit_once('/').and_then(|(dividend, divisor)| {
        let divisor = divisor.trim().parse::<u32>().ok().map(u64::from)?;
        (divisor > 0 && is_term(dividend)).then_some((dividend.trim(), divisor))
    });
    let ours = match (name.as_str(), quotient) {
        ("floor", Some((dividend, divisor))) => format!("{dividend}/{divisor}"),
        ("ceil", Some((dividend, divisor))) => format!("({dividend}+{})/{divisor}", divisor - 1),
        ("round", Some((dividend, divisor))) => format!("({dividend}+{})/{divisor}", divisor / 2),
        ("floor" | "ceil" | "round" | "trunc" | "abs" | "sqrt" | "pow" | "mod" | "if", _) => {
            let help = "the functions are max and min, and `/` rounds down: for half, rounded up, write (8d6+1)/2";
            return Some(start.error(format!("`{name}` is not supported")).help(help));
        }
        _ => return None,
    };
    Some(suggest_term(start, end, &ours))
}

/// Recognises `sum largest 3 4d6`, `max 2d20` or `count 7< 5d10`.
fn troll(start: Cursor) -> Option<Error> {
    let mut cursor = start;
    let is_sum = cursor.letters() == "sum" && cursor.eat("sum");
    let word = cursor.letters();
    let mut end = cursor.skip(word.len());
    let modifier = match word.as_str() {
        "largest" => format!("kh{}", end.digits()?),
        "least" => format!("kl{}", end.digits()?),
        "max" => "kh1".into(),
        "min" => "kl1".into(),
        "count" => {
            // Troll puts the face first, so its sign reads the other way round.
            let signs = [
                ("<=", (">=", 0)),
                (">=", ("<=", 0)),
                ("<", (">=", 1)),
                (">", ("<=", -1)),
                ("=", ("=", 0)),
            ];
            let Some((face, (sign, step))) = end.digits().zip(end.choose(&signs)) else {
                return Some(start.error("this use of `count` is not supported").help(KEEPING));
            };
            format!("cs{sign}{}", i64::from(face) + step)
        }
        _ => {
            return (is_sum && cursor.peek().is_some())
                .then(|| suggest_spelling(start, cursor, ""));
        }
    };
    let (pool, end) = pool(end)?;
    Some(suggest_spelling(start, end, &format!("{pool}{modifier}")))
}

fn is_pool(text: &str) -> bool {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let sides = text.split_once(['d', 'D']).filter(|(dice, _)| digits(dice));
    sides.is_some_and(|(_, sides)| !sides.is_empty() && digits(sides))
}

/// The plain pool at `start`, such as `4d6`, and its end.
fn pool<'a>(start: Cursor<'a>) -> Option<(&'a str, Cursor<'a>)> {
    let text = start.rest().split(|c: char| !c.is_alphanumeric()).next()?;
    is_pool(text).then(|| (text, start.skip(text.len())))
}

/// The items between the bracket at `start` and its partner, and the end of that.
fn bracketed<'a>(start: Cursor<'a>) -> Option<(Vec<&'a str>, Cursor<'a>)> {
    let inside = start.rest().strip_prefix(['(', '[', '{'])?;
    let closing = outside_brackets(inside).find(|&(_, c)| ")]}".contains(c))?.0;
    Some((split_outside_brackets(&inside[..closing], ","), start.skip(closing + 2)))
}

fn split_outside_brackets<'a>(text: &'a str, marks: &str) -> Vec<&'a str> {
    let cuts = outside_brackets(text).filter(|&(_, c)| marks.contains(c)).map(|(at, _)| at);
    let mut start = 0;
    let item = |end: usize| text[std::mem::replace(&mut start, end + 1)..end].trim();
    cuts.chain([text.len()]).map(item).collect()
}

/// The characters that are in no bracket which `text` opens.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    text.char_indices().filter(move |&(_, c)| {
        let was_outside = depth <= 0;
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        was_outside
    })
}
