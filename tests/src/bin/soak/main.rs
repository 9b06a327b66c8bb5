//! Long runs that look for what is too rare for the tests: `soak [MILLIONS OF QUERIES]`.

mod churn;
mod landings;
mod queries;
mod walks;

use std::process::ExitCode;

use collide8_tests::threads::pool;

/// So the default run has a million landings.
const QUERIES_FOR_A_LANDING: usize = 100;
/// And a million moves of characters.
const QUERIES_FOR_A_MOVE: usize = 100;

fn main() -> ExitCode {
    let Ok(millions) = std::env::args().nth(1).map_or(Ok(100), |word| word.parse::<usize>()) else {
        eprintln!("usage: soak [MILLIONS OF QUERIES], a whole number that is 100 unless given");
        return ExitCode::from(2);
    };
    let count = millions * 1_000_000;
    let passed = walks::run(count / QUERIES_FOR_A_MOVE)
        & landings::run(count / QUERIES_FOR_A_LANDING)
        & pool(1).install(churn::run)
        & queries::run(count);
    println!("{}", if passed { "All checks passed." } else { "Some checks FAILED." });
    ExitCode::from(u8::from(!passed))
}
