//! `collide8 query`, end to end.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use std::thread;

use collide8_tests::hard_cases::{all_cases, mismatch};
use serde_json::{Value, json};

const GAP: &str = r#"{"id":"gap","dim":2,"query":"distance","a":{"type":"box","half":[1,1],"at":[0,0]},"b":{"type":"ball","radius":1,"at":[3,0]}}"#;

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_collide8"));
    command.arg("query").args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mut child: Child, input: impl Into<Vec<u8>>) -> Output {
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
    // The command may rightly stop before it has read everything.
    thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

fn query(input: impl Into<Vec<u8>>) -> Output {
    finish(start(&["-"]), input)
}

fn answers(output: &Output) -> Vec<Value> {
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

fn stderr(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

#[test]
fn every_hard_case_is_answered_in_order_both_ways() {
    let cases: Vec<Value> = all_cases().collect();
    let input: String = cases.iter().map(|case| format!("{case}\n")).collect();
    for arguments in [&["-"][..], &["--scalar", "-"]] {
        let output = finish(start(arguments), input.clone());
        assert!(output.status.success(), "{}", stderr(&output));
        assert_eq!(answers(&output).len(), cases.len());
        for (case, answer) in cases.iter().zip(answers(&output)) {
            assert_eq!(answer["id"], case["id"]);
            assert_eq!(mismatch(case, &answer), None, "{}", case["id"]);
        }
    }
}

#[test]
fn the_manual_shows_what_the_command_prints() {
    let manual = include_str!("../../../docs/query-format.md");
    let blocks: Vec<&str> = manual
        .split("```json")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().trim())
        .collect();
    let printed = query(blocks[0]).stdout;
    assert!(str::from_utf8(&printed).unwrap().lines().eq(blocks[1].lines()));
}

#[test]
fn a_bad_line_names_its_number_and_cause_and_spoils_no_other() {
    let solid =
        GAP.replace(r#""dim":2"#, r#""dim":3"#).replace("1,1]", "1,1,1]").replace(",0]", ",0,0]");
    let with_b = |b: &str| GAP.replace(r#""type":"ball","radius":1"#, b);
    let bad = [
        (GAP.replace(r#","at":[3,0]"#, ""), "b.at is missing"),
        (GAP.replace("[3,0]", "[3,0,0]"), "b.at must have 2 numbers, not 3"),
        (GAP.replace("[3,0]", "[3,1e999]"), "b.at[1] must be in the range from -1e18 to 1e18"),
        (GAP.replace("[3,0]", r#"[3,"0"]"#), r#"b.at[1] must be a number, not "0""#),
        (GAP.replace("[3,0]", "[3,NaN]"), r#"near "NaN]"#),
        (GAP.replace("[1,1]", "[1,-1]"), "a.half[1] is negative"),
        (GAP.replace(":2,", ":4,"), "dim must be 2 or 3, not 4"),
        (GAP.replace("distance", "cast"), "translation is missing"),
        (GAP.replace("distance", "near"), "query must be overlap, distance"),
        (with_b(r#""type":"ball","radius":-1"#), "b.radius is negative"),
        (with_b(r#""type":"ball","radius":1,"rotaton":1"#), r#"b has the unknown key "rotaton""#),
        (with_b(r#""type":"hull","points":[]"#), "a hull needs at least one point"),
        (with_b(r#""type":"triangle","points":[[0,0]]"#), "b.points must have 3 points, not 1"),
        (with_b(r#""type":"mesh""#), "b.type is mesh, which needs dim 3"),
        (with_b(r#""type":"torus""#), "b.type must be ball, box"),
        (
            solid.replace(r#""radius":1"#, r#""radius":1,"rotation":[0,0,0,0]"#),
            "b.rotation is not a rotation",
        ),
        (
            solid.replace(r#""radius":1"#, r#""radius":1,"rotation":1"#),
            "b.rotation must be a list of 4 numbers",
        ),
        ("[1, 2]".into(), "the line must be an object"),
        ("[".repeat(100_000), "not one JSON object on a line"),
    ];
    let mut input: Vec<u8> =
        bad.iter().flat_map(|(line, _)| format!("{line}\n{solid}\n").into_bytes()).collect();
    input.extend([b"{\"id\":\"\xe9\"}\n", GAP.as_bytes()].concat());
    let causes: Vec<&str> =
        bad.iter().map(|(_, cause)| *cause).chain(["byte 8 is not valid UTF-8"]).collect();

    let output = query(input);
    let answers = answers(&output);
    assert_eq!((output.status.code(), answers.len()), (Some(1), 2 * causes.len()));
    assert!(stderr(&output).contains("20 of 40 queries"), "{}", stderr(&output));
    assert_eq!(answers[0]["id"], "gap");
    for (index, cause) in causes.iter().enumerate() {
        let (number, error) = (2 * index + 1, answers[2 * index]["error"].as_str().unwrap());
        assert!(error.starts_with(&format!("line {number}: ")) && error.contains(cause), "{error}");
        assert_eq!(answers[2 * index]["line"], number);
        assert_eq!(answers[2 * index + 1]["distance"], 1.0);
    }
}

#[test]
fn a_byte_order_mark_crlf_and_blank_lines_change_nothing_but_line_numbers() {
    let output = query(format!("\u{feff}{GAP}\r\n\r\n \t\n\u{feff}{GAP}\r\n{{}}"));
    let answers = answers(&output);
    assert_eq!((&answers[0]["distance"], &answers[1]["distance"]), (&json!(1.0), &json!(1.0)));
    assert_eq!((answers.len(), &answers[2]["line"]), (3, &json!(5)));
}

#[test]
fn ids_come_back_as_they_were_written() {
    for id in [r#""007""#, r#""1e5""#, r#""\"é\u00e9""#, "1.10", "123456789012345678901234567890"]
    {
        let output = query(GAP.replace(r#""gap""#, id));
        assert!(output.stdout.starts_with(format!(r#"{{"id":{id},"distance""#).as_bytes()));
    }
}

#[test]
fn shapes_that_are_apart_have_depth_zero_and_no_normal() {
    let output = query(GAP.replace("distance", "penetration"));
    assert_eq!(answers(&output), [json!({"id": "gap", "depth": 0.0, "overlap": false})]);
}

#[test]
fn order_holds_across_chunks() {
    let output = query(
        (0..10_000).map(|i| GAP.replace(r#""gap""#, &i.to_string()) + "\n").collect::<String>(),
    );
    assert!(answers(&output).iter().map(|answer| answer["id"].as_u64().unwrap()).eq(0..10_000));
}

#[test]
fn an_answer_comes_before_the_input_ends() {
    let mut child = start(&["-"]);
    writeln!(child.stdin.as_mut().unwrap(), "{GAP}").unwrap();
    let answer = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.contains(r#""distance":1.0"#));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut child = start(&["-"]);
    drop(child.stdout.take());
    let output = finish(child, format!("{GAP}\n").repeat(5000));
    assert!(output.status.success() && output.stderr.is_empty(), "{}", stderr(&output));
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    let missing = finish(start(&["no-such-file.jsonl"]), "");
    assert!(
        !missing.status.success() && stderr(&missing).contains("cannot read no-such-file.jsonl")
    );
}

#[test]
fn utf16_is_read_by_its_byte_order_mark() {
    let text = format!("\u{feff}{GAP}\r\n{GAP}\r\n");
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
        let distances = answers(&query(&bytes[..])).into_iter().map(|it| it["distance"].as_f64());
        assert!(distances.eq([Some(1.0); 2]));
        let unmarked = query(&bytes[2..]);
        assert!(!unmarked.status.success() && stderr(&unmarked).contains("save it as UTF-8"));
    }
}

#[test]
fn null_counts_as_left_out_and_other_keys_of_a_query_are_ignored() {
    let line =
        GAP.replace(r#""radius":1"#, r#""radius":1,"rotation":null,"half":null,"mass":null"#);
    let output = query(line.replace(r#""dim":2"#, r#""dim":2.0,"ray":"unused","why":[1e999]"#));
    assert_eq!(answers(&output)[0]["distance"], 1.0);
}

#[test]
fn numbers_are_printed_as_rust_prints_them() {
    let point = |x| json!({"type": "ball", "radius": 0, "at": [x, -0.0]});
    let line = json!({"dim": 2, "query": "distance", "a": point(0.0), "b": point(2f64.powi(-16))});
    let printed = r#"{"id":null,"distance":1.5258789e-5,"normal":[1.0,0.0],"point_a":[0.0,0.0],"point_b":[1.5258789e-5,0.0]}"#;
    assert_eq!(str::from_utf8(&query(line.to_string()).stdout).unwrap().trim_end(), printed);
}

#[test]
fn a_bad_surface_is_an_error_that_names_the_element() {
    let mesh = |triangle| json!({"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0]], "triangles": [[0, 1, 1], triangle]});
    let field = |heights, cell| json!({"type": "heightfield", "heights": heights, "cell": cell});
    for (mut a, cause) in [
        (mesh(json!([0, 1, 2])), "triangle 1 names vertex 2, but there are 2 vertices"),
        (mesh(json!([0, 1.5, 1])), "a.triangles[1][1]"),
        (mesh(json!([0, -1, 1])), "a.triangles[1][1]"),
        (field(json!([[0, 0], [0]]), [1, 1]), "row 1 has 1 heights, but row 0 has 2"),
        (field(json!([[0, 0], [0, 0]]), [1, 0]), "a.cell makes no height field"),
    ] {
        a["at"] = json!([0, 0, 0]);
        let ray = json!({"origin": [0, 1, 0], "translation": [0, -2, 0]});
        let output = query(json!({"dim": 3, "query": "ray", "a": a, "ray": ray}).to_string());
        let error = answers(&output)[0]["error"].to_string();
        assert!(!output.status.success() && error.contains(cause), "{error}");
    }
}

#[test]
fn curved_shapes_half_spaces_and_grids_are_read_with_their_sizes() {
    let ball = json!({"type": "ball", "radius": 1, "at": [4, -1, 0]});
    for (mut a, right) in [
        (json!({"type": "cylinder", "half_height": 1, "radius": 2}), 1.0),
        (json!({"type": "cone", "half_height": 1, "radius": 2.5, "top_radius": 1}), 0.5),
        (json!({"type": "ellipsoid", "radii": [1.5, 1, 1], "at": [0, -1, 0]}), 1.5),
        (json!({"type": "halfspace", "normal": [3, 4, 0]}), 0.6),
        (
            json!({"type": "voxels", "cell": [2, 1, 1], "filled": [[0, 0, 0], [2, 3, 0]]}),
            5f64.sqrt() - 1.0,
        ),
    ] {
        a.as_object_mut().unwrap().entry("at").or_insert(json!([0, 0, 0]));
        let output = query(json!({"dim": 3, "query": "distance", "a": a, "b": ball}).to_string());
        let found = answers(&output)[0]["distance"].as_f64().unwrap();
        assert!((found - right).abs() < 1e-5, "{a}: {found}");
    }
}
