//! Turns uniform numbers into draws from the laws, one lane at a time. The tile and the scalar
//! interpreter share it.
//!
//! A count with a small mean comes from inverting its distribution function, and any other from
//! Hörmann's transformed rejection (PTRS and BTRS, 1993).

use std::f64::consts::{FRAC_PI_2, TAU};
use std::hint::select_unpredictable as pick;

use oddsworks_language::ir::elementary::{exp, inverse_factorials, log, polynomial, quick_log};
use oddsworks_language::ir::laws::{MAX_EXPONENTIAL, max_count};

/// From this mean on, rejection is the quicker. It is part of the stream, and must be at least 10.
const LARGE_MEAN: f64 = 50.0;

/// A number strictly between 0 and 1, from the high 52 bits.
#[inline(always)]
pub fn uniform(bits: u64) -> f64 {
    f64::from_bits(bits >> 12 | 1f64.to_bits()) - (1.0 - f64::EPSILON / 2.0)
}

#[inline(always)]
pub fn exponential(uniform: f64) -> f64 {
    -quick_log(uniform)
}

/// Two independent ones for one logarithm. That of a product of two uniform numbers is their `sum`,
/// of which each has a uniform `share`.
#[inline(always)]
pub fn exponentials(sum: f64, share: f64) -> [f64; 2] {
    let (one, other) = (sum * share, sum * (1.0 - share));
    [
        pick(one < MAX_EXPONENTIAL, one, MAX_EXPONENTIAL),
        pick(other < MAX_EXPONENTIAL, other, MAX_EXPONENTIAL),
    ]
}

/// The sine of an angle within an eighth of a turn.
#[inline(always)]
pub fn sine(bits: u64) -> f64 {
    let angle = (uniform(bits) - 0.5) * FRAC_PI_2;
    let square = angle * angle;
    angle - angle * square * polynomial(-square, const { inverse_factorials::<6>(3, 2) })
}

/// Two independent standard normals, by the method of Box and Muller. Twice the angle of the `sine`
/// goes round half the circle, and the lowest of the `bits` picks the half.
#[inline(always)]
pub fn normals(exponential: f64, sine: f64, bits: u64) -> [f64; 2] {
    let (radius_squared, sine_squared) = (2.0 * exponential, sine * sine);
    let across = radius_squared.sqrt() * (1.0 - 2.0 * sine_squared);
    let up = 2.0 * sine * (radius_squared * (1.0 - sine_squared)).sqrt();
    [f64::from_bits(across.to_bits() ^ (bits << 63)), up]
}

/// A binomial or a Poisson law.
#[derive(Clone, Copy)]
pub struct Count {
    mean: f64,
    /// The chance of the rarer side, and the trials. A Poisson law has 0 and infinity.
    chance: f64,
    trials: f64,
    /// Whether that side is the failures.
    is_flipped: bool,
    /// The `trials` tell this too, but only a constant lets a kernel leave out the other law.
    is_poisson: bool,
}

/// The chances of a count, from 0 on. Each is the one before times `top / count - slope`.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    pub first: f64,
    pub top: f64,
    pub slope: f64,
}

/// A point under the hat of the rejection method.
pub struct Proposal {
    pub count: f64,
    /// Whether it is sure to lie under the law too.
    pub is_sure: bool,
    height: f64,
}

impl Count {
    #[inline(always)]
    pub fn poisson(mean: f64) -> Self {
        Self { mean, chance: 0.0, trials: f64::INFINITY, is_flipped: false, is_poisson: true }
    }

    #[inline(always)]
    pub fn binomial(trials: f64, ways: f64, all: f64) -> Self {
        let is_flipped = ways > all - ways;
        let chance = pick(is_flipped, all - ways, ways) / all;
        Self { mean: trials * chance, chance, trials, is_flipped, is_poisson: false }
    }

    #[inline(always)]
    pub fn is_large(self) -> bool {
        self.mean >= LARGE_MEAN
    }

    /// Where the search for a small count stops, since rounding may leave the chances short of 1.
    #[inline(always)]
    pub fn max(self) -> f64 {
        let max = max_count(self.mean);
        pick(self.trials < max, self.trials, max).floor()
    }

