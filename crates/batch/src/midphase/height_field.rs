//! A height field with a tree over tiles of its cells, so that searches skip what they pass above.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::LocalPiece;
use collide8_geometry::{Aabb, HeightField, Moving, Ray};
use collide8_scalar::aabb;

use super::cells::{Walk, Window, heights_of};
use super::facet;
use crate::bvh::{Best, Bvh, CastGoal, Found, Target, Visit};
use crate::lanes::InstructionSet;

/// How many cells a tile has each way.
const TILE: u32 = 4;

/// A height field, ready for searches.
#[derive(Clone)]
pub struct Field {
    pub geometry: HeightField,
    tiles: Bvh<3>,
}

impl Field {
    pub fn new(geometry: HeightField) -> Self {
        let [columns, rows] = cell_counts(&geometry).map(|cells| cells.div_ceil(TILE));
        let bounds = |tile| bounds_of(&geometry, &window_of(&geometry, tile));
        let tiles: Vec<Aabb<3>> = (0..columns * rows).map(bounds).collect();
        // The tree is laid out with no heights, so that an edited field has the tree of a new one.
        let flat = |tile: &Aabb<3>| with_heights(tile, 0.0);
        let mut tree = Bvh::of(&tiles.iter().map(flat).collect::<Vec<_>>());
        tree.tree.fit(|tile| tiles[tile]);
        Self { tiles: tree, geometry }
    }

    /// Fits the tree to heights that have changed over a region.
    pub fn refit(&mut self, region: &Aabb<3>) {
        let bounds = |tile| bounds_of(&self.geometry, &window_of(&self.geometry, tile as u32));
        self.tiles.tree.fit_within(&with_heights(region, f32::INFINITY), &bounds);
    }

    pub fn search(
        &self,
        set: InstructionSet,
        target: Target<3>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let field = &self.geometry;
        match target {
            Target::In(region) if region.is_valid() => {
                let (walk, all) = (Walk::new(field, &region, [0.0; 3]), cell_counts(field));
                let cells = walk.cells(field, &all.map(|count| 0..count), 0.0, |cell, _| {
                    self.triangles(cell, 0.0, |index, corners, _| {
                        let meets = aabb::overlap(&LocalPiece::Facet(corners).bounds(), &region);
                        if meets { visit(index, 0.0) } else { Continue(0.0) }
                    })
                });
                cells.map_continue(drop)
            }
            Target::In(_) => Continue(()),
            Target::Along(moving, limit) => {
                self.along(set, &moving, limit, |index, _, limit| visit(index, limit))
            }
            Target::Near(region, _) => self.tiles.search(set, target, &mut |tile, mut limit| {
                for cell in cells_in(&window_of(field, tile)) {
                    let bounds = bounds_of(field, &cell.map(|at| at..at + 1));
                    if gap(&bounds, &region) as f32 <= limit {
                        limit =
                            self.triangles(cell, limit, |index, _, limit| visit(index, limit))?;
                    }
                }
                Continue(limit)
            }),
        }
    }

    /// The ray must be valid.
    pub fn cast_ray(&self, set: InstructionSet, ray: &Ray<3>, goal: CastGoal) -> Found<3> {
        let point = Moving::new(Aabb::new(ray.origin(), ray.origin()), ray.translation());
        let mut best = Best::new(goal, ray.max_fraction());
        let _ = self.along(set, &point, ray.max_fraction(), |index, corners, _| {
            facet::cast(index, corners, self.geometry.sides(), ray, &mut best);
            best.limit()
        });
        best.found
    }

    fn along(
        &self,
        set: InstructionSet,
        moving: &Moving<Aabb<3>, 3>,
        limit: f32,
        mut visit: impl FnMut(u32, [[f32; 3]; 3], f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let field = &self.geometry;
        let walk = Walk::new(field, moving.shape(), moving.translation());
        self.tiles.search(set, Target::Along(*moving, limit), &mut |tile, limit| {
            walk.cells(field, &window_of(field, tile), limit, |cell, limit| {
                self.triangles(cell, limit, &mut visit)
            })
        })
    }

    /// Visits the two triangles of a cell, unless it is a hole.
    #[inline]
    fn triangles(
        &self,
        [column, row]: [u32; 2],
        mut limit: f32,
        mut visit: impl FnMut(u32, [[f32; 3]; 3], f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<(), f32> {
        let cell = row * (self.geometry.columns() - 1) + column;
        for index in [2 * cell, 2 * cell + 1] {
            if let Some(triangle) = self.geometry.triangle(index) {
                limit = visit(index, *triangle.vertices(), limit)?.lesser(limit);
            }
        }
        Continue(limit)
    }
}

/// The box over the same ground that reaches this far up and down.
fn with_heights(aabb: &Aabb<3>, reach: f32) -> Aabb<3> {
    let ([x, _, z], [far_x, _, far_z]) = (aabb.min(), aabb.max());
    Aabb::new([x, -reach, z], [far_x, reach, far_z])
}

#[inline]
fn cell_counts(field: &HeightField) -> [u32; 2] {
    [field.columns() - 1, field.rows() - 1]
}

#[inline]
fn window_of(field: &HeightField, tile: u32) -> Window {
    let [columns, rows] = cell_counts(field);
    let across = columns.div_ceil(TILE);
    let (column, row) = (tile % across * TILE, tile / across * TILE);
    [column..columns.min(column + TILE), row..rows.min(row + TILE)]
}

fn cells_in([columns, rows]: &Window) -> impl Iterator<Item = [u32; 2]> {
    rows.clone().flat_map(|row| columns.clone().map(move |column| [column, row]))
}

fn bounds_of(field: &HeightField, window: &Window) -> Aabb<3> {
    let (mut lowest, mut highest) = (f32::INFINITY, f32::NEG_INFINITY);
    for [low, high] in cells_in(window).map(|cell| heights_of(field, cell)) {
        (lowest, highest) = (lowest.lesser(low), highest.greater(high));
    }
    let ([columns, rows], [across, along]) = (window, field.cell_size());
    Aabb::new(
        [columns.start as f32 * across, lowest, rows.start as f32 * along],
        [columns.end as f32 * across, highest, rows.end as f32 * along],
    )
}

fn gap(a: &Aabb<3>, b: &Aabb<3>) -> f64 {
    let beyond = |a: &Aabb<3>, b: &Aabb<3>| Vector(a.min()).widened() - Vector(b.max()).widened();
    beyond(a, b).zip(beyond(b, a), |x, y| x.greater(y).greater(0.0)).length()
}
