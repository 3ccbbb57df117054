use super::read_dice;
use crate::input::{Source, exact_text};
use crate::testing::{all_are_refused, all_read_as};

fn dice(text: &str) -> Result<String, String> {
    let set = read_dice(&Source::new("dice.txt", text)).map_err(|error| error.to_string())?;
    let faces = |faces: &[i128]| {
        faces.iter().map(|&face| exact_text(&set.value(face))).collect::<Vec<_>>().join(" ")
    };
    Ok(set
        .dice
        .iter()
        .map(|die| format!("{}: {}", die.name, faces(&die.faces)))
        .collect::<Vec<_>>()
        .join("; "))
}

#[test]
fn dice_files_read_alike_however_they_are_typed() {
    all_read_as(
        dice,
        "A: 1 6 8; B: -2 4 9",
        &[
            "A 1 6 8\nB -2 4 9",
            "1 6 8\n9 4 -2\n",
            "1,6,8\n-2,4,9",
            "A: 1 6 8\nB:-2 4 9  # the red one",
            "A: 1, 6, 8\nB: -2,4,9",
            "A = [1, 6, 8]\nB = [-2, 4, 9]",
            "A;1;6;8;;\n;;;\nB;-2;4;9;;",
            "A\t1\t6\t8\t\nB\t-2\t4\t9",
            "A\t1 6 8\nB\t-2 4 9",
            "\"A\",\"1\",\"6\",\"8\"\n\"B\", \"-2\", \"4\", \"9\"",
            "My dice\n\nA 1 6 8\nB -2 4 9",
            "My 2 dice, exported 2026-01-01\nA 1 6 8\nB -2 4 9",
            "My dice:\nA: 1 6 8\nB: -2 4 9",
            "Dice 2026,,,\nName,Face 1,Face 2,Face 3\nA,1,6,8\nB,-2,4,9",
            "name face1 face2 face3\nA 1 6 8\nB -2 4 9",
            "name faces\nA 1 6 8\nB -2 4 9",
            "DIE;1;2;3\nA;1;6;8\nB;-2;4;9",
            ",1,2,3\nA,1,6,8\nB,-2,4,9",
            "f1,f2,f3\n1,6,8\n-2,4,9",
            "side 3,side 1,name,side 2,mean\n8,1,A,6,5\n9,-2,B,4,3.67",
            "name,faces\nA,1 6 8\nB,\"-2, 4, 9\"",
            "faces,name\n1 6 8,A\n-2 4 9,B",
        ],
    );
    all_read_as(
        dice,
        "Big red: 0.5 1.25; Blue: 1.5 2 3",
        &[
            "Big red 0.5 1.25\nBlue 1.5 2 3",
            "Big red 0,5 1,25\nBlue 1,5 2 3",
            "Big red;0,5;1,25\nBlue;1,5;2;3",
            "Big red,\"0,5\",\"1,25\"\nBlue,3/2,2,3",
            "Big red, 0,5, 1,25\nBlue, 1,5, 2,0, 3,0",
        ],
    );
    all_read_as(
        dice,
        "Die 1: 1 2 3; Die 2: 4 5 6",
        &["Die 1,1,2,3\nDie 2,4,5,6", "Die 1: 1 2 3\nDie 2: 4 5 6"],
    );
    all_read_as(
        dice,
        "7: 1 2 3; 8: 4 5 6",
        &["name,f1,f2,f3\n7,1,2,3\n8,4,5,6", "7: 1 2 3\n8: 4 5 6"],
    );
    all_read_as(
        dice,
        "=1+1: 1 2 3; a:b: 4 5 6",
        &["=1+1,1,2,3\na:b,4,5,6", "\"=1+1\": 1 2 3\na:b 4 5 6"],
    );
    all_read_as(dice, "A: 1 2 3; B: 1 2 3", &["1 2 3\n1 2 3", "A,1,2,3\nB,1,2,3"]);
    all_read_as(dice, "side: 1 2 3; face: 4 5 6; C: 7", &["side 1 2 3\nface 4 5 6\nC 7"]);
}

#[test]
fn doubtful_dice_files_are_refused_with_line_and_cause() {
    all_are_refused(
        dice,
        &[
            ("A 1 2 3\nA 4 5 6", 2, "used twice"),
            ("A 1 x 3\nB 4 5 6\nC 1 2 3", 1, "not a number"),
            ("A 1 2 x\nB 4 5 6\nC 1 2 3", 1, "not a number"),
            ("A 1 2 3\nB\nC 1 2 3", 2, "no faces"),
            ("A:\nB: 4 5 6\nC: 1 2 3", 1, "no faces"),
            ("A,1,,3\nB,4,5,6", 1, "missing"),
            ("A 1,2,3\nB 4,5,6", 1, "ambiguous"),
            ("A, 1, 2,5, 3\nB, 4, 5", 1, "one face or two"),
            ("A;500;1,000\nB;1;2", 1, "thousands"),
            ("Dice 2026\nA 1 2 3\nB 4 5 6", 1, "title"),
            ("A,1,2\nB,3,4\nTotal,4,6", 3, "summary"),
            ("A 1 2 nan\nB 1 2 3", 1, "not a number"),
            ("A 1 2 3", 1, "from 2"),
        ],
    );
}
