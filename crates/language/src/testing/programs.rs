//! Random programs, for the property tests. They use every statement and function, and some have faults.

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The sides of the dice that set `a`, `b` and `c` at the top of each program.
pub const INPUTS: [i64; 3] = [4, 3, 2];

/// In a template, `N` is a number, `L` a list, `V` the name of a number and `X` that of a list.
/// `S` is a block, `K` a small constant, `B` one at the edge of a lane's width, and `I` a loop's own name.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N * K)",
    "(N % 50 * N)",
    "(N % 100 * B)",
    "(N + B)",
    "(N / (abs(N) + 1))",
    "(N / -3)",
    "(N % 7)",
    "(N % (-1 - abs(N)))",
    "(N < N)",
    "(N >= N)",
    "(N == N)",
    "(N != N)",
    "(N and N)",
    "(N or N)",
    "(not N)",
    "(-(N))",
    "(if N > K then N else N)",
    "abs(N)",
    "min(N, N)",
    "max(L, N)",
    "min(N, L)",
    "sum(L)",
    "len(L)",
    "count(L)",
    "[L, N][1]",
    "[N, L, N][N % 2 + 1]",
    "(if len(X) > 9 then X[9] else N)",
    "(V != 0 and N % 5 > 0)",
    "twice(N)",
];
const RISKY_NUMBERS: &[&str] = &["X[N]", "(N / N)", "max(L)", "(N * B * B)", "count(L == L)"];
const RANDOM_NUMBERS: &[&str] = &[
    "d2",
    "d3",
    "2d2kh1",
    "d{0:2,5}",
    "d2!cap1",
    "d3ro1",
    "(N % 3)d2",
    "d(N % 3 + 1)",
    "(N % 2 + 1)d2kl1",
    "(N % 3)d3cs>=(N % 3 + 1)",
    "chance(0.3)",
    "chance(p[N % 3 + 1])",
    "chance(N % 3, 3)",
    "chance((N % 2 + N % 3) / 4)",
    "flip(N)",
];
const LISTS: &[&str] = &[
    "[N, N]",
    "[L, N]",
    "[N, L]",
    "[L, L]",
    "(N % 3 .. N % 5)",
    "(L + N)",
    "(K - L)",
    "(L > N)",
    "(xs * 2 - xs)",
    "sort(L)",
    "filter(xs, xs > N)",
    "filter(ys, ys % 2)",
    "sets(L)",
    "abs(L)",
    "without(L, L)",
    "without(L, N)",
    "xs[2..len(xs)]",
    "((N % 3) of N)",
    "(if N then L else L)",
];
const RANDOM_LISTS: &[&str] = &[
    "(2 of d3)",
    "((N % 3) of (d2 + V))",
    "(2 of [d2, V])",
    "shuffle([N, K, V])",
    "draw(N % 3, [X, 1, 1])",
];
const STATEMENTS: &[&str] = &[
    "V = N",
    "V += N",
    "V -= N",
    "V += 1",
    "X = L",
    "X = [N, X]; xs = [xs, 0]; xs[N % len(xs) + 1] = N",
    "if N > K { S }",
    "if N { S } else { S }",
    "if N == 1 { S } else if N > 0 { S } else { S }",
    "for I in L { V += I % 9; S }",
    "for I in 1..N % 4 { S }",
    "I = N % 6; while I > 0 { S; I -= 1 }",
    "I = N; V = I + N",
    "if N > 2 { require N != 1 }",
];
const RANDOM_STATEMENTS: &[&str] = &["I = 0; while I < 3 { I += d2; S }", "require d3 > 1 or N"];
const EDGES: [i64; 9] =
    [100, 126, -127, 255, 32_766, -32_767, 65_536, 2_147_483_646, -3_000_000_000];

struct Writer {
    random: Xoshiro256PlusPlus,
    /// How many more draws the program may hold.
    draws: usize,
    loops: usize,
}

/// A program with about this many `draws` after its inputs. It gives the inputs as its first outputs.
pub fn program(draws: usize) -> impl Strategy<Value = String> {
    any::<u64>().prop_map(move |seed| {
        let mut writer = Writer { random: Xoshiro256PlusPlus::seed_from_u64(seed), draws, loops: 0 };
        let [a, b, c] = INPUTS;
        format!(
            "param p = [0.25, 1, 0.001]\ndef twice(n) = n + n\ndef flip(n) = n + d2\n\
             a = d{a}; b = d{b}; c = d{c}\noutput a = a; output b = b; output c = c\n\
             xs = [a, b]; ys = 1..c\n{}",
            writer.fill("S\nS\noutput n = N % 1000\noutput v = V % 1000\noutput l = sum(X % 9)\nevent e = N > V\n", 4)
        )
    })
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.next_u32() as usize % choices.len()]
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.next_u32().is_multiple_of(odds)
    }

    fn one_of(&mut self, plain: &[&str], random: &[&str], depth: usize) -> String {
        let draws = self.draws > 0 && self.one_in(5);
        self.draws -= usize::from(draws);
        let template = self.pick(if draws { random } else { plain });
        self.fill(template, depth - 1)
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        self.loops += usize::from(template.contains('I'));
        let own = format!("i{}", self.loops);
        let part = |letter| {
            let is_leaf = depth == 0 || depth < 4 && self.one_in(3);
            match letter {
                'N' if is_leaf => self.pick(&["a", "b", "c", "a", "b", "0", "2"]).into(),
                'N' if self.one_in(60) => self.one_of(RISKY_NUMBERS, RANDOM_NUMBERS, depth),
                'N' => self.one_of(NUMBERS, RANDOM_NUMBERS, depth.min(2)),
                'L' if is_leaf => self.pick(&["xs", "ys", "xs", "[]", "[3, 1, 3]"]).into(),
                'L' => self.one_of(LISTS, RANDOM_LISTS, depth.min(2)),
                'S' if depth < 2 => self.one_of(&STATEMENTS[..4], &STATEMENTS[..4], 2),
                'S' if self.one_in(4) => self.fill("S; S", depth - 1),
                'S' => self.one_of(STATEMENTS, RANDOM_STATEMENTS, depth),
                'V' => self.pick(&["a", "b", "c"]).into(),
                'X' => self.pick(&["xs", "ys"]).into(),
                'K' => self.pick(&[-2, 0, 1, 2, 3]).to_string(),
                'B' => self.pick(&EDGES).to_string(),
                'I' => own.clone(),
                other => other.into(),
            }
        };
        template.chars().map::<String, _>(part).collect()
    }
}
