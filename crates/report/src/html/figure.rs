//! A chart with its caption.

use std::fmt::Write;

use maud::{Markup, html};
use oddsworks_core::text::printable;

use super::chart::{Drawing, WIDTH};
use super::prose::prose;

pub struct Figure {
    pub title: String,
    /// The caption is in whole sentences.
    pub caption: String,
    pub drawing: Drawing,
}

impl Figure {
    pub fn new(title: impl Into<String>, caption: impl Into<String>, drawing: Drawing) -> Self {
        Self { title: title.into(), caption: caption.into(), drawing }
    }

    pub fn markup(&self, experiment: &str) -> Markup {
        let title = printable(&self.title);
        let height = self.drawing.height.ceil();
        html! {
            figure {
                figcaption {
                    b { (title) "." } " " (prose(&self.caption)) " "
                    a download={ (file_stem(&format!("{experiment} {title}"))) ".svg" } href=(data_url(&self.standalone(experiment))) { "Save as SVG" }
                }
                svg role="img" aria-label=(title) viewBox={ "0 0 " (WIDTH) " " (height) }
                    font-family="sans-serif" font-size="12" fill="currentColor" { (self.drawing.shapes) }
            }
        }
    }

    /// A file with its own title, background and size.
    fn standalone(&self, experiment: &str) -> String {
        const MARGIN: f64 = 8.0;
        let title = format!("{experiment}: {}", self.title);
        let heading = super::chart::heading(&title);
        let width = WIDTH + 2.0 * MARGIN;
        let height = (heading.height + self.drawing.height + 2.0 * MARGIN).ceil();
        let file = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(1.5 * width) height=(1.5 * height) viewBox={ "0 0 " (width) " " (height) }
                font-family="sans-serif" font-size="12" color="#1a1a1a" fill="currentColor" {
                title { (printable(&title)) }
                desc { (printable(&self.caption)) }
                rect width="100%" height="100%" fill="#fff" {}
                g transform={ "translate(" (MARGIN) " " (MARGIN) ")" } { (heading.shapes) }
                g transform={ "translate(" (MARGIN) " " (MARGIN + heading.height) ")" } { (self.drawing.shapes) }
            }
        };
        // HTML allows these two in a name, and XML does not.
        file.into_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
    }
}

fn file_stem(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    words.join("-").to_lowercase().chars().take(60).collect()
}

/// Percent-encoding little more than it must keeps the page smaller than base 64 would.
fn data_url(svg: &str) -> String {
    // All users' text has its double quotes escaped by now, so these are those of attributes.
    let svg = svg.replace('\'', "&apos;").replace('"', "'");
    let mut url = String::from("data:image/svg+xml,");
    for byte in svg.bytes() {
        if byte.is_ascii_alphanumeric() || b" -.,:;=/'()".contains(&byte) {
            url.push(char::from(byte));
        } else {
            let _ = write!(url, "%{byte:02X}");
        }
    }
    url
}
