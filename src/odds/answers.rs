//! What `odds` found, as rows, as a CSV and as text.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use dashu_ratio::RBig;
use oddsworks_core::contract::{DIGITS, PERCENTILES};
use oddsworks_core::error::Error;
use oddsworks_core::input::{from_float, to_float};
use oddsworks_core::rows::Estimand;
use oddsworks_core::stats::{Estimate, IntervalCache};
use oddsworks_core::study::Finding;
use oddsworks_core::text::{counted, decimal, outwards, printable, rounded, rounded_fraction};
use oddsworks_report::Grid;

use super::bars;
use super::distribution::{Described, Percentile};

const ERROR_RATE: f64 = 0.05;
/// The decimals of a distribution's chances, as text.
const PLACES: usize = 4;

/// The answers to a [`Question`](crate::Question). They display as the command prints them.
pub struct Odds {
    pub(super) answers: Vec<Answer>,
    /// Each with the position of its mean among the answers.
    pub(super) distributions: Vec<(usize, Described)>,
    /// It is `None` where nothing was simulated.
    pub(super) trials: Option<u64>,
    pub(super) is_solving: bool,
    pub(super) fractions: bool,
    /// The right digits of the exact answers.
    pub(super) digits: usize,
    pub(super) warnings: Vec<Error>,
}

/// One row of the CSV of `odds`.
#[derive(Debug, Clone)]
pub struct Answer {
    row: Estimand,
    value: RBig,
    /// It is `None` for an exact value. An end is infinite where there is none.
    interval: Option<[f64; 2]>,
    /// The trials that count for it, if it is simulated.
    trials: Option<u64>,
}

impl Answer {
    pub(super) fn exact(row: &Estimand, value: RBig) -> Self {
        Self { row: row.clone(), value, interval: None, trials: None }
    }

    pub(super) fn found(finding: &Finding) -> Self {
        Self::simulated(&finding.estimand, finding.estimate, finding.trials)
    }

    fn simulated(row: &Estimand, Estimate { value, low, high, .. }: Estimate, trials: u64) -> Self {
        let (interval, trials) = (Some([low, high]), Some(trials));
        Self { row: row.clone(), value: from_float(value), interval, trials }
    }

    /// `event`, `outcome` or `output`, or a part of an output's distribution.
    pub fn metric(&self) -> &str {
        &self.row.metric
    }

    /// The name of the event or the output.
    pub fn subject(&self) -> &str {
        &self.row.subject
    }

    /// The label of an outcome, or the values of a part of a distribution. It is otherwise empty.
    pub fn target(&self) -> &str {
        &self.row.target
    }

    /// The chance or the mean. It is NaN if the row's condition never held.
    pub fn value(&self) -> f64 {
        if self.trials == Some(0) { f64::NAN } else { to_float(&self.value) }
    }

    /// The 95% interval of a simulated value, with infinite ends if it has none. An exact one gives `None`.
    pub fn interval(&self) -> Option<RangeInclusive<f64>> {
        self.interval.map(|[low, high]| low..=high)
    }
}

impl Odds {
    /// The rows of the CSV, in order.
    pub fn answers(&self) -> Vec<Answer> {
        let parts = self
            .distributions
            .iter()
            .flat_map(|(mean, it)| self.parts(&self.answers[*mean].row, it));
        self.answers.iter().cloned().chain(parts).collect()
    }

    /// What is probably a slip in the program, why the solver gave up, and why a mean has no
    /// interval, each with its place.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The text that `odds --csv` prints.
    pub fn to_csv(&self) -> String {
        let mut grid = Grid::with_header([
            "metric", "subject", "target", "method", "value", "ci_low", "ci_high", "trials",
        ]);
        for (position, answer) in self.answers().into_iter().enumerate() {
            let Answer { row, value, interval, trials } = &answer;
            let value = match interval {
                None if self.fractions && answer.metric() != "output_deviation" => {
                    value.to_string()
                }
                None => rounded_fraction(
                    value,
                    if position < self.answers.len() { self.digits } else { DIGITS },
                ),
                Some(_) if *trials == Some(0) => String::new(),
                Some(_) => oddsworks_report::number(answer.value()),
            };
            let [low, high] = [0, 1].map(|end| {
                interval
                    .map(|ends| ends[end])
                    .filter(|end| end.is_finite())
                    .map(oddsworks_report::number)
            });
            let trials = trials.map(|trials| trials.to_string());
            let method = if interval.is_some() { "simulated" } else { "exact" };
            grid.push(
                [&*row.metric, &row.subject, &row.target, method],
                [Some(value), low, high, trials].map(Option::unwrap_or_default),
            );
        }
        grid.csv()
    }

