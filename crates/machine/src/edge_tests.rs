//! The machine against its twin at the edges of each width of lane, and for each form of list and of draw.

use oddsworks_core::simd::CpuPath;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::scalar::{Interpreter, Plain};
use crate::tests::{assert_matches_twin, assert_one_stream, block, compile, machine};

const LENGTHS: [usize; 13] = [1, 2, 3, 7, 8, 9, 14, 15, 57, 127, 128, 129, 300];

/// In these, `K` stands for a number near an edge.
const CHANGES: [&str; 43] = [
    "x += K",
    "x -= n",
    "y += 1",
    "y = K - y",
    "x = (x + K) - K + 1",
    "y = (x * n + y) % K",
    "x = (y - K) // (n + 1)",
    "y = (y + n) ^ 2 // K % 1000",
    "x = [K, n, -K, 5][n % 4 + 1]",
    "y = [3, K, 0, -1, 9][x % 5 + 1] + (x + K >= n)",
    "x = max(abs(y), n) - min(x, K)",
    "xs[x % len(xs) + 1] = K - n",
    "xs[y % len(xs) + 1] += n",
    "xs[1] = xs[len(xs)]",
    "x = xs[(n * 37 + y) % len(xs) + 1]",
    "xs = [xs, x]",
    "xs = [xs, ys[1..n % len(ys) + 1]]",
    "xs = [y, xs[2..len(xs)]]",
    "y = xs[1]; xs = [xs[2..len(xs)], y + 1]",
    "xs = sort(xs) - n",
    "xs = (xs + K) % 131",
    "ys = sort([n * i % 7 for i in 1..n % 6 + 1])",
    "ys = [filter(ys, ys != n % 7), (2 - n % 2) of 4]",
    "ys = [filter(xs, xs % 3 == n % 3), 1]",
    "ys = [without(ys, xs[1..1]), K]",
    "xs = [without(without(xs, ys), n), y % 600 // 100]",
    "x = count(filter(xs + K, xs > n) > K + 30) + max(if n > 6 then filter(xs, xs >= xs[1]) else ys)",
    "ys = if x > y then ys else sort(xs)",
    "ys = sets(xs % 5)",
    "x = count(ys > n % 5) + 2 * count(3 >= ys) - count(xs != 4)",
    "y = max(sets(ys)) + len(sets(xs))",
    "y = sum(xs[ys % len(xs) + 1])",
    "x = sum(filter(ys, ys * 2 > 5)) + min(xs)",
    "ts[(n * 11 + x) % len(ts) + 1] = 1",
    "ts[y % len(ts) + 1] = x % 2",
    "y += ts[(x + n) % len(ts) + 1]",
    "j = (y + n) % len(ts) + 1; if not ts[j] { ts[j] = 1; y += 1 }",
    "j = x % len(ts) + 1; if ts[j] { y += count(ts) } else { x += ts[n % len(ts) + 1]; ts[j] = 1 }",
    "j = x % len(xs) + 1; y = xs[j]; if y > 20 { x = sum(xs) }; xs[j] += 1",
    "ts = not ts",
    "ts = [ts, n > 6]",
    "x = count(ts)",
    "require (x + n) % 11 != 0",
];

/// In these, `B` stands for some changes, and `I` for a name of their own.
const BLOCKS: [&str; 6] = [
    "if n % 3 == 0 { B }",
    "if x > y { B } else { B }",
    "if n > 12 + x % 2 { B }",
    "for I in 1..n % 4 { B }",
    "for I in 1..70 { if I % 30 == n { B } }",
    "I = n; while I > 2 { I = I // 2; B }",
];

fn edge() -> impl Strategy<Value = i64> {
    (select(&[3u32, 7, 7, 8, 15, 16, 31, 32][..]), -2..=2i64)
        .prop_map(|(bits, off)| (1 << bits) + off)
}

fn statement() -> impl Strategy<Value = String> {
    let change =
        (select(&CHANGES[..]), edge()).prop_map(|(it, edge)| it.replace('K', &edge.to_string()));
    change.prop_recursive(2, 8, 3, |inner| {
        (select(&BLOCKS[..]), vec(vec(inner, 1..4), 2), any::<u32>()).prop_map(
            |(block, bodies, name)| {
                let block = block.replace('I', &format!("i{name}"));
                bodies.iter().fold(block, |block, body| block.replacen('B', &body.join("\n"), 1))
            },
        )
    })
}

