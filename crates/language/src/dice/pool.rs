//! Some dice of one kind, with their modifiers.

use std::fmt::{self, Display};

use super::Bounds;

/// The standard spelling leaves this cap out, since stored counts are filed under that spelling.
const UNSPELT_CAP: usize = 20;

/// The modifiers apply in the order of their fields.
#[derive(Debug, Clone, PartialEq)]
pub struct Pool {
    pub dice: usize,
    pub faces: Faces,
    pub reroll: Option<Reroll>,
    pub explosion: Option<Explosion>,
    /// It always keeps fewer than all the dice.
    pub keep: Option<Keep>,
    /// The values that count as 1. The others then count as 0.
    pub success: Option<Bounds>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Faces {
    /// The die has one side for each number in the range.
    Range(Bounds),
    /// The faces are distinct and in ascending order.
    Listed(Vec<Face>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Face {
    pub value: i128,
    pub sides: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reroll {
    pub on: Bounds,
    /// Whether the die is rerolled only once, and not until it shows another face.
    pub is_once: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Explosion {
    pub on: Bounds,
    /// Whether the further throws add to the same die. Otherwise each is a die of its own.
    pub compounds: bool,
    /// The largest number of further throws that one first die can set off.
    pub cap: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Keep {
    pub dice: usize,
    pub end: End,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Highest,
    Lowest,
}

impl Faces {
    /// Takes at least one face, in any order.
    pub fn listing(mut faces: Vec<Face>) -> Self {
        faces.sort_by_key(|face| face.value);
        faces.dedup_by(|later, kept| {
            let is_same = later.value == kept.value;
            kept.sides += if is_same { later.sides } else { 0 };
            is_same
        });
        let range = Bounds { min: faces[0].value, max: faces[faces.len() - 1].value };
        let is_range =
            faces.iter().all(|face| face.sides == 1) && range.count() == faces.len() as i128;
        if is_range { Self::Range(range) } else { Self::Listed(faces) }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Range(range) => *range,
            Self::Listed(faces) => {
                Bounds { min: faces[0].value, max: faces[faces.len() - 1].value }
            }
        }
    }

    pub fn sides(&self) -> usize {
        self.sides_within(Bounds::ALL)
    }

    pub fn distinct(&self) -> usize {
        match self {
            Self::Range(range) => range.count() as usize,
            Self::Listed(faces) => faces.len(),
        }
    }

    pub fn sides_within(&self, bounds: Bounds) -> usize {
        match self {
            Self::Range(range) => range.and(bounds).count() as usize,
            Self::Listed(faces) => {
                faces.iter().filter(|face| bounds.holds(face.value)).map(|face| face.sides).sum()
            }
        }
    }

    /// Returns the faces in ascending order.
    pub fn each(&self) -> Vec<Face> {
        match self {
            Self::Range(range) => {
                (range.min..=range.max).map(|value| Face { value, sides: 1 }).collect()
            }
            Self::Listed(faces) => faces.clone(),
        }
    }
}

impl Pool {
    pub fn plain(dice: usize, faces: Faces) -> Self {
        Self { dice, faces, reroll: None, explosion: None, keep: None, success: None }
    }

    pub fn kept(&self) -> usize {
        self.keep.map_or(self.dice, |keep| keep.dice)
    }

    pub fn explodes_on(&self, face: i128) -> bool {
        self.explosion.is_some_and(|explosion| explosion.on.holds(face))
    }

    /// Whether its dice explode with no cap.
    pub fn is_endless(&self) -> bool {
        self.explosion.is_some_and(|explosion| explosion.cap.is_none())
    }

    /// Whether its total is the plain sum of the values of its first dice.
    pub fn is_sum(&self) -> bool {
        self.keep.is_none() && self.die_success().is_none()
    }

    /// The `success` of a pool whose further throws are dice of their own. The value of a first die
    /// is then the number of successes among its throws.
    pub fn throw_success(&self) -> Option<Bounds> {
        self.success.filter(|_| self.explosion.is_some_and(|explosion| !explosion.compounds))
    }

    /// The `success` of any other pool, which goes by the value of a first die.
    pub fn die_success(&self) -> Option<Bounds> {
        self.success.filter(|_| self.throw_success().is_none())
    }

    /// The bounds of a first die that sets off at most `depth` further throws.
    pub fn die_bounds_at(&self, depth: usize) -> Bounds {
        let throw = self.throw_success().map_or(self.faces.bounds(), |_| Bounds { min: 0, max: 1 });
        throw.hull(throw.times(1 + depth))
    }

    /// The bounds of a first die with all that it sets off, as far as the pool's `depth`.
    pub fn die_bounds(&self) -> Bounds {
        let depth = self.depth();
        if self.is_endless() { self.chain().bounds(depth) } else { self.die_bounds_at(depth) }
    }

    /// The bounds of a first die with all that it sets off, however far that goes.
    pub fn die_extent(&self) -> Bounds {
        if self.is_endless() { self.chain().extent() } else { self.die_bounds() }
    }

    /// The same where its explosions go on no longer than they often do.
    pub fn likely_die_bounds(&self) -> Bounds {
        if self.is_endless() {
            self.chain().bounds(self.chain().depth_at(1.0))
        } else {
            self.die_bounds()
        }
    }

    /// About how far one first die can move its total.
    pub fn jump(&self) -> f64 {
        let die =
            self.die_success().map_or(self.likely_die_bounds(), |_| Bounds { min: 0, max: 1 });
        (die.max - die.min) as f64
    }

    /// The bounds of its total, from those of a first `die`.
    pub fn total(&self, die: Bounds) -> Bounds {
        self.die_success().map_or(die, |_| Bounds { min: 0, max: 1 }).times(self.kept())
    }
}

impl Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faces = match &self.faces {
            Faces::Range(range) => vec![format!("{}..{}", range.min, range.max)],
            Faces::Listed(faces) => {
                faces.iter().map(|face| format!("{}:{}", face.value, face.sides)).collect()
            }
        };
        write!(f, "{}d{{{}}}", self.dice, faces.join(","))?;
        let named = |on: Bounds| match on {
            _ if on.is_open_above() => format!(">={}", on.min),
            _ if on.is_open_below() => format!("<={}", on.max),
            _ if on.min < 0 => format!("={}", on.min),
            _ => on.min.to_string(),
        };
        if let Some(Reroll { on, is_once }) = self.reroll {
            write!(f, "{}{}", if is_once { "ro" } else { "rr" }, named(on))?;
        }
        if let Some(Explosion { on, compounds, cap }) = self.explosion {
            write!(f, "{}{}", if compounds { "!!" } else { "!" }, named(on))?;
            match cap {
                Some(UNSPELT_CAP) => {}
                Some(cap) => write!(f, "cap{cap}")?,
                None => write!(f, "uncapped")?,
            }
        }
        if let Some(Keep { dice, end }) = self.keep {
            write!(f, "{}{dice}", if end == End::Highest { "kh" } else { "kl" })?;
        }
        self.success.map_or(Ok(()), |on| write!(f, "cs{}", named(on)))
    }
}
