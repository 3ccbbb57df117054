//! The tokens of a pool, whose letters are not names.

use oddsworks_core::error::Result;

use super::{Dialect, Kind, Lexer, is_blank, is_digit, starts_name, starts_operand, word};
use crate::dice::End;
use crate::limits;

#[derive(Clone, Copy, PartialEq)]
pub enum Modifier {
    Reroll { is_once: bool },
    BareReroll,
    Explode { compounds: bool },
    Cap,
    Keep(End),
    Drop(End),
    Count,
}

/// A word comes before any word that is a prefix of it.
const MODIFIERS: &[(&str, Modifier)] = &[
    ("ro", Modifier::Reroll { is_once: true }),
    ("rr", Modifier::Reroll { is_once: false }),
    ("r", Modifier::BareReroll),
    ("!!", Modifier::Explode { compounds: true }),
    ("!", Modifier::Explode { compounds: false }),
    ("cap", Modifier::Cap),
    ("kl", Modifier::Keep(End::Lowest)),
    ("kh", Modifier::Keep(End::Highest)),
    ("k", Modifier::Keep(End::Highest)),
    ("dl", Modifier::Drop(End::Lowest)),
    ("dh", Modifier::Drop(End::Highest)),
    ("cs", Modifier::Count),
];

impl Lexer<'_, '_> {
    /// Whether the `d` of a pool is next, and not that of a name.
    pub(super) fn is_at_pool(&self) -> bool {
        let Some(faces) = self.rest.strip_prefix(['d', 'D']) else { return false };
        let name = word(self.rest);
        if let Dialect::Die(names) = self.dialect {
            let is_word = faces.starts_with(|c: char| starts_name(c) && !"fF".contains(c));
            return !is_word && !names.contains(&name);
        }
        let has_count = self.tokens.last().is_some_and(|last| {
            matches!(last.kind, Kind::Number { .. } | Kind::Sign(")"))
                && last.span.end == self.base + self.offset()
        });
        let after = faces.get(1..).unwrap_or_default().trim_start_matches(is_blank);
        let may_be_name = name == "d" && self.has_name_d && !has_count;
        match faces.chars().next() {
            Some('%') => !(may_be_name && starts_operand(after)),
            // In `if a > d{ b = 1 }` the brace opens a block.
            Some('{') => !(may_be_name && after.starts_with(|c| starts_name(c) || c == '}')),
            Some('f') => has_count || name == "df",
            next => next.is_some_and(|c| is_digit(c) || c == '(' || c == 'F'),
        }
    }

    pub(super) fn pool(&mut self) -> Result<()> {
        self.push(Kind::Die, 1);
        self.skip_inner_blanks();
        match self.rest.chars().next() {
            Some('%') => self.push(Kind::Word("%"), 1),
            Some('f' | 'F') => self.push(Kind::Word("F"), 1),
            Some('{') => self.bracket("{", "}")?,
            _ => self.operand()?,
        }
        loop {
            self.skip_inner_blanks();
            let found =
                |&(word, modifier): &(&str, Modifier)| Some((modifier, self.spelling(word)?));
            let Some((modifier, bytes)) = MODIFIERS.iter().find_map(found) else { break };
            self.push(Kind::Modifier(modifier), bytes);
            if !matches!(modifier, Modifier::Cap | Modifier::Keep(_) | Modifier::Drop(_)) {
                let has_relation = self.one_of(&[">=", "<=", "==", ">", "<", "="]);
                // After a bare `!`, a sign goes on with the sum.
                if has_relation || !matches!(modifier, Modifier::Explode { .. }) {
                    self.one_of(&["-", "+"]);
                }
            }
            self.operand()?;
        }
        let end = self.tokens[self.tokens.len() - 1].span.end;
        self.rest = &self.text.text[end - self.base..];
        self.push(Kind::PoolEnd, 0);
        Ok(())
    }

    /// A program's pool ends at a space.
    fn skip_inner_blanks(&mut self) {
        if self.is_die() {
            self.skip_blanks();
        }
    }

    /// Reads one of `signs`, and tells whether one was next.
    fn one_of(&mut self, signs: &[&str]) -> bool {
        self.skip_inner_blanks();
        let sign = self.sign().filter(|(sign, _)| signs.contains(sign));
        sign.inspect(|&(sign, bytes)| self.push(Kind::Sign(sign), bytes)).is_some()
    }

    /// Reads a number or a bracket, if one is next.
    fn operand(&mut self) -> Result<()> {
        self.skip_inner_blanks();
        match self.rest.chars().next() {
            Some('(') => self.bracket("(", ")"),
            Some('0'..='9') => self.digits(),
            _ => Ok(()),
        }
    }

    /// Reads up to the bracket that closes the next one, or to the end.
    fn bracket(&mut self, opening: &'static str, closing: &'static str) -> Result<()> {
        self.brackets = limits::NESTING.check(self.brackets + 1).map_err(|it| self.point_at(it))?;
        let mut open = 0;
        while self.token()? {
            match self.tokens[self.tokens.len() - 1].kind {
                Kind::Sign(sign) if sign == opening => open += 1,
                Kind::Sign(sign) if sign == closing => open -= 1,
                _ => {}
            }
            if open == 0 {
                break;
            }
        }
        self.brackets -= 1;
        Ok(())
    }
}
