//! Random programs, for the property tests. They use every statement and function, and some have faults.

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The sides of the dice that set `a`, `b` and `c` at the top of each program.
pub const INPUTS: [i64; 3] = [4, 3, 2];

/// In a template, `N` is a number, `L` a list, `V` the name of a number and `X` that of a list.
/// `R` is an exact real, `D` a double that needs no rounding, `T` a label, `S` a block, `K` a small constant, `B` one at the edge of a
/// lane's width, and `I` a loop's own name. `J` may jump out of a loop, and `F` is a call that runs statements.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N * K)",
    "(N % 50 * N)",
    "(N % 100 * B)",
    "(N + B)",
    "(N // (abs(N) + 1))",
    "(N // -3)",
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
    "F",
    "F",
    "(N in L)",
    "(N not in N % 3..4)",
    "((N % 5) ^ (N % 3))",
    "clamp(N, -2, K + 2)",
    "m[N % 2 + 1][N % 3 + 1]",
    "sum(m * (N % 9))",
    "sum([I % 7 + N for I in L])",
    "count([I > N for I in L if I != N])",
    "floor(R)",
    "ceil(R)",
    "round(R)",
    "round(R / (N % 3 + 1))",
    "(R // 0.75)",
    "(R < R)",
    "floor(D * 4)",
    "round(D)",
    "(ceil(D) + (not D))",
    "(D >= D)",
    "(D < N % 5 / 2.0)",
    "count(ds > D)",
    "(R == R)",
    "(T == T)",
    "(T in ts)",
    "count(ts != T)",
];
const RISKY_NUMBERS: &[&str] = &[
    "X[N]",
    "(N // N)",
    "max(L)",
    "(N * B * B)",
    "count(sort(L) == sort(L))",
    "m[N][N]",
    "clamp(N, N, 3)",
    "floor(R / (N % 3))",
];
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
    "chance(0.5 ^ (N % 3))",
    "chance(if N then 1/3 else p[N % 3 + 1])",
    "chance(abs(N % 8 / 4 - 1))",
    "chance(clamp(R, 0, 1))",
    "chance(D % 2 / 2)",
];
const REALS: &[&str] = &[
    "(R + R)",
    "(R - N % 50)",
    "(R * (N % 5))",
    "(N % 9 / 4.0)",
    "(real(N % 9) * (2/3))",
    "(R % 1.5)",
    "(if N then R else R)",
    "max(R, real(N % 9))",
    "abs(R)",
    "clamp(R, -1.0, 2.5)",
    "p[N % 3 + 1]",
    "sum(p * [N % 3, 1, 2])",
    "sort([R, R, 1.0])[2]",
    "0.5 ^ 2",
    "half(R)",
];
const RANDOM_REALS: &[&str] = &["d{0.5:2,1.25}", "(d2 * 0.1)"];
const DOUBLES: &[&str] = &[
    "(D + D)",
    "(N % 9 - D)",
    "(D * (N % 5))",
    "(D / -2.0)",
    "(D % 1.5)",
    "(floor(D) % 5 * sqrt(1)) ^ 2",
    "(if N then D else 0.25)",
    "max(D, ds)",
    "abs(D)",
    "clamp(D, -1, 2.5)",
    "ds[N % 2 + 1]",
    "sum(ds * [N % 3, 0.5])",
    "sum(filter(ds, ds > D))",
    "sum((N % 3) of D)",
    "sort([D, ds, 1])[2]",
];
const RANDOM_DOUBLES: &[&str] =
    &["sqrt(d{0,1,4})", "shuffle(ds)[1]", "draw(1, ds)[1]", "(2 of (d2 - D))[1]"];
const LABELS: &[&str] = &["(if N then T else T)", "ts[N % 2 + 1]", "sort([T, T])[1]", "judge(N)"];
const RANDOM_LABELS: &[&str] =
    &["d{\"hit\":2,\"miss\"}", "(2 of d{\"hit\",\"crit\"})[2]", "draw(1, ts)[1]"];
