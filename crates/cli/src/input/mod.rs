//! Reading shapes from tables and meshes.

mod shapes;
mod table;

use std::array::from_fn;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use collide8_files::mesh::{Format, Model};
use collide8_files::{Error, text};

pub use shapes::{Kind, Shapes};
pub use table::Mark;

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path.as_os_str() == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The shapes of what [`open`] opens. An error names the file, line and cause.
pub fn read(path: &Path, decimal: Option<Mark>) -> Result<Shapes, String> {
    let name =
        if path.as_os_str() == "-" { "standard input".into() } else { path.to_string_lossy() };
    let mut bytes = Vec::new();
    let read = open(path).and_then(|mut file| file.read_to_end(&mut bytes)).map_err(Error::new);
    read.and_then(|_| parse(path, &bytes, decimal)).map_err(|error| match error.place() {
        Some(_) => format!("{name}, {error}"),
        None => format!("cannot read {name}: {error}"),
    })
}

pub fn parse(path: &Path, bytes: &[u8], decimal: Option<Mark>) -> Result<Shapes, Error> {
    match Format::of(path, bytes) {
        Some(format) => Ok(triangle_bounds(&format.parse(bytes)?)),
        None => table::read(&text::decode(bytes)?, decimal),
    }
}

fn triangle_bounds(model: &Model) -> Shapes {
    let mut shapes = Shapes::new(Kind::Triangles, 3);
    for (place, [a, b, c]) in model.triangles() {
        let has_nan = [a, b, c].as_flattened().iter().any(|x| x.is_nan());
        for extreme in [f64::min, f64::max] {
            let corner: [f64; 3] = from_fn(|k| extreme(a[k], extreme(b[k], c[k])));
            shapes.numbers.extend(if has_nan { [f64::NAN; 3] } else { corner });
        }
        shapes.places.push(place);
    }
    shapes
}
