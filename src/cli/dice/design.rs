//! `dice search` and `dice build`, which both print a dice file.

use std::ops::RangeInclusive;

use clap::Args;
use dashu_ratio::RBig;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::to_float;
use oddsworks_core::text::{counted, grouped, letters};
use oddsworks_games::dice::limits;
use oddsworks_games::dice::{Die, puzzles};
use oddsworks_report::Grid;

use crate::cli::options::{Style, whole};
use crate::cli::output;

/// Find the cycle of dice with the best weakest link, or a good set for a wager, as a dice file
#[derive(Args)]
#[command(
    after_help = "Examples:\n  oddsworks dice search --dice 4 --sides 6 --faces 0..6 > best.dice\n  \
    oddsworks dice search --dice 5 --faces 0..19 --opponents 2 > wager.dice"
)]
pub struct Search {
    /// Dice in the cycle or the set
    #[arg(long, value_name = "N", value_parser = whole(&limits::SEARCH_DICE), allow_negative_numbers = true)]
    dice: u64,
    /// Sides of each die
    #[arg(long, value_name = "S", default_value = "6", value_parser = whole(&limits::SEARCH_SIDES), allow_negative_numbers = true)]
    sides: u64,
    /// The lowest and the highest face
    #[arg(long, value_name = "LOW..HIGH", value_parser = parse_faces, allow_hyphen_values = true)]
    faces: RangeInclusive<i64>,
    /// Demand that the cycle reverses at two throws
    #[arg(long)]
    reversing: bool,
    /// Look instead for the set with the best profit against the worst K picks, as in `dice counter`
    #[arg(long, value_name = "K", conflicts_with = "reversing", value_parser = whole(&limits::WAGER_OPPONENTS), allow_negative_numbers = true)]
    opponents: Option<u64>,
    /// Start that search from other dice [default: 0]
    #[arg(long, value_name = "SEED", requires = "opponents", value_parser = whole(&oddsworks_core::limits::SEED), allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    style: Style,
}

impl Search {
    pub fn execute(self) -> Result<()> {
        match self.opponents {
            Some(opponents) => self.find_set(opponents as usize),
            None => self.find_cycle(),
        }
    }

    fn find_set(&self, opponents: usize) -> Result<()> {
        let search = puzzles::Annealing::new(
            self.dice as usize,
            self.sides as usize,
            self.values(),
            opponents,
        )?;
        let seed = self.seed.unwrap_or(0);
        let bar = output::progress_bar(search.steps()).with_message("searching");
        let best = search.run(seed, |steps| bar.inc(steps));
        bar.finish_and_clear();

        let profit = RBig::from(best.profit) / RBig::from(self.sides.pow(4));
        let comments = [
            format!("Worst profit: {profit} ({:.4}).", to_float(&profit)),
            format!(
                "A set of {}, against {} at up to two throws.",
                self.kind(),
                counted(opponents, "opponent")
            ),
            format!("Not proven best: a local search, from --seed {seed}."),
        ];
        self.print(&comments, &best.dice)
    }

    fn find_cycle(&self) -> Result<()> {
        let sides = self.sides as usize;
        let search =
            puzzles::Search::new(self.dice as usize, sides, self.values(), self.reversing)?;
        let bar = output::progress_bar(search.steps()).with_message("searching");
        let found = search.run(|steps| bar.inc(steps));
        bar.finish_and_clear();

        let reversing = if self.reversing { ", reversing at two throws" } else { "" };
        let asked = format!("cycle of {}{reversing}", self.kind());
        let space = format!("all {} such dice", grouped(search.space() as u64));
        let Some(best) = found.best else {
            let proof = if found.proven {
                format!("proven, over {space}")
            } else {
                "not proven: the search was cut short".into()
            };
            return print_dice(self.style, &[format!("There is no {asked} ({proof}).")], &[]);
        };
        let link = RBig::from(best.weakest_link) / RBig::from(sides * sides);
        let comments = [
            format!("Weakest link: {link} ({:.4}).", to_float(&link)),
            format!("A {asked}. Each beats the next, and the last beats the first."),
            if found.proven {
                format!("Proven best, over {space}.")
            } else {
                "Not proven best: the search was cut short.".into()
            },
        ];
        self.print(&comments, &best.dice)
    }

    fn values(&self) -> u64 {
        self.faces.end().abs_diff(*self.faces.start()).saturating_add(1)
    }

    fn kind(&self) -> String {
        let Self { dice, sides, faces, .. } = self;
        format!("{dice} dice with {sides} sides and faces {}..{}", faces.start(), faces.end())
    }

    /// The faces of `dice` count from the lowest.
    fn print(&self, comments: &[String], dice: &[Vec<u16>]) -> Result<()> {
        let lowest = i128::from(*self.faces.start());
        let die = |(index, faces): (usize, &Vec<u16>)| {
            let faces = faces.iter().map(|&face| lowest + i128::from(face));
            Die::listed(letters(index), Vec::from_iter(faces))
        };
        print_dice(self.style, comments, &dice.iter().enumerate().map(die).collect::<Vec<_>>())
    }
}

fn parse_faces(text: &str) -> Result<RangeInclusive<i64>> {
    let ends = text.split_once("..").and_then(|(low, high)| {
        Some(low.trim().parse().ok()?..=high.trim_start_matches('=').trim().parse().ok()?)
    });
    ends.filter(|ends| !ends.is_empty())
        .ok_or_else(|| Error::input("expected two whole numbers, the lower first, like 1..6"))
}

/// Print a dice file in which any picks by the other players have a common counter
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks dice build --players 4 > four.dice")]
pub struct Build {
    /// Players at the table, you included: 3, 4 or 5
    #[arg(long, value_name = "N", value_parser = whole(&limits::BUILD_PLAYERS), allow_negative_numbers = true)]
    players: u64,
    #[command(flatten)]
    style: Style,
}

impl Build {
    pub fn execute(self) -> Result<()> {
        let dice = puzzles::build(self.players as usize)?;
        let comments = [
            format!(
                "{} dice of {} sides, for {} players.",
                dice.len(),
                dice[0].faces().len(),
                self.players
            ),
            format!(
                "Verified from the faces: for any {} of them, another beats them all.",
                self.players - 1
            ),
        ];
        print_dice(self.style, &comments, &dice)
    }
}

/// A CSV has no place for comments, so they go to standard error.
fn print_dice(style: Style, comments: &[String], dice: &[Die]) -> Result<()> {
    let mut grid = Grid::default();
    if style.csv {
        comments.iter().for_each(|comment| output::note(comment));
        let sides = dice.first().map_or(0, |die| die.faces().len());
        grid = Grid::with_header(
            ["name".into()].into_iter().chain((1..=sides).map(|side| format!("face{side}"))),
        );
    } else {
        output::print(
            &comments.iter().map(|comment| format!("# {comment}\n")).collect::<String>(),
        )?;
    }
    dice.iter().for_each(|die| grid.push([&die.name], die.faces().iter()));
    style.print(&grid)
}
