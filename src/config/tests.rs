//! The parsers of users' files: forms that must read alike, forms that must be refused, and noise.

use proptest::prelude::*;

use super::roster::read_roster;
use super::{Config, read_dice};
use crate::games::ladder::trace;
use crate::input::{Source, exact_text};

fn roster(text: &str) -> Result<String, String> {
    let players =
        read_roster(&Source::new("roster.csv", text)).map_err(|error| error.to_string())?;
    let describe = |player: &crate::games::knockout::Player| {
        format!("{} {} {}", player.name, player.skill.exact, player.rebound.exact)
    };
    Ok(players.iter().map(describe).collect::<Vec<_>>().join("; "))
}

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

#[track_caller]
fn all_read_as(read: fn(&str) -> Result<String, String>, expected: &str, texts: &[&str]) {
    let wrong: Vec<_> = texts
        .iter()
        .map(|text| (text, read(text)))
        .filter(|(_, got)| got.as_deref() != Ok(expected))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn all_are_refused(read: fn(&str) -> Result<String, String>, cases: &[(&str, usize, &str)]) {
    for (text, line, cause) in cases {
        let got = read(text);
        let says_why = |message: &String| {
            message.contains(&format!("line {line},")) && message.contains(cause)
        };
        assert!(got.as_ref().is_err_and(says_why), "{text:?} gave {got:?}");
    }
}

#[test]
fn rosters_read_alike_however_they_are_typed() {
    all_read_as(
        roster,
        "Mary Ann 9/20 9/20; Bo 1/2 1/2",
        &[
            "name,skill\nMary Ann,0.45\nBo,0.5",
            "name;skill\nMary Ann;0,45\nBo;0,5\n",
            "name\tskill\nMary Ann\t0,45\nBo\t50 %\n",
            "name skill\nMary Ann 45 %\nBo 1/2\n",
            "name      skill  team\nMary Ann  0.45   red and blue\nBo        .5     none",
            "name, skill\nMary Ann, 0,45\nBo, 0,5",
            "name, skill\n\"Mary Ann\", \"0.45\"\nBo,0.5",
            "\"name\",\"skill\"\n\"Mary Ann\",\"0,45\"\n\"Bo\",\"0,5\"",
            "sep=;\nTeam, spring 2026;;\n;;\nSKILL;Name;;\n9/20;Mary Ann;;\n;;\n50%;Bo;;\n\n",
            "#,Player,Notes,Made,Attempts\n1,Mary Ann,\"tall,\n\"\"quick\"\"\",9,20\n2,Bo,,600.0,1.2E+03",
            "name,skill,rebound\nMary Ann,0.45,\n# on the bench: Cy\nBo,0.5,0.5",
            "Mary Ann,0.45\nBo,0.5",
            "name,skill\nMary Ann,0,45\nBo,0,5",
        ],
    );
    all_read_as(
        roster,
        "Ana 1/2 9/10; Bo 1/4 4/5",
        &["Rebound,Name,Skill\n0.9,Ana,0.5\n80%,Bo,0.25"],
    );
}

#[test]
fn doubtful_rosters_are_refused_with_line_and_cause() {
    all_are_refused(
        roster,
        &[
            ("name,skill\nAna,0.5\nBo,45", 3, "45%"),
            ("name;skill\nAna;0,5\nAna;0,4", 3, "used twice"),
            ("name,made,attempts\nAna,1,2\nBo,21,20", 3, "more than 20 attempts"),
            ("name,made,attempts\nAna,0,0\nBo,1,2", 2, "0 attempts"),
            ("name;made;attempts\nAna;1;1.000\nBo;1;2", 2, "digits alone"),
            ("name,skill,age\nAna,0,45\nBo,0,5,30", 3, "4 values"),
            ("name,skill\nAna,0.5\nBo,\n", 3, "no skill"),
            ("name,skil\nAna,0.5\nBo,0.4", 1, "did you mean `skill`"),
            ("name,skill,rebond\nAna,0.5,0.9\nBo,0.4,0.9", 1, "did you mean `rebound`"),
            ("name,skill,skill\nAna,0.5,0.9\nBo,0.4,0.9", 1, "twice"),
            ("name,skill\n\"Ana,0.5\nBo,0.4", 2, "never closed"),
            ("name,made,attempts\nAna,1,2\nBo,1,2\nTotal,2,4", 4, "summary"),
            ("Ana,9,20\nBo,1,2", 1, "no header"),
            ("name,skill\nAna,0.5", 2, "from 2"),
        ],
    );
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

const SAMPLES: [&str; 6] = [
    "seed = 7\nhalf_width = 0.01\n[[experiment]]\nname = 'a'\ngame = 'knockout'\nplayers = { Ana = '45%', Bo = 0.5 }\nrebounds = [0.9, 1]\n\
     [[experiment]]\ngame = 'dice'\ndice = { A = [1, 2.5], B = [-3, 0x10] }\ncount = { A = 2 }\nsweep.rolls = [1, 3]\n\
     [[experiment]]\ngame = 'ladder'\nlines = 4\nrows = 2\n[experiment.sweep]\ndensity = { from = 0.1, to = 0.3, step = 0.1 }\n",
    "Title\nname;skill;rebound\n\"Zoë \"\"Z\"\"\";0,45;9/10\nBo;50 %;\n",
    "name made attempts\nMary Ann 9 20\nBo 1 2\n",
    "name,face 1,face 2\nA,\"1,5\",2\nB,3,4\n",
    "# dice\n\"é\": 1 2 3\nB = [4, 5, 6]\nC,\"7 8\"\n",
    "7 5\nA  B  あ\n|--|  |\n|  |--|\n|  |  |\n1  2  3\n",
];

/// Any outcome but a panic will do, and an error must be fit for a terminal.
fn feed_every_parser(bytes: &[u8]) -> Result<(), TestCaseError> {
    let Ok(source) = Source::decode("noise".into(), bytes) else { return Ok(()) };
    let config = Config::parse(&source.text).and_then(|config| config.check_playable());
    for error in
        [config.err(), read_roster(&source).err(), read_dice(&source).err(), trace(&source).err()]
            .into_iter()
            .flatten()
    {
        prop_assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::testing::cases(10_000))]

    #[test]
    fn random_bytes_never_panic(bytes: Vec<u8>) {
        feed_every_parser(&bytes)?;
    }

    #[test]
    fn random_punctuation_never_panics(text in "(name|skill|face|[A\\-0-2é,;:=\"\\[\\]|#% \t\n\u{a0}]){0,40}") {
        feed_every_parser(text.as_bytes())?;
    }

    #[test]
    fn mangled_samples_never_panic(
        sample in prop::sample::select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0usize..4, "[ -~é\t\n\u{1b}\u{3000}]{0,2}|e999|nan|-1|0|\"\""), 1..4),
    ) {
        let mut text: Vec<char> = sample.chars().collect();
        for (place, cut, inserted) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + cut), inserted.chars());
        }
        feed_every_parser(String::from_iter(text).as_bytes())?;
    }
}
