//! Printing results as Markdown or JSON Lines, each as soon as it is known.

use serde_json::json;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::timing::Spread;

/// Another way to do a case's work.
pub struct Rival {
    name: String,
    nanoseconds: f64,
    /// The share of its answers that are not the reference's.
    differing: f64,
}

impl Rival {
    pub fn new(name: &str, nanoseconds: f64, differing: f64) -> Self {
        Self { name: name.into(), nanoseconds, differing }
    }

    /// A rival that gave the same answers.
    pub fn agreeing(name: &str, nanoseconds: f64) -> Self {
        Self::new(name, nanoseconds, 0.0)
    }

    /// A rival with its worst frame.
    pub fn over_frames(name: &str, times: Spread, differing: f64) -> (Self, f64) {
        (Self::new(name, times.median, differing), times.worst)
    }
}

#[derive(Default)]
pub struct Board {
    json: bool,
    filters: Vec<String>,
    group: String,
    /// A table's title is held back until it has a row.
    pending_title: Option<String>,
    /// Whether any group has asked for a case that the filters allow.
    has_match: AtomicBool,
    is_after_row: bool,
}

impl Board {
    pub fn new(json: bool, filters: Vec<String>) -> Self {
        Self { json, filters, ..Self::default() }
    }

    pub fn matches_no_case(&self) -> bool {
        !self.filters.is_empty() && !self.has_match.load(Relaxed)
    }

    pub fn start_group(&mut self, name: &str) {
        self.group = name.into();
    }

    pub fn start_table(&mut self, title: &str) {
        self.pending_title = Some(title.into());
    }

    /// Whether the user asked for this case. "1000" does not ask for "10000".
    pub fn wants(&self, case: &str) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let matches = |filter: &String| {
            let cuts_number = |rest: &str| filter.ends_with(is_digit) && rest.starts_with(is_digit);
            case.match_indices(filter).any(|(at, _)| !cuts_number(&case[at + filter.len()..]))
        };
        let is_wanted = self.filters.is_empty() || self.filters.iter().any(matches);
        self.has_match.fetch_or(is_wanted, Relaxed);
        is_wanted
    }

    /// Prints a case, and returns how many times faster we are than the fastest rival.
    pub fn row(&mut self, case: &str, ours: f64, rivals: Vec<Rival>) -> f64 {
        self.print_row(case, ours, rivals, None)
    }

    /// As [`row`](Self::row), with the worst frames too. Each rival comes with its own.
    pub fn frames_row(&mut self, case: &str, ours: Spread, rivals: Vec<(Rival, f64)>) -> f64 {
        let fastest = rivals.iter().min_by(|a, b| a.0.nanoseconds.total_cmp(&b.0.nanoseconds));
        let worst = fastest.map(|&(_, theirs)| [ours.worst, theirs]);
        self.print_row(case, ours.median, rivals.into_iter().map(|(it, _)| it).collect(), worst)
    }

    fn print_row(
        &mut self,
        case: &str,
        ours: f64,
        mut rivals: Vec<Rival>,
        worst: Option<[f64; 2]>,
    ) -> f64 {
        rivals.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
        let (best, others) = rivals.split_first().expect("every case has a rival");
        let speedup = best.nanoseconds / ours;
        if self.json {
            let rounded = |nanoseconds: f64| (nanoseconds * 1000.0).round() / 1000.0;
            let mut line = json!({
                "group": self.group, "case": case, "ours_ns": rounded(ours),
                "peer": best.name, "peer_ns": rounded(best.nanoseconds),
                "peer_differs": best.differing,
            });
            if let Some([ours, theirs]) = worst {
                line["ours_worst_ns"] = rounded(ours).into();
                line["peer_worst_ns"] = rounded(theirs).into();
            }
            println!("{line}");
        } else {
            if let Some(title) = self.pending_title.take() {
                println!("\n## {}: {title}\n", self.group);
                println!(
                    "| case | collide8 | fastest other | its time | speedup | it differs | the rest |"
                );
                println!("| --- | ---: | --- | ---: | ---: | ---: | --- |");
            }
            let others: Vec<String> = others.iter().map(summary).collect();
            let time = |median: f64, side: usize| match worst {
                Some(worst) => format!("{} (worst {})", duration(median), duration(worst[side])),
                None => duration(median),
            };
            println!(
                "| {case:<28} | {:>8} | {} | {:>8} | {speedup:5.2}x | {} | {} |",
                time(ours, 0),
                best.name,
                time(best.nanoseconds, 1),
                percentage(best.differing),
                others.join(", "),
            );
        }
        self.is_after_row = true;
        speedup
    }

    /// Prints a line of prose, where it does not disturb JSON.
    pub fn remark(&mut self, text: &str) {
        if self.json {
            eprintln!("{text}");
        } else {
            let gap = if std::mem::take(&mut self.is_after_row) { "\n" } else { "" };
            println!("{gap}{text}");
        }
    }

    pub fn target(&mut self, target: &str, measured: &str, is_met: bool) {
        self.remark(&format!("- {target}: {measured}: {}", if is_met { "met" } else { "MISSED" }));
    }

    /// Holds the geometric mean of `speedups` to a target, if any were measured.
    pub fn mean_target(&mut self, cases: &str, speedups: &[f64], target: f64) {
        if !speedups.is_empty() {
            let count = speedups.len();
            let mean = (speedups.iter().map(|x| x.ln()).sum::<f64>() / count as f64).exp();
            let wanted = format!("{cases}, geometric mean {target}x or more");
            self.target(&wanted, &format!("{mean:.2}x over {count} cases"), mean >= target);
        }
    }

    /// Holds the least of `speedups` to a target, if any were measured.
    pub fn least_target(&mut self, cases: &str, speedups: &[f64], target: f64) {
        if let Some(least) = speedups.iter().copied().reduce(f64::min) {
            let wanted = format!("{cases}, none under {target:.2}x");
            self.target(&wanted, &format!("the least is {least:.2}x"), least >= target);
        }
    }
}

fn summary(rival: &Rival) -> String {
    let mut text = format!("{} {}", rival.name, duration(rival.nanoseconds));
    if rival.differing > 0.0 {
        text += &format!(" ({} differ)", percentage(rival.differing));
    }
    text
}

fn percentage(share: f64) -> String {
    match share {
        0.0 => "never".into(),
        ..0.0001 => "<0.01%".into(),
        _ => format!("{:.2}%", 100.0 * share),
    }
}

/// A time to three digits.
fn duration(nanoseconds: f64) -> String {
    let (value, unit) = match nanoseconds {
        ..1e3 => (nanoseconds, "ns"),
        ..1e6 => (nanoseconds / 1e3, "µs"),
        _ => (nanoseconds / 1e6, "ms"),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}
