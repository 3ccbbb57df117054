//! Random dice, and their plain meaning.

use oddsworks_core::input::Source;
use proptest::prelude::*;

use crate::dice::{End, Pool};
use crate::ir::{Binary, Expr};
use crate::{Text, compile_die};

pub fn read(text: &str) -> Result<Expr, String> {
    compile_die(&Text::all(&Source::new("e", text)), &[]).map_err(|error| error.to_string())
}

pub fn operate(operator: Binary, a: i128, b: i128) -> i128 {
    match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Max => a.max(b),
        Binary::Min => a.min(b),
        Binary::AtLeast => (a >= b).into(),
        Binary::Above => (a > b).into(),
        Binary::Equal => (a == b).into(),
        Binary::Divide => a.div_euclid(b),
        Binary::Remainder | Binary::Power => unreachable!("a die has neither"),
    }
}

/// The total of `pool`, from the throws that each first die set off.
pub fn total_of<'a>(pool: &Pool, chains: impl Iterator<Item = &'a Vec<i128>>) -> i128 {
    let mut dice: Vec<i128> = match pool.explosion {
        Some(explosion) if explosion.compounds => chains.map(|chain| chain.iter().sum()).collect(),
        _ => chains.flatten().copied().collect(),
    };
    dice.sort();
    if let Some(keep) = pool.keep {
        if keep.end == End::Highest {
            dice.reverse();
        }
        dice.truncate(keep.dice);
    }
    dice.iter().map(|&die| pool.success.map_or(die, |success| success.holds(die).into())).sum()
}

/// Every die here has a face of 1, and a higher one.
fn pool(max_dice: usize) -> impl Strategy<Value = String> {
    let faces = "[2346]|\\{-1,1,2\\}|\\{-2[.][.]2\\}|\\{0:3,1,7:2\\}|\\{1,10\\}";
    let modifiers = "(ro1|ro>=2|rr1|rr>=3|rr<=1)?";
    let rest =
        (faces, modifiers, "(|||(!|!!|!!1)(cap2)?)", "(kh|kl|dh|dl|)", "(||cs>=2|cs<=1|cs=1)");
    (1..=max_dice, any::<usize>(), rest).prop_map(
        |(dice, some, (faces, reroll, mut explode, keep, count))| {
            // The reroll may leave only a face that explodes.
            if read(&format!("d{faces}{reroll}{explode}")).is_err() {
                explode += "cap2";
            }
            let keep = if keep.is_empty() || explode == "!" || explode == "!cap2" {
                String::new()
            } else {
                format!("{keep}{}", 1 + some % dice)
            };
            format!("{dice}d{faces}{reroll}{explode}{keep}{count}")
        },
    )
}

/// Text for a random expression, of up to about `parts` pools and numbers.
pub fn expression(max_dice: usize, parts: u32) -> impl Strategy<Value = String> {
    let leaf = prop_oneof![4 => pool(max_dice), 1 => "-?[0-9]|40"];
    leaf.prop_recursive(2, parts, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), "[-+*]|[<>]=?|=", inner.clone()).prop_map(|(a, sign, b)| format!("(({a}) {sign} ({b}))")),
            1 => (inner.clone(), "max|min", inner.clone()).prop_map(|(a, name, b)| format!("{name}({a}, {b})")),
            1 => (inner, "-?[1-7]").prop_map(|(a, divisor)| format!("({a})/{divisor}")),
        ]
    })
}
