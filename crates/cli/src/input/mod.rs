//! Reading shapes from tables and OBJ files.

mod obj;
mod shapes;
mod table;
mod text;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use shapes::{Kind, Shapes};
pub use table::Mark;

/// The shapes of a file, or of standard input for `-`. An error names the file, line and cause.
pub fn read(path: &Path, decimal: Option<Mark>) -> Result<Shapes, String> {
    if path.as_os_str() == "-" {
        return parse(io::stdin(), "standard input", false, decimal);
    }
    let name = path.display().to_string();
    let is_named_obj =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"));
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    parse(file, &name, is_named_obj, decimal)
}

/// The shapes of any source, which errors call `name`.
pub fn parse(
    source: impl Read,
    name: &str,
    is_named_obj: bool,
    decimal: Option<Mark>,
) -> Result<Shapes, String> {
    let text = text::read(source).map_err(|error| unreadable(name, &error))?;
    let lines = text::lines(&text);
    let shapes = if is_named_obj || obj::resembles(&lines) {
        obj::read(&lines)
    } else {
        table::read(&lines, decimal)
    };
    shapes.map_err(|fault| format!("{name}, line {}: {}", fault.line, fault.cause))
}

fn unreadable(name: &str, error: &io::Error) -> String {
    format!("cannot read {name}: {error}")
}
