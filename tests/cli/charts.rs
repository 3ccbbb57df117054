//! Reads a page's charts as a person would: each mark against the ticks of its axes.

use roxmltree::{Document, Node};

use crate::support::{Row, Sandbox, number, rows};

/// Coordinates are written to a tenth of a unit, those of ticks too.
pub const SLACK: f64 = 0.16;

pub struct Run {
    pub page: String,
    pub rows: Vec<Row>,
}

impl Run {
    pub fn of(config: &str) -> Self {
        let sandbox = Sandbox::with(config);
        let rows = rows(&sandbox.estimates("out", ""));
        Self { page: sandbox.read("out/report.html"), rows }
    }

    /// One experiment of few trials, so that intervals are wide. `keys` has `; ` between its lines.
    pub fn with(keys: &str) -> Self {
        Self::of(&format!("trials = 400\n[[experiment]]\n{}", keys.replace("; ", "\n")))
    }

    #[track_caller]
    pub fn chart(&self, title: &str) -> Document<'_> {
        let label = self.page.find(&format!("aria-label=\"{title}\"")).expect(title);
        let start = self.page[..label].rfind("<svg").unwrap();
        let end = label + self.page[label..].find("</svg>").unwrap() + "</svg>".len();
        Document::parse(&self.page[start..end]).unwrap()
    }
}

pub fn coordinate(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

pub fn tagged<'a>(within: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    within.descendants().filter(move |node| node.has_tag_name(tag))
}

pub fn texts<'a>(within: Node<'a, 'a>) -> Vec<&'a str> {
    tagged(within, "text").filter_map(|node| node.text()).collect()
}

/// Reads a number such as `1,000` or `12.5%`.
pub fn read_number(text: &str) -> Option<f64> {
    let value: f64 = text.trim_end_matches('%').replace(',', "").parse().ok()?;
    Some(if text.ends_with('%') { value / 100.0 } else { value })
}

#[derive(Clone, Copy)]
struct Tick {
    value: f64,
    position: f64,
}

pub struct Axis {
    ticks: Vec<Tick>,
    pub is_logarithmic: bool,
}

impl Axis {
    /// The axes called `x` or `y` in a chart, from the numbered grid lines that cross them.
    pub fn all(chart: &Document, name: &str) -> Vec<Self> {
        let tick = |line: Node| {
            let [from, to] = [1, 2].map(|end| coordinate(line, &format!("{name}{end}")));
            let value = read_number(line.next_sibling()?.text()?)?;
            (from == to && line.has_attribute("opacity")).then_some(Tick { value, position: from })
        };
        let ticks = Vec::from_iter(tagged(chart.root(), "line").filter_map(tick));
        let axis = |ticks: &[Tick]| {
            let mut axis = Self { ticks: ticks.into(), is_logarithmic: false };
            axis.is_logarithmic = !ticks.iter().all(|tick| axis.has(tick.position, tick.value));
            ticks.iter().for_each(|tick| axis.assert(tick.position, tick.value));
            axis
        };
        ticks.chunk_by(|a, b| a.value < b.value).map(axis).collect()
    }

    pub fn of(chart: &Document, name: &str) -> Self {
        Self::all(chart, name).remove(0)
    }

    pub fn has(&self, position: f64, value: f64) -> bool {
        let [first, .., last] = self.ticks[..] else { panic!("an axis needs two ticks") };
        let map = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let share = (map(value) - map(first.value)) / (map(last.value) - map(first.value));
        (position - first.position - share * (last.position - first.position)).abs() < SLACK
    }

    #[track_caller]
    pub fn assert(&self, position: f64, value: f64) {
        assert!(self.has(position, value), "{value} is not at {position}");
    }

    /// Asserts that the ends of the line in `mark`, along this axis called `name`, are those of the
    /// interval.
    #[track_caller]
    pub fn assert_interval(&self, mark: Node, name: &str, row: &Row) {
        let line = tagged(mark, "line").next().unwrap();
        self.assert(coordinate(line, &format!("{name}1")), number(row, "ci_low"));
        self.assert(coordinate(line, &format!("{name}2")), number(row, "ci_high"));
    }
}

/// The shapes that show `name` on hover, in the order drawn.
pub fn marks<'a>(chart: &'a Document, name: &str) -> Vec<Node<'a, 'a>> {
    let titles = tagged(chart.root(), "title");
    let own = titles.filter(|title| title.text().unwrap().starts_with(&format!("{name}: ")));
    own.map(|title| title.parent().unwrap()).collect()
}

#[track_caller]
pub fn mark<'a>(chart: &'a Document, name: &str) -> Node<'a, 'a> {
    *marks(chart, name).first().expect(name)
}

/// The `x` and `y` of the marker in `mark`.
pub fn centre(mark: Node) -> [f64; 2] {
    let transform = tagged(mark, "path").next().unwrap().attribute("transform").unwrap();
    let mut numbers = transform.split(['(', ' ', ')']).filter_map(|part| part.parse().ok());
    [(); 2].map(|()| numbers.next().unwrap())
}

pub fn rectangle<'a>(mark: Node<'a, 'a>) -> Node<'a, 'a> {
    tagged(mark, "rect").next().unwrap()
}

/// The middle of a rectangle along `x` or `y`.
pub fn middle(rectangle: Node, name: &str) -> f64 {
    coordinate(rectangle, name)
        + coordinate(rectangle, if name == "x" { "width" } else { "height" }) / 2.0
}

/// Asserts that the last text in `mark` is the row's estimate, rounded.
#[track_caller]
pub fn assert_numbered(mark: Node, row: &Row) {
    let written = read_number(texts(mark).pop().unwrap()).unwrap();
    assert!((written - number(row, "estimate")).abs() <= number(row, "std_error") * 2.0 + 1e-12);
}
