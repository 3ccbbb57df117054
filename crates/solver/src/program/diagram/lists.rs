//! Lists whose entries and lengths are diagrams.
//!
//! A list is a row of runs. A pool has a run for each face, whose count is a choice. A shuffled deck
//! has a run of one for each position, whose value is a choice.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use oddsworks_language::ir::Binary;
use oddsworks_language::limits::MAX_ENTRIES;

use super::{Diagrams, Node, ONE, ZERO};
use crate::budget::Result;

/// A list that is one of more than so many forgets its sides.
const MAX_SIDES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Run {
    pub value: Node,
    pub count: Node,
}

#[derive(Clone, Default)]
pub struct List {
    runs: Rc<[Run]>,
    /// It is there if the runs are yet to be sorted. Few questions need that, so it is put off.
    sorted: Option<OnceCell<Rc<[Run]>>>,
    len: OnceCell<Node>,
    /// The same entries in no order, where that is plainer: a deck is its cards, however they lie.
    /// A count may be below zero here, for cards that were taken out.
    contents: Option<Rc<[Run]>>,
    /// A list that is one of two keeps them and their test. Its own entries must each be remembered
    /// until the test is known, where a question to either side needs only its answer to be.
    pub sides: Option<(Node, [Rc<Self>; 2])>,
}

impl Run {
    pub fn one(value: Node) -> Self {
        Self { value, count: ONE }
    }
}

impl List {
    pub fn new(runs: impl IntoIterator<Item = Run>) -> Self {
        Self { runs: runs.into_iter().filter(|run| run.count != ZERO).collect(), ..Self::default() }
    }

    pub fn highest_first(runs: impl IntoIterator<Item = Run>) -> Self {
        Self { sorted: Some(OnceCell::new()), ..Self::new(runs) }
    }

    pub fn with_len(self, len: Option<Node>) -> Self {
        Self { len: len.map_or_else(OnceCell::new, OnceCell::from), ..self }
    }

    pub fn with_contents(self, contents: Rc<[Run]>) -> Self {
        Self { contents: Some(contents), ..self }
    }

    /// Its length, if that needs no working out.
    pub fn known_len(&self) -> Option<Node> {
        self.len.get().copied()
    }

    fn count_sides(&self) -> usize {
        self.sides.as_ref().map_or(1, |(_, sides)| sides.iter().map(|it| it.count_sides()).sum())
    }

    pub fn contents(&self) -> Rc<[Run]> {
        self.contents.as_ref().unwrap_or(&self.runs).clone()
    }
}

impl Diagrams {
    pub fn constant(&mut self, entries: &[i64]) -> Result<List> {
        self.spend(entries.len())?;
        let len = self.leaf(entries.len() as i64);
        Ok(List::new(entries.iter().map(|&entry| Run::one(self.leaf(entry)))).with_len(Some(len)))
    }

    /// The entries of `runs` that are the same on every path.
    pub fn as_entries(&self, runs: &[Run]) -> Option<Vec<i64>> {
        let mut entries = Vec::new();
        for run in runs {
            let count = usize::try_from(self.as_number(run.count)?).ok()?;
            entries.extend(std::iter::repeat_n(self.as_number(run.value)?, count));
        }
        Some(entries)
    }

    pub fn len(&mut self, list: &List) -> Result<Node> {
        if let Some(len) = list.known_len() {
            return Ok(len);
        }
        let len = self.sum(list.contents().iter().map(|run| run.count).collect())?;
        Ok(*list.len.get_or_init(|| len))
    }

    pub fn ordered(&mut self, list: &List) -> Result<Rc<[Run]>> {
        let Some(sorted) = &list.sorted else { return Ok(list.runs.clone()) };
        if let Some(runs) = sorted.get() {
            return Ok(runs.clone());
        }
        let runs = self.tally(&list.runs)?;
        Ok(sorted.get_or_init(|| runs.into()).clone())
    }

    /// Its runs, in whatever order is plainest.
    pub fn unordered(&mut self, list: &List) -> Result<Rc<[Run]>> {
        match &list.contents {
            Some(contents) => self.tally(contents).map(Rc::from),
            None => Ok(list.runs.clone()),
        }
    }

    /// One run for each value that the `runs` may have, highest first.
    pub fn tally(&mut self, runs: &[Run]) -> Result<Vec<Run>> {
        let mut counts = BTreeMap::<i64, Vec<Node>>::new();
        for run in runs {
            for value in self.values(run.value)? {
                let has_it = self.test(run.value, |own| own == value)?;
                counts.entry(value).or_default().push(self.only_if(has_it, run.count)?);
            }
        }
        let run = |(value, counts)| Ok(Run { value: self.leaf(value), count: self.sum(counts)? });
        counts.into_iter().rev().map(run).collect()
    }

    /// The entry at `index`, on the paths where the list has one.
    pub fn entry(&mut self, list: &List, index: i64) -> Result<Node> {
        let are_single = || list.runs.iter().all(|run| self.bounds(run.count)[1] == 1);
        let vary = || list.runs.iter().any(|run| self.as_number(run.value).is_none());
        if list.sorted.is_some() && index > 0 && are_single() && vary() {
            let (terms, _) = self.or_last(&list.runs, Binary::Max)?;
            return self.ranked(terms, index as usize);
        }
        let runs = self.ordered(list)?;
        if index < 1 || runs.is_empty() {
            return Ok(ZERO);
        }
        let up_to_it = &runs[..runs.len().min(index as usize)];
        self.spend(1 + up_to_it.len() / 16)?;
        if up_to_it.iter().all(|run| run.count == ONE) {
            return Ok(up_to_it[up_to_it.len() - 1].value);
        }
        let run = self.first_to_reach(runs.iter().map(|run| run.count).collect(), index)?;
        let cases = self.values(run)?.into_iter().map(|run| (run, runs[run as usize].value));
        self.select(run, &Vec::from_iter(cases))
    }

