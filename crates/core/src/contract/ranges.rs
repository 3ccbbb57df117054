//! The range of a chance that rests on uncertain parameters, by nested simulation.
//!
//! A scenario is one draw of those parameters. Each is played many times, and its hits go into a
//! histogram, whose quantiles are the ends of the range.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Batch, Rules, Scores};
use crate::engine::Blocks;
use crate::error::Result;
use crate::rows::{Layout, Ranges, SCENARIO_TRIALS};
use crate::simd::Stream;

/// The default million trials have 20,000 scenarios, which place each end to about 0.003.
const TRIALS_FOR_A_SCENARIO: usize = 50;
/// This changes a block's key, so that scenarios share no random numbers with its trials.
const SCENARIO_KEY: u64 = u64::from_le_bytes(*b"scenario");

impl Batch {
    /// Plays the scenarios that go with this batch's trials, which are left to be played. `draw`
    /// gives a game in which nothing is uncertain.
    #[doc(hidden)]
    pub fn play_scenarios<R: Rules>(
        &mut self,
        ranges: Ranges,
        scores: &mut Scores,
        draw: impl Fn(&mut Xoshiro256PlusPlus, &mut Layout) -> Result<R>,
    ) -> Result<()> {
        let Some(histograms) = ranges.histograms else { return Ok(()) };
        for block in self.blocks.clone() {
            let key = block.stream.key.map(|word| word ^ SCENARIO_KEY);
            let mut rng = Stream { key, ..block.stream }.scalar();
            for _ in 0..block.trials.div_ceil(TRIALS_FOR_A_SCENARIO) {
                let mut layout = Layout::wanting(R::METRICS, [ranges.chance]);
                let game = draw(&mut rng, &mut layout)?;
                let mut own = Scores::new(&layout.finish()?);
                let blocks =
                    Blocks::single(std::array::from_fn(|_| rng.next_u64()), SCENARIO_TRIALS);
                let mut batch = Self { blocks, random_words: 0, ..*self };
                game.play(&mut batch, &mut own);
                self.random_words += batch.random_words;
                own.fault.take().map_or(Ok(()), Err)?;
                let counts = own.into_counts();
                for (row, histogram) in histograms.range().enumerate() {
                    scores.add_to_histogram(histogram, counts.sum(row));
                }
            }
        }
        Ok(())
    }
}
