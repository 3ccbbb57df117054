//! The chance of each value of a diagram, by carrying chances down it a level at a time.
//!
//! Within a group, a state also knows its stock: the dice that each pool has left, or the cards that
//! are left of each kind. Cards that no node tells apart are of one kind, and a position that is not
//! read takes none, since it is as good as still in the deck. So is the rest of a hand that is no longer read.
//! The last entry of the pools' stock is the cards of a face that earlier hands of one deck have taken.

use std::collections::BTreeMap;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use oddsworks_core::number::{Number, Sum};
use oddsworks_language::limits::MAX_ENTRIES;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Symbolic;
use super::draws::{Dealt, Face, Group, Law};
use crate::budget::{Result, check_growth, check_room};
use crate::program::diagram::{BOTTOM, Diagrams, Level, MAX_POOLS, Node, Rows, Run, ZERO};

type Stock = Box<[u16]>;
/// The diagram that is weighed, and then those of the stocks that later groups start with.
type Roots = Box<[Node]>;

/// How a group starts.
struct Start {
    /// The place of its diagram among the roots, and the stocks that its values stand for.
    root: usize,
    stocks: Rows,
    /// For each kind of card, the choice of one such card.
    kinds: Vec<usize>,
}

/// A choice at a level. It takes so many from one entry of the stock.
struct Move<N> {
    choice: usize,
    taken: (usize, u16),
    chance: N,
    /// The chance of this move or a later one.
    tail: N,
    /// The number of the stock that it leaves, once that is needed.
    stock: Option<u32>,
}

/// The chances of each count of a face, for each number of dice, by what earlier hands take.
struct Counts<N> {
    /// The last of so many counts stands for all higher ones.
    width: usize,
    rows: FxHashMap<[i64; 2], Vec<Vec<N>>>,
}

/// The states before a level, by the numbers of their roots and their stock.
struct Layer<N> {
    roots: IndexSet<Roots, FxBuildHasher>,
    stocks: IndexSet<Stock, FxBuildHasher>,
    chances: IndexMap<(u32, u32), N, FxBuildHasher>,
}

/// The states that wait for each group, with those that are done last.
struct Waiting<N>(BTreeMap<u32, IndexMap<Roots, Sum<N>, FxBuildHasher>>);

/// Where the choices at a level take some roots.
enum Target {
    /// To these roots of the next layer.
    Stays(u32),
    /// Out of the group, to this place among those that wait for another.
    Leaves(u32, usize),
}

fn number<T: Hash + Eq>(set: &mut IndexSet<Box<[T]>, FxBuildHasher>, row: Vec<T>) -> u32 {
    set.insert_full(row.into()).0 as u32
}

impl<N: Number> Waiting<N> {
    fn place(&mut self, all: &Diagrams, mut roots: Vec<Node>) -> (u32, usize) {
        roots.truncate(if all.level(roots[0]) == BOTTOM { 1 } else { roots.len() });
        let group = all.top(&roots).0.group;
        let entry = self.0.entry(group).or_default().entry(roots.into());
        let place = entry.index();
        entry.or_insert(Sum::ZERO);
        (group, place)
    }

    fn add(&mut self, (group, place): (u32, usize), chance: &N) {
        self.0.get_mut(&group).expect("it has a place")[place].add(chance);
    }
}

impl<N> Layer<N> {
    fn new() -> Self {
        Self {
            roots: IndexSet::default(),
            stocks: IndexSet::default(),
            chances: IndexMap::default(),
        }
    }
}

