//! The triangles of Wavefront OBJ files, and of STL files in binary or text.
//!
//! The readers are this crate's own because `tobj` and `stl_io` name no line in their errors, and
//! `stl_io` leaves out every solid after a file's first.

mod faces;
mod model;
mod obj;
mod stl;

use std::fs;
use std::path::Path;

use collide8_geometry::TriangleMesh;

use crate::Error;
pub use model::Model;

/// The mesh of an OBJ or STL file.
///
/// # Errors
///
/// If the file cannot be read, or as [`parse`].
pub fn read(path: impl AsRef<Path>) -> Result<TriangleMesh, Error> {
    let bytes = fs::read(&path).map_err(Error::new)?;
    Format::of(path.as_ref(), &bytes).unwrap_or(Format::Obj).parse(&bytes)?.into_mesh()
}

/// The mesh of the bytes of an OBJ or STL file.
///
/// # Errors
///
/// If a statement is malformed, a coordinate is NaN or out of range, or there are no triangles.
pub fn parse(bytes: &[u8]) -> Result<TriangleMesh, Error> {
    Format::of_bytes(bytes).unwrap_or(Format::Obj).parse(bytes)?.into_mesh()
}

/// A kind of mesh file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ.
    Obj,
    /// STL, binary or text.
    Stl,
}

impl Format {
    /// The format that a file's extension names, or else the one that its bytes start like.
    pub fn of(path: &Path, bytes: &[u8]) -> Option<Self> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "obj" => Some(Self::Obj),
            Some(extension) if extension == "stl" => Some(Self::Stl),
            _ => Self::of_bytes(bytes),
        }
    }

    fn of_bytes(bytes: &[u8]) -> Option<Self> {
        if stl::is_binary(bytes) {
            return Some(Self::Stl);
        }
        let text = crate::text::decode(bytes).ok()?;
        if stl::resembles(&text) {
            Some(Self::Stl)
        } else {
            obj::resembles(&text).then_some(Self::Obj)
        }
    }

    /// The triangles of a file in this format.
    ///
    /// # Errors
    ///
    /// If a statement is malformed, or the file is cut short.
    pub fn parse(self, bytes: &[u8]) -> Result<Model, Error> {
        match self {
            Self::Obj => obj::parse(&crate::text::decode(bytes)?),
            Self::Stl => stl::parse(bytes),
        }
    }
}
