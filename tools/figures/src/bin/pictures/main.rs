//! Draws the manual's pictures into a folder. Each outline, point and normal is a query's answer.

mod chains;
mod choosing;
mod panel;
mod queries;
mod shapes;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: pictures FOLDER")?);
    let pictures = [
        ("shapes", shapes::draw()?),
        ("queries", queries::draw()?),
        ("choosing", choosing::draw()),
        ("chains", chains::draw()?),
    ];
    for (name, svg) in pictures {
        fs::write(folder.join(name).with_extension("svg"), svg.finish())?;
    }
    Ok(())
}
