//! A checked syntax tree to the IR, with the checks of kinds on the way.
//!
//! All the sugar goes here, so that no back end knows it. Calls are written out, jumps become flags,
//! labels and exact fractions become whole numbers, other reals doubles, and tables flat lists.
//!
//! A name takes the widest kind that is assigned to it anywhere, which a single pass cannot know. So
//! a pass notes what it learns, and the program is lowered again until nothing more is learnt.

mod builtins;
mod calls;
mod comprehensions;
mod declarations;
mod dice;
mod doubles;
mod expressions;
mod fractions;
mod jumps;
mod laws;
mod lists;
mod operators;
mod sequence;
mod slips;
mod statements;
mod term;
mod value;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use oddsworks_core::error::{Error, Result};
use oddsworks_core::limits::Limit;

use crate::check::Scopes;
use crate::debug::Debug;
use crate::ir::{self, Measure, Program, Site, Slot, Statement};
use crate::lex::{self, Dialect};
use crate::text::Sources;
use crate::{Given, Options, limits, syntax};
use calls::Frame;
pub use dice::die;
pub(crate) use fractions::Unit;
pub(crate) use value::{Sort, Value};
use variables::{Flow, Key, Kind};

const PASSES: Limit = Limit::new("the number of times that the kinds of names widen", 0..=200);

/// What the passes so far have learnt.
#[derive(Default)]
struct Facts<'a> {
    kinds: BTreeMap<Key<'a>, Kind>,
    /// What the variables may hold when a loop starts another turn, by its call and byte.
    turns: BTreeMap<(usize, usize), Flow<'a>>,
    /// The number of each call, by its caller, its byte and its turn. The program itself is call 0.
    calls: BTreeMap<[usize; 3], usize>,
    /// The lengths of measured lists that only a trial could tell, by their byte.
    lengths: BTreeMap<usize, usize>,
    has_rounding: bool,
    has_wider_kinds: bool,
    has_wider_turns: bool,
}

/// What `/` does between whole numbers.
#[derive(Clone, Copy, PartialEq)]
enum Division {
    Rounds,
    /// It is written inside `chance`.
    Exact,
    /// It is in a parameter, or in a function that is called for a chance. It still rounds in an
    /// index, a test or a count.
    ExactInValue,
}

/// The values that parameters are given, each with the byte of its text.
type Settings<'a> = BTreeMap<&'a str, (&'a Given, usize)>;

/// One pass.
struct Lowerer<'a, 'b> {
    scopes: &'a Scopes<'a>,
    settings: &'a Settings<'a>,
    facts: &'b mut Facts<'a>,
    is_die: bool,
    is_traced: bool,

    /// The statements of the block that is being lowered.
    block: Vec<Statement>,
    slots: usize,
    /// The slots that one statement alone sets.
    temporaries: BTreeSet<Slot>,
    measures: Vec<Measure>,
    /// The measures that give the length of a list, in place of its entries.
    probes: Vec<usize>,
    param_texts: Vec<(String, String)>,
    debug: Debug,
    warnings: Vec<Error>,
    /// The first slip. It may go when a kind widens, so the pass goes on.
    slip: Option<Error>,

    params: BTreeMap<&'a str, Value>,
    /// What reading each variable gives.
    variables: BTreeMap<Key<'a>, Value>,
    variable_slots: BTreeMap<Key<'a>, Slot>,
    flow: Flow<'a>,
    frame: Frame<'a>,
    /// The innermost call, or turn of a comprehension.
    call: usize,
    division: Division,
    terms: usize,
    depth: usize,
}

pub fn program<'a>(
    block: &'a [syntax::Statement<'a>],
    scopes: &'a Scopes<'a>,
    settings: &'a Settings<'a>,
    sources: &Sources,
    options: Options,
) -> Result<Program> {
    let tokens = lex::tokens(sources.program(), 0, Dialect::Program)?;
    let mut facts = Facts::default();
    for pass in 0.. {
        PASSES.check(pass).map_err(|error| error.at(sources.place(0)))?;
        let mut lowerer = Lowerer::new(scopes, settings, sources, &mut facts);
        lowerer.is_traced = options.is_traced;
        // Labels are numbered in the order of the text, whichever are reached first.
        for token in &tokens {
            if let lex::Kind::Label(label) = token.kind {
                lowerer.label(label, 0);
            }
        }
        let lowered = lowerer.statements(block);
        let (slip, probes) = (lowerer.slip.take(), std::mem::take(&mut lowerer.probes));
        let program = lowerer.finish();
        if std::mem::take(&mut facts.has_wider_kinds) {
            facts.turns.clear();
        } else if !std::mem::take(&mut facts.has_wider_turns) {
            lowered.and(slip.map_or(Ok(()), Err))?;
            if probes.is_empty() {
                return Ok(program);
            }
            let trial = (options.probe)(&program)?;
            let length = |index: usize| (program.measures[index].at, trial[index] as usize);
            facts.lengths.extend(probes.into_iter().map(length));
        }
    }
    unreachable!("the passes are limited")
}

