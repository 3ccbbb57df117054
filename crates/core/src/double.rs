//! Doubles as whole numbers that are in the same order.
//!
//! Zero is 0, the next double is 1, and a negative double has the negative code. So whatever
//! compares, sorts, counts or moves whole numbers serves for doubles too.

/// The code of the largest finite double.
pub const MAX: i64 = encode(f64::MAX);

#[inline(always)]
pub const fn encode(value: f64) -> i64 {
    mirrored(value.to_bits() as i64)
}

#[inline(always)]
pub const fn decode(code: i64) -> f64 {
    f64::from_bits(mirrored(code) as u64)
}

/// The same for the end of a range, which is infinite past the codes of finite doubles.
pub fn decode_end(code: i128) -> f64 {
    let infinity = i128::from(MAX) + 1;
    decode(code.clamp(-infinity, infinity) as i64)
}

/// Turns a sign and a magnitude into two's complement, and back.
#[inline(always)]
const fn mirrored(bits: i64) -> i64 {
    if bits < 0 { i64::MIN.wrapping_sub(bits) } else { bits }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::cases(2_000))]

        #[test]
        fn codes_keep_the_value_the_order_and_the_sign(a: f64, b: f64) {
            prop_assert_eq!(decode(encode(a)), a);
            prop_assert_eq!(Some(encode(a).cmp(&encode(b))), a.partial_cmp(&b));
            prop_assert_eq!(encode(-a), -encode(a));
        }
    }
}
