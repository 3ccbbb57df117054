//! The counts that a seed gives. They change only with the game's `VERSION`.

use super::tests::EXAMPLES;
use crate::testing::assert_pinned;

#[test]
fn the_examples() {
    let fingerprints = [
        "5ac7d9bc47173d95",
        "05f2f51a4f63d98a",
        "679e6d35156dfb14",
        "96f9d79618dab47c",
        "fe60d03312c92dce",
        "4d4f338668718ac7",
        "386b4b48d3460aa7",
        "5bf72ee7611b6d4f",
        "d4ae816893238b76",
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
        "5ed1f9522dd7a9f4",
    );
}
