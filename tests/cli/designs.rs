//! Sweeps of entries, geometric ranges, cases, and configs from standard input.

use crate::support::{Sandbox, rows};

const KNOCKOUT: &str = "trials = 2000\n[[experiment]]\ngame = 'knockout'";
const LADDER: &str = "trials = 2000\n[[experiment]]\ngame = 'ladder'";

/// The distinct values of `columns`, in order.
fn points(sandbox: &Sandbox, columns: &[&str]) -> String {
    let all = rows(&sandbox.estimates("out", ""));
    let point =
        |row: &crate::support::Row| Vec::from_iter(columns.iter().map(|key| &*row[*key])).join(" ");
    let mut points = Vec::from_iter(all.iter().map(point));
    points.dedup();
    points.join("; ")
}

fn hits(config: &str) -> Vec<String> {
    rows(&Sandbox::with(config).estimates("out", ""))
        .iter()
        .map(|row| row["hits"].clone())
        .collect()
}

#[test]
fn a_swept_entry_gives_the_counts_of_the_experiment_written_out() {
    let written =
        ["0.3", "0.4"].map(|bo| hits(&format!("{KNOCKOUT}\nplayers = [0.6, {bo}, 0.5]"))).concat();
    let table = "players = { Ana = 0.6, Bo = 0.1, Cy = 0.5 }";
    for keys in [
        format!("{table}\nsweep.'players.Bo' = {{ from = 0.3, to = 0.4, step = 0.1 }}"),
        format!("{table}\nsweep.players.bo = [0.3, '40%']"),
        format!("{table}\ncases = [{{ players.Bo = 0.3 }}, {{ 'players.Bo' = 0.4 }}]"),
        "players = [0.6, 0.1, 0.5]\nsweep.players.B = [0.3, 0.4]".into(),
        "cases = [{ players = { A = 0.6, B = 0.3, C = 0.5 } }, { players = [0.6, 0.4, 0.5] }]"
            .into(),
    ] {
        assert_eq!(hits(&format!("{KNOCKOUT}\n{keys}")), written, "{keys}");
    }
    let sandbox = Sandbox::with(
        "[[experiment]]\ngame = 'dice'\nset = 'rowett'\nsweep.count = { A = [1, 2], C = [3] }",
    );
    assert_eq!(points(&sandbox, &["count.A", "count.C"]), "1 3; 2 3");
}

#[test]
fn an_entry_of_a_file_or_a_built_in_set_can_be_swept() {
    let sandbox =
        Sandbox::with(&format!("{KNOCKOUT}\nplayers_file = 'team.csv'\nsweep.players.Bo = [0.3]"));
    sandbox.write("team.csv", "name,skill,rebound\nAna,0.6,\nBo,0.1,0.9");
    let swept =
        Vec::from_iter(rows(&sandbox.estimates("out", "")).iter().map(|row| row["hits"].clone()));
    assert_eq!(swept, hits(&format!("{KNOCKOUT}\nplayers = [0.6, 0.3]\nrebounds = [0.6, 0.9]")));
    sandbox.write("c.toml", sandbox.read("c.toml").replace(".Bo", ".Boo"));
    sandbox.run("run c.toml").exits(2).says("did you mean `Bo`");

    let dice = "trials = 2000\n[[experiment]]\ngame = 'dice'";
    assert_eq!(
        hits(&format!("{dice}\nset = 'rowett'\nsweep.dice = {{ A = [[0.5, 6]], C = ['d6'] }}")),
        hits(&format!("{dice}\ndice = [[0.5, 6], [2, 2, 2, 5, 5, 5], 'd6']"))
    );
}

