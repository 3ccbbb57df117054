//! Who beats whom.

use oddsworks_core::stats::IntervalCache;
use oddsworks_core::text::listed;

use super::ranking::ROUNDING;
use crate::digits::{brief, stated};
use crate::view::{MetricView, RowView};
use crate::wording::Wording;

/// The search for a cycle tries every one among eight rivals within this many steps.
const MAX_STEPS: usize = 50_000;
const LONGEST_CYCLE: usize = 8;

pub struct Contests<'a> {
    metric: MetricView<'a>,
    /// The edges, indexed by winner and then by loser.
    edges: Vec<Vec<Option<Edge<'a>>>>,
}

/// One rival wins more often than it loses, by the exact values or clearly by the estimates.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub wins: RowView<'a>,
    pub losses: RowView<'a>,
    pub size: f64,
}

impl<'a> Contests<'a> {
    /// The intervals hold simultaneously over this many `tables`.
    pub fn of(metric: MetricView<'a>, tables: usize) -> Self {
        let family = metric.findings.len() * tables;
        let mut intervals = IntervalCache::default();
        let mut edge = |rival, other| {
            let wins = metric.cell(rival, other)?;
            let losses = metric.cell(other, rival)?;
            let [won, lost] = [wins, losses].map(|row| {
                metric.outcome.simultaneous_interval(family, row.finding, &mut intervals)
            });
            let size = match wins.finding.exact.zip(losses.finding.exact) {
                Some((won, lost)) => (won > lost * (1.0 + ROUNDING)).then_some(won - lost),
                None => (won.low > lost.high).then_some(won.value - lost.value),
            };
            Some(Edge { wins, losses, size: size? })
        };
        let rivals = 0..metric.group.labels.subjects.len();
        let edges =
            rivals.clone().map(|rival| rivals.clone().map(|other| edge(rival, other)).collect());
        Self { metric, edges: edges.collect() }
    }

    pub fn edge(&self, rival: usize, other: usize) -> Option<Edge<'a>> {
        self.edges[rival][other]
    }

    /// The narrowest edge of a rival that beats every other.
    fn champion(&self) -> Option<Edge<'a>> {
        let beats_all = |edges: &&Vec<_>| edges.iter().flatten().count() == self.edges.len() - 1;
        let edges = self.edges.iter().find(beats_all)?;
        edges.iter().flatten().copied().min_by(|a, b| a.size.total_cmp(&b.size))
    }

    /// The longest cycle that is found, and of those the one whose weakest edge is strongest.
    fn cycle(&self) -> Vec<Edge<'a>> {
        let mut search = Search { contests: self, best: Vec::new(), steps: 0 };
        for start in 0..self.edges.len() {
            search.extend(&mut vec![start]);
        }
        search.best
    }

    /// The answer without its numbers.
    pub fn gist(&self, wording: &Wording) -> String {
        let noun = &self.metric.group.metric.subject;
        let cycle = self.cycle();
        match self.champion() {
            Some(edge) if self.edges.len() == 2 => beats(edge, wording),
            Some(edge) => format!("{} beats every other {noun}", winner(edge, wording)),
            None if !cycle.is_empty() => {
                let rivals = cycle.iter().chain(&cycle[..1]).map(|&edge| winner(edge, wording));
                format!("there is a cycle {}", Vec::from_iter(rivals).join(" > "))
            }
            None => format!("no {noun} clearly beats every other"),
        }
    }

    pub fn sentences(&self, wording: &Wording) -> Vec<String> {
        let noun = &self.metric.group.metric.subject;
        let score = |wins: RowView, losses: RowView| {
            format!("{} against {}", stated(wins), brief(losses.finding))
        };
        let champion = self.champion().map(|edge| match self.edges.len() {
            2 => format!("{}: {}.", beats(edge, wording), score(edge.wins, edge.losses)),
            _ => format!(
                "{}, and {} most narrowly: {}.",
                self.gist(wording),
                wording.subject(&edge.wins.finding.estimand.target),
                score(edge.wins, edge.losses)
            ),
        });
        let cycle = Some(self.cycle()).filter(|cycle| !cycle.is_empty()).map(|cycle| {
            let step = |&edge: &Edge| format!("{} in {}", beats(edge, wording), stated(edge.wins));
            format!("There is a cycle: {}.", listed(&Vec::from_iter(cycle.iter().map(step))))
        });
        let sentences = Vec::from_iter(champion.into_iter().chain(cycle));
        match Vec::from_iter(self.metric.rows().take(3))[..] {
            _ if !sentences.is_empty() => sentences,
            [wins, losses] => {
                let [one, other] =
                    [wins, losses].map(|row| wording.subject(&row.finding.estimand.subject));
                let score = score(wins, losses);
                vec![format!("Neither {one} nor {other} clearly beats the other: {score}.")]
            }
            _ => vec![format!("No {noun} clearly beats every other.")],
        }
    }
}

fn winner(edge: Edge, wording: &Wording) -> String {
    wording.subject(&edge.wins.finding.estimand.subject)
}

fn beats(edge: Edge, wording: &Wording) -> String {
    let loser = wording.subject(&edge.wins.finding.estimand.target);
    format!("{} beats {loser}", winner(edge, wording))
}

struct Search<'c, 'a> {
    contests: &'c Contests<'a>,
    best: Vec<Edge<'a>>,
    steps: usize,
}

impl Search<'_, '_> {
    /// Tries every continuation of `path`, whose first rival has its lowest index.
    fn extend(&mut self, path: &mut Vec<usize>) {
        self.steps += 1;
        let last = path[path.len() - 1];
        if self.contests.edge(last, path[0]).is_some() {
            let nexts = path.iter().cycle().skip(1);
            let edges = path.iter().zip(nexts).filter_map(|(&a, &b)| self.contests.edge(a, b));
            let cycle = Vec::from_iter(edges);
            let weakest = |cycle: &[Edge]| cycle.iter().fold(1.0, |size, edge| edge.size.min(size));
            if (cycle.len(), weakest(&cycle)) > (self.best.len(), weakest(&self.best) + ROUNDING) {
                self.best = cycle;
            }
        }
        for next in path[0] + 1..self.contests.edges.len() {
            let has_room = path.len() < LONGEST_CYCLE && self.steps < MAX_STEPS;
            if has_room && self.contests.edge(last, next).is_some() && !path.contains(&next) {
                path.push(next);
                self.extend(path);
                path.pop();
            }
        }
    }
}
