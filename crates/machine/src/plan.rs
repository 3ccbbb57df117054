//! What is settled about a program before it is compiled.
//!
//! All of it is part of the stream, so it follows from the program alone, and from a few trials that are
//! always the same. Nothing that the compiler guesses has a say in it.

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::liveness::{Slots, live_within};
use oddsworks_language::ir::{Binary, Expr, Function, Loop, Op, Program, Slot, Statement};
use oddsworks_language::ranges::{Known, Ranges};
use rustc_hash::FxHashMap;

use crate::code::{GROUP, MAX_LINES, Pace, width_for};
use crate::compile::{BITS, TRUTH};
use crate::probe::{Looped, Pilot};

/// A loop is written out if it has this many turns at most, and this many steps in all.
const MAX_UNROLLED_TURNS: i128 = 64;
const MAX_UNROLLED_STEPS: u64 = 3_000;
/// The steps of starting and counting a trial.
const STEPS_OF_A_SWEEP: u64 = 10;
/// The variables of a tile should take about this many bytes at most, to stay in cache.
const CACHED_BYTES: usize = 384 << 10;
/// A tile has fewer lines where its lists could take more bytes than this.
const MAX_TILE_BYTES: usize = 40 << 20;
/// About this many lists are needed at once on the way to a result.
const PASSING_LISTS: usize = 8;

pub struct Plan {
    /// The lines of a tile.
    pub lines: usize,
    /// By the id of each `if`, the slots that are live after it. For a loop, those live at its test.
    pub live: FxHashMap<usize, Slots>,
    /// By the id of each loop.
    pub loops: FxHashMap<usize, Form>,
    /// The slots that hold a shuffle and are read a card at a time. Only those cards are dealt.
    pub decks: Slots,
    /// The cards of those that are always shuffled from one constant.
    pub packs: FxHashMap<Slot, Vec<i64>>,
    /// The lists that are set an entry at a time.
    pub edited: Slots,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// It is written out so many times.
    Unrolled(usize),
    /// It runs until its last trial has left.
    Lockstep(Pace),
    /// Its slow trials wait in it, while the lanes of the others start anew.
    Refilled(Pace),
}

struct Planner<'a> {
    plan: Plan,
    ranges: &'a Ranges,
    pilot: &'a Pilot,
}

impl Plan {
    pub fn of(program: &Program, ranges: &Ranges, pilot: &Pilot) -> Self {
        let is_edit = |statement: &&Statement| matches!(statement, Statement::SetEntry { .. });
        let edited = Statement::all(&program.statements)
            .filter(is_edit)
            .filter_map(Statement::target)
            .collect();
        let (lines, decks) = (lines(ranges, pilot, &edited), decks(program));
        let plan = Self {
            lines,
            packs: packs(program, &decks),
            decks,
            edited,
            live: FxHashMap::default(),
            loops: FxHashMap::default(),
        };
        let mut planner = Planner { plan, ranges, pilot };
        // Each sweep deals its decks anew, which takes far more than their steps.
        let cards =
            planner.plan.decks.iter().filter_map(|&slot| Some(pilot.slots[slot]?[1].max as u64));
        let dealing: u64 = cards.map(|cards| cards * (20 + cards / 2).min(100)).sum();
        let steps = pilot.steps + pilot.extra + (STEPS_OF_A_SWEEP + dealing) * pilot.trials;
        planner.block(&program.statements, &Slots::new(), (pilot.trials, steps));
        planner.plan
    }

    pub fn refills(&self) -> bool {
        self.loops.values().any(|form| matches!(form, Form::Refilled(_)))
    }
}

