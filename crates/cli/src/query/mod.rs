//! `collide8 query`: answers a file of queries, one JSON object a line.
//!
//! Lines are read in chunks of bounded size. Each chunk is parsed, answered as one list for each
//! dimension, and printed in its order.

mod answer;
mod lines;

use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use collide8_files::query::{self, Answer, AnyQuery, Id};

use self::lines::{Line, Lines};
use crate::failure::Failure;
use crate::input;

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

/// Prints a line for each line of the file that is not blank.
pub fn run(Arguments { scalar, file }: &Arguments) -> Result<(), Failure> {
    let input = input::open(file).map_err(|error| unreadable(file, &error))?;
    answer_all(input, file, *scalar, &mut BufWriter::new(io::stdout().lock()))
}

/// The same for any input, which errors call `file`.
pub fn answer_all(
    input: impl Read,
    file: &Path,
    is_scalar: bool,
    output: &mut impl Write,
) -> Result<(), Failure> {
    let mut lines = Lines::new(input);
    let (mut total, mut bad, mut first_bad) = (0, 0, None);
    while let Some(chunk) = lines.next_chunk().map_err(|error| unreadable(file, &error))? {
        for (line, (id, answer)) in chunk.iter().zip(answer_chunk(&chunk, is_scalar)) {
            let answer = answer.unwrap_or_else(|cause| {
                let message = format!("line {}: {cause}", line.number);
                bad += 1;
                first_bad.get_or_insert_with(|| message.clone());
                Answer::error(line.number, message)
            });
            answer.write(id, output)?;
        }
        total += chunk.len();
        output.flush()?;
    }
    match first_bad {
        Some(first) => Err(Failure::Refused(format!(
            "{bad} of {total} queries could not be answered; the first is on {first}"
        ))),
        None => Ok(()),
    }
}

fn unreadable(file: &Path, error: &io::Error) -> Failure {
    Failure::Refused(format!("cannot read {}: {error}", file.display()))
}

/// Each line's id, and its answer or why it has none.
fn answer_chunk(chunk: &[Line], is_scalar: bool) -> Vec<(Id<'_>, Result<Answer, String>)> {
    let (mut flat, mut solid, mut parsed) = (Vec::new(), Vec::new(), Vec::new());
    for line in chunk {
        let (id, query) = match &line.text {
            Ok(text) => query::parse_with_id(text),
            Err(error) => (Id::default(), Err(error.clone())),
        };
        let is_flat = query.map(|query| {
            let is_flat = matches!(query, AnyQuery::D2(_));
            match query {
                AnyQuery::D2(query) => flat.push(query),
                AnyQuery::D3(query) => solid.push(query),
            }
            is_flat
        });
        parsed.push((id, is_flat.map_err(|error| error.to_string())));
    }

    let mut flat = answer::all(&flat, is_scalar).into_iter();
    let mut solid = answer::all(&solid, is_scalar).into_iter();
    let mut next = |is_flat: bool| {
        let answer = if is_flat { flat.next() } else { solid.next() };
        answer.expect("there is an answer for each query").map_err(|error| error.to_string())
    };
    parsed.into_iter().map(|(id, is_flat)| (id, is_flat.and_then(&mut next))).collect()
}
