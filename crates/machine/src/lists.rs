//! A list for each trial of a batch: a column for each position, and one for the lengths.
//!
//! Lanes cannot take different paths, so entries move by fixed networks: Batcher's merge exchange
//! sorts them, and a barrel shifter joins and filters them.

use super::column::Column;
use super::vector::Vector;
use oddsworks_language::ir::Binary;

/// Past this many candidates, looking each lane up is faster than selecting among them all.
const MAX_SELECTS: i64 = 64;

/// What a lane holds past its length has no meaning.
#[derive(Clone)]
pub struct List {
    pub entries: Vec<Column>,
    /// It is from 0 to the number of `entries`.
    pub len: Column,
}

fn uniform(number: usize) -> Column {
    Column::uniform(number as i64)
}

impl List {
    pub fn full(entries: Vec<Column>) -> Self {
        Self { len: uniform(entries.len()), entries }
    }
}

impl Vector {
    /// Drops the entries that no lane has.
    pub fn list(&self, mut entries: Vec<Column>, len: &Column) -> List {
        let len = self.tightened(len);
        entries.truncate(len.max as usize);
        List { entries, len }
    }

    /// The lanes in which `list` has an entry at `position`, from 0.
    pub fn has(&self, list: &List, position: usize) -> Column {
        self.above(&list.len, &uniform(position))
    }

    /// The entries, with `filler` past each lane's length.
    pub fn padded(&self, list: &List, filler: i64) -> Vec<Column> {
        let pad = |(position, entry)| {
            self.select(&self.has(list, position), entry, &Column::uniform(filler))
        };
        list.entries.iter().enumerate().map(pad).collect()
    }

    /// Where an `index` is outside the entries, its lane gets any number.
    pub fn entry(&self, entries: &[Column], index: &Column) -> Column {
        let (first, last) = (index.min.max(1), index.max.min(entries.len() as i64));
        if first > last {
            return Column::ZERO;
        } else if last - first > MAX_SELECTS {
            self.charge(MAX_SELECTS as u64);
            let look_up = |lane| entries[index.get(lane).clamp(first, last) as usize - 1].get(lane);
            return self.collect(&Vec::from_iter((0..self.len).map(look_up)));
        }
        (first..last).fold(entries[last as usize - 1].clone(), |found, candidate| {
            let is_named = self.equal(index, &Column::uniform(candidate));
            self.select(&is_named, &entries[candidate as usize - 1], &found)
        })
    }

    /// An `index` outside the entries sets none.
    pub fn set_entry(&self, entries: &mut [Column], index: &Column, value: &Column) {
        for candidate in index.min.max(1)..=index.max.min(entries.len() as i64) {
            let entry = &mut entries[candidate as usize - 1];
            *entry = self.select(&self.equal(index, &Column::uniform(candidate)), value, entry);
        }
    }

    pub fn select_list(&self, mask: &Column, a: &List, b: &List) -> List {
        self.merge_lists(a, b, |a, b| self.select(mask, a, b))
    }

    /// Combines two lists column by column. A position that one lacks counts as 0.
    pub fn merge_lists(
        &self,
        a: &List,
        b: &List,
        merge: impl Fn(&Column, &Column) -> Column,
    ) -> List {
        let len = self.tightened(&merge(&a.len, &b.len));
        let zero = Column::ZERO;
        let entry = |position| {
            merge(
                a.entries.get(position).unwrap_or(&zero),
                b.entries.get(position).unwrap_or(&zero),
            )
        };
        List { entries: (0..len.max as usize).map(entry).collect(), len }
    }

    /// The bit of each lane's `number` that is worth `power`.
    fn bit(&self, number: &Column, power: i64) -> Column {
        let number = self.spread::<i16>(number);
        self.zip(&number, &Column::uniform(power), [0, 1], |number: i16, power| {
            i8::from(number & power != 0)
        })
    }

