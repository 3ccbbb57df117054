//! Reads a pool of dice, and refuses the spellings on which dice rollers disagree.
//!
//! ```text
//! pool   = [number] "d" faces { modifier }
//! faces  = number | "%" | "F" | "{" item { "," item } "}"
//! item   = (label | signed [".." signed]) [":" number]
//! number = digits | "(" expression ")"
//! ```

use oddsworks_core::error::Result;

use super::Parser;
use super::expressions::RELATIONS;
use crate::dice::pattern::{Condition, Explode, Item, Keeping, Relation, Rerolling, Sides};
use crate::dice::{Bounds, Pattern};
use crate::lex::{Kind, Modifier};
use crate::syntax::{Expr, ExprKind, Operator, Span};

const COMPARING: &str = "to compare the total of exploding dice, bracket them, like ((3d6!) >= 15)";

/// The numbers of a pool, which its pattern refers to by position.
struct Numbers<'a> {
    exprs: Vec<Expr<'a>>,
    has_brackets: bool,
}

impl<'a> Numbers<'a> {
    fn add(&mut self, expr: Expr<'a>) -> usize {
        self.exprs.push(expr);
        self.exprs.len() - 1
    }
}

impl<'a> Parser<'a> {
    /// Reads from the `d` of a pool of so many `dice`.
    pub(super) fn pool(&mut self, dice: Expr<'a>, has_brackets: bool) -> Result<Expr<'a>> {
        let start = dice.span;
        let mut numbers = Numbers { exprs: vec![dice], has_brackets };
        self.advance();
        let mut pattern = Pattern::new(self.sides(&mut numbers)?);
        while let Kind::Modifier(modifier) = *self.peek() {
            self.modifier(modifier, &mut pattern, &mut numbers)?;
        }
        if let (Some((_, at)), None) = (pattern.cap, &pattern.explosion) {
            return Err(self
                .error_at(at, "`cap` limits explosions, and these dice do not explode")
                .help("to explode once, write d6!cap1\nto limit a total, write min(3d6, 15)"));
        }
        self.advance();
        pattern.has_brackets = numbers.has_brackets;
        pattern.places = numbers.exprs.iter().map(|number| number.span.start).collect();
        let whole = |expr: &Expr| {
            let number = expr.as_literal().filter(|it| it.is_int() && !numbers.has_brackets)?;
            i64::try_from(number.numerator()).ok()
        };
        let Some(written) = numbers.exprs.iter().map(whole).collect::<Option<Vec<_>>>() else {
            return self.node(ExprKind::Pool(pattern.into()), numbers.exprs, start, start);
        };
        let pool = pattern.pool(&written).map_err(|(at, error)| self.point_at(at, error))?;
        let kind = ExprKind::Roll { pool: pool.into(), pattern: pattern.into() };
        self.node(kind, Vec::new(), start, start)
    }

    /// A number with no sign, or a bracket, if one is next.
    fn number(&mut self, numbers: &mut Numbers<'a>) -> Result<Option<usize>> {
        numbers.has_brackets |= self.is_at("(");
        Ok(self.operand()?.map(|number| numbers.add(number)))
    }

    fn signed_number(
        &mut self,
        numbers: &mut Numbers<'a>,
        what: &str,
        help: &str,
    ) -> Result<usize> {
        let start = self.span();
        let is_negative = self.operator(&[("-", true), ("+", false)]) == Some(true);
        let number = self.number(numbers)?.ok_or_else(|| self.expected(what).help(help))?;
        if is_negative {
            let operand = numbers.exprs.remove(number);
            numbers.add(self.node(ExprKind::Negate, vec![operand], start, start)?);
        }
        Ok(number)
    }

    fn sides(&mut self, numbers: &mut Numbers<'a>) -> Result<Sides> {
        let named = [("%", Bounds { min: 1, max: 100 }), ("F", Bounds { min: -1, max: 1 })];
        if let Some(range) = self.operator(&named) {
            return Ok(Sides::Named(range));
        } else if self.is_at("{") {
            return self.bracketed(["{", "}"], |parser| parser.listed(numbers)).map(Sides::Listed);
        }
        let sides = self.number(numbers)?.map(Sides::Counted);
        sides.ok_or_else(|| self.expected("the die's sides").help("write d6, d%, dF or d{2,4,9}"))
    }

    fn listed(&mut self, numbers: &mut Numbers<'a>) -> Result<Vec<Item>> {
        let help = "list faces with commas, like d{2,4,9}, d{1..6} or d{0:19,10:1}\nput a name in brackets, like d{0,(n)}";
        let mut items = Vec::new();
        loop {
            let first = match *self.peek() {
                Kind::Label(label) => {
                    let span = self.advance();
                    numbers.add(self.node(ExprKind::Label(label), Vec::new(), span, span)?)
                }
                _ => self.signed_number(numbers, "a face", help)?,
            };
            let mut after = |sign: &str, what: &str| {
                self.eat(sign).then(|| self.signed_number(numbers, what, help)).transpose()
            };
            let (last, sides) = (after("..", "the last face")?, after(":", "a number of sides")?);
            items.push(Item { first, last, sides });
            if !self.eat(",") && !self.is_at("}") {
                return Err(self.expected("`,` or `}`").help(help));
            } else if self.is_at("}") {
                return Ok(items);
            }
        }
    }

    fn modifier(
        &mut self,
        modifier: Modifier,
        pattern: &mut Pattern,
        numbers: &mut Numbers<'a>,
    ) -> Result<()> {
        let word = self.advance();
        let at = word.start;
        let (kind, is_second) = match modifier {
            Modifier::BareReroll => {
                let start = self.span();
                let faces = self.condition(word, numbers).map(|_| self.quote(self.since(start)));
                let faces = faces.unwrap_or("1".into());
                return Err(self
                    .error_at(at, "a bare `r` is ambiguous: it may reroll once, or until the die shows another face")
                    .help(format!("to reroll once, write ro{faces}\nto reroll until it shows another, write rr{faces}")));
            }
            Modifier::Reroll { is_once } => {
                let reroll = Rerolling { on: self.condition(word, numbers)?, is_once, at };
                ("reroll", pattern.reroll.replace(reroll).is_some())
            }
            Modifier::Explode { compounds } => {
                let on = self.explosive_faces(word, numbers)?;
                let explosion = Explode { on, compounds, word, end: self.since(word).end };
                ("explosion", pattern.explosion.replace(explosion).is_some())
            }
            Modifier::Cap => {
                let Some(cap) = self.number(numbers)? else {
                    let error = self.expected("the maximum number of further throws");
                    return Err(error.help("to explode once, write cap1"));
                };
                ("cap", pattern.cap.replace((cap, at)).is_some())
            }
            Modifier::Keep(end) | Modifier::Drop(end) => {
                let is_compared =
                    RELATIONS.iter().any(|(sign, _)| *self.peek_second() == Kind::Sign(sign));
                if word.end - at == 1
                    && *self.peek() == Kind::PoolEnd
                    && is_compared
                    && !self.may_compare
                {
                    return Err(self
                        .error_at(at, "keeping dice by their faces is not supported")
                        .help("to count them, write 4d6cs>=4\nto add them, list the others as 0, like 4d{0:3,4..6}"));
                }
                let dice =
                    self.number(numbers)?.unwrap_or_else(|| numbers.add(Expr::whole(1, word)));
                let keep = Keeping { dice, end, drops: matches!(modifier, Modifier::Drop(_)) };
                ("keep or drop", pattern.keep.replace(keep).is_some())
            }
            Modifier::Count => {
                ("count", pattern.success.replace(self.condition(word, numbers)?).is_some())
            }
        };
        if is_second {
            let message = format!("a pool takes one {kind}, and this is its second");
            return Err(self.error_at(at, message).help("keep one of them"));
        } else if pattern.keep.is_some() && pattern.explosion.is_some_and(|it| !it.compounds) {
            return Err(self
                .error_at(at, "`!` with keep or drop is ambiguous: a further throw may be a die of its own, or add to the die that exploded")
                .help("to add to the same die, write `!!`, like 5d10!!kh3\nfor dice of their own, write `!` and leave out the keep or drop: the two do not combine"));
        }
        Ok(())
    }

    /// The faces that the modifier `word` names.
    fn condition(&mut self, word: Span, numbers: &mut Numbers<'a>) -> Result<Condition> {
        let (sign, word) = (self.span(), self.quote(word));
        let relation = self.operator(&RELATIONS);
        let help = format!("name them, like {word}1, {word}<=2 or {word}>=8");
        let face = self.signed_number(numbers, &format!("the faces for `{word}`"), &help)?;
        let (strict, step) = match relation {
            Some(Operator::Above) => ('>', 1),
            Some(Operator::Below) => ('<', -1),
            Some(Operator::AtLeast) => return Ok(Condition { relation: Relation::AtLeast, face }),
            Some(Operator::AtMost) => return Ok(Condition { relation: Relation::AtMost, face }),
            _ => return Ok(Condition { relation: Relation::Equal, face }),
        };
        let written = self.quote(numbers.exprs[face].span);
        let next = match numbers.exprs[face].as_literal() {
            Some(face) => (face + dashu_ratio::RBig::from(step)).to_string(),
            None => format!("({written}{step:+})"),
        };
        Err(self
            .error_at(sign.start, format!("`{strict}` in a modifier is ambiguous: some dice rollers include {written}, and some leave it out"))
            .help(format!("to include {written}, write {word}{strict}={written}\nto leave it out, write {word}{strict}={next}")))
    }

    /// With none named, the highest face explodes.
    fn explosive_faces(
        &mut self,
        word: Span,
        numbers: &mut Numbers<'a>,
    ) -> Result<Option<Condition>> {
        if matches!(self.peek(), Kind::PoolEnd | Kind::Modifier(_)) {
            return Ok(None);
        } else if self.may_compare && (self.is_at("=") || self.is_at("==")) {
            let unequal = if self.is_die { "1 - (d6 = 6)" } else { "d6 != 6, with spaces" };
            return Err(self
                .error_at(word.start, "`!=` after a die is ambiguous: it may name the face that explodes, or be a comparison")
                .help(format!("to explode on a face, write d6!6\nfor \"not equal\", write {unequal}\n{COMPARING}")));
        }
        self.condition(word, numbers).map(Some)
    }
}
