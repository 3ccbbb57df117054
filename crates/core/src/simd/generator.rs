//! Eight xoshiro256++ generators in step.

use fearless_simd::{prelude::*, u64x8};

use super::{CpuPath, Stream, Vectorized, part};

/// 512 bits.
pub type Word<S> = u64x8<S>;

#[derive(Clone, Copy)]
pub struct Generator<S: Simd> {
    state: [Word<S>; 4],
    /// Words handed out so far, over every stream.
    pub drawn: u64,
    pub simd: S,
}

impl<S: Simd> Generator<S> {
    /// Gives nothing but zeros until `start` is called.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { state: [Word::splat(simd, 0); 4], drawn: 0, simd }
    }

    #[inline(always)]
    pub fn start(&mut self, stream: Stream, first_lane: u64) {
        let mut words = [[0; 8]; 4];
        for lane in 0..8 {
            for (word, value) in words.iter_mut().zip(stream.state(first_lane + lane as u64)) {
                word[lane] = value;
            }
        }
        for (state, word) in self.state.iter_mut().zip(words) {
            *state = Word::load_array(self.simd, word);
        }
    }

    #[inline(always)]
    pub fn word(&mut self) -> Word<S> {
        self.drawn += 1;
        step(&mut self.state)
    }
}

/// As many generators as fill one of the CPU's own vectors.
///
/// Work that is done a part of the lanes at a time may draw more for one part than for another.
/// With generators of its own, that does not change what any lane draws next.
#[derive(Clone, Copy)]
pub struct PartGenerator<S: Simd>([S::u64s; 4]);

impl<S: Simd> PartGenerator<S> {
    /// Its state is the part with this `index` of the random `seeds`.
    #[inline(always)]
    pub fn new(seeds: &[Word<S>; 4], index: usize) -> Self {
        let mut state = [S::u64s::splat(seeds[0].simd, 0); 4];
        for (state, seed) in state.iter_mut().zip(seeds) {
            *state = part(seed.simd, seed.as_slice(), index);
        }
        Self(state)
    }

    #[inline(always)]
    pub fn bits(&mut self) -> S::u64s {
        step(&mut self.0)
    }
}

#[inline(always)]
fn step<S: Simd, V: SimdInt<S, Element = u64>>(state: &mut [V; 4]) -> V {
    let [a, b, c, d] = *state;
    let ac = a ^ c;
    let bd = b ^ d;
    *state = [a ^ bd, b ^ ac, ac ^ (b << 17), rotate_left(bd, 45)];
    rotate_left(a + d, 23) + a
}

#[inline(always)]
fn rotate_left<S: Simd, V: SimdInt<S, Element = u64>>(word: V, bits: u32) -> V {
    (word << bits) | (word >> (64 - bits))
}

/// Draws `count` words and does nothing else with them, which is the floor under every kernel.
pub fn generate_words(count: u64, portable: bool) -> [u64; 8] {
    struct Generate(u64);

    impl Vectorized for Generate {
        type Output = [u64; 8];

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> [u64; 8] {
            let mut generator = Generator::new(simd);
            let mut mixed = Word::splat(simd, 0);
            generator.start(Stream { key: [1, 2, 3, 4], block: self.0 }, Stream::MAIN_LANES);
            for _ in 0..self.0 {
                mixed ^= generator.word();
            }
            *mixed
        }
    }

    CpuPath::new(portable).run(Generate(count))
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    struct Draw(Stream);

    impl Vectorized for Draw {
        type Output = Vec<[u64; 8]>;

        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let mut generator = Generator::new(simd);
            generator.start(self.0, Stream::MAIN_LANES);
            (0..1_000).map(|_| *generator.word()).collect()
        }
    }

    #[test]
    fn each_lane_is_the_reference_xoshiro_on_every_path() {
        let stream = Stream { key: [1, 2, 3, u64::MAX], block: 77 };
        for path in CpuPath::all() {
            let mut references: Vec<_> = (0..8).map(|lane| stream.lane(lane)).collect();
            for word in path.run(Draw(stream)) {
                let expected: Vec<u64> = references.iter_mut().map(Rng::next_u64).collect();
                assert_eq!(word[..], expected, "{}", path.name());
            }
        }
    }
}
