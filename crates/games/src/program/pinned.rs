//! The counts that a seed gives. They change only with the game's `VERSION`.

use super::tests::EXAMPLES;
use crate::testing::assert_pinned;

#[test]
fn the_examples() {
    let fingerprints = [
        "190aa9cbdb398ebe",
        "935294f016440452",
        "dbc4013395292718",
        "d6936ae4d82b721f",
        "fca807a7be94626c",
        "3895026ae08bc635",
        "6081d1ae052ed2f3",
        "7b4b7662524b91f3",
        "292772cccdf6c9d7",
    ];
    for ((text, _), fingerprint) in EXAMPLES.iter().zip(fingerprints) {
        assert_pinned("program", &format!("program = '''\n{text}'''"), 125_003, fingerprint);
    }
}

#[test]
fn a_rare_event() {
    assert_pinned(
        "program",
        "program = 'event high = 10d6 >= 54'; rare = true",
        12_503,
        "def615e0dc9a0f59",
    );
}
