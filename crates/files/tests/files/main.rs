//! The mesh readers. The lines of queries are tested through the command.

mod obj;
mod stl;
