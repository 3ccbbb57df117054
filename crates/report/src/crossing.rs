//! What a search found, as reports write it.

use oddsworks_core::study::{Audit, Crossing, Outcome, Seek};
use oddsworks_core::text::{decimal, rounded};

use super::digits::{Unit, last_place, to_place};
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

    /// The solution, to the digits that its interval supports.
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

    /// The solution with its interval, such as `0.651 (0.65 to 0.652)`.
    pub fn in_full(self) -> String {
        match self.crossing.low == self.crossing.high {
            true => self.solution(),
            false => format!("{} ({})", self.solution(), self.interval()),
        }
    }

    pub fn exact(self) -> Option<String> {
        self.audit.exact.map(|exact| rounded(exact, if self.seek.is_whole { 15 } else { 7 }))
    }
}
