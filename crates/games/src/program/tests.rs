//! Whole programs: what they mean, what they refuse, and the machine against the solver.

use oddsworks::{Config, Verdict};
use oddsworks_core::simd::CpuPath;
use proptest::prelude::*;

use crate::audits::{self, audit_at_length, audit_edge, audit_on_every_path};
use oddsworks_language::builtins;
use oddsworks_language::testing::programs;

macro_rules! example {
    ($name:literal) => {
        include_str!(concat!("../../../../configs/programs/", $name, ".odds"))
    };
}

pub const EXAMPLES: [(&str, &[f64]); 9] = [
    (example!("craps"), &[244.0 / 495.0]),
    (example!("risk"), &[0.567592872135, 2.69220048853]),
    (example!("fight"), &[0.0644591005686, 9.45306782663]),
    (example!("knockout"), &[0.0108415695581, 3.47560839752]),
    (example!("ladder"), &[0.217446927106]),
    (example!("ruin"), &[0.11850053134]),
    (example!("sixes"), &[21.4298244533]),
    (example!("given"), &[5.44842952037]),
    (example!("pools"), &[0.1576, 0.9, 14.0 / 9.0, 43142.0 / 15625.0, 4.94975994513, 124.0 / 11.0]),
];

pub fn keys(text: &str, more: &str) -> String {
    format!("game = 'program'\nprogram = '''\n{text}\n'''\n{more}")
}

pub fn config(text: &str, more: &str) -> String {
    format!("[[experiment]]\n{}", keys(text, more))
}

/// The solver's value for each row. Events come before outputs.
pub fn exact(text: &str, more: &str) -> Vec<Option<f64>> {
    solve(&keys(text, more))
}

fn solve(keys: &str) -> Vec<Option<f64>> {
    let config = Config::parse(&format!("[[experiment]]\n{keys}")).unwrap();
    config.experiments()[0].setup.solve::<f64>().values
}

pub fn is_close(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= 1e-10 * expected.abs()
}

#[track_caller]
fn assert_close(found: &[Option<f64>], expected: &[f64]) {
    let agree =
        |(found, &expected): (&Option<f64>, _)| found.is_some_and(|x| is_close(x, expected));
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(agree),
        "{found:?} for {expected:?}"
    );
}

#[test]
fn the_examples_give_their_reference_values_and_the_machine_agrees() {
    for (text, expected) in EXAMPLES {
        assert_close(&exact(text, ""), expected);
        audit_on_every_path(&keys(text, ""), 120_003);
        audit_edge(&keys(text, ""));
    }
    let risk =
        |armies| exact(example!("risk"), &format!("metrics = 'event'\nparams = {{ {armies} }}"));
    assert_close(&risk("attackers = 30, defenders = 30"), &[0.676113632632]);
    assert_close(&risk("attackers = 300, defenders = 350"), &[0.508473777696]);
    assert_close(&exact(example!("fight"), "params.armour = 20"), &[0.01070480376, 16.6230820416]);
    assert_close(
        &exact(example!("sixes"), "metrics = 'output_at_least'\nvalues = [22]"),
        &[0.422710173875],
    );
}

#[test]
fn the_programs_for_knockout_and_ladders_agree_with_the_built_in_solvers() {
    for skills in ["[0.9, 0.05]", "[0.6, 0.4, 0.5]", "[0.3, 0.7, 0.5, 0.45, 0.2, 0.8]"] {
        let wins = solve(&format!("game = 'knockout'\nplayers = {skills}"));
        let wins = Vec::from_iter(wins.into_iter().flatten());
        let seat = wins.iter().zip(1..).map(|(win, seat)| win * f64::from(seat)).sum();
        assert_close(
            &exact(example!("knockout"), &format!("params.skill = {skills}")),
            &[wins[0], seat],
        );
    }
    for (lines, rungs) in [(3, 4), (4, 9), (5, 12)] {
        let size = format!("lines = {lines}\nrungs = {rungs}");
        let nobody =
            solve(&format!("game = 'ladder'\n{size}\nmetrics = 'home_exactly'"))[0].unwrap();
        assert_close(
            &exact(example!("ladder"), &format!("[experiment.params]\n{size}")),
            &[nobody],
        );
    }
}

