use oddsworks_core::input::Source;
use proptest::prelude::*;

use crate::table_tests::{LAYOUTS, name};
use crate::testing::{all_are_refused, all_read_as};

fn dice(text: &str) -> Result<String, String> {
    let set = crate::dice::read_dice(&Source::new("dice.txt", text))
        .map_err(|error| error.to_string())?;
    Ok(set
        .dice
        .iter()
        .map(|die| format!("{}: {}", die.name, set.spelling(die)))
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
fn an_expression_stands_wherever_faces_do() {
    all_read_as(
        dice,
        "A: 2d6 + 1; B: max(d8!, d{0:2,9}); C: 1 2 3",
        &[
            "A: 2d6 + 1\nB: max(d8!, d{0:2,9})  # wild\nC: 1 2 3",
            "My dice\nA = 2d6 + 1\nB = max(d8!, d{0:2,9})\nC = [1, 2, 3]",
            "A 2d6 + 1\nB max(d8!, d{0:2,9})\nC 1 2 3",
            "2d6 + 1\nmax(d8!, d{0:2,9})\n1 2 3",
            "1. 2d6 + 1\n2. B: max(d8!, d{0:2,9})\n3. 1 2 3",
            "- A: 2d6 + 1\n- B: max(d8!, d{0:2,9})\n- C: 1 2 3",
            "name,faces\nA,2d6 + 1\nB,\"max(d8!, d{0:2,9})\"\nC,1 2 3",
            "name;faces;mean\nA;2d6 + 1;8\nB;max(d8!, d{0:2,9});6\nC;1 2 3;2",
            "die  faces  mean\nA  2d6 + 1  8.0000\nB  max(d8!, d{0:2,9})  6.0000\nC  1 2 3  2.0000",
            "| Die | Faces |\n|--|--|\n| A | 2d6 + 1 |\n| B | max(d8!, d{0:2,9}) |\n| C | 1, 2, 3 |",
            "{\"A\": \"2d6 + 1\", \"B\": \"max(d8!, d{0:2,9})\", \"C\": [1, 2, 3]}",
            "[\"2d6 + 1\", \"max(d8!, d{0:2,9})\", [1, 2, 3]]",
        ],
    );
    all_read_as(
        dice,
        "Long sword 2: d8; 2d6: (d20 >= 15)*2d6",
        &["Long sword 2: d8\n2d6: (d20 >= 15)*2d6", "Long sword 2,d8\n2d6,(d20 >= 15)*2d6"],
    );
    all_read_as(
        dice,
        "d4: 1 2 3; D6: 4 5 6",
        &[
            "d4: 1 2 3\nD6 4 5 6",
            "Fair d6\nd4,1,2,3\nD6 = {4, 5, 6}",
            "d4 (1 2 3)\nD6 (4, 5, 6)",
            "Dice: d4 and d6\nd4 1 2 3\nD6 = (4, 5, 6)",
        ],
    );
    all_are_refused(
        dice,
        &[
            ("A: 4d6r1\nB: 1 2", 1, "column 7"),
            ("A: 1 2\n10d10>=8", 2, "column 6"),
            ("A: 2d\nB: d6", 1, "sides"),
        ],
    );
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
            ("name;faces\nA;1,2\nB;3 4", 2, "one face or two"),
            ("A;500;1,000\nB;1;2", 1, "thousands"),
            ("Dice 2026\nA 1 2 3\nB 4 5 6", 1, "title"),
            ("A,1,2\nB,3,4\nTotal,4,6", 3, "summary"),
            ("A 1 2 nan\nB 1 2 3", 1, "not a number"),
            ("", 1, "from 1"),
            ("Red,Blue,Green\n2,1,3\n4,6,5\n9,8,7", 1, "columns or the rows"),
            ("Red Blue Green\n2 1 3\n4 6 5\n9 8 7", 1, "columns or the rows"),
            ("Die A\tDie B\n2\t1\n4\t6\n9\t8", 1, "columns or the rows"),
            (",Red,Blue\n0,2,1\n1,4,6\n2,9,8", 1, "columns or the rows"),
            ("Face,Red,Blue\n1,2,1\n2,4,6\n3,9,8", 1, "columns or the rows"),
            ("| A | B |\n|---|---|\n| 2 | 1 |\n| 4 | 6 |", 1, "columns or the rows"),
            ("Die 1,Die 2\n2,1\n4,6", 1, "columns or the rows"),
            ("Plain: 1-6\nA: 2 4 9\nB: 1 6 8", 1, "not a number"),
            ("Fate: - - 0 0 + +\nA: 2 4 9\nB: 1 6 8", 1, "not a number"),
            ("Coin: H T\nA: 2 4 9\nB: 1 6 8", 1, "not a number"),
            ("Red 1 6 8 (my favourite die)\nA 2 4 9\nB 3 5 7", 1, "not a number"),
            ("Set 1\nA: 2 4 9\nB: 1 6 8", 1, "title"),
            ("3\n2 4 9\n1 6 8\n3 5 7", 1, "title"),
            ("A: 1 2, B: 3 4\nC: 5 6, D: 7 8", 1, "not a number"),
            ("name,f1,f2,sum\nA,1,2,3,6\nB,1,2,3", 2, "5 values"),
            ("{\"A\": [1, 2],\n\"B\": [3 4]}", 2, "not JSON"),
            ("{\"A\": [1, 2], \"B\": [3], \"A\": [5]}", 1, "used twice"),
        ],
    );
}

