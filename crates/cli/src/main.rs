//! The `collide8` command.

fn main() {}
