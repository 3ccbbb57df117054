//! Refuses what has a meaning, but most likely not the one that was meant.

use oddsworks_core::error::Error;

use super::{Lowerer, Value};
use crate::syntax::Span;

/// What a value may have come from. It follows the value through names and arguments.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Origin {
    /// It is this quotient, which `/` rounded down.
    pub quotient: Option<Quotient>,
    /// It is worked out from this one.
    pub from_quotient: Option<Quotient>,
    /// It is worked out from an exploding pool that ends like a comparison, as `d6!>=5` does. The
    /// spans are those of the pool, and of its `!`.
    pub explosion: Option<[Span; 2]>,
    /// Its entries are in the order in which `of` sorted a roll.
    pub is_sorted_roll: bool,
    /// They are in the order in which someone wrote them.
    pub is_written: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Quotient {
    pub at: usize,
    pub sides: [Span; 2],
}

impl Origin {
    pub fn or(self, other: Self) -> Self {
        Self {
            quotient: self.quotient.or(other.quotient),
            from_quotient: self.from_quotient.or(other.from_quotient),
            explosion: self.explosion.or(other.explosion),
            is_sorted_roll: self.is_sorted_roll || other.is_sorted_roll,
            is_written: self.is_written || other.is_written,
        }
    }

    pub fn of_any<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        values.into_iter().fold(Self::default(), |origin, value| origin.or(value.origin))
    }

    /// What is left of it in some entries that are picked out, or put in another order.
    pub fn unordered(self) -> Self {
        Self { is_sorted_roll: false, is_written: false, ..self }
    }

    /// What is left of it in a test of each entry.
    pub fn order(self) -> Self {
        Self { is_sorted_roll: self.is_sorted_roll, is_written: self.is_written, ..Self::default() }
    }
}

impl Lowerer<'_, '_> {
    fn refuse(&mut self, error: impl FnOnce(&Self) -> Error) {
        if self.slip.is_none() {
            self.slip = Some(error(self));
        }
    }

    /// What is left of an `origin` after arithmetic. On its way to a chance, a quotient stays one.
    pub(super) fn worked_out(&self, origin: Origin) -> Origin {
        let quotient = origin.quotient.filter(|_| self.division != super::Division::Rounds);
        Origin { quotient, from_quotient: origin.from_quotient.or(origin.quotient), ..origin }
    }

    /// Refuses a `value` that is a rounded quotient. `why` says what it then does.
    pub(super) fn refuse_quotient(&mut self, value: &Value, why: &str) {
        self.refuse_rounding(value.origin.quotient, why);
    }

    /// The same for a value that is whole where a fraction is expected, if it is worked out from one.
    pub(super) fn refuse_any_quotient(&mut self, value: &Value, why: &str) {
        let is_whole =
            value.sort != super::Sort::Real && matches!(value.term, super::term::Term::Whole(_));
        self.refuse_rounding(
            value.origin.quotient.or(value.origin.from_quotient.filter(|_| is_whole)),
            why,
        );
    }

    fn refuse_rounding(&mut self, quotient: Option<Quotient>, why: &str) {
        let Some(Quotient { at, sides }) = quotient else { return };
        self.refuse(|lowerer| {
            let [a, b] = sides.map(|side| lowerer.quote(side));
            let is_digits = b.bytes().all(|byte| byte.is_ascii_digit());
            let real = if is_digits { format!("{b}.0") } else { format!("real({b})") };
            let message = format!("`/` rounds down between whole numbers, and this quotient {why}");
            lowerer.error(
                at,
                message,
                format!(
                    "to keep the fraction, write {a} / {real}\nto round down, write {a} // {b}"
                ),
            )
        });
    }

    /// Refuses `d6!>=5` as something that is true or false.
    pub(super) fn refuse_explosion(&mut self, value: &Value) {
        let Some([pool, mark]) = value.origin.explosion else { return };
        self.refuse(|lowerer| {
            let (dice, test) = (lowerer.quote(pool.to(mark)), lowerer.quote(Span { start: mark.end, ..pool }));
            let (sign, face) = test.split_at(test.chars().next().map_or(0, |c| if c.is_ascii() { 2 } else { c.len_utf8() }));
            let message = format!("`{dice}{test}` names the faces that explode, but its total is taken as true or false");
            let help = format!("to compare the total, write {dice} {sign} {face}\nto explode on those faces, compare too: {dice}{test} != 0");
            lowerer.error(mark.start, message, help)
        });
    }

    /// Refuses to pair the entries of a sorted roll with those of a list in its written order.
    pub(super) fn refuse_pairing(&mut self, a: &Value, b: &Value, at: usize) {
        let is_slip = |roll: &Value, list: &Value| {
            roll.origin.is_sorted_roll && list.origin.is_written && !list.origin.is_sorted_roll
        };
        if a.is_list() && b.is_list() && (is_slip(a, b) || is_slip(b, a)) {
            let message = "`of` puts its highest roll first, so the rolls would not meet this list's entries by chance";
            let help = "for a fresh roll against each entry, write [d6 <= need for need in needs]\nto pair highest with highest, put the list inside sort(...)\nto keep both orders, put the roll inside sort(...)";
            self.refuse(|lowerer| lowerer.error(at, message, help));
        }
    }

    pub(super) fn warn(&mut self, at: usize, message: String, help: &str) {
        let warning = self.error(at, message, help);
        if !self.warnings.iter().any(|earlier| earlier.to_string() == warning.to_string()) {
            self.warnings.push(warning);
        }
    }
}
