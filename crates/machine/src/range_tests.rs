//! The range analysis, against what trials of random programs give.

use oddsworks_language::ir::Expr;
use oddsworks_language::ranges::Ranges;
use oddsworks_language::testing::{cases, compile, programs};
use proptest::prelude::*;

use crate::scalar::{Interpreter, Plain, Watcher};

struct Checker<'a> {
    ranges: Ranges,
    text: &'a str,
}

impl Watcher for Checker<'_> {
    fn gave(&mut self, expr: &Expr, number: i64) -> i64 {
        let bounds = self.ranges.exprs[expr.id].map(|known| known.values);
        let holds = bounds.is_some_and(|bounds| bounds.holds(number.into()));
        assert!(holds, "{number} at byte {} is outside {bounds:?}\n{}", expr.at.byte, self.text);
        number
    }
}

fn check(text: &str) -> Ranges {
    let program = compile(text).unwrap();
    let mut interpreter =
        Interpreter::watched(&program, Checker { ranges: Ranges::of(&program), text });
    let mut draws = Plain::new(1);
    interpreter.max_steps = 100_000;
    (0..200).for_each(|_| drop(interpreter.play(&mut draws)));
    interpreter.watcher.ranges
}

#[test]
fn tests_on_the_way_bound_a_value() {
    for (text, min, max) in [
        ("x = 1; while x <= 100 and d2 == 1 { x *= 2 }", 1, 200),
        ("x = 1; while 1 { x *= 2; if x > 100 or d2 == 1 { break } }", 2, 200),
        ("x = 0; while d6 < 6 { if x < 10 { x += 3 } }", 0, 12),
        ("x = 0; while d6 < 6 { x += 1; if x >= 4 { x = 0 } }", 0, 3),
        ("x = 0; while abs(x) < 5 { x += d3 - 2 }", -5, 5),
        ("x = 0; for i in 1..20 { x += d6 }", 20, 120),
        ("x = d6!; require 2 * x <= 20", 1, 10),
        ("xs = []; while len(xs) < 7 and d2 == 1 { xs = [xs, 1] }; x = len(xs)", 0, 7),
        ("n = d3; x = (n)d(2 * n)kh1", 0, 18),
    ] {
        let bounds = check(&format!("{text}; output x = x")).measures[0].values;
        assert_eq!([bounds.min, bounds.max], [min, max], "{text}");
    }
}

#[test]
fn doubles_and_draws_lie_within_their_bounds() {
    let draws = [
        "uniform(-2, 3)",
        "normal(-1, 2)",
        "exponential(2)",
        "(poisson(3) - 1)",
        "binomial(d9, 0.5)",
    ];
    let forms = [
        "a * b - a / b",
        "a ^ 2 + b % a + round(a * 1.5)",
        "abs(a) ^ (b / 3.0) + sqrt(a) ^ 3",
        "(a * sqrt(1)) ^ (d5 - 3)",
        "exp(a) - log(b)",
        "sum(d4 of (a / 7.1 + normal(b, abs(a))))",
        "poisson(abs(a * b)) + uniform(min(a, b), max(a, b))",
    ];
    for ((a, b), form) in
        draws.iter().flat_map(|a| draws.map(|b| (a, b))).flat_map(|it| forms.map(|form| (it, form)))
    {
        check(&format!("a = {a}; b = {b}; output x = {form}"));
    }
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn every_number_lies_within_its_bounds(text in programs::program(5)) {
        prop_assume!(compile(&text).is_ok());
        check(&text);
    }
}
