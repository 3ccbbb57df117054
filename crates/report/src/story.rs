//! All that the terminal and the page both say of an experiment.

use std::slice;

use oddsworks_core::study::{Outcome, StoppedBy, pooled};

use super::answer;
use super::compared::Compared;
use super::design::Design;
use super::track::Tracked;
use super::view;
use super::wording::Wording;

/// A sweep of no more points than this also shows each in full.
const MAX_POINTS_IN_FULL: usize = 3;

/// What reports say of a whole sweep, or of one point.
pub struct Story<'a> {
    pub design: Design<'a>,
    pub wording: Wording,
    /// It is empty if there is only one point.
    pub tracked: Vec<Tracked<'a>>,
    /// It is empty without a `baseline`.
    pub compared: Vec<Compared<'a>>,
    /// What was played.
    pub opening: String,
    pub answers: Vec<String>,
    /// What the margins in the answers cover.
    pub margins: String,
    pub run_details: String,
}

impl<'a> Story<'a> {
    pub fn of(points: &'a [Outcome]) -> Self {
        let design = Design::of(points);
        let wording = Wording::of(points);
        let tracked = if design.dimensions.is_empty() { Vec::new() } else { Tracked::all(points) };
        let compared = Compared::all(points, &tracked);
        let differences = |row| answer::differences::sentence(&design, row, &wording);
        let mut answers = Vec::from_iter(compared.iter().map(differences));
        answers.extend(match pooled(points) {
            Some(pooled) => Story::of(&pooled).answers,
            None => {
                let unseen = answer::unseen::sentence(points, &wording);
                answer::sentences(&design, &tracked, &wording).into_iter().chain(unseen).collect()
            }
        });
        let margins = margins(points, &answers, &wording);
        Self {
            opening: design.sentence(&wording),
            answers,
            margins,
            run_details: view::run_details(points),
            design,
            wording,
            tracked,
            compared,
        }
    }

    pub fn is_sweep(&self) -> bool {
        !self.design.dimensions.is_empty()
    }

    pub fn shows_every_point(&self) -> bool {
        self.is_sweep() && self.design.points.len() <= MAX_POINTS_IN_FULL
    }

    pub fn first(&self) -> &'a Outcome {
        &self.design.points[0]
    }

    pub fn at(&self, point: usize) -> Self {
        Self::of(slice::from_ref(&self.design.points[point]))
    }

    /// The chosen point, or that at which each of the rows that the answer follows is highest.
    pub fn best_points(&self) -> Vec<usize> {
        let mut points = self.design.points.iter();
        if let Some(chosen) = points.position(|point| point.stopped_by == StoppedBy::Chosen) {
            return vec![chosen];
        }
        if self.first().search().is_some() {
            return Vec::new();
        }
        self.tracked.iter().flat_map(Tracked::followed).map(|track| track.highest()).collect()
    }
}

fn margins(points: &[Outcome], answers: &[String], wording: &Wording) -> String {
    let seed = |point: &Outcome| point.experiment.settings.seed;
    let has_replicates =
        points.iter().any(|point| seed(point) != seed(&points[0])) && points[0].search().is_none();
    let has_margins = answers.iter().any(|answer| answer.contains('±'))
        || !points[0].percentiles.is_empty()
        || wording.about.caveat.is_some();
    let mut comparisons = points.iter().flat_map(|point| &point.comparison);
    let shares_stream = points.len() > 1 && comparisons.any(|each| each.shares_stream);
    let confidence = view::confidence(&points[0]);
    let sentences = [
        has_replicates.then(|| "Seeds are replicates, so the answer pools their trials.".into()),
        has_margins.then(|| {
            format!("Margins cover the simulation's error alone, at {confidence} confidence.")
        }),
        shares_stream.then(|| {
            "Some points share their random numbers with their baseline, so their differences have wider margins.".into()
        }),
        wording.about.caveat.clone(),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
