//! Which way a one-sided chain faces.

use std::array::from_fn;

use collide8::{Ball, Chain, Pose, Sides, scalar};
use collide8_figures::{BLUE, GREY, ORANGE, Svg};

use crate::Outcome;
use crate::panel::{Grid, Panel};

const RADIUS: f32 = 0.3;

pub fn draw() -> Outcome<Svg> {
    let mut grid = Grid::new("A one-sided chain faces to its right", [4, 1], 250.0);
    let mut ground = [[2.0, 0.3], [0.7, -0.1], [-0.7, -0.1], [-2.0, 0.3]];
    let balls = [[-0.3, 0.18], [0.3, -0.38]];
    chain(&mut grid.next("Right to left", "a floor"), Chain::open(ground)?, balls)?;
    ground.reverse();
    chain(&mut grid.next("Left to right", "a ceiling"), Chain::open(ground)?, balls)?;

    let mut ring = [[-1.2, -1.2], [1.2, -1.2], [1.2, 1.2], [-1.2, 1.2]];
    let balls = [[1.48, 0.5], [0.92, -0.5]];
    chain(&mut grid.next("Counter-clockwise", "keeps bodies out"), Chain::closed(ring)?, balls)?;
    ring.reverse();
    chain(&mut grid.next("Clockwise", "keeps bodies in"), Chain::closed(ring)?, balls)?;
    Ok(grid.svg)
}

/// The segments as arrows, and a ball on each side. One that gets no contact is grey.
fn chain(panel: &mut Panel, chain: Chain, balls: [[f32; 2]; 2]) -> Outcome {
    let chain = chain.with_sides(Sides::Front);
    for [start, end] in (0..chain.segment_count()).filter_map(|index| chain.segment(index)) {
        let middle = from_fn(|k| 0.5 * (start[k] + end[k]));
        panel.arrow(start, middle, BLUE);
        panel.line(&[middle, end], BLUE, 2.0);
    }
    for ball in balls.map(|center| Ball::new(center, RADIUS)) {
        let contact = scalar::manifold(&chain, &Pose::IDENTITY, &ball, &Pose::IDENTITY, 0.0)?;
        panel.ball(&ball, if contact.is_some() { ORANGE } else { GREY });
        if let Some(manifold) = contact {
            manifold.points().for_each(|point| panel.contact(point.point(), manifold.normal()));
        }
    }
    Ok(())
}
