//! Vectors of signed lanes, of any width. Their arithmetic wraps, so a sum is right whenever its
//! end fits, whatever it passes on the way.

use bytemuck::Pod;
use fearless_simd::{SimdIntElement, i8x64, i16x32, i32x16, i64x8, prelude::*, u8x16, u8x64};
use oddsworks_core::simd::{has_shuffle, lanes_of};

use oddsworks_language::dice::Bounds;

pub trait Lane: SimdIntElement + Into<i128> + Pod + Ord + Default {
    type Vector<S: Simd>: Lanes<S, Element = Self>;

    fn wrap(value: i64) -> Self;
    fn widen(self) -> i64;
    fn plus(self, other: Self) -> Self;
}

pub trait Lanes<S: Simd>: SimdInt<S, Element: Lane, ByteVector = u8x64<S>> {}

macro_rules! lanes {
    ($($lane:ty: $vector:ident),*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn wrap(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> i64 {
                self.into()
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }

        impl<S: Simd> Lanes<S> for $vector<S> {}
    )*};
}

lanes!(i8: i8x64, i16: i16x32, i32: i32x16, i64: i64x8);

#[inline(always)]
pub fn splat<S: Simd, V: Lanes<S>>(simd: S, value: i128) -> V {
    V::splat(simd, Lane::wrap(value as i64))
}

/// The vector at the start of `lanes`.
#[inline(always)]
pub fn load<S: Simd, V: Lanes<S>>(simd: S, lanes: &[V::Element]) -> V {
    V::from_slice(simd, &lanes[..V::LEN])
}

/// The first of `values`, in order, in the lanes of `mask`, and 0 in the others.
#[inline(always)]
pub fn spread<S: Simd, V: Lanes<S>>(simd: S, values: &[V::Element], mask: V::Mask) -> V {
    let values = &values[..V::LEN];
    if !has_shuffle(simd) {
        let mut spread: V = splat(simd, 0);
        for (lane, value) in lanes_of(mask.to_bitmask()).zip(values) {
            spread.as_mut_slice()[lane] = *value;
        }
        return spread;
    }
    if V::LEN == 64 || S::u8s::LEN == 64 {
        return load::<S, V>(simd, values).expand(mask);
    }
    // With no instruction for it, a table does 16 bytes twice as fast as `expand`.
    let ones: V = mask.select(splat(simd, -1), splat(simd, 0));
    let pairs = (ones.bitcast::<i16x32<S>>().simd_lt(0).to_bitmask() as u32).to_le_bytes();
    let mut bytes: &[u8] = bytemuck::cast_slice(values);
    let mut blocks = [u8x16::splat(simd, 0); 4];
    for (block, pairs) in blocks.iter_mut().zip(pairs) {
        let shuffle = u8x16::load_array(simd, SPREADS[usize::from(pairs)]);
        *block = u8x16::from_slice(simd, &bytes[..16]).swizzle_dyn_within_blocks(shuffle);
        bytes = &bytes[2 * pairs.count_ones() as usize..];
    }
    let [a, b, c, d] = blocks;
    a.combine(b).combine(c.combine(d)).bitcast::<V>() & ones
}

/// For each mask of 8 pairs of bytes, the shuffle that moves the first pairs to the masked places.
static SPREADS: [[u8; 16]; 256] = {
    let mut spreads = [[0; 16]; 256];
    let mut at = 0usize;
    while at < 256 * 16 {
        let mask = at / 16;
        let byte = at % 16;
        let pairs_before = (mask % (1 << (byte / 2))).count_ones() as usize;
        spreads[mask][byte] = (2 * pairs_before + byte % 2) as u8;
        at += 1;
    }
    spreads
};

/// Tests which lanes are within some bounds.
#[derive(Clone, Copy)]
pub struct Test<V> {
    min: V,
    max: V,
}

impl<V> Test<V> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, bounds: Bounds) -> Self
    where
        V: Lanes<S>,
    {
        let half = 1 << (8 * size_of::<V::Element>() - 1);
        let bounds = bounds.and(Bounds { min: -half, max: half - 1 });
        let bounds = if bounds.count() > 0 { bounds } else { Bounds { min: 1, max: 0 } };
        Self { min: splat(simd, bounds.min), max: splat(simd, bounds.max) }
    }

    #[inline(always)]
    pub fn passes<S: Simd>(self, values: V) -> V::Mask
    where
        V: Lanes<S>,
    {
        !(values.simd_lt(self.min) | values.simd_gt(self.max))
    }
}

/// Turns values into what they add to a total: themselves, or 1 for a success and 0 for the rest.
#[derive(Clone, Copy)]
pub struct Scoring<V> {
    counts: bool,
    success: Test<V>,
}

impl<V> Scoring<V> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, success: Option<Bounds>) -> Self
    where
        V: Lanes<S>,
    {
        Self { counts: success.is_some(), success: Test::new(simd, success.unwrap_or(Bounds::ALL)) }
    }

    #[inline(always)]
    pub fn score<S: Simd>(self, values: V) -> V
    where
        V: Lanes<S>,
    {
        if !self.counts {
            return values;
        }
        let simd = values.token();
        self.success.passes(values).select(splat(simd, 1), splat(simd, 0))
    }
}
