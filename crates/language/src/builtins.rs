//! The functions of the language, a record each. A program's own function takes the place of one
//! that has its name.

use crate::ir::{Double, Function, Law};

pub struct Builtin {
    pub name: &'static str,
    pub meaning: Meaning,
    pub takes: &'static [Takes],
    /// An example, and what it gives.
    pub help: &'static str,
    /// Calls in which `one` is 1, each with its mean, which has a point unless it is exact. The tests
    /// give them to every back end.
    pub examples: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// The IR has it.
    Ir(Function),
    Double(Double),
    Law(Law),
    Clamp,
    Real,
    Round(Rounding),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Down,
    Up,
    /// A half goes away from zero.
    Nearest,
}

/// What a function takes as one of its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Whole,
    List,
    /// A list, or a number that stands for a list of one. It may be labels.
    Entries,
    /// A number, a list or a table of numbers.
    Numbers,
    /// Any mix of those.
    Many,
    /// A number, if there is a further argument.
    Optional,
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "sum",
        meaning: Meaning::Ir(Function::Sum),
        takes: &[Takes::Many],
        help: "sum(xs, 3) adds any mix of numbers and lists",
        examples: &[("sum([one, 2], 4)", "7"), ("sum(one, 0.5, [1/4, one])", "11/4")],
    },
    Builtin {
        name: "max",
        meaning: Meaning::Ir(Function::Max),
        takes: &[Takes::Many],
        help: "max(xs, 3) is the greatest of any mix of numbers and lists",
        examples: &[("max(one, [2, 7], 3)", "7"), ("max(one, 1.5)", "3/2")],
    },
    Builtin {
        name: "min",
        meaning: Meaning::Ir(Function::Min),
        takes: &[Takes::Many],
        help: "min(xs, 3) is the least of any mix of numbers and lists",
        examples: &[("min([one, -2], 3)", "-2"), ("min([one, 0.25])", "1/4")],
    },
    Builtin {
        name: "len",
        meaning: Meaning::Ir(Function::Len),
        takes: &[Takes::List],
        help: "len(xs) is the number of entries in a list, or of rows in a table",
        examples: &[("len(one..4)", "4"), ("len([[one, 2, 3], [4, 5, 6]])", "2")],
    },
    Builtin {
        name: "count",
        meaning: Meaning::Ir(Function::Count),
        takes: &[Takes::List],
        help: "count(xs == 6) is the number of entries that are not zero",
        examples: &[("count([one, 0, -3])", "2"), ("count([[one, 2], [2, 2]] == 2)", "3")],
    },
    Builtin {
        name: "abs",
        meaning: Meaning::Ir(Function::Abs),
        takes: &[Takes::Numbers],
        help: "abs(x) is the size of a number, or of each entry",
        examples: &[("abs(one - 4)", "3"), ("sum(abs([one - 1.5, 2]))", "5/2")],
    },
    Builtin {
        name: "clamp",
        meaning: Meaning::Clamp,
        takes: &[Takes::Numbers, Takes::Numbers, Takes::Numbers],
        help: "clamp(x, low, high) is the nearest value from low to high",
        examples: &[("clamp(7, one, 4)", "4"), ("sum(clamp([-1, 2, 9], one, 2.5))", "11/2")],
    },
    Builtin {
        name: "real",
        meaning: Meaning::Real,
        takes: &[Takes::Numbers],
        help: "real(n) is the same number, but `/` does not round it",
        examples: &[("real(one) / 4", "1/4")],
    },
    Builtin {
        name: "floor",
        meaning: Meaning::Round(Rounding::Down),
        takes: &[Takes::Numbers],
        help: "floor(x) is the whole number at or below x",
        examples: &[("floor(one * -2.5)", "-3"), ("floor(7.0 / (one + 1))", "3")],
    },
    Builtin {
        name: "ceil",
        meaning: Meaning::Round(Rounding::Up),
        takes: &[Takes::Numbers],
        help: "ceil(x) is the whole number at or above x",
        examples: &[("ceil(one * -2.5)", "-2"), ("sum(ceil([one, 1.25]))", "3")],
    },
    Builtin {
        name: "round",
        meaning: Meaning::Round(Rounding::Nearest),
        takes: &[Takes::Numbers],
        help: "round(x) is the nearest whole number, and takes a half away from zero",
        examples: &[
            ("round(one * -2.5)", "-3"),
            ("round(one * 2.5)", "3"),
            ("round(-one / 3.0)", "0"),
        ],
    },
    Builtin {
        name: "sqrt",
        meaning: Meaning::Double(Double::Sqrt),
        takes: &[Takes::Numbers],
        help: "sqrt(x) is the square root of a number, or of each entry",
        examples: &[("sqrt(one + 1)", "1.41421356237310"), ("sum(sqrt([one, 0.25, 9]))", "4.5")],
    },
    Builtin {
        name: "exp",
        meaning: Meaning::Double(Double::Exp),
        takes: &[Takes::Numbers],
        help: "exp(x) is e to the power of a number, or of each entry",
        examples: &[("exp(one)", "2.71828182845905"), ("floor(exp(one * 2.5))", "12.0")],
    },
    Builtin {
        name: "log",
        meaning: Meaning::Double(Double::Log),
        takes: &[Takes::Numbers],
        help: "log(x) is the natural logarithm of a number, or of each entry",
        examples: &[("log(d2 * one)", "0.346573590279973"), ("log(100 * one) / log(10)", "2.0")],
    },
    Builtin {
        name: "sort",
        meaning: Meaning::Ir(Function::Sort),
        takes: &[Takes::List],
        help: "sort(xs) puts the highest entry first",
        examples: &[("sort([one, 5, 3])[1]", "5"), ("sort([one, 0.5, 1.5])[3]", "1/2")],
    },
    Builtin {
        name: "filter",
        meaning: Meaning::Ir(Function::Filter),
        takes: &[Takes::List, Takes::List],
        help: "filter(xs, xs > 3) keeps the entries that pass",
        examples: &[("filter([one, 5, 3], [0, 2, one])[2]", "3")],
    },
    Builtin {
        name: "sets",
        meaning: Meaning::Ir(Function::Sets),
        takes: &[Takes::List],
        help: "sets(xs) is how often each value occurs, largest first",
        examples: &[("sum(sets([one, 4, 4, 1, 4]) * [10, 1])", "32")],
    },
    Builtin {
        name: "without",
        meaning: Meaning::Ir(Function::Without),
        takes: &[Takes::List, Takes::Entries],
        help: "without(xs, ys) drops one entry for each of ys",
        examples: &[
            ("sum(without([one, 4, 4], [4, 9]) * [10, 1])", "41"),
            ("sum(without([one, 0.5], 1))", "1/2"),
        ],
    },
    Builtin {
        name: "draw",
        meaning: Meaning::Ir(Function::Draw),
        takes: &[Takes::Whole, Takes::List],
        help: "draw(5, deck) takes entries without replacement, highest first",
        examples: &[("draw(2, one..3)[1]", "8/3"), ("count(draw(one, ['a', 'b']) == 'a')", "1/2")],
    },
    Builtin {
        name: "shuffle",
        meaning: Meaning::Ir(Function::Shuffle),
        takes: &[Takes::List],
        help: "shuffle(xs) puts the entries in random order",
        examples: &[("shuffle([one, 2, 6])[1]", "3")],
    },
    Builtin {
        name: "chance",
        meaning: Meaning::Ir(Function::Chance),
        takes: &[Takes::Numbers, Takes::Optional],
        help: "chance(0.45) or chance(9, 20) is 1 or 0",
        examples: &[
            ("chance(one / 4)", "1/4"),
            ("chance(one, 3)", "1/3"),
            ("chance(0.5 ^ (one + 2))", "1/8"),
            ("chance(0.25 ^ (one / 2))", "0.5"),
        ],
    },
    Builtin {
        name: "binomial",
        meaning: Meaning::Law(Law::Binomial),
        takes: &[Takes::Whole, Takes::Numbers],
        help: "binomial(20, 0.3) is the number of successes in so many trials with that chance",
        examples: &[
            ("binomial(3 * one, one / 7)", "3/7"),
            ("binomial(4, 0.9 * one) >= 4", "6561/10000"),
        ],
    },
    Builtin {
        name: "poisson",
        meaning: Meaning::Law(Law::Poisson),
        takes: &[Takes::Numbers],
        help: "poisson(1.4) is a count of independent events, with that mean",
        examples: &[("poisson(1.4 * one)", "1.4"), ("poisson(one) == 0", "0.367879441171442")],
    },
    Builtin {
        name: "uniform",
        meaning: Meaning::Law(Law::Uniform),
        takes: &[Takes::Numbers, Takes::Numbers],
        help: "uniform(low, high) is any real number between those, with all equally likely",
        examples: &[("uniform(one, 4)", "2.5"), ("uniform(-one, one) ^ 2", "0.333333333333333")],
    },
    Builtin {
        name: "normal",
        meaning: Meaning::Law(Law::Normal),
        takes: &[Takes::Numbers, Takes::Numbers],
        help: "normal(mean, sd) is a real number from the bell curve with that standard deviation",
        examples: &[("normal(one, 2) ^ 2", "5.0"), ("normal(0, one) > 1", "0.158655253931457")],
    },
    Builtin {
        name: "exponential",
        meaning: Meaning::Law(Law::Exponential),
        takes: &[Takes::Numbers],
        help: "exponential(mean) is a waiting time with that mean",
        examples: &[("exponential(3 * one)", "3.0"), ("exponential(one) > 1", "0.367879441171442")],
    },
];
