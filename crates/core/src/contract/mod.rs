//! What a game is. [`Rules`] ties its keys, its metrics, its simulator and its solver together.

mod about;
mod any_game;
mod batch;
mod digits;
mod exact;
mod ranges;
mod rare;
mod rules;
mod scores;
mod setup;

pub use about::{About, Column};
pub use any_game::{AnyGame, GameType, measuring, of_value, read_with};
pub use batch::{Batch, Kernel};
pub use digits::{DIGITS, USUAL_DIGITS, without_noise};
pub use exact::{Exact, PERCENTILES, Reach, Scalar, Solves, quantile};
pub use rare::{Attempt, Draws, Question, Tiltable, TiltedDraws};
pub use rules::Rules;
pub use scores::Scores;
pub use setup::Setup;
