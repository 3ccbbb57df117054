//! The commands `ladder trace`, `ladder draw` and `ladder fair`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::input::{Names, from_float, parse_number, read_list, to_float};
use oddsworks_core::text::{counted, decimal, letters, listed, printable, rounded};
use oddsworks_games::ladder::limits;
use oddsworks_games::ladder::solver::{self};
use oddsworks_games::ladder::{Drawing, picture, trace};
use oddsworks_report::Grid;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::options::{Style, whole};
use super::{files, output};

/// `draw` warns where a start's chance of an end is further than this from fair, relatively.
const FAR_FROM_FAIR: f64 = 0.5;
/// `trace` shows an end that has no label in the same way.
const NO_PRIZE: &str = "-";

#[derive(Subcommand)]
pub enum Ladder {
    Trace(Trace),
    Draw(Draw),
    Fair(Fair),
}

impl Ladder {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Trace(command) => command.execute(),
            Self::Draw(command) => command.execute(),
            Self::Fair(command) => command.execute(),
        }
    }
}

/// Read a drawn ladder, and print each start with its end
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks ladder trace ladder.txt")]
pub struct Trace {
    /// The drawing [default: standard input]
    file: Option<PathBuf>,
    /// Print CSV
    #[arg(long)]
    csv: bool,
}

impl Trace {
    fn execute(self) -> Result<()> {
        let file = self.file.unwrap_or_else(|| "-".into());
        let routes = files::read(&file, limits::DRAWING_MEBIBYTES, trace)?;
        if self.csv {
            let mut grid = Grid::with_header(["start", "end"]);
            routes.iter().for_each(|route| grid.push([&route.start, &route.end], None::<&str>));
            return output::print(&grid.csv());
        }
        let labels = || routes.iter().flat_map(|route| [&route.start, &route.end]);
        let between = match labels().all(|label| label.chars().count() == 1) {
            true => "",
            false if labels().any(|label| label.contains(char::is_whitespace)) => " -> ",
            false => " ",
        };
        output::print(
            &routes
                .iter()
                .map(|route| {
                    format!("{}{between}{}\n", printable(&route.start), printable(&route.end))
                })
                .collect::<String>(),
        )
    }
}

/// Draw a random ladder, as text or SVG
#[derive(Args)]
#[command(after_help = "Examples:\n  oddsworks ladder draw --lines 5 --rungs 12 --seed 1\n  \
    oddsworks ladder draw --names Ana,Bo,Cy --prizes cake,tea,dishes --fair --svg > ladder.svg")]
pub struct Draw {
    /// Vertical lines [default: one for each name]
    #[arg(long, value_name = "N", value_parser = whole(&limits::LINES), required_unless_present_any = ["names", "prizes"])]
    lines: Option<u64>,
    /// Random rungs [default: three for each gap]
    #[arg(long, value_name = "R", value_parser = whole(&limits::RUNGS), allow_negative_numbers = true)]
    rungs: Option<u64>,
    /// Labels for the top, with commas between, or a file of them [default: A, B, ...]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    names: Vec<String>,
    /// Labels for the bottom, with commas between, or a file of them; any further ends win nothing [default: 1, 2, ...]
    #[arg(long, value_name = "PRIZE", num_args = 1..)]
    prizes: Vec<String>,
    /// Draw the same ladder again [default: a new seed, printed on standard error]
    #[arg(long, value_name = "S", value_parser = whole(&oddsworks_core::limits::SEED), allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Add the rungs that make every outcome exactly as likely as any other
    #[arg(long)]
    fair: bool,
    /// Print SVG
    #[arg(long)]
    svg: bool,
    /// Colour each ball's route
    #[arg(long, requires = "svg")]
    paths: bool,
}

impl Draw {
    fn execute(self) -> Result<()> {
        let names = labels("--names", &self.names, &["name", "names", "player", "players"], None)?;
        let expected =
            self.lines.map(|lines| lines as usize).or(Some(names.len()).filter(|&count| count > 0));
        let mut prizes = labels("--prizes", &self.prizes, &["prize", "prizes"], expected)?;
        let mut distinct = Names::default();
        names.iter().try_for_each(|name| distinct.add(name).map(drop))?;
        let lines = limits::LINES
            .check(self.lines.map_or(names.len().max(prizes.len()), |lines| lines as usize))?;
        if !prizes.is_empty() && prizes.len() < lines {
            prizes.resize(lines, NO_PRIZE.into());
        }
        let complete =
            |flag: &str, given: Vec<String>, default: fn(usize) -> String| match given.len() {
                0 => Ok((0..lines).map(default).collect()),
                count if count == lines => Ok(given),
                count => Err(Error::input(format!(
                    "{flag} has {} for {lines} lines",
                    counted(count, "label")
                ))
                .help("give one for each line")),
            };
        let names = complete("--names", names, letters)?;
        let prizes = complete("--prizes", prizes, |line| (line + 1).to_string())?;

        let seed = self.seed.unwrap_or_else(rand::random);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let rungs = self.rungs.unwrap_or(3 * (lines as u64 - 1));
        let mut drawing = Drawing::random(lines, rungs, &mut rng);
        if self.fair {
            drawing.make_fair(&mut rng);
        }
        let labels = [&names[..], &prizes[..]];
        if !self.svg
            && ((drawing.rows.len() + 8) * lines * picture::pitch_of(labels)) as u64
                > limits::DRAWING_MEBIBYTES << 20
        {
            return Err(Error::input(format!(
                "the drawing would be past the limit of {} MiB",
                limits::DRAWING_MEBIBYTES
            ))
            .help("use fewer rungs or shorter labels"));
        }
        if self.seed.is_none() {
            output::note(&format!("seed {seed}"));
        }
        if !self.fair {
            warn_if_unfair(lines, rungs);
        }
        output::print(&if self.svg {
            picture::svg(&drawing, labels, self.paths)
        } else {
            picture::text(&drawing, labels)
        })
    }
}