#[test]
fn the_machine_is_right_past_the_solvers_reach() {
    let arrays = "a = 6 of 4d6kh3; b = 6 of 4d6kh3; event one = min(a >= b)";
    let estimates = audits::play(&keys(arrays, "exact = false"), 400_000, CpuPath::best());
    let row = estimates.rows().next().unwrap();
    assert!((row.estimate() - 0.20940818731).abs() < 4.0 * row.std_error(), "{}", row.estimate());
}

/// Each is worked out twice: with `one` as a constant, and as a name that only play can know.
#[test]
fn expressions_mean_what_the_manual_says() {
    for (expression, expected) in [
        ("-7 * one / 2 + 0", -4),
        ("-7 * one // 2", -4),
        ("-2 ^ (one + 1)", -4),
        ("2 ^ 3 ^ (one + 1)", 512),
        ("7%2 + 7 % (one + 2)", 2),
        ("(50% + 10%) * 5 * one", 3),
        ("0.1 + 0.2 * one == 0.3", 1),
        ("one in [2, 1] and one not in 2..5000", 1),
        ("[[1, 2], [3, 4]][one + 1][one]", 3),
        ("sum([x * x for x in 1..4 if x > one])", 29),
        ("count([one, 0, 0] or [0, 0, 2])", 2),
        ("7 * one % -3", -2),
        ("-7 * one % 3", 2),
        ("one + 2 * 3", 7),
        ("not one == 2", 1),
        ("one or 1 / (one - 1)", 1),
        ("one - 1 and [5][one + 1]", 0),
        ("if one then 2 else 3 + 4", 2),
        ("sum(one + 1..2 + 2)", 9),
        ("len(3..one)", 0),
        ("[4, one..3, 9][3]", 2),
        ("sum([5, 6, 7, 8][one + 1..3])", 13),
        ("sum(2 of one + 1)", 4),
        ("count([3, one, 3] >= 3)", 2),
        ("sort([one, 5, 3])[1]", 5),
        ("abs(one - 4)", 3),
        ("filter([one, 5, 3], [0, 2, 1])[2]", 3),
        ("sum(sets([one, 4, 4, 1, 4]) * [10, 1])", 32),
        ("sum(without([one, 4, 4], [4, 9]) * [10, 1])", 41),
        ("max(one, [2, 7], 3)", 7),
        ("(one - 1)d6", 0),
        ("(3 * one)d(one)kh(2)", 2),
        ("sum(draw(3, one..3) * [100, 10, 1])", 321),
        ("chance(one, 1) + chance(one - 1, 4)", 1),
        ("chance(one / 2 + 0.5)", 1),
    ] {
        for one in ["param one = 1", "one = d2; require one == 1"] {
            let keys = keys(&format!("{one}\noutput x = {expression}"), "");
            let estimates = audits::audit(&keys, 100);
            assert_eq!(estimates.rows().next().unwrap().estimate(), f64::from(expected), "{keys}");
        }
    }
}

