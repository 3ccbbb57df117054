//! One experiment: what was played, the answer, a few charts and one table.

use maud::{Markup, html};
use oddsworks_core::contract::Column;
use oddsworks_core::study::{Outcome, Verdict};
use oddsworks_core::text::{counted, grouped, printable, shortened};

use super::figure::Figure;
use super::prose::prose;
use super::{crossing, point, sweep};
use crate::crossing::Solved;
use crate::story::Story;
use crate::table::{Line, Table, tables};
use crate::verdict::{Summary, verdict};

const MAX_TABLE_LINES: usize = 150;
const MAX_PLAYED_LINES: usize = 60;
const MAX_PLAYED_COLUMNS: usize = 12;
/// A longer name may wrap, but not down to a word a line.
const LONG_NAME: usize = 16;
const MAX_CELL_CHARACTERS: usize = 200;

pub struct Section {
    pub name: String,
    pub audit: Summary,
    pub opening: String,
    pub answers: Vec<String>,
    pub figures: Vec<Figure>,
    pub table: Option<Table>,
    /// What the margins cover.
    pub margins: String,
    pub run_details: String,
    pub played: Vec<Column>,
}

impl Section {
    pub fn of(points: &[Outcome]) -> Self {
        let story = Story::of(points);
        let figures = match Solved::all(points) {
            Some(all) => crossing::figures(&story, &all),
            None if story.is_sweep() => sweep::figures(&story),
            None => point::figures(&story),
        };
        Self {
            answers: story.answers(),
            figures,
            table: tables(&story, MAX_TABLE_LINES).into_iter().next(),
            ..Self::bare(&story)
        }
    }

    /// What was played and how the audit went, with no results yet.
    pub fn bare(story: &Story) -> Self {
        Self {
            name: shortened(&story.first().experiment.name, MAX_CELL_CHARACTERS).into(),
            audit: verdict(&Vec::from_iter(story.design.points)),
            opening: story.opening(),
            answers: Vec::new(),
            figures: Vec::new(),
            table: None,
            margins: story.margins(),
            run_details: story.run_details(),
            played: story.wording.about.columns.clone(),
        }
    }

    /// Its charts take up to `room` bytes.
    pub fn markup(&self, id: &str, mut room: usize) -> Markup {
        let mut figures = Vec::from_iter(self.figures.iter().map(|it| it.markup(&self.name)));
        figures.retain(|figure| room.checked_sub(figure.0.len()).map(|left| room = left).is_some());
        let left_out = self.figures.len() - figures.len();
        html! {
            section id=(id) {
                h2 { (printable(&self.name)) " " (badge(&self.audit)) }
                p { (prose(&self.opening)) }
                ul.answers { @for answer in &self.answers { li { (prose(answer)) } } }
                .results { @for figure in figures { (figure) } @if let Some(own) = &self.table { (table(own)) } }
                @if left_out > 0 { p.note { "Left to the CSV, to keep this page small: " (counted(left_out, "chart")) "." } }
                p.note { (prose(&self.margins)) }
                details {
                    summary { "How it was played" }
                    p.note { (self.run_details) }
                    p.note { "Audit: " (self.audit.detail) "." }
                    @if !self.played.is_empty() { (table(&played(&self.played))) }
                }
            }
        }
    }
}

/// The CSS class of a verdict.
pub fn class(summary: &Summary) -> &'static str {
    match summary.verdict {
        Verdict::Mismatch => "mismatch",
        _ if summary.is_clean() => "ok",
        _ => "unchecked",
    }
}

pub fn badge(summary: &Summary) -> Markup {
    let [checked, all] = [summary.checked, summary.all].map(|it| grouped(it as u64));
    html! {
        span.badge.(class(summary)) title=(summary.detail) {
            @if summary.verdict == Verdict::Mismatch { "✗ mismatch, " } @else if summary.is_clean() { "✓ " }
            (checked) " of " (all) " checked" @if summary.falls_short { ", short of target" }
        }
    }
}

pub fn table(Table { title, header, lines, note }: &Table) -> Markup {
    let names = lines.first().map_or(0, |line| line.names.len());
    let cell = |text: &str| printable(&shortened(text, MAX_CELL_CHARACTERS)).into_owned();
    html! {
        .table {
            @if let Some(title) = title { p.note { (printable(title)) } }
            .scrolls tabindex="0" {
                table {
                    thead { tr { @for (column, heading) in header.iter().enumerate() { th.number[column >= names] { (cell(heading)) } } } }
                    @for line in lines {
                        tr class=[line.is_mismatch.then_some("mismatch")] {
                            @for name in &line.names { td.long[name.len() > LONG_NAME] { (cell(name)) } }
                            @for number in &line.numbers { td.number { (number) } }
                            @if line.is_mismatch { td { "mismatch" } }
                        }
                    }
                }
            }
            @if !note.is_empty() { p.note { (note) } }
        }
    }
}

/// The game's own description of what was played.
fn played(columns: &[Column]) -> Table {
    let columns = &columns[..columns.len().min(MAX_PLAYED_COLUMNS)];
    let all = columns[0].cells.len();
    let line = |row: usize| Line {
        names: columns.iter().map(|it| it.cells.get(row).cloned().unwrap_or_default()).collect(),
        numbers: Vec::new(),
        is_mismatch: false,
    };
    let more = all.checked_sub(MAX_PLAYED_LINES).filter(|&more| more > 0);
    Table {
        title: None,
        header: columns.iter().map(|column| column.heading.clone()).collect(),
        lines: (0..all.min(MAX_PLAYED_LINES)).map(line).collect(),
        note: more.map(|more| format!("And {}.", counted(more, "more row"))).unwrap_or_default(),
    }
}
