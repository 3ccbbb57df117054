//! Chooses between listing the values of a list and working on diagrams.
//!
//! Listing is the quicker for small lists, so it gets a short try first. Diagrams then get about
//! the work that listing would take. What failed at one place is not tried there again.

use oddsworks_core::number::Number;
use rustc_hash::FxHashSet;

use super::blame::Blame;
use super::values::Evaluator;
use crate::budget::{Result, Stop};

/// The work of that try, and what each further state that differs adds to it.
const PROBE_WORK: [u64; 2] = [30_000, 2_000];
/// Diagrams get at least this much, however few values there seem to be.
const LEAST_FOR_DIAGRAMS: u64 = 100_000;

/// All give the same answers, where they give any.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    Best,
    /// It runs the statements as they are written, and so has every variable for a message.
    Listing,
    /// It takes them even for the smallest list.
    Diagrams,
}

/// The id of an expression, and the number of statements from its own on. It has none by itself.
type Place = (usize, usize);

pub struct Choices {
    method: Method,
    /// Cards may be gone through by their remainders, as the ranks of `hand % 13` are.
    pub modulus: Option<i64>,
    too_long_to_list: FxHashSet<Place>,
    too_large_as_diagram: FxHashSet<Place>,
}

/// What is put aside during a short try of listing.
pub struct Probe {
    place: Place,
    work: u64,
    blame: Option<Blame>,
}

impl Choices {
    pub fn new(method: Method, modulus: Option<i64>) -> Self {
        let (too_long_to_list, too_large_as_diagram) = Default::default();
        Self { method, modulus, too_long_to_list, too_large_as_diagram }
    }

    pub fn least_for_diagrams(&self) -> u64 {
        if self.method == Method::Diagrams { u64::MAX } else { LEAST_FOR_DIAGRAMS }
    }

    pub fn may_use_diagrams(&self, place: Place) -> bool {
        self.method != Method::Listing && !self.too_large_as_diagram.contains(&place)
    }

    pub fn give_up_diagrams(&mut self, place: Place) {
        self.too_large_as_diagram.insert(place);
    }
}

impl<N: Number> Evaluator<N> {
    pub fn start_probe(&mut self, place: Place, states: usize) -> Option<Probe> {
        let Choices { method, too_long_to_list, .. } = &self.choices;
        (*method == Method::Best && !too_long_to_list.contains(&place)).then(|| Probe {
            place,
            work: self.budget.hold_back(PROBE_WORK[0] + PROBE_WORK[1] * states as u64),
            blame: self.blame.clone(),
        })
    }

    /// It gives nothing if the try was cut short.
    pub fn end_probe<T>(&mut self, probe: Probe, result: Result<T>) -> Result<Option<T>> {
        self.budget.give_back(probe.work);
        let Err(Stop::OutOfReach) = result else { return result.map(Some) };
        self.choices.too_long_to_list.insert(probe.place);
        self.blame = probe.blame;
        Ok(None)
    }
}
