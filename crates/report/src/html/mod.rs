//! `report.html`: one page with inline SVG and no scripts. maud escapes all text.

mod audit;
mod chart;
mod choice;
mod convergence;
mod crossing;
mod differences;
mod distribution;
mod figure;
mod matrix;
mod point;
mod section;
mod sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::view;
use super::{verdict, warnings};
use oddsworks_core::study::{Convergence, Outcome, Verdict};
use oddsworks_core::text::{counted, printable, shortened};
use oddsworks_core::value::Snapshot;
use section::Section;

/// Sections stop being added at this size. The rest of 5 MB is for the text of the last one, the
/// contents and the config.
const SECTION_BYTES: usize = 3_600_000;
/// Where experiments are many, each still gets this much for its charts, until the page is full.
const MIN_BYTES_EACH: usize = 900_000;
const MAX_SECTIONS: usize = 200;
const MAX_HEADLINE_CHARACTERS: usize = 300;
const MAX_CONFIG_CHARACTERS: usize = 50_000;

pub fn estimates_page(outcomes: &[Outcome], config: &Snapshot) -> String {
    let groups = Vec::from_iter(view::groups(outcomes));
    let sections = sections(&groups, |points, room| Section::of(points, room));
    page(&Vec::from_iter(outcomes), config, "estimates.csv", &sections, groups.len())
}

pub fn convergence_page(studies: &[Convergence], config: &Snapshot) -> String {
    let pooled = Vec::from_iter(studies.iter().map(|study| &study.pooled));
    page(
        &pooled,
        config,
        "convergence.csv",
        &sections(studies, |study, room| convergence::section(study, studies, room)),
        studies.len(),
    )
}

/// Charts give way before answers do: some room is held back for the text of each later section.
fn sections<T>(items: &[T], section: impl Fn(&T, usize) -> Section) -> Vec<Section> {
    const TEXT_BYTES: usize = 8_000;
    let items = &items[..items.len().min(MAX_SECTIONS)];
    let mut sections = Vec::new();
    let mut room = SECTION_BYTES;
    for (item, left) in items.iter().zip((1..=items.len()).rev()) {
        let for_charts = room.saturating_sub(left * TEXT_BYTES);
        let made = section(item, (for_charts / left).max(MIN_BYTES_EACH).min(for_charts));
        room = room.saturating_sub(made.body.0.len() + made.headline.len() + 2 * made.name.len());
        sections.push(made);
        if room == 0 {
            break;
        }
    }
    sections
}

fn page(
    outcomes: &[&Outcome],
    config: &Snapshot,
    csv: &str,
    sections: &[Section],
    all: usize,
) -> String {
    let summary = verdict(outcomes);
    let warnings = warnings(outcomes);
    let name = if config.is_empty() { "results" } else { &config.name };
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content="oddsworks";
                title { "oddsworks: " (printable(name)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { (printable(file_name)) }
                    .verdict.(audit::class(&summary)) {
                        p { b { (summary.verdict.word()) } ": " (summary.detail) ". The rows are in " (csv) "." }
                        @if !warnings.is_empty() {
                            details open[summary.capped || summary.verdict == Verdict::Mismatch] {
                                summary { "Warnings" }
                                @for warning in &warnings { p { (printable(&shortened(warning, 1_000))) } }
                            }
                        }
                    }
                }
                (contents(sections, config))
                @for (index, section) in sections.iter().enumerate() {
                    section id={ "experiment-" (index + 1) } {
                        h2 { (printable(&section.name)) " " (audit::badge(&section.audit)) }
                        (section.body)
                    }
                }
                @if sections.len() < all { p.note { "Left to " (csv) ", to keep this page small: " (counted(all - sections.len(), "more experiment")) "." } }
                @if !config.is_empty() { (config_section(config)) }
            }
        }
    };
    page.into_string()
}

/// The contents list gives each experiment's answer, unless the only one follows at once.
fn contents(sections: &[Section], config: &Snapshot) -> Markup {
    html! {
        nav aria-label="Contents" {
            ul {
                @for (index, section) in sections.iter().enumerate() {
                    li {
                        a href={ "#experiment-" (index + 1) } { (printable(&section.name)) }
                        @if sections.len() > 1 {
                            span { (printable(&shortened(&section.headline, MAX_HEADLINE_CHARACTERS))) }
                            (audit::badge(&section.audit))
                        }
                    }
                }
                @if !config.is_empty() { li { a href="#config" { "Config" } } }
            }
        }
    }
}

fn config_section(config: &Snapshot) -> Markup {
    let files = config.files.iter().map(|(name, text)| format!("\n# ---- {name} ----\n{text}"));
    let all: String = [config.text.clone()].into_iter().chain(files).collect();
    let shown = shortened(&all, MAX_CONFIG_CHARACTERS);
    html! {
        section #config {
            h2 { "Config" }
            p.note { "From " code { (printable(&config.name)) } }
            @if let Some(seed) = config.overrides.seed { p { "Run with " code { "--seed " (seed) } } }
            @if let Some(trials) = config.overrides.trials { p { "Run with " code { "--trials " (trials) } } }
            pre { @for line in shown.lines() { (printable(&line.replace('\t', "    "))) "\n" } }
            @if shown != all { p.note { "The whole config is in run.json." } }
        }
    }
}
