//! `dice search` and `dice build`, which both print a dice file.

use std::ops::RangeInclusive;

use clap::Args;
use dashu_ratio::RBig;

use crate::cli::options::{Style, whole};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::games::dice::limits;
use crate::games::dice::{Die, puzzles};
use crate::input::to_float;
use crate::report::Grid;
use crate::text::{grouped, letters};

/// Find the cycle of dice with the best weakest link, and print it as a dice file
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsworks dice search --dice 4 --sides 6 --faces 0..6 > best.dice"
)]
pub struct Search {
    /// Dice in the cycle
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
    #[command(flatten)]
    style: Style,
}

impl Search {
    pub fn execute(self) -> Result<()> {
        let (low, high, sides) = (*self.faces.start(), *self.faces.end(), self.sides as usize);
        let search = puzzles::Search::new(
            self.dice as usize,
            sides,
            high.abs_diff(low).saturating_add(1),
            self.reversing,
        )?;
        let bar = output::progress_bar(search.steps()).with_message("searching");
        let found = search.run(|steps| bar.inc(steps));
        bar.finish_and_clear();

        let reversing = if self.reversing { ", reversing at two throws" } else { "" };
        let asked = format!(
            "cycle of {} dice with {sides} sides and faces {low}..{high}{reversing}",
            self.dice
        );
        let space = format!("all {} such dice", grouped(search.space() as u64));
        let Some((faces, wins)) = found.best else {
            let proof = if found.proven {
                format!("proven, over {space}")
            } else {
                "not proven: the search was cut short".into()
            };
            return print_dice(self.style, &[format!("There is no {asked} ({proof}).")], &[]);
        };
        let link = RBig::from(wins) / RBig::from(sides * sides);
        let comments = [
            format!("Weakest link: {link} ({:.4}).", to_float(&link)),
            format!("A {asked}. Each beats the next, and the last beats the first."),
            if found.proven {
                format!("Proven best, over {space}.")
            } else {
                "Not proven best: the search was cut short.".into()
            },
        ];
        let die = |(index, faces): (usize, &Vec<u16>)| Die {
            name: letters(index).into(),
            faces: faces.iter().map(|&face| i128::from(low) + i128::from(face)).collect(),
        };
        print_dice(self.style, &comments, &faces.iter().enumerate().map(die).collect::<Vec<_>>())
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
                dice[0].faces.len(),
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
        let sides = dice.first().map_or(0, |die| die.faces.len());
        grid = Grid::with_header(
            ["name".into()].into_iter().chain((1..=sides).map(|side| format!("face{side}"))),
        );
    } else {
        output::print(
            &comments.iter().map(|comment| format!("# {comment}\n")).collect::<String>(),
        )?;
    }
    dice.iter().for_each(|die| grid.push([&die.name], die.faces.iter()));
    style.print(&grid)
}
