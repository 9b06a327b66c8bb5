//! Scenes to drag shapes in and see what each query finds, in a macroquad window.
//!
//! Only `window` draws or reads the mouse and keys, so all else is tested without one.

mod camera;
mod contacts;
mod document;
mod drag;
mod kinds;
mod model;
mod objects;
mod palette;
mod picture;
mod queries;
mod scenes;
mod space;
mod testbed;
#[cfg(test)]
mod tests;
mod timing;
mod window;

use std::error::Error;
use std::ffi::OsString;
use std::{env, process};

use testbed::Command;

type Outcome<T> = Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: testbed [LEVEL.obj | LEVEL.stl | SNAPSHOT | QUERIES.jsonl [LINE] | QUERY]

QUERY is one line of `collide8 query`.";

fn main() {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    if arguments.iter().any(|it| it == "--help" || it == "-h") {
        return println!("{USAGE}");
    }
    let Ok(command) = first_command(&arguments) else {
        eprintln!("{USAGE}");
        process::exit(2);
    };
    macroquad::Window::from_config(window::settings(), async {
        if let Err(cause) = window::run(command).await {
            eprintln!("error: {cause}");
            process::exit(1);
        }
    });
}

fn first_command(arguments: &[OsString]) -> Outcome<Option<Command>> {
    Ok(match arguments {
        [] => None,
        [one] => Some(one.to_str().map_or_else(|| Command::Open(one.into(), None), Command::open)),
        [path, line] => Some(Command::Open(path.into(), Some(line.to_string_lossy().parse()?))),
        _ => return Err("too many arguments".into()),
    })
}
