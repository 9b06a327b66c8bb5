//! Reading shapes from tables and OBJ files.

mod obj;
mod shapes;
mod table;
mod text;

use std::path::Path;

pub use shapes::{Kind, Shapes};
pub use table::Mark;

/// The shapes of a file, or of standard input for `-`. An error names the file, line and cause.
pub fn read(path: &Path, decimal: Option<Mark>) -> Result<Shapes, String> {
    let name = if path == "-" { "standard input".into() } else { path.display().to_string() };
    let text = text::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    let lines = text::lines(&text);
    let is_named_obj =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"));
    let shapes = if is_named_obj || obj::resembles(&lines) {
        obj::read(&lines)
    } else {
        table::read(&lines, decimal)
    };
    shapes.map_err(|fault| format!("{name}, line {}: {}", fault.line, fault.cause))
}