const LISTS: &[&str] = &[
    "[N, N]",
    "[L, N]",
    "[N, L]",
    "[L, N, L]",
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
    "(m[N % 2 + 1] + 0)",
    "sort([I * 2 + N for I in L])",
    "([I + V for I in X if I % 2] + 0)",
    "([I - Iy for I in 1..2 for Iy in ys] + 0)",
    "((xs > 1 and xs < N) or not xs)",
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
    "V = (N + a) / -3 + 0",
    "r = R",
    "w += N % 5 * 0.25",
    "u = floor(D * 4) % 64 / sqrt(16)",
    "ds[N % 2 + 1] = floor(D * 2) % 8 * 0.5 - 1",
    "t = T",
    "ts[N % 2 + 1] = T",
    "m[N % 2 + 1][N % 3 + 1] += N % 9",
    "m[N % 2 + 1] = [N, K, V]",
    "m = [[(I * Iy + N) % 7 for Iy in 1..3] for I in 1..2]",
    "for I in m { V += I[2] % 9; J }",
    "for I in 1..N % 5 { J; S; J; V += 1 }",
    "I = N % 6; while I > 0 { I -= 1; if N { J; S } else { S }; S }",
    "I = 0; while true { I += 1; Iy = N; if I > 2 or Iy % 2 { break }; J }; V = Iy",
    "I = 0; while I < 3 and F > K { I += 1; J; S }",
    "I = R; r = I + I",
    "bump(N)",
];
const JUMPS: &[&str] = &[
    "if N > K { break }",
    "if N { continue }",
    "if N == 1 { S; break } else if N > 1 { continue }",
];
/// The bodies of `act(n)`.
const BODIES: &[&str] = &[
    "S; return n + N",
    "if n > K { return N }; S; return n",
    "for I in L { if I > n { return I }; S }; n += 1; return n",
    "I = 0; while I < 3 { I += 1; for Iy in 1..I { if N == n { return Iy }; J } }; S; return -n",
    "if N { S; if N > 1 { return 7 } }; own = n * 2; S; return own",
];
const PRELUDE: &str = "param p = [0.25, 1.0, 0.001]
xs = [a, b]; ys = 1..c; m = [[a, 1, 2], [3, b, c]]; r = a / 2.0; w = 0; t = \"hit\"; ts = [t, \"miss\"]
u = sqrt(b * b); ds = [u, -0.5]
def twice(n) = n + n
def flip(n) = n + d2
def half(x) = floor(x * 4) / 8.0
def judge(n) { if n > 2 { return \"crit\" }; return t }
def bump(n) { if n < 0 { return }; c += n % 3 }
";
const MEASURES: &str = "output n = N % 1000
output v = V % 1000
output l = sum(X % 9)
event e = N > V
output real = R % 100 + w
output double = floor(D * 8)
output label = T
event row = m[2] > 1
";
const RANDOM_STATEMENTS: &[&str] = &["I = 0; while I < 3 { I += d2; S }", "require d3 > 1 or N"];
/// They set `xs` and `ys` to lists that are drawn.
const POOLS: &[&str] = &[
    "xs = 3 of d3; ys = 2 of d4",
    "xs = 4 of d{0:2,1,5}; ys = 2 of (d2 + 1)",
    "xs = sort([2 of d2, 2 of d4]); ys = [d3, d2]",
    "xs = sort([d2, d3, 2, d2]); ys = sets([d2 + b, d2 + c, d2 + b, d2 * xs[1]])",
    "xs = (d3 - 1) of d3; ys = (len(xs) + 1) of d2",
    "xs = 2 of d2!cap2; ys = 2 of [d2, xs[2]]",
    "xs = 3 of d3; ys = 3 of (d2 + xs[2])",
    "xs = shuffle([1, 1, 2, 3, 3]); ys = xs[1..2]",
    "xs = shuffle(1..4); ys = shuffle(xs[2..4])",
    "xs = shuffle([0, 1, 1, 2]); ys = shuffle([xs[2..4], 5])[1..2]",
    "xs = draw(3, [1, 1, 2, 3, 3, 3]); ys = 2 of d3",
    "xs = draw(2, [1, 2, 2, 4, 4]); ys = draw(2, without([1, 2, 2, 4, 4], xs))",
    "all = [1, 1, 2, 3, 3, 4]; h = draw(2, all); xs = draw(2, without(all, h))
     ys = [draw(1, without(all, [xs, h])), h[1]]",
    "all = [0, 2, 2, 3, 7]; xs = draw(d2, all); h = 2 of d2; ys = [draw(3, without(all, xs)), h[1]]",
    "xs = draw(d3, 1..4); h = draw(1, without(1..4, xs)); ys = [draw(2, without(1..4, xs)), h]",
    "all = shuffle([1, 1, 2, 3, 5]); xs = sort(all[1..2]); ys = sort([all[4..5], sum(all[[3]])])",
    "all = shuffle([d2, 2, 3, 3]); xs = sort(all[1..2]); ys = sort(all[2..3])",
    "all = shuffle([d2, 0, 5, 7]); xs = sort(all[1..2] % 4); ys = sort([all[3..4], max(all[1..2])])",
    "xs = draw(2, -1..4); ys = sets([xs, draw(2, without(-1..4, xs))] % 3)",
    "xs = draw(d3, 1..4); ys = shuffle(filter(xs, xs > 1))",
    "xs = 3 of d3; ys = draw(2, xs)",
    "xs = shuffle(1..4); xs = xs[2..4]; ys = shuffle([1, 2, 2])[[3, 1]]",
];
const POOL_STATEMENTS: &[&str] = &[
    "V = count(X >= N)",
    "V = sum(sort([xs, ys])[1..2])",
    "V = [sets(X), 0, 0][N % 2 + 1]",
    "V = sets([xs, ys])[1] + len(sets(X))",
    "V = sort([xs, ys, K])[2]",
    "V = count(xs[1..min(len(xs), len(ys))] > ys[1..min(len(xs), len(ys))])",
    "V = max(without(xs, ys), 0) - min(X, 9)",
    "V = X[N % 3 + 1]",
    "V = min(filter(X, X > 1))",
    "V = sum(6 // X)",
    "V = sum(sort(xs) - sort(ys))",
    "V = (sum(xs) > sum(ys)) + 2 * (count(X > K) == sum(X)) + 4 * (sum(X) - count(X))",
    "V = len(draw(2, X))",
    "I = 0; while I < len(X) and V < 6 { I += 1; V += [xs, ys, 1, 1, 1, 1][I] }",
    "I = 1; while xs[I] > 1 { I += 1 }; V = I",
    "while len(xs) > 1 and xs[1] > K { V += xs[1]; xs = xs[2..len(xs)] }",
    "if N > K { ys = shuffle(ys) }; V = [ys, 0][1]",
    "if N > 1 { xs = 2 of d2 } else { ys = without(ys, 2) }",
    "for I in X { V += I > d2 }",
    "require sum(X) > K",
    "I = d3; Iy = d2; Iz = d2; V = I * Iy + Iz; V += max(I, Iy, Iz)",
    "V = [I + I for I in 2 of d2][2]",
    "I = shuffle(1..4)[1..2]; Iy = filter(I, I > K) * 2; V = sum(Iy) + max(I)",
    "I = shuffle(1..3)[2..3]; Iy = I + 1; V = sum(I) + Iy[1]",
    "I = shuffle(1..3)[2..3]; V = count(I > [1, 2]) + sum(I)",
];
const EDGES: [i64; 9] =
    [100, 126, -127, 255, 32_766, -32_767, 65_536, 2_147_483_646, -3_000_000_000];

struct Writer {
    random: Xoshiro256PlusPlus,
    /// How many more draws the program may hold.
    draws: usize,
    loops: usize,
    /// Whether `act` may be called, which it may not do itself.
    may_act: bool,
}

/// A program with about this many `draws` after its inputs. It gives the inputs as its first outputs.
pub fn program(draws: usize) -> impl Strategy<Value = String> {
    any::<u64>().prop_map(move |seed| {
        let (mut writer, prelude) = Writer::after_prelude(seed, draws);
        let [a, b, c] = INPUTS;
        let rest = writer.fill(&format!("S\nS\n{MEASURES}"), 4);
        format!(
            "a = d{a}; b = d{b}; c = d{c}\noutput a = a; output b = b; output c = c\n\
             {prelude}{rest}"
        )
    })
}

/// A program that draws small pools or decks, and asks much of them.
pub fn with_pools() -> impl Strategy<Value = String> {
    any::<u64>().prop_map(|seed| {
        let (mut writer, prelude) = Writer::after_prelude(seed, 1);
        let [first, second] = [(); 2].map(|()| writer.pick(POOL_STATEMENTS));
        let pools = writer.pick(POOLS);
        let parts = [first, "S", second, MEASURES].map(|template| writer.fill(template, 3));
        let uses = "a = max(xs, 0); b = count(ys == 2); c = sum([ys, 0][1], len(xs))";
        format!("a = 1; b = 2; c = 1\n{prelude}{pools}\n{uses}\n{}", parts.join("\n"))
    })
}

impl Writer {
    fn after_prelude(seed: u64, draws: usize) -> (Self, String) {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut writer = Self { random, draws, loops: 0, may_act: false };
        let body = writer.pick(BODIES);
        let body = writer.fill(body, 3);
        writer.may_act = true;
        // Half of the programs have no doubles, so that fractions can solve them.
        let exact = if writer.one_in(2) { "def sqrt(x) = real(x)\n" } else { "" };
        (writer, format!("{exact}{PRELUDE}def act(n) {{ {body} }}\n"))
    }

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
                'L' if is_leaf => {
                    self.pick(&["xs", "ys", "xs", "(1..0)", "sort([3, 1, 3])"]).into()
                }
                'L' => self.one_of(LISTS, RANDOM_LISTS, depth.min(2)),
                'S' if depth < 2 => self.one_of(&STATEMENTS[..4], &STATEMENTS[..4], 2),
                'S' if self.one_in(4) => self.fill("S; S", depth - 1),
                'S' => self.one_of(STATEMENTS, RANDOM_STATEMENTS, depth),
                'R' if is_leaf => self.pick(&["r", "r", "0.5", "(1/3)", "real(b % 9)"]).into(),
                'R' => self.one_of(REALS, RANDOM_REALS, depth.min(2)),
                'D' if is_leaf => self.pick(&["u", "u", "sqrt(0.25)", "ds[2]"]).into(),
                'D' => self.one_of(DOUBLES, RANDOM_DOUBLES, depth.min(2)),
                'T' if is_leaf => self.pick(&["t", "\"miss\"", "\"crit\""]).into(),
                'T' => self.one_of(LABELS, RANDOM_LABELS, depth.min(2)),
                'J' => self.one_of(JUMPS, JUMPS, depth.clamp(1, 2)),
                'F' if self.may_act => self.fill("act(N)", depth.min(1)),
                'F' => self.fill("N", 0),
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
