//! The `collide8` command.

mod demo;
mod failure;
mod input;
mod pairs;
mod query;
mod rounding;
mod threads;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// 2D and 3D collision detection, eight pairs at a time. With no command, runs the demo.
#[derive(Parser)]
#[command(name = "collide8", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten, next_help_heading = "Demo options")]
    demo: demo::Arguments,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Arguments),
    Pairs(pairs::Arguments),
    Query(query::Arguments),
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Demo(arguments) => demo::run(&arguments),
        Command::Pairs(arguments) => pairs::run(&arguments),
        Command::Query(arguments) => query::run(&arguments),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match run(arguments.command.unwrap_or(Command::Demo(arguments.demo))) {
        Err(error) if !error.is_closed_pipe() => {
            // If standard error is closed too, the exit code is all that is left to say it with.
            let _ = writeln!(io::stderr(), "collide8: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
