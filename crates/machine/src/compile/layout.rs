//! Turns what was assembled into code: drops what nothing needs, fuses pairs, and gives out registers.

use rustc_hash::FxHashMap;

use super::assembler::{Assembler, Instruction, Kind, Value, View};
use crate::code::{Code, Fused, GROUP, MAX_LINES, Op, Operator, Register};

struct Layout {
    instructions: Vec<Instruction>,
    values: Vec<Value>,
    ports: Vec<View>,
}

impl Assembler {
    /// The code for a tile of so many `lines`.
    pub fn finish(self, ports: Vec<View>, lines: usize) -> Code {
        let Self { instructions, values, mut tables, .. } = self;
        let mut layout = Layout { instructions, values, ports };
        layout.drop_unneeded();
        layout.fuse();
        layout.drop_unneeded();
        layout.drop_copies();
        layout.drop_unneeded();
        layout.write_in_place();
        layout.exchange();

        let (starts, mut size) = layout.allocate(lines);
        let Layout { instructions, values, ports } = layout;
        let register = |View { value, row, is_list }| {
            let Value { width, ref kind, .. } = values[value];
            let is_constant = matches!(kind, Kind::Constant(_));
            let row_size = values[value].row_size(lines);
            Register {
                start: starts[value].expect("a value that is used") + row * row_size,
                width,
                line_mask: if is_constant { GROUP - 1 } else { MAX_LINES - 1 },
                row_step: if is_list { row_size } else { 0 },
            }
        };
        let instructions =
            Vec::from_iter(instructions.iter().map(|it| it.with_registers(register)));
        for (position, instruction) in instructions.iter().enumerate() {
            match instruction.op {
                Op::Enter(index) => tables.loops[index].start = position,
                Op::Again(index) => tables.loops[index].end = position,
                Op::Resume(index) => tables.resumes[index] = position,
                _ => {}
            }
            // The shorter of two lists is read past its end.
            let rows = if let Op::Gather(rows) = instruction.op { rows } else { 0 };
            let ends = instruction.reads().map(|it| it.at(instruction.rows.count.max(rows), 0));
            size = ends.fold(size, usize::max);
        }
        let (mut constants, mut homes) = (Vec::new(), Vec::new());
        for value in (0..values.len()).filter(|&value| starts[value].is_some()) {
            let whole = register(View { value, row: 0, is_list: true });
            match &values[value].kind {
                Kind::Constant(entries) => constants.push((whole, entries.clone())),
                Kind::Home => homes.push((whole, values[value].rows)),
                _ => {}
            }
        }
        let ports = ports.into_iter().map(register).collect();
        Code { instructions, tables, lines, size, constants, homes, ports }
    }
}

/// Whether it does nothing but write its result. A draw stays, so that the stream does not change.
fn is_pure(op: Op) -> bool {
    use Op::*;
    let is_on_lists = matches!(op, Reduce(_) | Count(_) | Longest | Gather(_) | Scatter(..) | Sort);
    is_on_lists || matches!(op, Copy | Select | Map(..) | Double(_) | SumDoubles | LookUp(_))
}

impl Value {
    /// An odd number of lines keeps the rows of a list apart in the cache.
    fn row_size(&self, lines: usize) -> usize {
        self.width * if let Kind::Constant(_) = self.kind { lines.min(GROUP) } else { lines | 1 }
    }
}