    /// `len` is the sum of the two lengths in the lanes that matter, and no more in the others.
    pub fn join(&self, first: List, second: &List, len: &Column) -> List {
        let shortest = first.len.min as usize;
        let mut moved = second.entries.clone();
        let shift = self.binary(Binary::Subtract, &first.len, &uniform(shortest));
        for power in powers_up_to(shift.max) {
            let (moves, power) = (self.bit(&shift, power), power as usize);
            let Some(last) = moved.len().checked_sub(1) else { break };
            let entry = |to: usize| match to.checked_sub(power) {
                Some(from) if to <= last => self.select(&moves, &moved[from], &moved[to]),
                Some(from) => moved[from].clone(),
                None => moved[to.min(last)].clone(),
            };
            moved = (0..(moved.len() + power).min(second.entries.len() + shift.max as usize))
                .map(entry)
                .collect();
        }
        let mut entries = first.entries;
        for (position, entry) in (shortest..).zip(moved) {
            match entries.get_mut(position) {
                Some(old) => {
                    *old = self.select(&self.above(&first.len, &uniform(position)), old, &entry)
                }
                None => entries.push(entry),
            }
        }
        self.list(entries, len)
    }

    /// Puts the highest entries first.
    pub fn sort(&self, list: &List) -> List {
        let lowest = list.entries.iter().map(|entry| entry.min).min().unwrap_or(0);
        List { entries: self.sorted(self.padded(list, lowest)), len: list.len.clone() }
    }

    fn sorted(&self, mut entries: Vec<Column>) -> Vec<Column> {
        let top = entries.len().next_power_of_two() / 2;
        for p in powers_up_to(top as i64).rev().map(|p| p as usize) {
            let (mut q, mut r, mut d) = (top, 0, p);
            while d > 0 {
                for i in (0..entries.len() - d).filter(|i| i & p == r) {
                    let (a, b) = (&entries[i], &entries[i + d]);
                    (entries[i], entries[i + d]) =
                        (self.binary(Binary::Max, a, b), self.binary(Binary::Min, a, b));
                }
                (d, q, r) = (q - p, q / 2, p);
            }
        }
        entries
    }

    /// The entries whose mask is set, in order. Each moves up by the number dropped before it, a
    /// bit at a time from the lowest, so no two ever meet.
    pub fn filter(&self, mut entries: Vec<Column>, keeps: &[Column]) -> List {
        let mut dropped = Column::ZERO;
        let mut shifts = Vec::new();
        for keep in keeps {
            shifts.push(self.select(keep, &dropped, &Column::ZERO));
            dropped = self.add(&dropped, &self.equal(keep, &Column::ZERO));
        }
        let dropped = self.tightened(&dropped);
        for power in powers_up_to(dropped.max) {
            for from in power as usize..entries.len() {
                let (moves, to) = (self.bit(&shifts[from], power), from - power as usize);
                entries[to] = self.select(&moves, &entries[from], &entries[to]);
                shifts[to] = self.select(&moves, &shifts[from], &shifts[to]);
                shifts[from] = self.select(&moves, &Column::ZERO, &shifts[from]);
            }
        }
        self.list(entries, &self.binary(Binary::Subtract, &uniform(keeps.len()), &dropped))
    }

    /// The lengths of the runs of equal entries, once they are sorted.
    pub fn sets(&self, list: &List) -> List {
        let sorted = self.sort(list).entries;
        let (mut run, mut len, mut runs) = (Column::ZERO, Column::ZERO, Vec::new());
        for (position, entry) in sorted.iter().enumerate() {
            let repeats = sorted.get(position + 1).map_or(Column::ZERO, |next| {
                self.and(&self.equal(entry, next), &self.has(list, position + 1))
            });
            let ends = self.and_not(&self.has(list, position), &repeats);
            run = self.add(&run, &Column::ONE);
            runs.push(self.select(&ends, &run, &Column::ZERO));
            run = self.select(&ends, &Column::ZERO, &run);
            len = self.add(&len, &ends);
        }
        self.list(self.sorted(runs), &len)
    }

    pub fn without(&self, list: &List, others: &List) -> List {
        let sorted = self.sort(list).entries;
        let mut keeps = Vec::from_iter((0..sorted.len()).map(|position| self.has(list, position)));
        for (position, other) in others.entries.iter().enumerate() {
            let mut seeks = self.has(others, position);
            for (entry, keep) in sorted.iter().zip(&mut keeps) {
                let finds = self.and(&self.and(&self.equal(entry, other), keep), &seeks);
                (*keep, seeks) = (self.and_not(keep, &finds), self.and_not(&seeks, &finds));
            }
        }
        self.filter(sorted, &keeps)
    }
}

/// 1, 2, 4 and so on, up to `max`.
fn powers_up_to(max: i64) -> impl DoubleEndedIterator<Item = i64> {
    (0..i64::BITS - max.leading_zeros()).map(|bit| 1 << bit)
}
