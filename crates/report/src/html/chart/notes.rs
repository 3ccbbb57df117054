//! Numbers beside marks, wherever they cover nothing.

use maud::{Markup, html};

use super::svg::{self, Spot, TEXT, spot};

#[derive(Clone, Copy)]
struct Area {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

#[derive(Clone, Copy)]
pub enum Side {
    Above,
    Below,
    /// The note is above the mark, and ends or starts at it.
    AboveLeft,
    AboveRight,
    /// The note is clear of a line that leaves the mark steeply.
    FarAbove,
    /// The note is to the right, and this far down.
    Right(f64),
}

pub struct Notes {
    bounds: Area,
    taken: Vec<Area>,
}

impl Notes {
    /// Notes stay between these corners.
    pub fn within(top_left: Spot, bottom_right: Spot) -> Self {
        Self { bounds: Area::between(top_left, bottom_right), taken: Vec::new() }
    }

    /// Keeps notes off the rectangle between two opposite corners.
    pub fn avoid(&mut self, one: Spot, other: Spot) {
        self.taken.push(Area::between(one, other));
    }

    /// Keeps notes off the line through `spots`.
    pub fn avoid_curve(&mut self, spots: &[Spot]) {
        for pair in spots.windows(2) {
            let [across, down] = [pair[1].x - pair[0].x, pair[1].y - pair[0].y];
            let pieces = (across.hypot(down) / 6.0).ceil().max(1.0);
            let along = |piece: f64| {
                spot(pair[0].x + across * piece / pieces, pair[0].y + down * piece / pieces)
            };
            for piece in 0..pieces as usize {
                self.avoid(along(piece as f64), along(piece as f64 + 1.0));
            }
        }
    }

    /// Writes `text` on the first of the `sides` of `mark` that is free, if any is.
    pub fn write(&mut self, text: &str, mark: Spot, sides: &[Side]) -> Markup {
        let half = svg::text_width(text) / 2.0;
        let centre = |side: &Side| match side {
            Side::Above => spot(mark.x, mark.y - 12.0),
            Side::Below => spot(mark.x, mark.y + 13.0),
            Side::AboveLeft => spot(mark.x - half - 2.0, mark.y - 12.0),
            Side::AboveRight => spot(mark.x + half + 2.0, mark.y - 12.0),
            Side::FarAbove => spot(mark.x, mark.y - 22.0),
            Side::Right(down) => spot(mark.x + half + 7.0, mark.y + down),
        };
        let area = |centre: Spot| Area {
            left: centre.x - half - 1.5,
            top: centre.y - TEXT / 2.0,
            right: centre.x + half + 1.5,
            bottom: centre.y + TEXT / 2.0,
        };
        let Some(centre) = sides.iter().map(centre).find(|&centre| self.is_free(area(centre)))
        else {
            return html! {};
        };
        self.taken.push(area(centre));
        svg::text(centre, "middle", text)
    }

    fn is_free(&self, area: Area) -> bool {
        let Area { left, top, right, bottom } = self.bounds;
        let meets = |other: &Area| {
            area.left < other.right
                && other.left < area.right
                && area.top < other.bottom
                && other.top < area.bottom
        };
        let is_inside =
            left <= area.left && area.right <= right && top <= area.top && area.bottom <= bottom;
        is_inside && !self.taken.iter().any(meets)
    }
}

impl Area {
    fn between(one: Spot, other: Spot) -> Self {
        Self {
            left: one.x.min(other.x),
            top: one.y.min(other.y),
            right: one.x.max(other.x),
            bottom: one.y.max(other.y),
        }
    }
}
