//! The `dice odds` command.

use clap::Args;
use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::input::{Source, to_float};
use oddsworks_core::number::Number;
use oddsworks_core::text::{printable, shortened};
use oddsworks_games::dice::puzzles::Odds;
use oddsworks_games::dice::{Die, limits, read_expression};
use oddsworks_games::distribution::UNLISTED;
use oddsworks_report::Grid;

use super::{PLACES, out_of_reach};
use crate::cli::options::Style;
use crate::cli::output;
use crate::odds::bars;

/// Give the exact mean, spread and distribution of dice such as 4d6kh3, and who beats whom
#[derive(Args)]
#[command(
    after_help = "Examples:\n  oddsworks dice odds 4d6kh3 3d6\n  oddsworks dice odds '3d6!' '(d20+5 >= 15) * (2d6+3)' --fractions"
)]
pub struct Expressions {
    /// Such as 2d6+1, 4d6kh3, 2d6ro<=2, 3d6!, d6!cap1 or 10d10cs>=8. Quote each one, and put -- before one
    /// that starts with a minus
    #[arg(value_name = "EXPRESSION", required = true)]
    expressions: Vec<String>,
    #[command(flatten)]
    style: Style,
}

struct View<N> {
    dice: Vec<Die>,
    odds: Odds<N>,
    style: Style,
}

impl Expressions {
    pub fn execute(self) -> Result<()> {
        limits::DICE.check(self.expressions.len())?;
        let read = |(text, number): (&String, usize)| {
            read_expression(&Source::new(format!("expression {number}"), text))
        };
        let dice: Vec<Die> = self.expressions.iter().zip(1..).map(read).collect::<Result<_>>()?;
        if self.style.fractions {
            self.answer(Odds::in_fractions(&dice, self.style.csv), dice)
        } else {
            self.answer(Odds::in_floats(&dice, self.style.csv), dice)
        }
    }

    fn answer<N: Number>(&self, odds: Option<Odds<N>>, dice: Vec<Die>) -> Result<()> {
        let style = self.style;
        let odds = odds.ok_or_else(|| out_of_reach(&dice, style.fractions))?;
        let view = View { dice, odds, style };
        if style.csv {
            style.print(&view.every_value()?)?;
            (0..view.dice.len()).for_each(|die| view.note_unlisted(die));
            return Ok(());
        }
        let parts = (0..view.dice.len()).map(|die| view.summary(die) + &view.bars(die));
        output::print(&Vec::from_iter(parts.chain(view.contests())).join("\n"))
    }
}

impl<N: Number> View<N> {
    fn number(&self, number: N) -> String {
        self.style.number(&number.exact(), PLACES)
    }

    fn name(&self, die: usize) -> String {
        printable(&shortened(&self.dice[die].name, 60)).into_owned()
    }

    fn every_value(&self) -> Result<Grid> {
        let rows: usize = self.odds.distributions.iter().map(|each| each.single().len()).sum();
        oddsworks_core::limits::ROWS.check(rows).map_err(|error| error.help("leave out --csv"))?;
        let mut grid = Grid::with_header(["die", "value", "exactly", "at_least"]);
        for (die, own) in self.dice.iter().zip(&self.odds.distributions) {
            for at in own.single() {
                let chances = [own.totals.within(at..at + 1), own.totals.at_least(at)];
                if chances[0] >= own.floor {
                    let [exactly, at_least] = chances.map(|chance| self.number(chance));
                    grid.push([&die.name], [own.totals.values[at].to_string(), exactly, at_least]);
                }
            }
        }
        Ok(grid)
    }

    fn note_unlisted(&self, die: usize) {
        let own = &self.odds.distributions[die];
        let name = self.name(die);
        if !own.window.is_open_below() || !own.window.is_open_above() {
            output::note(&format!(
                "note: the totals of `{name}` go on without end, and the rows stop where a chance of less than {UNLISTED:e} is left"
            ));
        }
        if !own.floor.is_zero() {
            output::note(&format!(
                "note: totals of `{name}` with a chance below {} may have no row",
                bars::floor_text(&own.floor.exact())
            ));
        }
    }

    fn summary(&self, die: usize) -> String {
        let moments = &self.odds.moments[die];
        let variance = moments.variance.exact();
        let deviation = to_float(&variance).sqrt();
        let exactly =
            if self.style.fractions { format!(" (variance {variance})") } else { String::new() };
        let mean = self.number(moments.mean.clone());
        format!(
            "{}: mean {mean}, standard deviation {deviation:.PLACES$}{exactly}\n",
            self.name(die)
        )
    }

    fn bars(&self, die: usize) -> String {
        let own = &self.odds.distributions[die];
        bars::draw(&own.drawn(), &RBig::ONE, &own.floor.exact(), |chance| {
            self.style.number(chance, PLACES)
        })
    }

    fn contests(&self) -> Option<String> {
        let size = self.dice.len();
        let solution = self.odds.solution.as_ref()?;
        let wins = &solution.wins;
        let beats =
            |die: usize, other: usize| wins[die][other].excess_over(&wins[other][die]) > N::ZERO;
        let mut grid = Grid::with_header(["who beats whom", "wins", "ties", "loses"]);
        for (first, second) in
            (0..size).flat_map(|die| (die + 1..size).map(move |other| (die, other)))
        {
            let [die, other] = if beats(second, first) { [second, first] } else { [first, second] };
            let verb = if beats(die, other) { "beats" } else { "is even with" };
            let chances = [&wins[die][other], &solution.ties[die][other], &wins[other][die]];
            grid.push(
                [format!("{} {verb} {}", self.name(die), self.name(other))],
                chances.map(|chance| self.number(chance.clone())),
            );
        }
        Some(grid.aligned(""))
    }
}
