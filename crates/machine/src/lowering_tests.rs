//! Compiled programs, played in every way, against a direct interpreter of their syntax trees.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use oddsworks_core::double::decode;
use oddsworks_core::input::{Source, from_float};
use oddsworks_language::builtins::BUILTINS;
use oddsworks_language::ir::{Measure, Measured};
use oddsworks_language::testing::interpreter::{self, Ending};
use oddsworks_language::testing::{cases, programs};
use oddsworks_language::{Options, Text, compile};
use proptest::prelude::*;

use crate::probe::one_trial;
use crate::ways::{self, End};

const WAYS: usize = 2_000;

fn spelt(measure: &Measure, value: i64) -> (String, String) {
    let text = match &measure.kind {
        Measured::Event | Measured::Condition => value.to_string(),
        Measured::Output { denominator } => {
            (RBig::from(value) / RBig::from(*denominator)).to_string()
        }
        Measured::Real => from_float(decode(value)).to_string(),
        Measured::Outcome { labels } => {
            labels.iter().find(|label| label.0 == value).unwrap().1.to_string()
        }
    };
    (measure.name.to_string(), text)
}

/// Tells whether the two could be compared.
#[track_caller]
fn assert_agrees(text: &str, is_traced: bool) -> bool {
    let options = Options { given: &[], probe: &one_trial, is_traced };
    let program = compile(&Text::all(&Source::new("p", text)), options);
    let program = program.unwrap_or_else(|error| panic!("{error}\n{text}"));
    let Some((trials, expected)) =
        ways::every_trial(&program, WAYS).zip(interpreter::endings(text, WAYS))
    else {
        return false;
    };
    if is_traced && trials.iter().any(|(chance, ending)| *chance > 1e-3 && ending.is_ok()) {
        let trace = crate::trace::first(&program, 1, None).unwrap();
        assert!(trace.fault.is_some() || !trace.steps.is_empty(), "{text}");
    }
    let mut found = BTreeMap::<_, f64>::new();
    for (chance, ending) in trials {
        let ending = match ending {
            Ok(values) => {
                let rows = program.measures.iter().zip(&values);
                let rows =
                    rows.filter(|(it, _)| it.kind != Measured::Condition && it.counts_in(&values));
                Ending::Measured(rows.map(|(it, &value)| spelt(it, value)).collect())
            }
            Err(End::Rejected) => Ending::Rejected,
            Err(End::Fault(_)) => Ending::Fault,
        };
        *found.entry(ending).or_default() += chance;
    }
    let differs = |ending: &&Ending| {
        let expected = expected.get(ending).map_or(0.0, |chance| chance.to_f64().value());
        (found.get(ending).unwrap_or(&0.0) - expected).abs() > 1e-12
    };
    let wrong = found.keys().chain(expected.keys()).find(differs);
    assert!(
        wrong.is_none(),
        "{:?} for {:?} of {wrong:?}\n{text}",
        wrong.map(|it| found.get(it)),
        wrong.map(|it| expected.get(it))
    );
    true
}

proptest! {
    #![proptest_config(cases(1_000))]

    #[test]
    fn lowering_keeps_the_meaning_of_random_programs(text in programs::program(2), is_traced: bool) {
        prop_assume!(assert_agrees(&text, is_traced));
    }
}

#[test]
fn the_interpreter_agrees_on_every_function_that_it_can_list() {
    let examples = BUILTINS.iter().flat_map(|builtin| builtin.examples);
    for (call, _) in
        examples.filter(|(call, mean)| !mean.contains('.') && !call.contains("binomial"))
    {
        let call = call.replace('\'', "\"");
        assert!(assert_agrees(&format!("one = d2; require one == 1; output x = {call}"), false));
    }
}
