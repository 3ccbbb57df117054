//! The rows of an experiment: which there are, what they are called, and where each is counted.

mod cuts;
mod estimand;
mod groups;
mod keys;
mod labels;
mod layout;
mod metric;
mod recorder;
mod spread;

pub(crate) use cuts::tails;
pub use cuts::{Cuts, FARTHEST};
pub use estimand::{Estimand, Kind};
pub(crate) use groups::Span;
pub use groups::{Axis, Content, Distribution, Group, MetricText, Part, Rows, value_text};
pub use labels::{Labels, Shape};
pub use layout::{Chances, Handle, Layout, Means, Ranges, SCENARIO_TRIALS};
pub use metric::Metric;
pub(crate) use recorder::Recorder;
pub use spread::{MAX_POSSIBLE_VALUES, Spread};
