//! Operators on diagrams, path by path.

use oddsworks_language::ir::{Binary, Site};

use super::build::Next;
use super::{Diagrams, Node, ONE, ZERO};
use crate::budget::Result;

impl Diagrams {
    /// The value of an operator on the paths where it has a fault.
    pub const FAULT: i64 = i64::MIN;

    /// Follows the `operands` down together, until `settle` can tell the result. It must for leaves.
    fn apply<const COUNT: usize>(
        &mut self,
        operands: [Node; COUNT],
        mut settle: impl FnMut(&mut Self, [Node; COUNT]) -> Option<Node>,
    ) -> Result<Node> {
        let mut next = |own: &mut Self, operands: [Node; COUNT]| match settle(own, operands) {
            Some(node) => Next::Done(node),
            None => {
                let (level, width) = own.top(&operands);
                Next::State(operands, level, width)
            }
        };
        self.spend(1)?;
        let first = next(self, operands);
        self.build(first, |own, operands, level, choice| {
            let operands = operands.map(|node| own.after(node, level, choice));
            Ok(next(own, operands))
        })
    }

    pub fn map(&mut self, node: Node, mut change: impl FnMut(i64) -> i64) -> Result<Node> {
        self.apply([node], |own, [node]| own.as_number(node).map(|value| own.leaf(change(value))))
    }

    /// It is 1 where the value `holds`, and 0 elsewhere.
    pub fn test(&mut self, node: Node, holds: impl Fn(i64) -> bool) -> Result<Node> {
        self.map(node, |value| holds(value).into())
    }

    pub fn choose(&mut self, test: Node, then: Node, otherwise: Node) -> Result<Node> {
        self.apply([test, then, otherwise], |own, [test, then, otherwise]| match own.bounds(test) {
            [0, 0] => Some(otherwise),
            [low, high] if low > 0 || high < 0 || then == otherwise => Some(then),
            [0, 1] if [then, otherwise] == [ONE, ZERO] => Some(test),
            _ => None,
        })
    }

    /// It is `node` where the `test` holds, and 0 elsewhere.
    pub fn only_if(&mut self, test: Node, node: Node) -> Result<Node> {
        self.choose(test, node, ZERO)
    }

    pub fn not(&mut self, test: Node) -> Result<Node> {
        self.choose(test, ZERO, ONE)
    }

    /// On each path, the one of the `cases` that `key` names. They are in order.
    pub fn select(&mut self, key: Node, cases: &[(i64, Node)]) -> Result<Node> {
        let numbers = cases.iter().map(|&(_, node)| self.as_number(node));
        if let Some(numbers) = numbers.collect::<Option<Vec<_>>>() {
            let others = &cases[..cases.len() - 1];
            return self.map(key, |key| numbers[others.partition_point(|case| case.0 < key)]);
        }
        if let [(_, only)] = cases {
            return Ok(*only);
        }
        let (below, above) = cases.split_at(cases.len() / 2);
        let is_below = self.test(key, |key| key < above[0].0)?;
        let (below, above) = (self.select(key, below)?, self.select(key, above)?);
        self.choose(is_below, below, above)
    }

    pub fn binary(&mut self, binary: Binary, left: Node, right: Node) -> Result<Node> {
        self.apply([left, right], |own, [left, right]| {
            let ([low, high], [least, most]) = (own.bounds(left), own.bounds(right));
            match binary {
                _ if low == high && least == most => {
                    Some(own.leaf(binary.apply(low, least, Site::default()).unwrap_or(Self::FAULT)))
                }
                Binary::Add | Binary::Subtract if right == ZERO => Some(left),
                Binary::Add if left == ZERO => Some(right),
                Binary::Multiply if left == ZERO || right == ONE => Some(left),
                Binary::Multiply if right == ZERO || left == ONE => Some(right),
                Binary::Max | Binary::Min if low >= most || least >= high => {
                    Some(if (low >= most) == (binary == Binary::Max) { left } else { right })
                }
                Binary::AtLeast if low >= most => Some(ONE),
                Binary::Above if low > most => Some(ONE),
                Binary::Above if high <= least => Some(ZERO),
                Binary::AtLeast | Binary::Equal if high < least => Some(ZERO),
                Binary::Equal if low > most => Some(ZERO),
                _ => None,
            }
        })
    }
}
