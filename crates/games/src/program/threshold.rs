//! Tells whether a rare event is a threshold on a pool, a sum of draws or a walk.
//!
//! Such an event happens by all its draws leaning one way, which one tilt finds. Any other may also
//! happen in a way that no pilot played. When in doubt, the answer is no.

use std::collections::{BTreeMap, BTreeSet};

use oddsworks_language::dice::{Faces, Pool};
use oddsworks_language::ir::{Binary, Expr, Function, Loop, Op, Program, Slot, Statement};

/// A result with less than this chance is a rare event of its own.
const RARE: f64 = 0.01;
/// A draw is followed face by face up to this many, and a branch may throw up to so many dice.
const MAX_FACES: usize = 100;
const MAX_BRANCH_DICE: usize = 4;

#[derive(Clone)]
enum Shape {
    /// It is the same in every trial.
    Fixed,
    /// A function of one small draw, or a list of such: each value with its chance.
    Face(Draws, Vec<(i64, f64)>),
    Sum(Draws),
    /// A comparison of a sum.
    Threshold(Draws),
    Other,
}

/// The draws that go into a value, by their ids.
#[derive(Clone, Default)]
struct Draws {
    all: BTreeSet<usize>,
    /// The explosions and loops among them, which can go on and on.
    endless: BTreeSet<usize>,
    has_rare_result: bool,
    /// Whether some are too large to stand in a branch, or leave gaps between their values.
    is_large: bool,
    has_gaps: bool,
}

#[derive(Default)]
struct Reader {
    slots: BTreeMap<Slot, Shape>,
    /// The variables that earlier turns of an open loop have changed.
    carried: BTreeSet<Slot>,
}

/// Whether the measure at `index` is a threshold, or a sum that a row holds to one or to one value.
pub fn is_one(program: &Program, index: usize, is_for_one_value: bool) -> bool {
    let mut reader = Reader::default();
    let mut shape = Shape::Other;
    for statement in &program.statements {
        match statement {
            Statement::Measure { index: own, value } if *own == index => {
                shape = reader.shape(value)
            }
            _ => reader.run(statement),
        }
    }
    let has_require =
        Statement::all(&program.statements).any(|it| matches!(it, Statement::Require(_)));
    let draws = match shape {
        Shape::Face(..) | Shape::Fixed => return !has_require,
        Shape::Threshold(draws) if program.measures[index].is_event() => draws,
        Shape::Sum(draws)
            if !program.measures[index].is_event()
                && (!is_for_one_value || draws.has_one_way()) =>
        {
            draws
        }
        _ => return false,
    };
    !has_require && draws.endless.len() <= 1 && (!draws.has_rare_result || draws.all.len() == 1)
}

impl Draws {
    fn of(expr: &Expr) -> Self {
        Self { all: [expr.id].into(), ..Self::default() }
    }

    fn and(mut self, other: Self) -> Self {
        self.all.extend(other.all);
        self.endless.extend(other.endless);
        self.has_rare_result |= other.has_rare_result;
        self.is_large |= other.is_large;
        self.has_gaps |= other.has_gaps;
        self
    }

    /// Whether their sum has but one likely way to land on a given value.
    fn has_one_way(&self) -> bool {
        self.all.len() <= 1 && !self.has_gaps
    }
}

impl Shape {
    fn coin(expr: &Expr, chance: Option<f64>) -> Self {
        chance.map_or(Self::Other, |chance| {
            Self::Face(Draws::of(expr), vec![(0, 1.0 - chance), (1, chance)])
        })
    }

    /// The draws of a term of a sum, if it can be one.
    fn term(self) -> Option<Draws> {
        match self {
            Self::Fixed => Some(Draws::default()),
            Self::Sum(draws) => Some(draws),
            Self::Face(draws, faces) => {
                let mut values = BTreeMap::<i64, f64>::new();
                faces
                    .iter()
                    .for_each(|&(value, chance)| *values.entry(value).or_default() += chance);
                let has_rare_result = values.values().any(|&chance| chance < 0.999 * RARE);
                let span = values.last_key_value()?.0 - values.first_key_value()?.0;
                let has_gaps = values.len() > 2 && span >= values.len() as i64;
                // One rare face among common ones is a second way to a high sum.
                (!has_rare_result || values.len() <= 2).then_some(Draws {
                    has_rare_result,
                    has_gaps,
                    ..draws
                })
            }
            Self::Threshold(_) | Self::Other => None,
        }
    }

    fn plus(self, other: Self) -> Self {
        self.term().zip(other.term()).map_or(Self::Other, |(a, b)| Self::Sum(a.and(b)))
    }

