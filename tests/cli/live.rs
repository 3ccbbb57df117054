//! The playground's sessions, with no browser.

use oddsworks::live::{Input, Problem, Session, Shown};
use oddsworks::{Config, Options, Question};

fn input(text: &str) -> Input {
    Input { text: text.into(), ..Input::default() }
}

/// Plays on so many `workers` in short legs, until there have been so many `looks`.
fn played(input: &Input, workers: u64, looks: usize) -> Session {
    let mut sessions = Vec::from_iter((0..workers).map(|_| Session::open(input).unwrap()));
    while sessions[0].advance().unwrap().looks < looks {
        let shards = sessions.iter_mut().zip(1..).map(|(it, index)| it.play(index, workers, 1e-3));
        for counts in Vec::from_iter(shards.map(Result::unwrap)) {
            sessions.iter_mut().for_each(|session| session.absorb(&counts).unwrap());
        }
    }
    sessions.pop().unwrap()
}

fn shown(mut session: Session) -> Shown {
    session.show().unwrap().unwrap()
}

#[test]
fn any_number_of_workers_gives_the_rows_of_a_run() {
    let text = "[[experiment]]\nname = 'k'\ngame = 'knockout'\nplayers = [0.3, 0.5]\nhalf_width = 0.002\n\
        [[experiment]]\nname = 'd'\ngame = 'dice'\nset = 'efron'\nsweep.trials = [10, 150_001, 450_000]";
    let mut csv = Vec::new();
    let config = Config::parse(text).unwrap();
    oddsworks::run(config.experiments(), &Options::default()).unwrap().write_csv(&mut csv).unwrap();
    for workers in [1, 3] {
        assert_eq!(shown(played(&input(text), workers, 1)).files[0].1.as_bytes(), csv);
    }
}

#[test]
fn a_program_has_estimates_before_the_solver_and_then_the_answers_of_odds() {
    let text = "event six = d6 == 6\noutput x = normal(0, 1)";
    let mut session = played(&input(text), 2, 3);
    let early = session.show().unwrap().unwrap().html.unwrap();
    assert!(!early.contains("exact<") && early.contains("has not answered yet"), "{early}");
    assert!(!session.solve().unwrap());
    let question = Question::new(text).distribution(true).trials(10_000);
    let csv = oddsworks::odds(&question, &Options::default()).unwrap().to_csv();
    assert_eq!(shown(session).files[0].1, csv);
}

#[test]
fn a_table_has_exactly_at_least_and_at_most() {
    let mut session = Session::open(&input("2d4")).unwrap();
    assert!(session.solve().unwrap());
    let cells = ["12.5%", "93.75%", "18.75%"].map(|it| format!("<td class=\"number\">{it}</td>"));
    assert!(shown(session).html.unwrap().contains(&format!(">3</td>{}", cells.concat())));
}

#[test]
fn a_sweep_takes_a_range_or_a_list() {
    let text = "param p = 0.5\nparam roll() = d6\nevent hit = chance(p) and roll() > 2";
    for (name, values, points) in [
        ("p", " 0 .. 1 step 25% ", 5),
        ("p", "0.1,1/3,", 2),
        ("roll", "d4, d{1, 9}, 2d6", 3),
        ("roll", "d{1..3}, d{1, 9}, 2d6", 3),
    ] {
        let input = Input { sweep: Some((name.into(), values.into())), ..input(text) };
        assert_eq!(shown(played(&input, 1, 1)).files[0].1.lines().count(), 1 + points, "{values}");
    }
}

#[test]
fn a_doubtful_sweep_is_refused_in_the_words_of_its_field() {
    let text = "param n = 1.0\noutput x = n * d6";
    for (values, cause) in [
        ("0.1..0.9", "give a `step`"),
        ("0...1 step 0.1", "two dots"),
        ("0,25", "decimal mark"),
        ("1,000,000", "thousands mark"),
        ("1,5, 2,5", "decimal mark"),
        ("1 to 5", "like 1..10"),
    ] {
        let input = Input { sweep: Some(("n".into(), values.into())), ..input(text) };
        let told = Problem::of(&Session::open(&input).err().unwrap()).text;
        assert!(told.contains(cause) && !told.contains("params."), "{told}");
    }
}

#[test]
fn only_a_problem_in_the_text_has_a_place_in_the_editor() {
    let place = |input: &Input| Problem::of(&Session::open(input).err().unwrap()).place;
    assert_eq!(place(&input("x = d6\noutput y = z")), Some([2, 12]));
    let text = "param n = 1\noutput x = n";
    assert_eq!(place(&Input { values: [("n".into(), "x".into())].into(), ..input(text) }), None);
}

#[test]
fn dice_notation_alone_is_a_program() {
    let text = "# Ability scores\n4d6kh3\nd20 + 5 >= 15\nmax(d6, d6); -d4";
    let odds = oddsworks::odds(&Question::new(text), &Options::default()).unwrap().answers();
    let expected = [
        ("event", "d20 + 5 >= 15", 0.55),
        ("output", "4d6kh3", 15_869.0 / 1_296.0),
        ("output", "max(d6, d6)", 161.0 / 36.0),
        ("output", "-d4", -2.5),
    ];
    assert_eq!(odds.len(), expected.len());
    for (answer, (metric, subject, value)) in odds.iter().zip(expected) {
        assert_eq!((answer.metric(), answer.subject()), (metric, subject));
        assert!((answer.value() - value).abs() < 1e-12);
    }
}
