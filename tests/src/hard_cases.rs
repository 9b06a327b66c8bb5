//! The situations of `cases/cases.jsonl`, and how their answers are judged.

use serde_json::Value;

/// Every case.
pub fn all_cases() -> impl Iterator<Item = Value> {
    let lines = include_str!("../cases/cases.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).expect("a case is JSON"))
}

/// The cases that have no mesh or height field.
pub fn convex_cases() -> impl Iterator<Item = Value> {
    let is_surface = |shape: &Value| shape["type"] == "mesh" || shape["type"] == "heightfield";
    all_cases().filter(move |case| !is_surface(&case["a"]) && !is_surface(&case["b"]))
}

/// What is wrong with `answer`, if it is not what `case` expects.
pub fn mismatch(case: &Value, answer: &Value) -> Option<String> {
    let mut expected = case["expect"].as_object().expect("a case expects something").iter();
    let is_wrong = |&(key, value): &(&String, &Value)| {
        let tolerance = &case[if key == "normal" { "normal_tol" } else { "tol" }];
        !is_near(&answer[key], value, tolerance.as_f64().unwrap_or(0.0))
    };
    expected.find(is_wrong).map(|(key, value)| format!("{key} is {}, not {value}", answer[key]))
}

fn is_near(found: &Value, expected: &Value, tolerance: f64) -> bool {
    match (found, expected, found.as_f64().zip(expected.as_f64())) {
        (_, _, Some((found, expected))) => (found - expected).abs() <= tolerance,
        (Value::Array(found), Value::Array(expected), _) => {
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(x, y)| is_near(x, y, tolerance))
        }
        _ => found == expected,
    }
}
