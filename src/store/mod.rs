//! The output folder: tallies on disk, reports that appear whole, and merging.

mod catalog;
mod disk;
mod folder;
mod format;
mod format_1;
mod merge;
mod reports;
mod resume;
mod written;

pub use folder::{Folder, Kind};
pub use format::{FORMAT_VERSION, Manifest, ShardsDone, Stored, from_lines, to_lines};
pub use merge::Gathered;
pub use reports::Retired;