    /// What the law gives for this `count` of its rarer side.
    #[inline(always)]
    pub fn result(self, count: f64) -> f64 {
        pick(self.is_flipped, self.trials - count, count)
    }

    #[inline(always)]
    pub fn terms(self) -> Terms {
        if self.is_poisson {
            return Terms { first: exp(-self.mean), top: self.mean, slope: 0.0 };
        }
        let (odds, first) =
            (self.chance / (1.0 - self.chance), exp(self.trials * log_1p(-self.chance)));
        Terms { first, top: (self.trials + 1.0) * odds, slope: odds }
    }

    #[inline(always)]
    pub fn propose(self, across: f64, up: f64) -> Proposal {
        let deviation = (self.mean * (1.0 - self.chance)).sqrt();
        let (a, b, shift, sure, scale);
        if self.is_poisson {
            b = 0.931 + 2.53 * deviation;
            (a, shift) = (0.02483 * b - 0.059, 0.43);
            (sure, scale) = (0.9277 - 3.6224 / (b - 2.0), 1.1239 + 1.1328 / (b - 3.4));
        } else {
            b = 1.15 + 2.53 * deviation;
            (a, shift) = (0.0248 * b - 0.0873 + 0.01 * self.chance, 0.5);
            (sure, scale) = (0.92 - 4.2 / b, (2.83 + 5.1 / b) * deviation);
        }
        let (offset, edge) = (across - 0.5, 0.5 - (across - 0.5).abs());
        Proposal {
            count: ((2.0 * a / edge + b) * offset + self.mean + shift).floor(),
            is_sure: (edge >= 0.07) & (up <= sure),
            height: up * scale / (a / (edge * edge) + b),
        }
    }

    /// The full test of a proposal. The binomial's hat is in units of its likeliest chance.
    #[inline(always)]
    pub fn accepts(self, Proposal { count, height, .. }: Proposal) -> bool {
        let Self { mean, trials, .. } = self;
        // Either end has less than 10^-18.
        let is_inside = (count >= 1.0) & (count < self.max());
        if self.is_poisson {
            return is_inside & (height * (TAU * count).sqrt() <= exp(-surprise(count, mean)));
        }
        let mode = (mean + self.chance).floor();
        let widths = count * (trials - count) / (mode * (trials - mode));
        let of_mode = surprise(mode, mean) + surprise(trials - mode, trials - mean);
        let of_count = surprise(count, mean) + surprise(trials - count, trials - mean);
        is_inside & (height * widths.sqrt() <= exp(of_mode - of_count))
    }

    /// A draw from these `uniforms`, of which the first decides the most.
    #[inline(always)]
    pub fn draw(self, mut uniforms: impl FnMut() -> f64) -> f64 {
        while self.is_large() {
            let proposal = self.propose(uniforms(), uniforms());
            let count = proposal.count;
            if proposal.is_sure || self.accepts(proposal) {
                return self.result(count);
            }
        }
        let (Terms { first, top, slope }, uniform, max) = (self.terms(), uniforms(), self.max());
        let (mut count, mut term, mut total) = (0.0, first, first);
        while uniform > total && count < max {
            count += 1.0;
            term *= top * (1.0 / count) - slope;
            total += term;
        }
        self.result(count)
    }
}

/// `ln(1 + x)`. The second part gives back the digits that the sum has lost.
#[inline(always)]
fn log_1p(x: f64) -> f64 {
    let sum = 1.0 + x;
    log(sum) + (x - (sum - 1.0)) / sum
}

/// The Poisson chance of a `count` is `exp(-surprise) / sqrt(2π count)`, by Stirling's series. No
/// large terms cancel in this form.
#[inline(always)]
fn surprise(count: f64, mean: f64) -> f64 {
    let (excess, inverse) = (count - mean, 1.0 / count);
    let series =
        polynomial(-inverse * inverse, [1.0 / 12.0, 1.0 / 360.0, 1.0 / 1_260.0, 1.0 / 1_680.0]);
    count * log_1p(excess / mean) - excess + inverse * series
}
