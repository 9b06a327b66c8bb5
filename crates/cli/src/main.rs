//! The `collide8` command.

mod query;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// 2D and 3D collision detection, eight pairs at a time
#[derive(Parser)]
#[command(name = "collide8", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Query(query::Arguments),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Query(arguments) => query::run(&arguments),
    };
    if let Err(error) = &result {
        eprintln!("collide8: {error}");
    }
    ExitCode::from(u8::from(result.is_err()))
}
