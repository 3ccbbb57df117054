//! What a search found, as reports write it.

use oddsworks_core::study::{Audit, Crossing, Outcome, Seek};
use oddsworks_core::text::{decimal, rounded};

use super::cases::short_key;
use super::digits::{NONE, Unit, checked, last_place, to_place};
use super::view::{RowView, deciding_row};

#[derive(Clone, Copy)]
pub struct Solved<'a> {
    /// The row in focus, at the solution.
    pub row: RowView<'a>,
    pub seek: &'a Seek,
    pub crossing: &'a Crossing,
    pub audit: Audit,
}

impl<'a> Solved<'a> {
    pub fn of(outcome: &'a Outcome) -> Option<Self> {
        let (seek, crossing) = outcome.search()?;
        Some(Self { row: deciding_row(outcome)?, seek, crossing, audit: outcome.search_audit? })
    }

    /// One for each point, unless they seek nothing.
    pub fn all(points: &'a [Outcome]) -> Option<Vec<Self>> {
        points.iter().map(Self::of).collect()
    }

    /// The value that was sought, such as `50%`.
    pub fn value(self) -> String {
        Unit::of(self.row.finding).rounded(self.seek.value, 12)
    }

    pub fn key(self) -> &'a str {
        short_key(&self.seek.key)
    }

    /// The solver's crossing if there is one, and otherwise the simulation's.
    pub fn best_value(self) -> f64 {
        self.audit.exact.unwrap_or(self.crossing.solution)
    }

    /// Whether every whole number before that is known to be short of the value.
    pub fn is_first(self) -> bool {
        if self.audit.exact.is_some() { self.audit.is_first } else { self.crossing.is_first }
    }

    /// The simulation's solution, to the digits that its interval supports.
    pub fn solution(self) -> String {
        let Crossing { solution, low, high, .. } = *self.crossing;
        match self.seek.is_whole {
            true => decimal(solution),
            false => to_place(solution, last_place((high - low) / 2.0) - 1),
        }
    }

    /// The interval, such as `0.65 to 0.652`, or one whole number.
    pub fn interval(self) -> String {
        match [self.crossing.low, self.crossing.high].map(decimal) {
            [low, high] if low == high => low,
            [low, high] => format!("{low} to {high}"),
        }
    }

    pub fn exact(self) -> Option<String> {
        self.audit.exact.map(|exact| rounded(exact, if self.seek.is_whole { 15 } else { 7 }))
    }

    /// Writes `52 (simulated: 51 to 52)`, or without the solver `0.651 [0.65 to 0.652]`.
    pub fn stated(self) -> String {
        match self.exact() {
            Some(exact) => checked(exact, &self.interval()),
            None if self.crossing.low == self.crossing.high => self.solution(),
            None => format!("{} [{}]", self.solution(), self.interval()),
        }
    }

    pub fn cells(self) -> [String; 3] {
        [self.solution(), self.interval(), self.exact().unwrap_or(NONE.into())]
    }
}
