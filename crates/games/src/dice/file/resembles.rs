//! Tells a die in notation from the other things that a line of a dice file can be.

/// Whether `text` is meant as an expression, rightly written or not: it starts like one, has dice,
/// and is no list and no sentence.
pub fn resembles(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    let digit = |c: char| c.is_ascii_digit();
    let is_die = |text: &str| {
        let sides = text.strip_prefix('d').unwrap_or_default().trim_start();
        sides.starts_with(|c: char| digit(c) || "%{f".contains(c))
    };
    let is_function = |word: &str| word.starts_with("max") || word.starts_with("min");
    let starts_well = !text.starts_with(char::is_alphabetic) || is_die(&text) || is_function(&text);
    let has_dice =
        text.match_indices('d').any(|(at, _)| text[..at].ends_with(digit) || is_die(&text[at..]));
    let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
    let is_ours = |word: &str| is_function(word) || word == "cap" && text.contains('!');
    let is_sentence = text.split_whitespace().any(|word| is_word(word) && !is_ours(word));
    let mut depth = 0;
    let is_list = text.char_indices().any(|(at, c)| {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        let is_new_number = digit(c)
            && text[..at].ends_with(' ')
            && text[..at].trim_end().ends_with(|c| digit(c) || c == ')' || c == '}');
        depth == 0 && (is_new_number || ",;|\t:[\"".contains(c))
    });
    starts_well && has_dice && !is_list && !is_sentence
}
