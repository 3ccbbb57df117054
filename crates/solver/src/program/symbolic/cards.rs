//! Turns hands and shuffles into levels.

use oddsworks_core::number::Number;
use oddsworks_language::ir::{Expr, Fault};

use super::Symbolic;
use super::draws::{Face, Group, Law};
use crate::budget::Result;
use crate::program::diagram::{List, Node, Run, ZERO};
use crate::program::ways;

impl<N: Number> Symbolic<'_, N> {
    /// From a deck that is known, a hand is a pool. From any other, it is the top of a shuffle.
    pub(super) fn deal(&mut self, size: Node, deck: &List, expr: &Expr) -> Result<List> {
        let len = self.all.len(deck)?;
        let fails = self.outside(size, ZERO, len)?;
        self.fail_if(fails, &[size, len], |it| Fault::draw(expr.at, it[0], it[1]))?;
        let Some(mut cards) = self.all.as_entries(&deck.contents()) else {
            let (deck, mut hand) = (self.shuffle(deck, expr)?, Vec::new());
            for (run, dealt) in self.all.ordered(&deck)?.iter().zip(0..self.most(size) as i64) {
                hand.push(Run { count: self.all.test(size, |size| size > dealt)?, ..*run });
            }
            return Ok(List::highest_first(hand).with_len(Some(size)));
        };
        cards.sort_unstable_by_key(|&card| std::cmp::Reverse(card));
        let size = self.all.choose(fails, ZERO, size)?;
        let copies = Vec::from_iter(cards.chunk_by(i64::eq).map(<[_]>::len));
        self.draws.note_drawn(expr, ways::of_hand(self.most(size), &copies, true), &mut self.all);
        let (mut lower, most) = (cards.len() as i64, self.most(size));
        let faces = cards.chunk_by(i64::eq).map(|run| {
            lower -= run.len() as i64;
            (run[0], Face::Dealt([run.len() as i64, lower]), most)
        });
        self.pool(size, faces.collect())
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
