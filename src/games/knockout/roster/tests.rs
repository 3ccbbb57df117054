use super::read_roster;
use crate::input::Source;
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
