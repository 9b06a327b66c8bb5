//! Answers as the members of a JSON object, which follow its id.

use collide8::QueryError;

use super::answer::Answer;
use super::json::Problem;

/// The members for an answer, or why there is none.
pub fn members<const D: usize>(answer: Result<Answer<D>, QueryError>) -> Result<String, Problem> {
    Ok(match answer.map_err(|error| error.to_string())? {
        Answer::Overlap(overlap) => format!(r#""overlap":{overlap}"#),
        Answer::Distance(gap) => format!(
            r#""distance":{}{}"#,
            number(gap.distance()),
            witnesses(gap.normal(), gap.point_a(), gap.point_b())
        ),
        Answer::Penetration(Some(found)) => format!(
            r#""depth":{},"overlap":true{}"#,
            number(found.depth()),
            witnesses(Some(found.normal()), found.point_a(), found.point_b())
        ),
        Answer::Penetration(None) => r#""depth":0.0,"overlap":false"#.into(),
        Answer::Ray(Some(found)) => hit(found.fraction(), found.normal(), found.point()),
        Answer::Cast(Some(found)) => hit(found.fraction(), found.normal(), found.point()),
        Answer::Ray(None) | Answer::Cast(None) => r#""hit":false"#.into(),
    })
}

/// The members for a line that has no answer.
pub fn error(line: u64, message: String) -> String {
    format!(r#""line":{line},"error":{}"#, serde_json::Value::String(message))
}

fn hit<const D: usize>(fraction: f32, normal: Option<[f32; D]>, point: [f32; D]) -> String {
    let (normal, point) = (vector("normal", normal), vector("point", Some(point)));
    format!(r#""hit":true,"fraction":{}{normal}{point}"#, number(fraction))
}

fn witnesses<const D: usize>(normal: Option<[f32; D]>, a: [f32; D], b: [f32; D]) -> String {
    [vector("normal", normal), vector("point_a", Some(a)), vector("point_b", Some(b))].concat()
}

/// One more member, if there is a vector.
fn vector<const D: usize>(key: &str, vector: Option<[f32; D]>) -> String {
    vector.map_or(String::new(), |vector| format!(r#","{key}":[{}]"#, vector.map(number).join(",")))
}

/// The shortest text that reads back as the same `f32`. Adding zero clears the sign of a zero.
fn number(x: f32) -> String {
    format!("{:?}", x + 0.0)
}
