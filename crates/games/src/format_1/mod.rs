//! The built-in games as release 0.1.0 read them. Its tallies hold a config and counts, but not what
//! the counts are of, so their migration must arrive at the very keys that it filed them under.

mod outline;

use oddsworks_core::contract::{GameType, Rules, read_with};
use oddsworks_core::error::Result;
use oddsworks_language::ir::Expr;
use oddsworks_language::lex::{self, Dialect, Kind, Modifier};
use oddsworks_language::{Given, Text, compile_die};

use crate::dice::{Dice, Reading};
use crate::knockout::Knockout;

/// It stopped every explosion after this many further throws.
pub const EXPLOSION_CAP: usize = 20;

pub fn game(today: GameType) -> GameType {
    let read = match today.template {
        Dice::TEMPLATE => |keys: &_| {
            read_with(keys, |keys, layout| {
                Dice::read_as(keys, layout, Reading { compile, bulk: outline::bulk })
            })
        },
        // Ranges were not among its default metrics.
        Knockout::TEMPLATE => |keys: &oddsworks_core::value::Table| {
            let mut keys = keys.clone();
            if let (None, Some(game)) = (keys.get("metrics"), keys.get("game")) {
                keys.set("metrics", game.with_text("win"));
            }
            read_with(&keys, Knockout::read)
        },
        _ => today.read,
    };
    GameType { read, ..today }
}

/// Compiles a die, with a cap on each explosion that has none.
fn compile(text: &Text, given: &[Given]) -> Result<Expr> {
    let (mut capped, mut copied) = (String::new(), 0);
    let (mut explodes, mut has_cap) = (false, false);
    for token in lex::tokens(text, 0, Dialect::Die(&[]))? {
        match token.kind {
            Kind::Die => (explodes, has_cap) = (false, false),
            Kind::Modifier(Modifier::Explode { .. }) => explodes = true,
            Kind::Modifier(Modifier::Cap) => has_cap = true,
            Kind::PoolEnd if explodes && !has_cap => {
                capped += &format!("{}cap{EXPLOSION_CAP}", &text.text[copied..token.span.end]);
                copied = token.span.end;
            }
            _ => {}
        }
    }
    compile_die(&Text { text: (capped + &text.text[copied..]).into(), ..text.clone() }, given)
}