impl Layout {
    fn drop_unneeded(&mut self) {
        // Only results are sure to be written before they are read.
        let mut is_needed = vec![false; self.values.len()];
        let mut is_kept = vec![false; self.instructions.len()];
        self.ports.iter().for_each(|port| is_needed[port.value] = true);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (instruction, is_kept) in self.instructions.iter().zip(&mut is_kept).rev() {
                let is_wanted = instruction.out.is_some_and(|out| is_needed[out.value]);
                if !*is_kept && (is_wanted || !is_pure(instruction.op)) {
                    instruction
                        .reads()
                        .chain(instruction.out)
                        .for_each(|it| is_needed[it.value] = true);
                    (*is_kept, has_changed) = (true, true);
                }
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.instructions.retain(|_| is_kept.next() == Some(true));
    }

    /// What `instruction` loads, if it is a load.
    fn original(&self, instruction: &Instruction) -> Option<View> {
        let (Op::Copy, Some(out), &[from]) =
            (instruction.op, instruction.out, &instruction.args[..])
        else {
            return None;
        };
        let [copy, original] = [out, from].map(|view| &self.values[view.value]);
        let is_load =
            matches!((&copy.kind, &original.kind), (Kind::Result(_), Kind::Home | Kind::Scratch));
        (is_load && copy.width == original.width).then_some(from)
    }

    /// How often each value is read.
    fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.values.len()];
        let reads = self.instructions.iter().flat_map(Instruction::reads);
        reads.chain(self.ports.iter().copied()).for_each(|view| uses[view.value] += 1);
        uses
    }

    /// Where a result is only copied at once, its instruction writes it to that place.
    fn write_in_place(&mut self) {
        let uses = self.uses();
        self.instructions.dedup_by(|copy, source| {
            let (Op::Copy, Some(out), Some(result)) = (copy.op, copy.out, source.out) else {
                return false;
            };
            let is_by_rows = matches!(
                source.op,
                Op::Map(..) | Op::Double(_) | Op::Select | Op::LookUp(_) | Op::Roll(_)
            );
            let can_move = is_by_rows
                && (copy.args[0], copy.rows, uses[result.value]) == (result, source.rows, 1)
                && matches!(self.values[result.value].kind, Kind::Result(_))
                && self.values[result.value].width == self.values[out.value].width
                && (source.rows.count == 1 || source.reads().all(|read| read.value != out.value));
            source.out = if can_move { copy.out } else { source.out };
            can_move
        });
    }

    /// Moves a change to an entry up into the reading of it, where nothing looks at the list in between.
    fn exchange(&mut self) {
        // For each value, the position of the last instruction that named it, and that wrote it.
        let (mut named, mut written) = (vec![0; self.values.len()], vec![0; self.values.len()]);
        let (mut last_jump, mut is_kept) = (0, vec![true; self.instructions.len()]);
        for (position, is_kept) in is_kept.iter_mut().enumerate() {
            let (earlier, [own, ..]) = self.instructions.split_at_mut(position) else { break };
            if let (Op::Scatter(capacity, operator @ (Operator::Add | Operator::BitOr)), Some(list)) =
                (own.op, own.out)
                && let Some(gather) =
                    earlier.get_mut(named[list.value]).filter(|_| named[list.value] > last_jump)
                && (gather.op, &gather.args[..]) == (Op::Gather(capacity), &[own.args[0], list])
                && (gather.rows.count, own.rows.count) == (1, 1)
                && own.args.iter().all(|arg| written[arg.value] < named[list.value])
            {
                (gather.op, gather.args) =
                    (Op::Exchange(capacity, operator), vec![own.args[0], own.args[1], list]);
                *is_kept = false;
            }
            last_jump = if let Op::Enter(_) | Op::Again(_) = own.op { position } else { last_jump };
            own.reads().chain(own.out).for_each(|view| named[view.value] = position);
            own.out.inspect(|out| written[out.value] = position);
        }
        let mut is_kept = is_kept.into_iter();
        self.instructions.retain(|_| is_kept.next() == Some(true));
    }

    /// Moves an operator into the one select that reads it.
    fn fuse(&mut self) {
        let uses = self.uses();
        let (mut written, mut last_jump) = (vec![0; self.values.len()], 0);
        let mut originals = Vec::from_iter(0..self.values.len());
        for position in 0..self.instructions.len() {
            let select = &self.instructions[position];
            let fused = |(place, fused): (usize, Fused)| {
                let operand = select.args[place];
                let source = &self.instructions[written[operand.value]];
                let Op::Map(operator, Fused::No) = source.op else { return None };
                let mut others = select.args.clone();
                others.remove(place);
                let [width, other_width] =
                    [source.args[0], others[1]].map(|it| self.values[it.value].width);
                let has_kernel = match fused {
                    Fused::Test => {
                        operator.is_comparison() && (width == other_width || other_width == 1)
                    }
                    _ => {
                        operator.is_comparison()
                            || matches!(operator, Operator::Add | Operator::Subtract)
                    }
                };
                let is_unchanged =
                    |arg: &View| written[originals[arg.value]] < written[operand.value];
                let can_move = uses[operand.value] == 1
                    && matches!(self.values[operand.value].kind, Kind::Result(_))
                    && (source.out, source.rows) == (Some(operand), select.rows)
                    && written[operand.value] >= last_jump
                    && source.args.iter().all(is_unchanged);
                (has_kernel && can_move)
                    .then(|| (Op::Map(operator, fused), [&source.args[..], &others].concat()))
            };
            let mut places =
                [(1, Fused::Then), (2, Fused::Otherwise), (0, Fused::Test)].into_iter();
            let found = (select.op == Op::Select).then(|| places.find_map(fused)).flatten();
            if let Op::Enter(_) | Op::Again(_) = select.op {
                last_jump = position;
            }
            if let Some(out) = select.out {
                written[out.value] = position;
                originals[out.value] = self.original(select).unwrap_or(out).value;
            }
            if let Some(found) = found {
                (self.instructions[position].op, self.instructions[position].args) = found;
            }
        }
    }

    /// The first and the last position at which each value must be kept.
    fn lifetimes(&self) -> Vec<Option<[usize; 2]>> {
        let mut lifetimes = vec![None; self.values.len()];
        let mut touch = |view: View, position: usize| {
            lifetimes[view.value].get_or_insert([position; 2])[1] = position;
        };
        let (mut starts, mut loops) = (Vec::new(), Vec::new());
        for (position, instruction) in self.instructions.iter().enumerate() {
            instruction.reads().chain(instruction.out).for_each(|view| touch(view, position));
            match instruction.op {
                Op::Enter(_) => starts.push(position),
                Op::Again(_) => loops.push([starts.pop().expect("an open loop"), position]),
                _ => {}
            }
        }
        self.ports.iter().for_each(|&port| touch(port, self.instructions.len()));
        // What enters or leaves a loop lasts through all of it.
        for [first, last] in lifetimes.iter_mut().flatten() {
            let reached = loops.partition_point(|&[_, end]| end < *first);
            for &[start, end] in &loops[reached..] {
                if (start..=end).contains(first) != (start..=end).contains(last) {
                    (*first, *last) = (start.min(*first), end.max(*last));
                }
            }
        }
        lifetimes
    }

    /// Reads the original in place of a copy, where nothing writes it while the copy is needed.
    fn drop_copies(&mut self) {
        let (lifetimes, mut originals) = (self.lifetimes(), vec![None; self.values.len()]);
        let mut next_write = vec![usize::MAX; self.values.len()];
        for (position, instruction) in self.instructions.iter().enumerate().rev() {
            let Some(View { value: copy, .. }) = instruction.out else { continue };
            next_write[copy] = position;
            let (Some(original), Some([_, last])) = (self.original(instruction), lifetimes[copy])
            else {
                continue;
            };
            // An instruction reads each row before it writes it, but reads a number for every row.
            let reads_first = |writer: &Instruction| {
                writer.rows.count == 1 || writer.reads().all(|it| it.value != copy || it.is_list)
            };
            let write = next_write[original.value];
            if write > last || (write == last && reads_first(&self.instructions[last])) {
                originals[copy] = Some(original);
            }
        }
        let original = |view: View| match originals[view.value] {
            Some(View { value, row, .. }) => View { value, row: row + view.row, ..view },
            None => view,
        };
        for instruction in &mut self.instructions {
            *instruction =
                Instruction { out: instruction.out, ..instruction.with_registers(original) };
        }
        self.ports.iter_mut().for_each(|port| *port = original(*port));
    }

    /// Where each value starts, and where the last ends. The latest register to be freed is still in cache.
    fn allocate(&self, lines: usize) -> (Vec<Option<usize>>, usize) {
        let mut events = Vec::new();
        for (value, lifetime) in self.lifetimes().into_iter().enumerate() {
            let Some([first, last]) = lifetime else { continue };
            if let Kind::Home | Kind::Constant(_) = self.values[value].kind {
                events.push((0, value, true));
                continue;
            }
            // An operator on numbers may write over an operand that it is the last to read.
            let is_in_place = |it: &Instruction| {
                it.rows.count == 1 && matches!(it.op, Op::Map(..) | Op::Double(_) | Op::Select)
            };
            let is_early = first < last && self.instructions.get(last).is_some_and(is_in_place);
            events.extend([
                (3 * first + 2, value, true),
                (3 * last + if is_early { 1 } else { 3 }, value, false),
            ]);
        }
        events.sort_unstable();
        let (mut starts, mut size) = (vec![None; self.values.len()], 0);
        let mut free: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (_, value, is_start) in events {
            let Value { rows, ref kind, .. } = self.values[value];
            let rows = if let Kind::Home | Kind::Constant(_) = kind {
                rows
            } else {
                rows.next_power_of_two()
            };
            let row_size = self.values[value].row_size(lines);
            let free = free.entry((row_size, rows)).or_default();
            if is_start {
                starts[value] = free.pop().or_else(|| {
                    size += row_size * rows;
                    Some(size - row_size * rows)
                });
            } else {
                free.extend(starts[value]);
            }
        }
        (starts, size)
    }
}