    /// The value that is one of two `sides`, as this test goes. Draws on both would be two ways.
    fn chooses(self, sides: [Self; 2]) -> Self {
        let [Some(a), Some(b)] = sides.map(Self::term) else { return Self::Other };
        let has_two_ways = !a.all.is_empty() && !b.all.is_empty() || a.is_large || b.is_large;
        match self {
            Self::Fixed => Self::Sum(a.and(b)),
            // What hangs on one draw may not hang on another.
            test @ Self::Face(..) if !has_two_ways => match test.plus(Self::Sum(a.and(b))) {
                Self::Sum(draws) => Self::Sum(Draws { is_large: true, ..draws }),
                other => other,
            },
            _ => Self::Other,
        }
    }
}

impl Reader {
    fn run(&mut self, statement: &Statement) {
        match statement {
            Statement::Set { slot, value } => {
                let shape = self.shape(value);
                self.carried.remove(slot);
                self.slots.insert(*slot, shape);
            }
            Statement::Add { slot, value } => {
                let sum = self.slots[slot].clone().plus(self.shape(value));
                self.slots.insert(*slot, sum);
            }
            Statement::SetEntry { slot, .. } => _ = self.slots.insert(*slot, Shape::Other),
            Statement::If { test, then, otherwise } => {
                self.branch(self.shape(test), [then, otherwise])
            }
            Statement::While(repeat) => self.repeat(repeat),
            _ => {}
        }
    }

    /// Each side may only add terms.
    fn branch(&mut self, test: Shape, sides: [&[Statement]; 2]) {
        let targets = BTreeSet::from_iter(
            sides.into_iter().flat_map(Statement::all).filter_map(Statement::target),
        );
        let added = |slot: Slot, side: &[Statement]| {
            side.iter().fold(Shape::Fixed, |sum, statement| match statement {
                Statement::Add { slot: own, value }
                    if *own == slot && value.reads().all(|it| !targets.contains(&it)) =>
                {
                    sum.plus(self.shape(value))
                }
                _ if Statement::all(std::slice::from_ref(statement))
                    .any(|it| it.target() == Some(slot)) =>
                {
                    Shape::Other
                }
                _ => sum,
            })
        };
        let after = |&slot: &Slot| {
            let before = self.slots.get(&slot).cloned().unwrap_or(Shape::Other);
            (slot, before.plus(test.clone().chooses(sides.map(|side| added(slot, side)))))
        };
        self.slots.extend(Vec::from_iter(targets.iter().map(after)));
    }

    fn repeat(&mut self, Loop { test, body, is_counted }: &Loop) {
        let mut targets = BTreeSet::from_iter(Statement::all(body).filter_map(Statement::target));
        let is_fixed = *is_counted
            && matches!(self.shape(test), Shape::Fixed)
            && matches!(test.op, Op::Binary(_));
        if is_fixed {
            test.reads().for_each(|counter| _ = targets.remove(&counter));
        }
        // A draw from before the loop would steer all its turns at once.
        let outer = self.carried.clone();
        let drawn = self.slots.iter().filter(|(_, shape)| !matches!(shape, Shape::Fixed));
        self.carried.extend(drawn.map(|(slot, _)| *slot).chain(targets.iter().copied()));
        body.iter().for_each(|statement| self.run(statement));
        self.carried = outer;

        let mut barriers = Vec::new();
        let mut draws = self.stopping(test, &mut barriers);
        if let Some(draws) = draws.as_mut().filter(|draws| !draws.all.is_empty()) {
            draws.endless.insert(test.id);
        }
        for slot in targets {
            // Staying between two barriers for long takes no leaning at all.
            let is_steered =
                barriers.len() < 2 || barriers.iter().all(|barrier| *barrier == [slot]);
            let stopping =
                draws.clone().filter(|_| is_steered).map(|it| Draws { is_large: true, ..it });
            let shape = self.slots[&slot].clone().plus(stopping.map_or(Shape::Other, Shape::Sum));
            self.slots.insert(slot, shape);
        }
    }

    /// The draws that decide when a loop stops. It lists the variables of each threshold among `barriers`.
    fn stopping(&self, test: &Expr, barriers: &mut Vec<Vec<Slot>>) -> Option<Draws> {
        match (&test.op, &test.args[..]) {
            (Op::If, [a, b, zero]) if zero.as_number() == Some(0) => {
                Some(self.stopping(a, barriers)?.and(self.stopping(b, barriers)?))
            }
            _ => match self.shape(test) {
                Shape::Threshold(draws) if !matches!(test.op, Op::Binary(Binary::Equal)) => {
                    barriers.extend((!draws.all.is_empty()).then(|| test.reads().collect()));
                    Some(draws)
                }
                Shape::Sum(_) => None,
                shape => shape.term(),
            },
        }
    }

