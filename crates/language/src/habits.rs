//! Knows what people write out of habit from other languages and dice rollers, so as to say what
//! works here.

use crate::lex::word as word_at;
use crate::parse::{KEYWORDS, LATER_WORDS};

pub const BRACES: &str = "a block goes in braces, with no colon, like: if x > 0 { y = 1 }";
const MEASURING: &str =
    "to measure something, write: event hit = d20 >= 15\nor: output damage = 2d6";
const DEFINING: &str = "write: def hit(bonus) = d20 + bonus >= 15\nor, with statements: def best() { roll = d6; return max(roll, 3) }";
const LOOPING: &str = "write: for i in 1..10 { total += d6 }\nor: while total < 20 { total += d6 }";
const KEEPING: &str = "to keep dice, write 4d6kh3; for one die of several, write (4 of d6)[1]";
const ASSIGNING: &str = "to set a name, write only: x = 3d6";
pub const COMMENTING: &str = "a comment starts with #";
const STATEMENTS: &str = "a line sets a name, like x = 3d6, calls a function, or starts with param, def, if, while, for, require, event or output";
const ADVANTAGE: &str = "for advantage, write 2d20kh1\nfor disadvantage, write 2d20kl1";
const KEEP_OR_DROP: &str = "to keep the highest or lowest dice, write 4d6kh3 or 2d20kl1\nto drop them, write 4d6dl1 or 4d6dh1";
const COUNTING: &str = "to count dice, write 6d10cs>=7 or 6d10cs<=2";
const EXPLODING: &str = "to explode dice, write 4d6!, or 4d6!cap1 for once\nto multiply, write *";
pub const NEEDS_PROGRAM: &str =
    "a die cannot do that, but a program can: see `oddsworks odds --help`";
const NOTATION: &str = "write something like 2d6+1, 4d6kh3 or max(d8!, d6!); the modifiers are kh, kl, dh, dl, ro, rr, !, !!, cap and cs";

type Table = &'static [(&'static [&'static str], &'static str)];

/// Names that mean something elsewhere, with what to write in a program.
const WORDS: Table = &[
    (&["print", "named", "puts", "echo"], MEASURING),
    (&["function", "fn", "func", "lambda", "result"], DEFINING),
    (&["loop", "repeat", "do", "until", "foreach", "over"], LOOPING),
    (&["let", "var", "const", "set"], ASSIGNING),
    (&["highest", "lowest", "middle"], KEEPING),
    (&["import", "from", "include"], "a program stands alone: its dice and functions are built in"),
    (&["elif", "elsif", "elseif"], "write: else if"),
    (&["pass", "end", "then"], BRACES),
    (&["range"], "write 1..n, which includes both ends"),
    (&["randint", "randrange", "roll"], "roll a die, like d6 or d(n), or write chance(0.5)"),
    (
        &["rand", "random", "runif"],
        "write uniform(0, 1) for a real number, d6 for a whole one, or chance(0.5) for a coin",
    ),
    (&["gauss", "gaussian", "randn", "rnorm"], "write normal(mean, sd)"),
    (&["expovariate", "rexp"], "write exponential(mean), where the mean is 1 over the rate"),
    (&["bernoulli"], "write chance(0.5)"),
    (
        &["ln", "log2", "log10"],
        "log(x) is the natural logarithm: for another base, write log(x) / log(10)",
    ),
    (&["pi"], "set it first: pi = 3.141592653589793"),
    (
        &["sin", "cos", "tan"],
        "there is no trigonometry: for a random direction, divide two normals by sqrt(x ^ 2 + y ^ 2)",
    ),
    (&["choice", "sample"], "write xs[d(len(xs))] for one entry, or draw(n, xs) for several"),
    (
        &["sorted", "reverse", "reversed"],
        "sort(xs) puts the highest first, and -sort(-xs) the lowest",
    ),
    (
        &["any", "all", "contains"],
        "write 6 in xs, or count the entries that pass, like: count(xs > 4) > 0",
    ),
    (&["int", "trunc"], "write floor(x), ceil(x) or round(x)"),
    (&["float"], "write real(x)"),
    (&["pow"], "write x ^ 2"),
    (&["mod"], "write a % b"),
    (&["explode"], "to explode a die, write d6!"),
    (&["append", "push"], "to add an entry, write: xs = [xs, x]"),
    (&["length", "size"], "write len(xs)"),
    (&["absolute"], "write abs(x)"),
    (
        &["mean", "average"],
        "every `output` is averaged over the trials\nfor the mean of a list, write sum(xs) / real(len(xs))",
    ),
    (
        &["given"],
        "`given` follows an event or an output, like: output turns = n given won\nto count only some trials for every row, write a line like: require won",
    ),
    (
        &["global", "nonlocal"],
        "leave it out: a function may change the names that are set above it",
    ),
];

