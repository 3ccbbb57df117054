//! `report.html`: one page with inline SVG and no scripts. maud escapes all text.

mod convergence;
mod distribution;
mod graph;
mod heat_map;
mod intervals;
mod plot;
mod sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::distribution::distributions;
use super::view;
use super::{verdict, warnings};
use crate::config::Snapshot;
use crate::contract::Shape;
use crate::study::{Convergence, Outcome};
use crate::text::{counted, printable, shortened};

/// Sections stop being added past this size. The largest section and the config fit in the rest of 5 MB.
const SECTION_BYTES: usize = 2_000_000;
const MOST_CONFIG_CHARACTERS: usize = 50_000;
const MOST_SUBJECTS: usize = 8;
const MOST_POINTS_IN_FULL: usize = 3;

pub fn estimates_page(outcomes: &[Outcome], config: &Snapshot) -> String {
    let groups: Vec<&[Outcome]> = view::groups(outcomes).collect();
    page(&outcomes.iter().collect::<Vec<_>>(), config, "estimates.csv", &groups, |group| {
        section(group)
    })
}

pub fn convergence_page(studies: &[Convergence], config: &Snapshot) -> String {
    let pooled: Vec<&Outcome> = studies.iter().map(|study| &study.pooled).collect();
    page(&pooled, config, "convergence.csv", studies, convergence::section)
}

fn page<T>(
    outcomes: &[&Outcome],
    config: &Snapshot,
    csv: &str,
    items: &[T],
    section: impl Fn(&T) -> Markup,
) -> String {
    let (mut sections, mut items) = (String::new(), items.iter());
    while sections.len() < SECTION_BYTES
        && let Some(item) = items.next()
    {
        sections += &section(item).0;
    }
    let summary = verdict(outcomes);
    let class = if summary.capped && summary.verdict.word() == "ok" {
        "unchecked"
    } else {
        summary.verdict.word()
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "oddsworks: " (printable(&config.name)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header class=(class) {
                    h1 { (summary.verdict.word()) ": " (summary.detail) }
                    @for warning in warnings(outcomes) { p { (printable(&warning)) } }
                }
                p.note { "From " code { (printable(&config.name)) } ". Every number is in " (csv) ", beside this page." }
                (PreEscaped(sections))
                @if items.len() > 0 { p.note { "Left to " (csv) ", to keep this page small: " (counted(items.len(), "more experiment")) "." } }
                (config_section(config))
            }
        }
    };
    page.into_string()
}

fn config_section(config: &Snapshot) -> Markup {
    let files = config.files.iter().map(|(name, text)| format!("\n# ---- {name} ----\n{text}"));
    let all: String = [config.text.clone()].into_iter().chain(files).collect();
    let shown = shortened(&all, MOST_CONFIG_CHARACTERS);
    html! {
        section {
            h2 { "Config" }
            @if let Some(seed) = config.overrides.seed { p { "Run with " code { "--seed " (seed) } } }
            @if let Some(trials) = config.overrides.trials { p { "Run with " code { "--trials " (trials) } } }
            pre { @for line in shown.lines() { (printable(&line.replace('\t', "    "))) "\n" } }
            @if shown != all { p.note { "The whole config is in run.json." } }
        }
    }
}

/// One named experiment, with all the points of its sweep.
fn section(group: &[Outcome]) -> Markup {
    let in_full = view::evenly(
        group.len(),
        if group.len() > MOST_POINTS_IN_FULL { 2 } else { MOST_POINTS_IN_FULL },
    );
    html! {
        section {
            h2 { (printable(&group[0].experiment.name)) }
            @if group.len() > 1 { .figures { (sweep::charts(group)) } }
            @if in_full.len() < group.len() {
                p.note { "The first and last of " (counted(group.len(), "point")) " follow; the others are left to estimates.csv." }
            }
            @for outcome in in_full.into_iter().map(|point| &group[point]) {
                @if !outcome.experiment.swept.is_empty() { h3 { (printable(&outcome.experiment.point())) } }
                p.note { (view::particulars(outcome)) }
                .figures { (figures(outcome)) }
            }
        }
    }
}

fn figures(outcome: &Outcome) -> Markup {
    // A metric that never happened and never could needs no picture.
    let impossible = |findings: &[crate::study::Finding]| {
        findings.iter().all(|finding| finding.hits == Some(0) && finding.exact == Some(0.0))
    };
    html! {
        @for metric in view::metrics(outcome) {
            @if impossible(metric.findings) {
                p.note { (metric.group.name()) ": cannot happen, and never did." }
            } @else {
                @let shape = metric.group.labels.shape;
                @if metric.is_matrix() && shape != Shape::Pairs {
                    (heat_map::figure(metric))
                    @if shape == Shape::Contests { (graph::figure(metric)) }
                }
                (intervals::figure(metric, &view::confidence(outcome)))
            }
        }
        @for subjects in distributions(outcome) {
            @for subject in subjects.iter().take(MOST_SUBJECTS) { (distribution::figure(subject)) }
            @if subjects.len() > MOST_SUBJECTS { p.note { "The other distributions are left to the CSV." } }
        }
    }
}
