//! The solver's limits. They count work and words, so it gives up at the same point on every machine.

use oddsworks_language::Fault;

/// A unit of work takes very roughly this long.
pub const UNIT_SECONDS: f64 = 1.5e-8;
/// The 8-byte words of any one table of states, edges or lists.
pub const MAX_WORDS: usize = 32 << 20;

/// Why the solver stopped short.
pub enum Stop {
    OutOfReach,
    /// Fractions would be infinite sums.
    Endless,
    /// The program has a fault that some trials reach.
    Fault(Box<Fault>),
}

pub type Result<T> = std::result::Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault.into())
    }
}

pub struct Budget {
    pub left: u64,
}

impl Budget {
    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<()> {
        self.left = self.left.saturating_sub(units as u64);
        if self.left == 0 { Err(Stop::OutOfReach) } else { Ok(()) }
    }
}

#[inline]
pub fn check_room(words: usize) -> Result<()> {
    if words > MAX_WORDS { Err(Stop::OutOfReach) } else { Ok(()) }
}
