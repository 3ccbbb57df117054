//! The counts so far, by series and range of trials.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::Counts;

/// A hash of everything that determines a series' counts.
pub type SeriesId = u128;

/// The counts of a range of trials. They cannot be split again, only used whole.
#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub trials: Range<u64>,
    /// The range ends in a block that was cut short, whose trials are not a prefix of the full
    /// block's. Nothing can follow it.
    pub ragged: bool,
    /// Some run ended here, so the boundary is worth keeping.
    pub sealed: bool,
    pub counts: Arc<Counts>,
}

impl Piece {
    /// Takes in the piece that starts where this one ends.
    pub fn extend(&mut self, next: &Piece) {
        Arc::make_mut(&mut self.counts).add(&next.counts);
        (self.trials.end, self.ragged, self.sealed) = (next.trials.end, next.ragged, next.sealed);
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ledger(BTreeMap<SeriesId, Vec<Piece>>);

/// How best to make up a range of trials from pieces.
pub struct Cover<'a> {
    pub pieces: Vec<&'a Piece>,
    pub gaps: Vec<Range<u64>>,
}

impl Ledger {
    pub fn pieces(&self) -> impl Iterator<Item = (SeriesId, &Piece)> {
        self.0.iter().flat_map(|(&key, pieces)| pieces.iter().map(move |piece| (key, piece)))
    }

    pub fn pieces_mut(&mut self, key: SeriesId) -> impl Iterator<Item = &mut Piece> {
        self.0.get_mut(&key).into_iter().flatten()
    }

    pub fn has(&self, key: SeriesId) -> bool {
        self.0.contains_key(&key)
    }

    /// Files the pieces of one key under another too.
    pub fn copy(&mut self, from: SeriesId, to: SeriesId) {
        let pieces = self.0.get(&from).cloned().unwrap_or_default();
        pieces.into_iter().for_each(|piece| self.insert(to, piece));
    }

    /// A range that is already there has the same counts, and is kept once.
    pub fn insert(&mut self, key: SeriesId, piece: Piece) {
        let order = |piece: &Piece| (piece.trials.end, piece.trials.start);
        let pieces = self.0.entry(key).or_insert_with(|| Vec::with_capacity(1));
        if let Err(index) = pieces.binary_search_by_key(&order(&piece), order) {
            pieces.insert(index, piece);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.pieces().for_each(|(key, piece)| self.insert(key, piece.clone()));
    }

    /// The disjoint pieces that cover the most of `wanted`, and what they leave.
    pub fn cover(&self, key: SeriesId, wanted: &Range<u64>) -> Cover<'_> {
        let fits = |piece: &&Piece| {
            let ends_well =
                piece.trials.end == wanted.end || (piece.trials.end < wanted.end && !piece.ragged);
            piece.trials.start >= wanted.start && ends_well
        };
        let usable: Vec<&Piece> = self.0.get(&key).into_iter().flatten().filter(fits).collect();
        let before =
            |piece: &Piece| usable.partition_point(|other| other.trials.end <= piece.trials.start);

        // `covered[n]` is the largest number of trials that the first n pieces can cover.
        let mut covered = vec![0];
        for (index, piece) in usable.iter().enumerate() {
            covered.push(
                covered[index]
                    .max(covered[before(piece)] + (piece.trials.end - piece.trials.start)),
            );
        }

        let mut cover = Cover { pieces: Vec::new(), gaps: Vec::new() };
        let mut count = usable.len();
        let mut end = wanted.end;
        while count > 0 {
            if covered[count] == covered[count - 1] {
                count -= 1;
                continue;
            }
            let piece = usable[count - 1];
            cover.gaps.push(piece.trials.end..end);
            cover.pieces.push(piece);
            (count, end) = (before(piece), piece.trials.start);
        }
        cover.gaps.push(wanted.start..end);
        cover.gaps.retain(|gap| !gap.is_empty());
        cover.gaps.reverse();
        cover
    }

    /// The counts of `wanted`, or the ranges that are missing.
    pub fn total(
        &self,
        key: SeriesId,
        wanted: &Range<u64>,
    ) -> Result<Arc<Counts>, Vec<Range<u64>>> {
        let Cover { pieces, gaps } = self.cover(key, wanted);
        if !gaps.is_empty() {
            return Err(gaps);
        }
        let tallies = pieces.into_iter().map(|piece| piece.counts.clone());
        let total = tallies.reduce(|mut total, next| {
            Arc::make_mut(&mut total).add(&next);
            total
        });
        Ok(total.unwrap_or_default())
    }

    /// Joins the pieces that interrupted runs left, wherever no other piece needs the boundary.
    pub fn compact(&mut self) {
        for pieces in self.0.values_mut().filter(|pieces| pieces.len() > 1) {
            let mut users: HashMap<u64, usize> = HashMap::new();
            for boundary in pieces.iter().flat_map(|piece| [piece.trials.start, piece.trials.end]) {
                *users.entry(boundary).or_default() += 1;
            }
            pieces.dedup_by(|next, piece| {
                let boundary = piece.trials.end;
                let joins = boundary == next.trials.start
                    && users[&boundary] == 2
                    && !piece.sealed
                    && !next.ragged;
                if joins {
                    piece.extend(next);
                }
                joins
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Each trial adds its own index, so a total shows exactly which trials are in it.
    fn ledger(ranges: &[Range<u64>]) -> Ledger {
        let mut ledger = Ledger::default();
        for trials in ranges.iter().cloned() {
            let mut counts = Counts::new(1);
            counts.add_hits(0, trials.clone().map(|trial| 1 << trial).sum());
            let ragged = trials.end % 2 == 1;
            ledger.insert(0, Piece { trials, ragged, sealed: false, counts: counts.into() });
        }
        ledger
    }

    #[test]
    fn overlapping_shardings_make_one_total() {
        let ledger = ledger(&[0..6, 0..4, 4..8, 8..12, 4..8]);
        assert_eq!(ledger.total(0, &(0..12)).unwrap().sum(0), (1 << 12) - 1);
        assert_eq!(ledger.total(0, &(0..14)).unwrap_err(), std::slice::from_ref(&(12..14)));
    }

    #[test]
    fn a_block_cut_short_serves_only_the_run_that_cut_it() {
        let ledger = ledger(&[0..4, 4..5]);
        assert!(ledger.total(0, &(0..5)).is_ok());
        assert_eq!(ledger.total(0, &(0..8)).unwrap_err(), std::slice::from_ref(&(4..8)));
    }

    proptest! {
        #![proptest_config(crate::testing::cases(300))]

        #[test]
        fn playing_the_gaps_gives_each_trial_once_even_after_compacting(
            ranges in prop::collection::vec((0u64..10, 1u64..4), 0..10),
        ) {
            let ranges: Vec<_> = ranges.iter().map(|(start, length)| 2 * start..2 * (start + length)).collect();
            let gaps = ledger(&ranges).cover(0, &(0..30)).gaps;
            let mut whole = ledger(&[ranges, gaps].concat());
            whole.compact();
            prop_assert_eq!(whole.total(0, &(0..30)).unwrap().sum(0), (1 << 30) - 1);
        }
    }
}
