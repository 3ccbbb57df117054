//! The kinds of chart, as SVG that needs no style sheet. Ink is `currentColor` and shades are
//! translucent, so one drawing suits a light page and a dark one.

mod frame;
pub mod graph;
pub mod heat_map;
pub mod histogram;
pub mod intervals;
pub mod lines;
mod mark;
mod notes;
mod scale;
mod style;
mod svg;

pub use mark::Mark;
pub use scale::{Scale, Spacing};
pub use svg::{Drawing, WIDTH, heading};
