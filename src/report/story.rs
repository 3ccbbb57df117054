//! All that the terminal and the page both say of an experiment.

use std::slice;

use super::answer;
use super::design::Design;
use super::track::Tracked;
use super::view;
use super::wording::Wording;
use crate::study::Outcome;

/// A sweep of no more points than this also shows each in full.
const MOST_POINTS_IN_FULL: usize = 3;

/// Of a whole sweep, or of one point.
pub struct Story<'a> {
    pub design: Design<'a>,
    pub wording: Wording,
    /// Empty for one point.
    pub tracked: Vec<Tracked<'a>>,
    /// What was played.
    pub opening: String,
    pub answers: Vec<String>,
    pub particulars: String,
}

impl<'a> Story<'a> {
    pub fn of(points: &'a [Outcome]) -> Self {
        let design = Design::of(points);
        let wording = Wording::of(points);
        let tracked = if design.dimensions.is_empty() { Vec::new() } else { Tracked::all(points) };
        Self {
            opening: design.sentence(&wording),
            answers: answer::sentences(&design, &tracked, &wording),
            particulars: view::particulars(points),
            design,
            wording,
            tracked,
        }
    }

    pub fn is_sweep(&self) -> bool {
        !self.design.dimensions.is_empty()
    }

    pub fn shows_every_point(&self) -> bool {
        self.is_sweep() && self.design.points.len() <= MOST_POINTS_IN_FULL
    }

    pub fn first(&self) -> &'a Outcome {
        &self.design.points[0]
    }

    pub fn at(&self, point: usize) -> Self {
        Self::of(slice::from_ref(&self.design.points[point]))
    }

    /// Where each of the rows that the answer follows is highest.
    pub fn best_points(&self) -> Vec<usize> {
        self.tracked.iter().flat_map(Tracked::followed).map(|track| track.highest()).collect()
    }
}
