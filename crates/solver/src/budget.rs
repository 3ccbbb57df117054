//! The solver's limits. They count work and words, so it gives up at the same point on every machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oddsworks_language::ir::Fault;

/// A unit of work takes very roughly this long.
pub const UNIT_SECONDS: f64 = 1.5e-8;
/// The 8-byte words of any one table of states, edges or lists.
pub const MAX_WORDS: usize = 32 << 20;

/// Why the solver stopped short.
#[derive(Debug)]
pub enum Stop {
    OutOfReach,
    /// Some chances that matter are too small for floats.
    Underflow,
    /// Fractions would be infinite sums.
    Endless,
    /// Fractions would be those of doubles, and not the true ones.
    Rounded,
    /// The program has a fault that some trials reach.
    Fault(Box<Fault>),
}

pub type Result<T> = std::result::Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault.into())
    }
}

/// The units of work that a question may take.
pub struct Budget {
    limit: u64,
    left: AtomicU64,
}

impl Budget {
    /// Dice are cheap in memory, so they get about 40 seconds.
    pub fn for_dice() -> Self {
        Self::new(2_700_000_000)
    }

    /// A program seldom gets further with more than about six.
    pub fn for_programs() -> Self {
        Self::new(400_000_000)
    }

    pub fn new(limit: u64) -> Self {
        Self { limit, left: limit.into() }
    }

    /// The same limit, with only so many `units` to spend towards it.
    pub fn at_most(&self, units: u64) -> Self {
        Self { limit: self.limit, left: self.left().min(units).into() }
    }

    /// Leaves only so many `units` to spend, and returns the rest.
    pub fn hold_back(&mut self, units: u64) -> u64 {
        let left = self.left.get_mut();
        std::mem::replace(left, units.min(*left)) - *left
    }

    pub fn give_back(&mut self, units: u64) {
        *self.left.get_mut() += units;
    }

    pub fn left(&self) -> u64 {
        self.left.load(Relaxed)
    }

    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<()> {
        let left = self.left.get_mut();
        *left = left.saturating_sub(units as u64);
        if *left == 0 { Err(Stop::OutOfReach) } else { Ok(()) }
    }

    /// Pays for work that is about to be done, on any thread. Whether all of it is afforded does
    /// not depend on the order of the threads.
    pub fn pay(&self, units: f64) -> Result<()> {
        self.foresee(units)?;
        let after = |left: u64| left.saturating_sub(units.ceil() as u64);
        let before = self.left.fetch_update(Relaxed, Relaxed, |left| Some(after(left)));
        if before.is_ok_and(|left| after(left) > 0) { Ok(()) } else { Err(Stop::OutOfReach) }
    }

    /// Gives up at once on work that would pass the limit by itself.
    pub fn foresee(&self, units: f64) -> Result<()> {
        if units < self.limit as f64 { Ok(()) } else { Err(Stop::OutOfReach) }
    }
}

/// Gives up on a large table whose growth from `before` to `now` would soon be too much, if it has so
/// many `steps` left to make.
pub fn check_growth(before: usize, now: usize, steps: usize) -> Result<()> {
    const LARGE: usize = 100_000;
    let growth = (now / before.max(1)).saturating_pow(steps.min(2) as u32);
    if now < LARGE { Ok(()) } else { check_room(now.saturating_mul(growth).saturating_mul(4)) }
}

#[inline]
pub fn check_room(words: usize) -> Result<()> {
    if words > MAX_WORDS { Err(Stop::OutOfReach) } else { Ok(()) }
}