#[test]
fn what_is_no_face_stays_out_of_the_dice() {
    all_read_as(
        dice,
        "A: 2 4 9; B: 1 6 8; C: 3 5 7",
        &[
            "1. 2 4 9\n2. 1 6 8\n3. 3 5 7",
            "1) A: 2, 4, 9\n2) B: 1, 6, 8\n3) C: 3, 5, 7",
            "- A: 2 4 9\n- B: 1 6 8\n- C: 3 5 7",
            "Die,1,2,3,Sum\nA,2,4,9,15\nB,1,6,8,15\nC,3,5,7,15",
            "Die Face 1 Face 2 Face 3 Sum\nA 2 4 9 15\nB 1 6 8 15\nC 3 5 7 15",
            "name,sides,face 1,face 2,face 3\nA,3,2,4,9\nB,3,1,6,8\nC,3,3,5,7",
            "name,sides,faces\nA,3,2 4 9\nB,3,\"[1, 6, 8]\"\nC,3,3,5,7",
            "name,x,y,z,total\nA,2,4,9,15\nB,1,6,8,15\nC,3,5,7,15",
            ",name,f1,f2,f3\n0,A,2,4,9\n1,B,1,6,8\n2,C,3,5,7",
            "Würfel;Seite 1;Seite 2;Seite 3;Summe\nA;2;4;9;15\nB;1;6;8;15\nC;3;5;7;15",
            "Side,1,2,3\nA,2,4,9\nB,1,6,8\nC,3,5,7",
            "die  faces    mean\nA    2 4 9  5.0000\nB    1 6 8  5.0000\nC    3 5 7  5.0000",
            "A = {2, 4, 9}\nB = {1, 6, 8}\nC = {3, 5, 7}",
            "A(2, 4, 9)\nB [1,6,8]\nC {3 5 7}",
            "(2, 4, 9)\n(1, 6, 8)\n(3, 5, 7)",
            "[[2. 4. 9.]\n [1. 6. 8.]\n [3. 5. 7.]]",
            "[[2,4,9],[1,6,8],[3,5,7]]",
            "{\"A\": [2,4,9], \"B\": [1,6,8], \"C\": [3,5,7]}",
            "{\n\t\"A\": [\n\t\t2,\n\t\t4,\n\t\t9\n\t],\n\"B\": [1,6, 8],\n\"C\": [3,5,7]\n}",
            "| Die | Faces |\n|:--|--:|\n| A | 2, 4, 9 |\n| B | 1, 6, 8 |\n| C | 3, 5, 7 |",
            "```csv\nA,2,4,9\nB,1,6,8\nC,3,5,7\n```",
            "Exported at 10:30\nDate: 2026-01-01\nDice:\nA: 2 4 9\nB: 1 6 8\nC: 3 5 7",
            "Three dice with three sides\n2 4 9\n1 6 8\n3 5 7",
            "Three dice, three faces each\n2 4 9\n1 6 8\n3 5 7",
            "f1;f2;f3\n2;4;9 # the red one\n1;6;8\n3;5;7",
            "Face values\n2;4;9 # the red one\n1;6;8\n3;5;7",
            "Die name faces\nA 2 4 9\nB: 1 6 8\nC, 3 5 7",
            "A magic square\n2 4 9\n1 6 8\n3 5 7",
        ],
    );
    all_read_as(
        dice,
        "1: 2 4 9; 2: 1 6 8",
        &[
            ",0,1,2\n1,2,4,9\n2,1,6,8",
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",2,4,9\n\"2\",1,6,8",
            "\"V1\" \"V2\" \"V3\"\n\"1\" 2 4 9\n\"2\" 1 6 8",
            "   0  1  2\n1  2  4  9\n2  1  6  8",
            "#,Face 1,Face 2,Face 3\n1,2,4,9\n2,1,6,8",
        ],
    );
    all_read_as(dice, "Die A: 1 2 3; Die B: 4 5 6", &["Die A,1,2,3\nDie B,4,5,6"]);
    let long = "Z: 0.12345678901234567891; A: 1";
    all_read_as(dice, long, &["{\"Z\": [0.12345678901234567891], \"A\": [1]}"]);
}

