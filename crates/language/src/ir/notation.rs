//! What is known of an expression that is dice notation.

use super::{Binary, Expr, Op};
use crate::dice::{Bounds, Pool};

impl Expr {
    /// The pools of its rolls.
    pub fn pools(&self) -> impl Iterator<Item = &Pool> {
        self.parts()
            .filter_map(|part| if let Op::Roll(pool) = &part.op { Some(&**pool) } else { None })
    }

    /// Whether any of its dice explode with no cap. Its total may be bounded all the same.
    pub fn is_endless(&self) -> bool {
        self.pools().any(Pool::is_endless)
    }

    /// Bounds on every total of dice notation. They need not be reached, and explosions can leave
    /// them open.
    pub fn extent(&self) -> Bounds {
        self.bounds_with(Pool::die_extent)
    }

    /// The extent, with each open end brought in to what the pools' `depth` allows.
    pub fn reach(&self) -> Bounds {
        self.bounds_with(Pool::die_bounds)
    }

    /// About how far one die can move the total of dice notation, however rare its face is.
    pub fn jump(&self) -> f64 {
        let range = (self.reach().max - self.reach().min) as f64;
        let jump = match (&self.op, &self.args[..]) {
            (Op::Roll(pool), _) => pool.jump(),
            (Op::Binary(Binary::Multiply), [a, b]) => a.jump() * b.size() + b.jump() * a.size(),
            (Op::Binary(Binary::Divide), [a, b]) => a.jump() / b.size() + 1.0,
            (_, args) => args.iter().map(Self::jump).fold(0.0, f64::max),
        };
        jump.min(range)
    }

    /// About the largest size of dice notation, where explosions are of an ordinary length.
    fn size(&self) -> f64 {
        self.bounds_with(Pool::likely_die_bounds).magnitude() as f64
    }

    fn bounds_with(&self, die: fn(&Pool) -> Bounds) -> Bounds {
        match &self.op {
            Op::Number(number) => Bounds::only((*number).into()),
            Op::Roll(pool) => pool.total(die(pool)),
            Op::Binary(binary) => {
                binary.bounds(self.args[0].bounds_with(die), self.args[1].bounds_with(die))
            }
            _ => Bounds::ALL,
        }
    }

    /// A standard spelling of dice notation. It decides a die's random numbers, so it never changes.
    pub fn spelling(&self) -> String {
        let (binary, [a, b]) = match &self.op {
            Op::Binary(binary) => (binary, [0, 1].map(|side| self.args[side].spelling())),
            Op::Roll(pool) => return format!("({pool})"),
            _ => return self.as_number().expect("dice notation").to_string(),
        };
        let sign = match binary {
            Binary::Max => return format!("max({a},{b})"),
            Binary::Min => return format!("min({a},{b})"),
            Binary::Add => "+",
            Binary::Subtract => "-",
            Binary::Multiply => "*",
            Binary::Divide => "/",
            Binary::AtLeast => ">=",
            Binary::Above => ">",
            Binary::Equal => "=",
            Binary::Remainder | Binary::Power => unreachable!("dice notation has neither"),
        };
        format!("({a}{sign}{b})")
    }
}