impl Planner<'_> {
    /// Gives the terms of `block`, less those in loops that stay loops. In the pilot, the loop or the
    /// program around it took so many turns and so much effort.
    fn block(&mut self, block: &[Statement], after: &Slots, around: (u64, u64)) -> u64 {
        let mut terms = 0;
        for (statement, live) in block.iter().zip(live_within(block, after).windows(2)) {
            terms += statement.expressions().flat_map(Expr::parts).count() as u64;
            match statement {
                Statement::If { then, otherwise, .. } => {
                    self.plan.live.insert(statement.id(), live[1].clone());
                    terms += self.block(then, &live[1], around)
                        + self.block(otherwise, &live[1], around);
                }
                Statement::While(repeat) => {
                    self.plan.live.insert(statement.id(), live[0].clone());
                    terms += self.repeat(repeat, &live[0], around);
                }
                _ => {}
            }
        }
        terms
    }

    fn repeat(&mut self, repeat: &Loop, live: &Slots, around: (u64, u64)) -> u64 {
        let Looped { turns, steps, effort } =
            self.pilot.loops.get(&repeat.test.id).copied().unwrap_or_default();
        let inner = Vec::from_iter(Statement::all(&repeat.body).filter_map(|statement| {
            if let Statement::While(inner) = statement { Some(inner) } else { None }
        }));
        let terms =
            self.block(&repeat.body, live, (turns, effort)) + repeat.test.parts().count() as u64;
        let is_unrolled =
            |inner: &&Loop| matches!(self.plan.loops[&inner.test.id], Form::Unrolled(_));
        let is_innermost = inner.iter().all(is_unrolled);
        let steps_of_turn = steps.checked_div(turns).filter(|_| is_innermost).unwrap_or(terms);

        let pace = Pace { steps: steps_of_turn, ..Pace::default() };
        let form = match self.most_turns(repeat) {
            _ if !repeat.is_counted || inner.iter().any(|inner| !inner.is_counted) => {
                let turn = effort.checked_div(turns).unwrap_or(terms).max(1);
                let outside = around.1.saturating_sub(effort) as f64 / around.0.max(1) as f64;
                Form::Refilled(Pace { detour: Some(outside / turn as f64), ..pace })
            }
            Some(most @ ..=MAX_UNROLLED_TURNS)
                if is_innermost && most as u64 * terms <= MAX_UNROLLED_STEPS =>
            {
                Form::Unrolled(most as usize)
            }
            _ => Form::Lockstep(pace),
        };
        self.plan.loops.insert(repeat.test.id, form);
        if let Form::Unrolled(most) = form { most as u64 * terms } else { 0 }
    }

    /// A `for` tests that its last number is at least its counter.
    fn most_turns(&self, repeat: &Loop) -> Option<i128> {
        let test =
            repeat.test.parts().find(|part| matches!(part.op, Op::Binary(Binary::AtLeast)))?;
        let [last, counter] = [0, 1].map(|side| self.ranges.exprs[test.args[side].id]);
        Some(Bounds { min: counter?.values.min, max: last?.values.max }.count())
    }
}

/// As many as keep the usual trial's variables in cache, and the largest trial's in memory.
fn lines(ranges: &Ranges, pilot: &Pilot, edited: &Slots) -> usize {
    let bytes = |values: Bounds, len: Bounds| width_for(values) * len.max as usize;
    let usual = |(slot, seen): (Slot, &Option<[Bounds; 2]>)| {
        let [values, len] = (*seen)?;
        Some(bytes(values, len).div_ceil(if values == TRUTH && edited.contains(&slot) {
            BITS
        } else {
            1
        }))
    };
    let usual: usize = pilot.slots.iter().enumerate().filter_map(usual).sum();
    let most = |known: &Known| bytes(known.values, known.len);
    let passing = PASSING_LISTS * ranges.exprs.iter().flatten().map(most).max().unwrap_or(0);
    let largest = passing + ranges.slots.iter().flatten().map(most).sum::<usize>();
    // An instruction on a whole list shares its cost among the rows, and has more to keep in cache.
    let most_lines = if 2 * pilot.list_steps > pilot.steps { MAX_LINES / 2 } else { MAX_LINES };
    let fast = (CACHED_BYTES / 64 / usual.max(1)).next_power_of_two().clamp(GROUP, most_lines);
    let fits = |lines: &usize| 64 * lines * largest <= MAX_TILE_BYTES;
    (1..=fast).rev().find(fits).unwrap_or(1)
}

fn decks(program: &Program) -> Slots {
    let (mut shuffled, mut others) = (Slots::new(), Slots::new());
    let name = |expr: &Expr| if let Op::Name(slot) = expr.op { Some(slot) } else { None };
    // Each read counts 1, and each that takes a card or the length takes 1 away.
    let mut whole_reads: FxHashMap<Slot, i64> = FxHashMap::default();
    for statement in Statement::all(&program.statements) {
        match statement {
            Statement::Set { slot, value: Expr { op: Op::Function(Function::Shuffle), .. } } => {
                shuffled.insert(*slot);
            }
            _ => others.extend(statement.target()),
        }
        for part in statement.expressions().flat_map(Expr::parts) {
            let (read, change) = match part.op {
                Op::Function(Function::Index | Function::Len) => (name(&part.args[0]), -1),
                _ => (name(part), 1),
            };
            read.inspect(|&slot| *whole_reads.entry(slot).or_default() += change);
        }
    }
    others.extend(whole_reads.iter().filter(|&(_, &reads)| reads > 0).map(|(&slot, _)| slot));
    &shuffled - &others
}

fn packs(program: &Program, decks: &Slots) -> FxHashMap<Slot, Vec<i64>> {
    let pack = |&deck: &Slot| {
        let shuffles = Statement::all(&program.statements).filter(|it| it.target() == Some(deck));
        let mut cards =
            shuffles.flat_map(Statement::expressions).map(|it| it.args[0].as_constant());
        let first = cards.next()??;
        cards.all(|other| other == Some(first)).then(|| (deck, first.into()))
    };
    decks.iter().filter_map(pack).collect()
}
