//! The lines of `collide8 query`: one JSON object for each query, and one for its answer.
//!
//! ```
//! use collide8_files::query::{self, AnyQuery, Query};
//!
//! let line = r#"{"dim":2,"query":"ray","a":{"type":"ball","radius":1,"at":[3,0]},
//!     "ray":{"origin":[0,0],"translation":[8,0]}}"#;
//! let AnyQuery::D2(Query::Ray(target, ray)) = query::parse(line)? else { unreachable!() };
//! assert_eq!((target.pose.position(), ray.translation()), ([3.0, 0.0], [8.0, 0.0]));
//! # Ok::<(), collide8_files::Error>(())
//! ```

mod answer;
mod object;
mod question;
mod shapes;
mod values;

use collide8_batch::Shape;
use collide8_geometry::{Pose, Ray};

use crate::Error;
pub use answer::Answer;
use object::Object;

/// A query in either dimension.
#[derive(Clone, Debug)]
pub enum AnyQuery {
    /// In the plane.
    D2(Query<2>),
    /// In space.
    D3(Query<3>),
}

/// What a line asks. The first shape is A.
#[derive(Clone, Debug)]
pub enum Query<const D: usize> {
    /// Whether two shapes overlap.
    Overlap(Posed<D>, Posed<D>),
    /// How far apart they are.
    Distance(Posed<D>, Posed<D>),
    /// How deep they overlap.
    Penetration(Posed<D>, Posed<D>),
    /// Where a ray hits a shape.
    Ray(Posed<D>, Ray<D>),
    /// Where B hits A as it moves by a translation.
    Cast(Posed<D>, Posed<D>, [f32; D]),
}

/// A shape, and where it is.
#[derive(Clone, Debug)]
pub struct Posed<const D: usize> {
    /// The shape, in its own frame.
    pub shape: Shape<D>,
    /// Its position and rotation.
    pub pose: Pose<D>,
}

/// The query of a line.
///
/// # Errors
///
/// If the line is not a query. The error names the key, and leaves the line's number to the caller.
pub fn parse(line: &str) -> Result<AnyQuery, Error> {
    parse_with_id(line).1
}

/// The same, after the id that the line's [`Answer`] repeats. A line with an error may still have one.
pub fn parse_with_id(line: &str) -> (Id<'_>, Result<AnyQuery, Error>) {
    match Object::of_line(line) {
        Ok(mut object) => (Id(object.take_raw("id")), question::read(object)),
        Err(error) => (Id::default(), Err(error)),
    }
}

/// A line's `id`, exactly as it was written. The default is `null`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Id<'a>(Option<&'a serde_json::value::RawValue>);