impl<N: Number> Symbolic<'_, N> {
    pub(super) fn weigh(&mut self, root: Node) -> Result<Vec<(i64, N)>> {
        let mut roots = vec![root];
        let (starts, read) = self.starts(&mut roots)?;
        let mut levels = Vec::from_iter(self.draws.laws.iter().filter_map(|(level, law)| {
            (read.contains(&level.id) || matches!(law, Law::Count { .. })).then_some(*level)
        }));
        levels.sort_unstable();
        self.all.spend(20 + self.draws.laws.len())?;
        let mut waiting = Waiting(BTreeMap::new());
        let first = waiting.place(&self.all, roots);
        waiting.add(first, &N::ONE);
        loop {
            let (group, states) = waiting.0.pop_first().expect("every path ends");
            let states = states.into_iter().filter(|(_, chance)| !chance.total.is_zero());
            if group == BOTTOM.group {
                let value = |root: Node| self.all.as_number(root).expect("a leaf");
                return Ok(states.map(|(roots, sum)| (value(roots[0]), sum.total)).collect());
            }
            let (start, mut layer) = (&starts[&group], Layer::new());
            for (roots, chance) in states {
                let mut roots = roots.into_vec();
                let stock = start.stocks.get(self.all.bounds(roots[start.root])[0]);
                let stock = stock
                    .into_iter()
                    .map(|count| count.clamp(0, MAX_ENTRIES as i64) as u16)
                    .collect();
                roots[start.root..].fill(ZERO);
                let key = (number(&mut layer.roots, roots), number(&mut layer.stocks, stock));
                layer.chances.entry(key).or_insert(N::ZERO).add(&chance.total);
                self.all.spend(20)?;
            }
            let [first, end] =
                [0, 1].map(|it| levels.partition_point(|own| own.group < group + it));
            for (place, &level) in (first..end).zip(&levels[first..end]) {
                let before = layer.chances.len();
                layer = self.pass(level, start, layer, &mut waiting)?;
                check_growth(before, layer.chances.len(), (end - place).saturating_sub(2))?;
            }
        }
    }

    /// How each group that the `roots` read starts, and the ids of the levels that they read. It
    /// adds the diagram of each stock to them, the last group's first.
    fn starts(&mut self, roots: &mut Vec<Node>) -> Result<(FxHashMap<u32, Start>, FxHashSet<u32>)> {
        let (mut seen, mut nodes) = (FxHashSet::default(), BTreeMap::<u32, Vec<Node>>::new());
        let (mut starts, mut read) = (FxHashMap::default(), FxHashSet::default());
        loop {
            for node in self.all.reach(roots[roots.len() - 1], &mut seen)? {
                nodes.entry(self.all.level(node).group).or_default().push(node);
            }
            nodes.remove(&BOTTOM.group);
            let Some((group, own)) = nodes.pop_last() else { return Ok((starts, read)) };
            read.extend(own.iter().map(|&node| self.all.level(node).id));
            let (counts, kinds) = match &self.draws.groups[group as usize] {
                Group::Pools(sizes) => ([sizes, &[ZERO][..]].concat(), Vec::new()),
                Group::Deck { values, contents } => {
                    let is_card = |&node: &Node| {
                        matches!(self.draws.laws[self.all.level(node).id as usize].1, Law::Card)
                    };
                    let cards = Vec::from_iter(own.into_iter().filter(is_card));
                    count_kinds(&mut self.all, &cards, values, contents)?
                }
            };
            let (root, stocks) = self.all.zip(&counts)?;
            starts.insert(group, Start { root: roots.len(), stocks, kinds });
            roots.push(root);
        }
    }

    /// Makes the choice at `level` in every state of the `layer`.
    fn pass(
        &mut self,
        level: Level,
        start: &Start,
        layer: Layer<N>,
        waiting: &mut Waiting<N>,
    ) -> Result<Layer<N>> {
        let (all, law, mut next) =
            (&mut self.all, &self.draws.laws[level.id as usize].1, Layer::new());
        let mut targets = Vec::new();
        for roots in &layer.roots {
            let (top, width) = all.top(roots);
            let reads = match law {
                Law::Count { place, .. } => {
                    roots.iter().any(|&it| all.reads_pool(it, level.group, *place))
                }
                _ => top == level,
            };
            let target = |choice| {
                let after = Vec::from_iter(roots.iter().map(|&it| all.after(it, level, choice)));
                if all.level(after[0]) != BOTTOM && all.top(&after).0.group == level.group {
                    return Target::Stays(number(&mut next.roots, after));
                }
                let (group, place) = waiting.place(all, after);
                Target::Leaves(group, place)
            };
            let width = if top == level { width } else { 1 };
            targets.push((reads, Vec::from_iter((0..width).map(target))));
            all.spend(4 + 3 * width)?;
        }
        // Counts need not be told apart from where every state that reads them leaves.
        let width = |(reads, targets): &(bool, Vec<Target>)| match targets[..] {
            [.., Target::Stays(_)] if *reads => usize::MAX,
            _ => targets.len(),
        };
        let width = targets.iter().map(width).max().unwrap_or(1);
        let mut counts = Counts { width, rows: FxHashMap::default() };
        let mut known = Vec::from_iter((0..2 * layer.stocks.len()).map(|_| Vec::new()));
        let mut words = 0;
        for (&(roots, stock), chance) in &layer.chances {
            let (reads, targets) = &targets[roots as usize];
            let moves = &mut known[2 * stock as usize + usize::from(*reads)];
            let stock = &layer.stocks[stock as usize];
            if moves.is_empty() {
                *moves = moves_from(all, law, start, stock, *reads, &mut counts)?;
                words += 6 * moves.len();
            }
            let mut made = 0;
            for Move { choice, taken, chance: own, tail, stock: left } in moves {
                made += 1;
                let is_last = *choice + 1 >= targets.len();
                match targets[if is_last { targets.len() - 1 } else { *choice }] {
                    Target::Leaves(group, place) => {
                        waiting
                            .add((group, place), &chance.times(if is_last { tail } else { own }));
                        if is_last {
                            break;
                        }
                    }
                    Target::Stays(roots) => {
                        let left = *left.get_or_insert_with(|| {
                            let mut left = stock.to_vec();
                            left.get_mut(taken.0).into_iter().for_each(|count| *count -= taken.1);
                            if let (Law::Count { face: Face::Dealt(dealt), .. }, [.., gone]) =
                                (law, &mut left[..])
                            {
                                *gone = if dealt.is_followed { *gone + *choice as u16 } else { 0 };
                            }
                            number(&mut next.stocks, left)
                        });
                        next.chances
                            .entry((roots, left))
                            .or_insert(N::ZERO)
                            .add_product(chance, own);
                    }
                }
            }
            all.spend(2 + made * (1 + 2 * chance.work()))?;
            check_room(
                words + 12 * next.chances.len() + (16 + stock.len() / 4) * next.stocks.len(),
            )?;
        }
        Ok(next)
    }
}

