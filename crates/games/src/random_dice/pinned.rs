//! The counts that a seed gives in each released kernel. These values never change.

use crate::testing::assert_pinned;

#[track_caller]
fn pin(keys: &str, trials: u64, fingerprint: &str) {
    assert_pinned("random_dice", keys, trials, fingerprint);
}

#[test]
fn uniform() {
    pin("model = 'uniform'; sides = 4", 25_003, "1c0aa4cddb80f8f0");
    pin("model = 'uniform'; sides = 30; size = 8", 2_503, "9c61186ba7221d25");
    pin("model = 'uniform'; sides = 300; size = 8", 1_503, "a468cfea8077ae44");
}

#[test]
fn balanced() {
    pin("sides = 6", 25_003, "094a33a5b80b0290");
    pin("sides = 50", 2_503, "c043e67aa8c234ee");
    pin("sides = 101; size = 4", 1_503, "53b5f0d2d9c7ba67");
    pin("sides = 1000", 1_003, "1dbd462888da06aa");
}

#[test]
fn proper() {
    pin("model = 'proper'; sides = 6", 12_503, "4bb766fcde7e50ec");
    pin("model = 'proper'; sides = 33; size = 4", 2_503, "891ac072eb3a73ed");
    pin("model = 'proper'; sides = 200", 1_503, "cd7138598dfa38b9");
}
