use proptest::prelude::*;

use super::read_roster;
use crate::input::Source;
use crate::input::table::tests::{LAYOUTS, name};
use crate::testing::{all_are_refused, all_read_as};

fn roster(text: &str) -> Result<String, String> {
    let players =
        read_roster(&Source::new("roster.csv", text)).map_err(|error| error.to_string())?;
    let describe = |player: &crate::games::knockout::Player| {
        format!("{} {} {}", player.name, player.skill.exact, player.rebound.exact)
    };
    Ok(players.iter().map(describe).collect::<Vec<_>>().join("; "))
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
            "Mary Ann, 0.45\nBo, 0.5",
            "Mary Ann | 0,45\nBo | 0,5",
            "notes|name|skill\n|Mary Ann|0.45\ntall|Bo|0.5",
            "Mary Ann 0,45\nBo 0,5",
            "name\t\tskill\nMary Ann\t0.45\nBo\t\t0.5",
            "name, skill, team\nMary Ann, 0,45\nBo, 0,5",
            "Player skill ratings\n# name,made,attempts\nname,skill\nMary Ann,0.45\nBo,0.5",
            "# name,made,attempts\nMary Ann,9,20\nBo,1,2",
            "Player,FT%\nMary Ann,.450\nBo,.500",
            "Player,FT%\nMary Ann,45.0\nBo,50%",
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
            ("Player,FT,FTA\nAna,13,16\nBo,5,10\nTeam Totals,18,26", 4, "summary"),
            ("Player,FT,FTA\nAna,13,16\nBo,5,10\nLeague Average,18,26", 4, "summary"),
            ("Player,FT,FTA\nAna,13,16\nBo,5,10\nOpponents,18,26", 4, "summary"),
            ("Name,Made,Attempts,Rebounds\nAna,13,16,1\nBo,5,10,0", 1, "box score"),
            ("Ana,0.8O\nBo,0.5", 1, "`0.8O` is not a number"),
            ("Ana,80\nBo,50", 1, "80%"),
        ],
    );
}

#[test]
fn a_box_score_gives_its_free_throws() {
    all_read_as(
        roster,
        "Ana 13/16 13/16; Bo 1/2 1/2",
        &[
            "Player,FT,FTA,FT%\nAna,13,16,.813\nBo,5,10,.500",
            "PLAYER_ID,PLAYER_NAME,FGM,FGA,FTM,FTA,FT_PCT\n7,Ana,1,2,13,16,0.813\n8,Bo,3,4,5,10,0.5",
            "Name,Made,Attempts\nAna,13,16\nName,Made,Attempts\nBo,5,10",
            "Name,Made,Attempts\nAna,1.3,1.6\nBo,0.5,1.0",
            "Name,Made,Attempts,Rebounds\nAna,13,16,7\nBo,5,10,0",
            "\"name\" \"made\" \"attempts\"\n\"1\" \"Ana\" 13 16\n\"2\" \"Bo\" 5 10",
        ],
    );
    let with_rebounds = "name,skill,rebound chance\nAna,0.5,1\nBo,0.25,0.8";
    all_read_as(roster, "Ana 1/2 1; Bo 1/4 4/5", &[with_rebounds]);
}

#[test]
fn what_is_ignored_or_assumed_is_noted() {
    for (text, note) in [
        ("Spring\nname,skill\nAna,0.5\nBo,0.4", "f:1: ignored `Spring` as a title"),
        ("name,skill\nAna,0.5\nName,Skill\nBo,0.4", "f:3: ignored `Name,Skill` as the header"),
        ("name,age,skill,\nAna,9,0.5\nBo,8,0.4", "f:1: ignored the column `age`"),
        ("name,ft%\nAna,81\nBo,0.5", "f:1: the skills are read as percentages"),
        ("name,skill,rebounds\nAna,0.5,1\nBo,0.4,1", "f:1: `rebounds` may be counts"),
        ("name,skill\nAna,0.5\nAverage Joe,0.4", "f:3: `Average Joe` may be a summary"),
        ("name,skill\nAna,0.5\n\"Total\",0.4", "f:3: `Total` may be a summary"),
        ("name,skill\nAna,0.5\n#Bo,0.4", "f:3: this row plays"),
        ("name,made,attempts\nAna,9,20\nBo,5,5", "f:3: skills are taken as certain, though Bo's"),
    ] {
        let source = Source::new("f", text);
        read_roster(&source).unwrap();
        let notes = source.take_notes();
        assert!(notes.len() == 1 && notes[0].starts_with(note), "{text:?} left {notes:?}");
    }
}

proptest! {
    #![proptest_config(crate::testing::cases(100))]

    #[test]
    fn a_random_roster_reads_back_from_every_layout(
        players in prop::collection::btree_map(name(), 1..97u32, 2..6),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let arranged = |row: [&str; 4]| Vec::from_iter(order.iter().map(|&at| row[at].to_owned()));
        let mut table = vec![arranged(["Player", "FT", "FTA", "Age"])];
        table.extend(players.iter().map(|(name, made)| arranged([name, &made.to_string(), "97", "20"])));
        let expected = players.iter().map(|(name, made)| format!("{name} {made}/97 {made}/97"));
        let texts = LAYOUTS.map(|layout| layout(&table));
        all_read_as(roster, &Vec::from_iter(expected).join("; "), &texts.each_ref().map(String::as_str));
    }
}
