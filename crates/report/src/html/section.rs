//! One experiment: what was played, the answer, the charts and the audit.

use maud::{Markup, html};
use oddsworks_core::study::Outcome;
use oddsworks_core::text::{counted, printable, shortened};

use super::figure::{Gallery, Text};
use super::{audit, point, sweep};
use crate::story::Story;
use crate::verdict::Summary;
use crate::view::{evenly_with, is_moved};

const MAX_TABLE_ROWS: usize = 60;
const MAX_TABLE_COLUMNS: usize = 12;
const MAX_CELL_CHARACTERS: usize = 200;
const MAX_SENTENCE_CHARACTERS: usize = 2_000;

pub struct Section {
    pub name: String,
    /// The answer, for the contents.
    pub headline: String,
    pub audit: Summary,
    pub body: Markup,
}

impl Section {
    /// Its charts take up to `room` bytes.
    pub fn of(points: &[Outcome], room: usize) -> Self {
        let story = Story::of(points);
        let name = shortened(&points[0].experiment.name, MAX_CELL_CHARACTERS).into_owned();
        let mut gallery = Gallery::new(&name, room);
        let summary = audit::summary(points);
        // A failed audit matters more than any chart of the answer, so it gets its room first.
        let audit = audit::details(&story, &summary, &mut gallery);
        let body = html! {
            (answer_and_charts(&story, &mut gallery))
            @if story.shows_every_point() {
                @for point in 0..points.len() {
                    h3 { (printable(&story.design.point(point))) }
                    (answer_and_charts(&story.at(point), &mut gallery))
                }
            } @else if story.is_sweep() {
                (some_points(&story, &mut gallery))
            }
            (audit)
            (gallery.note())
        };
        let headline = story.answers.first().cloned().unwrap_or_default();
        Self { name, headline, audit: summary, body }
    }
}

fn answer_and_charts(story: &Story, gallery: &mut Gallery) -> Markup {
    let figures = if story.is_sweep() {
        sweep::figures(story)
    } else {
        point::figures(story.first(), &story.wording)
    };
    gallery.lay_out(opening(story, &story.answers, &story.run_details), figures)
}

/// The first and the last point of a long sweep, and the best.
fn some_points(story: &Story, gallery: &mut Gallery) -> Markup {
    let best = story.best_points();
    let count = story.design.points.len();
    let shown = evenly_with(count, 2, |point| best.contains(&point));
    html! {
        @for &point in &shown {
            details {
                summary { "In full: " (printable(&story.design.point(point))) }
                (answer_and_charts(&story.at(point), gallery))
            }
        }
        p.note { "The rows of " (counted(count - shown.len(), "other point")) " are left to the CSV." }
    }
}

pub fn opening(story: &Story, answers: &[String], run_details: &str) -> Text {
    let sentence = |text| printable(&shortened(text, MAX_SENTENCE_CHARACTERS)).into_owned();
    let table = if story.shows_every_point() {
        html! {}
    } else {
        table(story)
    };
    let lines: usize = answers.iter().chain([&story.opening]).map(|text| text.len() / 48 + 1).sum();
    let height = 50.0 + 19.0 * (lines + table.0.matches("<tr").count()) as f64;
    let markup = html! {
        p { (sentence(&story.opening)) }
        ul.answers { @for answer in answers { li { (sentence(answer)) } } }
        @if answers == story.answers && !story.margins.is_empty() { p.note { (sentence(&story.margins)) } }
        (table)
        p.note { (run_details) }
    };
    Text { markup, height }
}

fn table(story: &Story) -> Markup {
    let columns = &story.wording.about.columns;
    let columns = &columns[..columns.len().min(MAX_TABLE_COLUMNS)];
    let Some(names) = columns.first() else { return html! {} };
    let is_moved = |row: &usize| is_moved(story.first(), &names.cells[*row]);
    let rows = (0..names.cells.len()).filter(|row| *row < MAX_TABLE_ROWS || is_moved(row));
    let rows = Vec::from_iter(rows);
    let cell = |text: &str| printable(&shortened(text, MAX_CELL_CHARACTERS)).into_owned();
    html! {
        table.played {
            tr { @for column in columns { th { (cell(&column.heading)) } } }
            @for row in &rows {
                tr class=[is_moved(row).then_some("moved")] {
                    @for column in columns { td { (cell(column.cells.get(*row).map_or("", String::as_str))) } }
                }
            }
        }
        @if rows.len() < names.cells.len() { p.note { "And " (counted(names.cells.len() - rows.len(), "more row")) "." } }
    }
}
