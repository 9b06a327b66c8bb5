//! Running the command.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread;

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn spawn(arguments: &[&str], input: impl AsRef<[u8]>) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_collide8"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    thread::spawn(move || stdin.write_all(&input));
    child
}

pub fn wait(child: Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Outcome { code: output.status.code(), stdout, stderr }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    wait(spawn(arguments, input))
}

pub fn list(input: impl AsRef<[u8]>) -> Outcome {
    run(&["pairs", "-", "--list"], input)
}

#[track_caller]
pub fn assert_lists(input: &str, pairs: &str) {
    let outcome = list(input);
    assert_eq!((outcome.code, &*outcome.stdout), (Some(0), pairs), "{input:?}: {}", outcome.stderr);
}

#[track_caller]
pub fn assert_refuses(input: &str, line: usize, cause: &str) {
    let Outcome { code, stdout, stderr } = list(input);
    assert_eq!((code, &*stdout), (Some(1), ""), "{input:?}");
    assert!(
        stderr.contains(&format!("line {line}: ")) && stderr.contains(cause),
        "{input:?}: {stderr}"
    );
}
