//! How fast a value can grow: by steps of a bounded size, or by multiplying and feeding on itself.

use super::Known;
use super::known::{last_operand, of_throw};
use crate::ir::{Binary, Double, Expr, Function, Law, Op, Site};
use crate::limits::{MAX_COUNT, MAX_VALUE};

/// A draw from a law with a light tail counts as a step of so many standard deviations.
const DEVIATIONS: f64 = 3.0;
/// The step of a logarithm, whose tail is light where its argument nears 0.
const STEP_OF_A_LOGARITHM: f64 = 20.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Growth {
    /// How far one draw, one throw of an explosion or one turn of a loop can move the value. What a
    /// branch skips or repeats is not in it.
    pub(super) step: f64,
    /// The place that made the step so large.
    pub at: Site,
    /// A bit for each open loop, by its depth, whose earlier turns went into the value.
    pub(super) loops: u64,
}

impl Growth {
    pub(super) const NONE: Self = Self { step: 0.0, at: Site { byte: 0, call: 0 }, loops: 0 };

    pub(super) fn unbounded(at: Site) -> Self {
        Self { step: f64::INFINITY, at, loops: 0 }
    }

    /// That of a value which is one of these two.
    pub(super) fn either(a: Known, b: Known) -> Self {
        let larger = if a.step() >= b.step() { a } else { b };
        Self { step: larger.step(), at: larger.growth.at, loops: a.growth.loops | b.growth.loops }
    }

    /// Raises its step to at least `step`, which is then the doing of the place `at`.
    pub(super) fn at_least(self, step: f64, at: Site) -> Self {
        let step = if step >= MAX_VALUE as f64 { f64::INFINITY } else { step };
        if step > self.step { Self { step, at, ..self } } else { self }
    }

    /// That of `a + b`. Parts that come from the same earlier turns move together, so a value that
    /// is added to itself doubles its step at each turn.
    pub(super) fn of_sum(a: Known, b: Known, at: Site) -> Self {
        let step = match [a, b].map(|side| side.values.is_finite()) {
            _ if a.growth.loops & b.growth.loops == 0 => 0.0,
            [false, true] => b.size(),
            [true, false] => a.size(),
            _ => a.step() + b.step(),
        };
        Self::either(a, b).at_least(step, at)
    }

    /// That of `total += term`, where each turn of a loop may add the whole term.
    pub(super) fn of_total(total: Known, term: Known, at: Site) -> Self {
        match total.growth.loops != 0 && term.values.is_finite() {
            true => Self::either(total, term).at_least(term.size(), at),
            false => Self::of_sum(total, term, at),
        }
    }

    /// That of a `new` value that is made from the `old` one, and takes its place.
    pub(super) fn of_change(old: Known, new: Known, at: Site) -> Self {
        let moved = (new.value(new.values.max) - new.value(old.values.max))
            .max(new.value(old.values.min) - new.value(new.values.min));
        let is_measurable =
            old.growth.loops != 0 && old.values.is_finite() && new.values.is_finite();
        new.growth.at_least(if is_measurable { moved } else { 0.0 }, at)
    }

    /// That of the entries of a list that holds both. A random index moves from one to the other.
    pub(super) fn of_entries(a: Known, b: Known, at: Site) -> Self {
        let both = a.hull(b);
        let gap = (both.value(a.values.min) - both.value(b.values.max))
            .max(both.value(b.values.min) - both.value(a.values.max));
        let has_both = a.len.max > 0 && b.len.max > 0;
        both.growth.at_least(if has_both { gap } else { 0.0 }, at)
    }

    /// That of an operation, whose bounds are those of `result`.
    pub(super) fn of(expr: &Expr, args: &[Known], result: Known) -> Self {
        let at = expr.at;
        let fresh = |step: f64| Self::NONE.at_least(step, at);
        match (&expr.op, args) {
            (Op::Roll(pool), _) => fresh(pool.jump()),
            (Op::Binary(_), _) if expr.is_notation => fresh(expr.jump()),
            (Op::Binary(binary), &[a, b]) => of_binary(*binary, a, b, result, at),
            (Op::Double(double), _) => {
                of_double(*double, args[0], last_operand(expr, args), result, at)
            }
            (Op::Law(law), _) => of_law(*law, args, result, at),
            (Op::Of, &[_, item]) => item.growth,
            (Op::Pool(pattern), [dice, others @ ..]) => {
                let throw = Known::number(of_throw(pattern, args));
                let varies = others.iter().any(|number| number.span() > 0.0);
                let moved = if varies { dice.size().min(1e3) } else { dice.step().clamp(1.0, 1e3) };
                fresh(moved * throw.size().max(throw.span()))
            }
            (Op::Function(Function::Join), [first, others @ ..]) => {
                let join = |a: Known, &b: &Known| Known {
                    growth: Self::of_entries(a, b, at),
                    ..a.hull(b)
                };
                others.iter().fold(*first, join).growth
            }
            (Op::Function(Function::Sum), &[list]) => {
                let is_carried = list.growth.loops != 0;
                let together = if is_carried { list.step() * list.len.max as f64 } else { 0.0 };
                let one_more =
                    if list.len.count() > 1 && list.values.is_finite() { list.size() } else { 0.0 };
                list.growth.at_least(together.max(one_more), at)
            }
            (Op::Function(Function::Range), &[first, last]) => {
                Self::either(first, last).at_least(1e3, at)
            }
            (Op::Function(Function::Draw), &[_, list]) => list.growth,
            (
                Op::Function(Function::Len | Function::Count | Function::Sets | Function::Chance),
                _,
            ) => fresh(result.span()),
            (Op::Function(_), [list, ..]) => list.growth,
            _ => fresh(result.span()),
        }
    }
}

