//! The one way to choose what is shown where there is too much.

use oddsworks_core::text::counted;

/// Up to `max` of `items`, in their order: those that are wanted, and an even spread of the others.
pub fn pick<T>(
    items: impl IntoIterator<Item = T>,
    max: usize,
    is_wanted: impl Fn(&T) -> bool,
) -> Vec<T> {
    let items = Vec::from_iter(items);
    let (wanted, others): (Vec<_>, _) = (0..items.len()).partition(|&at| is_wanted(&items[at]));
    let mut is_kept = vec![false; items.len()];
    let mut room = max;
    for positions in [wanted, others] {
        let count = room.min(positions.len());
        for step in 0..count {
            is_kept[positions[step * (positions.len() - 1) / (count - 1).max(1)]] = true;
        }
        room -= count;
    }
    items.into_iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(item, _)| item).collect()
}

/// A sentence that starts with a space, where only `shown` of `all` were picked.
pub fn left_out(shown: usize, all: usize, noun: &str) -> String {
    if shown < all {
        format!(" {shown} of {}; the rest is left to the CSV.", counted(all, noun))
    } else {
        String::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_wanted_stays_with_the_first_and_the_last() {
        assert_eq!(pick(0..100, 4, |&item| item == 7), [0, 7, 50, 99]);
        assert_eq!(pick(0..100, 2, |&item| item > 89), [90, 99]);
        assert_eq!(pick(0..3, 5, |_| false), [0, 1, 2]);
    }
}