    /// The rows of the distribution of the output `mean`.
    fn parts(&self, mean: &Estimand, described: &Described) -> Vec<Answer> {
        let Described { unit, listed, floor, deviation, percentiles, trials, .. } = described;
        let row = |part: &str, target: &str| {
            Estimand::chance(format!("output_{part}")).subject(mean.subject.clone()).target(target)
        };
        let trials = *trials;
        let mut intervals = IntervalCache::default();
        let mut chance = |row: Estimand, chance: &RBig| match trials {
            Some(trials) => {
                Answer::simulated(&row, of_share(chance, trials, &mut intervals), trials)
            }
            None => Answer::exact(&row, chance.clone()),
        };
        let mut answers = Vec::new();
        for band in listed.iter().filter(|band| band.exactly >= *floor) {
            let [first, last] = bars::ends(band.values, unit).map(Option::unwrap_or_default);
            let row = if first == last {
                row("exactly", &first)
            } else {
                row("between", &format!("{first}..{last}"))
            };
            answers.push(chance(row, &band.exactly));
        }
        for band in listed.iter().filter(|band| band.at_least >= *floor) {
            let [first, _] = bars::ends(band.values, unit);
            answers.extend(first.map(|first| chance(row("at_least", &first), &band.at_least)));
        }
        let interval = trials.map(|_| [f64::NEG_INFINITY, f64::INFINITY]);
        answers.extend(deviation.map(|it| Answer {
            row: row("deviation", ""),
            value: from_float(it),
            interval,
            trials,
        }));
        for (percent, percentile) in PERCENTILES.iter().zip(percentiles) {
            let Percentile::Is(value) = percentile.clone() else { continue };
            let row = row("quantile", &rounded(f64::from(*percent) / 100.0, 2));
            answers.push(Answer { row, value, interval, trials });
        }
        answers
    }

    fn number(&self, value: &RBig) -> String {
        if self.fractions { value.to_string() } else { bars::to_places(value, PLACES) }
    }

    /// A line for each event and each mean.
    pub(super) fn table(&self) -> String {
        let mut grid = Grid::default();
        self.answers.iter().for_each(|answer| grid.push(self.line(answer), None::<&str>));
        grid.aligned("")
    }

    pub(super) fn line(&self, Answer { row, value, interval, trials }: &Answer) -> [String; 3] {
        let question = match &*row.metric {
            "event" => format!("chance of {}", row.subject),
            "outcome" => format!("chance of {} = {}", row.subject, row.target),
            _ => format!("mean of {}", row.subject),
        };
        let (value, mut method) = match *interval {
            Some(_) if *trials == Some(0) => {
                return [question, "none".into(), "its condition never held".into()];
            }
            None if self.fractions => (value.to_string(), "exact".into()),
            None => (rounded_fraction(value, DIGITS), "exact".into()),
            Some([low, high]) if low.is_finite() && high.is_finite() => {
                // The digits reach to the second of the interval's width.
                let size = low.abs().max(high.abs());
                let digits =
                    (2.0 + libm::log10(size / (high - low)).ceil()).clamp(5.0, 15.0) as usize;
                let [low, high] = [outwards(low, digits, -1.0), outwards(high, digits, 1.0)];
                (
                    rounded(to_float(value), digits),
                    format!("simulated, 95% interval {low} to {high}"),
                )
            }
            Some(_) if *trials == Some(1) => (
                rounded(to_float(value), 15),
                "simulated, from too few trials for an interval".into(),
            ),
            Some(_) => (rounded(to_float(value), 2), "simulated, with no interval".into()),
        };
        if let Some(trials) = trials.filter(|_| row.given.is_some()) {
            method +=
                &format!(", from the {} in which its condition held", counted(trials, "trial"));
        }
        [question, value, method]
    }

    /// Two lines, with its mean and its deviation, and with its percentiles.
    pub(super) fn summary(&self, mean: &Answer, described: &Described) -> [String; 2] {
        let Described { unit, deviation, percentiles, trials, .. } = described;
        let deviation =
            deviation.map(|it| format!(", standard deviation {it:.PLACES$}")).unwrap_or_default();
        let percentile = |(percent, percentile): (&i32, &_)| match percentile {
            Percentile::Is(value) => format!("{percent}% {}", decimal(to_float(value))),
            Percentile::Among(values) => format!("{percent}% {}", bars::label(*values, unit)),
        };
        let method = if trials.is_none() { "exact" } else { "simulated" };
        let percentiles = Vec::from_iter(PERCENTILES.iter().zip(percentiles).map(percentile));
        [
            format!("mean {}{deviation}, {method}", self.number(&mean.value)),
            format!("percentiles: {}", percentiles.join(", ")),
        ]
    }

    fn drawing(&self, mean: &Answer, described: &Described) -> String {
        let Described { unit, drawn, floor, .. } = described;
        let [moments, percentiles] = self.summary(mean, described);
        let bars = bars::draw(drawn, unit, floor, |chance| self.number(chance));
        format!("{}: {moments}\n  {percentiles}\n{bars}", printable(mean.subject()))
    }

    /// Says what the simulated rows rest on, if there are any.
    pub(super) fn basis(&self) -> Option<String> {
        let trials = counted(self.trials?, "trial");
        Some(match self.is_solving {
            true => format!("The solver has not answered yet. The rows rest on {trials}."),
            false => {
                format!("The solver does not reach the simulated rows. They rest on {trials}.")
            }
        })
    }
}

/// The estimate of a chance that came up in this `share` of the `trials`.
pub(super) fn of_share(share: &RBig, trials: u64, intervals: &mut IntervalCache) -> Estimate {
    let hits = to_float(&(share * RBig::from(trials))) as u64;
    intervals.chance(hits, trials, ERROR_RATE)
}

impl Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.table())?;
        for (mean, described) in &self.distributions {
            write!(f, "\n{}", self.drawing(&self.answers[*mean], described))?;
        }
        self.basis().iter().try_for_each(|basis| writeln!(f, "{basis}"))
    }
}

impl fmt::Debug for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
