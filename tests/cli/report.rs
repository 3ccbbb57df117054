//! Every kind of chart shows the numbers of the CSV.

use std::collections::HashSet;

use roxmltree::Document;

use crate::charts::{
    Axis, Run, SLACK, assert_numbered, centre, coordinate, mark, marks, middle, read_number,
    rectangle, tagged, texts,
};
use crate::support::{Row, Sandbox, number, rows};
use crate::text::HOSTILE;

/// Thirty players whose names start alike, in a game, with the weakest moved, and in several orders.
pub fn long_names() -> String {
    let name = |player: usize| format!("Aaliyah Montgomery-Fitzgerald the {}th", player + 4);
    let entry = |player: usize| format!("'{}' = {}", name(player), (40 + player) as f64 / 100.0);
    let table = |seat: usize| {
        let mut entries = Vec::from_iter((1..30).map(entry));
        entries.insert(seat, entry(0));
        format!("{{ {} }}", entries.join(", "))
    };
    let start = |title: &str| format!("[[experiment]]\nname = '{title}'\ngame = 'knockout'\n");
    let weakest = name(0);
    [
        "trials = 2000\nexact = false\n".into(),
        format!("{}players = {}\nmetrics = ['win', 'place']\n", start("squad"), table(0)),
        format!("{}players = {}\n", start("moved"), table(0)),
        format!("sweep.'players.{weakest}' = [0.2, 0.25, 0.3, 0.35]\n"),
        format!("{}focus = {{ subject = '{weakest}' }}\n", start("orders")),
        format!("sweep.players = [{}]\n", [0, 10, 20, 29].map(table).join(", ")),
    ]
    .concat()
}

#[test]
fn bars_run_from_zero_to_the_estimates() {
    let run = Run::with("game = 'dice'; set = 'rowett'; metrics = ['beats_all', 'profit']");
    for row in &run.rows {
        let chart = run.chart(&row["metric"].replace('_', " "));
        let x = Axis::of(&chart, "x");
        let mark = mark(&chart, &row["subject"]);
        let left = coordinate(rectangle(mark), "x");
        x.assert(left, number(row, "estimate").min(0.0));
        x.assert(left + coordinate(rectangle(mark), "width"), number(row, "estimate").max(0.0));
        x.assert_interval(mark, "x", row);
        assert_eq!(texts(mark)[0], row["subject"]);
        assert_numbered(mark, row);
    }
}

#[test]
fn a_sweep_puts_each_estimate_over_its_value_of_the_key() {
    for (skills, is_geometric) in [("[0.2, 0.3, 0.7, 0.8]", false), ("[0.05, 0.1, 0.2, 0.4]", true)]
    {
        let run = Run::with(&format!("game = 'knockout'; size = 2; sweep.skill = {skills}"));
        let chart = run.chart("win by skill");
        let [x, y] = ["x", "y"].map(|name| Axis::of(&chart, name));
        assert_eq!(x.is_logarithmic, is_geometric);
        for row in &run.rows {
            let mark = mark(&chart, &format!("{}, skill = {}", row["subject"], row["skill"]));
            x.assert(centre(mark)[0], number(row, "skill"));
            y.assert(centre(mark)[1], number(row, "estimate"));
            y.assert_interval(mark, "y", row);
        }
    }
}

#[test]
fn tiny_chances_get_a_logarithmic_axis() {
    let keys = "game = 'knockout'; trials = 3e5; metrics = 'duels_at_least'; size = 2; skill = 0.5";
    let run = Run::with(&format!("{keys}; values = [1, 15, 20, 22]"));
    let dots = run.chart("duels at least, on a log scale");
    let x = Axis::of(&dots, "x");
    assert!(x.is_logarithmic);
    for row in &run.rows {
        x.assert(
            centre(mark(&dots, &format!("duels ≥ {}", row["target"])))[0],
            number(row, "estimate"),
        );
    }

    let run = Run::with(
        "game = 'program'; trials = 3e5; program = \"param n = 1\\nevent e = d(n) == 1\"; \
         sweep.'params.n' = [2, 100, 500, 2000]",
    );
    let chart = run.chart("e by n, on a log scale");
    let y = Axis::of(&chart, "y");
    assert!(y.is_logarithmic);
    for row in &run.rows {
        y.assert(
            centre(mark(&chart, &format!("e, n = {}", row["params.n"])))[1],
            number(row, "estimate"),
        );
    }
}

