//! STL, binary and text.

use collide8_files::mesh::{Format, parse};

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 2.0, -1.0]];
const TEXT: &str = "solid part\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\n\
    vertex 0 2 -1e0\nendloop\nendfacet\nendsolid part\n";

fn binary(comment: &str, corners: [[f32; 3]; 3]) -> Vec<u8> {
    let numbers = Vec::from_iter(corners.as_flattened().iter().flat_map(|x| x.to_le_bytes()));
    [format!("{comment:80}").as_bytes(), &[1, 0, 0, 0], &[0; 12], &numbers, &[0; 2]].concat()
}

#[test]
fn a_triangle_reads_the_same_however_it_is_written() {
    for bytes in [
        binary("", CORNERS),
        binary("solid part\nfacet", CORNERS),
        TEXT.into(),
        TEXT.to_uppercase().replace('\n', "\r\n").into(),
        TEXT.replace("normal 0", "normal -1.#IND00").into(),
        format!("\u{feff}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "solid\nfacet\n vertex 0 0 0\n vertex 1.5 0 0\r\n vertex 0 2 -1e0\nendsolid".into(),
    ] {
        let mesh = parse(&bytes).unwrap();
        assert_eq!((mesh.vertices(), mesh.indices()), (&CORNERS[..], &[[0, 1, 2]][..]));
    }
}

#[test]
fn every_solid_of_a_file_is_read() {
    assert_eq!(parse(TEXT.repeat(2).as_bytes()).unwrap().indices(), [[0, 1, 2], [3, 4, 5]]);
}

#[test]
fn an_error_names_its_place_and_cause() {
    for (old, new, error) in [
        ("1.5", "1.#QNAN", "line 5: \"1.#QNAN\" is not a number"),
        ("1.5", "1 500", "line 5: a vertex needs 3 numbers, and this has 4"),
        ("vertex 0 0 0\n", "", "line 2: a facet needs 3 corners, and this has 2"),
        ("endfacet", "facet", "line 8: STL has no \"facet\" here"),
        ("endsolid part", "", "line 8: the file ends without \"endsolid\"; it may be cut short"),
    ] {
        assert_eq!(parse(TEXT.replace(old, new).as_bytes()).unwrap_err().to_string(), error);
    }
    let error = parse(&binary("", [[f32::NAN; 3]; 3])).unwrap_err();
    assert!(error.to_string().starts_with("facet 1: NaN is not a coordinate"), "{error}");

    let cut = &binary("", CORNERS)[..100];
    let error = Format::Stl.parse(cut).unwrap_err();
    assert!(error.to_string().contains("should have 134 bytes, but has 100"), "{error}");
    assert!(parse(cut).is_err());
}