#[test]
fn a_short_row_turns_no_other_value_into_a_face() {
    all_read_as(
        dice,
        "A: 1 2 3 4; B: 2 5 6",
        &[
            "name  f1  f2  f3  f4  sum\nA     1   2   3   4   10\nB     2   5   6       13",
            "name f1 f2 f3 f4 sum\nA 1 2 3 4 10\nB 2 5 6 - 13",
            "name,f1,f2,f3,f4,sum\nA,1,2,3,4,10\nB,2,5,6,,13",
            "name\tf1\tf2\tf3\tf4\tsum\nA\t1\t2\t3\t4\t10\nB\t2\t5\t6\t\t13",
            "name,f1,f2,f3,f4,notes\nA,1,2,3,4,fair\nB,2,5,6",
            "name f1 f2 f3 f4\nA 1 2 3 4\nB 2 5 6",
            "name  mean  faces\nA     2.5   1 2 3 4\nB           2 5 6",
        ],
    );
    all_are_refused(
        dice,
        &[
            ("name f1 f2 f3 f4 sum\nA 1 2 3 4 10\nB 2 5 6 13", 3, "5 values for 6"),
            ("name,f1,f2,f3,f4,sum\nA,1,2,3,4,10\nB,2,5,6,13", 3, "a face or its `sum`"),
            ("name;f1;f2;f3;sum;note\nA;1;2;3;6;x\nB;2;5;7;y", 3, "a face or its `sum`"),
            ("name mean faces\nA    2.5  1 2 3 4\nB         2 5 6", 3, "which column"),
            ("name f1 f2 f3\nA    1  2  3\n     4  5  6", 3, "ambiguous"),
            ("A 1 x 3\nB 4 5 6\nC 1 2 y", 1, "dice.txt:3:7"),
        ],
    );
}

#[test]
fn what_is_ignored_or_assumed_is_noted() {
    for (text, note) in [
        ("My dice\nA 1 2\nB 3 4", "f:1: ignored `My dice` as a title"),
        ("name,f1,f2,sum\nA,1,2,3\nB,3,4,7", "f:1: ignored the column `sum`"),
        ("1. 5 6\n2. 3 4", "f:1: ignored the numbers of the list"),
        ("Die 1 2\nRed 3 4\nBlue 5 6", "f:1: this line is read as a header"),
        ("0,1,2\n2,4,9\n1,6,8", "f:1: this line is read as a die"),
        ("Dice,Red,Blue\n1,2,1\n2,4,6", "f:1: the dice are read as the rows"),
        ("Sides: 2\nA: 1 2\nB: 3 4", "f:1: read as a die whose one face is 2"),
        ("1 6 8\n2O 4 9", "f:2: `2O` is read as a name"),
    ] {
        let source = Source::new("f", text);
        crate::dice::read_dice(&source).unwrap();
        let notes = source.take_notes();
        assert!(notes.len() == 1 && notes[0].starts_with(note), "{text:?} left {notes:?}");
    }
}

proptest! {
    #![proptest_config(crate::testing::cases(100))]

    #[test]
    fn random_dice_read_back_from_every_layout(
        set in prop::collection::btree_map(name(), prop::array::uniform4(-400..400), 2..6),
    ) {
        let written = |(name, mut quarters): (String, [i32; 4])| {
            quarters.sort();
            (name, quarters.map(|quarters| (f64::from(quarters) / 4.0).to_string()))
        };
        let set: Vec<_> = set.into_iter().map(written).collect();
        let each = |write: &dyn Fn(&str, &[String]) -> String, between: &str| {
            Vec::from_iter(set.iter().map(|(name, faces)| write(name, faces))).join(between)
        };
        let mut table = vec![["name", "f1", "f2", "f3", "f4", "sum"].map(String::from).to_vec()];
        for (name, faces) in &set {
            table.push([std::slice::from_ref(name), faces, &["7".into()]].concat());
        }
        let mut texts = LAYOUTS.map(|layout| layout(&table)).to_vec();
        texts.extend([
            each(&|name, faces| format!("{name} {}", faces.join(" ")), "\n"),
            each(&|name, faces| format!("{name},{}", faces.join(",")), "\n"),
            each(&|name, faces| format!("{name} = [{}]", faces.join(", ")), "\n"),
            format!("{{{}}}", each(&|name, faces| format!("\"{name}\":[{}]", faces.join(",")), ",")),
        ]);
        let expected = each(&|name, faces| format!("{name}: {}", faces.join(" ")), "; ");
        all_read_as(dice, &expected, &Vec::from_iter(texts.iter().map(String::as_str)));
    }
}
