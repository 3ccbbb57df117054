use oddsworks_core::input::Source;
use proptest::prelude::*;

use super::{read_roster, read_uncertain_roster};
use crate::table_tests::{LAYOUTS, name};
use crate::testing::{all_are_refused, all_read_as};

fn roster(text: &str) -> Result<String, String> {
    let players =
        read_roster(&Source::new("roster.csv", text)).map_err(|error| error.to_string())?;
    let describe = |player: &crate::knockout::Player| {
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
            "Player Name skill\nMary Ann 0.45\nBo 0.5",
            "name              skill\nMary Ann 0.45\nBo 0.5",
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

const ANA_AND_BO: &str = "Ana 3/5 3/5; Bo 9/20 9/20";

#[test]
fn an_empty_cell_moves_no_other() {
    all_read_as(
        roster,
        ANA_AND_BO,
        &[
            "Player\tGP\tFTM\tFTA\tPTS\tJoined\tNotes\nAna\t20\t120\t200\t410\t1 Sep 2025\t\nBo\t\t90\t200\t380\t3 Oct 2025\t",
            "Player\tGP\tFTM\tFTA\tNotes\nAna\t20\t120\t200\nBo\t\t90\t200\tback soon",
            "name  skill%  made  attempts\nAna   60\nBo            9     20",
            "name  skill  notes\nAna   0.6    captain\nBo    0.45",
            "Player  GP  FTM  FTA\nAna     20  120  200\nBo           90  200",
            "Player GP FTM FTA Notes\nAna 20 120 200 back soon\nBo - 90 200 -",
            "  name  team skill\n1  Ana  Reds  0.60\n2   Bo Blues  0.45",
            "name,skill,rebound\nAna,0.6,NA\nBo,0.45,-",
        ],
    );
    let header = "Player GP FTM FTA PTS Notes\nAna    20 120 200 410 captain";
    all_are_refused(
        roster,
        &[
            (&format!("{header}\nBo        90  200 380 back soon"), 3, "which column"),
            (&format!("{header}\nBo 90 200 380 back soon"), 3, "which column"),
            (&format!("{header}\nBo  90 200 380 3 Oct"), 3, "which column"),
            (&format!("{header}\nBo Kim 20 90 200 380"), 3, "which column"),
            (&format!("{header}\nBo 90 200 380 x"), 3, "5 values for 6 columns"),
            ("team name skill\nReds Ana 0.6\n     Bo Kim 0.45", 3, "which column"),
            ("name  made  GP  attempts\nKid 1  5  1  9\nKid 2  7    9", 3, "which column"),
            ("team name skill\nReds Ana 0.6\n Bo Kim 0.45", 3, "which column"),
        ],
    );
}

#[test]
fn made_and_attempts_may_share_a_cell() {
    all_read_as(
        roster,
        ANA_AND_BO,
        &[
            "Player,FTM-A\nAna,120-200\nBo,90-200",
            "Player,FGM/A,FTM/A,FT%\nAna,1/2,120/200,.600\nBo,1/3,90/200,.450",
            "Player,M-A\nAna,120-200\nPlayer,M-A\nBo,90-200",
            "Player\tFTM-FTA\nAna\t120 – 200\nBo\t90 – 200",
            "name,made/attempts\nAna,120 of 200\nBo,90 of 200",
            "Starters\tMIN\tFG\tFT\nAna\t31\t1-9\t6-10\nBench\tMIN\tFG\tFT\nBo\t9\t0-0\t9-20",
            "Player,FT,FT%\nAna,0.4-0.6,60.0\nBo,1.0-2.1,45.0",
        ],
    );
    all_are_refused(roster, &[("Player,FTM-A\nAna,6-Oct\nBo,9-20", 2, "like 120-200")]);
}

#[test]
fn a_printed_share_outranks_averages_but_not_counts() {
    all_read_as(
        roster,
        "Ana 17/20 17/20; Bo 9/10 9/10",
        &[
            "Player,FT,FTA,FT%\nAna,0.4,0.4,.850\nBo,2.7,3.0,.900",
            "Player,FTM,FTA,FT%\nAna,0.0,0.0,85.0\nBo,2.7,3.0,",
            "Player,FT,FTA,FT%\nAna,2.0,2.0,.850\nBo,3.0,3.0,.900",
            "Player,FT,FTA,FT%\nAna,17.0,20.0,0.8\nBo,9.0,10.0,0.9",
            "Player,FTM,FTA,Rebounds\nAna,1.7,2.0,4.4\nBo,0.9,1.0,0.7",
        ],
    );
    all_are_refused(
        roster,
        &[
            ("Player,FT,FTA,FT%\nAna,2,2,.850\nBo,9,10,.900", 2, "2 of 2 is not"),
            ("Player,FTM,FTA,FT%\nAna,0.0,0.0,0.0\nBo,2.7,3.0,90.0", 2, "0 attempts"),
            ("Player,FTM,FTA,Rebounds\nAna,1.2,2.0,0.4\nBo,0.9,2.0,0.7", 1, "box score"),
            ("Player,FT%,Rebounds\nAna,.600,0.4\nBo,.450,0.7", 1, "box score"),
            ("name,FT%\nAna,60\nBo,0.45", 3, "ambiguous"),
            ("name,skill %\nAna,1\nBo,45", 2, "ambiguous"),
        ],
    );
    let averages = Source::new("f", "Player,FT,FTA,FT%\nAna,2.0,2.0,.850\nBo,3.0,3.0,.900");
    assert!(read_uncertain_roster(&averages).is_err());
}

#[test]
fn a_row_of_sums_is_refused_whatever_its_name() {
    let shots = |rows: &str| format!("name,made,attempts\n{}", rows.replace(' ', "\n"));
    all_are_refused(
        roster,
        &[
            (&shots("Ana,120,200 Bo,90,200 Everyone,210,400"), 4, "the sum of"),
            (&shots("Reds,210,400 Ana,120,200 Bo,90,200"), 2, "the sum of"),
            (&shots("Ana,1,2 Bo,1,3 Reds,2,5 Cy,4,9 Di,1,7 Blues,5,16 Both,7,21"), 4, "3 rows"),
            (&shots("Ana,1.2,2.0 Bo,0.9,2.0 Reds,2.2,4.0"), 4, "the sum of"),
            (&shots("\"Ana\",1,2 \"Bo\",1,3 \"Reds\",2,5"), 4, "the sum of"),
            ("name,skill\nAna,0.6\nBo,0.4\nReds average,0.5", 4, "summary"),
        ],
    );
    let quoted = shots("Ana,1,2 Bo,1,3 \"Cy\",2,5");
    all_read_as(roster, "Ana 1/2 1/2; Bo 1/3 1/3; Cy 2/5 2/5", &[&quoted]);
}

#[test]
fn every_bad_row_of_a_league_is_named_at_once() {
    let mut text =
        "Rk,Player,Team,FT,FTA,FT%\n1,Ana,2TM,9,20,.450\n1,Ana,BOS,4,10,.400\n".to_owned();
    text += "1,Ana,LAL,5,10,.500\n2,Bo,BOS,1,4,.250\n";
    text.extend((3..63).map(|rank| format!("{rank},Reserve {rank},BOS,0,0,\n")));
    let message = roster(&(text + ",League Average,,,,.780")).unwrap_err();
    let places = message.lines().filter_map(|line| line.trim().strip_prefix("roster.csv:"));
    let lines = Vec::from_iter(
        places.map(|place| place.split(':').next().unwrap().parse::<usize>().unwrap()),
    );
    assert_eq!(Vec::from_iter([3, 4].into_iter().chain(6..=66)), lines);
    for advice in ["season's total", "never shot", "row of totals"] {
        assert_eq!(message.matches(advice).count(), 1, "{message}");
    }
}

#[test]
fn what_is_ignored_or_assumed_is_noted() {
    for (text, note) in [
        ("Spring\nname,skill\nAna,0.5\nBo,0.4", "f:1: ignored `Spring` as a title"),
        ("name,skill\nAna,0.5\nName,Skill\nBo,0.4", "f:3: ignored `Name,Skill` as the header"),
        ("name,age,skill,\nAna,9,0.5\nBo,8,0.4", "f:1: ignored the column `age`"),
        ("name,ft%\nAna,81\nBo,50", "f:1: the skills are read as percentages"),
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
    fn a_roster_with_empty_cells_is_read_rightly_or_refused(
        rows in prop::collection::btree_map(name(), ("([1-9])?", 1..97u32, "([a-z]{3}( [a-z]{3})?)?"), 2..6),
    ) {
        let mut table = vec![["Player", "GP", "FT", "FTA", "PTS", "Notes"].map(String::from).to_vec()];
        table.push(["Ana", "9", "1", "97", "400", "captain"].map(String::from).to_vec());
        let mut expected = "Ana 1/97 1/97".to_owned();
        for (name, (games, made, notes)) in rows {
            expected += &format!("; {name} {made}/97 {made}/97");
            table.push(vec![name, games, made.to_string(), "97".into(), "400".into(), notes]);
        }
        for text in LAYOUTS.map(|layout| layout(&table)) {
            let is_single_spaced = text.starts_with("Player GP");
            prop_assert!(roster(&text).map_or(is_single_spaced, |read| read == expected), "{}", text);
        }
    }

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
