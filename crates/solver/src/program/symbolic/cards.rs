//! Turns hands and shuffles into levels.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use oddsworks_core::number::Number;
use oddsworks_language::ir::functions::highest_first;
use oddsworks_language::ir::{Expr, Fault};

use super::Symbolic;
use super::draws::{Dealt, Face, Group, Law};
use crate::budget::Result;
use crate::program::diagram::{List, MAX_POOLS, Node, Run, ZERO};
use crate::program::ways;

/// The hands that have come from one known deck. They go through its faces side by side.
pub struct Deal {
    /// Each face with its copies, highest first.
    faces: Rc<[(i64, usize)]>,
    group: usize,
    /// A bit for the place of each hand in that group.
    places: u8,
    /// The runs of all the hands, and the number of cards that they leave.
    dealt: Vec<Run>,
    left: usize,
    /// The ids of the last hand's levels.
    last: Range<usize>,
}

impl<N: Number> Symbolic<'_, N> {
    /// From a deck that is known, or what other hands left of one, a hand is a pool. From any other,
    /// it is the top of a shuffle.
    pub(super) fn deal(&mut self, size: Node, deck: &List, expr: &Expr) -> Result<List> {
        if let Some(deal) = self.deal_to_join(size, deck)? {
            let Group::Pools(sizes) = &mut self.draws.groups[deal.group] else {
                unreachable!("hands are pools")
            };
            sizes.push(size);
            for (_, law) in &mut self.draws.laws[deal.last.clone()] {
                if let Law::Count { face: Face::Dealt(dealt), .. } = law {
                    dealt.is_followed = true;
                }
            }
            return self.hand(size, deal, expr);
        }
        let len = self.all.len(deck)?;
        let fails = self.outside(size, ZERO, len)?;
        self.fail_if(fails, &[size, len], |it| Fault::draw(expr.at, it[0], it[1]))?;
        let Some(cards) = self.all.as_entries(&deck.contents()).map(highest_first) else {
            let (deck, mut hand) = (self.shuffle(deck, expr)?, Vec::new());
            for (run, dealt) in self.all.ordered(&deck)?.iter().zip(0..self.most(size) as i64) {
                hand.push(Run { count: self.all.test(size, |size| size > dealt)?, ..*run });
            }
            return Ok(List::highest_first(hand).with_len(Some(size)));
        };
        let size = self.all.choose(fails, ZERO, size)?;
        let faces = cards.chunk_by(i64::eq).map(|run| (run[0], run.len())).collect();
        let group = self.group_for(size);
        let deal =
            Deal { faces, group, places: 0, dealt: Vec::new(), left: cards.len(), last: 0..0 };
        self.hand(size, deal, expr)
    }

    /// The last deal, if it left this `deck` and has room for a hand of this `size`.
    fn deal_to_join(&mut self, size: Node, deck: &List) -> Result<Option<Deal>> {
        let (Some(deal), Some(size)) = (&self.draws.deal, self.all.as_number(size)) else {
            return Ok(None);
        };
        let is_known = self.all.as_entries(&deck.contents()).is_some();
        let is_full = self.draws.groups[deal.group].pools() == MAX_POOLS;
        if is_known || is_full || !(0..=deal.left as i64).contains(&size) {
            return Ok(None);
        }
        let run = |&(value, copies): &(i64, usize)| Run {
            value: self.all.leaf(value),
            count: self.all.leaf(copies as i64),
        };
        let whole = Vec::from_iter(deal.faces.iter().map(run));
        let left = self.all.without(&whole, &deal.dealt)?;
        Ok(self.draws.deal.take_if(|_| left.contents() == deck.contents()))
    }

    /// Adds a hand to a `deal`, as the last pool of its group.
    fn hand(&mut self, size: Node, mut deal: Deal, expr: &Expr) -> Result<List> {
        let (copies, most) = (Vec::from_iter(deal.faces.iter().map(|it| it.1)), self.most(size));
        self.draws.note_drawn(expr, ways::of_hand(most, &copies, true), &mut self.all);
        let ranks = self.ranks(&deal.faces);
        let mut last_first = Vec::from_iter(0..ranks.len());
        last_first.sort_by_key(|&face| Reverse(ranks[face]));
        let (mut later, mut cards) = (vec![0; ranks.len()], 0);
        for face in last_first {
            later[face] = cards;
            cards += copies[face] as i64;
        }
        let faces = deal.faces.iter().enumerate().map(|(face, &(value, own))| {
            let (rank, own, lower) = (ranks[face], own as i64, later[face]);
            let dealt = Dealt { rank, own, lower, earlier: deal.places, is_followed: false };
            (value, Face::Dealt(dealt), most)
        });
        let first = self.draws.laws.len();
        let hand = self.pool(deal.group, size, faces.collect())?;
        deal.last = first..self.draws.laws.len();
        deal.places |= 1 << (self.draws.groups[deal.group].pools() - 1);
        deal.dealt.extend(hand.contents().iter());
        deal.left = deal.left.saturating_sub(most);
        self.draws.deal = Some(deal);
        Ok(hand)
    }

    /// A diagram forgets each class of cards that it has gone through, and remembers those that are
    /// scattered. So the faces go by their remainders where those outnumber their quotients.
    fn ranks(&mut self, faces: &[(i64, usize)]) -> Vec<i64> {
        let count = faces.len() as i64;
        let suits = |&modulus: &i64| modulus < count && modulus * modulus > count;
        let Some(modulus) = self.values.choices.modulus.filter(suits) else {
            return faces.iter().map(|face| -face.0).collect();
        };
        self.draws.is_by_remainder = true;
        faces
            .iter()
            .zip(0..)
            .map(|(face, place)| place - count * face.0.rem_euclid(modulus))
            .collect()
    }

    pub(super) fn shuffle(&mut self, deck: &List, expr: &Expr) -> Result<List> {
        let (len, contents) = (self.all.len(deck)?, deck.contents());
        let mut copies = std::collections::BTreeMap::<i64, usize>::new();
        for run in contents.iter() {
            for value in self.all.values(run.value)? {
                *copies.entry(value).or_default() += self.most(run.count);
            }
        }
        let (values, copies): (Vec<_>, Vec<_>) = copies.into_iter().unzip();
        let most = self.most(len).min(copies.iter().sum());
        self.draws.note_drawn(expr, ways::of_hand(most, &copies, false), &mut self.all);
        let (group, mut runs) = (self.draws.groups.len() as u32, Vec::new());
        for position in 0..most as i64 {
            let level = self.all.add_level(group, position, None);
            let value = self.choice(level, Law::Card, &values)?;
            runs.push(Run { value, count: self.all.test(len, |len| len > position)? });
        }
        self.draws.groups.push(Group::Deck { values, contents: contents.clone() });
        Ok(List::new(runs).with_len(Some(len)).with_contents(contents))
    }
}
