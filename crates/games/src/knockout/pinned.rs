//! The counts that a seed gives in each released kernel. These values never change.

use crate::testing::assert_pinned;

const ALL: &str = "metrics = ['win', 'place', 'duels', 'shots']";

fn skills(size: u32, step: u32) -> Vec<f64> {
    (0..size).map(|player| f64::from(5 + player * step % 90) / 100.0).collect()
}

#[track_caller]
fn pin(keys: &str, trials: u64, fingerprint: &str) {
    assert_pinned("knockout", keys, trials, fingerprint);
}

#[test]
fn short_lines() {
    pin(&format!("players = [0.001, 0.002]; {ALL}"), 210_003, "777c61daf6db5228");
    pin("players = [0.3, 0.5]", 125_003, "d0b1c5dc263059af");
    pin(&format!("players = [0.1, 0.2, 0.3, 0.4]; {ALL}"), 25_003, "e5b7ce8a21b8807b");
    pin("players = [0.3, 1, 0]; metrics = 'place'", 25_003, "44fcfc3bbbb2fb5e");
    pin("players = [0.3, 0.6, 0.5]; metrics = 'duels'", 25_003, "79364b63529f8102");
    pin("players = [1e-9, 2e-9, 0.003]; metrics = 'shots'", 125_003, "101e6201227e6ba0");
    pin(&format!("players = {:?}; {ALL}", skills(7, 37)), 25_003, "b80b4bcb3930a007");
    pin(&format!("players = {:?}; {ALL}", skills(16, 37)), 25_003, "beacc7c844fa3a01");
}

#[test]
fn short_lines_with_rebounds() {
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(3, 37), skills(3, 53)),
        25_003,
        "d5d347924f0e6d74",
    );
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(8, 37), skills(8, 53)),
        25_003,
        "a71010d8894fba08",
    );
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(13, 37), skills(13, 53)),
        25_003,
        "70666f90103b23e4",
    );
}

#[test]
fn long_lines() {
    pin(&format!("players = {:?}; {ALL}", skills(17, 37)), 12_503, "73062a5e486cb004");
    pin(&format!("players = {:?}", skills(40, 37)), 2_503, "04fdbdc22d2a6ca4");
    pin(&format!("players = {:?}; {ALL}", skills(256, 37)), 1_503, "ad9961377267f2cb");
    pin(&format!("players = {:?}; {ALL}", skills(257, 37)), 1_503, "b2dbcb0b96aaa9d4");
    pin("size = 1000; skill = 0.1", 1_003, "6816ff46e8257080");
}

#[test]
fn long_lines_with_rebounds() {
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(30, 37), skills(30, 53)),
        1_503,
        "5f41946a0df6bb54",
    );
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(300, 37), skills(300, 53)),
        1_503,
        "da4df5b7dc7eea21",
    );
}

#[test]
fn seats_and_shuffles() {
    let random = format!("order = 'random'; {ALL}");
    pin(&format!("players = {:?}; seats.B = 1; {ALL}", skills(5, 37)), 25_003, "e63f3001e6d78c50");
    pin(&format!("players = {:?}; order = 'random'", skills(8, 37)), 25_003, "38223d6370598b61");
    pin(
        &format!("players = {:?}; seats.C = 9; rebounds = 0.8; {random}", skills(15, 37)),
        12_503,
        "e5313373c2b592f4",
    );
    pin(
        &format!("players = {:?}; seats.A = 40; {random}", skills(40, 37)),
        1_503,
        "8e5335081233b065",
    );
    pin(&format!("players = {:?}; order = 'random'", skills(300, 37)), 1_003, "60b713c8ac5e7177");
}

#[test]
fn uncertain_skills() {
    let players = "players = ['15/20', '0/3', 0.4, '5/5', '300/1000']; uncertain = true";
    pin(&format!("{players}; {ALL}"), 12_503, "49973585318f0a87");
    pin(
        &format!("{players}; rebounds.A = 0.9; order = 'random'; {ALL}"),
        12_503,
        "d3bc8d322f192b88",
    );
    pin("size = 100; skill = '9/20'; uncertain = true; metrics = 'win'", 1_003, "9cac7945a9c6def8");
}

/// Their default values are part of the stored key.
#[test]
fn distributions() {
    let both = "metrics = ['duels_exactly', 'shots_at_least']";
    pin(&format!("players = {:?}; {both}", skills(6, 37)), 12_503, "41e8001aa1b37669");
    pin(&format!("size = 300; skill = 0.1; {both}"), 503, "3229243181dc7318");
    pin(
        &format!("players = ['9/10', '1/5', 0.5]; uncertain = true; order = 'random'; {both}"),
        2_503,
        "c8bb6ba9297e7393",
    );
}
