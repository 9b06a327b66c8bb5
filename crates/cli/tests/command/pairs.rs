//! The answers, options and messages of `collide8 pairs`.

use crate::run::{list, run, spawn, wait};

#[test]
fn a_row_of_cubes_pairs_each_with_the_next_on_any_threads() {
    let table: String = (0..3000).map(|x| format!("{x} 0 0 {} 1 1\n", x + 1)).collect();
    let expected: String = (1..3000).map(|b| format!("{} {b}\n", b - 1)).collect();
    for threads in ["1", "3"] {
        assert_eq!(run(&["pairs", "-", "--list", "--threads", threads], &table).stdout, expected);
    }
    assert!(
        run(&["pairs", "-"], &table)
            .stdout
            .starts_with("3,000 boxes in 3D: 2,999 overlapping pairs")
    );
}

#[test]
fn skipped_rows_are_reported_and_keep_their_numbers() {
    let boxes = list("0 0 1 1\n\nNaN 0 1 1\n1 1 0 0\n-inf 0 inf 1\n");
    assert_eq!((boxes.code, &*boxes.stdout), (Some(0), "0 3\n"));
    assert!(boxes.stderr.contains("line 3: box 1 is skipped, because it has a NaN"));
    assert!(boxes.stderr.contains("line 4: box 2 is skipped, because its min is above its max"));

    let circles = list("x y r\n0 0 -1\n0 0 1\n0 0 1\n");
    assert_eq!(circles.stdout, "1 2\n");
    assert!(circles.stderr.contains("line 2: circle 0 is skipped, because its radius is negative"));
}

#[test]
fn more_pairs_than_the_limit_is_an_error() {
    let table = "0 0 1 1\n".repeat(4);
    assert_eq!(run(&["pairs", "-", "--list", "--limit", "6"], &table).stdout.lines().count(), 6);
    let refused = run(&["pairs", "-", "--list", "--limit", "5"], &table);
    assert_eq!((refused.code, &*refused.stdout), (Some(1), ""));
    assert!(refused.stderr.contains("--limit"));
}

#[test]
fn missing_and_binary_files_are_named() {
    assert!(run(&["pairs", "absent.csv"], "").stderr.contains("cannot read absent.csv"));
    assert!(list(b"PK\x03\x04\x14\0\0\0").stderr.contains("not text"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut child = spawn(&["pairs", "-", "--list"], "0 0 1 1\n".repeat(500));
    drop(child.stdout.take());
    let outcome = wait(child);
    assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
}

#[test]
fn a_pair_that_rounding_makes_or_loses_gets_a_warning() {
    // Near 5,400,000, the values of `f32` are 0.5 apart.
    for (table, pairs) in [
        ("# apart\n0,5399999,1,5400000\n0,5400000.02,1,5400001\n", "0 1\n"),
        ("x,y,r\n0,5400000,1\n0,5400002.02,1\n", "0 1\n"),
        ("x,y,r\n0,5400000,0.2\n0,5400000.3,0.2\n", ""),
    ] {
        let outcome = list(table);
        assert_eq!((outcome.code, &*outcome.stdout), (Some(0), pairs));
        let warning = "rounding to f32 changes the answer for 1 pair, first for line 2 and line 3";
        assert!(outcome.stderr.contains(warning), "{table}{}", outcome.stderr);
    }
    for harmless in [
        "0,5399999,1,5400000.03\n0,5400000.02,1,5400001\n",
        "0,0,0.3,1\n0.30000000000000004,0,1,1\n",
    ] {
        let outcome = list(harmless);
        assert_eq!((&*outcome.stdout, &*outcome.stderr), ("0 1\n", ""));
    }
}
