//! Hull building.

use collide8::{Hull, Shape};

use crate::convex::checks::hull::{is_closed, polygon, polyhedron};
use crate::convex::findings::Findings;
use crate::draw::Draw;

/// The oracle takes time as the fourth power of this.
const MOST_JUDGED: usize = 20;

/// Any points make an error, or a closed, convex hull that holds them.
pub fn hull(bytes: &[u8]) {
    let draw = &mut Draw::new(bytes);
    let mut cloud: Vec<[f32; 3]> = Vec::new();
    while !draw.is_spent() {
        cloud.push(draw.vector());
    }
    let flat: Vec<[f32; 2]> = cloud.iter().map(|&[x, y, _]| [x, y]).collect();
    let (Ok(solid), Ok(outline)) = (Hull::new(cloud.clone()), Hull::new(flat.clone())) else {
        return;
    };
    assert!(is_closed(&solid));
    assert!(Shape::from(solid).is_valid() && Shape::from(outline).is_valid());
    if cloud.len() <= MOST_JUDGED {
        let mut findings = Findings::default();
        polygon(&flat, &mut findings);
        polyhedron(&cloud, &mut findings);
        assert!(findings.passed(), "{findings}");
    }
}
