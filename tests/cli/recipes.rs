//! The manual's recipes for loading `estimates.csv`, run as they are printed.

use std::fs;

use crate::support::{Sandbox, in_project, rows};

/// Over a hundred rows of 0 and 1 with digits for names come first, then a player `NA` and a mean.
const CONFIG: &str = "trials = 1000\n\
    [[experiment]]\nname = '007'\ngame = 'ladder'\nlines = 12\nrungs = 0\n\
    [[experiment]]\nname = '008'\ngame = 'knockout'\nplayers = { NA = 0.5, 'Zoë' = 0.4 }\nmetrics = ['win', 'duels']";

/// `question` must print the sums of `hits` and `estimate`, the rows of `NA` and of `Zoë`, and the first name.
fn check(start: &str, interpreter: &str, question: &str) {
    let page = fs::read_to_string(in_project("docs/outputs.md")).unwrap();
    let recipe = page.split("```").find(|block| block.starts_with(start)).unwrap();
    let sandbox = Sandbox::with(CONFIG);
    sandbox.write("recipe", format!("{}{question}", recipe.split_once('\n').unwrap().1));
    let rows = rows(&sandbox.estimates("results/my", ""));
    let sum = |column: &str| rows.iter().flat_map(|row| row[column].parse::<f64>()).sum::<f64>();
    let ran = sandbox.shell(&format!("LC_ALL=C.UTF-8 {interpreter} recipe")).exits(0);
    assert_eq!(ran.out.trim(), format!("{} {:.3} 1 1 007", sum("hits"), sum("estimate")));
    assert_eq!(ran.err, "");
}

const IN_PYTHON: &str = "print(rows['hits'].sum(), format(rows['estimate'].sum(), '.3f'), \
    *((rows['subject'] == name).sum() for name in ['NA', 'Zoë']), rows['experiment'][0])";

#[test]
#[ignore = "needs pandas"]
fn pandas() {
    check("python\nimport pandas", "python3", IN_PYTHON);
}

#[test]
#[ignore = "needs polars"]
fn polars() {
    check("python\nimport polars", "python3", IN_PYTHON);
}

#[test]
#[ignore = "needs R"]
fn r() {
    let question = "named <- function(name) sum(rows$subject == name, na.rm = TRUE)\n\
        cat(sum(rows$hits, na.rm = TRUE), sprintf('%.3f', sum(rows$estimate)), named('NA'), named('Zoë'), rows$experiment[1])";
    check("r\n", "Rscript", question);
}
