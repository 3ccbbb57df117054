//! All that the terminal and the page both say of an experiment.

use oddsworks_core::study::{Outcome, pooled};
use oddsworks_core::text::{counted, grouped};

use super::answer;
use super::design::Design;
use super::quantity::Quantity;
use super::view;
use super::warnings::precision;
use super::wording::Wording;

pub struct Story<'a> {
    pub design: Design<'a>,
    pub wording: Wording,
    pub quantities: Vec<Quantity<'a>>,
}

impl<'a> Story<'a> {
    pub fn of(points: &'a [Outcome]) -> Self {
        let (design, wording) = (Design::of(points), Wording::of(points));
        Self { design, wording, quantities: Quantity::all(points) }
    }

    pub fn is_sweep(&self) -> bool {
        !self.design.dimensions.is_empty()
    }

    pub fn first(&self) -> &'a Outcome {
        &self.design.points[0]
    }

    /// What was played.
    pub fn opening(&self) -> String {
        self.design.sentence(&self.wording)
    }

    /// The most important sentence comes first.
    pub fn answers(&self) -> Vec<String> {
        let mut answers = answer::differences::sentences(self);
        if let Some(pooled) = pooled(self.design.points) {
            return [answers, Story::of(&pooled).answers()].concat();
        }
        if answers.is_empty() {
            answers = answer::sentences(self);
        }
        answers.into_iter().chain(answer::unseen::sentences(self)).collect()
    }

    /// What the numbers in the answers are, and what their margins cover.
    pub fn margins(&self) -> String {
        let points = self.design.points;
        let seed = |point: &Outcome| point.experiment.settings.seed;
        let has_replicates = points.iter().any(|point| seed(point) != seed(self.first()))
            && self.first().search().is_none();
        let has_exact = points.iter().flat_map(|at| &at.findings).any(|row| row.exact.is_some());
        let shares_stream = points.iter().flat_map(|at| &at.comparison).any(|it| it.shares_stream);
        let margins = format!(
            "Margins cover the simulation's error alone, at {} confidence.",
            view::confidence(self.first())
        );
        let sentences = [
            has_exact.then_some("A value before \"simulated\" is the solver's."),
            has_replicates.then_some("Seeds are replicates, so the answer pools their trials."),
            Some(&margins),
            shares_stream.then_some(
                "Some points share their random numbers with their baseline, so their differences have wider margins.",
            ),
            self.wording.about.caveat.as_deref(),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }

    /// The game, the trials, the seed and the precision.
    pub fn run_details(&self) -> String {
        let (points, first) = (self.design.points, self.first());
        let mut parts = vec![first.experiment.setup.name.to_string()];
        let trials = points.iter().map(|point| point.trials);
        let max = trials.clone().max().unwrap_or_default();
        let trials = match trials.min().filter(|&min| min < max) {
            Some(min) => format!("{} to {} trials", grouped(min), grouped(max)),
            None => counted(max, "trial"),
        };
        let searches = points.iter().filter_map(|point| point.search());
        let searched: u128 = searches.map(|(_, crossing)| u128::from(crossing.trials)).sum();
        parts.push(match points.len() {
            _ if searched > 0 => format!("{} in all", counted(searched, "trial")),
            1 => trials,
            count => format!("{} of {trials}", counted(count, "point")),
        });
        let seed = first.experiment.settings.seed;
        if points.iter().all(|point| point.experiment.settings.seed == seed) {
            parts.push(format!("seed {seed}"));
        }
        if points.iter().all(|point| precision(point) == precision(first)) {
            parts.extend(precision(first));
        }
        parts.join(", ")
    }
}
