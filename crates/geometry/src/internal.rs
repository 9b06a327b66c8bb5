//! What the sibling crates need and users do not. Nothing here is part of the API promise.

pub use crate::cache::{CacheFields, cache_fields, pair_cache};
pub use crate::error::require;
pub use crate::math::is_length;
pub use crate::math::real::Real;
pub use crate::math::rotation::{Matrix, Rotation};
pub use crate::math::vector::{Vector, resized};
pub use crate::part::{part_of_words, part_words};
pub use crate::pose::{compose, pose, rotation_of};
pub use crate::results::closest::{closest, segment_point};
pub use crate::results::contact::contact;
pub use crate::results::distance::distance;
pub use crate::results::feature::{feature_id, feature_word};
pub use crate::results::hit::{hit, hit_at_start, hit_on};
pub use crate::results::impact::{ImpactFields, impact, of_inner_ball};
pub use crate::results::manifold::manifold;
pub use crate::results::moved::{Moved, Placing};
pub use crate::results::penetration::penetration;
pub use crate::results::shape_hit::{shape_hit, with_face_normal, with_normal};
pub use crate::results::simplex::simplex;
#[cfg(feature = "serde")]
pub use crate::serde_support::OwnedShape;
pub use crate::shapes::aabb::resized_box;
pub use crate::shapes::ball::{BALL_BOUNDS_EXTRA, BALL_BOUNDS_FACTOR};
pub use crate::shapes::convex::ShapeKind;
pub use crate::shapes::hull::restore::{Face, hull_of_faces};
pub use crate::shapes::hull::{face_vertices_of, faces_of};
pub use crate::shapes::large::compound::{Piece, compound_of_pieces, leaves_of};
pub use crate::shapes::large::leaf::Convex;
pub use crate::shapes::large::pieces::{Large, LocalPiece};
pub use crate::shapes::shape_ref::{Inside, inside_of, kind_of, shape_ref};
pub use crate::sweep::Motion;
