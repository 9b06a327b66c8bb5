//! Checks the library on real shapes: `real-data DIR`, where `DIR/jolt/convex_hulls.bin` is the
//! file of that name from Jolt Physics' `Assets`. Every OBJ file in a folder of `DIR` is tried as a level.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::{env, fs};

use collide8_files::mesh;
use collide8_tests::convex::checks::{hull, resting};
use collide8_tests::convex::findings::{Findings, scaled};
use collide8_tests::convex::generate::many;
use collide8_tests::convex::model::{Kind, Model};
use collide8_tests::convex::random::Random;
use collide8_tests::levels::agreement;
use collide8_tests::levels::landings::grounds::Ground;
use collide8_tests::levels::landings::{Survey, survey};
use collide8_tests::levels::trial::Trial;
use rayon::prelude::*;

type Cloud = Vec<[f32; 3]>;

const PAIRS: usize = 100_000;
const LEVEL_PAIRS: usize = 300;
/// On each level, over all routes.
const LANDINGS: usize = 3000;
/// The clouds are in metres.
const MARGIN: f32 = 0.02;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder] = &arguments[..] else {
        eprintln!("usage: real-data DIR, where DIR holds jolt/convex_hulls.bin");
        return ExitCode::from(2);
    };
    let path = folder.join("jolt").join("convex_hulls.bin");
    match read_clouds(&path) {
        Ok(clouds) => {
            let passed = check_leaks() & check_hulls(&clouds) & check_levels(folder);
            println!("{}", if passed { "All checks passed." } else { "Some checks FAILED." });
            ExitCode::from(u8::from(!passed))
        }
        Err(cause) => {
            eprintln!("{}: {cause}", path.display());
            ExitCode::from(2)
        }
    }
}

/// Reads little-endian records: a `u32` count, then that many triples of `f32`.
fn read_clouds(path: &Path) -> Result<Vec<Cloud>, String> {
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let (mut rest, mut clouds) = (&bytes[..], Vec::new());
    while !rest.is_empty() || clouds.is_empty() {
        let (points, after) = rest
            .split_first_chunk()
            .and_then(|(count, rest)| {
                rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(12)?)
            })
            .ok_or_else(|| format!("cloud {} is cut short", clouds.len()))?;
        let triples = points.as_chunks::<4>().0.as_chunks::<3>().0;
        let cloud: Cloud = triples.iter().map(|triple| triple.map(f32::from_le_bytes)).collect();
        collide8::Hull::new(cloud.clone())
            .map_err(|error| format!("cloud {}: {error}", clouds.len()))?;
        clouds.push(cloud);
        rest = after;
    }
    Ok(clouds)
}

/// Says whether no ray got out of a closed mesh.
fn check_leaks() -> bool {
    let escapes = collide8_tests::leaks::escapes(160, 1_000_000);
    println!("{escapes} of a million rays at the edges and vertices of a closed mesh got out\n");
    escapes == 0
}

/// Prints a table for each check, and says whether all passed.
fn check_hulls(clouds: &[Cloud]) -> bool {
    let mut passed = true;
    let mut report = |title: String, findings: Findings| {
        println!("{title}\n{findings}");
        passed &= findings.passed();
    };
    let check_hull = |mut findings, cloud: &Cloud| {
        hull::polyhedron(cloud, &mut findings);
        findings
    };
    let findings = clouds.par_iter().fold(Findings::default, check_hull);
    report(format!("{} hulls", clouds.len()), findings.reduce(Findings::default, Findings::join));

    let model = |cloud: &Cloud| Arc::new(Model::new(Kind::Hull, cloud.clone(), 0.0));
    let models: Vec<_> = clouds.par_iter().map(model).collect();
    let cases = many(1, scaled(PAIRS), |random: &mut Random<3>| {
        let pair = [(); 2].map(|()| models[random.below(models.len())].clone());
        random.case_of(pair)
    });
    report(format!("distance, {} pairs", cases.len()), resting::distance(&cases));
    report(format!("penetration, {} pairs", cases.len()), resting::penetration(&cases));
    report(format!("manifolds, {} pairs", cases.len()), resting::manifold(&cases, MARGIN));
    passed
}

/// On each OBJ, holds the batch crate to the scalar crate and landings to the laws of contact. It says
/// whether all passed.
fn check_levels(folder: &Path) -> bool {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries(folder).flat_map(|inner| entries(&inner.path())).map(|file| file.path());
    let mut paths: Vec<_> = files.filter(|path| path.extension() == Some("obj".as_ref())).collect();
    paths.sort();
    let check = |path: &PathBuf| -> Result<(Findings, Survey), String> {
        let mesh = mesh::read(path).map_err(|error| error.to_string())?;
        let ground = Ground::of_mesh(&path.display().to_string(), mesh.clone());
        let findings = agreement::spatial(&Trial::on_mesh(mesh, scaled(LEVEL_PAIRS)));
        Ok((findings, survey(&[ground], scaled(LANDINGS))))
    };
    let mut passed = true;
    for (path, findings) in paths.iter().zip(paths.par_iter().map(check).collect::<Vec<_>>()) {
        passed &=
            findings.as_ref().is_ok_and(|(pairs, landings)| pairs.passed() && landings.passed());
        println!(
            "{}\n{}",
            path.display(),
            findings.map_or_else(|cause| cause, |(pairs, landings)| format!("{pairs}{landings}"))
        );
    }
    passed
}
