//! Estimates the seconds that each method takes on one core. Past a GiB they are infinite.

use oddsworks_core::number::{bits, reduction_seconds};

use super::{Game, MAX_UNEQUAL_PLAYERS, Number, unequal};

const MAX_BYTES: f64 = 1e9;
/// The bytes that a ring's entry takes in a map, beside its chances.
const RING_BYTES: f64 = 200.0;

impl Game<'_> {
    /// Estimates the seconds that `solve` takes.
    pub fn seconds<N: Number>(&self, all_places: bool) -> f64 {
        let size = self.line.len() as f64;
        let digits = self.digits();
        if self.all_are_equal() {
            let seats = size * size / 2.0 * if all_places { size / 1.5 } else { 2.0 };
            let exactly = 6.0 * reduction_seconds(size * size * digits / 2.0);
            return seats * if N::IS_FRACTION { exactly } else { 2e-8 };
        }
        let Some(rings) = self.rings_by_size() else { return f64::INFINITY };
        if self.needs_every_order() && !fit_in_memory(&rings, 8.0) {
            return f64::INFINITY;
        }
        let in_floats = if self.needs_every_order() { 6e-7 } else { 4e-8 };
        let layer = |left: usize| {
            // A ring's fractions carry a factor from each ring that contains it.
            let containing = |larger: usize| rings[larger] * choose(larger, left) / rings[left];
            let bits = (left..rings.len()).map(containing).sum::<f64>() * size * digits;
            let seat = if N::IS_FRACTION { 15.0 * reduction_seconds(bits) } else { in_floats };
            rings[left] * left as f64 * seat
        };
        (2..rings.len()).map(layer).sum()
    }

    /// Estimates the seconds that `distribution` takes.
    pub fn distribution_seconds<N: Number>(&self, horizon: f64) -> f64 {
        let bits = 2.0 * horizon * self.digits();
        let step = if N::IS_FRACTION { 12.0 * reduction_seconds(bits) } else { 1.5e-8 };
        let seat_bytes = horizon * if N::IS_FRACTION { 64.0 + bits / 8.0 } else { 8.0 } + 40.0;
        if seat_bytes * 2.0 > MAX_BYTES {
            return f64::INFINITY;
        }
        if self.all_are_equal() {
            return self.line.len() as f64 * horizon * step;
        }
        let Some(rings) = self.rings_by_size().filter(|rings| fit_in_memory(rings, seat_bytes))
        else {
            return f64::INFINITY;
        };
        (2..rings.len()).map(|left| rings[left] * left as f64 * (6e-7 + horizon * step)).sum()
    }

    /// The mean number of bits in a chance.
    fn digits(&self) -> f64 {
        let each = self.players.iter().map(|each| bits(each.first_shot).max(bits(each.rebound)));
        each.sum::<f64>() / self.players.len() as f64
    }

    /// An upper bound on the number of rings of each size.
    fn rings_by_size(&self) -> Option<Vec<f64>> {
        let size = self.line.len();
        let orders = if self.needs_every_order() { factorial(self.shuffled.len()) } else { 1.0 };
        let rings = |left: usize| choose(size, left) * orders.min(factorial(left.max(1) - 1));
        (size <= MAX_UNEQUAL_PLAYERS).then(|| (0..=size).map(rings).collect())
    }
}

/// Two layers of rings are held at once.
fn fit_in_memory(rings: &[f64], seat_bytes: f64) -> bool {
    let bytes = |left: usize| rings[left] * (RING_BYTES + left as f64 * seat_bytes);
    (1..rings.len()).all(|left| bytes(left - 1) + bytes(left) < MAX_BYTES)
}

fn choose(all: usize, chosen: usize) -> f64 {
    unequal::binomial(all, chosen) as f64
}

fn factorial(number: usize) -> f64 {
    (1..=number).map(|factor| factor as f64).product()
}
