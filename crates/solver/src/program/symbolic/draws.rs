//! Turns each draw into levels, and keeps the law of each level.
//!
//! The order of the levels decides how large the diagrams are. Pools that are rolled together go
//! through their faces side by side, so that they can be compared. Any other roll comes right after
//! all that has been read so far.

use std::rc::Rc;

use oddsworks_core::input::{from_float, to_float};
use oddsworks_core::number::Number;
use oddsworks_language::ir::functions::length;
use oddsworks_language::ir::{Expr, Op};
use oddsworks_language::limits::MAX_ENTRIES;
use rustc_hash::FxHashMap;

use super::cards::Deal;
use super::{Symbolic, Value};
use crate::budget::{Result, Stop};
use crate::program::diagram::{Diagrams, Level, List, MAX_POOLS, Node, ONE, Pool, Run, ZERO};
use crate::program::values::{LOST, Outcomes};
use crate::program::ways;

/// Diagrams may take so much work for each outcome that listing would go through, up to a limit.
const WORK_FOR_A_WAY: f64 = 30.0;
const MAX_WORK: u64 = 150_000_000;
/// A draw that loses more of its trials is left to listing, which knows the paths that get to it.
const MAX_LOST: f64 = 1e-15;

pub enum Law<N> {
    /// The chance of each choice.
    Plain(Vec<N>),
    /// How many of the dice that a pool has left show a face.
    Count { place: usize, face: Face<N>, least_left: usize },
    /// Which value the card at a position of its group's deck has.
    Card,
}

/// A face, against the lower ones.
pub enum Face<N> {
    /// Their shares of the chance.
    Rolled([N; 2]),
    Dealt(Dealt),
}

#[derive(Clone, Copy)]
pub struct Dealt {
    /// Faces are gone through from the lowest rank of a level.
    pub rank: i64,
    /// The cards of this face, and of those that are still to come.
    pub own: i64,
    pub lower: i64,
    /// A bit for the place of each hand that takes its cards from the same deck first.
    pub earlier: u8,
    pub is_followed: bool,
}

pub enum Group {
    /// The size of each.
    Pools(Vec<Node>),
    Deck {
        values: Vec<i64>,
        contents: Rc<[Run]>,
    },
}

impl Group {
    pub fn pools(&self) -> usize {
        if let Self::Pools(sizes) = self { sizes.len() } else { 0 }
    }
}

pub struct Draws<N> {
    /// By the id of each level.
    pub laws: Vec<(Level, Law<N>)>,
    /// The first holds only plain levels.
    pub groups: Vec<Group>,
    /// Whether another pool may join the last group.
    is_open: bool,
    pub deal: Option<Deal>,
    /// Whether the faces of any deck are in the order of their remainders.
    pub is_by_remainder: bool,
    /// A bound on the chance of the trials that were left out, such as very long explosions.
    pub lost: N,
    /// The values that each list which is drawn, and each roll that is named, can have, by the id of its expression.
    ways: FxHashMap<usize, f64>,
    /// The most values that a list can have which was built from single rolls.
    built_ways: f64,
    least_work: u64,
    most_work: u64,
}

impl<N: Number> Draws<N> {
    /// It leaves some of the `budget` for listing.
    pub fn new(least_work: u64, budget: u64) -> Self {
        Self {
            laws: Vec::new(),
            groups: vec![Group::Pools(Vec::new())],
            is_open: false,
            deal: None,
            is_by_remainder: false,
            lost: N::ZERO,
            ways: FxHashMap::default(),
            built_ways: 1.0,
            least_work,
            most_work: MAX_WORK.min(budget - budget / 4),
        }
    }

    /// The work that is worth doing before the values are listed after all.
    pub fn allowance(&self) -> u64 {
        let ways = self.ways.values().product::<f64>().max(self.built_ways);
        ((WORK_FOR_A_WAY * ways) as u64).max(self.least_work).min(self.most_work)
    }

    pub fn note_drawn(&mut self, expr: &Expr, ways: f64, all: &mut Diagrams) {
        let known = self.ways.entry(expr.id).or_insert(1.0);
        *known = known.max(ways);
        all.allowed = self.allowance();
    }

    pub fn note_kept(&mut self, runs: &[Run], all: &mut Diagrams) {
        let choices = |run: &Run| match all.top(&[run.value]) {
            (level, width @ 2..) if matches!(self.laws[level.id as usize].1, Law::Plain(_)) => {
                width
            }
            _ => 1,
        };
        self.built_ways = self.built_ways.max(runs.iter().map(|run| choices(run) as f64).product());
        all.allowed = self.allowance();
    }

    pub fn close_group(&mut self) {
        self.is_open = false;
    }
}