#[test]
fn a_distribution_has_its_bars_and_its_curve_whichever_part_is_measured() {
    let keys = "game = 'dice'; dice = { A = '2d4' }; metrics = ";
    let both = Run::with(&format!("{keys}['total_exactly', 'total_at_least']"));
    let one = ["exactly", "at_least"].map(|part| Run::with(&format!("{keys}['total_{part}']")));
    for run in one.iter().chain([&both]) {
        let chart = run.chart("total: distribution");
        let x = Axis::of(&chart, "x");
        let [heights, shares] = &Axis::all(&chart, "y")[..] else { panic!("two panels") };
        for row in &both.rows {
            let value = number(row, "target");
            if row["metric"] == "total_exactly" {
                let bar = rectangle(mark(&chart, &format!("total = {value}")));
                x.assert(middle(bar, "x"), value);
                heights.assert(coordinate(bar, "y"), number(row, "estimate"));
            } else {
                let [across, up] = centre(mark(&chart, &format!("total ≥ {value}")));
                x.assert(across, value);
                shares.assert(up, number(row, "estimate"));
            }
        }
    }
}

#[test]
fn many_fine_values_are_drawn_in_round_ranges() {
    let run = Run::with(
        "game = 'program'; program = 'output x = d1000000 / 1048576.0'; trials = 1e5; \
         metrics = 'output_quantile'",
    );
    assert!(run.page.contains("Each bar is a range of 0.01."));
    let chart = run.chart("x: distribution");
    let hover = |name| tagged(mark(&chart, name), "title").next().unwrap().text().unwrap();
    let share = |name| read_number(hover(name).rsplit(' ').next().unwrap()).unwrap();
    assert!(
        (share("x from 0.5") - 0.0105).abs() < 0.002 && (share("x ≥ 0.5") - 0.4757).abs() < 0.01
    );
}

/// The cell of `name` lies where a row and a column with these `labels` meet.
#[track_caller]
fn assert_cell(chart: &Document, name: &str, labels: [&str; 2], row: &Row) -> f64 {
    let cell = mark(chart, name);
    for (label, axis, baseline) in [(labels[0], "y", 4.0), (labels[1], "x", 0.0)] {
        let mut named = chart.root_element().children().filter(|node| node.text() == Some(label));
        let is_in_line = |text| {
            (coordinate(text, axis) - baseline - middle(rectangle(cell), axis)).abs() < SLACK
        };
        assert!(named.any(is_in_line), "{name} is not in line with {label}");
    }
    assert_numbered(cell, row);
    coordinate(rectangle(cell), "fill-opacity")
}

#[test]
fn a_heat_map_of_a_matrix_matches_its_key() {
    let run = Run::with("game = 'ladder'; lines = 4; rungs = 7");
    let chart = run.chart("end: heat map");
    let key = tagged(chart.root(), "rect").filter(|rect| rect.attribute("height") == Some("9"));
    let key = Vec::from_iter(key);
    for row in &run.rows {
        let name = format!("{} → {}", row["subject"], row["target"]);
        let opacity = assert_cell(&chart, &name, [&row["subject"], &row["target"]], row);
        // The key runs from nothing to twice an even share.
        let along = 2.0 * number(row, "estimate");
        let swatch = key[(along * (key.len() - 1) as f64).round() as usize];
        assert!((opacity - coordinate(swatch, "fill-opacity")).abs() < 0.04);
        let colour = rectangle(mark(&chart, &name)).attribute("fill");
        assert!(opacity < 0.08 || colour == swatch.attribute("fill"));
    }
}

#[test]
fn a_sweep_of_two_long_keys_is_a_heat_map() {
    let run = Run::with(
        "game = 'ladder'; metrics = ['home']; sweep.lines = { from = 3, to = 9 }; \
         sweep.rungs = { from = 10, to = 80, step = 10 }",
    );
    let chart = run.chart("home by rungs and lines");
    let mut shades = Vec::from_iter(run.rows.iter().map(|row| {
        let name = format!("home, rungs = {}, lines = {}", row["rungs"], row["lines"]);
        [number(row, "estimate"), assert_cell(&chart, &name, [&row["rungs"], &row["lines"]], row)]
    }));
    shades.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert!(shades.is_sorted_by(|a, b| a[1] <= b[1]) && shades[0][1] < 0.1 && shades[55][1] > 0.7);
    assert_eq!(tagged(chart.root(), "title").count(), 56);
}

#[test]
fn arrows_point_from_winners_to_losers_whose_labels_have_their_throws() {
    let run = Run::with("game = 'dice'; set = 'rowett'; count = 2");
    let chart = run.chart("who beats whom");
    let dots = Vec::from_iter(tagged(chart.root(), "circle"));
    let dot = |die: &str| dots[["A", "B", "C"].iter().position(|name| *name == die).unwrap()];
    assert!(
        dots.iter()
            .map(|dot| dot.next_sibling().unwrap().text().unwrap())
            .eq(["A ×2", "B ×2", "C ×2"])
    );
    for row in run.rows.iter().filter(|row| row["metric"] == "win") {
        let arrows = marks(&chart, &format!("{} ×2 > {} ×2", row["subject"], row["target"]));
        assert_eq!(arrows.len(), usize::from(number(row, "exact") > 0.5));
        for shaft in arrows.into_iter().map(|arrow| Vec::from_iter(tagged(arrow, "line"))) {
            assert_eq!(coordinate(shaft[0], "x1"), coordinate(dot(&row["subject"]), "cx"));
            assert_eq!(coordinate(shaft[1], "x2"), coordinate(dot(&row["target"]), "cx"));
        }
    }
}

