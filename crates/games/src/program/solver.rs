//! Gives the solver's answers to the rows that a config asks for.

use oddsworks_core::contract::{Exact, Scalar};
use oddsworks_solver::program::{Answers, Goal, solve};
use oddsworks_solver::{Budget, Stop};

use super::ProgramGame;

struct Rows<'a, N> {
    game: &'a ProgramGame,
    exact: &'a mut Exact<N>,
}

pub fn answer<N: Scalar>(game: &ProgramGame, exact: &mut Exact<N>) {
    crate::solver::within(Budget::for_programs(), exact, |exact, budget| {
        match fill(game, exact, budget) {
            Ok(()) => {}
            Err(Stop::Fault(fault)) => exact.fault = Some(game.program.error(*fault)),
            Err(Stop::Endless) => {
                let help = "leave out --fractions, or bound the loops and `cap` the explosions";
                exact.refuse("a program with endless states, in fractions,", help);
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
    let ProgramGame { program, event, output, rows, .. } = game;
    let goal = |index: usize| {
        let is_event = program.measures[index].is_event;
        let distribution = !is_event && output.has_distribution();
        let horizon = distribution.then(|| exact.horizon(*output, rows[index])).flatten();
        Goal {
            index,
            mean: if is_event { event.is_measured() } else { output.has_mean() },
            distribution,
            horizon: horizon.and_then(|horizon| horizon.try_into().ok()),
        }
    };
    let goals = Vec::from_iter((0..program.measures.len()).map(goal));
    solve(program, &goals, budget, &mut Rows { game, exact })
}

impl<N: Scalar> Answers<N> for Rows<'_, N> {
    fn mean(&mut self, index: usize, mean: N) {
        let ProgramGame { program, event, output, rows, .. } = self.game;
        match program.measures[index].is_event {
            true => self.exact.chance(*event, rows[index], mean),
            false => self.exact.mean(*output, rows[index], mean),
        }
    }

    fn distribution(&mut self, index: usize, weights: &[(i64, N)], floor: &N) -> bool {
        let ProgramGame { output, rows, .. } = self.game;
        let weights = weights.iter().map(|(value, weight)| ((*value).into(), weight.clone()));
        self.exact.keep_from(floor, |exact| exact.distribution(*output, rows[index], weights))
    }
}