    /// A run for each position that it may have, of one entry or none.
    pub fn entries(&mut self, list: &List) -> Result<Vec<Run>> {
        let len = self.len(list)?;
        let run = |own: &mut Self, index| {
            Ok(Run { value: own.entry(list, index)?, count: own.test(len, |len| len >= index)? })
        };
        (1..=self.bounds(len)[1].min(MAX_ENTRIES as i64)).map(|index| run(self, index)).collect()
    }

    /// The `Max` or the `Min` of the entries, on the paths where there are any.
    pub fn extreme(&mut self, runs: &[Run], which: Binary) -> Result<Node> {
        let (terms, last) = self.or_last(runs, which)?;
        self.reduce(terms, last, if which == Binary::Max { i64::max } else { i64::min })
    }

    /// The value of each run, or where it is empty the one that comes last in this order. It gives that too.
    fn or_last(&mut self, runs: &[Run], which: Binary) -> Result<(Vec<Node>, i64)> {
        let ends = runs.iter().flat_map(|run| self.bounds(run.value));
        let last = if which == Binary::Max { ends.min() } else { ends.max() }.unwrap_or(0);
        let absent = self.leaf(last);
        let terms = runs.iter().map(|run| self.choose(run.count, run.value, absent));
        Ok((terms.collect::<Result<_>>()?, last))
    }

    pub fn join(&mut self, lists: &[Rc<List>]) -> Result<List> {
        let runs =
            lists.iter().map(|list| self.ordered(list)).collect::<Result<Vec<_>>>()?.concat();
        self.spend(runs.len())?;
        let lens: Option<Vec<Node>> = lists.iter().map(|list| list.known_len()).collect();
        let mut joined = List::new(runs).with_len(lens.map(|lens| self.sum(lens)).transpose()?);
        if lists.iter().any(|list| list.contents.is_some()) {
            joined.contents = Some(lists.iter().flat_map(|it| it.contents().to_vec()).collect());
        }
        Ok(joined)
    }

    /// Lets a `part` of a deck that has most of its cards, at these `indexes`, know its contents.
    pub fn as_part_of(&mut self, part: List, deck: &List, indexes: &[i64]) -> List {
        let is_most = 2 * indexes.len() > deck.runs.len() && indexes.is_sorted_by(|a, b| a < b);
        let is_plain = is_most && deck.runs.iter().all(|run| run.count == ONE);
        let Some(contents) = deck.contents.as_ref().filter(|_| is_plain) else { return part };
        let count = self.leaf(-1);
        let others = (1..).zip(&*deck.runs).filter(|(at, _)| indexes.binary_search(at).is_err());
        let taken_out = others.map(|(_, run)| Run { count, ..*run });
        part.with_contents(contents.iter().copied().chain(taken_out).collect())
    }

    pub fn sets(&mut self, runs: &[Run]) -> Result<List> {
        let counts = self.tally(runs)?.into_iter().map(|run| run.count);
        let sets = counts.map(|value| Ok(Run { value, count: self.only_if(value, ONE)? }));
        Ok(List::highest_first(sets.collect::<Result<Vec<_>>>()?))
    }

    pub fn without(&mut self, runs: &[Run], others: &[Run]) -> Result<List> {
        let (mut runs, others) = (self.tally(runs)?, self.tally(others)?);
        for run in &mut runs {
            if let Some(other) = others.iter().find(|other| other.value == run.value) {
                let left = self.binary(Binary::Subtract, run.count, other.count)?;
                run.count = self.binary(Binary::Max, left, ZERO)?;
            }
        }
        Ok(List::new(runs))
    }

    pub fn choose_list(
        &mut self,
        test: Node,
        then: &Rc<List>,
        otherwise: &Rc<List>,
    ) -> Result<List> {
        let (ours, theirs) = (self.ordered(then)?, self.ordered(otherwise)?);
        let mut list = List::new(self.choose_runs(test, &ours, &theirs)?);
        if let (Some(ours), Some(theirs)) = (then.known_len(), otherwise.known_len()) {
            list.len = self.choose(test, ours, theirs)?.into();
        }
        if then.contents.is_some() || otherwise.contents.is_some() {
            list.contents =
                Some(self.choose_runs(test, &then.contents(), &otherwise.contents())?.into());
        }
        let are_few = then.count_sides() + otherwise.count_sides() <= MAX_SIDES;
        Ok(List { sides: are_few.then(|| (test, [then.clone(), otherwise.clone()])), ..list })
    }

    /// Runs are paired where that keeps all values or all counts plain. Otherwise the two sides
    /// follow each other, and one of them is empty.
    fn choose_runs(&mut self, test: Node, then: &[Run], otherwise: &[Run]) -> Result<Vec<Run>> {
        let pairs = || then.iter().zip(otherwise);
        let are_alike = pairs().all(|(a, b)| a.value == b.value)
            || pairs().all(|(a, b)| a.count == ONE && b.count == ONE);
        let paired = if are_alike { pairs().len() } else { 0 };
        let empty = |run: &Run| Run { count: ZERO, ..*run };
        let ours = then[paired..].iter().map(|run| (*run, empty(run)));
        let theirs = otherwise[paired..].iter().map(|run| (empty(run), *run));
        let mut run = |a: Run, b: Run| {
            let value = self.choose(test, a.value, b.value)?;
            Ok(Run { value, count: self.choose(test, a.count, b.count)? })
        };
        let pairs = pairs().take(paired).map(|(a, b)| (*a, *b));
        pairs.chain(ours).chain(theirs).map(|(a, b)| run(a, b)).collect()
    }
}