#[test]
fn a_geometric_range_is_exact_where_it_can_be_and_whole_where_it_must() {
    for (keys, column, expected) in [
        (
            "lines = 2\nrungs = 1\nsweep.trials = { from = 1e3, to = 1e6, times = 10 }",
            "trials",
            "1000; 10000; 100000; 1000000",
        ),
        ("lines = 2\nsweep.rungs = { from = 1, to = 6, times = 1.5 }", "rungs", "1; 2; 3; 5"),
        (
            "lines = 2\nsweep.rungs = { from = 1, to = 100, times = 3.16227767 }",
            "rungs",
            "1; 3; 10; 32; 100",
        ),
        (
            "lines = 2\nrows = 1\nsweep.density = { from = 0.1, to = 0.001, times = 0.1 }",
            "density",
            "0.1; 0.01; 0.001",
        ),
    ] {
        assert_eq!(points(&Sandbox::with(&format!("{LADDER}\n{keys}")), &[column]), expected);
    }
}

#[test]
fn cases_change_together_and_slowest_however_their_table_is_saved() {
    let columns = ["lines", "rungs", "seed"];
    let expected = "2 4 1; 2 4 2; 3 16 1; 3 16 2";
    let cases = "cases = [{ lines = 2, rungs = 4 }, { lines = 3 }]\nrungs = 16";
    assert_eq!(
        points(&Sandbox::with(&format!("{LADDER}\nsweep.seed = [1, 2]\n{cases}")), &columns),
        expected
    );

    let sandbox =
        Sandbox::with(&format!("{LADDER}\nsweep.seed = [1, 2]\ncases_file = 'design.csv'"));
    for table in [
        "lines,rungs\n2,4\n3,16",
        "\u{feff}More rungs for more lines;;\r\nLines;Rungs;note\r\n2;4,0;short\r\n3;1,6E+01;\r\n",
        ",rungs,lines\n0,4.0,2\n1,16.0,3\n",
        "| lines | rungs |\n|---|---|\n| 2 | 4 |\n| 3 | 16 |",
        "lines,rungs\n-,-\n2,4\n3,16",
        "lines rungs\n2 4\n# 9 9\n3 16",
    ] {
        sandbox.write("design.csv", table);
        assert_eq!(points(&sandbox, &columns), expected, "{table}");
    }
    sandbox.write("design.csv", "lines,rungs,label\n2,4,short");
    sandbox.run("run c.toml --out out").exits(0).says("ignored the column `label`");
    std::fs::remove_file(sandbox.path("design.csv")).unwrap();
    sandbox.ok("merge out --out merged");
}

#[test]
fn a_table_of_cases_may_start_with_an_entry() {
    let players = "players = { Ana = 0.5, 'Mary Jo' = 0.5, 'Ng, Bo' = 0.5 }";
    let sandbox = Sandbox::with(&format!("{KNOCKOUT}\n{players}\ncases_file = 'design.csv'"));
    for separator in [",", ", ", ";", "\t", " | ", "  "] {
        sandbox.write("design.csv", "players.Ana,seed\n0.25,7".replace(',', separator));
        assert_eq!(points(&sandbox, &["players.Ana", "seed"]), "0.25 7", "{separator}");
    }
    sandbox.write("design.csv", "players.Ana players.Ana\n0.25 0.5");
    sandbox.run("check c.toml").exits(2).says("twice");
    for heading in ["players.Mary Jo", "\"players.Ng, Bo\""] {
        sandbox.write("design.csv", format!("{heading}\n0.25"));
        sandbox.ok("check c.toml");
    }
}

