//! What a cast or a test for overlap finds.

use collide8_geometry::internal::math::{Vector, rotation_of, wide};
use collide8_geometry::internal::shapes::{LocalPiece, ShapeView};
use collide8_geometry::{Hit, Part, Pose, ShapeHit};

use crate::world::handle::{Handle, Identity};

/// How much of the trees a query went through. It is for tuning: unlike an answer, it may differ
/// between a world and its snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Visits {
    pub(super) nodes: u32,
    pub(super) leaves: u32,
}

impl Visits {
    /// The nodes, of eight boxes each, that it tested.
    #[inline]
    pub fn nodes(&self) -> u32 {
        self.nodes
    }

    /// The colliders whose bounds it met.
    #[inline]
    pub fn leaves(&self) -> u32 {
        self.leaves
    }
}

/// A collider that one of a batch of points, boxes or shapes overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueryOverlap {
    pub(super) query: usize,
    pub(super) collider: Identity,
}

impl QueryOverlap {
    /// The position of the point, box or shape in its list.
    #[inline]
    pub fn query(&self) -> usize {
        self.query
    }

    /// The collider that it overlaps.
    #[inline]
    pub fn collider(&self) -> Identity {
        self.collider
    }
}

/// Where a ray or a cast first touches a collider. Equality leaves out the [`visits`](Self::visits).
#[derive(Clone, Copy, Debug)]
pub struct WorldHit<const D: usize> {
    pub(super) touch: Touch<D>,
    pub(in crate::world) collider: Identity,
    pub(super) visits: Visits,
}

/// A hit on any shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch<const D: usize> {
    pub fraction: f32,
    point: [f32; D],
    offset: [f32; D],
    normal: Option<[f32; D]>,
    pub face_normal: Option<[f32; D]>,
    depth: f32,
    started_in_overlap: bool,
    part: Part,
}

impl<const D: usize> WorldHit<D> {
    /// The collider that was hit, as events and overlaps name it.
    #[inline]
    pub fn collider(&self) -> Identity {
        self.collider
    }

    /// The same as [`collider`](Self::collider).
    #[inline]
    pub fn identity(&self) -> Identity {
        self.collider
    }

    /// Its handle.
    #[inline]
    pub fn handle(&self) -> Handle {
        self.collider.handle()
    }

    /// Its user data.
    #[inline]
    pub fn user_data(&self) -> u64 {
        self.collider.user_data()
    }

    /// How much of the translation comes before the touch.
    #[inline]
    pub fn fraction(&self) -> f32 {
        self.touch.fraction
    }

    /// The point of the touch, in the world.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        self.touch.point
    }

    /// That point as an offset from the collider's position, in world axes.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.touch.offset
    }

    /// The unit normal out of the collider. After a start in overlap there is one only if a
    /// [`StartPolicy`](crate::StartPolicy) asked for the deepest contact.
    #[inline]
    pub fn normal(&self) -> Option<[f32; D]> {
        self.touch.normal
    }

    /// The unit normal of the triangle, segment or face that was touched. There is one with every
    /// [`normal`](Self::normal). Where a shape hits an edge or a corner, it is that of a face there. On a
    /// smooth shape, and for a ray, the two are the same.
    #[inline]
    pub fn face_normal(&self) -> Option<[f32; D]> {
        self.touch.face_normal
    }

    /// How deeply a cast shape overlaps the collider at the hit, as in [`ShapeHit::depth`].
    #[inline]
    pub fn depth(&self) -> f32 {
        self.touch.depth
    }

    /// Whether the cast started in or on the collider. The fraction is then 0.
    #[inline]
    pub fn started_in_overlap(&self) -> bool {
        self.touch.started_in_overlap
    }

    /// The child or the triangle that was hit, with its material.
    #[inline]
    pub fn part(&self) -> Part {
        self.touch.part
    }

    /// What the whole query visited.
    #[inline]
    pub fn visits(&self) -> Visits {
        self.visits
    }
}

impl<const D: usize> PartialEq for WorldHit<D> {
    fn eq(&self, other: &Self) -> bool {
        (self.collider, self.touch) == (other.collider, other.touch)
    }
}

impl<const D: usize> Touch<D> {
    /// The same hit with the normal of the face of a convex collider, child or cell, if it has none of a surface.
    #[inline]
    pub fn with_face_of(mut self, shape: ShapeView<'_, D>, pose: &Pose<D>) -> Self {
        let (Some(normal), None) = (self.normal, self.face_normal) else { return self };
        let (shape, rotation) = match self.part.piece().and_then(|index| shape.piece(index)) {
            Some(LocalPiece::Leaf(leaf)) => {
                (leaf.shape.view(), rotation_of(pose).after(rotation_of(&leaf.pose)))
            }
            Some(LocalPiece::Cell(cell)) => (ShapeView::Cuboid(cell.cuboid()), rotation_of(pose)),
            _ if shape.is_convex() => (shape, rotation_of(pose)),
            _ => return self,
        };
        let frame = rotation.matrix();
        let local = frame.unrotate(wide(normal));
        let face = shape.face_normal(local);
        self.face_normal =
            Some(if face == local { normal } else { frame.rotate(face).narrowed().0 });
        self
    }

    /// A hit on the bounds of the collider at `position`, which a box knows nothing of.
    pub fn on_bounds(hit: Hit<D>, position: [f32; D]) -> Self {
        Self { offset: (Vector(hit.point()) - Vector(position)).0, face_normal: None, ..hit.into() }
    }
}

impl<const D: usize> From<Hit<D>> for Touch<D> {
    fn from(hit: Hit<D>) -> Self {
        Self {
            fraction: hit.fraction(),
            point: hit.point(),
            offset: hit.offset(),
            normal: hit.normal(),
            face_normal: hit.normal(),
            depth: 0.0,
            started_in_overlap: hit.started_in_overlap(),
            part: hit.part(),
        }
    }
}

impl<const D: usize> From<ShapeHit<D>> for Touch<D> {
    fn from(hit: ShapeHit<D>) -> Self {
        Self {
            fraction: hit.fraction(),
            point: hit.point(),
            offset: hit.offset(),
            normal: hit.normal(),
            face_normal: hit.face_normal(),
            depth: hit.depth(),
            started_in_overlap: hit.started_in_overlap(),
            part: hit.part_a(),
        }
    }
}
