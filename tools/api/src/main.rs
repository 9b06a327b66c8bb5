//! Fails if a signature in `released.txt` is missing from the rustdoc pages of `collide8`.
//!
//! `cargo-semver-checks` cannot do this, as it does not follow re-exports from other crates.

mod html;
mod signatures;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

const RELEASED: &str = include_str!("../released.txt");
const USAGE: &str = "usage: collide8-api check|list FOLDER, where FOLDER is target/doc/collide8";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [command, folder] if command == "check" => read(folder).and_then(|now| check(&now)),
        [command, folder] if command == "list" => {
            read(folder).map(|now| now.iter().for_each(|line| println!("{line}")))
        }
        _ => Err(USAGE.to_owned()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn check(now: &BTreeSet<String>) -> Result<(), String> {
    let lost: Vec<&str> = RELEASED.lines().filter(|&line| !now.contains(line)).collect();
    let total = RELEASED.lines().count();
    if lost.is_empty() {
        println!("all {total} released signatures are kept");
        return Ok(());
    }
    Err(format!(
        "{}\n{} of {total} released signatures are gone or changed",
        lost.join("\n"),
        lost.len()
    ))
}

/// A line for each page under `folder`, and one for each signature on it.
fn read(folder: &str) -> Result<BTreeSet<String>, String> {
    let mut lines = BTreeSet::new();
    read_module(Path::new(folder), "", &mut lines).map_err(|error| format!("{folder}: {error}"))?;
    Ok(lines)
}

fn read_module(folder: &Path, prefix: &str, lines: &mut BTreeSet<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            read_module(&entry.path(), &format!("{prefix}{name}/"), lines)?;
        } else if let Some(item) = name.strip_suffix(".html")
            && let Some((kind, _)) = item.split_once('.')
            && let Some(found) = signatures::of_page(kind, &fs::read_to_string(entry.path())?)
        {
            lines.insert(format!("{prefix}{item}"));
            lines.extend(found.iter().map(|signature| format!("{prefix}{item}\t{signature}")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_addition_passes_and_a_loss_is_named() {
        let mut now: BTreeSet<String> = RELEASED.lines().map(String::from).collect();
        now.insert("struct.Cone".to_owned());
        assert_eq!(check(&now), Ok(()));
        let gone = "struct.Cylinder\tpub fn new(f32, f32) -> Cylinder";
        assert!(now.remove(gone));
        assert!(check(&now).unwrap_err().starts_with(&format!("{gone}\n1 of ")));
    }
}
