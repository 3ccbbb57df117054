//! The commands about one game. Their usual output is checked by the examples in docs/.

use crate::support::{Sandbox, rows};

fn faces(dice_file: &str) -> Vec<Vec<i64>> {
    let dice = dice_file.lines().filter(|line| !line.starts_with('#'));
    dice.map(|line| line.split_whitespace().skip(1).map(|face| face.parse().unwrap()).collect())
        .collect()
}

fn wins(a: &[i64], b: &[i64]) -> usize {
    a.iter().map(|x| b.iter().filter(|&y| x > y).count()).sum()
}

#[test]
fn skills_and_rebounds_read_alike_in_every_spelling() {
    let sandbox = Sandbox::new();
    for line in [
        "0.4 0.4 --rebounds 0.9",
        "--rebounds 90% 40% 2/5",
        "0,4 0,4 --rebounds 0,9",
        "0.4,0.4 --rebounds 0.9,0.9",
        "0.4, 0.4 --rebounds 0.9 9/10",
    ] {
        assert_eq!(
            sandbox.ok(&format!("knockout --fractions {line}")),
            "A  5/13\nB  8/13\n",
            "{line}"
        );
    }
}

#[test]
fn exact_places_reach_sixteen_unequal_players() {
    let skills: Vec<String> = (0..16).map(|player| format!("{}%", 20 + 4 * player)).collect();
    let places = rows(
        &Sandbox::new().ok(&format!("knockout {} --places --rebounds 0.9 --csv", skills.join(" "))),
    );
    for place in ["1st", "2nd", "11th", "16th"] {
        assert!(
            (places.iter().map(|row| crate::support::number(row, place)).sum::<f64>() - 1.0).abs()
                < 1e-12
        );
    }
}

#[test]
fn grimes_counters() {
    for (opponents, first_line) in [
        ("B C", "Pick A, thrown once"),
        ("c e", "Pick B, thrown twice"),
        ("A C", "No die beats them all"),
    ] {
        assert!(
            Sandbox::new().ok(&format!("dice counter grime {opponents}")).starts_with(first_line)
        );
    }
}

#[test]
fn a_search_prints_a_dice_file_with_the_link_it_claims() {
    let sandbox = Sandbox::new();
    for (flags, claim, weakest) in [
        ("3 --faces 1..6", "7/12", 21),
        ("4 --faces 0..6", "2/3", 24),
        ("3 --faces -2..3 --reversing", "7/12", 21),
    ] {
        let file = sandbox.ok(&format!("dice search --sides 6 --dice {flags}"));
        assert!(file.contains(&format!("Weakest link: {claim} ")) && file.contains("Proven best"));
        let dice = faces(&file);
        assert_eq!(
            (0..dice.len()).map(|die| wins(&dice[die], &dice[(die + 1) % dice.len()])).min(),
            Some(weakest)
        );
        sandbox.write("found.dice", file);
        assert!(sandbox.ok("dice show found.dice").contains("is non-transitive"));
    }
    assert!(sandbox.ok("dice show found.dice").contains("3 of 3"));
    assert!(
        sandbox
            .ok("dice search --dice 3 --sides 2 --faces 1..9")
            .starts_with("# There is no cycle")
    );
}

#[test]
fn built_sets_have_a_counter_to_any_picks() {
    fn all_countered(victors: &[u128], left: u128, picks: usize) -> bool {
        left != 0
            && (picks == 0
                || (0..victors.len())
                    .all(|die| all_countered(&victors[die + 1..], left & victors[die], picks - 1)))
    }
    let sandbox = Sandbox::new();
    for (players, size) in [(3, 7), (4, 19), (5, 67)] {
        let file = sandbox.ok(&format!("dice build --players {players}"));
        let dice = faces(&file);
        assert!(dice.len() == size && dice.iter().all(|die| die.len() <= 2 * size));
        let victors = |die: &Vec<i64>| {
            (0..size)
                .filter(|&other| wins(&dice[other], die) > wins(die, &dice[other]))
                .map(|other| 1 << other)
                .sum()
        };
        assert!(all_countered(
            &dice.iter().map(victors).collect::<Vec<_>>(),
            u128::MAX,
            players - 1
        ));
        sandbox.write("built.dice", file);
        let shown = sandbox.ok("dice show built.dice");
        assert!(
            shown.lines().count() < 80 && shown.contains("Strongest cycle through all dice: A > "),
            "{shown}"
        );
    }
}

