//! A drawn ladder, as text that `trace` reads back or as SVG.

use maud::html;
use oddsworks_core::text::{COLOURS, width};

use super::Drawing;

const ROW_HEIGHT: usize = 22;
const MARGIN: usize = 34;

/// Columns from one line to the next: every label fits, with two spaces after it.
pub fn pitch_of(labels: [&[String]; 2]) -> usize {
    2 + labels.iter().copied().flatten().map(|label| width(label)).max().unwrap_or(1).max(1)
}

pub fn text(drawing: &Drawing, labels: [&[String]; 2]) -> String {
    let pitch = pitch_of(labels);
    let [top, bottom] = labels.map(|labels| {
        labels
            .iter()
            .map(|label| label.clone() + &" ".repeat(pitch - width(label)))
            .collect::<String>()
    });
    let blank = ("|".to_owned() + &" ".repeat(pitch - 1)).repeat(drawing.lines - 1) + "|\n";
    let rung = "-".repeat(pitch - 1);
    let mut text = format!("{}\n", top.trim_end());
    for row in &drawing.rows {
        let start = text.len();
        text += &blank;
        row.iter().for_each(|gap| {
            text.replace_range(start + gap * pitch + 1..start + (gap + 1) * pitch, &rung)
        });
    }
    text + bottom.trim_end() + "\n"
}

pub fn svg(drawing: &Drawing, labels: [&[String]; 2], with_paths: bool) -> String {
    let pitch = (9 * pitch_of(labels)).max(48);
    let x = |line: usize| pitch / 2 + line * pitch;
    let y = |row: usize| MARGIN + (row + 1) * ROW_HEIGHT;
    let width = pitch * drawing.lines;
    let bottom = y(drawing.rows.len());

    let mut ladder: String =
        (0..drawing.lines).map(|line| format!("M{} {MARGIN}V{bottom}", x(line))).collect();
    let mut routes: Vec<(usize, String)> =
        (0..drawing.lines).map(|line| (line, format!("M{} {MARGIN}", x(line)))).collect();
    for (row, gap) in drawing
        .rows
        .iter()
        .enumerate()
        .flat_map(|(row, gaps)| gaps.iter().map(move |&gap| (row, gap)))
    {
        ladder += &format!("M{} {}h{pitch}", x(gap), y(row));
        // Two balls share each rung, so they pass just above and just below it.
        routes[gap].1 += &format!("V{}H{}", y(row) - 2, x(gap + 1));
        routes[gap + 1].1 += &format!("V{}H{}", y(row) + 2, x(gap));
        routes.swap(gap, gap + 1);
    }
    let colour = |start: usize| if with_paths { COLOURS[start % COLOURS.len()] } else { "#1a1a1a" };
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(bottom + MARGIN) viewBox={ "0 0 " (width) " " (bottom + MARGIN) }
            font-family="sans-serif" font-size="14" font-weight="bold" text-anchor="middle" {
            rect width="100%" height="100%" fill="#fff" {}
            path d=(ladder) fill="none" stroke=(if with_paths { "#ccc" } else { "#1a1a1a" }) stroke-width="2" {}
            @for (end, (start, route)) in routes.iter().enumerate() {
                @if with_paths { path d={ (route) "V" (bottom) } fill="none" stroke=(colour(*start)) stroke-width="3" stroke-linejoin="round" {} }
                text x=(x(end)) y=(MARGIN - 10) fill=(colour(end)) { (labels[0][end]) }
                text x=(x(end)) y=(bottom + 20) fill=(colour(*start)) { (labels[1][end]) }
            }
        }
    };
    svg.into_string() + "\n"
}
