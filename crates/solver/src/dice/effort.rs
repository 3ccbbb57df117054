//! Estimates the cost of an expression's distribution, by following the solver's steps on sizes alone.

use dashu_int::ops::Gcd;
use oddsworks_core::number::REACH_SECONDS;

use super::chains::Chains;
use super::formula::{Formula, Step};
use super::weights::SLOTS_PER_PRODUCT;
use oddsworks_language::dice::{Bounds, Faces, Operator, Pool};

/// Products of deep explosions can pass any limit on an expression. Past this they could overflow.
const MAX_TOTAL: i128 = 10i128.pow(33);

/// The cost of finding one die's totals. All fields are rough upper bounds.
#[derive(Default)]
pub struct Effort {
    pub totals: f64,
    /// The largest number of entries that are held on the way.
    pub scratch: f64,
    /// The number of bits in a whole weight.
    pub bits: f64,
    pub float_seconds: f64,
    pub exact_seconds: f64,
}

/// The size of a distribution.
#[derive(Clone, Copy)]
struct Size {
    values: f64,
    /// The distance from the smallest value to the largest.
    span: f64,
    /// A common divisor of the gaps between values, or 0 if there are none.
    step: u128,
    bits: f64,
}

impl Size {
    const POINT: Self = Self { values: 1.0, span: 0.0, step: 0, bits: 0.0 };

    fn new(values: f64, span: f64, step: u128, bits: f64) -> Self {
        Self { values: values.min(span / step.max(1) as f64 + 1.0), span, step, bits }
    }

    /// The sizes of the sums of 0, 1, 2, ... such totals, counted as multisets.
    fn sums(self) -> impl Iterator<Item = Self> {
        (0..).map(f64::from).scan(1.0, move |multisets: &mut f64, terms| {
            let sum = Self::new(*multisets, self.span * terms, self.step, self.bits * terms);
            *multisets *= (terms + self.values) / (terms + 1.0);
            Some(sum)
        })
    }
}

fn common(a: u128, b: u128) -> u128 {
    if a == 0 || b == 0 { a + b } else { a.gcd(b) }
}

fn span(bounds: Bounds) -> f64 {
    (bounds.max - bounds.min) as f64
}

impl Effort {
    pub fn of(formula: &Formula) -> Self {
        let mut effort = Self::default();
        let size = effort.formula(formula, 0.0);
        Self { totals: size.values, bits: size.bits, ..effort }
    }

    /// `waiting` is the number of entries that are held meanwhile.
    fn formula(&mut self, formula: &Formula, waiting: f64) -> Size {
        if formula.bounds.magnitude() > MAX_TOTAL {
            self.scratch = f64::INFINITY;
            return Size::POINT;
        }
        let span = span(formula.bounds);
        let size = match &formula.step {
            Step::Number(_) => Size::POINT,
            Step::Die(pool, cap) => self.die(pool, *cap),
            Step::Chains(chains) => self.chains(chains),
            Step::Pool(pool, die) => {
                let die = self.formula(die, waiting);
                self.pool(pool, die)
            }
            Step::Sum(term, times) => {
                let term = self.formula(term, waiting);
                self.repeat(term, *times)
            }
            Step::Quotient(inner, _) | Step::Clamp(inner) => {
                let inner = self.formula(inner, waiting);
                self.sort(inner.values, inner.bits, 0.0);
                Size::new(inner.values, span, 1, inner.bits)
            }
            Step::Binary(operator, left, right) => {
                let a = self.formula(left, waiting);
                let b = self.formula(right, waiting + a.values);
                let pairs = a.values * b.values;
                let bits = a.bits + b.bits;
                match operator {
                    Operator::Add | Operator::Subtract => {
                        self.mix(pairs, a.span + b.span, a.bits, b.bits);
                        Size::new(pairs, a.span + b.span, common(a.step, b.step), bits)
                    }
                    Operator::Multiply => {
                        self.sort(pairs, a.bits, b.bits);
                        let step = match (&left.step, &right.step) {
                            (Step::Number(factor), _) => {
                                b.step.saturating_mul(factor.unsigned_abs())
                            }
                            (_, Step::Number(factor)) => {
                                a.step.saturating_mul(factor.unsigned_abs())
                            }
                            _ => 1,
                        };
                        Size::new(pairs, span, step, bits)
                    }
                    _ => {
                        self.sort(2.0 * (a.values + b.values), a.bits, b.bits);
                        Size::new(a.values + b.values, span, 1, bits)
                    }
                }
            }
        };
        self.scratch = self.scratch.max(waiting + size.values);
        size
    }

    fn pool(&mut self, pool: &Pool, die: Size) -> Size {
        let score = pool.die_success().map_or(die, |_| Size::new(2.0, 1.0, 1, die.bits));
        let Some(keep) = pool.keep else { return self.repeat(score, pool.dice) };
        let kept = keep.dice as f64;
        let bits = die.bits * pool.dice as f64;
        let sums: Vec<Size> = score.sums().take(keep.dice + 1).collect();
        // Half way through the faces, the open totals are about half their final size.
        let faces = die.values;
        let mut held = 0.0;
        let mut face = Self::default();
        for open in &sums[..keep.dice] {
            held += open.values;
            face.mix(held / 2.0, open.span / 2.0, open.bits, 64.0);
        }
        self.float_seconds += faces * face.float_seconds;
        self.exact_seconds += faces * face.exact_seconds;
        let triangles = faces * pool.dice as f64 * (kept + 1.0);
        self.float_seconds += triangles * 2e-9 + faces * held * 2e-9;
        self.exact_seconds += (4.0 * triangles + faces * held) * product_seconds(bits, 128.0);
        self.scratch =
            self.scratch.max(2.0 * face.scratch + 2.0 * held + 4.0 * faces + kept * kept);
        Size { bits, ..sums[keep.dice] }
    }

