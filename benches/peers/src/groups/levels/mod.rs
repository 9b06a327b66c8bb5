//! Manifolds on meshes, beside peers that keep their caches from frame to frame.

mod contest;
mod preparing;

use collide8_benches::levels::{Gait, MeshScene, link};
use collide8_benches::rays::Surface;

use super::SEED;
use crate::peers::{box3d, parry};
use crate::report::Board;
use crate::sides::MARGIN;
use contest::Contest;

/// `part` takes the place of the generated link.
pub fn run(board: &mut Board, part: Option<&Surface>) {
    mixed_shapes(board);
    let part = part.cloned().unwrap_or_else(link);
    boxes_against(board, &part);
    finer_floors(board);
    preparing::run(board, &part);
}

fn mixed_shapes(board: &mut Board) {
    board.start_table("manifolds of 2,000 mixed shapes on a mesh, a pair");
    let (mut over_parry, mut over_box3d) = (Vec::new(), Vec::new());
    for (gait, name) in [(Gait::Resting, "mixed resting"), (Gait::Rolling, "mixed rolling")] {
        if board.wants(name) {
            let scene = &MeshScene::on_hills(gait, 2000, SEED);
            let mut contest = Contest::new(name.into(), scene)
                .beside(parry::on_mesh::Warm::new(scene))
                .beside(box3d::on_mesh::Warm::new(scene));
            Contest::race(std::slice::from_mut(&mut contest));
            contest.report(board);
            over_parry.push(contest.median(1) / contest.median(0));
            over_box3d.push(contest.median(2) / contest.median(0));
        }
    }
    board.least_target("Mixed shapes beside parry, warm", &over_parry, 4.0);
    board.least_target("Mixed shapes beside Box3D, warm", &over_box3d, 3.0);
}

/// Box3D takes no part here, as it keeps at most 256 triangles of a pair.
fn boxes_against(board: &mut Board, part: &Surface) {
    board.start_table(&format!("manifolds of a box and {} triangles", part.triangles.len()));
    let mut speedups = Vec::new();
    // A game's margin takes in much of so small a part, so a robot's is timed too.
    for (margin, name) in [(MARGIN, "part margin 0.02"), (0.002, "part margin 0.002")] {
        if board.wants(name) {
            let scene = &MeshScene::against_part(part.clone(), 16, margin, SEED);
            let mut contest =
                Contest::new(name.into(), scene).beside(parry::on_mesh::Warm::new(scene));
            Contest::race(std::slice::from_mut(&mut contest));
            speedups.push(contest.report(board));
        }
    }
    board.least_target("A fine part against a box", &speedups, 2.0);
}

fn finer_floors(board: &mut Board) {
    board.start_table("manifolds of one box, by the triangles under it");
    let mut growths = Vec::new();
    for (roughness, floor) in [(0.0, "flat"), (0.001, "rough")] {
        let sizes = [150, 1500, 15_000].map(|count| (count, format!("{floor} floor {count}")));
        let scenes: Vec<_> = sizes
            .into_iter()
            .filter(|(_, name)| board.wants(name))
            .map(|(count, name)| (count, name, MeshScene::on_floor(count, roughness, SEED)))
            .collect();
        let mut contests: Vec<_> = scenes
            .iter()
            .map(|(_, name, it)| {
                Contest::new(name.clone(), it).beside(parry::on_mesh::Warm::new(it))
            })
            .collect();
        Contest::race(&mut contests);
        contests.iter().for_each(|contest| _ = contest.report(board));
        let tenfold = (1..scenes.len()).filter(|&at| scenes[at].0 == 10 * scenes[at - 1].0);
        growths.extend(tenfold.map(|at| contests[at].median(0) / contests[at - 1].median(0)));
    }
    if let Some(most) = growths.into_iter().reduce(f64::max) {
        let target = "Ten times the triangles take at most 13 times the time";
        board.target(target, &format!("the most is {most:.1}"), most <= 13.0);
    }
}