const LADDER: &str = "7 7\nA  B  C\n|  |  |\n|--|  |\n|  |--|\n|  |--|\n|  |  |\n1  2  3\n";

fn trace(drawing: &str) -> crate::support::Ran {
    let sandbox = Sandbox::new();
    sandbox.write("ladder.txt", drawing);
    sandbox.shell("\"$0\" ladder trace < ladder.txt")
}

#[test]
fn a_drawing_traces_alike_however_it_is_saved() {
    let padded = format!(
        "\r\n\r\n{}\r\n",
        LADDER.lines().map(|line| format!("\t  {line}  \r\n")).collect::<String>()
    );
    let wide = LADDER[4..].replace("--", "------").replace("  ", "      ");
    for drawing in [
        LADDER,
        &LADDER[4..],
        &padded,
        &wide,
        &format!("\u{feff}{}", LADDER.replace('|', "│").replace('-', "─")),
    ] {
        assert_eq!(trace(drawing).exits(0).out, "A2\nB1\nC3\n");
    }
    for (drawing, routes) in [
        ("1 2\n|-|\n3 4", "14\n23\n"),
        ("7 3\n|  -  a\n|--|  |\n-  #  |", "|#\n--\na|\n"),
        ("さくら 민준\n|------|\n当たり 꽝", "さくら 꽝\n민준 当たり\n"),
        ("Mary Ann  Bo\n|---------|\nbig cake  tea", "Mary Ann -> tea\nBo -> big cake\n"),
    ] {
        assert_eq!(trace(drawing).exits(0).out, routes);
    }
}

#[test]
fn a_faulty_drawing_is_refused_with_line_and_column() {
    for (from, to, place, cause) in [
        ("|--|  |", "|--|--|", "line 4, column 5", "touches"),
        ("|--|  |", "|- |  |", "line 4, column 3", "broken"),
        ("|--|  |", "|--|", "line 4, column 5", "3 lines"),
        ("|--|  |", "|--|  |--", "line 4, column 8", "3 lines"),
        ("|--|  |", "|-x|  |", "line 4, column 3", "no part of a ladder"),
        ("7 7", "7 8", "line 1, column 3", "height of 8"),
        ("7 7", "10 7", "line 1, column 1", "width of 10"),
        ("A  B  C", "A  B", "line 2, column 5", "2 labels for 3 lines"),
        ("1  2  3", "1  2  3  4", "line 8, column 10", "4 labels for 3 lines"),
        ("1  2  3", "|  |  |", "line 8, column 1", "labels"),
    ] {
        trace(&LADDER.replace(from, to)).exits(2).says(place).says(cause);
    }
}

#[test]
fn a_drawn_ladder_has_its_rungs_reads_back_and_repeats_from_its_seed() {
    let sandbox = Sandbox::new();
    let drawn = sandbox.run("ladder draw --lines 30 --rungs 500").exits(0);
    assert_eq!(drawn.out.matches("|-").count(), 500);
    assert_eq!(trace(&drawn.out).exits(0).out.lines().count(), 30);
    assert_eq!(
        sandbox.ok(&format!(
            "ladder draw --lines 30 --rungs 500 --{}",
            drawn.err.lines().next().unwrap()
        )),
        drawn.out
    );

    let mut named = sandbox.command("ladder draw --rungs 1 --prizes 当たり,- --names");
    let named = crate::support::Ran::from(named.arg("Mary  Ann, 7").output().unwrap()).exits(0);
    assert_eq!(trace(&named.out).exits(0).out, "Mary Ann -> -\n7 -> 当たり\n");
}