#[test]
fn cases_are_read_as_r_writes_them() {
    let keys = "players = { Ana = 0.5, Bo = 0.5 }\ncases_file = 'design.csv'";
    let sandbox = Sandbox::with(&format!("{KNOCKOUT}\n{keys}"));
    for table in [
        "'players.Ana','rebounds'\n0.9,0.5\n0.8,NA",
        "'','players.Ana','rebounds'\n'1',0.9,0.5\n'2',0.8,NA",
        "'players.Ana';'rebounds'\n0,9;0,5\n0,8;NA",
        "'players.Ana' 'rebounds'\n'1' 0.9 0.5\n'2' 0.8 NA",
        "'players.Ana'\t'rebounds'\n'1'\t0.9\t0.5\n'2'\t0.8\tNA",
        "  players.Ana rebounds\n1         0.9      0.5\n2         0.8       NA",
    ] {
        sandbox.write("design.csv", table.replace('\'', "\""));
        assert_eq!(points(&sandbox, &["players.Ana", "rebounds"]), "0.9 0.5; 0.8 ", "{table}");
    }
    sandbox.write("design.csv", "\"players.Ana\" \"rebounds\"\n\"7\" 0.9 0.5");
    assert_eq!(points(&sandbox, &["players.Ana", "rebounds"]), "0.9 0.5");
    sandbox.write("design.csv", "players.Ana,seed\n45,1\n0.5,x\n0.5,1,2,3\n0.5,1");
    let ran = sandbox.run("check c.toml").exits(2).says("3 rows");
    ran.says("design.csv:2:1:").says("design.csv:3:5:").says("design.csv:4:7:");
}

#[test]
fn shot_counts_survive_ranges_lists_and_cases() {
    let uncertain = format!("{KNOCKOUT}\nplayers = {{ Ana = 0.5, Bo = '9/20' }}\nuncertain = true");
    let check = |keys: &str, shots: &[&str]| {
        let sandbox = Sandbox::with(&format!("{uncertain}\n{keys}"));
        sandbox.write("design.csv", format!("players.Ana\n{}", shots.join("\n")));
        assert_eq!(points(&sandbox, &["players.Ana"]), shots.join("; "), "{keys}");
        let alone = |ana: &&str| hits(&uncertain.replace("0.5", &format!("'{ana}'")));
        let played = rows(&sandbox.read("out/estimates.csv"));
        assert!(played.iter().map(|row| row["hits"].clone()).eq(shots.iter().flat_map(alone)));
    };
    let sixths = ["1/6", "2/6", "3/6"];
    check("sweep.players.Ana = { from = '1/6', to = '3/6', step = '1/6' }", &sixths);
    check("sweep.players.Ana = ['1/6', '2 / 6', '3/6']", &sixths);
    check("sweep.players.Ana = ['1/2', '50%', '2/4']", &["1/2", "0.5", "2/4"]);
    check("sweep.players.Ana = { from = 0.25, to = 0.5, times = 2 }", &["0.25", "0.5"]);
    check("cases = [{ players.Ana = '3/4' }, { players.Ana = '150/200' }]", &["3/4", "150/200"]);
    check("cases_file = 'design.csv'", &["3/4", "150/200"]);

    for range in [
        "from = '1/6', to = '1/2', step = '1/6'",
        "from = 0, to = 1, step = '1/3'",
        "from = '1/10', to = '3/10', step = 0.1",
        "from = '1/8', to = '4/8', times = 2",
    ] {
        let config = format!("{uncertain}\nsweep.players.Ana = {{ {range} }}");
        Sandbox::with(&config).run("check c.toml").exits(2).says("steps are ambiguous");
        Sandbox::with(&config.replace("true", "false")).ok("check c.toml");
    }
}

#[test]
fn a_column_shows_counts_only_where_they_may_be_played() {
    let equals = format!("{KNOCKOUT}\nsize = 2\nsweep.rebounds = ['1/2']");
    let range = "sweep.skill = { from = '1/4', to = '2/4', step = '1/4' }";
    for (keys, expected) in [
        ("", "0.25 0.5; 0.5 0.5"),
        ("sweep.uncertain = [false, true]", "1/4 0.5; 2/4 0.5"),
        ("cases = [{ uncertain = true }]", "1/4 0.5; 2/4 0.5"),
    ] {
        let sandbox = Sandbox::with(&format!("{equals}\n{range}\n{keys}"));
        assert_eq!(points(&sandbox, &["skill", "rebounds"]), expected);
    }
    let cases = "cases = [{ players = ['3/4', 0.5] }, { players = ['6/8', 0.5] }]";
    let sandbox = Sandbox::with(&format!("{KNOCKOUT}\nuncertain = true\n{cases}"));
    assert_eq!(points(&sandbox, &["players"]), "[3/4, 0.5]; [6/8, 0.5]");
}

