//! What the sibling crates need and users do not. Nothing here is part of the API promise.

/// Values as the words of a snapshot.
pub mod codec {
    pub use crate::codec::{Fault, Sink, Source, ensure};
    pub use crate::part::{part_of_words, part_words};
    pub use crate::results::feature::{feature_id, feature_word};
    pub use crate::shapes::any::{SavedShape, tag};
}

/// Vectors, rotations and poses, in arithmetic that gives the same bits on every machine.
pub mod math {
    pub use crate::math::is_length;
    pub use crate::math::real::Real;
    pub use crate::math::rotation::{Matrix, Rotation};
    pub use crate::math::vector::{Vector, resized};
    pub use crate::math::wide::{Wide, cross, magnitude, unit_or_x, wide};
    pub use crate::pose::{compose, pose, rotation_of};
    pub use crate::shapes::aabb::resized_box;
    pub use crate::sweep::Motion;
}

/// Making and taking apart the results and caches, whose fields are private.
pub mod results {
    pub use crate::cache::{CacheFields, cache_fields, pair_cache};
    pub use crate::error::require;
    pub use crate::layout::Layout;
    pub use crate::results::closest::{closest, segment_point};
    pub use crate::results::contact::contact;
    pub use crate::results::distance::distance;
    pub use crate::results::hit::{hit, hit_at_start, hit_on};
    pub use crate::results::impact::{ImpactFields, impact, of_inner_ball};
    pub use crate::results::manifold::{all_points, manifold, origin_of, with_parts};
    pub use crate::results::moved::{Moved, Placing};
    pub use crate::results::penetration::penetration;
    pub use crate::results::shape_hit::{shape_hit, with_depth, with_face_normal, with_normal};
    pub use crate::results::signed_distance::{as_gap, of_gap, of_overlap, signed_distance};
    pub use crate::results::simplex::simplex;
}

/// What is inside a shape: its kind, core, features, pieces and bounds.
pub mod shapes {
    pub use crate::shapes::aabb::box_edges;
    pub use crate::shapes::any::{OwnedShape, ShapeView};
    pub use crate::shapes::ball::{BALL_BOUNDS_EXTRA, BALL_BOUNDS_FACTOR};
    pub use crate::shapes::composite::compound::leaves_of;
    pub use crate::shapes::composite::interior::{Interior, is_under};
    pub use crate::shapes::composite::leaf::Leaf;
    pub use crate::shapes::composite::pieces::LocalPiece;
    pub use crate::shapes::composite::voxels::cells::Cells;
    pub use crate::shapes::composite::voxels::chunk::Chunk;
    pub use crate::shapes::composite::voxels::range::CellRange;
    pub use crate::shapes::composite::voxels::{Cell, Voxels};
    pub use crate::shapes::cuboid::{corner, edge_index as box_edge_index};
    pub use crate::shapes::edit::{Edit, Footprint};
    pub use crate::shapes::feature::{Corner, Disc, MIN_FACING, SupportEdge, SupportFace};
    pub use crate::shapes::half_space::axes_of;
    pub use crate::shapes::hull::bases::Base;
    pub use crate::shapes::hull::support_map::SupportMap;
    pub use crate::shapes::hull::topology::{plane_row, short_indices};
    pub use crate::shapes::hull::{base_of, faces_of, ring_of, support_map_of};
    pub use crate::shapes::quick_bounds::{QuickBounds, padded};
    pub use crate::shapes::solid::{Core, Solid};
    pub use crate::shapes::support::SharedSupport;
}