proptest! {
    #![proptest_config(oddsworks_language::testing::cases(250))]

    #[test]
    fn values_and_lists_at_the_edges_match_the_twin(
        lengths in vec(select(&LENGTHS[..]), 2),
        start in edge(),
        statements in vec(statement(), 1..6),
    ) {
        let text = format!(
            "n = d12; output n = n; x = n; y = {start} - n
            xs = (1..{}) * n % 100; ys = [n, 3, 3]; ts = {} of 0
            {}
            output x = x; output y = y; output ts = sum(ts * (1..len(ts)))
            output xs = sum(xs % 997 * (1..len(xs))); output ys = sum(ys % 997 * (1..len(ys)))",
            lengths[0], lengths[1], statements.join("\n"),
        );
        assert_matches_twin(&text, &[12], 700);
    }
}

const DRAWS: [&str; 13] = [
    // A deck that is dealt a card at a time, to trials that are at different depths.
    "deck = shuffle(1..30); i = 1; while deck[i] > 3 { i += 1 }; output i = i; output next = deck[i + 1] * deck[1]",
    "deck = shuffle(1..400); i = d400; output a = deck[i] == i; output b = deck[400] * deck[1]; output c = deck[i] > deck[401 - i]",
    "cards = [9 of 1, 11 of 0]; n = 0; while true { deck = shuffle(cards); n += 1; if sum(deck[1..3]) == 2 { break } }
     output n = n; output next = deck[4] + deck[n % 20 + 1]",
    "deck = shuffle(1..d9 + 1); n = 0; while deck[1] != 1 { deck = shuffle(1..len(deck) + 1); n += deck[2]; require n < 60 }
     output n = n; output last = deck[len(deck)]",
    "n = 0; best = 0; for card in shuffle(1..200 + d9) { if card > best { best = card; n += 1 } }; output n = n",
    "xs = shuffle(1..200); output fixed = count(xs == (1..200)); output hand = draw(d5, xs)[1]",
    // Chances by table, as fractions, and by neither.
    "a = d3000; b = d3000; output p = chance(a, a + b) * a; output q = chance(b / 3000); output r = chance(a, a)",
    "n = d40; output p = chance(0.97 ^ n) * n; output q = chance(0.99 ^ (n * d40))",
    "n = d100000; output p = chance(n / 100000 * 0.5 + 1 / 3)",
    // Draws that few trials make.
    "x = 0; y = 0; if d100 == 1 { x = chance(0.3) + 2 * chance(d5, 5); y = 6d6!!kh3 }; output x = x; output y = y",
    "output narrow = d(d1000); output wide = d(d1000000); output kept = (d5)d(d4 + 4)kl2",
    "n = d6; output kinds = (n + 1)d(n + 3)!!kh2; output many = (d300)d6!; output hits = (n)d10cs>=7",
    "n = d200 - 1; output heads = count(n of chance(0.25)); output top = max([n of d1000, 0]); output all = sum(n of [d2, 1])",
];

#[test]
fn each_form_of_draw_has_the_law_of_the_twins() {
    const TRIALS: usize = 40_000;
    for text in DRAWS {
        let program = compile(text);
        let machine = machine(&program).unwrap();
        let ours = block(&machine, CpuPath::best(), TRIALS as u64).unwrap();
        let (mut twin, mut draws) = (Interpreter::new(&program), Plain::new(3));
        let play = || twin.play(&mut draws).unwrap().then(|| twin.measures.clone());
        let theirs = Vec::from_iter(std::iter::repeat_with(play).flatten().take(TRIALS));
        for measure in 0..program.measures.len() {
            let [(a, of_a), (b, of_b)] = [&ours, &theirs].map(|trials| {
                let moment = |power| {
                    trials.iter().map(|it| (it[measure] as f64).powi(power)).sum::<f64>()
                        / TRIALS as f64
                };
                (moment(1), (moment(2) - moment(1).powi(2)) / TRIALS as f64)
            });
            assert!(
                (a - b).abs() <= 4.0 * (of_a + of_b).sqrt(),
                "{a} for {b}, in {measure} of\n{text}"
            );
        }
        assert_one_stream(&machine);
    }
}