    /// A first die with at most `cap` further throws.
    fn die(&mut self, pool: &Pool, cap: usize) -> Size {
        let bounds = pool.faces.bounds();
        let within = |on: Bounds| match &pool.faces {
            Faces::Range(range) => range.and(on).count() as f64,
            Faces::Listed(faces) => faces.iter().filter(|face| on.holds(face.value)).count() as f64,
        };
        let step = match &pool.faces {
            Faces::Range(_) => 1,
            Faces::Listed(faces) => {
                faces.iter().map(|face| face.value.abs_diff(bounds.min)).fold(0, common)
            }
        };
        let throws = if pool.reroll.is_some_and(|reroll| reroll.is_once) { 2.0 } else { 1.0 };
        let bits = throws * libm::log2(pool.faces.sides() as f64);
        let throw = Size::new(within(Bounds::ALL), span(bounds), step, bits);
        self.sort(throw.values, bits, 0.0);
        let Some(explosion) = pool.explosion else { return throw };

        let span = span(pool.die_bounds_at(cap));
        let step = pool.throw_success().map_or(common(step, bounds.min.unsigned_abs()), |_| 1);
        let explosive = Size::new(within(explosion.on), throw.span, 1, 0.0);
        let mut die = throw;
        for starts in explosive.sums().skip(1).take(cap) {
            if self.float_seconds > REACH_SECONDS {
                break;
            }
            self.mix(throw.values + explosive.values * die.values, span, die.bits, bits);
            die = Size::new(die.values + starts.values * throw.values, span, step, die.bits + bits);
        }
        die
    }

    fn chains(&mut self, chains: &Chains) -> Size {
        let Chains { pool, dice, horizon, unit, length } = *chains;
        let chain = pool.chain();
        let (exploding, ending): (Vec<_>, _) =
            pool.runs().into_iter().partition(|run| run.explodes);
        let [steps, ends] = [&exploding, &ending]
            .map(|runs| runs.iter().map(|run| run.scores.count() as f64).sum::<f64>());
        let faces = pool.faces.distinct() as f64;
        self.sort(2.0 * faces, 64.0, 0.0);

        // A distance is fixed by how often each step was taken.
        let log_factorial = |number: f64| libm::lgamma(number + 1.0);
        let length = length as f64;
        let multisets =
            log_factorial(length + steps) - log_factorial(length) - log_factorial(steps);
        let bits = (length + dice as f64) * libm::log2((chain.exploding + chain.ending) as f64);
        let walks = Size::new(libm::exp(multisets) + 2.0, horizon as f64, unit as u128, bits);
        let visits = dice as f64 * walks.values;
        self.scratch = self.scratch.max(1.5 * walks.values);
        self.float_seconds += visits * (2e-8 + steps * 3e-9) + walks.values * 2e-8;
        self.exact_seconds += visits * (1.0 + steps) * 4.0 * product_seconds(bits, 64.0);

        let gaps = ending.iter().flat_map(|run| {
            [run.scores.min.abs_diff(chain.ends.min), u128::from(run.scores.count() > 1)]
        });
        let end_bits = libm::log2(chain.ending as f64);
        let end = Size::new(ends, span(chain.ends), gaps.fold(0, common), end_bits);
        let ends = self.repeat(end, dice);
        let pairs = walks.values * ends.values;
        self.mix(pairs, walks.span + ends.span, walks.bits, ends.bits);
        Size::new(pairs, walks.span + ends.span, common(walks.step, ends.step), bits + ends.bits)
    }

    fn repeat(&mut self, once: Size, times: usize) -> Size {
        let mut sum = once;
        for next in once.sums().take(times + 1).skip(2) {
            self.mix(sum.values * once.values, next.span, sum.bits, once.bits);
            sum = next;
        }
        sum
    }

    /// Adds the cost of `Weights::mix`, on factors with these numbers of bits.
    fn mix(&mut self, products: f64, span: f64, bits: f64, other_bits: f64) {
        if span >= SLOTS_PER_PRODUCT as f64 * products {
            return self.sort(products, bits, other_bits);
        }
        self.scratch = self.scratch.max(span / 2.0);
        self.float_seconds += 2e-7 + products * 7e-10 + span * 4e-9;
        self.exact_seconds += products * product_seconds(bits, other_bits) + span * 3e-8;
    }

    /// Adds the cost of `Weights::gather`, on products of factors with these numbers of bits.
    fn sort(&mut self, products: f64, bits: f64, other_bits: f64) {
        self.scratch = self.scratch.max(1.5 * products);
        self.float_seconds += products * 5e-8;
        self.exact_seconds += products * (3e-7 + product_seconds(bits, other_bits));
    }
}

fn product_seconds(bits: f64, other_bits: f64) -> f64 {
    7e-8 + 1e-9 * (bits / 64.0 + 1.0) * (other_bits / 64.0 + 2.0)
}
