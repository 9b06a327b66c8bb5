//! Draws the scoreboard's `--json` output as a chart, and lists the cases that a peer wins.

mod cases;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use collide8_figures::{BLUE, GREY, ORANGE, PALE, Svg, WHITE, YELLOW};

use cases::Row;

const WIDTH: f32 = 960.0;
const PLOT: [f32; 2] = [250.0, 850.0];
const TOP: f32 = 90.0;
const ROW: f32 = 58.0;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [scores, chart] = &arguments[..] else {
        eprintln!("usage: chart SCORES.jsonl CHART.svg");
        return ExitCode::from(2);
    };
    let outcome = convert(scores, chart).inspect_err(|cause| eprintln!("error: {cause}"));
    ExitCode::from(u8::from(outcome.is_err()))
}

fn convert(scores: &Path, chart: &Path) -> Result<(), String> {
    let text = fs::read_to_string(scores).map_err(|cause| cause.to_string());
    let rows = text
        .and_then(|text| cases::rows_of(&text))
        .map_err(|cause| format!("{}: {cause}", scores.display()))?;
    fs::write(chart, draw(&rows)).map_err(|cause| format!("{}: {cause}", chart.display()))?;

    let mut table =
        "| Work | Case | Faster peer | Our speed |\n| --- | --- | --- | ---: |\n".to_owned();
    for row in &rows {
        for case in row.cases.iter().filter(|case| case.speedup < 1.0) {
            table += &format!(
                "| {} | {} | {} | {:.2}x |\n",
                row.label, case.name, case.peer, case.speedup
            );
        }
    }
    io::stdout()
        .write_all(table.as_bytes())
        .map_err(|cause| format!("cannot print the table: {cause}"))
}

/// A dot for each case, on a scale of doublings.
fn draw(rows: &[Row]) -> String {
    let doublings = || rows.iter().flat_map(|row| &row.cases).map(|case| case.speedup.log2());
    let (least, most) =
        (doublings().fold(-1.0, f64::min).floor(), doublings().fold(2.0, f64::max).ceil());
    let x_of = |speedup: f64| {
        PLOT[0] + (PLOT[1] - PLOT[0]) * ((speedup.log2() - least) / (most - least)) as f32
    };
    let bottom = TOP + ROW * rows.len() as f32;

    let title = "Speed of collide8 beside the fastest other library";
    let mut svg = Svg::new([WIDTH, bottom + 44.0], title);
    svg.text([28.0, 40.0], "start", 20.0, WHITE, title);
    let key =
        "A dot is a case, and orange where the other library wins. A bar is the geometric mean.";
    svg.text([28.0, 64.0], "start", 13.0, PALE, key);
    for tick in (least as i32..=most as i32).map(|doublings| 2_f64.powi(doublings)) {
        let (x, (color, width)) =
            (x_of(tick), if tick == 1.0 { (WHITE, 1.5) } else { (GREY, 0.5) });
        svg.line(&[[x, TOP], [x, bottom]], color, width);
        svg.text([x, bottom + 22.0], "middle", 13.0, PALE, &format!("{tick}x"));
    }
    for (index, row) in rows.iter().enumerate() {
        let (y, mean) = (TOP + ROW * (index as f32 + 0.5), row.geometric_mean());
        svg.text([28.0, y - 1.0], "start", 15.0, WHITE, row.label);
        svg.text([28.0, y + 16.0], "start", 12.0, PALE, &format!("{} cases", row.cases.len()));
        for (index, case) in row.cases.iter().enumerate() {
            // Spread up and down, so that equal speedups do not hide each other.
            let spread = 30.0 * ((0.618 * index as f32 + 0.5).fract() - 0.5);
            let color = if case.speedup < 1.0 { ORANGE } else { BLUE };
            svg.circle([x_of(case.speedup), y + spread], 3.5, color, 0.4);
        }
        svg.line(&[[x_of(mean), y - 21.0], [x_of(mean), y + 21.0]], YELLOW, 3.0);
        svg.text([WIDTH - 28.0, y + 7.0], "end", 20.0, YELLOW, &format!("{mean:.1}x"));
    }
    svg.finish()
}