#[test]
fn a_cell_may_hold_a_flag_a_list_or_nothing() {
    let sandbox = Sandbox::with(&format!("{KNOCKOUT}\ncases_file = 'design.csv'"));
    sandbox.write(
        "design.csv",
        "players,rebounds,exact\n\"[0.5, 0.4]\",90%,TRUE\n\"{ X = 0.5, Y = 0.4 }\",,false",
    );
    assert_eq!(
        points(&sandbox, &["subject", "rebounds", "sweep.exact"]),
        "A 0.9 true; B 0.9 true; X  false; Y  false"
    );
}

#[test]
fn a_config_may_come_from_standard_input() {
    let sandbox = Sandbox::with(&format!("{KNOCKOUT}\nplayers = [0.5, 0.5]"));
    sandbox.shell("\"$0\" run - < c.toml").exits(0);
    assert_eq!(sandbox.read("results/stdin/estimates.csv"), sandbox.estimates("out", ""));
    assert!(sandbox.shell("\"$0\" solve - --fractions < c.toml").exits(0).out.contains("2/5"));
    sandbox.shell("echo 'seed = x' | \"$0\" check -").exits(2).says("standard input:1:");
}

#[test]
fn a_wrong_design_is_pointed_at() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.csv", "size,skil\n2,0.5");
    sandbox.write("value.csv", "size,skill\n2,0.5\n3,45");
    sandbox.write("thousands.csv", "size;skill;trials\n2;0,5;1.000");
    for (keys, place, cause) in [
        (
            "players = { Ana = 0.5, Bo = 0.4 }\nsweep.players.Anna = [0.1]",
            "c.toml:5:15",
            "did you mean `Ana`",
        ),
        ("players = [0.5, 0.4]\nsweep.players.Z = [0.1]", "c.toml:5:15", "the choices are A and B"),
        (
            "players = [0.5, 0.4]\nrebounds = 0.5\nsweep.rebounds.A = [0.1]",
            "c.toml:5:12",
            "table by name",
        ),
        ("size = 2\nsweep.'skill.A' = [0.1]", "c.toml:5:7", "no entries"),
        ("size = 2\nsweep.skill = { from = 0, to = 1, times = 2 }", "c.toml:5:15", "above 0"),
        (
            "size = 2\nsweep.skill = { from = 0.1, to = 0.9, times = 0.5 }",
            "c.toml:5:47",
            "never reaches",
        ),
        (
            "size = 2\nsweep.skill = { from = 0.1, to = 0.9, times = 1.000000001 }",
            "c.toml:5:15",
            "limit of 10,000",
        ),
        ("size = 2\ncases = [{ skill = 0.1 }, { skill = '10%' }]", "c.toml:5:27", "repeats"),
        ("size = 2\ncases = [{ skill = 0.1 }]\nsweep.skill = [0.2]", "c.toml:6:7", "swept twice"),
        ("size = 2\nskill = 0.3\ncases = [{ skill = 0.1 }]", "c.toml:6:12", "both set and swept"),
        ("cases = []", "c.toml:4:9", "from 1"),
        ("cases_file = 'typo.csv'", "typo.csv:1:6", "did you mean `skill`"),
        ("cases_file = 'value.csv'", "value.csv:3:3", "45%"),
        ("cases_file = 'thousands.csv'", "thousands.csv:2:7", "thousands"),
        ("sweep.players_file = { from = 1, to = 2 }", "c.toml:4:22", "cannot read"),
    ] {
        sandbox.write("c.toml", format!("{KNOCKOUT}\n{keys}"));
        sandbox.run("run c.toml").exits(2).says(place).says(cause);
    }
}