/// Signs that cannot stand where they do in a program.
const SIGNS: Table = &[
    (&["&"], "write `and`"),
    (&["|"], "write `or`"),
    (&["!"], "write `not`, or != with a space on each side"),
    (&[":"], "a block goes in braces, like: if x > 0 { y = 1 }\na slice is written xs[2..4]"),
    (&["?"], "write: if test then a else b"),
    (&["@"], KEEPING),
    (&["{"], "a list is written [1, 2, 3] or 1..6, and a die d{1,2,3}"),
    (&["/", "\\"], COMMENTING),
    (&["\"", "'"], "the name after `event` or `output` labels its row"),
    (&["."], "there are no methods: write len(xs), sort(xs) or xs = [xs, x]"),
    (&[","], "put one statement on a line, or part them with `;`\nan entry of a table is m[i][j]"),
    (&["="], "to compare, write ==, >= or <="),
];

/// The modifiers of other dice rollers. One comes before any that starts it.
const MODIFIERS: Table = &[
    (&["adv", "dis"], ADVANTAGE),
    (
        &["mi", "ma"],
        "to limit a total, write max(d20, 10) or min(d20, 15)\nto limit each die, list its faces, like 2d{2:2,3..6}",
    ),
    (&["ms", "m", "u", "even", "odd", "df", "f"], NEEDS_PROGRAM),
    (&["x", "e", "o"], EXPLODING),
    (&["pl", "ph", "d", "b", "w", "h", "l"], KEEP_OR_DROP),
    (&["p"], "for penetrating dice, take 1 from each further throw, like 3d{0..5}!+3"),
    (&["t", "cf"], COUNTING),
    (&["s"], "leave it out: sorting does not change a total"),
];

/// What else other dice rollers write.
const SPELLINGS: Table = &[
    (&["adv", "dis"], ADVANTAGE),
    (
        &["[highest", "[lowest", "[middle", "@", "sum", "largest", "least", "max", "min", "l", "h"],
        KEEP_OR_DROP,
    ),
    (&["[count", "count"], COUNTING),
    (&["[explode", "x"], EXPLODING),
    (&["[[", "/r", "!r", "output", "roll"], "write only the dice, like 2d6"),
    (
        &["floor", "ceil", "round", "/"],
        "`/` rounds down, as in 8d6/2; to round up, write (8d6+1)/2",
    ),
    (&["{", ","], "for the best of different dice, write max(d6, d8); for their sum, d6 + d8"),
    (&["w", "t"], "a die is written with d, like 2d6"),
    (&["["], "leave the label out: a config or a dice file can name the die"),
    (&["#"], "leave it out: `count` adds several throws"),
    (&["%"], "a die has no remainders, but a program does: output x = d6 % 2"),
    (&["^", "*"], "a die has no powers, but a program does: output x = d6 ^ 2"),
    (&["abs", "d"], NEEDS_PROGRAM),
    (
        &["."],
        "a die has whole numbers only: for 1.5 times, write *3/2, and give decimal faces as a list",
    ),
];

fn starting(table: Table, text: &str) -> Option<&'static str> {
    let starts =
        |start: &&str| text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    table.iter().find(|(starts_of, _)| starts_of.iter().any(starts)).map(|&(_, help)| help)
}

