//! Who starts where.

#[derive(Debug, Clone)]
pub struct Lineup {
    /// By seat from the front, the player's number.
    pub line: Vec<usize>,
    /// The seats whose players are shuffled for each trial, ascending: none, or at least two.
    pub shuffled: Vec<usize>,
}

impl Lineup {
    pub fn listed(size: usize) -> Self {
        Self { line: (0..size).collect(), shuffled: Vec::new() }
    }

    /// `seated` has, by seat, the player who must take it. The others fill the gaps.
    pub fn around(seated: &[Option<usize>], is_random: bool) -> Self {
        let mut has_seat = vec![false; seated.len()];
        seated.iter().flatten().for_each(|&player| has_seat[player] = true);
        let mut others = (0..seated.len()).filter(|&player| !has_seat[player]);
        let line = seated.iter().filter_map(|player| player.or_else(|| others.next())).collect();
        let open = Vec::from_iter((0..seated.len()).filter(|&seat| seated[seat].is_none()));
        Self { line, shuffled: if is_random && open.len() > 1 { open } else { Vec::new() } }
    }

    pub fn is_listed(&self) -> bool {
        self.shuffled.is_empty() && self.line.is_sorted()
    }

    /// Players who can start side by side, such that no such pair is worse than all of them. Players
    /// are the worse the lower their `merit`.
    pub fn worst_neighbours(&self, merit: impl Fn(usize) -> f64) -> Vec<[usize; 2]> {
        let mut drawn = Vec::from_iter(self.shuffled.iter().map(|&seat| self.line[seat]));
        drawn.sort_by(|&a, &b| merit(a).total_cmp(&merit(b)));
        let is_open = |seat| self.shuffled.binary_search(&seat).is_ok();
        let pair = |seat: usize| match [is_open(seat - 1), is_open(seat)] {
            [true, true] => [drawn[0], drawn[1]],
            [true, false] => [drawn[0], self.line[seat]],
            [false, true] => [self.line[seat - 1], drawn[0]],
            [false, false] => [self.line[seat - 1], self.line[seat]],
        };
        (1..self.line.len()).map(pair).collect()
    }
}
