use oddsworks_core::input::Source;
use proptest::prelude::*;

use super::trace;
use crate::testing::{all_are_refused, all_read_as};

fn routes(text: &str) -> Result<String, String> {
    let routes = trace(&Source::new("ladder.txt", text)).map_err(|error| error.to_string())?;
    Ok(Vec::from_iter(routes.iter().map(|route| format!("{}>{}", route.start, route.end)))
        .join(" "))
}

#[test]
fn ordinary_drawings_trace_alike() {
    all_read_as(
        routes,
        "A>2 B>1 C>3",
        &[
            "Who does the dishes?\n\nA  B  C\n|--|  |\n1  2  3\nGood luck!",
            "A title\n7 3\nA  B  C\n|--|  |\n1  2  3",
            "```\nA  B  C\n|--|  |\n```",
            "|--|  |",
            "A   B   C\n+---+   |\n|   |   |\n1   2   3",
            "A B C\n├┤│\n│││\n1 2 3",
            "A B C\n|-------|       |\n1 2 3",
            "A  B  C\n|--|  |\n   1 2 3",
        ],
    );
    all_read_as(routes, "A>-5 B>+1 C>+2", &["A   B   C\n|---|   |\n+1  -5  +2"]);
}

#[test]
fn a_label_belongs_to_the_line_that_it_stands_under() {
    all_read_as(
        routes,
        "A>you win B>-",
        &[
            "A       B\n|-------|\n        you win",
            "A       B\n|-------|\n     you win",
            "A\tB\n|-------|\n\tyou win",
        ],
    );
    all_read_as(routes, "A>* B>- C>-", &["A  B  C\n|--|  |\n   *", " A  B  C\n |  |  |\n *"]);
    all_read_as(routes, "A>tea B>cake", &["A B\n|---------|\ncake tea", "A  B\n|--|\ncake tea"]);
}

#[test]
fn a_size_may_count_the_lines_and_the_rows() {
    let rows = "|-| |\n| |-|\no";
    let texts = ["3 2", "3 2\nA B C", "A title\n3 2", "5 3"].map(|top| format!("{top}\n{rows}"));
    all_read_as(routes, "A>- B>o C>-", &texts.each_ref().map(String::as_str));
    all_read_as(routes, "2>y 1>x", &["2 1\n2 1\n|-|\nx y"]);
    all_read_as(routes, "1>y 2>x", &["1 2\n|-|\nx y"]);
}

#[test]
fn doubtful_drawings_are_refused_with_line_and_cause() {
    all_are_refused(
        routes,
        &[
            ("A       B\n|-------|\nyou win", 3, "first line alone, or each line"),
            ("A       B\n|-------|\n    *", 3, "1 label for 2 lines"),
            ("A B C\n├││", 2, "broken"),
            ("A  B  C\n|-x|  |\n|  |  |\n1  2  3", 2, "no part of a ladder"),
            ("A  B  C\n|--|  |\nx--|  |\n1  2  3", 3, "start with a line"),
            ("A  B\n|--|\noops\n|--|\n1  2", 3, "start with a line"),
            ("2 1\n|-|\no", 1, "the size, or two labels"),
            ("3 3\n|-| |\n| |-|\no", 1, "3 rows, but the drawing has 2"),
            ("5 4\nA B C\n|-| |\n1 2 3", 1, "a height of 4"),
            ("A  B\n1  2", 2, "not a whole ladder"),
        ],
    );
}

proptest! {
    #![proptest_config(crate::testing::cases(100))]

    #[test]
    fn a_random_ladder_reads_back_in_every_style(gaps in prop::collection::vec(0..4usize, 1..12)) {
        let mut balls = ['A', 'B', 'C', 'D', 'E'];
        gaps.iter().for_each(|&gap| balls.swap(gap, gap + 1));
        let mut expected = Vec::from_iter(balls.iter().zip(1..).map(|(ball, end)| format!("{ball}>{end}")));
        expected.sort();
        for [plain, rung] in [["|  ", "|--|  "], ["|   ", "+---+   "], ["│ ", "├─┤ "], ["│", "├┤"]] {
            let row = |&gap: &usize| plain.repeat(gap) + rung + &plain.repeat(3 - gap) + "\n";
            let rows: String = gaps.iter().map(row).collect();
            let labelled = format!("A title\nA B C D E\n{rows}1 2 3 4 5");
            all_read_as(routes, &expected.join(" "), &[&rows, &labelled]);
        }
    }
}
