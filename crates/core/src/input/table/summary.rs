//! Detects a spreadsheet's row of totals, which would otherwise pass for a player or a die.

use crate::error::Result;
use crate::input::{Cell, Source, has_digit, words};
use crate::text::shortened;

const SUMMARIES: &str = "total totals subtotal average averages avg mean median sum overall \
                         everyone everybody opponents totale totaal totalt gesamt summe 合計 합계 итого";
const GROUPS: &str = "team teams league season career grand opponent all players combined together";

/// `is_sum` tells that the row adds up others. Quotes let a row take part, unless `all_are_quoted`.
pub fn check_is_no_summary(
    source: &Source,
    name: &Cell,
    is_sum: bool,
    all_are_quoted: bool,
) -> Result<()> {
    let words = words(&name.text);
    let is_in = |list: &str, word: &String| list.split(' ').any(|known| known == word);
    let sums_up = words.iter().any(|word| is_in(SUMMARIES, word));
    let says_no_more = words.iter().all(|word| is_in(SUMMARIES, word) || is_in(GROUPS, word));
    let is_named_so = says_no_more && (sums_up || !has_digit(&name.text) && !words.is_empty())
        || words.last().is_some_and(|last| is_in("total totals average averages", last));
    let doubt = if is_sum {
        "is the sum of other rows, so it may be a summary"
    } else {
        "may be a summary of the other rows"
    };
    let message = format!("`{}` {doubt}", shortened(&name.text, 40));
    if (is_sum || is_named_so) && (!name.quoted || all_are_quoted) {
        let help = "delete a row of totals; if it takes part, put quotes round its name alone";
        return source.refuse(name.offset, message, help);
    } else if is_sum || is_named_so || sums_up {
        source.note(name.offset, message + ", but it takes part");
    }
    Ok(())
}
