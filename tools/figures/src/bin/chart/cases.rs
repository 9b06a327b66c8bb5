//! The scoreboard's JSON Lines, sorted into the rows of the chart.

use serde_json::Value;

/// The groups that race other libraries, in the chart's order. The rest race collide8 itself.
const GROUPS: [(&str, &str); 10] = [
    ("world", "World, a frame"),
    ("replay", "Real simulations"),
    ("levels", "Contacts with levels"),
    ("characters", "Characters"),
    ("broad", "All pairs"),
    ("awkward", "All pairs, hard layouts"),
    ("narrow", "Queries in batches"),
    ("rays", "Rays, beside Rust peers"),
    ("tracing", "Rays, beside Embree"),
    ("scalar", "Queries one at a time"),
];
/// The rivals within those groups that are collide8 too.
const OURSELVES: [&str; 2] = ["one thread", "all moving"];

pub struct Case {
    pub name: String,
    pub peer: String,
    /// The peer's time over ours.
    pub speedup: f64,
    group: String,
}

pub struct Row {
    pub label: &'static str,
    pub cases: Vec<Case>,
}

impl Row {
    pub fn geometric_mean(&self) -> f64 {
        let sum: f64 = self.cases.iter().map(|case| case.speedup.ln()).sum();
        (sum / self.cases.len() as f64).exp()
    }
}

/// A case that comes twice, as when a group was run again, counts as its last line says.
pub fn rows_of(text: &str) -> Result<Vec<Row>, String> {
    let mut rows = GROUPS.map(|(_, label)| Row { label, cases: Vec::new() });
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let case = case_of(line).map_err(|cause| format!("line {number}: {cause}"))?;
        let row = GROUPS.iter().position(|(group, _)| *group == case.group);
        if let Some(row) = row.filter(|_| !OURSELVES.contains(&case.peer.as_str())) {
            rows[row].cases.retain(|earlier| earlier.name != case.name);
            rows[row].cases.push(case);
        }
    }
    let rows: Vec<Row> = rows.into_iter().filter(|row| !row.cases.is_empty()).collect();
    if rows.is_empty() { Err("no case races another library".into()) } else { Ok(rows) }
}

fn case_of(line: &str) -> Result<Case, String> {
    let object: Value =
        serde_json::from_str(line).map_err(|_| "this is not a line of `just scoreboard --json`")?;
    let text = |key: &str| {
        object[key].as_str().map(String::from).ok_or(format!("\"{key}\" must be a string"))
    };
    let time = |key: &str| {
        object[key]
            .as_f64()
            .filter(|&time| time > 0.0)
            .ok_or(format!("\"{key}\" must be a time above 0"))
    };
    let speedup = time("peer_ns")? / time("ours_ns")?;
    if !speedup.is_normal() {
        return Err("the two times are too far apart to compare".into());
    }
    Ok(Case { name: text("case")?, peer: text("peer")?, speedup, group: text("group")? })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(group: &str, case: &str, peer: &str, peer_ns: f64) -> String {
        format!(
            r#"{{"group":"{group}","case":"{case}","ours_ns":10,"peer":"{peer}","peer_ns":{peer_ns}}}"#
        ) + "\n"
    }

    #[test]
    fn rows_hold_the_last_race_of_each_case_against_another_library() {
        let lines = [
            line("narrow", "boxes", "parry", 1.0),
            line("narrow", "hulls", "Box3D", 80.0),
            line("narrow", "boxes", "parry", 20.0),
            line("narrow", "threads", "one thread", 19.0),
            line("world", "tiles", "all moving", 1700.0),
            line("kernels", "balls", "scalar", 50.0),
        ];
        let rows = rows_of(&lines.concat()).unwrap();
        assert_eq!((rows.len(), rows[0].cases.len()), (1, 2));
        assert!((rows[0].geometric_mean() - 4.0).abs() < 1e-9);
    }

    #[test]
    fn a_bad_line_is_named() {
        let error = rows_of(&format!("\n{}", line("rays", "camera", "obvhs", 0.0))).err();
        assert_eq!(error.unwrap(), "line 2: \"peer_ns\" must be a time above 0");
    }
}
