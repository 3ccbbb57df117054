//! Finds the kernel for each instruction that does nothing but write its result.

use fearless_simd::Simd;
use oddsworks_core::simd::vectorized;
use oddsworks_language::ir::Double;

use super::arithmetic::{copy, look_up_bytes, look_up_numbers, map, select};
use super::doubles::{map_doubles, sum_doubles};
use super::folds::{count, reduce};
use super::lists::{gather, longest, scatter, sort};
use super::memory::Memory;
use super::{Instruction, Work};
use crate::code::{Fused, LookUp, Op, Operator, Tables, with_width};

pub type Kernel<S> = fn(&mut Memory<S>, Work);

/// A kernel that calls `function`, with these constants after its usual arguments.
macro_rules! kernel {
    ($function:ident$(::<$($generic:tt),+>)?($($constant:expr),*)) => {
        (|memory, work| vectorized!(memory.simd, $function::<S, $($($generic),+)?>(memory, work, $($constant),*))) as Kernel<S>
    };
}

/// Evaluates `body` with `value` as a constant, which is one of these `variants`.
macro_rules! with_constant {
    ($value:expr, $name:ident: $kind:ident [$($variant:ident),*] => $body:expr) => {
        match $value {
            $($kind::$variant => {
                const $name: $kind = $kind::$variant;
                $body
            })*
            #[allow(unreachable_patterns)]
            _ => unreachable!("no such instruction is made"),
        }
    };
}

pub fn of<S: Simd>(instruction: &Instruction, tables: &Tables) -> Option<Kernel<S>> {
    let (out, first) =
        (instruction.out?.width, instruction.args.first().map_or(0, |arg| arg.width));
    Some(match instruction.op {
        Op::Copy => with_width!(first, T => with_width!(out, O => kernel!(copy::<T, O>()))),
        Op::Select => with_width!(out, T => kernel!(select::<T>())),
        Op::Map(operator, fused) => of_map(operator, fused, first, out),
        Op::Double(double) => with_constant!(double, DOUBLE: Double[
            Add, Subtract, Multiply, Divide, Remainder, Power, Square, Sqrt, Exp, Log, FromWhole, Floor, Ceil, Round
        ] => kernel!(map_doubles(DOUBLE))),
        Op::SumDoubles => kernel!(sum_doubles()),
        Op::Reduce(operator) => with_constant!(operator, OPERATOR: Operator[Add, Min, Max] => {
            with_width!(out, T => kernel!(reduce::<T>(OPERATOR)))
        }),
        Op::Count(operator) => {
            with_constant!(operator, OPERATOR: Operator[Equal, Above, AtLeast] => {
                            with_width!(out, T => match instruction.args[2].is_constant() {
                            true => kernel!(count::<T>(OPERATOR, false)),
                            false => kernel!(count::<T>(OPERATOR, true)),
                        })
            })
        }
        Op::Longest => with_width!(instruction.args[1].width, T => kernel!(longest::<T>())),
        Op::LookUp(table) => with_width!(out, T => match *tables.look_ups[table] {
            LookUp::Bytes(_, ..=16) => kernel!(look_up_bytes::<T, 1>()),
            LookUp::Bytes(_, ..=32) => kernel!(look_up_bytes::<T, 2>()),
            LookUp::Bytes(_, ..=64) => kernel!(look_up_bytes::<T, 4>()),
            LookUp::Bytes(_, ..=128) => kernel!(look_up_bytes::<T, 8>()),
            LookUp::Bytes(..) => kernel!(look_up_bytes::<T, 16>()),
            LookUp::Numbers(_) => kernel!(look_up_numbers::<T>()),
        }),
        Op::Gather(_) => {
            with_width!(first, I => with_width!(out, T => kernel!(gather::<I, T>())); 1: i8, _: i16)
        }
        Op::Scatter(_, Operator::BitOr) => {
            with_width!(first, I => kernel!(scatter::<I, i8>(Operator::BitOr, false)); 1: i8, _: i16)
        }
        Op::Scatter(_, operator) => with_constant!(operator, OPERATOR: Operator[Replace, Add] => {
            with_width!(first, I => with_width!(out, T => kernel!(scatter::<I, T>(OPERATOR, false))); 1: i8, _: i16)
        }),
        Op::Exchange(_, Operator::BitOr) => {
            with_width!(first, I => kernel!(scatter::<I, i8>(Operator::BitOr, true)); 1: i8, _: i16)
        }
        Op::Exchange(..) => {
            with_width!(first, I => with_width!(out, T => kernel!(scatter::<I, T>(Operator::Add, true))); 1: i8, _: i16)
        }
        Op::Sort => with_width!(out, T => kernel!(sort::<T>())),
        _ => return None,
    })
}

fn of_map<S: Simd>(operator: Operator, fused: Fused, width: usize, out: usize) -> Kernel<S> {
    match (operator, fused) {
        (Operator::CheckedMultiply, _) => {
            kernel!(map::<i64, i64>(Operator::CheckedMultiply, Fused::No))
        }
        (Operator::CheckedPower, _) => kernel!(map::<i64, i64>(Operator::CheckedPower, Fused::No)),
        (Operator::MultiplyHigh, _) => kernel!(map::<i16, i16>(Operator::MultiplyHigh, Fused::No)),
        (Operator::FirstByte, _) => {
            with_width!(width, T => kernel!(map::<T, i8>(Operator::FirstByte, Fused::No)))
        }
        _ if operator.is_comparison() => {
            with_constant!(operator, OPERATOR: Operator[Above, AtLeast, Equal, Unequal] => with_width!(width, T => match out {
                1 => with_constant!(fused, FUSED: Fused[No, Test, Then, Otherwise] => kernel!(map::<T, i8>(OPERATOR, FUSED))),
                _ => kernel!(map::<T, T>(OPERATOR, Fused::Test)),
            }))
        }
        (_, Fused::No) => {
            with_constant!(operator, OPERATOR: Operator[Add, Subtract, Multiply, Divide, Min, Max, BitAnd] => {
                with_width!(width, T => kernel!(map::<T, T>(OPERATOR, Fused::No)))
            })
        }
        _ => with_constant!(operator, OPERATOR: Operator[Add, Subtract] => {
            with_constant!(fused, FUSED: Fused[Then, Otherwise] => with_width!(width, T => kernel!(map::<T, T>(OPERATOR, FUSED))))
        }),
    }
}
