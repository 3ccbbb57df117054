//! The counts that a seed gives in each kernel. To change them, raise the game's `VERSION`.

use crate::testing::assert_pinned;

#[track_caller]
fn pin(keys: &str, trials: u64, fingerprint: &str) {
    assert_pinned("ladder", keys, trials, fingerprint);
}

#[test]
fn sliced_rungs() {
    pin("lines = 2; rungs = 9", 125_003, "7daf505f6f021ef4");
    pin("lines = 4; rungs = 0", 25_003, "b25b67f3b686f5ff");
    pin("lines = 3; rungs = 8", 125_003, "14d6358a9e15d092");
    pin("lines = 5; rungs = 10", 25_003, "12118f04a7685750");
    pin("lines = 8; rungs = 100", 25_003, "782b33e719daa9d7");
    pin("lines = 12; rungs = 50", 25_003, "4f75971e19eafa65");
    pin("lines = 20; rungs = 99", 25_003, "06c37bba00880b49");
    pin("lines = 40; rungs = 99", 12_503, "cb300671402b9424");
    pin("lines = 65; rungs = 1000", 1_503, "9a9fcbcb60e7ae98");
    pin("lines = 100; rungs = 1000", 1_503, "025398670630790e");
}

#[test]
fn sliced_rows() {
    pin("lines = 12; rows = 10; density = 0.3", 25_003, "74fed139fe43f008");
    pin("lines = 5; rows = 9; density = 1e-4", 25_003, "881a2a4ea0b071a6");
    pin("lines = 6; rows = 3; density = 1", 25_003, "0eb03a7a513f09a7");
    pin("lines = 9; rows = 7; density = 'uniform'", 25_003, "344ad662cf7dbdec");
    pin("lines = 256; rows = 3; density = 0.4", 1_503, "a970abb351be5219");
}

#[test]
fn swaps() {
    pin("lines = 66; rungs = 40", 12_503, "e47d63372e935dde");
    pin("lines = 100; rungs = 99", 1_503, "6055a1df54d2a002");
    pin("lines = 256; rungs = 700", 1_503, "e48f58fcf0be0023");
}

#[test]
fn whole_ladders() {
    let all = "metrics = ['end', 'home', 'home_exactly', 'home_at_least', 'outcome']";
    pin(&format!("lines = 4; rungs = 6; {all}"), 25_003, "0b856ee63efd71a0");
    pin(&format!("lines = 7; rows = 5; density = 0.3; {all}"), 25_003, "31e41c21568dc7b2");
    pin("lines = 40; rungs = 99; metrics = ['home', 'home_exactly']", 12_503, "25c33d8271aa12dc");
    pin("lines = 100; rungs = 99; metrics = ['home', 'home_exactly']", 1_503, "d4bf00c420b78b42");
}
