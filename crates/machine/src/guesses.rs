//! The bounds within which each variable is taken to stay, so that its lanes can be narrow.
//!
//! Analysis cannot show that a count of turns is small, but a few trials suggest it. The code guards
//! each guess, and a block that breaks one is played again, from the same bits, with more room.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Program, Slot};
use oddsworks_language::ranges::{Known, Ranges};

use crate::code::width_for;
use crate::compile::any_value;
use crate::probe::Pilot;

/// A byte has room to add a die to this.
const ROOMY_BYTE: i128 = 107;

/// Two for each slot and then for each measure: one for its values, and one for its length.
#[derive(Clone)]
pub struct Guesses(Vec<Guess>);

#[derive(Clone, Copy)]
pub struct Guess {
    pub bounds: Bounds,
    /// What analysis has shown, which needs no guard.
    pub proved: Bounds,
}

impl Guesses {
    pub fn new(program: &Program, ranges: &Ranges, pilot: &Pilot) -> Self {
        let values = |known: &Known| known.values.and(any_value(known.is_double));
        let slots = ranges.slots.iter().map(|known| known.map(|known| [values(&known), known.len]));
        let measures = ranges.measures.iter().map(|known| Some([values(known), Bounds::only(1)]));
        debug_assert_eq!(pilot.slots.len(), program.all_slots + program.measures.len());
        let guesses = slots.chain(measures).zip(&pilot.slots).flat_map(|(proved, seen)| {
            [0, 1].map(|part| {
                let proved = proved.map_or(Bounds::only(0), |proved| proved[part]);
                Guess::around(seen.map_or(Bounds::only(proved.clamp(0)), |seen| seen[part]), proved)
            })
        });
        Self(guesses.collect())
    }

    /// The positions of the guesses for the values of `slot`, and for its length.
    pub fn of(slot: Slot) -> [usize; 2] {
        [2 * slot, 2 * slot + 1]
    }

    pub fn get(&self, guess: usize) -> Guess {
        self.0[guess]
    }

    /// Makes room for `value`, unless another thread has done so.
    pub fn widen(&mut self, guess: usize, value: i64) {
        let Guess { bounds, proved } = self.0[guess];
        let wider =
            Guess::around(Bounds::only(value.into()), proved.hull(Bounds::only(value.into())));
        if !bounds.holds(value.into()) {
            self.0[guess] = Guess { bounds: wider.bounds.hull(bounds), ..wider };
        }
    }

    /// Guesses all that is proved, or else as little as can be.
    #[cfg(test)]
    pub fn reset(&mut self, is_wide: bool) {
        for Guess { bounds, proved } in &mut self.0 {
            *bounds = if is_wide { *proved } else { Bounds::only(proved.clamp(0)) };
        }
    }
}

impl Guess {
    fn around(seen: Bounds, proved: Bounds) -> Self {
        let roomy = |end: i128| match end {
            ..=0 => 0,
            1..=ROOMY_BYTE => (2 * end + 4).min(ROOMY_BYTE),
            _ => 4 * end,
        };
        let bounds = Bounds { min: -roomy(-seen.min), max: roomy(seen.max) }.and(proved);
        Self {
            bounds: if width_for(bounds) == width_for(proved) { proved } else { bounds },
            proved,
        }
    }
}
