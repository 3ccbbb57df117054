//! The description of a dice game, for reports.

use dashu_ratio::RBig;
use oddsworks_core::contract::About;
use oddsworks_core::input::exact_text;
use oddsworks_core::text::{counted, grouped};

use super::{Dice, Die, Shape};

/// A longer list of faces is cut short.
const MAX_TERMS: usize = 24;
/// Shorter runs and repeats are spelt out.
const MIN_ABRIDGED: usize = 7;

pub fn describe(game: &Dice) -> About {
    let size = game.dice.len();
    let mut sentence = match size {
        1 => "One die".into(),
        _ => format!("{} dice", grouped(size as u64)),
    };
    let is_even = game.throws.iter().all(|&throws| throws == game.throws[0]);
    let each = if size > 1 { "each " } else { "" };
    sentence += &match game.throws[0] {
        _ if !is_even => ", each thrown its own number of times and added up".into(),
        1 => format!(", {each}thrown once"),
        2 => format!(", {each}thrown twice and added up"),
        throws => format!(", {each}thrown {} and added up", counted(throws, "time")),
    };
    sentence += &match game.rolls {
        1 => ".".into(),
        rolls => format!(". Whoever wins more of {} wins the match.", counted(rolls, "roll")),
    };
    let mut about =
        About::new(sentence).column("die", game.dice.iter().map(|die| &die.name)).column(
            if game.has_notation() { "roll" } else { "faces" },
            game.dice.iter().map(|die| faces(die, &game.unit)),
        );
    if !is_even {
        about = about.column("throws", &game.throws);
    }
    for (die, &throws) in game.dice.iter().zip(&game.throws).filter(|(_, throws)| **throws > 1) {
        about = about.caption(&die.name, format!("{} ×{throws}", die.name));
    }
    about
}

/// Describes a die, as in `2 2 4 4 9 9`, `1 to 20`, `0 (19 sides), 10` or `4d6kh3`.
fn faces(die: &Die, unit: &RBig) -> String {
    let text = |face: i128| exact_text(&(unit * RBig::from(face)));
    let faces = match &die.shape {
        Shape::Listed(faces) => faces,
        Shape::Written(notation) => return notation.text.clone(),
    };
    let is_run = |pair: &[i128]| unit * RBig::from(pair[1] - pair[0]) == RBig::ONE;
    if faces.len() >= MIN_ABRIDGED && faces.windows(2).all(is_run) {
        return format!("{} to {}", text(faces[0]), text(faces[faces.len() - 1]));
    }
    let groups = faces.chunk_by(|a, b| a == b);
    let is_abridged =
        faces.len() > MAX_TERMS || groups.clone().any(|alike| alike.len() >= MIN_ABRIDGED);
    if !is_abridged {
        return Vec::from_iter(faces.iter().copied().map(text)).join(" ");
    }
    if groups.clone().count() > MAX_TERMS {
        let [min, max] = [faces[0], faces[faces.len() - 1]].map(text);
        return format!("{} from {min} to {max}", counted(faces.len(), "face"));
    }
    let term = |alike: &[i128]| match alike.len() {
        1 => text(alike[0]),
        sides => format!("{} ({})", text(alike[0]), counted(sides, "side")),
    };
    Vec::from_iter(groups.map(term)).join(", ")
}
