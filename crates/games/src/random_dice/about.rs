//! The description of a game of random dice, for reports.

use oddsworks_core::contract::About;
use oddsworks_core::text::counted;

use super::{Model, RandomDice, Set};

pub fn describe(game: &RandomDice) -> About {
    let Set { model, sides, size } = game.set;
    let drawn = match model {
        Model::Uniform => "each face drawn on its own",
        Model::Balanced => "each any sequence of faces with the sum of an ordinary die",
        Model::Proper => "each any multiset of faces with the sum of an ordinary die",
    };
    About::new(format!("Sets of {size} random dice of {}, {drawn}.", counted(sides, "side")))
}
