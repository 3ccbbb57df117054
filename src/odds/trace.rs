//! One trial of a program, statement by statement.

use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::choose;
use oddsworks_core::text::{counted, grouped};
use oddsworks_games::program::trace;
use oddsworks_report::Grid;

use super::Question;

/// A trial as `oddsworks odds --trace` shows it.
#[derive(Debug)]
pub struct Trace {
    /// Each statement that ran, with its line, its rolls and the value that it set.
    pub text: String,
    /// What is probably a slip in the program.
    pub warnings: Vec<Error>,
    /// What ended the trial, if it did not reach its end.
    pub fault: Option<Error>,
}

impl Question {
    /// Plays the first trial, or the first in which the `event` with this name holds.
    ///
    /// # Errors
    /// Fails if the program is wrong, or no such trial comes up within some seconds.
    pub fn trace(&self, event: Option<&str>) -> Result<Trace> {
        let program = self.compile(true)?;
        let events = Vec::from_iter(
            (0..program.measures.len()).filter(|&it| program.measures[it].is_event()),
        );
        let names = Vec::from_iter(events.iter().map(|&index| &*program.measures[index].name));
        let find = |name| match choose("event", name, &names) {
            Err(error) if names.is_empty() => {
                Err(error.help("add a line like: event long = turns > 20"))
            }
            found => found.map(|position| events[position]),
        };
        let wanted = event.map(find).transpose()?;
        let trace::Trace { trial, steps, fault } = trace::first(&program, self.seed, wanted)?;

        let mut grid = Grid::with_header(["line", "statement", "gives", "rolls"]);
        let mut next = 0;
        for (number, step, rolls) in steps {
            if number > next {
                grid.push(
                    ["", &format!("... {} left out", counted(number - next, "step"))],
                    None::<&str>,
                );
            }
            grid.push([step.line.to_string(), step.text, step.result, rolls], None::<&str>);
            next = number + 1;
        }
        if let Some((rolls, fault)) = &fault {
            let line = fault.place().map(|place| place.line.to_string()).unwrap_or_default();
            grid.push([&line, "", "an error", rolls], None::<&str>);
        }
        let first = match (wanted, &fault) {
            (_, Some(_)) => ", which ends in an error".into(),
            (Some(index), None) => {
                format!(", the first in which {} holds", program.measures[index].name)
            }
            (None, None) => String::new(),
        };
        let text =
            format!("Trial {} of seed {}{first}:\n{}", grouped(trial), self.seed, grid.aligned(""));
        Ok(Trace { text, warnings: program.warnings, fault: fault.map(|(_, fault)| fault) })
    }
}
