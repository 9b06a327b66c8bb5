//! Pairs that began or ceased to touch.

use collide8_geometry::Part;

use super::handle::Identity;

/// What happened to a pair. For each pair the two alternate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Its separation fell to zero or less.
    Begin,
    /// It came apart, or one of its colliders was removed, disabled or filtered out.
    End,
}

/// A pair that began or ceased to touch in an update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event<const D: usize> {
    pub(super) a: Identity,
    pub(super) b: Identity,
    pub(super) kind: EventKind,
    pub(super) is_sensor: bool,
    pub(super) swept_hit: Option<SweptContact<D>>,
}

impl<const D: usize> Event<D> {
    /// Whether the pair began or ended.
    #[inline]
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// Collider A: the fixed one if there is one, or else that of the lower
    /// [index](crate::Handle::index).
    #[inline]
    pub fn a(&self) -> Identity {
        self.a
    }

    /// Collider B.
    #[inline]
    pub fn b(&self) -> Identity {
        self.b
    }

    /// Whether either is a sensor.
    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.is_sensor
    }

    /// When and where the pair began, if a [swept](crate::Collider::swept) collider ran into it.
    #[inline]
    pub fn swept_hit(&self) -> Option<SweptHit<D>> {
        self.swept_hit.map(|contact| SweptHit { a: self.a, b: self.b, contact })
    }
}

/// When and where a pair touches on its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweptContact<const D: usize> {
    pub fraction: f32,
    pub point: [f32; D],
    pub offset: [f32; D],
    /// Zero for none.
    pub normal: [f32; D],
    pub parts: [Part; 2],
}

/// The first touch of a pair on its way from one update to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweptHit<const D: usize> {
    pub(super) a: Identity,
    pub(super) b: Identity,
    pub(super) contact: SweptContact<D>,
}

impl<const D: usize> SweptHit<D> {
    /// Collider A: the fixed one if there is one, or else that of the lower
    /// [index](crate::Handle::index).
    #[inline]
    pub fn a(&self) -> Identity {
        self.a
    }

    /// Collider B.
    #[inline]
    pub fn b(&self) -> Identity {
        self.b
    }

    /// How much of the way came before the touch, from 0 to 1.
    #[inline]
    pub fn fraction(&self) -> f32 {
        self.contact.fraction
    }

    /// The point of the touch, in the world.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        self.contact.point
    }

    /// That point as an offset from where A's position was at the start of the way, in world axes.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.contact.offset
    }

    /// The part of A that was touched.
    #[inline]
    pub fn part_a(&self) -> Part {
        self.contact.parts[0]
    }

    /// The part of B that was touched.
    #[inline]
    pub fn part_b(&self) -> Part {
        self.contact.parts[1]
    }

    /// The unit normal from A to B; `None` if they overlapped from the start.
    #[inline]
    pub fn normal(&self) -> Option<[f32; D]> {
        (self.contact.normal != [0.0; D]).then_some(self.contact.normal)
    }
}