impl<N: Number> Symbolic<'_, N> {
    /// The node that has each of the `values` by a new choice.
    pub(super) fn choice(&mut self, level: Level, law: Law<N>, values: &[i64]) -> Result<Node> {
        self.all.spend(8 + values.len())?;
        self.draws.laws.push((level, law));
        let leaves = Vec::from_iter(values.iter().map(|&value| self.all.leaf(value)));
        Ok(self.all.branch(level, &leaves))
    }

    /// The value of `expr` for a name, all of whose values listing would have to go through.
    pub(super) fn kept(&mut self, expr: &Expr) -> Result<Value> {
        let value = self.value(expr)?;
        match &value {
            Value::List(list) => self.draws.note_kept(&list.contents(), &mut self.all),
            Value::Number(node) if expr.is_random && expr.reads().next().is_none() => {
                self.draws.note_drawn(expr, self.all.top(&[*node]).1 as f64, &mut self.all)
            }
            _ => {}
        }
        Ok(value)
    }

    /// The outcomes of `expr`, unless it reads a value that differs between paths.
    pub(super) fn plain_outcomes(&mut self, expr: &Expr) -> Result<Option<Outcomes<N>>> {
        let (mut state, mut arguments) = (vec![0; self.variables.len()], Vec::new());
        for part in expr.parts() {
            self.all.spend(1)?;
            let held = match self.named(part) {
                None => continue,
                Some(Value::Held(held)) => Some(held),
                Some(Value::Number(node)) => self.all.as_number(node),
                Some(Value::List(list)) => {
                    let is_plain = self.all.as_entries(&list.contents()).is_some();
                    let runs = is_plain.then(|| self.all.ordered(&list)).transpose()?;
                    let entries = runs.and_then(|runs| self.all.as_entries(&runs));
                    entries.map(|entries| self.values.number_of(entries)).transpose()?
                }
            };
            match (held, &part.op) {
                (None, _) => return Ok(None),
                (Some(held), Op::Name(slot)) => state[*slot] = held,
                (Some(held), Op::Bound(slot)) => arguments.push((*slot, held)),
                _ => unreachable!("only names have values"),
            }
        }
        let outer = std::mem::replace(&mut self.values.arguments, arguments);
        let outcomes = self.values.outcomes(expr, &state);
        self.values.arguments = outer;
        self.unless_faulty(outcomes).map(Some)
    }

    /// A fault on paths that cannot happen leaves any value.
    fn unless_faulty(&mut self, outcomes: Result<Outcomes<N>>) -> Result<Outcomes<N>> {
        let Err(Stop::Fault(fault)) = outcomes else { return outcomes };
        self.fail_if(ONE, &[], |_| *fault).map(|()| [(0, N::ONE)].into())
    }

    /// The `outcomes` that are not lost, highest first, of a draw that is made so many `times`.
    fn followed(&mut self, outcomes: &[(i64, N)], times: usize) -> Result<Vec<(i64, N)>> {
        let (lost, mut kept): (Vec<_>, Vec<_>) =
            outcomes.iter().cloned().partition(|outcome| outcome.0 == LOST);
        for (_, chance) in lost {
            if N::EXACT || chance > N::of(&from_float(MAX_LOST)) {
                return Err(Stop::OutOfReach);
            }
            self.draws.lost.add_product(&chance, &N::whole(times as i64));
        }
        kept.sort_by_key(|outcome| std::cmp::Reverse(outcome.0));
        Ok(kept)
    }

    pub(super) fn pick(&mut self, outcomes: &[(i64, N)]) -> Result<Node> {
        let (values, chances): (Vec<_>, _) = self.followed(outcomes, 1)?.into_iter().unzip();
        let level = self.all.add_level(self.all.deepest.group, self.all.deepest.rank, None);
        self.choice(level, Law::Plain(chances), &values)
    }

    /// A roll or a `chance` is a choice of its own for each value of its `operands`.
    pub(super) fn draw(&mut self, expr: &Expr, operands: &[Node]) -> Result<Node> {
        let (key, rows) = self.all.zip(operands)?;
        let mut cases = Vec::new();
        for row in self.all.values(key)? {
            let outcomes = match self.values.drawn(expr, &rows.get(row)) {
                Ok(outcomes) => outcomes,
                fault => {
                    let is_it = self.all.test(key, |key| key == row)?;
                    self.guarded(is_it, |own| own.unless_faulty(fault))?
                }
            };
            cases.push((row, self.pick(&outcomes)?));
        }
        self.all.select(key, &cases)
    }

    /// Adds a pool of this `size` to a group, and gives that.
    pub(super) fn group_for(&mut self, size: Node) -> usize {
        let may_join = self.draws.is_open && self.all.as_number(size).is_some();
        match self.draws.groups.last_mut() {
            Some(Group::Pools(sizes)) if may_join && sizes.len() < MAX_POOLS => sizes.push(size),
            _ => self.draws.groups.push(Group::Pools(vec![size])),
        }
        self.draws.is_open = true;
        self.draws.groups.len() - 1
    }

    /// The last pool of a `group`. Its `faces` are highest first, each with the most dice that show it or more.
    pub(super) fn pool(
        &mut self,
        group: usize,
        size: Node,
        faces: Vec<(i64, Face<N>, usize)>,
    ) -> Result<List> {
        let (place, most) = (self.draws.groups[group].pools() - 1, self.most(size));
        let (counts, mut runs) = (Vec::from_iter(0..=most as i64), Vec::new());
        for (value, face, size) in faces {
            let (rank, own) = match face {
                Face::Dealt(Dealt { rank, own, .. }) => (rank, size.min(own as usize)),
                Face::Rolled(_) => (-value, size),
            };
            let level = self.all.add_level(group as u32, rank, Some(Pool { place, size }));
            let law = Law::Count { place, face, least_left: most - size };
            let count = self.choice(level, law, &counts[..=own])?;
            runs.push(Run { value: self.all.leaf(value), count });
        }
        Ok(List::new(runs).with_len(Some(size)))
    }

    /// The most entries that a list of this `size` can have.
    pub(super) fn most(&self, size: Node) -> usize {
        self.all.bounds(size)[1].clamp(0, MAX_ENTRIES as i64) as usize
    }

    pub(super) fn rolls(&mut self, of: &Expr) -> Result<List> {
        let (size, item) = (self.node(&of.args[0])?, &of.args[1]);
        let fails = self.all.test(size, |size| length(size, of.at).is_err())?;
        self.fail_if(fails, &[size], |it| length(it[0], of.at).expect_err("it had a fault"))?;
        let (size, most) = (self.all.choose(fails, ZERO, size)?, self.most(size));
        let plain =
            |own: &mut Self| if item.is_list() { Ok(None) } else { own.plain_outcomes(item) };
        let Some(outcomes) = self.guarded(size, plain)? else {
            return self.one_by_one(size, item);
        };
        let is_endless = outcomes.iter().any(|outcome| outcome.0 == LOST);
        let outcomes = self.followed(&outcomes, most)?;
        self.draws.note_drawn(of, ways::of_pool(most, outcomes.len()), &mut self.all);
        if let [(value, _)] = outcomes[..] {
            return Ok(List::new([Run { value: self.all.leaf(value), count: size }]));
        }
        let mut reach = match is_endless && self.all.as_number(size).is_some() {
            true => self.likely_counts(&outcomes, most),
            false => Vec::new(),
        };
        let (mut faces, mut lower) = (Vec::new(), N::ZERO);
        for (value, chance) in outcomes.into_iter().rev() {
            let total = lower.plus(&chance);
            let face = Face::Rolled([chance.over(&total), lower.over(&total)]);
            faces.push((value, face, reach.pop().unwrap_or(most)));
            lower = total;
        }
        faces.reverse();
        let group = self.group_for(size);
        self.pool(group, size, faces)
    }

    /// For each of the `faces`, the most of so many `dice` that are likely enough to show it or more.
    /// Explosions are cut short anyway, and several long ones are far rarer than one.
    fn likely_counts(&mut self, faces: &[(i64, N)], dice: usize) -> Vec<usize> {
        let lost = self.values.tolerance / 100.0;
        self.draws.lost.add(&N::of(&from_float(lost)));
        let (negligible, mut higher) = (lost / faces.len() as f64, 0.0);
        let most = |(_, chance): &(i64, N)| {
            higher += to_float(&chance.exact());
            // Some set of that many dice would all have to.
            let mut bound = 1.0;
            let is_rare = |count: &usize| {
                bound *= higher * (dice - count) as f64 / (count + 1) as f64;
                bound < negligible
            };
            (0..dice).find(is_rare).unwrap_or(dice)
        };
        faces.iter().map(most).collect()
    }

    /// Rolls of an `item` that is a list, or that depends on the path.
    fn one_by_one(&mut self, size: Node, item: &Expr) -> Result<List> {
        let mut runs = Vec::new();
        for roll in 0..self.most(size) as i64 {
            let is_made = self.all.test(size, |size| size > roll)?;
            let list = self.guarded(is_made, |own| own.list(item))?;
            for run in self.all.unordered(&list)?.iter() {
                runs.push(Run { count: self.all.only_if(is_made, run.count)?, ..*run });
            }
            self.draws.note_kept(&runs, &mut self.all);
        }
        Ok(List::highest_first(runs).with_len(Some(size).filter(|_| !item.is_list())))
    }
}
