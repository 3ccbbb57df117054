//! `report.html`: one page with inline SVG and no scripts. maud escapes all text.

mod chart;
mod convergence;
mod crossing;
mod distribution;
mod figure;
mod matrix;
mod over_points;
mod point;
mod prose;
mod section;
pub mod sheet;
mod sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use oddsworks_core::study::{Convergence, Outcome, Verdict};
use oddsworks_core::text::{counted, printable, shortened};
use oddsworks_core::value::Snapshot;
use prose::prose;
use section::{Section, badge, class};

use super::{verdict, view, warnings};

const MAX_CHARTS: usize = 3;
/// Charts stop being added at the first size, and experiments at the second. The rest of 5 MB is for
/// the last one, the contents and the config.
const CHART_BYTES: usize = 2_800_000;
const SECTION_BYTES: usize = 4_000_000;
const MAX_SECTIONS: usize = 200;
const MAX_HEADLINE_CHARACTERS: usize = 300;
const MAX_CONFIG_CHARACTERS: usize = 50_000;

pub fn estimates_page(outcomes: &[Outcome], config: &Snapshot) -> String {
    let groups = Vec::from_iter(view::groups(outcomes));
    page(&Vec::from_iter(outcomes), config, "estimates.csv", groups.into_iter().map(Section::of))
}

pub fn convergence_page(studies: &[Convergence], config: &Snapshot) -> String {
    let pooled = Vec::from_iter(studies.iter().map(|study| &study.pooled));
    let groups = Vec::from_iter(studies.chunk_by(|a, b| view::is_one_sweep(&a.pooled, &b.pooled)));
    page(&pooled, config, "convergence.csv", groups.into_iter().map(convergence::section))
}

fn page(
    outcomes: &[&Outcome],
    config: &Snapshot,
    csv: &str,
    sections: impl ExactSizeIterator<Item = Section>,
) -> String {
    let all = sections.len();
    let (mut entries, mut body) = (Vec::new(), String::new());
    for (section, number) in sections.take(MAX_SECTIONS).zip(1..) {
        let id = format!("experiment-{number}");
        body += &section.markup(&id, CHART_BYTES.saturating_sub(body.len())).0;
        entries.push(entry(&section, &id));
        if body.len() > SECTION_BYTES {
            break;
        }
    }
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
                    .verdict.(class(&summary)) {
                        p {
                            b { (summary.word) } ": " (summary.detail) ". The rows are in " (csv)
                            ", from oddsworks " (env!("CARGO_PKG_VERSION")) "."
                        }
                        @if !warnings.is_empty() {
                            details open[summary.falls_short || summary.verdict == Verdict::Mismatch] {
                                summary { "Warnings" }
                                @for warning in &warnings { p { (prose(warning)) } }
                            }
                        }
                    }
                }
                @if entries.len() > 1 { nav aria-label="Contents" { ul { @for entry in &entries { (entry) } } } }
                (PreEscaped(body))
                @if entries.len() < all { p.note { "Left to " (csv) ", to keep this page small: " (counted(all - entries.len(), "more experiment")) "." } }
                @if !config.is_empty() { (config_section(config)) }
            }
        }
    };
    page.into_string()
}

/// An experiment's line in the contents, with its answer.
fn entry(section: &Section, id: &str) -> Markup {
    let headline = section.answers.first().map_or("", String::as_str);
    html! {
        li {
            a href={ "#" (id) } { (printable(&section.name)) }
            span { (prose(&shortened(headline, MAX_HEADLINE_CHARACTERS))) }
            (badge(&section.audit))
        }
    }
}

fn config_section(config: &Snapshot) -> Markup {
    let files = config.files.iter().map(|(name, text)| format!("\n# ---- {name} ----\n{text}"));
    let all: String = [config.text.clone()].into_iter().chain(files).collect();
    let shown = shortened(&all, MAX_CONFIG_CHARACTERS);
    html! {
        details #config {
            summary { "Config, from " code { (printable(&config.name)) } }
            @if let Some(seed) = config.overrides.seed { p { "Run with " code { "--seed " (seed) } } }
            @if let Some(trials) = config.overrides.trials { p { "Run with " code { "--trials " (trials) } } }
            pre { @for line in shown.lines() { (printable(&line.replace('\t', "    "))) "\n" } }
            @if shown != all { p.note { "The whole config is in run.json." } }
        }
    }
}
