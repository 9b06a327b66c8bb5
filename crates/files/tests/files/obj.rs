//! Wavefront OBJ.

use collide8_files::mesh::parse;

const SQUARE: &str = "v 0 0 0\nv 1.5 0 0\nv 1.5 0 1\nv 0 0 1\n";

#[test]
fn a_square_reads_the_same_however_it_is_written() {
    let plain = format!("{SQUARE}f 1 2 3 4\n");
    for text in [
        format!(
            "\u{feff}# floor\no Floor\n{SQUARE}vn 0 1 0\nf -4//1 -3//1 \\\n -2//1 -1//1 # done"
        ),
        format!("f 1 2 3 4\n{SQUARE}"),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace('.', ","),
        plain.replace("4\n", "4#floor\n"),
    ] {
        let mesh = parse(text.as_bytes()).unwrap();
        assert_eq!(mesh.indices(), [[0, 1, 2], [0, 2, 3]], "{text}");
        assert_eq!(mesh.vertices()[2], [1.5, 0.0, 1.0], "{text}");
    }
}

#[test]
fn an_error_names_its_line_and_cause() {
    for (line, cause) in [
        ("v 1 2", "a vertex needs 3 numbers, and this has 2"),
        ("v 1 two 3", "\"two\" is not a number"),
        ("v 0 0 -1.#IND00", "\"-1.#IND00\" is not a number"),
        ("v 1 NaN 3", "NaN is not a coordinate from -1e18 to 1e18"),
        ("v 1 2e30 3", "2e30 is not a coordinate from -1e18 to 1e18"),
        ("f 1 2", "a face needs 3 corners or more, and this has 2"),
        ("f 0 1 2", "\"0\" is not a vertex index; they count from 1"),
        ("f 1 2 -5", "the face uses vertex -5, but 4 come before it"),
        ("f 1 2 5", "the face uses vertex 5, but the file has 4"),
        ("1,2,3", "\"1,2,3\" is not an OBJ statement"),
    ] {
        let error = parse(format!("{SQUARE}\n{line}\nf 1 2 3\n").as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), format!("line 6: {cause}"));
    }
}

#[test]
fn a_concave_face_is_covered_exactly_from_any_corner_in_any_plane() {
    // Three unit squares, with the notch from (1, 1) to (2, 2).
    let outline = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]];
    for (first, axis, way) in (0..36).map(|case| (case % 6, case / 6 % 3, [1, 5][case / 18])) {
        let mut text = String::new();
        for [u, v] in (0..6).map(|step| outline[(first + way * step) % 6]) {
            let mut vertex = [u, v, 7];
            vertex.rotate_right(axis);
            text += &format!("v {} {} {}\n", vertex[0], vertex[1], vertex[2]);
        }
        let mesh = parse(format!("{text}f 1 2 3 4 5 6").as_bytes()).unwrap();
        let in_plane = |index: u32| [0, 1].map(|k| mesh.vertices()[index as usize][(k + axis) % 3]);
        let mut total = 0.0;
        for [a, b, c] in mesh.indices().iter().map(|triangle| triangle.map(in_plane)) {
            let area = 0.5 * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
            assert!(
                if way == 1 { area >= 0.0 } else { area <= 0.0 },
                "one faces backwards: {text}"
            );
            assert!((0..2).any(|k| a[k] + b[k] + c[k] <= 3.0), "one is in the notch: {text}");
            total += area.abs();
        }
        assert_eq!(total, 3.0, "{text}");
    }
}

#[test]
fn a_file_without_faces_is_no_mesh() {
    assert_eq!(parse(SQUARE.as_bytes()).unwrap_err().to_string(), "it has no faces");
}
