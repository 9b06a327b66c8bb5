//! The table of times that ends the demo.

use std::io::{self, Write};

use collide8::UpdateStats;

use super::timing::{Outcome, Timing};
use crate::words::{counted, milliseconds};

pub fn print_times(outcome: &Outcome, output: &mut impl Write) -> io::Result<()> {
    let baseline = outcome.scalar.iter().map(|timing| timing.median()).min().unwrap_or_default();
    let row = |timing: &Timing| {
        let (time, frames) = (timing.median(), timing.frames.len());
        let speed = baseline.as_secs_f64() / time.as_secs_f64();
        format!("{:<28} {:>14} {speed:>8.1}x {frames:>8}", timing.method, milliseconds(time))
    };
    let title = "Broad and narrow phase";
    writeln!(output, "{title:<28} {:>14} {:>9} {:>8}", "median frame", "speed", "frames")?;
    for timing in outcome.batch.iter().chain(&outcome.scalar) {
        writeln!(output, "{}", row(timing))?;
    }
    writeln!(output, "\nA world, which also keeps the contacts and reports events")?;
    for timing in &outcome.world {
        writeln!(output, "{}", row(timing))?;
    }
    print_last_update(&outcome.last, output)?;
    let checked = counted(outcome.checked_frames, "frame");
    writeln!(output, "\nBatch and scalar gave the same contacts on the {checked} that both ran.")
}

fn print_last_update(stats: &UpdateStats, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "\nThe world's last update")?;
    let (contacts, events) =
        (counted(stats.contacts(), "contact"), counted(stats.events(), "event"));
    for (stage, time, work) in [
        ("bounds", stats.bounds_time(), counted(stats.changed(), "collider")),
        ("sweep", stats.sweep_time(), counted(stats.candidates(), "pair")),
        ("contacts", stats.contacts_time(), format!("{contacts}, {events}")),
        ("trees", stats.trees_time(), String::new()),
    ] {
        let line = format!("  {stage:<26} {:>14}   {work}", milliseconds(time));
        writeln!(output, "{}", line.trim_end())?;
    }
    Ok(())
}
