//! Guards, which stop the tile at a fault or at a guess that was too narrow.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Binary, Fault, Site};
use oddsworks_language::limits::MAX_ENTRIES;

use super::Compiler;
use super::arithmetic::ANY_VALUE;
use super::assembler::{Column, Rows, View};
use super::lists::List;
use crate::code::{Cause, Check, Op, width_for};

impl Compiler<'_> {
    /// Gives the number of a check whose fault follows from these `numbers`, and its evidence.
    pub(super) fn check(
        &mut self,
        bounds: Bounds,
        numbers: &[Column],
        explain: impl Fn(&[i64]) -> Fault + 'static,
    ) -> (usize, Vec<View>) {
        let (mut cause, mut evidence) = (Cause::Unexplained, Vec::new());
        if self.source.explains {
            // A deck has no order until it is dealt.
            let mut variables = self.mentioned.clone();
            variables.retain(|slot| !self.source.plan.decks.contains(slot));
            evidence.extend(numbers);
            for &slot in &variables {
                let List { len, entries, .. } = self.read(slot);
                evidence.extend([len, entries]);
            }
            cause = Cause::Fault { explain: Box::new(explain), variables };
        }
        self.code.tables.checks.push(Check { bounds, cause });
        let evidence = evidence.into_iter().map(|column| self.code.view(column)).collect();
        (self.code.tables.checks.len() - 1, evidence)
    }

    /// Gives the last instruction its `evidence`.
    pub(super) fn attach(&mut self, evidence: Vec<View>) {
        self.code.instructions.last_mut().expect("an instruction").evidence = evidence;
    }

    /// The entries of `list`, of which any outside `bounds` is a fault.
    pub(super) fn demand(
        &mut self,
        list: impl Into<List>,
        bounds: Bounds,
        numbers: &[Column],
        explain: impl Fn(&[i64]) -> Fault + 'static,
    ) -> Column {
        let list = list.into();
        if self.may_leave(list, bounds) {
            let (check, evidence) = self.check(bounds, numbers, explain);
            self.guard(list, check);
            self.attach(evidence);
        }
        list.entries.within(bounds)
    }

    /// The entries of `list`, within the bounds of this `guess`.
    pub(super) fn fit(&mut self, list: impl Into<List>, guess: usize) -> Column {
        let (list, guessed) = (list.into(), self.source.guesses.get(guess));
        let list = List { entries: list.entries.within(guessed.proved), ..list };
        if self.may_leave(list, guessed.bounds) {
            let checks = &mut self.code.tables.checks;
            checks.push(Check { bounds: guessed.bounds, cause: Cause::Guess(guess) });
            self.guard(list, self.code.tables.checks.len() - 1);
        }
        list.entries.within(guessed.bounds)
    }

    /// Fits a `number`, and stores it in a `home`. Where the lanes can hold it, the guard comes afterwards
    /// and needs no mask, since the other lanes hold what has passed before, or 0.
    pub(super) fn keep(&mut self, home: Column, number: Column, guess: usize) -> Column {
        let guessed = self.source.guesses.get(guess);
        let number = number.within(guessed.proved);
        let is_held = home.view.is_some() && width_for(number.bounds) <= width_for(home.bounds);
        let stored = if is_held { number } else { self.fit(number, guess) };
        self.code.store(home, stored, self.mask, Rows::ONE);
        if self.may_leave(stored.into(), guessed.bounds) {
            let checks = &mut self.code.tables.checks;
            checks.push(Check {
                bounds: guessed.bounds.hull(Bounds::only(0)),
                cause: Cause::Guess(guess),
            });
            let (op, args) = (Op::Guard(checks.len() - 1), [Column::ONE, home]);
            let args = args.map(|column| self.code.view(column)).into();
            self.code.emit(op, None, args, Rows::ONE);
        }
        number.within(guessed.bounds)
    }

    fn may_leave(&self, list: List, bounds: Bounds) -> bool {
        !list.entries.is_within(bounds) && list.capacity() > 0 && self.mask != Column::ZERO
    }

    fn guard(&mut self, list: List, check: usize) {
        let (rows, lanes) = (self.rows(list.len), self.lanes(list.len));
        let width =
            list.entries.view.map_or(width_for(list.entries.bounds), |it| self.code.width(it));
        let args = vec![self.code.cast(lanes, 1, rows), self.code.cast(list.entries, width, rows)];
        self.code.emit(Op::Guard(check), None, args, rows);
    }

    /// An operator on the entries of two lists of length `len`, or on numbers.
    pub(super) fn checked(
        &mut self,
        binary: Binary,
        [a, b]: [Column; 2],
        len: Column,
        at: Site,
    ) -> Column {
        let rows = self.rows(len);
        let explain = move |it: &[i64]| binary.apply(it[0], it[1], at).expect_err("a fault");
        if matches!(binary, Binary::Divide | Binary::Remainder) && b.bounds.holds(0) {
            let divides = self.code.truth(b, rows);
            self.demand(List::new(divides, len), Bounds::only(1), &[a, b], explain);
        }
        let result = self.code.binary(binary, a, b, rows);
        // These two also take the codes of doubles.
        let limit =
            if matches!(binary, Binary::Max | Binary::Min) { Bounds::ALL } else { ANY_VALUE };
        self.demand(List::new(result, len), limit, &[a, b], explain)
    }

    /// The length of a list that is about to be made.
    pub(super) fn length(&mut self, len: Column, at: Site) -> Column {
        let explain = move |it: &[i64]| match it[0] {
            ..0 => Fault::negative_count(at, it[0]),
            _ => Fault::too_long(at, it[0]),
        };
        self.demand(len, Bounds { min: 0, max: MAX_ENTRIES as i128 }, &[len], explain)
    }

    /// `indexes` into a list of length `len`.
    pub(super) fn inside(&mut self, indexes: List, len: Column, at: Site) -> Column {
        let numbers = [indexes.entries, len];
        let explain = move |it: &[i64]| Fault::index(at, it[0], it[1]);
        let entries =
            self.demand(indexes, Bounds { min: 1, max: len.bounds.max }, &numbers, explain);
        let rows = self.rows(indexes.len);
        let is_past = self.code.binary(Binary::Above, entries, len, rows);
        self.demand(List::new(is_past, indexes.len), Bounds::only(0), &numbers, explain);
        entries
    }

    /// The length that two lists share.
    pub(super) fn same_length(&mut self, a: Column, b: Column, at: Site) -> Column {
        let is_same = self.code.binary(Binary::Equal, a, b, Rows::ONE);
        self.demand(is_same, Bounds::only(1), &[a, b], move |it| Fault::lengths(at, it[0], it[1]));
        a.within(b.bounds)
    }
}
