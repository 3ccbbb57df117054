//! The counts that a seed gives in each kernel. To change them, raise the game's `VERSION`.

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
    pin(&format!("players = [0.001, 0.002]; {ALL}"), 210_003, "f5102ecd8cd316e1");
    pin("players = [0.3, 0.5]", 125_003, "0bc3e40791e7339e");
    pin(&format!("players = [0.1, 0.2, 0.3, 0.4]; {ALL}"), 25_003, "836b0d3c0c01d886");
    pin("players = [0.3, 1, 0]; metrics = 'place'", 25_003, "3f84416a8e9dd086");
    pin("players = [0.3, 0.6, 0.5]; metrics = 'duels'", 25_003, "f1d3e4c7befbc511");
    pin("players = [1e-9, 2e-9, 0.003]; metrics = 'shots'", 125_003, "83a3a264433e3b87");
    pin(&format!("players = {:?}; {ALL}", skills(7, 37)), 25_003, "aeb7ce2ff45832cf");
    pin(&format!("players = {:?}; {ALL}", skills(16, 37)), 25_003, "8703ccc5c2f17cf5");
}

#[test]
fn short_lines_with_rebounds() {
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(3, 37), skills(3, 53)),
        25_003,
        "98886de306e0f9eb",
    );
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(8, 37), skills(8, 53)),
        25_003,
        "69457a193d9c1f54",
    );
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(13, 37), skills(13, 53)),
        25_003,
        "8f4d82a4ef5a4da3",
    );
}

#[test]
fn long_lines() {
    pin(&format!("players = {:?}; {ALL}", skills(17, 37)), 12_503, "d2e97f3518304fe7");
    pin(&format!("players = {:?}", skills(40, 37)), 2_503, "4e7e9cb1939fe8f2");
    pin(&format!("players = {:?}; {ALL}", skills(64, 37)), 1_503, "80d2461af91144e1");
    pin(&format!("players = {:?}; {ALL}", skills(65, 37)), 1_503, "de98168e434ab75e");
    pin("size = 1000; skill = 0.1", 1_003, "e6e07d5da00b6585");
}

#[test]
fn long_lines_with_rebounds() {
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(30, 37), skills(30, 53)),
        1_503,
        "540fcaebbef7fd5f",
    );
    pin(
        &format!("players = {:?}; rebounds = {:?}; {ALL}", skills(300, 37), skills(300, 53)),
        1_503,
        "6a6a96c92bfde65d",
    );
}

#[test]
fn seats_and_shuffles() {
    let random = format!("order = 'random'; {ALL}");
    pin(&format!("players = {:?}; seats.B = 1; {ALL}", skills(5, 37)), 25_003, "1de9fd4449b8d5d4");
    pin(&format!("players = {:?}; order = 'random'", skills(8, 37)), 25_003, "e14a8f54f8c3e735");
    pin(
        &format!("players = {:?}; seats.C = 9; rebounds = 0.8; {random}", skills(15, 37)),
        12_503,
        "bbee28fdf819283d",
    );
    pin(
        &format!("players = {:?}; seats.A = 40; {random}", skills(40, 37)),
        1_503,
        "355b31d2e3cdce30",
    );
    pin(&format!("players = {:?}; order = 'random'", skills(300, 37)), 1_003, "7f1c26428981a5d6");
}

#[test]
fn uncertain_skills() {
    let players = "players = ['15/20', '0/3', 0.4, '5/5', '300/1000']; uncertain = true";
    pin(&format!("{players}; {ALL}"), 12_503, "52494432f57bf8e6");
    pin(
        &format!("{players}; rebounds.A = 0.9; order = 'random'; {ALL}"),
        12_503,
        "b0f42b67233225a6",
    );
    pin("size = 100; skill = '9/20'; uncertain = true; metrics = 'win'", 1_003, "c98e0f0283ca199f");
}

/// Their default values are part of the stored key.
#[test]
fn distributions() {
    let both = "metrics = ['duels_exactly', 'shots_at_least']";
    pin(&format!("players = {:?}; {both}", skills(6, 37)), 12_503, "f57b8dec885770e1");
    pin(&format!("size = 300; skill = 0.1; {both}"), 503, "5ee187a044b3e5a0");
    pin(
        &format!("players = ['9/10', '1/5', 0.5]; uncertain = true; order = 'random'; {both}"),
        2_503,
        "2769f43b8032988b",
    );
}

#[test]
fn sensitivities() {
    let keys = "players = [0.3, 0.5, 0.7]; rebounds.B = 0.8; order = 'random'";
    pin(&format!("{keys}; metrics = 'sensitivity'"), 12_503, "ff8962fbeb270a3d");
}

#[test]
fn ranges() {
    pin(
        "players = ['11/20', '9/20']; uncertain = true; metrics = 'win_range'",
        12_503,
        "2f991f5cfa8e9e7e",
    );
}

#[test]
fn a_rare_win() {
    let focus = "focus = { metric = 'win', subject = 'A' }";
    pin(
        &format!("players = [0.05, 0.6, 0.6, 0.6, 0.6]; {focus}; rare = true"),
        2_503,
        "c50a2de1616184eb",
    );
}
