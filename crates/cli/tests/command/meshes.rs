//! The triangles of OBJ and STL files.

use crate::run::{assert_lists, assert_refuses, list};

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
    assert_refuses("v 0 0 0\nv 0 0 -1.#IND00\n", 2, "\"-1.#IND00\" is not a number");
}

#[test]
fn the_notch_of_an_l_shaped_face_stays_empty() {
    // A fan about the first corner has a triangle from (2, 1) to (1, 2), across the notch.
    let face = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n";
    let meets_face = |x: f32, y: f32| {
        let outcome = list(format!("{face}v {x} {y} -1\nv {x} {y} 0\nv {x} {y} 1\nf -3 -2 -1\n"));
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        outcome.stdout.contains(" 4\n")
    };
    assert!(meets_face(1.5, 0.5) && meets_face(0.5, 1.5) && !meets_face(1.3, 1.3));
}

#[test]
fn a_triangle_with_a_nan_is_skipped() {
    let outcome = list(format!("{SQUARE}v 0 nan 0\nf 1 2 5\nf 1 2 3 4\n"));
    assert_eq!(outcome.stdout, "1 2\n");
    assert!(outcome.stderr.contains("line 6: triangle 0 is skipped, because it has a NaN"));
}

#[test]
fn stl_is_read_as_text_and_as_binary() {
    let (mut text, mut binary) =
        ("solid three\n".to_owned(), [&[0; 80][..], &[3, 0, 0, 0]].concat());
    // The first and the last touch at x = 1.
    for x in [0.0f32, 5.0, 1.0] {
        let corners = [[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x, 1.0, 0.0]];
        let vertices = corners.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        text += &format!("facet normal 0 0 1\nouter loop\n{vertices}endloop\nendfacet\n");
        binary.extend([0; 12]);
        binary.extend(corners.as_flattened().iter().flat_map(|x| x.to_le_bytes()));
        binary.extend([0; 2]);
    }
    assert_lists(&(text + "endsolid three\n"), "0 2\n");
    assert_eq!(list(binary).stdout, "0 2\n");
}
