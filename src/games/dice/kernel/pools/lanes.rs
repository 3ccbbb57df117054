//! Vectors of signed lanes, of any width. Their arithmetic wraps, so a sum is right whenever its
//! end fits, whatever it passes on the way.

use fearless_simd::{SimdIntElement, i8x64, i16x32, i32x16, i64x8, prelude::*, u8x64};

use crate::games::dice::notation::Bounds;

pub trait Lane: SimdIntElement + Into<i128> + 'static {
    fn wrap(value: i64) -> Self;
    fn widen(self) -> i64;
}

pub trait Lanes<S: Simd>: SimdInt<S, Element: Lane, ByteVector = u8x64<S>> {}

macro_rules! lanes {
    ($($lane:ty: $vector:ident),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn wrap(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> i64 {
                self.into()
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

/// Tells the lanes that are within some bounds.
#[derive(Clone, Copy)]
pub struct Test<V> {
    least: V,
    most: V,
}

impl<V> Test<V> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, bounds: Bounds) -> Self
    where
        V: Lanes<S>,
    {
        let half = 1 << (8 * size_of::<V::Element>() - 1);
        let bounds = bounds.and(Bounds { least: -half, most: half - 1 });
        let bounds = if bounds.count() > 0 { bounds } else { Bounds { least: 1, most: 0 } };
        Self { least: splat(simd, bounds.least), most: splat(simd, bounds.most) }
    }

    #[inline(always)]
    pub fn passes<S: Simd>(self, values: V) -> V::Mask
    where
        V: Lanes<S>,
    {
        !(values.simd_lt(self.least) | values.simd_gt(self.most))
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
