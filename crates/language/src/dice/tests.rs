//! Dice notation, as it is read and refused.

use proptest::prelude::*;

use crate::testing::dice::{expression, read};

#[track_caller]
fn spelt(text: &str) -> String {
    read(text).unwrap().spelling()
}

#[test]
fn spellings_of_one_expression_read_alike() {
    for spellings in [
        &["4d6kh3", " 4 D 6 K H 3 ", "4d6k3", "4d6dl", "4d{1..6}dl1", "4d{6,5,4,3,2,1}kh3"][..],
        &["2d20kl1", "2d20kl", "2d20dh1"],
        &["d100", "1d%", "(d100)", "--d100", "d100kh1"],
        &["4dF", "4d{-1,0,1}", "4df"],
        &["d{0:2,10}", "d{10,0,0}"],
        &["2d6ro1!!kh1cs>=8", "2d6cs≥8kh!!6ro=1"],
        &["d6+2*3", "d6+6", "d6+(2×3)", "d6+13/2", "d6+max(1,6,-2)"],
        &["d6-1-2", "(d6-1)-2"],
        &["(d20+5 >= 15)", "(15 <= d20+5)"],
        &["d6!-1", "(d6!6) − 1"],
        &["5d10!!cap3kh2", "5d10!!kh2 CAP 3", "5d10cap3kh2!!10"],
        &["-4", "-7/2", "7/-2", "0d6-4", "2d6kh0-4"],
    ] {
        for spelling in spellings {
            assert_eq!(spelt(spelling), spelt(spellings[0]), "{spelling}");
        }
    }
}

#[test]
fn a_mistake_is_pointed_at_with_its_fix() {
    let brackets = "(".repeat(10_000);
    let deep = format!("{}1{}", "(".repeat(51), ")".repeat(51));
    let cases: &[(&str, usize, &[&str])] = &[
        ("2d6r<=2", 4, &["ambiguous", "ro<=2", "rr<=2"]),
        ("2d6ro<3", 6, &["ambiguous", "ro<=3", "ro<=2"]),
        ("6d10cs>7", 7, &["ambiguous", "cs>=7", "cs>=8"]),
        ("d10!>8", 5, &["ambiguous", "!>=8", "!>=9"]),
        ("10d10>=8", 6, &["ambiguous", "10d10cs>=8", "(10d10>=8)"]),
        ("max(d6>=3, 1)", 7, &["ambiguous"]),
        ("5d10!kh3", 6, &["ambiguous", "!!kh3"]),
        ("5d10dl!", 7, &["ambiguous", "!!kh3"]),
        ("(d6 != 6)", 5, &["ambiguous", "d6!6", "1 - (d6 = 6)"]),
        ("(3d6! >= 15)", 5, &["no face", "((3d6!) >= 15)"]),
        ("d6rr<=6", 3, &["never ends"]),
        ("d2000rr>=2", 6, &["1 in 1,000"]),
        ("3d6kh4", 6, &["more than are thrown"]),
        ("3d6dl4", 6, &["more than are thrown"]),
        ("4d6dh1dl1", 7, &["one keep or drop"]),
        ("4d6d1", 4, &["dl1"]),
        ("2d0", 3, &["0 sides"]),
        ("d6/(1-1)", 6, &["divides by zero"]),
        ("d6/d6", 4, &["cannot have dice"]),
        ("999999999d999999999", 1, &["limit of 1,000,"]),
        ("d999999999", 2, &["limit of 1,000,000"]),
        ("d{1..999999999999}", 3, &["limit of 1,000,000"]),
        ("d{0,1..1000}", 5, &["limit of 1,000,"]),
        ("d6*999999999*999999999", 13, &["limit of 10^15"]),
        ("99999999999999999999999999999999999999999999", 1, &["limit of 10^15"]),
        (&brackets, 1_001, &["limit of 1,000,"]),
        (&deep, 51, &["limit of 50"]),
        ("d{1 2 3}", 5, &["with commas"]),
        ("d{6..1}", 3, &["lower end"]),
        ("d{}", 3, &["a face"]),
        ("1.5*d6", 2, &["whole numbers"]),
        ("2*(d6+1", 3, &["never closed"]),
        ("d6)", 3, &["never opened"]),
        ("2d6+", 5, &["the expression ends"]),
        ("2d6q", 4, &["not `q`"]),
        ("d1!", 3, &["never ends", "cap"]),
        ("d6!>=1", 3, &["never ends", "cap"]),
        ("d6!rr<=5", 3, &["never ends", "cap"]),
        ("d1001!>=2", 6, &["1 in 1,000", "cap"]),
        ("d40ro1!>=2", 7, &["1 in 1,000", "cap"]),
        ("d{1,100000000000000}!", 1, &["limit of 10^15", "cap"]),
        ("3d6cap2", 4, &["do not explode"]),
        ("d6!cap", 7, &["cap1"]),
        ("d6!cap-1", 7, &["cap1"]),
        ("d6!cap1001", 7, &["limit of 1,000"]),
        ("d6!cap1cap2", 8, &["one cap"]),
        ("max(2d20)", 1, &["2d20kh1"]),
        ("d6ro", 5, &["ro1"]),
        ("", 1, &["2d6+1"]),
    ];
    for (text, column, words) in cases {
        let error = read(text).err().expect(text);
        let is_right = error.contains(&format!("column {column})"))
            && words.iter().all(|word| error.contains(word));
        assert!(is_right, "{error}");
    }
}

