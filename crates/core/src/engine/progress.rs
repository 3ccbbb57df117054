//! How far the work has come.

/// How far a `Job` has come.
#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    #[doc(hidden)]
    pub played: u128,
    #[doc(hidden)]
    pub reused: u128,
    #[doc(hidden)]
    pub random_words: u128,
    /// Work is in seconds by the games' frozen costs, so that different games add up.
    pub(super) work_done: f64,
    pub(super) work_planned: f64,
}

impl Progress {
    /// The trials played so far.
    pub fn played(&self) -> u128 {
        self.played
    }

    /// The trials that were asked for and found already played.
    pub fn reused(&self) -> u128 {
        self.reused
    }

    #[doc(hidden)]
    pub fn is_playing(&self) -> bool {
        self.share() < 0.999_999_9
    }

    /// The fraction of the planned work that is done. A precision target may then plan more.
    pub fn share(&self) -> f64 {
        if self.work_planned > 0.0 { (self.work_done / self.work_planned).min(1.0) } else { 1.0 }
    }
}