/// Help for a word that the program does not know.
pub fn word(word: &str) -> Option<String> {
    let lower = word.to_lowercase();
    if lower != word && (KEYWORDS.contains(&&*lower) || LATER_WORDS.contains(&&*lower)) {
        return Some(format!("write `{lower}`: the words of the language are in lower case"));
    } else if let Some((_, help)) = WORDS.iter().find(|(words, _)| words.contains(&&*lower)) {
        return Some((*help).into());
    }
    let (dice, sides) = word.rsplit_once('d')?;
    let is_pool = !dice.is_empty() && sides.parse::<u32>().is_ok();
    is_pool.then(|| format!("put the number of dice in brackets, like ({dice})d{sides}"))
}

/// Text that the parser did not expect.
pub struct Stray<'a> {
    pub before: &'a str,
    pub rest: &'a str,
    /// Whether it follows a pool, where a modifier would.
    pub ends_pool: bool,
    pub is_die: bool,
}

pub fn stray(Stray { before, rest, ends_pool, is_die }: Stray) -> Option<String> {
    let (before, found) = (before.trim_end(), word_at(rest));
    let is_digit = |c: char| c.is_ascii_digit();
    let is_pool =
        |text: &str| text.strip_prefix(['d', 'D']).is_some_and(|it| word_at(it).is_empty());
    let is_modifier =
        ["kh", "kl", "dh", "dl", "cs", "ro", "rr"].contains(&found.trim_end_matches(is_digit));
    if let Some(help) = starting(MODIFIERS, rest).filter(|_| ends_pool) {
        return Some(help.into());
    }
    let line = before.rsplit('\n').next().unwrap_or_default();
    let help = match found {
        _ if line.contains("//") && !is_die => {
            "`//` divides and rounds down: a comment starts with #"
        }
        _ if ["highest", "lowest", "middle"].iter().any(|it| line.ends_with(it)) && !is_die => {
            KEEPING
        }
        _ if before.ends_with('%') && !is_die && !rest.is_empty() && !rest.starts_with('\n') => {
            "`%` straight after a number is a percent\nfor a remainder, write 7 % 2; for a share, write 50% * x"
        }
        _ if before.ends_with(is_digit) && rest.starts_with(is_digit) => {
            "two numbers follow each other: put an operator or a comma between them"
        }
        _ if is_die => starting(SPELLINGS, rest).unwrap_or(NOTATION),
        "" if before.ends_with('%') => "a percent has no space before its sign, like 45%",
        "" if before.ends_with('*') && rest.starts_with('*') => "for a power, write x ^ 2",
        "" => starting(SIGNS, rest)?,
        "if" | "else" => "write: if test then a else b",
        "for" => "a comprehension stands in square brackets, like: sum([x * x for x in xs])",
        _ if is_pool(rest) || is_modifier => {
            "a pool has no spaces in it, and a name in it needs brackets: 4d6kh3, (n)d(sides)"
        }
        _ if KEYWORDS.contains(&found) => {
            return Some(format!(
                "the word `{found}` is taken by the language, and cannot be a name"
            ));
        }
        _ if word(found).is_none() && before.ends_with(is_digit) => {
            "put an operator between them, like 2 * x"
        }
        _ => return word(found),
    };
    Some(help.into())
}

/// The help for a `line` that is no statement, with the byte that it is about.
pub fn statement(line: &str, is_pool: bool) -> (usize, String) {
    let name = word_at(line);
    let after = line[name.len()..].trim_start();
    let starts = |text: &str, signs: &[&str]| signs.iter().any(|sign| text.starts_with(sign));
    if let Some(help) = word(name) {
        return (0, help);
    }
    let (text, help) = match name {
        "return" => {
            (line, "`return` stands only inside a function, like: def best() { return max(d6, 3) }")
        }
        "else" => (line, "`else` follows the } of an `if`"),
        "and" | "or" => (line, "to go on in the next line, end this one with the operator"),
        "" if starts(line, &["/", "\\", "--"]) => (line, COMMENTING),
        "" if starts(line, &["+", "-", "*"]) => {
            (line, "to go on in the next line, end the one before with the operator")
        }
        _ if name.is_empty() || is_pool => (line, MEASURING),
        _ if starts(after, &[":", "<", "=="]) => (after, ASSIGNING),
        _ if starts(after, &["++", "--"]) => (after, "write x += 1 or x -= 1"),
        _ => starting(SIGNS, after).map_or((line, STATEMENTS), |help| (after, help)),
    };
    (line.len() - text.len(), help.into())
}
