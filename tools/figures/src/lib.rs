//! A small SVG writer, for the manual's pictures and its chart. Points are in pixels, with y down.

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
pub struct Svg(String);

impl Svg {
    /// An empty page.
    pub fn new([width, height]: [f32; 2], title: &str) -> Self {
        Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" stroke-linejoin="round" stroke-linecap="round">
<title>{title}</title>
<rect width="{width}" height="{height}" rx="12" fill="{DARK}"/>
"#
        ))
    }

    /// A closed outline, filled to some opacity.
    pub fn polygon(&mut self, points: &[[f32; 2]], color: &str, opacity: f32) {
        self.0 += &format!("<polygon points=\"{}\" {}/>\n", listed(points), filled(color, opacity));
    }

    /// A circle, likewise.
    pub fn circle(&mut self, [x, y]: [f32; 2], radius: f32, color: &str, opacity: f32) {
        let style = filled(color, opacity);
        self.0 += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" {style}/>\n");
    }

    /// An open line.
    pub fn line(&mut self, points: &[[f32; 2]], color: &str, width: f32) {
        let style = format!(r#"fill="none" stroke="{color}" stroke-width="{width}""#);
        self.0 += &format!("<polyline points=\"{}\" {style}/>\n", listed(points));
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
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        self.0 += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" font-size=\"{size}\" fill=\"{color}\">{text}</text>\n"
        );
    }

    /// The file's text.
    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn listed(points: &[[f32; 2]]) -> String {
    let mut points: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    points.dedup();
    points.join(" ")
}

fn filled(color: &str, opacity: f32) -> String {
    format!(r#"fill="{color}" fill-opacity="{opacity:.2}" stroke="{color}" stroke-width="1.5""#)
}
