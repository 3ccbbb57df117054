//! A fault counts only on a path that gets to it, and that can happen.

use oddsworks_core::number::Number;
use oddsworks_language::ir::{Binary, Fault, Site};

use super::Symbolic;
use crate::budget::{Result, Stop};
use crate::program::diagram::{Diagrams, List, Node, ONE, Run, ZERO};

impl<N: Number> Symbolic<'_, N> {
    /// It is 1 on the paths that get here and pass the `test`.
    pub(super) fn where_reached(&mut self, test: Node) -> Result<Node> {
        let mut guards = self.guards.iter().rev().chain([&self.passed, &test]);
        guards.try_fold(ONE, |paths, &guard| self.all.only_if(guard, paths))
    }

    /// The values of the `nodes` on some path that gets here and passes the `test`.
    fn witness(&mut self, test: Node, nodes: &[Node]) -> Result<Option<Vec<i64>>> {
        if test == ZERO {
            return Ok(None);
        }
        let paths = self.where_reached(test)?;
        Ok(self.table(paths, nodes)?.0.into_iter().map(|(row, _)| row).next())
    }

    pub(super) fn can_happen(&mut self, test: Node) -> Result<bool> {
        Ok(self.witness(test, &[])?.is_some())
    }

    /// Stops if the `test` can hold, with the `fault` for the values of the `nodes` there. A trial
    /// that passes a limit is only lost, which is left to listing.
    pub(super) fn fail_if(
        &mut self,
        test: Node,
        nodes: &[Node],
        fault: impl FnOnce(&[i64]) -> Fault,
    ) -> Result<()> {
        match self.witness(test, nodes)?.map(|values| fault(&values)) {
            None => Ok(()),
            Some(fault) if fault.is_limit => Err(Stop::OutOfReach),
            Some(fault) => Err(fault.into()),
        }
    }

    /// The operator is worked out only where `count` is not zero.
    pub(super) fn binary(
        &mut self,
        binary: Binary,
        operands: [Node; 2],
        count: Node,
        at: Site,
    ) -> Result<Node> {
        let result = self.all.binary(binary, operands[0], operands[1])?;
        if self.all.bounds(result)[0] != Diagrams::FAULT {
            return Ok(result);
        }
        let fails = self.all.test(result, |value| value == Diagrams::FAULT)?;
        let counted = self.all.only_if(count, fails)?;
        let fault = |it: &[i64]| binary.apply(it[0], it[1], at).expect_err("it had a fault");
        self.fail_if(counted, &operands, fault)?;
        self.all.choose(fails, ZERO, result)
    }

    /// It is 1 where `value` is below `least` or above `most`.
    pub(super) fn outside(&mut self, value: Node, least: Node, most: Node) -> Result<Node> {
        let is_below = self.all.binary(Binary::Above, least, value)?;
        let is_above = self.all.binary(Binary::Above, value, most)?;
        self.all.choose(is_below, ONE, is_above)
    }

    pub(super) fn check_index(&mut self, list: &List, index: Run, at: Site) -> Result<()> {
        let len = self.all.len(list)?;
        let fails = self.outside(index.value, ONE, len)?;
        let fails = self.all.only_if(index.count, fails)?;
        self.fail_if(fails, &[index.value, len], |it| Fault::index(at, it[0], it[1]))
    }

    /// The runs of `left`, each with its value in `right`.
    pub(super) fn pairs(
        &mut self,
        left: &List,
        right: &List,
        at: Site,
    ) -> Result<Vec<(Run, Node)>> {
        let [ours, theirs] = [self.all.ordered(left)?, self.all.ordered(right)?];
        if !ours.iter().map(|run| run.count).eq(theirs.iter().map(|run| run.count)) {
            let lens = [self.all.len(left)?, self.all.len(right)?];
            let differ = self.outside(lens[0], lens[1], lens[1])?;
            self.fail_if(differ, &lens, |it| Fault::lengths(at, it[0], it[1]))?;
            let entries = self.all.entries(left)?.into_iter().zip(self.all.entries(right)?);
            return Ok(entries.map(|(run, other)| (run, other.value)).collect());
        }
        Ok(ours.iter().zip(theirs.iter()).map(|(run, other)| (*run, other.value)).collect())
    }
}
