//! What reports say was played.

use oddsworks_core::contract::About;
use oddsworks_core::input::Chance;
use oddsworks_core::text::{counted, grouped, rounded};

use super::{Knockout, Player};

pub fn describe(game: &Knockout) -> About {
    let field = &game.field;
    let first = &field.listed[0];
    let is_like_first = |player: &Player| {
        player.skill == first.skill
            && player.rebound == first.rebound
            && player.belief == first.belief
    };
    let are_equal = field.listed.iter().all(is_like_first);
    let mut sentence = counted(field.size, if are_equal { "equal player" } else { "player" });
    if are_equal {
        sentence += &format!(" of skill {}", skill(first));
        if game.has_rebounds {
            sentence += &format!(" ({} after a miss)", rebound(first));
        }
    }
    sentence += match game.lineup.shuffled.len() {
        0 if game.lineup.is_listed() => ", in line as listed.",
        0 => ", in line by their seats.",
        shuffled if shuffled == field.size => ", in a random order.",
        _ => ", in a random order but for those with a seat.",
    };
    if field.is_uncertain() {
        sentence += " A skill known from shots is drawn afresh for each game.";
    }

    let has_seats = !game.lineup.is_listed() && game.lineup.shuffled.len() < field.size;
    let mut about = About::new(sentence);
    if game.win_range.is_measured() {
        about = about.caveat("The chances are averages over the skills that the shots allow, and their ranges show that doubt about the skills.");
    } else if field.is_uncertain() {
        about = about.caveat("The chances are averages over the skills that the shots allow, and no margin includes that doubt about the skills.");
    }
    if has_seats || !are_equal {
        about = about.column("player", field.names());
    }
    if !are_equal {
        about = about.column("skill", field.iter().map(skill));
        if game.has_rebounds {
            about = about.column("after a miss", field.iter().map(rebound));
        }
    }
    if has_seats { about.column("seat", seats(game)) } else { about }
}

fn percent(chance: &Chance) -> String {
    // Enough digits that a near certainty does not pass for one.
    let nines = if chance.miss > 0.0 { -chance.miss.log10().floor() } else { 0.0 };
    format!("{}%", rounded(100.0 * chance.hit, (2 + nines as usize).clamp(4, 15)))
}

fn skill(player: &Player) -> String {
    match player.belief {
        Some(belief) => {
            format!("{} of {}", grouped(belief.made), grouped(belief.made + belief.missed))
        }
        None => percent(&player.skill),
    }
}

fn rebound(player: &Player) -> String {
    if player.has_own_rebound() { percent(&player.rebound) } else { "the same".into() }
}

/// By player.
fn seats(game: &Knockout) -> Vec<String> {
    let mut seats = vec![String::from("random"); game.field.size];
    for (seat, &player) in game.lineup.line.iter().enumerate() {
        if game.lineup.shuffled.binary_search(&seat).is_err() {
            seats[player] = (seat + 1).to_string();
        }
    }
    seats
}
