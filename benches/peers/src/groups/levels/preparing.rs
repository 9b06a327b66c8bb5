//! The time and the memory to make a mesh ready for contacts, beside parry with its internal-edge fix.

use collide8::Shape;
use collide8_benches::Random;
use collide8_benches::rays::Surface;

use crate::allocations::kept_bytes;
use crate::groups::SEED;
use crate::peers::parry::on_mesh::fixed_mesh;
use crate::report::{Board, Rival};
use crate::timing::{race, timed};

pub fn run(board: &mut Board, part: &Surface) {
    board.start_table("preparing a mesh for contacts");
    let random = &mut Random::new(SEED);
    let surfaces = [
        ("prepare part", part),
        ("prepare terrain", &Surface::terrain(224, random)),
        ("prepare rooms", &Surface::level(10, random)),
    ];
    let ours = |surface: &Surface| Shape::from(surface.to_mesh());
    let (mut speedups, mut sizes) = (Vec::new(), Vec::new());
    for (name, mut surface) in surfaces {
        if !board.wants(name) {
            continue;
        }
        let build = |side, surface: &mut &Surface| {
            // What was built is dropped after the clock stops.
            let mut built = (None, None);
            timed(|| match side {
                0 => built.0 = Some(ours(surface)),
                _ => built.1 = Some(fixed_mesh(surface)),
            })
        };
        let times = race(2, 0.5, &mut surface, |_| {}, build);
        speedups.push(board.row(name, times[0], vec![Rival::agreeing("parry", times[1])]));
        let bytes = [kept_bytes(|| ours(surface)), kept_bytes(|| fixed_mesh(surface))];
        sizes.push(bytes.map(|bytes| bytes as f64 / surface.triangles.len() as f64));
    }
    board.least_target("Preparing a mesh", &speedups, 1.0);
    if let Some([own, parry]) = sizes.into_iter().max_by(|a, b| a[0].total_cmp(&b[0])) {
        let measured = format!("the most is {own:.1} (parry takes {parry:.1})");
        board.target("At most 90 bytes a triangle, geometry included", &measured, own <= 90.0);
    }
}