fn warn_if_unfair(lines: usize, rungs: u64) {
    let chances = solver::end_chances(lines, rungs);
    let min = chances.iter().copied().fold(1.0, f64::min);
    let max = chances.iter().copied().fold(0.0, f64::max);
    let fair = 1.0 / lines as f64;
    if (max - fair).max(fair - min) > FAR_FROM_FAIR * fair {
        let [min, max, fair] = [min, max, fair].map(|chance| rounded(100.0 * chance, 2));
        output::warn(format!(
            "this ladder is far from fair: a start's chance of an end is from {min}% to {max}%, \
             not {fair}%; add --fair"
        ));
    }
}

/// The labels in `words`, or in the file that they name, whose column may have one of `headings`.
fn labels(
    flag: &str,
    words: &[String],
    headings: &[&str],
    expected: Option<usize>,
) -> Result<Vec<String>> {
    if let Some(path) = files::named_by(words) {
        let read = files::read(path, oddsworks_core::limits::INPUT_MEBIBYTES, |source| {
            let labels = read_list(source, headings, &limits::LINES, expected)?;
            let none = || source.error(0, "this file has no labels").help("write one per line");
            if labels.is_empty() { Err(none()) } else { Ok(labels) }
        });
        return clean(flag, &read?);
    }
    let lists = words.iter().map(|word| word.strip_suffix(',').unwrap_or(word));
    let labels: Vec<String> = lists.flat_map(|list| list.split(',')).map(String::from).collect();
    // In `Mary Ann,Bo` the shell has split a name.
    let lacks_comma = words.iter().rev().skip(1).any(|word| !word.ends_with(','));
    if lacks_comma && words.iter().any(|word| word.contains(',')) {
        let read = listed(&Vec::from_iter(labels.iter().map(|label| format!("`{label}`"))));
        output::note(&format!("note: {flag} is read as {read}; quote a label of several words"));
    }
    clean(flag, &labels)
}

/// Single spaces within a label keep it apart from the two between labels.
fn clean(flag: &str, labels: &[String]) -> Result<Vec<String>> {
    let clean_one = |label: &String| {
        let label = printable(&label.split_whitespace().collect::<Vec<_>>().join(" "))
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        let label = if label.is_empty() && flag == "--prizes" { NO_PRIZE.into() } else { label };
        oddsworks_core::limits::NAME_LENGTH
            .check(label.chars().count())
            .map(|_| label)
            .map_err(|error| error.about(flag))
    };
    labels.iter().map(clean_one).collect()
}

/// Find the fewest random rungs that make a ladder fair
#[derive(Args)]
#[command(after_help = "Example:\n  oddsworks ladder fair --lines 8 --tolerance 1%")]
pub struct Fair {
    /// Vertical lines
    #[arg(long, value_name = "N", value_parser = whole(&limits::LINES), allow_negative_numbers = true)]
    lines: u64,
    /// How far any start-to-end chance may be from fair, relatively
    #[arg(long, default_value = "0.05", value_parser = parse_tolerance, allow_negative_numbers = true)]
    tolerance: f64,
    #[command(flatten)]
    style: Style,
}

impl Fair {
    fn execute(self) -> Result<()> {
        let lines = self.lines as usize;
        let percent = |share: f64| format!("{}%", rounded(100.0 * share, 6));
        let mut grid = Grid::with_header(["rungs", "lines", "tolerance", "worst_deviation"]);
        let Some((rungs, worst)) = solver::fewest_fair_rungs(lines, self.tolerance) else {
            let why = "No number of rungs is fair with two lines: every rung swaps the balls, so the count alone decides \
                       the outcome. `oddsworks ladder draw --fair` draws one that is fair.";
            if !self.style.csv {
                return output::print(&format!("{why}\n"));
            }
            output::note(why);
            grid.push([""], [lines.to_string(), decimal(self.tolerance), String::new()]);
            return self.style.print(&grid);
        };
        let exact = if self.style.fractions {
            solver::worst_deviation(lines, rungs)?
        } else {
            from_float(worst)
        };
        if self.style.csv {
            grid.push(
                None::<&str>,
                [
                    rungs.to_string(),
                    lines.to_string(),
                    decimal(self.tolerance),
                    self.style.number(&exact, 0),
                ],
            );
            return self.style.print(&grid);
        }
        let tolerance = percent(self.tolerance);
        let worst = if self.style.fractions { exact.to_string() } else { percent(worst) };
        output::print(&format!(
            "{rungs} rungs bring every chance on {lines} lines within {tolerance} of fair; the furthest is then off by {worst}.\n"
        ))
    }
}

fn parse_tolerance(text: &str) -> Result<f64> {
    let help = "no number of rungs is exactly fair, though `oddsworks ladder draw --fair` is; for 5%, write 0.05 or 5%";
    oddsworks_core::limits::check_real(
        "the tolerance",
        to_float(&parse_number(&text.replace(',', "."))?),
        limits::TOLERANCE,
        help,
    )
}
