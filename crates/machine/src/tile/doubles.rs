//! The kernels of arithmetic on doubles.

use fearless_simd::Simd;
use oddsworks_core::double::{decode, encode};
use oddsworks_language::ir::Double;

use super::Work;
use super::memory::{Line, Memory, each, for_lines};

#[inline(always)]
fn is_same(line: &Line<i64>) -> bool {
    line[0] == line[1]
        && line.iter().fold(0, |differences, lane| differences | (lane ^ line[0])) == 0
}

#[inline(always)]
pub fn map_doubles<S: Simd>(memory: &mut Memory<S>, work: Work, double: Double) {
    let memory = memory.shared();
    for row in 0..work.rows {
        let out = memory.row(work.out(), row);
        let (a, b) = (memory.row(work.arg(0), row), memory.row(work.arg(1), row));
        for_lines!(line in memory {
            if !matches!(double, Double::Power | Double::Exp | Double::Log) {
                for part in 0..8 {
                    let (a, b) = (a.eighth(line, part), b.eighth(line, part));
                    out.set_eighth(line, part, each!(lane in 8 => double.unchecked(a[lane], b[lane])));
                }
                continue;
            }
            let (a, b) = (a.get::<i64>(line), b.get::<i64>(line));
            // A constant, or what follows from the counter of a loop, is the same in every lane.
            out.set::<i64>(line, match is_same(&a) {
                true if is_same(&b) => [double.unchecked(a[0], b[0]); 64],
                true if double == Double::Power => each!(lane => double.unchecked(a[0], b[lane])),
                _ => each!(lane => double.unchecked(a[lane], b[lane])),
            });
        });
    }
}

/// A sum that is once past the finite doubles stays so.
#[inline(always)]
pub fn sum_doubles<S: Simd>(memory: &mut Memory<S>, work: Work) {
    let memory = memory.shared();
    for_lines!(line in memory {
        let mut sums: Line<f64> = [0.0; 64];
        for row in 0..work.rows {
            let terms = memory.row(work.arg(0), row).get::<i64>(line);
            sums = each!(lane => sums[lane] + decode(terms[lane]));
        }
        memory.row(work.out(), 0).set::<i64>(line, each!(lane => encode(sums[lane])));
    });
}
