//! The ways in which a whole ladder can come out, in the order of their rows.

/// More than any ladder has whose outcomes are listed.
const ROOM: usize = 10;

/// By start, the end of its ball.
#[derive(Debug, Clone, Copy)]
pub struct Ends {
    ends: [usize; ROOM],
    lines: usize,
}

impl std::ops::Deref for Ends {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.ends[..self.lines]
    }
}

impl Ends {
    /// Every outcome, in dictionary order.
    pub fn all(lines: usize) -> impl Iterator<Item = Self> {
        let straight = Self { ends: std::array::from_fn(|start| start), lines };
        std::iter::successors(Some(straight), |ends| ends.next())
    }

    fn next(mut self) -> Option<Self> {
        let ends = &mut self.ends[..self.lines];
        let last_rise = ends.windows(2).rposition(|pair| pair[0] < pair[1])?;
        let next_larger = ends.iter().rposition(|&end| end > ends[last_rise])?;
        ends.swap(last_rise, next_larger);
        ends[last_rise + 1..].reverse();
        Some(self)
    }

    pub fn at_home(&self) -> usize {
        self.iter().enumerate().filter(|(start, end)| start == *end).count()
    }

    /// Such as `2 3 1`.
    pub fn label(&self) -> String {
        self.iter().map(|end| (end + 1).to_string()).collect::<Vec<_>>().join(" ")
    }
}
