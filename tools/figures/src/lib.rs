//! The look of the manual's pictures and its chart. Points are in pixels, with y down.

use svg::node::element::{Circle, Polygon, Polyline, Rectangle, Text, Title};
use svg::{Document, Node};

/// Shape A, and what is ours in the chart.
pub const BLUE: &str = "#38bdf8";
/// Shape B, and what is theirs.
pub const ORANGE: &str = "#fb923c";
/// What a query found.
pub const YELLOW: &str = "#fef08a";
/// What takes no part.
pub const GREY: &str = "#64748b";
/// Titles.
pub const WHITE: &str = "#f1f5f9";
/// Other text.
pub const PALE: &str = "#a5b4c8";
/// The page.
const DARK: &str = "#0f172a";

/// A picture in the making.
pub struct Svg(Document);

impl Svg {
    /// An empty page.
    pub fn new([width, height]: [f32; 2], title: &str) -> Self {
        let page = Rectangle::new().set("width", width).set("height", height);
        let document = Document::new()
            .set("width", width)
            .set("height", height)
            .set("viewBox", (0, 0, width, height))
            .set("font-family", "system-ui, sans-serif")
            .set("stroke-linejoin", "round")
            .set("stroke-linecap", "round");
        Self(document.add(Title::new(title)).add(page.set("rx", 12).set("fill", DARK)))
    }

    /// A closed outline, filled to some opacity.
    pub fn polygon(&mut self, points: &[[f32; 2]], color: &str, opacity: f32) {
        self.add_filled(Polygon::new().set("points", listed(points)), color, opacity);
    }

    /// A circle, likewise.
    pub fn circle(&mut self, center: [f32; 2], radius: f32, color: &str, opacity: f32) {
        let [x, y, radius] = [center[0], center[1], radius].map(rounded);
        self.add_filled(Circle::new().set("cx", x).set("cy", y).set("r", radius), color, opacity);
    }

    /// An open line.
    pub fn line(&mut self, points: &[[f32; 2]], color: &str, width: f32) {
        let line = Polyline::new().set("points", listed(points)).set("fill", "none");
        self.0.append(line.set("stroke", color).set("stroke-width", width));
    }

    /// A line with a head at `to`.
    pub fn arrow(&mut self, from: [f32; 2], to: [f32; 2], color: &str) {
        let [x, y] = [to[0] - from[0], to[1] - from[1]];
        let [x, y] = [x, y].map(|part| 7.0 * part / x.hypot(y));
        let barb = |side: f32| [to[0] - x + side * y, to[1] - y - side * x];
        self.line(&[from, to, barb(0.5), to, barb(-0.5)], color, 2.0);
    }

    /// A line of text, whose `anchor` is "start", "middle" or "end".
    pub fn text(&mut self, [x, y]: [f32; 2], anchor: &str, size: f32, color: &str, text: &str) {
        let text = Text::new(text).set("x", rounded(x)).set("y", rounded(y));
        self.0.append(text.set("text-anchor", anchor).set("font-size", size).set("fill", color));
    }

    /// The file's text.
    pub fn finish(self) -> String {
        format!("{}\n", self.0)
    }

    fn add_filled(&mut self, mut shape: impl Node, color: &str, opacity: f32) {
        shape.assign("fill", color);
        shape.assign("fill-opacity", format!("{opacity:.2}"));
        shape.assign("stroke", color);
        shape.assign("stroke-width", 1.5);
        self.0.append(shape);
    }
}

/// Tenths of a pixel keep the files small.
fn rounded(length: f32) -> String {
    format!("{length:.1}")
}

fn listed(points: &[[f32; 2]]) -> Vec<String> {
    let mut points: Vec<String> = points.iter().map(|point| point.map(rounded).join(",")).collect();
    points.dedup();
    points
}