fn of_binary(binary: Binary, a: Known, b: Known, result: Known, at: Site) -> Growth {
    let either = Growth::either(a, b);
    match binary {
        Binary::Add | Binary::Subtract => Growth::of_sum(a, b, at),
        Binary::Max | Binary::Min => either,
        Binary::Multiply => {
            // A factor that varies turns the other on or off, as a branch does.
            let scaled =
                |a: Known, b: Known| if a.step() > 0.0 { a.step() * b.size() } else { f64::NAN };
            either.at_least(scaled(a, b).min(scaled(b, a)), at)
        }
        Binary::Divide if b.span() == 0.0 => {
            Growth { step: (a.step() / b.size().max(1.0)).ceil(), ..a.growth }
        }
        Binary::Divide if !a.values.is_finite() => a.growth,
        Binary::Remainder if !b.values.is_finite() => either,
        Binary::Power => either.at_least(result.span(), at),
        _ => Growth::NONE.at_least(result.span(), at),
    }
}

/// Unlike a whole number's, the step of a double shrinks with a small factor.
fn of_double(double: Double, a: Known, b: Known, result: Known, at: Site) -> Growth {
    let either = Growth::either(a, b);
    let with_step = |step: f64| Growth { step: 0.0, ..either }.at_least(step, at);
    let scaled = |a: Known, factor: f64| if a.step() > 0.0 { a.step() * factor } else { f64::NAN };
    match double {
        Double::Add | Double::Subtract if !a.values.is_finite() => Growth::of_total(a, b, at),
        Double::Add | Double::Subtract if !b.values.is_finite() => Growth::of_total(b, a, at),
        Double::Add | Double::Subtract => Growth::of_sum(a, b, at),
        Double::Multiply | Double::Square => {
            with_step(scaled(a, b.size()).min(scaled(b, a.size())))
        }
        Double::Divide if b.span() == 0.0 || !a.values.is_finite() && b.values.clamp(0) != 0 => {
            with_step(scaled(a, 1.0 / b.value(b.values.clamp(0).abs())))
        }
        // The far end is reached only by a run of rare draws, so the step is taken from the middle.
        Double::Exp if a.values.is_finite() && result.values.is_finite() => {
            let middle = a.value(a.values.min).midpoint(a.value(a.values.max));
            with_step(libm::exp(middle + a.step()) - libm::exp(middle))
        }
        Double::Sqrt => with_step(a.step().sqrt()),
        Double::Log => with_step(STEP_OF_A_LOGARITHM),
        Double::FromWhole => either,
        Double::Floor | Double::Ceil | Double::Round => either.at_least(a.step().ceil(), at),
        Double::Divide | Double::Remainder | Double::Power | Double::Exp => {
            with_step(result.span())
        }
    }
}

fn of_law(law: Law, args: &[Known], result: Known, at: Site) -> Growth {
    let (first, last) = (args[0], args[args.len() - 1]);
    let of_count = |mean: f64| DEVIATIONS * (mean.sqrt() + 1.0);
    let step = match law {
        Law::Uniform => last.size(),
        Law::Normal => DEVIATIONS * last.size(),
        Law::Exponential => 2.0 * DEVIATIONS * last.size(),
        // Only the check of its argument bounds it, so it may be the next generation of itself.
        _ if first.size() >= MAX_COUNT && first.span() > 0.0 => match law {
            Law::Poisson => first.step() + of_count(first.step()),
            _ => first.step(),
        },
        Law::Binomial => {
            let [ways, all] =
                [args[1], last].map(|it| [it.values.min, it.values.max].map(|end| it.value(end)));
            of_count(first.size() * (ways[1] / all[0]).min(1.0 - ways[0] / all[1]).clamp(0.0, 1.0))
        }
        Law::Poisson => of_count(first.size()),
    };
    Growth::either(first, last).at_least(step.min(result.span()), at)
}
