//! Gives the solver's answers to the rows that a config asks for.

pub mod distribution;

use oddsworks_core::contract::{DIGITS, Exact, Scalar};
use oddsworks_core::error::Error;
use oddsworks_core::text::{grouped, listed};
use oddsworks_language::ir::{Program, Site};
use oddsworks_solver::program::{Answers, Blame, Goal, solve};
use oddsworks_solver::{Budget, Stop};

use super::ProgramGame;
use super::rows::{self, Row};

/// States merge by long sums, which drift. Work of up to each of these keeps one digit more.
const SHORT_WORK: [u64; 3] = [2_000_000, 200_000, 20_000];

struct Filling<'a, N> {
    game: &'a ProgramGame,
    exact: &'a mut Exact<N>,
}

pub fn answer<N: Scalar>(game: &ProgramGame, exact: &mut Exact<N>) {
    crate::solver::within(Budget::for_programs(), exact, |exact, budget| {
        let allowed = budget.left();
        let ending = fill(game, exact, budget);
        exact.digits =
            DIGITS + SHORT_WORK.iter().filter(|&&work| allowed - budget.left() <= work).count();
        match ending {
            Ok(()) => {}
            Err(Stop::Fault(fault)) => exact.fault = Some(game.program.error(*fault)),
            Err(Stop::Underflow) => exact.has_underflow = true,
            Err(Stop::Endless) => {
                exact.is_endless = true;
                let help = "leave out --fractions, or bound the loops and `cap` the explosions";
                exact.refuse("a program with endless states, in fractions,", help);
            }
            Err(Stop::Rounded) => {
                exact.refuse("a program with doubles, in fractions,", "leave out --fractions")
            }
            Err(Stop::OutOfReach) if N::EXACT => {
                exact.refuse(
                    "so many states of this program, in fractions,",
                    "leave out --fractions",
                );
            }
            Err(Stop::OutOfReach) => {
                exact.refuse("so many states of this program", "`oddsworks run` estimates it");
            }
        }
    })
}

fn fill<N: Scalar>(
    game: &ProgramGame,
    exact: &mut Exact<N>,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let (event, output) = (game.rows.event, game.rows.output);
    let goal = |(index, row): (usize, &Row)| {
        let (mean, distribution, horizon) = match *row {
            Row::Event(_) => (event.is_measured(), false, None),
            Row::None => (false, false, None),
            Row::Outcome(rows) => (false, rows.is_measured(), None),
            Row::Output(row) => {
                (output.has_mean(), output.has_distribution(), exact.horizon(output, row))
            }
        };
        Goal {
            index,
            mean,
            distribution,
            horizon: horizon.and_then(|horizon| horizon.try_into().ok()),
        }
    };
    let goals = Vec::from_iter(game.rows.each.iter().enumerate().map(goal));
    solve(&game.program, &goals, budget, &mut Filling { game, exact })
}

fn explained(program: &Program, Blame { at, slots, count }: &Blame) -> Error {
    let mut names = Vec::new();
    for name in slots.iter().filter_map(|&slot| program.debug.name(slot)) {
        names.extend(Some(format!("`{name}`")).filter(|name| !names.contains(name)));
    }
    let count = match *count {
        None => "too many".into(),
        Some(count @ ..1e12) => format!("at least {}", grouped(count as u64)),
        Some(count) => format!("over 10^{}", libm::log10(count.min(1e100)).ceil() - 1.0),
    };
    let message = match names.len() {
        0 if slots.is_empty() => format!("this has {count} outcomes"),
        0 => format!("there are {count} states here"),
        1 => format!("{} makes {count} states here", names[0]),
        _ => format!("{} make {count} states here", listed(&names)),
    };
    Error::input(message).at(program.debug.place(at.byte))
}

impl<N: Scalar> Answers<N> for Filling<'_, N> {
    fn mean(&mut self, index: usize, mean: N, size: N) {
        let ProgramGame { program, rows, .. } = self.game;
        match rows.each[index] {
            Row::Event(row) => self.exact.chance(rows.event, row, mean),
            Row::Output(row) => {
                let unit = N::of(&rows::unit(program, index));
                self.exact.cancels(rows.output, row, &size.times(&unit));
                self.exact.mean(rows.output, row, mean.times(&unit))
            }
            _ => unreachable!("only events and outputs have means"),
        }
    }

    fn blame(&mut self, blame: Blame) {
        self.exact.blame.get_or_insert_with(|| explained(&self.game.program, &blame));
    }

    fn is_continuous(&mut self, draw: Site) {
        self.exact.leave_out(
            "rows that depend on a continuous draw",
            "`oddsworks run` estimates them",
            self.game.program.debug.place(draw.byte),
        );
    }

    fn never_holds(&mut self, condition: usize) {
        let place = self.game.program.debug.place(self.game.program.measures[condition].at);
        self.exact.leave_out(
            "rows whose condition never holds",
            "give them a condition that can hold",
            place,
        );
    }

    fn may_miss_values(&mut self) {
        self.exact.has_unsure_zeros = true;
    }

    fn distribution(&mut self, index: usize, weights: &[(i64, N)], floor: &N) -> bool {
        let ProgramGame { program, rows, .. } = self.game;
        self.exact.keep_from(floor, |exact| match rows.each[index] {
            Row::Output(row) => {
                let weights =
                    weights.iter().map(|(value, weight)| ((*value).into(), weight.clone()));
                exact.distribution(rows.output, row, weights)
            }
            Row::Outcome(rows) => {
                let total = N::total(weights.iter().map(|(_, weight)| weight));
                let weight = |label| weights.iter().find(|(value, _)| *value == label);
                let chance =
                    |label| weight(label).map_or(N::ZERO, |(_, weight)| weight.over(&total));
                exact.chances(rows, rows::labels(program, index).map(chance))
            }
            _ => unreachable!("only outputs have distributions"),
        })
    }
}
