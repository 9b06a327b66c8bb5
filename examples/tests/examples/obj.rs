use collide8_examples::obj::mesh_of;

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
    ] {
        let mesh = mesh_of(&text).unwrap();
        assert_eq!(mesh.indices(), [[0, 1, 2], [0, 2, 3]], "{text}");
        assert_eq!(mesh.vertices()[2], [1.5, 0.0, 1.0], "{text}");
    }
}

#[test]
fn an_error_names_its_line_and_cause() {
    for (line, cause) in [
        ("v 1 2", "a vertex needs 3 coordinates, not 2"),
        ("v 1 two 3", "\"two\" is not a coordinate"),
        ("v 1 NaN 3", "\"NaN\" is not a coordinate"),
        ("f 1 2", "a face needs 3 corners or more, not 2"),
        ("f 0 1 2", "\"0\" names no vertex"),
        ("f 1 2 -5", "\"-5\" names no vertex"),
        ("f 1 2 5", "there is no vertex 5, as the file has 4"),
        ("1,2,3", "\"1,2,3\" is not an OBJ statement"),
    ] {
        let error = mesh_of(&format!("{SQUARE}\n{line}\nf 1 2 3\n")).unwrap_err();
        assert_eq!(error, format!("line 6: {cause}"));
    }
}
