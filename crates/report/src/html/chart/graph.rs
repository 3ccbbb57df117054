//! Rivals in a ring, with arrows for who beats whom.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::style::BLUE;
use super::svg::{self, Drawing, INK, Spot, WIDTH, at, segment, spot, text};

const RADIUS: f64 = 100.0;
const CENTRE: Spot = Spot { x: WIDTH / 2.0, y: RADIUS + 28.0 };
/// Up to this many rivals, there is room for a number on each arrow.
const MAX_RIVALS_NUMBERED: usize = 5;

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// The arrow's thickness, from 0 to 1.
    pub weight: f64,
    pub number: String,
    pub hover: String,
}

pub fn draw(rivals: &[String], arrows: &[Arrow]) -> Drawing {
    let angle = |rival: usize| TAU * rival as f64 / rivals.len() as f64;
    let place = |rival: usize, radius: f64| {
        spot(CENTRE.x + radius * angle(rival).sin(), CENTRE.y - radius * angle(rival).cos())
    };
    let labels = svg::distinct(rivals, 86.0);
    let thinning = (7.0 / rivals.len() as f64).min(1.0);
    let shapes = html! {
        @for each in arrows {
            @let [from, to] = [each.from, each.to].map(|rival| place(rival, RADIUS));
            (svg::hovering(&each.hover, arrow(from, to, (0.8 + 5.0 * each.weight) * thinning)))
        }
        @for (rival, label) in labels.iter().enumerate() {
            @let across = angle(rival).sin();
            @let anchor = if across > 0.1 { "start" } else if across < -0.1 { "end" } else { "middle" };
            @let Spot { x, y } = place(rival, RADIUS);
            circle cx=(at(x)) cy=(at(y)) r="5" fill=(INK) {}
            (text(place(rival, RADIUS + if anchor == "middle" { 18.0 } else { 11.0 }), anchor, label))
        }
        @for each in arrows.iter().filter(|_| rivals.len() <= MAX_RIVALS_NUMBERED) {
            // Only the arrows round the edge have free space beside them.
            @if [1, rivals.len() - 1].contains(&each.from.abs_diff(each.to)) {
                @let [from, to] = [each.from, each.to].map(|rival| place(rival, RADIUS));
                (number_outside(spot(from.x.midpoint(to.x), from.y.midpoint(to.y)), &each.number))
            }
        }
    };
    let lowest = (0..rivals.len()).map(|rival| place(rival, RADIUS).y).fold(0.0, f64::max);
    Drawing { height: lowest + 28.0, shapes }
}

fn number_outside(middle: Spot, number: &str) -> Markup {
    let [across, down] = [middle.x - CENTRE.x, middle.y - CENTRE.y];
    let reach = 13.0 / across.hypot(down);
    let anchor = if across > 1.0 {
        "start"
    } else if across < -1.0 {
        "end"
    } else {
        "middle"
    };
    text(spot(middle.x + across * reach, middle.y + down * reach), anchor, number)
}

fn arrow(from: Spot, to: Spot, width: f64) -> Markup {
    let length = (to.x - from.x).hypot(to.y - from.y);
    let [along, across] = [to.x - from.x, to.y - from.y].map(|part| part / length);
    let back = |distance: f64, aside: f64| {
        spot(to.x - along * distance - across * aside, to.y - across * distance + along * aside)
    };
    // The head sits well short of the rival, where the heads of other arrows do not crowd it.
    let tip = 0.18 * length;
    let head = 7.0 + 2.0 * width;
    let corners = [back(tip, 0.0), back(tip + head, head * 0.42), back(tip + head, -head * 0.42)];
    html! {
        (segment(from, back(tip + head - 1.0, 0.0), BLUE, at(width)))
        (segment(back(tip + 1.0, 0.0), to, BLUE, 0.5))
        polygon points=(svg::points(corners)) fill=(BLUE) {}
    }
}
