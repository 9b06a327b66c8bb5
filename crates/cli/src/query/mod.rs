//! `collide8 query`: answers a file of queries, one JSON object a line.
//!
//! Lines are read in chunks of bounded size. Each chunk is parsed, answered as one list for each
//! dimension, and printed in its order.

mod answer;
mod json;
mod lines;
mod parse;
mod print;

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use self::lines::{Line, Lines};
use self::parse::AnyQuery;

/// Answers queries given as JSON Lines, one answer a line
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Arguments {
    /// Answer by the scalar reference, one query at a time
    #[arg(long)]
    scalar: bool,
    /// The queries, or - for standard input
    file: PathBuf,
}

const EXAMPLE: &str = r#"A query is overlap, distance, penetration, ray or cast, on one line:
  {"id":"gap","dim":2,"query":"distance","a":{"type":"box","half":[1,1],"at":[0,0]},"b":{"type":"ball","radius":1,"at":[3,0]}}
docs/query-format.md describes the format."#;

/// Why the command did not answer every line.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", file.display())]
    Read { file: PathBuf, source: io::Error },
    #[error("cannot write the answers: {0}")]
    Write(io::Error),
    #[error("{count} of {total} queries could not be answered; the first is on {first}")]
    BadLines { count: u64, total: u64, first: String },
}

/// Prints a line for each line of the file that is not blank.
pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let unreadable = |source| Error::Read { file: arguments.file.clone(), source };
    let input: Box<dyn Read> = match arguments.file.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(&arguments.file).map_err(unreadable)?),
    };
    answer_all(input, &arguments.file, arguments.scalar, &mut BufWriter::new(io::stdout().lock()))
}

/// The same for any input, which errors call `file`.
pub fn answer_all(
    input: impl Read,
    file: &Path,
    is_scalar: bool,
    output: &mut impl Write,
) -> Result<(), Error> {
    let unreadable = |source| Error::Read { file: file.into(), source };
    let (mut lines, mut tally) = (Lines::new(input), Tally::default());
    while let Some(chunk) = lines.next_chunk().map_err(unreadable)? {
        match answer_chunk(&chunk, is_scalar, output, &mut tally) {
            // Whoever reads the answers has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            written => written.map_err(Error::Write)?,
        }
    }
    let Tally { total, bad: count, first_bad } = tally;
    first_bad.map_or(Ok(()), |first| Err(Error::BadLines { count, total, first }))
}

#[derive(Default)]
struct Tally {
    total: u64,
    bad: u64,
    first_bad: Option<String>,
}

fn answer_chunk(
    chunk: &[Line],
    is_scalar: bool,
    output: &mut impl Write,
    tally: &mut Tally,
) -> io::Result<()> {
    let (mut flat, mut solid) = (Vec::new(), Vec::new());
    let mut dimensions = Vec::with_capacity(chunk.len());
    for line in chunk {
        let (id, query) = parse::line(line);
        let dimension = query.map(|query| match query {
            AnyQuery::Flat(query) => {
                flat.push(query);
                2
            }
            AnyQuery::Solid(query) => {
                solid.push(query);
                3
            }
        });
        dimensions.push((id, dimension));
    }

    let mut flat = answer::all(&flat, is_scalar).into_iter().map(print::members);
    let mut solid = answer::all(&solid, is_scalar).into_iter().map(print::members);

    for (line, (id, dimension)) in chunk.iter().zip(dimensions) {
        let members = dimension.and_then(|dimension| {
            let answer = if dimension == 2 { flat.next() } else { solid.next() };
            answer.expect("there is an answer for each query")
        });
        let members = members.unwrap_or_else(|cause| {
            let message = format!("line {}: {cause}", line.number);
            tally.bad += 1;
            tally.first_bad.get_or_insert_with(|| message.clone());
            print::error(line.number, message)
        });
        tally.total += 1;
        writeln!(output, r#"{{"id":{id},{members}}}"#)?;
    }
    output.flush()
}