/// The number of cards of each kind in a deck, and the choice of one card of each. Two `values` are
/// of one kind if all the `nodes` take them to the same place.
fn count_kinds(
    all: &mut Diagrams,
    nodes: &[Node],
    values: &[i64],
    contents: &[Run],
) -> Result<(Vec<Node>, Vec<usize>)> {
    let mut kinds = vec![0; values.len()];
    for &node in nodes {
        let mut finer = IndexSet::<_, FxBuildHasher>::default();
        for (choice, kind) in kinds.iter_mut().enumerate() {
            *kind = finer.insert_full((*kind, all.after(node, all.level(node), choice))).0;
        }
        all.spend(4 + values.len())?;
        if finer.len() == values.len() {
            break;
        }
    }
    let mut counts = BTreeMap::<usize, Vec<Node>>::new();
    for run in contents {
        let kind =
            all.map(run.value, |it| kinds[values.partition_point(|&own| own < it)] as i64)?;
        for own in all.values(kind)? {
            let is_it = all.test(kind, |kind| kind == own)?;
            counts.entry(own as usize).or_default().push(all.only_if(is_it, run.count)?);
        }
    }
    let first = |kind| kinds.iter().position(|&own| own == kind).expect("a kind has a value");
    counts.into_iter().map(|(kind, counts)| Ok((all.sum(counts)?, first(kind)))).collect()
}

