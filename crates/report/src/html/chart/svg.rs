//! Shapes and text.

use maud::{Markup, html};
use oddsworks_core::text::{printable, width};

use crate::labels;

/// Charts are drawn this wide and scaled to fit, which keeps their text readable on a phone.
pub const WIDTH: f64 = 400.0;
/// The height of a line of text.
pub const TEXT: f64 = 15.0;
pub const INK: &str = "currentColor";

pub struct Drawing {
    pub height: f64,
    pub shapes: Markup,
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
}

pub fn spot(x: f64, y: f64) -> Spot {
    Spot { x, y }
}

/// A coordinate, to a tenth of a unit.
pub fn at(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// The width of `text` in DejaVu Sans, the widest font that the charts are likely to meet.
pub fn text_width(text: &str) -> f64 {
    let advance = |character: char| match character {
        'i' | 'j' | 'l' | 'I' | 'J' | ' ' | '.' | ',' | '\'' => 3.9,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | ':' | ';' | '!' | '/' | '\\' => 4.9,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 12.0,
        'a'..='z' | '0'..='9' | 'à'..='ÿ' => 7.65,
        'A'..='Z' => 9.2,
        _ => [0.0, 10.1, 14.0][width(character.encode_utf8(&mut [0; 4])).min(2)],
    };
    text.chars().map(advance).sum()
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| text_width(text)).fold(0.0, f64::max)
}

/// Users' text, cut to fit `room`.
pub fn fitted(text: &str, room: f64) -> String {
    labels::fitted(text, |label| text_width(label) <= room)
}

/// Users' names, cut to fit `room` and still told apart.
pub fn distinct(names: impl IntoIterator<Item: AsRef<str>>, room: f64) -> Vec<String> {
    labels::distinct(&Vec::from_iter(names), |label| text_width(label) <= room)
}

/// `anchor` is `start`, `middle` or `end`. The text is centred on the height of `spot`.
pub fn text(spot: Spot, anchor: &str, content: &str) -> Markup {
    html! { text x=(at(spot.x)) y=(at(spot.y + 4.0)) text-anchor=[(anchor != "start").then_some(anchor)] { (content) } }
}

pub fn upright_text(spot: Spot, anchor: &str, content: &str) -> Markup {
    html! { text transform={ "translate(" (at(spot.x + 4.0)) " " (at(spot.y)) ") rotate(-90)" } text-anchor=(anchor) { (content) } }
}

pub fn segment(from: Spot, to: Spot, colour: &str, width: f64) -> Markup {
    html! { line x1=(at(from.x)) y1=(at(from.y)) x2=(at(to.x)) y2=(at(to.y)) stroke=(colour) stroke-width=(width) {} }
}

pub fn grid_line(from: Spot, to: Spot) -> Markup {
    html! { line x1=(at(from.x)) y1=(at(from.y)) x2=(at(to.x)) y2=(at(to.y)) stroke=(INK) opacity="0.14" {} }
}

/// A dashed line marks a reference value.
pub fn dashed_line(spots: impl IntoIterator<Item = Spot>) -> Markup {
    html! { polyline points=(points(spots)) fill="none" stroke=(INK) stroke-dasharray="4 3" opacity="0.65" {} }
}

pub fn points(spots: impl IntoIterator<Item = Spot>) -> String {
    let pairs = spots.into_iter().map(|spot| format!("{},{}", at(spot.x), at(spot.y)));
    Vec::from_iter(pairs).join(" ")
}

/// A rectangle between any two opposite corners. Neighbours share their edges exactly.
pub fn rectangle(one: Spot, other: Spot, colour: &str, opacity: f64) -> Markup {
    let left = at(one.x.min(other.x));
    let top = at(one.y.min(other.y));
    let width = at(at(one.x.max(other.x)) - left);
    let height = at(at(one.y.max(other.y)) - top);
    html! { rect x=(left) y=(top) width=(width) height=(height) fill=(colour) fill-opacity=((opacity * 1000.0).round() / 1000.0) {} }
}

/// `shapes`, with text that a browser shows on hover.
pub fn hovering(hover: &str, shapes: Markup) -> Markup {
    html! { g { title { (printable(hover)) } (shapes) } }
}

/// A title in bold, on up to three lines.
pub fn heading(title: &str) -> Drawing {
    const ROOM: f64 = 0.86 * WIDTH;
    let mut lines: Vec<String> = Vec::new();
    for word in title.split(' ') {
        let is_last = lines.len() == 3;
        match lines.last_mut() {
            Some(line) if is_last || text_width(line) + text_width(word) + 4.0 <= ROOM => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    let shapes = html! {
        g font-weight="bold" {
            @for (index, line) in lines.iter().enumerate() {
                (text(spot(0.0, TEXT * (index as f64 + 0.5)), "start", &fitted(line, ROOM)))
            }
        }
    };
    Drawing { height: TEXT * lines.len() as f64 + 6.0, shapes }
}
