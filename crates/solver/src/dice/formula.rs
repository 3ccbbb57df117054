//! An expression with its endless explosions truncated, so that it has finitely many totals.
//!
//! A question needs totals only within some window, and each part gets a window from that of the
//! whole. Explosions that are followed to the end of their window lose nothing: the weight beyond
//! it is kept together, and stays at or beyond the end of every window above it.
//!
//! Where a window is open, or far away, floats follow the explosions until the chance of more is
//! below `exp(-rarity)`. Those chances add up to the `error`. Fractions have an infinite `rarity`.

use libm::{exp, log};

use super::chains::Chains;
use oddsworks_language::dice::{Bounds, Pool};
use oddsworks_language::ir::{Binary, Expr, Op};

pub struct Formula<'a> {
    pub step: Step<'a>,
    pub bounds: Bounds,
    /// No chance within the window is further than this from the true one.
    pub error: f64,
}

pub enum Step<'a> {
    Number(i128),
    /// A first die of the pool, with at most this many further throws.
    Die(&'a Pool, usize),
    Chains(Chains<'a>),
    /// The pool's total, from one of its first dice.
    Pool(&'a Pool, Box<Formula<'a>>),
    Binary(Binary, Box<Formula<'a>>, Box<Formula<'a>>),
    Quotient(Box<Formula<'a>>, i128),
    /// The sum of this many such totals.
    Sum(Box<Formula<'a>>, usize),
    /// Totals beyond the bounds count as the nearest within them.
    Clamp(Box<Formula<'a>>),
}

impl<'a> Formula<'a> {
    /// The sum of `times` throws of `expression`. If that is endless, totals beyond the `window`
    /// count as its ends. Returns `None` where an infinite `rarity` meets an open window.
    pub fn new(expression: &'a Expr, times: usize, window: Bounds, rarity: f64) -> Option<Self> {
        let formula = Self::of(expression, times, window, rarity)?;
        let window = narrowed(window, expression.extent().times(times));
        Some(if expression.is_endless() { formula.clamped(window) } else { formula })
    }

    fn of(expression: &'a Expr, times: usize, window: Bounds, rarity: f64) -> Option<Self> {
        let window = narrowed(window, expression.extent().times(times));
        match (&expression.op, &expression.args[..]) {
            (Op::Number(number), _) => {
                let sum = i128::from(*number) * times as i128;
                Some(Self { step: Step::Number(sum), bounds: Bounds::only(sum), error: 0.0 })
            }
            (Op::Roll(pool), _) if pool.is_endless() && pool.is_sum() => {
                Self::chains(pool, pool.dice * times, window, rarity)
            }
            (Op::Roll(pool), _) if times == 1 => Self::pool(pool, window, rarity),
            (Op::Binary(Binary::Divide), [dividend, divisor]) if times == 1 => {
                let divisor = divisor.as_number().expect("a die divides by a constant").into();
                let dividend =
                    Self::of(dividend, 1, window.product(Bounds::only(divisor)), rarity)?;
                let Self { bounds, error, .. } = dividend;
                let step = Step::Quotient(dividend.into(), divisor);
                Some(Self { step, bounds: bounds.over(divisor), error })
            }
            (Op::Binary(operator), [left, right])
                if times == 1 || expression.is_endless() && is_linear(*operator, left, right) =>
            {
                Self::binary(*operator, [left, right], times, window, rarity)
            }
            _ => {
                let window = term_window(window, expression.extent().times(times - 1));
                Some(Self::of(expression, 1, window, rarity + log(times as f64))?.sum(times))
            }
        }
    }

    /// With several `times`, the operator is linear, and the sum is taken in its operands.
    fn binary(
        operator: Binary,
        operands: [&'a Expr; 2],
        times: usize,
        window: Bounds,
        rarity: f64,
    ) -> Option<Self> {
        let is_product = operator == Binary::Multiply;
        let times = operands.map(|each| if is_product && is_number(each) { 1 } else { times });
        let [a, b] = [0, 1].map(|side| operands[side].extent().times(times[side]));
        let windows = match operator {
            Binary::Add => [term_window(window, b), term_window(window, a)],
            Binary::Subtract => {
                [term_window(window, b.negated()), term_window(window, a).negated()]
            }
            Binary::Multiply => [factor_window(window, b), factor_window(window, a)],
            Binary::Max | Binary::Min => [window; 2],
            _ => [b.padded(), a.padded()],
        };
        // A product has a term for each pair of values, so its factors should have few.
        let operand = if is_product { Self::new } else { Self::of };
        let [left, right] =
            [0, 1].map(|side| operand(operands[side], times[side], windows[side], rarity));
        let (left, right) = left.zip(right)?;
        Some(Self {
            bounds: operator.bounds(left.bounds, right.bounds),
            error: left.error + right.error,
            step: Step::Binary(operator, left.into(), right.into()),
        })
    }

    fn pool(pool: &'a Pool, window: Bounds, rarity: f64) -> Option<Self> {
        let die = if pool.is_endless() {
            let extent = pool.die_extent();
            let window = match pool.die_success() {
                Some(success) => edges(success).padded(),
                None => term_window(window, extent.times(pool.kept() - 1)),
            };
            Self::chains(pool, 1, narrowed(window, extent), rarity + log(pool.dice as f64))?
        } else {
            Self::die(pool, pool.depth(), 0.0)
        };
        Some(Self {
            bounds: pool.total(die.bounds),
            error: die.error * pool.dice as f64,
            step: Step::Pool(pool, die.into()),
        })
    }

    fn die(pool: &'a Pool, cap: usize, error: f64) -> Self {
        Self { step: Step::Die(pool, cap), bounds: pool.die_bounds_at(cap), error }
    }

    /// The sum of some first dice of an endless pool.
    fn chains(pool: &'a Pool, dice: usize, window: Bounds, rarity: f64) -> Option<Self> {
        let chain = pool.chain();
        let falls = chain.steps.min < 0;
        if falls && chain.steps.max > 0 {
            // Such a chain can come back from beyond any window, so only its length is limited.
            let rarity = Some(rarity + log(dice as f64)).filter(|rarity| rarity.is_finite())?;
            return Some(Self::die(pool, chain.depth_at(rarity), exp(-rarity)).sum(dice));
        }
        let ends = chain.ends.times(dice);
        let needed = term_window(window, ends);
        let needed = if falls { needed.negated() } else { needed };
        let likely = rarity.is_finite().then(|| Chains::likely_horizon(&chain, dice, rarity));
        let (horizon, error) = match likely {
            Some(likely) if likely < needed.max => (likely, exp(-rarity)),
            _ if needed.is_open_above() => return None,
            _ => (needed.max, 0.0),
        };
        let chains = Chains::new(pool, dice, horizon);
        let steps = Bounds::new(0, chains.horizon);
        let bounds = ends.plus(if falls { steps.negated() } else { steps });
        Some(Self { step: Step::Chains(chains), bounds, error })
    }

    fn sum(self, times: usize) -> Self {
        let Self { bounds, error, .. } = self;
        let step = Step::Sum(self.into(), times);
        Self { step, bounds: bounds.times(times), error: error * times as f64 }
    }

    fn clamped(self, window: Bounds) -> Self {
        let Self { bounds, error, .. } = self;
        match narrowed(bounds, window) {
            same if same == bounds => self,
            bounds => Self { step: Step::Clamp(self.into()), bounds, error },
        }
    }
}

fn is_number(expression: &Expr) -> bool {
    expression.as_number().is_some()
}

fn is_linear(operator: Binary, left: &Expr, right: &Expr) -> bool {
    match operator {
        Binary::Add | Binary::Subtract => true,
        Binary::Multiply => is_number(left) || is_number(right),
        _ => false,
    }
}

/// `window` with its ends brought within `extent`.
fn narrowed(window: Bounds, extent: Bounds) -> Bounds {
    Bounds::new(extent.clamp(window.min), extent.clamp(window.max))
}

/// The window of one term of a sum, where the other terms add up to something within `rest`.
fn term_window(window: Bounds, rest: Bounds) -> Bounds {
    window.plus(rest.negated())
}

/// The window of one factor of a product, where the other is within `other`.
fn factor_window(window: Bounds, other: Bounds) -> Bounds {
    let smallest = other.clamp(0).abs().max(1);
    let max = Bounds::new(0, window.magnitude()).over(smallest).max + 1;
    Bounds::new(-max, max)
}

/// The values at which a die starts or stops being a success.
fn edges(success: Bounds) -> Bounds {
    Bounds::only(if success.is_open_below() { success.max } else { success.min })
}
