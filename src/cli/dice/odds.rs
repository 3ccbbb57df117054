//! The `dice odds` command.

use std::ops::Range;

use clap::Args;
use dashu_ratio::RBig;
use oddsworks_core::error::Result;
use oddsworks_core::input::{Source, from_float, to_float};
use oddsworks_core::number::Number;
use oddsworks_core::text::{printable, rounded, shortened};
use oddsworks_games::dice::puzzles::{Distribution, Odds, UNLISTED};
use oddsworks_games::dice::{Die, limits, read_expression};
use oddsworks_report::Grid;

use super::{PLACES, out_of_reach};
use crate::cli::options::Style;
use crate::cli::output;

/// The width of the longest bar.
const BAR_COLUMNS: f64 = 40.0;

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
    exact: fn(N) -> RBig,
}

impl Expressions {
    pub fn execute(self) -> Result<()> {
        limits::DICE.check(self.expressions.len())?;
        let read = |(text, number): (&String, usize)| {
            read_expression(&Source::new(format!("expression {number}"), text))
        };
        let dice: Vec<Die> = self.expressions.iter().zip(1..).map(read).collect::<Result<_>>()?;
        if self.style.fractions {
            self.answer(Odds::in_fractions(&dice, self.style.csv), dice, |exact| exact)
        } else {
            self.answer(Odds::in_floats(&dice, self.style.csv), dice, from_float)
        }
    }

    fn answer<N: Number>(
        &self,
        odds: Option<Odds<N>>,
        dice: Vec<Die>,
        exact: fn(N) -> RBig,
    ) -> Result<()> {
        let style = self.style;
        let odds = odds.ok_or_else(|| out_of_reach(&dice, style.fractions))?;
        let view = View { dice, odds, style, exact };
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
        self.style.number(&(self.exact)(number), PLACES)
    }

    fn name(&self, die: usize) -> String {
        printable(&shortened(&self.dice[die].name, 60)).into_owned()
    }

    /// The floor of a die's chances, rounded up to a power of ten.
    fn floor(&self, die: usize) -> String {
        let floor = to_float(&(self.exact)(self.odds.distributions[die].floor.clone()));
        rounded(libm::exp10(libm::log10(floor).ceil()), 1)
    }

    fn every_value(&self) -> Result<Grid> {
        let rows: usize = self.odds.distributions.iter().map(|each| each.single.len()).sum();
        oddsworks_core::limits::ROWS.check(rows).map_err(|error| error.help("leave out --csv"))?;
        let mut grid = Grid::with_header(["die", "value", "exactly", "at_least"]);
        for (die, own) in self.dice.iter().zip(&self.odds.distributions) {
            for at in own.single.clone() {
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
        if own.is_open_below || own.is_open_above {
            output::note(&format!(
                "note: the totals of `{name}` go on without end, and the rows stop where a chance of less than {UNLISTED:e} is left"
            ));
        }
        if !own.floor.is_zero() {
            output::note(&format!(
                "note: totals of `{name}` with a chance below {} may have no row",
                self.floor(die)
            ));
        }
    }

    fn summary(&self, die: usize) -> String {
        let moments = &self.odds.moments[die];
        let variance = (self.exact)(moments.variance.clone());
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
        let totals = &own.totals;
        let bands = own.bands();
        let chance = |band: &Range<usize>| to_float(&(self.exact)(totals.within(band.clone())));
        let tallest = bands.iter().map(chance).fold(0.0, f64::max);
        let mut grid = Grid::with_header(["value", "exactly", "at least"]);
        for band in &bands {
            let chances = [totals.within(band.clone()), totals.at_least(band.start)];
            let chances = chances.map(|chance| match chance < own.floor {
                true => format!("<{}", self.floor(die)),
                false => self.number(chance),
            });
            grid.push(None::<&str>, [label(own, band)].into_iter().chain(chances));
        }
        let bars = bands
            .iter()
            .map(|band| "█".repeat((chance(band) / tallest * BAR_COLUMNS).round() as usize));
        let draw = |(row, bar): (&str, String)| format!("{}\n", format!("{row}  {bar}").trim_end());
        grid.aligned("  ").lines().zip([String::new()].into_iter().chain(bars)).map(draw).collect()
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

/// Labels a band as `7` or `7..9`, or an endless tail as `>=7` or `<=7`.
fn label<N>(distribution: &Distribution<N>, band: &Range<usize>) -> String {
    let values = &distribution.totals.values;
    let [first, last] = [values[band.start], values[band.end - 1]];
    match band.len() {
        _ if distribution.is_open_above && band.end == values.len() => format!(">={first}"),
        _ if distribution.is_open_below && band.start == 0 => format!("<={last}"),
        1 => first.to_string(),
        _ => format!("{first}..{last}"),
    }
}