/// The moves at a level, in the order of their choices.
fn moves_from<N: Number>(
    all: &mut Diagrams,
    law: &Law<N>,
    start: &Start,
    stock: &[u16],
    reads: bool,
    counts: &mut Counts<N>,
) -> Result<Vec<Move<N>>> {
    let cards = stock.iter().map(|&count| i64::from(count)).sum();
    let moves: Vec<(usize, (usize, u16), N)> = match law {
        // A pool that no longer matters is emptied, so that states merge.
        Law::Count { place, .. } if !reads => vec![(0, (*place, stock[*place]), N::ONE)],
        Law::Count { place, face, least_left } => {
            let gone = face.gone(stock);
            let is_plain = matches!(face, Face::Rolled(_)) && *least_left == 0;
            let width = if is_plain { counts.width } else { usize::MAX };
            let rows = counts.rows.entry(gone).or_insert_with(|| vec![vec![N::ONE]]);
            while rows.len() <= stock[*place].into() {
                let mut row = face.one_more(&rows[rows.len() - 1], rows.len() as i64 - 1, gone);
                if row.len() > width {
                    let more = row.pop().expect("a count");
                    row[width - 1].add(&more);
                }
                all.spend(row.iter().map(|chance| 1 + 2 * chance.work()).sum::<usize>() / 2)?;
                rows.push(row);
            }
            let row = &rows[usize::from(stock[*place])];
            let row = row[..row.len().saturating_sub(*least_left)].iter().cloned().enumerate();
            row.map(|(count, chance)| (count, (*place, count as u16), chance)).collect()
        }
        Law::Plain(chances) if reads => {
            chances.iter().enumerate().map(|(choice, it)| (choice, (0, 0), it.clone())).collect()
        }
        Law::Card if reads && cards > 0 => {
            let share = |kind: usize| N::whole(stock[kind].into()).over(&N::whole(cards));
            (0..stock.len()).map(|kind| (start.kinds[kind], (kind, 1), share(kind))).collect()
        }
        _ => vec![(0, (0, 0), N::ONE)],
    };
    all.spend(6 + moves.len() * (2 + stock.len() / 8))?;
    let mut tail = N::ZERO;
    let possible = moves.into_iter().rev().filter(|(_, _, chance)| !chance.is_zero());
    let mut moves = Vec::from_iter(possible.map(|(choice, taken, chance)| {
        tail.add(&chance);
        Move { choice, taken, chance, tail: tail.clone(), stock: None }
    }));
    moves.reverse();
    Ok(moves)
}

impl<N: Number> Face<N> {
    /// The cards of this face that earlier hands have taken, and those of lower ones that they will take.
    fn gone(&self, stock: &[u16]) -> [i64; 2] {
        let Self::Dealt(Dealt { earlier, .. }) = self else { return [0; 2] };
        let places = (0..MAX_POOLS).filter(|place| earlier >> place & 1 == 1);
        [stock[stock.len() - 1], places.map(|place| stock[place]).sum()].map(i64::from)
    }

    /// From the chance of each count of this face among so many `drawn`, those among one more.
    fn one_more(&self, row: &[N], drawn: i64, gone: [i64; 2]) -> Vec<N> {
        let mut next = vec![N::ZERO; row.len() + 1];
        for (count, chance) in row.iter().enumerate().filter(|(_, chance)| !chance.is_zero()) {
            let [hit, miss] = match self {
                Self::Rolled(shares) => shares.clone(),
                Self::Dealt(dealt) => {
                    let (own, lower) = (dealt.own - gone[0], dealt.lower - gone[1]);
                    [own - count as i64, lower - drawn + count as i64]
                        .map(|cards| N::whole(cards).over(&N::whole(own + lower - drawn)))
                }
            };
            next[count].add_product(chance, &miss);
            next[count + 1].add_product(chance, &hit);
        }
        next
    }
}
