//! Knows what people write out of habit from Python, C and AnyDice, so as to say what works here.

use oddsworks_core::error::Error;

use super::cursor::Cursor;

const MEASURING: &str =
    "to measure something, write: event hit = d20 >= 15\nor: output damage = 2d6";
const DEFINING: &str = "a function is one expression, like: def hit(bonus) = d20 + bonus >= 15";
const LOOPING: &str = "write: for i in 1..10 { total += d6 }\nor: while total < 20 { total += d6 }";
const BRACES: &str = "a block goes in braces, with no colon, like: if x > 0 { y = 1 }";
const KEEPING: &str = "to keep dice, write 4d6kh3; for one die of several, write (4 of d6)[1]";
const LISTING: &str = "a list is written [1, 2, 3] or 1..6, and a die d{1,2,3}";
const ASSIGNING: &str = "to set a name, write only: x = 3d6";
const COMMENTING: &str = "a comment starts with #";

/// Names that mean something elsewhere, with what to write here.
const WORDS: &[(&[&str], &str)] = &[
    (&["print", "named", "puts", "echo"], MEASURING),
    (&["function", "fn", "func", "lambda", "return", "result"], DEFINING),
    (&["loop", "repeat", "do", "until", "foreach", "over"], LOOPING),
    (&["let", "var", "const", "int", "set"], ASSIGNING),
    (&["highest", "lowest", "middle"], KEEPING),
    (&["import", "from", "include"], "a program stands alone: its dice and functions are built in"),
    (&["elif", "elsif", "elseif"], "write: else if"),
    (
        &["break", "continue"],
        "put the condition in the loop's test, like: while not done { done = d6 == 6 }",
    ),
    (&["pass", "end"], BRACES),
    (&["range"], "write 1..n, which includes both ends"),
    (
        &["randint", "randrange", "rand", "random", "roll"],
        "roll a die, like d6 or d(n), or write chance(0.5)",
    ),
    (&["choice", "sample"], "write xs[d(len(xs))] for one entry, or draw(n, xs) for several"),
    (
        &["sorted", "reverse", "reversed"],
        "sort(xs) puts the highest first, and -sort(-xs) the lowest",
    ),
    (&["any", "all", "contains"], "count the entries that pass, like: count(xs == 6) > 0"),
    (&["floor", "ceil", "round"], "`/` rounds down; to round up, write (a + b - 1) / b"),
    (&["explode"], "to explode a die, write d6!"),
    (&["append", "push"], "to add an entry, write: xs = [xs, x]"),
    (&["length", "size"], "write len(xs)"),
    (&["absolute"], "write abs(x)"),
    (&["True", "False"], "write true or false, or 1 or 0"),
    (&["mean", "average"], "every `output` is averaged over the trials"),
];

/// Signs that cannot stand where they do, with what to write here. A sign comes before any that starts it.
const SIGNS: &[(&str, &str)] = &[
    ("&", "write `and`"),
    ("|", "write `or`"),
    ("!", "write `not`, or != with a space on each side"),
    (":", "a block goes in braces, like: if x > 0 { y = 1 }\na slice is written xs[2..4]"),
    ("?", "write: if test then a else b"),
    ("@", KEEPING),
    ("{", LISTING),
    ("^", "there are no powers: multiply, like x * x"),
    ("*", "there are no powers: multiply, like x * x"),
    ("/", "`/` already rounds down, and a comment starts with #"),
    ("\\", COMMENTING),
    ("\"", "a program has no text: the name after `event` or `output` labels its row"),
    ("'", "a program has no text: the name after `event` or `output` labels its row"),
    (".", "there are no methods: write len(xs), sort(xs) or xs = [xs, x]"),
    (",", "put one statement on a line, or part them with `;`"),
    ("=", "to compare, write ==, >= or <="),
];

pub fn word(word: &str) -> Option<&'static str> {
    WORDS.iter().find(|(words, _)| words.contains(&word)).map(|&(_, help)| help)
}

/// Help for a name such as `nd6`, which is meant as a pool.
pub fn pool(name: &str) -> Option<String> {
    let (dice, sides) = name.rsplit_once('d')?;
    let is_pool = !dice.is_empty() && sides.parse::<u32>().is_ok();
    is_pool.then(|| format!("put the number of dice in brackets, like ({dice})d{sides}"))
}

/// The error for text that the parser did not expect, if another language would have.
pub fn stray(cursor: Cursor) -> Option<Error> {
    let found = cursor.word();
    let is_modifier =
        ["kh", "kl", "dh", "dl", "cs", "ro", "rr"].iter().any(|word| found.starts_with(word));
    let help = match found {
        "in" => "to test for an entry, write: count(xs == x) > 0",
        "if" => "write: if test then a else b",
        "for" => "there are no comprehensions: write 3 of d6, xs + 1 or filter(xs, xs > 3)",
        "then" => BRACES,
        "" => SIGNS.iter().find(|(sign, _)| cursor.rest().starts_with(sign))?.1,
        _ if found == "d" || cursor.starts_with_die() || is_modifier && found.len() < 6 => {
            "a pool has no spaces in it, and a name in it needs brackets: 4d6kh3, (n)d(sides)"
        }
        _ => word(found)?,
    };
    let found =
        if found.is_empty() { cursor.rest().chars().take(1).collect() } else { found.to_owned() };
    Some(cursor.error(format!("`{found}` cannot stand here")).help(help))
}

/// The error for a line that is no statement.
pub fn statement(start: Cursor) -> Error {
    let name = start.word();
    let after = start.skip(name.len());
    let (place, help) = match (word(name), after.rest()) {
        (Some(help), _) => (start, help),
        _ if name == "else" => (start, "`else` follows the } of an `if`"),
        (_, rest) if name.is_empty() && rest.starts_with(['/', '\\']) => (start, COMMENTING),
        _ if name.is_empty() || start.starts_with_die() => (start, MEASURING),
        (_, rest) if rest.starts_with([':', '<']) || rest.starts_with("==") => (after, ASSIGNING),
        (_, rest) if rest.starts_with("++") || rest.starts_with("--") => {
            (after, "write x += 1 or x -= 1")
        }
        (_, rest) if rest.starts_with("/=") || rest.starts_with("%=") => {
            (after, "write it out, like: x = x / 2")
        }
        _ => {
            let help = "a line sets a name, like x = 3d6, or starts with param, def, if, while, for, require, event or output";
            return stray(after)
                .unwrap_or_else(|| start.error("this line is not a statement").help(help));
        }
    };
    place.error("this line is not a statement").help(help)
}
