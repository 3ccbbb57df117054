//! The counts that a seed gives in each released kernel. These values never change.

use crate::testing::assert_pinned;

const ALL: &str = "metrics = ['win', 'tie', 'beats_all', 'loses_to_all', 'profit']";

fn faces(sides: i64, step: i64) -> Vec<i64> {
    (0..sides).map(|face| face * step + face % 2).collect()
}

#[track_caller]
fn pin(keys: &str, trials: u64, fingerprint: &str) {
    assert_pinned("dice", keys, trials, fingerprint);
}

#[test]
fn digits() {
    pin("set = 'rowett'", 250_003, "1fd5ce1e8c04293b");
    pin(&format!("set = 'grime'; count = 2; {ALL}"), 125_003, "95acfdea3f1c33d8");
    pin(&format!("set = 'miwin'; rolls = 4; {ALL}"), 25_003, "625955228898aacf");
    pin("set = 'oskar'; rolls = 3; metrics = 'profit'", 125_003, "a5fdf52c8c4ac19d");
    pin("set = 'efron'; count = { A = 7, B = 4 }; metrics = 'tie'", 125_003, "a6d00c6ac793525c");
    pin(&format!("set = 'constants'; count = 17; {ALL}"), 25_003, "68f1c24699526a1b");
    pin(
        &format!("dice = [{:?}, {:?}]; count = 2; {ALL}", faces(20, 3), faces(61, 1)),
        25_003,
        "4806a37477e0576e",
    );
    pin(&format!("dice = [[0, 255], [1, 254]]; count = 1000; {ALL}"), 2_503, "e9edb32042768378");
    pin(
        &format!("dice = {:?}; {ALL}", Vec::from_iter((0..17).map(|die| [die, 40 - 2 * die]))),
        25_003,
        "7db66996eefbb047",
    );
}

#[test]
fn sums() {
    pin(
        &format!("dice = [{:?}, {:?}]; {ALL}", faces(1000, 1), faces(67, 15)),
        125_003,
        "af136addfa21a986",
    );
    pin(
        &format!("dice = [{:?}, {:?}]; count = 2; {ALL}", faces(100, 1 << 20), faces(101, 1 << 20)),
        25_003,
        "c41198ffd7a95c71",
    );
    pin(
        &format!("dice = [{:?}, {:?}]; count = 2; {ALL}", faces(63, 1 << 50), faces(62, 1 << 50)),
        25_003,
        "0dee2108134b9717",
    );
    pin(
        &format!(
            "dice = [{:?}, {:?}]; count = 5; rolls = 2; {ALL}",
            faces(70, 1 << 56),
            faces(71, 1 << 56)
        ),
        25_003,
        "3ba3854390cca33d",
    );
}

#[test]
fn keep() {
    pin("dice = ['4d6kh3', '3d6']", 125_003, "15267c093a784025");
}

#[test]
fn explode() {
    pin("dice = ['3d6!cap20', '4d6']", 125_003, "a29f200739fdc6f7");
}

#[test]
fn explode_with_no_cap() {
    let totals = "metrics = ['win', 'total', 'total_at_least']";
    pin("dice = ['3d6!', '4d6']", 125_003, "6a108585b396b9f1");
    pin(
        &format!("dice = ['9d10ro1!!>=9kl4', '30d6rr<=2!cs>=5', 'd6!-dF!<=0']; {totals}"),
        12_503,
        "3f8a74c15d8b98af",
    );
    pin(&format!("dice = ['400d100!>=2', '400d100!>=2cap300']; {totals}"), 130, "cf3627769b855f72");
}

#[test]
fn rerolls_and_counts() {
    pin(
        &format!(
            "dice = ['9d10ro1!!>=9cap20kl4', '30d6rr<=2!cap20cs>=5', [0.5, 20]]; rolls = 2; {ALL}"
        ),
        12_503,
        "85b3647d63b1fbca",
    );
}

#[test]
fn large_pools_and_dice() {
    pin(
        "dice = ['200d100kh70/3', 'max(d2115, d5000) + d{0:99999,9}']; count = 9",
        1_503,
        "e35382e90f5075dd",
    );
}

#[test]
fn totals() {
    let totals = "metrics = ['total', 'total_at_least', 'profit_exactly']";
    pin(&format!("set = 'grime'; count = 2; {totals}"), 25_003, "3ef9fc5257e09ec3");
    pin(
        &format!("dice = ['40d100kh20', '(d20+5 >= 15) * 30d100!cap20']; {totals}"),
        12_503,
        "ee2aa395f6d1633a",
    );
}