    fn shape(&self, expr: &Expr) -> Shape {
        let args = Vec::from_iter(expr.args.iter().map(|arg| self.shape(arg)));
        let constants = Vec::from_iter(expr.args.iter().map_while(Expr::as_number));
        match (&expr.op, &args[..]) {
            (Op::Name(slot), _) if self.carried.contains(slot) => Shape::Other,
            (Op::Name(slot) | Op::Bound(slot), _) => {
                self.slots.get(slot).cloned().unwrap_or(Shape::Other)
            }
            _ if !expr.op.draws() && args.iter().all(|arg| matches!(arg, Shape::Fixed)) => {
                Shape::Fixed
            }
            _ if expr.is_double => Shape::Other,
            (Op::Roll(pool), _) => of_pool(expr, pool),
            (Op::Chance(formula), _) if constants.len() == args.len() => Shape::coin(
                expr,
                formula.chance(&constants, expr.at).ok().map(|it| it.to_f64().value()),
            ),
            (Op::Function(Function::Chance), _) if constants.len() == 2 => {
                Shape::coin(expr, Some(constants[0] as f64 / constants[1] as f64))
            }
            (Op::Function(Function::Draw), [Shape::Fixed, _]) => match expr.args[1].as_constant() {
                Some(deck) => Shape::Face(
                    Draws::of(expr),
                    deck.iter().map(|&card| (card, 1.0 / deck.len() as f64)).collect(),
                ),
                None => Shape::Other,
            },
            (Op::Of, [Shape::Fixed, item]) if !expr.args[1].is_list() => item.clone(),
            (Op::Function(function @ (Function::Sum | Function::Count)), [list]) => {
                let is_truths = matches!(list, Shape::Face(_, faces) if faces.iter().all(|it| matches!(it.0, 0 | 1)));
                let draws = list.clone().term().filter(|_| is_truths || *function == Function::Sum);
                draws.map_or(Shape::Other, |draws| Shape::Sum(Draws { is_large: true, ..draws }))
            }
            (Op::If, [test, a, b]) => test.clone().chooses([a.clone(), b.clone()]),
            (Op::Binary(binary), [a, b]) => of_binary(expr, *binary, a.clone(), b.clone()),
            _ => Shape::Other,
        }
    }
}

fn of_pool(expr: &Expr, pool: &Pool) -> Shape {
    let sides = pool.faces.sides() as f64;
    let faces = || {
        Vec::from_iter(
            pool.faces.each().iter().map(|it| (it.value as i64, it.sides as f64 / sides)),
        )
    };
    let is_small = pool.faces.distinct() <= MAX_FACES || matches!(pool.faces, Faces::Listed(_));
    let is_plain = *pool == Pool::plain(1, pool.faces.clone());
    let die =
        if is_small { Shape::Face(Draws::of(expr), faces()) } else { Shape::Sum(Draws::of(expr)) };
    match die.clone().term() {
        _ if is_plain => die,
        Some(mut draws) => {
            draws.endless.extend(pool.explosion.map(|_| expr.id));
            draws.is_large = pool.dice > MAX_BRANCH_DICE || pool.explosion.is_some();
            draws.has_rare_result |= pool.success.is_some_and(|on| {
                let share = pool.faces.sides_within(on) as f64 / sides;
                share.min(1.0 - share) < RARE
            });
            Shape::Sum(draws)
        }
        None => Shape::Other,
    }
}

fn of_binary(expr: &Expr, binary: Binary, a: Shape, b: Shape) -> Shape {
    let [x, y] = [0, 1].map(|side| expr.args[side].as_number());
    let is_linear = matches!(binary, Binary::Add | Binary::Subtract | Binary::Multiply);
    if expr.is_list() && x.or(y).is_none() {
        return Shape::Other;
    }
    match (a, b) {
        (Shape::Face(draws, faces), _) | (_, Shape::Face(draws, faces))
            if x.or(y).is_some() && (is_linear || binary.is_comparison()) =>
        {
            let changed = |(face, chance)| {
                Some((binary.apply(x.unwrap_or(face), y.unwrap_or(face), expr.at).ok()?, chance))
            };
            faces
                .into_iter()
                .map(changed)
                .collect::<Option<_>>()
                .map_or(Shape::Other, |faces| Shape::Face(draws, faces))
        }
        (Shape::Threshold(draws), _) if binary == Binary::Equal && y == Some(0) => {
            Shape::Threshold(draws)
        }
        (a, b) => match (a.plus(b), binary) {
            (sum, Binary::Add | Binary::Subtract) => sum,
            (sum, Binary::Multiply) if x.or(y).is_some() => sum,
            (Shape::Sum(draws), Binary::AtLeast | Binary::Above) => Shape::Threshold(draws),
            (Shape::Sum(draws), Binary::Equal) if draws.has_one_way() => Shape::Threshold(draws),
            _ => Shape::Other,
        },
    }
}
