//! Throws dice that are written in notation, for a batch of trials at a time.

use fearless_simd::Simd;
use oddsworks_core::simd::{CpuPath, Stream, Vectorized, vectorized};
use oddsworks_language::dice::Bounds;
use oddsworks_language::ir::{Expr, Op};

use crate::ASIDE;
use crate::code::{Code, MAX_LINES, Operator, Pace, width_for, with_width};
use crate::compile::assembler::{Assembler, Column, Kind, Rows, TRUTH};
use crate::tile::{Draws, Tile, each, for_lines};

/// A die, and how many throws of it are added for its total. That must fit 64 bits.
pub type Thrown<'a> = (&'a Expr, usize);

pub trait Notation {
    fn start(&mut self, stream: Stream);

    /// Gives every die a new total in so many `lanes`, a multiple of 64 up to 4,096. Gives the number of
    /// random words that it drew.
    fn roll(&mut self, lanes: usize) -> u64;

    /// Gives 1 where `die` beats `other`, -1 where it loses and 0 where they tie.
    fn compare(&mut self, die: usize, other: usize) -> &[i8];

    /// Calls `add` with the totals of `die` in the first so many lanes, and how many have each.
    fn count_values(&mut self, die: usize, trials: usize, add: &mut dyn FnMut(i64, u64));
}

/// The ports are the totals of each die in lanes of 1, 2, 4 and 8 bytes, and then a spare row of bytes.
struct Thrower<S: Simd> {
    tile: Tile<S>,
    draws: Draws<S>,
}

/// A thrower for batches of so many `lines` at most.
pub fn notation(path: CpuPath, dice: &[Thrown], lines: usize) -> Box<dyn Notation> {
    let mut code = Assembler::default();
    let totals = Vec::from_iter(dice.iter().map(|&(die, throws)| total(&mut code, die, throws)));
    let widths = Vec::from_iter(totals.iter().map(|total| width_for(total.bounds)));
    let mut ports = Vec::new();
    for (&total, &own) in totals.iter().zip(&widths) {
        // Two dice are compared at the width of the wider.
        let needed = |width| if widths.contains(&width) { own.max(width) } else { own };
        ports.extend([1, 2, 4, 8].map(|width| code.cast(total, needed(width), Rows::ONE)));
    }
    ports.extend(code.storage(Kind::Home, TRUTH, 1).view);
    path.run(code.finish(ports, lines))
}

/// The totals of so many `throws` of a die, ascending, on a stream that belongs to no experiment.
pub fn sample_die(die: &Expr, throws: usize, trials: usize) -> Vec<i64> {
    let (mut thrower, mut totals) =
        (notation(CpuPath::best(), &[(die, throws)], MAX_LINES), Vec::new());
    thrower.start(Stream { key: ASIDE, block: 0 });
    while totals.len() < trials {
        let lanes = (trials - totals.len()).next_multiple_of(64).min(64 * MAX_LINES);
        thrower.roll(lanes);
        thrower
            .count_values(0, lanes, &mut |total, times| totals.extend((0..times).map(|_| total)));
    }
    totals.sort_unstable();
    totals
}

fn total(code: &mut Assembler, die: &Expr, throws: usize) -> Column {
    if throws == 1 {
        return throw(code, die);
    }
    let bounds = die.reach().times(throws);
    let sum = code.storage(Kind::Scratch, bounds.hull(Bounds::only(0)), 1);
    code.store(sum, Column::ZERO, Column::ONE, Rows::ONE);
    let none = code.view(Column::ZERO);
    code.enter(none, Pace { least_turns: throws, ..Pace::default() });
    let (before, next) = (code.load(sum), throw(code, die));
    if let Some(out) = sum.view {
        let after = code.map(Operator::Add, [before, next], code.width(out), Rows::ONE);
        code.store(sum, Column::new(after, sum.bounds), Column::ONE, Rows::ONE);
    }
    code.again(none, None, Default::default());
    sum
}

fn throw(code: &mut Assembler, part: &Expr) -> Column {
    match &part.op {
        Op::Roll(pool) => code.roll(pool, Column::ONE),
        Op::Binary(binary) => {
            let [left, right] = [0, 1].map(|side| throw(code, &part.args[side]));
            code.binary(*binary, left, right, Rows::ONE)
        }
        _ => Column::constant(part.as_number().expect("notation").into()),
    }
}

impl Vectorized for Code {
    type Output = Box<dyn Notation>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let tile = Tile::new(simd, self).expect("memory for a few dice");
        Box::new(Thrower { tile, draws: Draws::new(simd) })
    }
}

impl<S: Simd> Notation for Thrower<S> {
    fn start(&mut self, stream: Stream) {
        self.draws.start(stream);
    }

    fn roll(&mut self, lanes: usize) -> u64 {
        self.tile.memory.lines = lanes / 64;
        assert!(self.tile.sweep(&mut self.draws, lanes).is_ok(), "notation has no checks");
        std::mem::take(&mut self.draws.random.drawn)
    }

    fn compare(&mut self, die: usize, other: usize) -> &[i8] {
        let Tile { code: Code { ports, .. }, memory, .. } = &mut self.tile;
        let spare = ports[ports.len() - 1];
        let width = ports[4 * die].width.max(ports[4 * other].width);
        let [ours, theirs] = [die, other].map(|die| ports[4 * die + width.ilog2() as usize]);
        with_width!(width, T => vectorized!(memory.simd, {
            let memory = memory.shared();
            let (ours, theirs) = (memory.row(ours, 0), memory.row(theirs, 0));
            let signs = memory.row(spare, 0);
            for_lines!(line in memory {
                let (ours, theirs) = (ours.get::<T>(line), theirs.get::<T>(line));
                signs.set::<i8>(line, each!(lane => {
                    i8::from(ours[lane] > theirs[lane]).wrapping_sub((ours[lane] < theirs[lane]).into())
                }));
            });
        }));
        memory.lanes(spare, 0)
    }

    fn count_values(&mut self, die: usize, trials: usize, add: &mut dyn FnMut(i64, u64)) {
        let Tile { code, memory, .. } = &mut self.tile;
        let mask = *code.ports.last().expect("a mask");
        let (counted, others) = memory.lanes::<i8>(mask, 0).split_at_mut(trials);
        counted.fill(1);
        others.fill(0);
        memory.count_values(mask, code.ports[4 * die], add);
    }
}
