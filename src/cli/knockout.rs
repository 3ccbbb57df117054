//! The `knockout` command.

use std::sync::Arc;

use clap::Args;
use dashu_ratio::RBig;
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::{Chance, Names, exact_text};
use oddsworks_core::limits;
use oddsworks_core::text::{counted, letters, listed};
use oddsworks_games::knockout::{Player, read_roster, with_rebounds};
use oddsworks_report::Grid;

use super::options::Style;
use super::{files, output};

/// Print each player's exact chance of winning a game of knockout
#[derive(Args)]
#[command(
    after_help = "Examples:\n  oddsworks knockout 0.5 0.5\n  oddsworks knockout Ana=60% Bo=9/20 Cy=0.3 --rebounds 0.9 --places\n  oddsworks knockout team.csv"
)]
pub struct Knockout {
    /// Each player's chance to score, in line order: 0.45, 45% or 9/20, or NAME=CHANCE; or a roster file
    #[arg(
        value_name = "SKILL",
        required_unless_present = "rebounds",
        allow_negative_numbers = true
    )]
    skills: Vec<String>,
    /// The chance to score after a miss: one for all, or one each
    #[arg(long, value_name = "CHANCE", num_args = 1.., allow_negative_numbers = true)]
    rebounds: Vec<String>,
    /// Print the chance of every place, not only the first
    #[arg(long)]
    places: bool,
    #[command(flatten)]
    style: Style,
}

impl Knockout {
    /// Shows the line-up where the arguments could be taken in two ways.
    fn players(&self) -> Result<Arc<[Player]>> {
        let (rebounds, skills) = match self.skills[..] {
            // Written before the skills, --rebounds has taken them too.
            [] => self.rebounds.split_at(1),
            _ => (&self.rebounds[..], &self.skills[..]),
        };
        let mut players: Arc<[Player]> = match files::named_by(skills) {
            Some(path) => files::read(path, limits::INPUT_MEBIBYTES, read_roster)?.into(),
            None => read_players(skills)?.into(),
        };
        if rebounds == ["1,0"] && players.len() == 2 {
            return Err(Error::input("--rebounds 1,0 is ambiguous: it may be one chance or two")
                .help("write `--rebounds 1` for both players, or `--rebounds 1 0` for one each"));
        }
        if !rebounds.is_empty() {
            let chances: Result<Vec<_>> =
                rebounds.iter().flat_map(|word| items(word)).map(Chance::parse).collect();
            players =
                with_rebounds(&players, &chances.map_err(|error| error.about("--rebounds"))?)?;
        }
        let has_decimal_comma = |word: &String| items(word)[0].contains(',');
        if self.skills.is_empty() || skills.iter().chain(rebounds).any(has_decimal_comma) {
            let line_up = listed(&Vec::from_iter(players.iter().map(describe)));
            output::note(&format!("note: read as {}: {line_up}", counted(players.len(), "player")));
        }
        Ok(players)
    }

    pub fn execute(self) -> Result<()> {
        let players = self.players()?;
        let metric = if self.places { "place" } else { "win" };
        let game = oddsworks_games::knockout_of(players.clone(), metric)?;
        let chances = match self.style.fractions {
            true => Vec::from_iter(game.all_exact::<RBig>()?.values.into_iter().flatten()),
            false => {
                let exact = game.all_exact::<f64>()?;
                (0..exact.values.len()).filter_map(|row| exact.fraction(row)).collect()
            }
        };
        let columns = chances.len() / players.len();
        let mut grid = match (self.places, self.style.csv) {
            (true, _) => {
                Grid::with_header(["player".into()].into_iter().chain((1..=columns).map(ordinal)))
            }
            (false, true) => Grid::with_header(["player", "win"]),
            (false, false) => Grid::default(),
        };
        for (player, chances) in players.iter().zip(chances.chunks(columns)) {
            grid.push(
                [&player.name],
                chances
                    .iter()
                    .map(|chance| self.style.number(chance, if self.places { 8 } else { 12 })),
            );
        }
        self.style.print(&grid)
    }
}

fn read_players(words: &[String]) -> Result<Vec<Player>> {
    let mut names = Names::default();
    let read = |(index, word): (usize, &str)| {
        let (name, skill) = word
            .rsplit_once('=')
            .map_or((letters(index), word), |(name, skill)| (name.into(), skill));
        let about = |error: Error| error.about(format!("player {}", index + 1));
        Ok(Player::new(names.add(&name).map_err(about)?, Chance::parse(skill).map_err(about)?))
    };
    words.iter().flat_map(|word| items(word)).enumerate().map(read).collect()
}

fn describe(Player { name, skill, rebound, .. }: &Player) -> String {
    let plain = format!("{name}={}", exact_text(&skill.exact));
    if rebound == skill {
        plain
    } else {
        format!("{plain} (rebound {})", exact_text(&rebound.exact))
    }
}

/// `0.9,0.8` and `1,1` are lists, but `0,9` is a decimal.
fn items(word: &str) -> Vec<&str> {
    let word = word.trim_end_matches(',');
    let is_decimal = |(whole, fraction): (&str, &str)| {
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        digits(whole.rsplit('=').next().unwrap_or(whole)) && digits(fraction.trim_end_matches('%'))
    };
    if word != "1,1" && word.split_once(',').is_some_and(is_decimal) {
        vec![word]
    } else {
        word.split(',').collect()
    }
}

fn ordinal(place: usize) -> String {
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}