#[test]
fn a_study_draws_its_errors_over_its_trials() {
    let sandbox =
        Sandbox::with("[[experiment]]\ngame = 'ladder'\nlines = 3\nrungs = 4\nmetrics = ['home']");
    sandbox.ok("converge c.toml --out out --trials 3000 --replicates 20");
    let rows = rows(&sandbox.read("out/convergence.csv"));
    let run = Run { page: sandbox.read("out/report.html"), rows };
    for (title, column) in
        [("error against trials", "rmse"), ("coverage against trials", "coverage")]
    {
        let chart = run.chart(title);
        let marks =
            Vec::from_iter(tagged(chart.root(), "title").map(|title| title.parent().unwrap()));
        assert_eq!(marks.len(), run.rows.len());
        for (mark, row) in marks.into_iter().zip(&run.rows) {
            Axis::of(&chart, "x").assert(centre(mark)[0], number(row, "trials"));
            Axis::of(&chart, "y").assert(centre(mark)[1], number(row, column));
        }
    }
}

#[test]
fn twelve_series_differ_and_match_their_legend() {
    let run = Run::with(
        "game = 'knockout'; size = 12; exact = false; sweep.skill = [0.4, 0.5, 0.6, 0.7]",
    );
    let chart = run.chart("win by skill");
    let look =
        |mark| ["d", "fill"].map(|name| tagged(mark, "path").next().unwrap().attribute(name));
    let mut looks = HashSet::new();
    for name in run.rows[..12].iter().map(|row| &row["subject"]) {
        let entry = tagged(chart.root(), "title").find(|title| title.text() == Some(name)).unwrap();
        let own = look(mark(&chart, &format!("{name}, skill = 0.5")));
        assert!(own == look(entry.parent().unwrap()) && looks.insert(own));
    }
}

#[test]
fn long_names_stay_apart_and_the_player_who_is_moved_is_drawn() {
    let run = Run::of(&long_names());
    let bars = run.chart("win");
    let names = run.rows[..30].iter().map(|row| texts(mark(&bars, &row["subject"]))[0]);
    assert_eq!(HashSet::<_>::from_iter(names).len(), 30);

    let weakest = &run.rows[0]["subject"];
    let moved = run.chart(&format!("win by players.{weakest}"));
    mark(&moved, &format!("{weakest}, players.{weakest} = 0.2"));
    let orders = run.chart(&format!("win {weakest} by case"));
    let labels = tagged(orders.root(), "title").map(|title| texts(title.parent().unwrap())[0]);
    assert_eq!(HashSet::<_>::from_iter(labels).len(), 4);
}

#[test]
fn a_row_in_focus_is_drawn_among_thousands() {
    let run = Run::with(
        "game = 'ladder'; lines = 7; rungs = 40; metrics = ['outcome']; focus = { target = '4 1 2 3 7 5 6' }",
    );
    let chart = run.chart("outcome");
    mark(&chart, "4 1 2 3 7 5 6");
    assert!(run.rows.len() == 5_040 && tagged(chart.root(), "title").count() <= 30);
}

#[test]
fn every_chart_can_be_saved_as_a_file_with_the_same_marks() {
    let run = Run::of(&HOSTILE.replace("-2.5", "it's 100% #1 \\uffff"));
    let figures = Vec::from_iter(run.page.split("<figure").skip(1));
    assert!(figures.len() > 1);
    for figure in figures {
        let url =
            figure.split_once("href=\"data:image/svg+xml,").unwrap().1.split('"').next().unwrap();
        let mut pieces = url.split('%');
        let mut bytes = Vec::from(pieces.next().unwrap());
        for piece in pieces {
            bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
            bytes.extend(piece[2..].bytes());
        }
        let text = String::from_utf8(bytes).unwrap();
        let file = Document::parse(&text).unwrap();
        assert!(file.root_element().has_tag_name(("http://www.w3.org/2000/svg", "svg")));
        assert!(!url.contains('#') && tagged(file.root(), "script").next().is_none());

        let inline = &figure[figure.find("<svg").unwrap()..figure.find("</figure>").unwrap()];
        let inline = inline.replace('\u{ffff}', "\u{fffd}");
        assert!(texts(file.root()).ends_with(&texts(Document::parse(&inline).unwrap().root())));
    }
}
