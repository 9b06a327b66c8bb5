//! The files that the `collide8` command and the examples read.
//!
//! | To read | Use |
//! | --- | --- |
//! | An OBJ or STL file | [`mesh::read`], or [`mesh::parse`] for its bytes |
//! | A line of `collide8 query` | [`query::parse`] |
//! | Any text | [`text::decode`] and [`text::lines`] |
//!
//! ```
//! let floor = collide8_files::mesh::parse(b"v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n")?;
//! assert_eq!(floor.indices(), [[0, 1, 2], [0, 2, 3]]);
//!
//! let error = collide8_files::mesh::parse(b"v 0 0 0\nv 1 two 3\n").unwrap_err();
//! assert_eq!(error.to_string(), r#"line 2: "two" is not a number"#);
//! # Ok::<(), collide8_files::Error>(())
//! ```

#![forbid(unsafe_code)]

mod error;
pub mod mesh;
pub mod query;
pub mod text;

pub use error::{Error, Place};