#[test]
fn every_function_gives_its_examples_in_each_back_end_and_is_in_the_manual() {
    let manual = include_str!("../../../../docs/programs.md");
    for builtin in builtins::BUILTINS {
        assert!(manual.contains(&format!("`{}(", builtin.name)), "{}", builtin.name);
        assert!(!builtin.examples.is_empty() && builtin.help.starts_with(builtin.name));
        for (call, mean) in builtin.examples {
            assert!(call.contains(builtin.name), "{call}");
            for one in ["param one = 1", "one = d2; require one == 1"] {
                let text = format!("{one}\noutput x = {call}");
                if let builtins::Meaning::Law(law) = builtin.meaning
                    && law.is_continuous()
                {
                    let found =
                        audits::play(&keys(&text, "confidence = 0.9999"), 50_000, CpuPath::best());
                    assert!(
                        found.rows().next().unwrap().interval().contains(&mean.parse().unwrap()),
                        "{text}"
                    );
                    continue;
                } else if mean.contains('.') {
                    assert_close(&exact(&text, ""), &[mean.parse().unwrap()]);
                } else {
                    let config = Config::parse(&config(&text, "")).unwrap();
                    let exact =
                        config.experiments()[0].setup.all_exact::<dashu_ratio::RBig>().unwrap();
                    assert_eq!(exact.values[0].clone().unwrap().to_string(), *mean, "{text}");
                }
                audit_on_every_path(&keys(&text, ""), 2_000);
            }
        }
    }
}

#[test]
fn a_name_is_rolled_once_and_a_call_afresh() {
    let text = "def roll() = d6; def twice(x) = x - x; x = d6; xs = 1..3; turns = 0
        for i in xs { xs = [xs, 1]; turns += 1 }
        event name = x == x; event call = roll() == roll(); event argument = twice(d6) == 0
        output turns = turns";
    assert_close(&exact(text, ""), &[1.0, 1.0 / 6.0, 1.0, 3.0]);
    audits::audit(&keys(text, ""), 10_000);
}

proptest! {
    #![proptest_config(crate::testing::cases(100))]

    #[test]
    fn the_solver_confirms_the_machine_on_random_programs(text in programs::program(5)) {
        let more = "trials = 20_000\nmetrics = ['event', 'outcome', 'output_exactly']\nvalues = [0, 1, 2, 3]";
        let run = |config: Config| oddsworks::run(config.experiments(), &Default::default());
        let program = oddsworks_language::testing::compile(&text).unwrap();
        prop_assume!(!super::kernel::probe::sample(&program)[0].is_empty());
        let estimates = Config::parse(&config(&text, more)).and_then(run);
        prop_assume!(estimates.is_ok());
        prop_assert!(estimates.unwrap().rows().all(|row| row.verdict() == Verdict::Ok), "\n{text}");
    }
}

/// Any outcome but a panic will do, and an error must be fit for a terminal.
fn read_noise(text: &str) -> Result<(), TestCaseError> {
    let message = oddsworks_language::testing::compile(text)
        .err()
        .map(|error| error.to_string())
        .unwrap_or_default();
    prop_assert!(!message.contains(|c: char| c.is_control() && c != '\n'));
    Ok(())
}

proptest! {
    #![proptest_config(crate::testing::cases(1_000))]

    #[test]
    fn arbitrary_text_never_panics(text in any::<String>()) {
        read_noise(&text)?;
    }

    #[test]
    fn words_of_the_language_in_any_order_never_panic(
        text in "(param |def |if |then |else |while |for | in |event |output |require | of |chance|sum|sqrt|normal|poisson| given |[\\^]|x|x = |d|d6|kh|[.][.]|0[.]5|[0-2é≥!<=>+*/%#,;(){}\\[\\] \n-]){0,24}",
    ) {
        read_noise(&text)?;
    }

    #[test]
    fn mangled_examples_never_panic(
        example in prop::sample::select(&EXAMPLES[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0usize..4, "[ -~é\t\n\u{1b}\u{3000}]{0,2}|e999|999999999999999|-1|0"), 1..4),
    ) {
        let mut text: Vec<char> = example.0.chars().collect();
        for (place, cut, inserted) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + cut), inserted.chars());
        }
        read_noise(&String::from_iter(text))?;
    }
}

#[test]
#[ignore = "takes minutes"]
fn long_audit() {
    for (text, _) in EXAMPLES {
        audit_at_length(text.lines().next().unwrap(), &keys(text, ""), 100_000_000);
    }
}
