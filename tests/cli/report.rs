//! The page's charts, read as a reader would: each mark against the ticks of its axes.

use roxmltree::{Document, Node};

use crate::support::{Row, Sandbox, number, rows};

/// Coordinates are written to a tenth of a unit, those of ticks too.
const SLACK: f64 = 0.15;

struct Run {
    page: String,
    rows: Vec<Row>,
}

impl Run {
    fn of(config: &str) -> Self {
        let sandbox = Sandbox::with(config);
        let rows = rows(&sandbox.estimates("out", ""));
        Self { page: sandbox.read("out/report.html"), rows }
    }

    fn chart(&self, title: &str) -> Document<'_> {
        let label = self.page.find(&format!("aria-label=\"{title}")).expect(title);
        let start = self.page[..label].rfind("<svg").unwrap();
        let end = label + self.page[label..].find("</svg>").unwrap() + "</svg>".len();
        Document::parse(&self.page[start..end]).unwrap()
    }
}

struct Tick {
    value: f64,
    position: f64,
}

fn coordinate(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

/// The numbered grid lines that cross the axis `x` or `y`.
fn ticks(chart: &Document, axis: &str) -> Vec<Tick> {
    let tick = |line: Node| {
        let [from, to] = [1, 2].map(|end| coordinate(line, &format!("{axis}{end}")));
        let value = line.next_sibling()?.text()?.parse().ok()?;
        (from == to).then_some(Tick { value, position: from })
    };
    chart.descendants().filter(|node| node.has_tag_name("line")).filter_map(tick).collect()
}

#[track_caller]
fn assert_at(ticks: &[Tick], position: f64, value: f64) {
    let [first, .., last] = ticks else { panic!("an axis needs two ticks") };
    let share = (value - first.value) / (last.value - first.value);
    let expected = first.position + share * (last.position - first.position);
    assert!((position - expected).abs() < SLACK, "{value} is at {position}, not {expected}");
}

fn dots<'a>(chart: &'a Document) -> Vec<Node<'a, 'a>> {
    chart.descendants().filter(|node| node.has_tag_name("circle")).collect()
}

#[test]
fn dots_and_bars_lie_at_the_estimates_and_their_intervals() {
    let run = Run::of(
        "trials = 300\nexact = false\n[[experiment]]\ngame = 'knockout'\nplayers = [0.3, 0.5, 0.6]",
    );
    let chart = run.chart("win: estimates");
    let x = ticks(&chart, "x");
    assert_eq!(dots(&chart).len(), run.rows.len());
    for (dot, row) in dots(&chart).into_iter().zip(&run.rows) {
        let bar = dot.prev_sibling().unwrap();
        assert_at(&x, coordinate(dot, "cx"), number(row, "estimate"));
        assert_at(&x, coordinate(bar, "x1"), number(row, "ci_low"));
        assert_at(&x, coordinate(bar, "x2"), number(row, "ci_high"));
    }
}

#[test]
fn a_sweep_puts_each_estimate_over_its_value_of_the_key() {
    let run = Run::of(
        "trials = 300\n[[experiment]]\ngame = 'knockout'\nsize = 3\nmetrics = ['duels']\n\
         sweep.skill = [0.2, 0.3, 0.7, 0.8]",
    );
    let chart = run.chart("duels by skill");
    let [x, y] = ["x", "y"].map(|axis| ticks(&chart, axis));
    assert!(dots(&chart).len() >= run.rows.len());
    for (dot, row) in dots(&chart).into_iter().zip(&run.rows) {
        let bar = dot.prev_sibling().unwrap();
        assert_at(&x, coordinate(dot, "cx"), number(row, "skill"));
        assert_at(&y, coordinate(dot, "cy"), number(row, "estimate"));
        assert_at(&y, coordinate(bar, "y1"), number(row, "ci_low"));
        assert_at(&y, coordinate(bar, "y2"), number(row, "ci_high"));
    }
}
