//! A part of a shuffle whose order is never seen is a `draw`, which goes face by face.
//!
//! So the sum of ten cards from a hundred different ones need not know which ten they are.

use std::collections::{BTreeMap, BTreeSet};

use oddsworks_language::ir::{Expr, Function, Op, Site, Slot, Statement};

use super::order;
use super::ways::fit_side_by_side;

/// Positions in a deck.
type Hand = BTreeSet<i64>;

/// Makes a `draw` of a shuffle that has no name.
pub fn draw_hands(block: &mut [Statement]) {
    order::visit(block, &mut |expr, is_seen| {
        if let Some((deck, hand)) = as_hand(expr).filter(|_| !is_seen)
            && matches!(deck.op, Op::Function(Function::Shuffle))
        {
            *expr = draw(&hand, deck.args[0].clone(), deck.at);
        }
    });
}

/// Deals hands in turn, in place of each named shuffle that is read only as hands. It may add `slots`.
pub fn deal_hands(block: &mut Vec<Statement>, slots: &mut usize) {
    for (deck, hands) in decks(block) {
        // A name may become a `Let`, so it must not take the slot of one.
        let parts = Statement::parts(block);
        let lets = parts.filter_map(|it| if let Op::Let(slot) = it.op { Some(slot) } else { None });
        let rest = lets.fold(*slots, |free, slot| free.max(slot + 1));
        *slots = rest + hands.len();
        let hands = Vec::from_iter(hands.into_iter().zip([deck].into_iter().chain(rest + 1..)));
        order::visit(block, &mut |expr, _| {
            if let Some((Expr { op: Op::Name(slot), .. }, hand)) = as_hand(expr)
                && *slot == deck
            {
                let own = hands.iter().find(|it| it.0 == hand).expect("every reading is a hand");
                *expr = expr.held_in(own.1);
            }
        });
        deal(block, deck, rest, &hands);
    }
}

/// The variables that are set to one shuffle and read only as hands that share no card, with those hands.
fn decks(block: &mut [Statement]) -> Vec<(Slot, BTreeSet<Hand>)> {
    let mut readings = BTreeMap::<Slot, Vec<Hand>>::new();
    order::visit(block, &mut |expr, is_seen| {
        if let Some((Expr { op: Op::Name(slot), .. }, hand)) = as_hand(expr).filter(|_| !is_seen) {
            readings.entry(*slot).or_default().push(hand);
        }
    });
    let deck = |(slot, readings): (Slot, Vec<Hand>)| {
        let writes = Vec::from_iter(Statement::all(block).filter(|it| it.target() == Some(slot)));
        let is_shuffle = matches!(writes[..], [Statement::Set { value, .. }]
            if matches!(value.op, Op::Function(Function::Shuffle)));
        let reads = Statement::all(block).flat_map(Statement::reads).filter(|&it| it == slot);
        let are_all = reads.count() == readings.len();
        let hands = BTreeSet::from_iter(readings);
        let cards = Vec::from_iter(hands.iter().flatten());
        let are_apart = BTreeSet::from_iter(&cards).len() == cards.len();
        let fit = fit_side_by_side(hands.iter().map(Hand::len));
        (is_shuffle && are_all && are_apart && fit).then_some((slot, hands))
    };
    readings.into_iter().filter_map(deck).collect()
}

/// Replaces the shuffle of `deck`. The slot `rest` holds the cards that are left.
fn deal(block: &mut Vec<Statement>, deck: Slot, rest: Slot, hands: &[(Hand, Slot)]) {
    let blocks = block.iter_mut().flat_map(Statement::blocks_mut);
    blocks.for_each(|inner| deal(inner, deck, rest, hands));
    let Some(position) = block.iter().position(|it| it.target() == Some(deck)) else { return };
    let Statement::Set { value: shuffle, .. } = &block[position] else { return };
    let (cards, at) = (shuffle.args[0].clone(), shuffle.at);
    let mut left = cards.held_in(rest);
    let mut statements = vec![Statement::Set { slot: rest, value: cards }];
    for (hand, slot) in hands {
        let value = draw(hand, left.clone(), at);
        left = Expr::call(Function::Without, vec![left, value.held_in(*slot)], at);
        statements.push(Statement::Set { slot: *slot, value });
    }
    block.splice(position..=position, statements);
}

fn draw(hand: &Hand, deck: Expr, at: Site) -> Expr {
    Expr::call(Function::Draw, vec![Expr::number(hand.len() as i64, at), deck], at)
}

/// The list and the positions that `expr` takes, if they are all there and all different.
fn as_hand(expr: &Expr) -> Option<(&Expr, Hand)> {
    let (Op::Function(Function::Index), [deck, Expr { op: Op::List(indexes), .. }]) =
        (&expr.op, &expr.args[..])
    else {
        return None;
    };
    let places = 1..=deck.ty.known_len()? as i64;
    let hand = Hand::from_iter(indexes.iter().copied().filter(|index| places.contains(index)));
    (hand.len() == indexes.len()).then_some((deck, hand))
}
