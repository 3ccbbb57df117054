//! The game as the engine sees it.

use std::fmt::Write;

use oddsworks_core::contract::{About, Batch, Exact, Question, Rules, Scalar, Scores, Tiltable};
use oddsworks_core::error::Result;
use oddsworks_core::rows::{Layout, Metric};
use oddsworks_core::value::{Key, Table};

use super::kernel::sensitivity::Scored;
use super::tails::Tail;
use super::{Knockout, Player, about, cost, ending, keys, solver};

impl Rules for Knockout {
    const NAME: &str = "knockout";
    const KEYS: &[Key] = keys::KEYS;
    const METRICS: &[Metric] = super::METRICS;
    const TEMPLATE: &str = include_str!("template.toml");
    const VERSION: u32 = 2;
    const LANES: u64 = 64;

    fn read(keys: &Table, layout: &mut Layout) -> Result<Self> {
        keys::read(keys, layout)
    }

    fn play(&self, batch: &mut Batch, scores: &mut Scores) {
        let draw = |rng: &mut _, layout: &mut _| self.scenario(rng, layout);
        if let Err(fault) = batch.play_scenarios(self.win_range, scores, draw) {
            return scores.fail(fault);
        }
        if self.win.is_measured() || self.is_watched() {
            batch.run(self, scores);
        }
        if self.sensitivity.is_measured() {
            batch.run(&Scored(self), scores);
        }
    }

    fn solve<N: Scalar>(&self, exact: &mut Exact<N>) {
        solver::answer(self, exact);
    }

    fn check_playable(&self) -> Result<()> {
        ending::check_ends_in_time(self)
    }

    fn tiltable(&self, question: &Question) -> Result<Tiltable<'_>> {
        self.play_one_at_a_time(question)
    }

    fn about(&self) -> Option<About> {
        Some(about::describe(self))
    }

    fn parameters(&self) -> Option<String> {
        let spell = |Player { skill, rebound, belief, .. }: &Player| match belief {
            None => format!(" {},{}", skill.exact, rebound.exact),
            Some(belief) if belief.covers_rebounds => format!(" {}:{}", belief.made, belief.missed),
            Some(belief) => format!(" {}:{},{}", belief.made, belief.missed, rebound.exact),
        };
        let mut text = String::from("knockout");
        text.extend(self.field.listed.iter().map(spell));
        text += &spell(&self.field.listed[0]).repeat(self.field.unlisted());
        if !self.lineup.is_listed() {
            let _ =
                write!(text, " line {:?} shuffled {:?}", self.lineup.line, self.lineup.shuffled);
        }
        // A rebound that equals the skill is another game only in whether it moves with it.
        let is_tied = |player: &Player| player.is_rebound_given && !player.has_own_rebound();
        for (index, _) in self
            .field
            .iter()
            .enumerate()
            .filter(|(_, it)| is_tied(it) && self.sensitivity.is_measured())
        {
            let _ = write!(text, " fixed {index}");
        }
        Some(text)
    }

    fn frozen_cost(&self) -> f64 {
        cost::frozen_cost(self)
    }

    fn has_mean_time(&self) -> bool {
        Tail::of_duels(&self.field).has_mean()
    }
}
