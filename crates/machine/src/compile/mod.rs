//! Compiles a program to bytecode, by playing it once on columns that stand for every lane.
//!
//! The code is one sweep through the program. It takes the trials that start and those that wait in
//! loops, and plays each to its end or until it waits again.
//!
//! A trial draws the same bits whatever has been guessed. So a guess may choose the width of lanes and
//! the way to a number, but never which draws are made, or how.

mod arithmetic;
pub mod assembler;
mod checks;
mod doubles;
mod draws;
mod entries;
mod expressions;
mod functions;
mod layout;
mod lists;
mod pools;
mod statements;
mod truths;
mod variables;

use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Program, Slot};
use oddsworks_language::ranges::Ranges;

use crate::code::Code;
use crate::guesses::Guesses;
use crate::plan::Plan;
use crate::threshold::Thresholds;
pub use arithmetic::any_value;
pub use assembler::TRUTH;
use assembler::{Assembler, Column, Kind, Rows};
pub use truths::BITS;
use truths::Tested;
use variables::{Home, Variable};

/// The ports of a program are the masks of the trials that start, wait and end, and then its measures.
pub const STARTING: usize = 0;
pub const WAITING: usize = 1;
pub const ENDED: usize = 2;
pub const MEASURES: usize = 3;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub program: &'a Program,
    pub ranges: &'a Ranges,
    pub plan: &'a Plan,
    pub guesses: &'a Guesses,
    /// Whether the code keeps what it takes to describe a fault.
    pub explains: bool,
}

struct Compiler<'a> {
    source: Source<'a>,
    thresholds: &'a mut Thresholds,
    code: Assembler,
    /// The lanes whose trials have come this way.
    mask: Column,
    /// By slot, and then by measure.
    variables: Vec<Variable>,
    homes: Vec<Option<Home>>,
    /// The slots that a fault here would name.
    mentioned: Vec<Slot>,
    /// For each loop in which trials may wait, the mask of those that do.
    waiting: Vec<Column>,
    /// How long each trial has been played, in large units.
    age: Column,
    /// The last number that was given to an order of entries.
    orders: usize,
    /// The last entry of a packed list that was read.
    tested: Option<Tested>,
}

pub fn compile(source: Source, thresholds: &mut Thresholds) -> Code {
    let Source { program, plan, .. } = source;
    let mut code = Assembler::default();
    let [starting, waiting, ended] = [(); 3].map(|()| code.storage(Kind::Home, TRUTH, 1));
    let age = code.storage(Kind::Home, Bounds { min: 0, max: i8::MAX.into() }, 1);
    code.store(age, Column::ZERO, starting, Rows::ONE);
    let slots = program.all_slots + program.measures.len();
    let mut compiler = Compiler {
        source,
        thresholds,
        mask: code.load(starting),
        code,
        variables: vec![Variable::Unset; slots],
        homes: vec![None; slots],
        mentioned: Vec::new(),
        waiting: Vec::new(),
        age,
        orders: 0,
        tested: None,
    };
    compiler.block(&program.statements);

    let measures =
        Vec::from_iter((program.all_slots..slots).map(|slot| compiler.read(slot).entries));
    let Compiler { mut code, mask, waiting: loops, .. } = compiler;
    code.store(ended, mask, Column::ONE, Rows::ONE);
    if let Some(any) = loops.into_iter().reduce(|any, ready| code.max(any, ready)) {
        code.store(waiting, any, Column::ONE, Rows::ONE);
    }
    let ports = [starting, waiting, ended].into_iter().chain(measures.iter().copied());
    let ports = ports.map(|port| code.view(port)).collect();
    code.finish(ports, plan.lines)
}
