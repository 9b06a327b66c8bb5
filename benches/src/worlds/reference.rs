//! What touches in a scene, by the scalar crate.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{Aabb, Pair, PointCloud, Pose, ShapeRef};

use super::scenes::WorldScene;
use crate::rays::Surface;
use crate::reference::reference_pairs;

impl<const D: usize> WorldScene<D>
where
    Dim<D>: Dimension<D>,
{
    /// The actors that touch and whose filters match, in order. The ground is one past the last.
    pub fn touching(&self) -> Vec<Pair> {
        let count = self.actors.len() as u32;
        let actor = |index: u32| &self.actors[index as usize];
        let placed =
            |index: u32| (self.pool[actor(index).shape].shape_ref(), &self.poses[index as usize]);
        let touches = |index: u32, (other, at): (ShapeRef<'_, D>, &Pose<D>)| {
            let (shape, pose) = placed(index);
            scalar::overlap(other, at, shape, pose) == Ok(true)
        };
        let boxes: Vec<_> =
            (0..count).map(placed).map(|(shape, pose)| shape.bounds(pose)).collect();
        let mut pairs = reference_pairs(&boxes);
        pairs.retain(|&Pair { a, b }| {
            actor(a).filter.matches(&actor(b).filter) && touches(b, placed(a))
        });
        if let Some(ground) = &self.ground {
            let is_grounded = |&index: &u32| {
                // Each facet is asked about from the actor's position, where its coordinates are small.
                let at = Pose::at(placed(index).1.position());
                facets_under(ground, &boxes[index as usize]).into_iter().any(|facet| {
                    let corners =
                        facet.map(|corner| std::array::from_fn(|k| corner[k] - at.position()[k]));
                    touches(index, (PointCloud::new(&corners).into(), &at))
                })
            };
            pairs.extend((0..count).filter(is_grounded).map(|index| Pair::new(index, count)));
        }
        pairs.sort_unstable();
        pairs
    }
}

/// The triangles of the unit cells under a box. In 2D they are segments, whose last end is repeated.
fn facets_under<const D: usize>(ground: &Surface, aabb: &Aabb<D>) -> Vec<[[f32; 3]; 3]> {
    let side =
        if D == 2 { ground.vertices.len() - 1 } else { (ground.triangles.len() / 2).isqrt() };
    let cells = |k: usize| aabb.min()[k] as usize..side.min(aabb.max()[k] as usize + 1);
    if D == 2 {
        return cells(0)
            .map(|cell| [cell, cell + 1, cell + 1].map(|end| ground.vertices[end]))
            .collect();
    }
    let cells = cells(D - 1).flat_map(|row| cells(0).map(move |column| row * side + column));
    let triangles = cells.flat_map(|cell| &ground.triangles[2 * cell..2 * cell + 2]);
    triangles.map(|corners| corners.map(|corner| ground.vertices[corner as usize])).collect()
}
