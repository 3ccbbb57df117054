//! How many values a list that is drawn can have, which is known before any is listed.

/// So many rolls that are named together are as good as a list.
pub const MANY_ROLLS: usize = 3;
/// Pools go side by side, and each may have any number of its dice or cards left. Past so many ways,
/// it is better to go position by position.
const MAX_STOCKS: usize = 1_500;

pub fn fit_side_by_side(sizes: impl Iterator<Item = usize>) -> bool {
    sizes.fold(1, |stocks: usize, size| stocks.saturating_mul(size + 1)) <= MAX_STOCKS
}

pub fn of_pool(dice: usize, faces: usize) -> f64 {
    (1..=dice).map(|die| (faces + die - 1) as f64 / die as f64).product()
}

/// The hands of so many `cards`, from a deck with these `copies` of each value.
pub fn of_hand(cards: usize, copies: &[usize], is_sorted: bool) -> f64 {
    let mut hands = vec![0.0; cards + 1];
    hands[0] = 1.0;
    for &copies in copies {
        for size in (1..=cards).rev() {
            // In a row, the copies that are taken can have any places.
            let mut places = 1.0;
            for taken in 1..=copies.min(size) {
                places *= if is_sorted { 1.0 } else { (size + 1 - taken) as f64 / taken as f64 };
                hands[size] = f64::min(hands[size] + places * hands[size - taken], 1e100);
            }
        }
    }
    hands[cards]
}
