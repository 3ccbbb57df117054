//! The counts that a seed gives in each released kernel. These values never change.

use crate::testing::assert_pinned;

#[track_caller]
fn pin(keys: &str, trials: u64, fingerprint: &str) {
    assert_pinned("ladder", keys, trials, fingerprint);
}

#[test]
fn sliced_rungs() {
    pin("lines = 2; rungs = 9", 125_003, "2fd4d67fef1f1381");
    pin("lines = 4; rungs = 0", 25_003, "321c523dedeed4e7");
    pin("lines = 3; rungs = 8", 125_003, "dddd2d0d56e4087d");
    pin("lines = 5; rungs = 10", 25_003, "ca7ee2dd642f88cf");
    pin("lines = 8; rungs = 100", 25_003, "8f44248ceafaf2f6");
    pin("lines = 12; rungs = 50", 25_003, "47ed7a5701868334");
    pin("lines = 20; rungs = 99", 25_003, "7826dfae8604dc65");
    pin("lines = 40; rungs = 99", 12_503, "bfa707d863a4469d");
    pin("lines = 65; rungs = 1000", 1_503, "50656b9ba49d00a7");
}

#[test]
fn sliced_rows() {
    pin("lines = 12; rows = 10; density = 0.3", 25_003, "ac73abfbcaa6ab6e");
    pin("lines = 5; rows = 9; density = 1e-4", 25_003, "b641de6ce61e5e81");
    pin("lines = 6; rows = 3; density = 1", 25_003, "4650679d44f2b5fc");
    pin("lines = 9; rows = 7; density = 'uniform'", 25_003, "970ef044f06b8e30");
    pin("lines = 256; rows = 3; density = 0.4", 1_503, "7a03ead3f9d3f7ca");
}

#[test]
fn swaps() {
    pin("lines = 66; rungs = 40", 12_503, "42b7807757cf1f78");
    pin("lines = 100; rungs = 99", 1_503, "49d6e524d370e1a8");
    pin("lines = 256; rungs = 700", 1_503, "e0b539aab52b4f6e");
}

#[test]
fn whole_ladders() {
    let all = "metrics = ['end', 'home', 'home_exactly', 'home_at_least', 'outcome']";
    pin(&format!("lines = 4; rungs = 6; {all}"), 25_003, "9da858f197b172a6");
    pin(&format!("lines = 7; rows = 5; density = 0.3; {all}"), 25_003, "6afd2a76240237fd");
    pin("lines = 40; rungs = 99; metrics = ['home', 'home_exactly']", 12_503, "a9832a925b653642");
    pin("lines = 100; rungs = 99; metrics = ['home', 'home_exactly']", 1_503, "70762939826122cc");
}
