//! `collide8 pairs`: the overlaps among the shapes of a file.

use std::array::from_fn;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use collide8::{Aabb, Ball, BatchError, InstructionSet, MAX_LENGTH, Pair, SweepAndPrune};
use rayon::slice::ParallelSliceMut;

use crate::failure::Failure;
use crate::input::{self, Kind, Mark, Shapes};
use crate::rounding::changed_pairs;
use crate::threads::Threads;
use crate::words::{counted, milliseconds};

/// Finds the overlaps in a table of boxes, circles or spheres, or among a mesh's triangle bounds
#[derive(clap::Args)]
#[command(after_help = FORMATS)]
pub struct Arguments {
    /// The table, OBJ or STL file, or - for standard input
    file: PathBuf,
    /// Print only the pairs: "a b" a line, counted from 0, sorted
    #[arg(long)]
    list: bool,
    /// Stop with an error if more pairs of boxes than this overlap
    #[arg(long, value_name = "PAIRS", default_value_t = SweepAndPrune::<2>::DEFAULT_PAIR_LIMIT)]
    limit: usize,
    /// The decimal mark, for a table in which 1,234 or 1.234 could be read both ways
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,
    #[command(flatten)]
    threads: Threads,
}

const FORMATS: &str = "\
A row of 4 or 6 numbers is a box: its lowest corner, then its highest. A header can name the
columns, in any order and among others: min_x min_y [min_z] max_x max_y [max_z] for boxes, or
x y [z] r for circles and spheres. Shapes that touch count as overlapping.";

/// How many pairs the summary shows, and how many skipped rows are named.
const SHOWN: usize = 10;

struct Found {
    pairs: Vec<Pair>,
    skipped: Vec<u32>,
    /// The pairs that rounding made or lost.
    changed: Vec<Pair>,
    time: Duration,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let shapes = input::read(&arguments.file, arguments.decimal).map_err(Failure::Refused)?;
    let find = if shapes.dimension == 2 { find::<2> } else { find::<3> };
    let found = arguments.threads.pool()?.install(|| find(&shapes, arguments.limit));
    let found = found.map_err(|error| match error {
        BatchError::TooManyPairs { .. } => {
            Failure::Refused(format!("{error}; raise it with --limit"))
        }
        other => other.into(),
    })?;
    // The pairs are still wanted when nobody is listening to the warnings.
    let _ = warn(&shapes, &found);

    let mut output = BufWriter::new(io::stdout().lock());
    let shown = if arguments.list { found.pairs.len() } else { SHOWN };
    if !arguments.list {
        let (count, dimension) = (counted(shapes.places.len(), shapes.noun()), shapes.dimension);
        let (pairs, time) =
            (counted(found.pairs.len(), "overlapping pair"), milliseconds(found.time));
        writeln!(
            output,
            "{count} in {dimension}D: {pairs}, found in {time} on {}",
            InstructionSet::best()
        )?;
    }
    for Pair { a, b } in found.pairs.iter().take(shown) {
        writeln!(output, "{a} {b}")?;
    }
    if found.pairs.len() > shown {
        writeln!(output, "... --list prints them all")?;
    }
    Ok(output.flush()?)
}

fn find<const D: usize>(shapes: &Shapes, limit: usize) -> Result<Found, BatchError> {
    let mut sweep = SweepAndPrune::<D>::new();
    sweep.set_pair_limit(limit);
    let point = |numbers: &[f64]| -> [f32; D] { from_fn(|k| numbers[k] as f32) };
    let start = Instant::now();
    let mut pairs = if shapes.kind == Kind::Balls {
        let balls: Vec<_> = shapes.rows().map(|row| Ball::new(point(row), row[D] as f32)).collect();
        sweep.contacts(&balls)?.pairs().to_vec()
    } else {
        let boxes: Vec<_> =
            shapes.rows().map(|row| Aabb::new(point(row), point(&row[D..]))).collect();
        sweep.pairs(&boxes)?.to_vec()
    };
    let time = start.elapsed();
    pairs.par_sort_unstable();
    let skipped = sweep.skipped().to_vec();
    let changed = changed_pairs(shapes, &pairs, &skipped, sweep)?;
    Ok(Found { pairs, skipped, changed, time })
}

fn warn(shapes: &Shapes, Found { skipped, changed, .. }: &Found) -> io::Result<()> {
    let mut errors = io::stderr().lock();
    for note in &shapes.notes {
        writeln!(errors, "note: {note}")?;
    }
    if shapes.places.is_empty() {
        writeln!(errors, "warning: the input has no shapes")?;
    }
    for &index in skipped.iter().take(SHOWN) {
        let row = shapes.row(index);
        let cause = match shapes.kind {
            _ if row.iter().any(|number| number.is_nan()) => "it has a NaN".into(),
            Kind::Balls if row[shapes.dimension] < 0.0 => "its radius is negative".into(),
            Kind::Balls => format!("it has a number beyond {MAX_LENGTH:e}"),
            _ => "its min is above its max".into(),
        };
        let (place, noun) = (shapes.places[index as usize], shapes.noun());
        writeln!(errors, "warning: {place}: {noun} {index} is skipped, because {cause}")?;
    }
    if skipped.len() > SHOWN {
        writeln!(errors, "warning: {} are skipped in all", counted(skipped.len(), shapes.noun()))?;
    }
    if let Some(first) = changed.iter().min() {
        let [a, b] = [first.a, first.b].map(|index| shapes.places[index as usize]);
        writeln!(
            errors,
            "warning: rounding to f32 changes the answer for {}, first for {a} and {b}; \
             move the shapes nearer to the origin",
            counted(changed.len(), "pair")
        )?;
    }
    Ok(())
}