impl<'a, 'b> Lowerer<'a, 'b> {
    fn new(
        scopes: &'a Scopes<'a>,
        settings: &'a Settings<'a>,
        sources: &Sources,
        facts: &'b mut Facts<'a>,
    ) -> Self {
        Self {
            scopes,
            settings,
            facts,
            is_die: false,
            is_traced: false,
            block: Vec::new(),
            slots: 0,
            temporaries: BTreeSet::new(),
            measures: Vec::new(),
            probes: Vec::new(),
            param_texts: Vec::new(),
            debug: Debug { sources: sources.clone(), ..Debug::default() },
            warnings: scopes.warnings.clone(),
            slip: None,
            params: BTreeMap::new(),
            variables: BTreeMap::new(),
            variable_slots: BTreeMap::new(),
            flow: Flow::start(),
            frame: Frame::default(),
            call: 0,
            division: Division::Rounds,
            terms: 0,
            depth: 0,
        }
    }

    fn finish(self) -> Program {
        let Self { block: mut statements, mut debug, measures, warnings, .. } = self;
        let (packed, slots) = ir::pack(&mut statements, self.slots);
        let exprs = ir::number(&mut statements);
        debug.notes = debug.notes.into_iter().map(|(slot, note)| (packed[slot], note)).collect();
        debug.callers = vec![0; self.facts.calls.len() + 1];
        self.facts.calls.iter().for_each(|(&[caller, ..], &call)| debug.callers[call] = caller);
        debug.packed = packed;
        let params = self.param_texts;
        Program {
            statements,
            slots,
            all_slots: self.slots,
            exprs,
            measures,
            has_rounding: self.facts.has_rounding,
            params,
            warnings,
            debug,
        }
    }

    fn site(&self, byte: usize) -> Site {
        Site { byte, call: self.call }
    }

    /// The number of the call that is made here at `byte`, which is the same in every pass.
    fn call_at(&mut self, byte: usize, turn: usize) -> usize {
        let next = self.facts.calls.len() + 1;
        *self.facts.calls.entry([self.call, byte, turn]).or_insert(next)
    }

    fn error(&self, at: usize, message: impl Display, help: impl Display) -> Error {
        self.debug.sources.error(at, message).help(help)
    }

    fn quote(&self, span: syntax::Span) -> String {
        self.debug.sources.quote(span)
    }

    fn within(&self, limit: &Limit, number: usize, at: usize) -> Result<usize> {
        limit.check(number).map_err(|error| error.at(self.debug.place(at)))
    }

    /// Counts so many `terms` towards the limit, which keeps the time and the memory of a pass small.
    fn count(&mut self, terms: usize, at: usize) -> Result<()> {
        self.terms += terms;
        let help =
            "a call or a comprehension is written out each time: use a loop in place of some";
        self.within(&limits::TERMS, self.terms, at).map(drop).map_err(|error| error.help(help))
    }

    /// Calls `lower` one frame deeper.
    fn deeper<T>(&mut self, at: usize, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth = self.within(&limits::DEPTH, self.depth + 1, at)?;
        let inner = lower(self);
        self.depth -= 1;
        inner
    }

    fn dividing<T>(&mut self, division: Division, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outside = std::mem::replace(&mut self.division, division);
        let inner = lower(self);
        self.division = outside;
        inner
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }
}
