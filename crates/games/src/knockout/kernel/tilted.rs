//! Plays one game shot by shot, for a rare event.
//!
//! A shot's place is whether the subject of the row defends, attacks or waits, and who shoots. One
//! place for each player would fit the event badly: what the subject needs is short duels among the others.

use std::collections::VecDeque;

use oddsworks_core::contract::{Attempt, Draws, Question, Tiltable, TiltedDraws};
use oddsworks_core::error::{Error, Result};
use oddsworks_core::text::grouped;

use crate::knockout::limits::MAX_TILTED_SHOTS;
use crate::knockout::{Knockout, Player};

/// How a game went.
struct Game {
    /// The subject's place, from 1.
    place: usize,
    duels: i64,
    shots: i64,
}

impl Knockout {
    pub(in crate::knockout) fn play_one_at_a_time(
        &self,
        question: &Question,
    ) -> Result<Tiltable<'_>> {
        if self.field.is_uncertain() {
            return Err(Error::input("`rare` needs skills that are certain")
                .help("remove `uncertain`, or `rare`"));
        }
        let (size, question) = (self.field.size, question.clone());
        let aim = match &*question.metric {
            "win" => Some((question.row, 1)),
            "place" => Some((question.row / size, question.row % size + 1)),
            _ => None,
        };
        let players = Vec::from_iter(self.field.iter());
        let player = move |draws: &mut TiltedDraws, _: &mut u64| {
            let game = self.play_shots(&players, aim.map(|aim| aim.0), draws)?;
            Ok(match aim {
                Some((_, place)) => Attempt::short_by(game.place.abs_diff(place) as f64),
                None if question.metric == "duels" => question.judge(game.duels as f64),
                None => question.judge(game.shots as f64),
            })
        };
        Ok(Tiltable { player: Box::new(player), can_reject: false, is_reached: true })
    }

    /// The game stops once the `subject` is out.
    fn play_shots(
        &self,
        players: &[&Player],
        subject: Option<usize>,
        draws: &mut TiltedDraws,
    ) -> Result<Game> {
        let mut line = VecDeque::from(self.lineup.line.clone());
        self.lineup.shuffle(line.make_contiguous(), &mut Vec::new(), &mut draws.rng);

        let mut game = Game { place: 1, duels: 0, shots: 0 };
        let mut has_missed = [false; 2];
        while line.len() > 1 {
            let pair = [line[0], line[1]];
            let role = pair.iter().position(|&player| Some(player) == subject).unwrap_or(2);
            let mut side = 0;
            game.duels += 1;
            loop {
                game.shots += 1;
                let Player { skill, rebound, .. } = players[pair[side]];
                let chance = if has_missed[side] { rebound } else { skill };
                if draws.coin(2 * role + side, chance.hit, chance.miss) {
                    break;
                } else if game.shots > MAX_TILTED_SHOTS {
                    let limit = grouped(MAX_TILTED_SHOTS as u64);
                    return Err(Error::input(format!(
                        "a game passed the limit of {limit} shots under `rare`"
                    ))
                    .help("remove `rare`, or bring the chances further from 0 and 1"));
                }
                (has_missed[side], side) = (true, 1 - side);
            }
            if side == 1 && role == 0 {
                return Ok(Game { place: line.len(), ..game });
            } else if side == 1 {
                line.pop_front();
            }
            line.rotate_left(1);
            has_missed = [side == 0 && has_missed[1], false];
        }
        Ok(game)
    }
}