#[test]
fn another_rollers_spelling_is_refused_with_ours() {
    for (theirs, ours) in [
        (&["4d6x", "4d6e6", "4d6xo", "4d6!o", "[explode d6]"][..], "4d6!cap1"),
        (&["3d6!p"], "3d{0..5}!+3"),
        (
            &[
                "4d6d1",
                "4d6b3",
                "4d6pl1",
                "4d6-L",
                "[highest 3 of 4d6]",
                "sum largest 3 4d6",
                "min 2d20",
            ],
            "4d6kh3",
        ),
        (&["d20adv", "d20 disadvantage", "d20+5 adv", "adv(d20)"], "2d20kh1"),
        (&["{d6,d8}kh1", "(d6,d8)dl1"], "max(d6, d8)"),
        (&["d20min10", "2d6mi2"], "max(d20, 10)"),
        (&["6d10t7", "6d10cf<=2", "count 7< 5d10"], "6d10cs>=7"),
        (&["floor(8d6/2)", "ceil(8d6/2)", "8d6//2"], "(8d6+1)/2"),
        (&["/r 2d6", "output 2d6", "[[2d6]]", "2W6"], "like 2d6"),
        (&["2d6sa"], "leave it out"),
        (
            &["d6%2", "d6**2", "d6^2", "abs(d6-d6)", "(d4)d6", "2d(d4)", "5d6u", "10d10cs>=8f1"],
            "a program",
        ),
    ] {
        for text in theirs {
            let error = read(text).err().expect(text);
            assert!(error.split("help:").nth(1).is_some_and(|help| help.contains(ours)), "{error}");
        }
    }
}

#[test]
fn the_standard_spelling_tells_caps_apart_and_leaves_out_20() {
    let spelt = ["3d6!cap20", "3d6!cap2", "3d6!"].map(spelt);
    assert_eq!(spelt, ["(3d{1..6}!6)", "(3d{1..6}!6cap2)", "(3d{1..6}!6uncapped)"]);
}

proptest! {
    #![proptest_config(crate::testing::cases(3_000))]

    #[test]
    fn any_text_reads_or_is_pointed_at(
        text in prop_oneof![".{0,12}", "(d|d6|[0-9]{1,16}|[-+*/(){},:!<>=%f ]|\\.\\.|max\\(|[kd][hl]|r[or]?|cs|cap|x|mi|p|@|\\[|\\]|floor|sum |count |é){0,12}"],
    ) {
        match read(&text) {
            Ok(expression) => prop_assert!(expression.reach().magnitude() <= 10i128.pow(15)),
            Err(error) => prop_assert!(error.contains("column"), "{}", error),
        }
    }

    #[test]
    fn the_standard_spelling_reads_back(text in expression(5, 4)) {
        prop_assert_eq!(spelt(&spelt(&text).replace("uncapped", "")), spelt(&text));
    }
}
