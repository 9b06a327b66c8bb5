//! Walks characters over OBJ or STL levels, or over a built-in one, and fails if any sticks, sinks in or falls through.
//!
//! `just example walk [LEVEL.obj]...`

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use collide8::TriangleMesh;
use collide8_examples::walker::{course::course, tour::tour};
use collide8_files::mesh;

const WALKERS: usize = 750;

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let mut outcomes = Vec::new();
    if paths.is_empty() {
        outcomes.push(("the built-in course".into(), walk(course())));
    }
    for path in &paths {
        outcomes
            .push((path.display().to_string(), mesh::read(path).map_err(Box::from).and_then(walk)));
    }

    for (name, outcome) in &outcomes {
        match outcome {
            Ok(summary) => println!("{name}: {summary}"),
            Err(cause) => eprintln!("error: {name}: {cause}"),
        }
    }
    ExitCode::from(u8::from(outcomes.iter().any(|(_, outcome)| outcome.is_err())))
}

fn walk(mesh: TriangleMesh) -> Result<String, Box<dyn Error>> {
    let tour = tour(&mesh, WALKERS)?;
    let summary = format!(
        "{} triangles, {} frames, {} of them against a wall; {:.0} m walked and {:.0} m climbed",
        mesh.triangle_count(),
        tour.frames,
        tour.blocked,
        tour.walked,
        tour.climbed,
    );
    match tour.faults.len() {
        0 => Ok(format!("{summary}; none stuck, sank in or fell through")),
        count => {
            let first = tour.faults[..count.min(20)].join("\n  ");
            Err(format!("{summary}; {count} faults, the first of them:\n  {first}").into())
        }
    }
}
