//! The triangles of OBJ files.

use crate::run::{assert_lists, assert_refuses};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

#[test]
fn polygons_become_fans_counted_in_file_order() {
    // The pentagon's triangles are 1 2 3, 1 3 4 and 1 4 5. Only the last reaches the other face.
    let pentagon = format!("o room\n{SQUARE}v -4 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 \\\n4 5\n");
    let file = pentagon + "v -4 0 0\nv -5 0 0\nv -5 1 0 # tip\nf -3 -2 -1\n";
    assert_lists(&file.replace('\n', "\r\n"), "0 1\n0 2\n1 2\n2 3\n");
}

#[test]
fn a_bad_statement_is_named_by_line_and_cause() {
    assert_refuses(&format!("{SQUARE}f 1 2 5\n"), 5, "vertex 5");
    assert_refuses(&format!("{SQUARE}f 1 2 -5\n"), 5, "vertex -5");
    assert_refuses(&format!("{SQUARE}f 0 1 2\n"), 5, "count from 1");
    assert_refuses(&format!("{SQUARE}f 1 2\n"), 5, "3 corners");
    assert_refuses(&format!("{SQUARE}face 1 2 3\n"), 5, "not an OBJ statement");
    assert_refuses("v 0 0 0\nv 1 x 0\n", 2, "\"x\" is not a number");
}
