//! Wrong input gets status 2, its place and its fix, before anything is touched.

use crate::support::{MIXED, Sandbox};

#[test]
fn a_wrong_config_is_pointed_at_and_earlier_output_is_untouched() {
    let knockout = |keys: &str| format!("[[experiment]]\ngame = 'knockout'\n{keys}");
    let dice = |keys: &str| format!("[[experiment]]\ngame = 'dice'\n{keys}");
    let ladder = |keys: &str| format!("[[experiment]]\ngame = 'ladder'\nlines = 256\n{keys}");
    let cases = [
        ("trails = 5".into(), "1:1", "did you mean `trials`"),
        ("seed = 1\n".into(), "1:9", "no experiments"),
        ("trials = 0".into(), "1:10", "from 1"),
        ("trials = 1.5".into(), "1:10", "whole number"),
        ("trials = 2e15".into(), "1:10", "limit of 1,000,000,000,000,000"),
        ("confidence = 95".into(), "1:14", "from 0.01 to 0.999999999"),
        ("half_width = 0".into(), "1:14", "from 0.0000001 to 0.5"),
        ("half_width = nan".into(), "1:14", "from 0.0000001 to 0.5"),
        (format!("seed = {}", "[".repeat(100_000)), "1:", "limit of 80 levels"),
        (format!("seed = [{}]", "1,".repeat(600_000)), "1:1", "limit of 500,000"),
        ("[[experiment]]\ngame = 'nockout'".into(), "2:8", "did you mean `knockout`"),
        (knockout("player = [0.5, 0.5]"), "3:1", "did you mean `players`"),
        (knockout("lines = 3"), "3:1", "unknown key `lines`"),
        (knockout("players = [0.5, 1.5]"), "3:17", "between 0 and 1"),
        (knockout("players = [0.5, nan]"), "3:17", "not a number"),
        (knockout("players = [0.5, 45%]"), "3:", "in quotes"),
        (knockout("players = [0.5]"), "3:11", "from 2"),
        (knockout("players = [0.5, 0.5]\nsize = 2"), "4:8", "cannot both"),
        (knockout("players = [0.5, 0.5]\nrebounds = [1, 1, 1]"), "4:12", "3 chances for 2 players"),
        (knockout("size = 1001\nskill = 0.5"), "3:8", "limit of 1,000"),
        (knockout("players_file = 'gone.csv'"), "3:16", "relative to the config"),
        (knockout("players = { Ana = 1, Bo = 0.5, Cy = 1 }"), "3:11", "Ana and Cy never miss"),
        (knockout("players = [0.5, 0, 0]"), "3:11", "B and C stand next to each other"),
        (knockout("players = [0.5, 0.5]\nrebounds = 0"), "3:11", "A and B never score once"),
        (knockout("players = [0, 0]\nrebounds = 1"), "3:11", "A and B miss every first shot"),
        (knockout("players = [0.5, 0.999999999, 0.999999999]"), "1:1", "oddsworks solve"),
        (knockout("players = [1e-200, 1e-200]"), "1:1", "oddsworks solve"),
        (
            knockout("players = [0.5, 0.5]\nmetrics = ['duels']\nhalf_width = 0.1"),
            "1:1",
            "only means",
        ),
        (knockout("players = [0.5, 0.5]\nmetrics = ['wins']"), "4:12", "did you mean `win`"),
        (dice("dice = { A = [1], B = [] }"), "3:23", "no faces"),
        (dice("dice = [[1e-20], [1e20]]"), "3:8", "limit of 30 digits"),
        (dice("set = 'grim'"), "3:7", "did you mean `grime`"),
        (dice("set = 'grime'\npick = ['A', 'a']"), "4:14", "picked twice"),
        (dice("set = 'grime'\ncount = 1001"), "4:9", "limit of 1,000"),
        (
            dice("set = 'grime'\nname = 'x'\n[[experiment]]\nname = 'x'\ngame = 'dice'"),
            "6:8",
            "used twice",
        ),
        (ladder("rungs = 5\ndensity = 0.5"), "5:11", "only goes with `rows`"),
        (ladder("rows = 5"), "1:1", "`density` is missing"),
        (ladder("sweep.rungs = { from = 1, to = 9, step = 0 }"), "4:42", "step of zero"),
        (ladder("sweep.rungs = { from = 1, to = 1e200 }"), "4:15", "limit of 10,000"),
        (
            ladder("sweep = { rungs = { from = 1, to = 200 }, seed = { from = 1, to = 200 } }"),
            "4:50",
            "limit of 10,000",
        ),
        (ladder("sweep.rungs = { from = 1, to = 10_000 }"), "1:1", "limit of 3,000,000"),
        (ladder("sweep.rungs = []"), "4:15", "from 1"),
        (ladder("rungs = 1\nsweep.rungs = [2]"), "5:15", "both set and swept"),
    ];
    let sandbox = Sandbox::with(MIXED);
    let earlier = sandbox.estimates("out", "");
    for (config, place, cause) in cases {
        sandbox.write("bad.toml", config);
        sandbox
            .run("run bad.toml --out out")
            .exits(2)
            .says(&format!("bad.toml:{place}"))
            .says(cause);
        assert_eq!(sandbox.read("out/estimates.csv"), earlier);
    }
    sandbox.run("run bad.toml").exits(2);
    assert!(!sandbox.has("results"));
}

#[test]
fn a_wrong_command_line_names_what_is_allowed() {
    let sandbox = Sandbox::with(MIXED);
    sandbox.write("huge.toml", "#".repeat(5 << 20));
    sandbox.write("binary.toml", b"PK\x03\x04\0\0\0\0\0\0\0\0");
    for (line, cause) in [
        ("run nowhere.toml", "cannot read nowhere.toml"),
        ("run huge.toml", "limit of 4 MiB"),
        ("run binary.toml", "not a text file"),
        ("run c.toml --trials -5", "from 1"),
        ("run c.toml --threads 0", "from 1"),
        ("run c.toml --shard 0/2", "I from 1 to N"),
        ("run c.toml --shard 3/2", "I from 1 to N"),
        ("converge c.toml --replicates 1", "from 2 to the limit of 100,000"),
        ("converge c.toml --trials 1e15", "over all replicates"),
        ("knockout 0.5 45", "45%"),
        ("knockout 0.5 -0.5", "between 0 and 1"),
        ("knockout 1 1", "A and B never miss"),
        ("init chess", "knockout, dice, ladder"),
        ("dice show grimy", "did you mean `grime`"),
        ("dice counter grime A Z", "unknown die `Z`"),
        ("dice counter rowett A B C", "none is left"),
        ("dice search --dice 3 --sides 20 --faces 1..20", "68,923,264,410"),
        ("dice build --players 6", "limit of 5"),
        ("ladder draw --names a,b --prizes x,y,z", "2 labels for 3 lines"),
        ("ladder fair --lines 5 --tolerance 0", "exactly fair"),
    ] {
        sandbox.run(line).exits(2).says(cause);
    }
}
