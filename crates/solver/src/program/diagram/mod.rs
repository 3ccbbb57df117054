//! Decision diagrams: whole numbers as functions of random choices, with equal parts shared.
//!
//! Each level is one choice, such as how many dice of a pool show a face, or which card lies at a
//! position. A node stands for all that the choices above it leave to be known. So `pool[1]` has a
//! node for each face, where the pool has millions of values.
//!
//! Nothing here knows a chance. Some paths cannot happen, such as one that deals a card twice, and a
//! diagram may give any value on those.

mod build;
mod fold;
mod lists;
mod operators;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::budget::{Result, Stop, check_room};
pub use fold::Rows;
pub use lists::{List, Run};

pub type Node = u32;

pub const ZERO: Node = 0;
pub const ONE: Node = 1;

/// So many pools can share a group.
pub const MAX_POOLS: usize = 8;

/// Levels are read in this order. A group holds a deck, or pools that are gone through side by side.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    pub group: u32,
    pub rank: i64,
    pub id: u32,
}

/// The level of a leaf.
pub const BOTTOM: Level = Level { group: u32::MAX, rank: 0, id: u32::MAX };

/// The pool whose dice a level counts: its place in its group, and the most dice that this level and
/// those above it take.
#[derive(Clone, Copy)]
pub struct Pool {
    pub place: usize,
    pub size: usize,
}

struct Entry {
    level: Level,
    /// Where its edges are. The last one also stands for every later choice.
    edges: [u32; 2],
    bounds: [i64; 2],
    /// A bit for each pool of its group that it depends on.
    pools: u8,
}

pub struct Diagrams {
    nodes: Vec<Entry>,
    edges: Vec<Node>,
    branches: HashTable<Node>,
    leaves: FxHashMap<i64, Node>,
    /// By the id of each level.
    pools: Vec<Option<Pool>>,
    /// The lowest level that any operation has read.
    pub deepest: Level,
    pub work: u64,
    pub allowed: u64,
}

impl Diagrams {
    pub fn new(allowed: u64) -> Self {
        let mut diagrams = Self {
            nodes: Vec::new(),
            edges: Vec::new(),
            branches: HashTable::new(),
            leaves: FxHashMap::default(),
            pools: Vec::new(),
            deepest: Level::default(),
            work: 0,
            allowed,
        };
        assert_eq!([0, 1].map(|value| diagrams.leaf(value)), [ZERO, ONE]);
        diagrams
    }

    #[inline]
    pub fn spend(&mut self, units: usize) -> Result<()> {
        self.work += units as u64;
        if self.work > self.allowed {
            return Err(Stop::OutOfReach);
        }
        // Tables keep spare room, so each word counts twice.
        check_room(16 * self.nodes.len() + self.edges.len())
    }

    pub fn add_level(&mut self, group: u32, rank: i64, pool: Option<Pool>) -> Level {
        self.pools.push(pool);
        Level { group, rank, id: self.pools.len() as u32 - 1 }
    }

    #[inline]
    pub fn leaf(&mut self, value: i64) -> Node {
        *self.leaves.entry(value).or_insert_with(|| {
            self.nodes.push(Entry { level: BOTTOM, edges: [0; 2], bounds: [value; 2], pools: 0 });
            self.nodes.len() as Node - 1
        })
    }

    /// The node that goes to one of the `children` by the choice at `level`.
    pub fn branch(&mut self, level: Level, mut children: &[Node]) -> Node {
        while let [.., before, last] = children
            && before == last
        {
            children = &children[..children.len() - 1];
        }
        if let [only] = children {
            return *only;
        }
        let (nodes, edges) = (&self.nodes, &self.edges);
        let key = |&node: &Node| {
            let Entry { level, edges: [start, end], .. } = nodes[node as usize];
            (level.id, &edges[start as usize..end as usize])
        };
        let hash = FxBuildHasher.hash_one((level.id, children));
        let is_same = |node: &Node| key(node) == (level.id, children);
        let entry = self.branches.entry(hash, is_same, |node| FxBuildHasher.hash_one(key(node)));
        let node = *entry.or_insert(nodes.len() as Node).get();
        if node as usize == nodes.len() {
            let mut pools = self.pools[level.id as usize].map_or(0, |pool| 1 << pool.place);
            let mut bounds = [i64::MAX, i64::MIN];
            for child in children.iter().map(|&child| &nodes[child as usize]) {
                bounds = [bounds[0].min(child.bounds[0]), bounds[1].max(child.bounds[1])];
                pools |= if child.level.group == level.group { child.pools } else { 0 };
            }
            let edges = [edges.len(), edges.len() + children.len()].map(|end| end as u32);
            self.edges.extend_from_slice(children);
            self.nodes.push(Entry { level, edges, bounds, pools });
        }
        node
    }

    #[inline]
    pub fn level(&self, node: Node) -> Level {
        self.nodes[node as usize].level
    }

    /// Its least and its greatest value.
    #[inline]
    pub fn bounds(&self, node: Node) -> [i64; 2] {
        self.nodes[node as usize].bounds
    }

    #[inline]
    pub fn as_number(&self, node: Node) -> Option<i64> {
        let [low, high] = self.bounds(node);
        (low == high).then_some(low)
    }

    /// Whether it depends on the pool at this `place` in the `group`, which it does not start above.
    pub fn reads_pool(&self, node: Node, group: u32, place: usize) -> bool {
        self.level(node).group == group && self.nodes[node as usize].pools >> place & 1 == 1
    }

    #[inline]
    fn children(&self, node: Node) -> &[Node] {
        let [start, end] = self.nodes[node as usize].edges;
        &self.edges[start as usize..end as usize]
    }

    /// What is left of `node` after this `choice` at a `level` that it does not start above.
    #[inline]
    pub fn after(&self, node: Node, level: Level, choice: usize) -> Node {
        let Entry { level: own, edges: [start, end], .. } = self.nodes[node as usize];
        let edge = (start as usize + choice + 1).min(end as usize);
        if own.id == level.id { self.edges[edge - 1] } else { node }
    }

    /// The first level that any of the `nodes` reads, and how many of its choices they tell apart.
    #[inline]
    pub fn top(&self, nodes: &[Node]) -> (Level, usize) {
        let top = |&node: &Node| (self.level(node), Reverse(self.children(node).len()));
        let (level, Reverse(width)) = nodes.iter().map(top).min().unwrap_or((BOTTOM, Reverse(0)));
        (level, width)
    }

    /// The nodes from `root` down, but for those that were `seen` before.
    pub fn reach(&mut self, root: Node, seen: &mut FxHashSet<Node>) -> Result<Vec<Node>> {
        let mut found = Vec::from_iter(seen.insert(root).then_some(root));
        let mut done = 0;
        while let Some(&node) = found.get(done) {
            found.extend(self.children(node).iter().filter(|&&child| seen.insert(child)));
            self.spend(1 + self.children(node).len() / 2)?;
            done += 1;
        }
        Ok(found)
    }

    /// Every value that it has on some path.
    pub fn values(&mut self, node: Node) -> Result<BTreeSet<i64>> {
        let nodes = self.reach(node, &mut FxHashSet::default())?;
        Ok(nodes.into_iter().filter_map(|node| self.as_number(node)).collect())
    }
}
