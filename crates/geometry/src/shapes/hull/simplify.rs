//! A hull of fewer vertices around another.
//!
//! The least of four candidates wins. Keeping some vertices, and growing their hull until it holds
//! the rest, suits round shapes. Keeping some faces suits those with flat sides and bevelled edges: in
//! the polar dual, faces are vertices, so the same search finds them. A prism suits a plate, which
//! growing would make far too wide. A simplex around the bounds always exists.

use alloc::vec::Vec;
use core::array::from_fn;

use super::planar::axes_across;
use super::{Hull, HullError};
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, unit_or_x, wide};
use crate::shapes::aabb::Aabb;

/// The radius with which candidates are compared, as a share of the hull's size.
const SKIN: f64 = 0.01;

impl<const D: usize> Hull<D> {
    /// A hull of at most `max_vertices` vertices that contains this one, with the same radius. It is
    /// this one if that has so few. A flat hull in 3D stays flat and is contained, both to within rounding.
    ///
    /// # Errors
    ///
    /// If it has more vertices and `max_vertices` is under `D + 1`, or if the result would reach beyond
    /// [`MAX_LENGTH`](crate::MAX_LENGTH).
    ///
    /// ```
    /// # use collide8_geometry::Polygon;
    /// let turns = (0..100).map(|i| i as f32 * std::f32::consts::TAU / 100.0);
    /// let wheel = Polygon::new(turns.map(|angle| [angle.cos(), angle.sin()]))?;
    /// assert_eq!(wheel.simplified(8)?.vertices().len(), 8);
    /// # Ok::<(), collide8_geometry::HullError>(())
    /// ```
    pub fn simplified(&self, max_vertices: usize) -> Result<Self, HullError> {
        if self.vertices.len() <= max_vertices {
            return Ok(self.clone());
        } else if max_vertices <= D {
            return Err(HullError::TooFewVertices { least: D + 1 });
        }
        let simpler = if self.topology.faces.len() == 2 {
            self.simplified_in_plane(max_vertices)
        } else {
            let candidates = [
                self.of_some_faces(max_vertices),
                self.of_some_vertices(max_vertices),
                self.prism(max_vertices),
                self.bounding_simplex(),
            ];
            let grown = candidates.into_iter().filter_map(|it| it?.grown_around(self));
            // A thin hull has little volume however wide it is, so they are compared with a skin.
            let skin = (SKIN * (wide(self.vertices[0]) - self.middle()).length()) as f32;
            let sized =
                grown.map(|hull| (hull.clone().with_radius(skin).unit_mass().wide_volume(), hull));
            sized.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hull)| hull)
        };
        Ok(simpler.ok_or(HullError::TooLarge)?.with_radius(self.radius))
    }

    fn of_some_vertices(&self, limit: usize) -> Option<Self> {
        Self::inscribed(&|it| Some(self.farthest(it)), None, |it| it.vertices.len(), limit)
    }

    fn of_some_faces(&self, limit: usize) -> Option<Self> {
        let center = self.middle();
        let size = (wide(self.vertices[0]) - center).length();
        // A plane at a distance d from the centre has its pole at size² / d.
        let pole = |(normal, corner): (Wide<D>, Wide<D>)| normal * (size / normal.dot(corner));
        let poles = self.sides().map(|(normal, corner)| pole((normal, corner - center)));
        let dual = Self::new(poles.map(|it| it.narrowed().0)).ok()?;
        let side_count = |hull: &Self| hull.sides().count();
        let kept =
            Self::inscribed(&|it| Some(dual.farthest(it)), Some(Vector::ZERO), side_count, limit)?;
        // Otherwise the faces that were kept leave it open.
        kept.sides().all(|(normal, corner)| normal.dot(corner) > 0.0).then_some(())?;
        Self::new(kept.sides().map(|side| (center + pole(side)).narrowed().0)).ok()
    }

    /// A simpler outline across the face along which a 3D hull is thinnest, and as thick as the hull.
    fn prism(&self, limit: usize) -> Option<Self> {
        let center = self.middle();
        let height = |normal: Wide<D>| normal.dot(wide(self.farthest(normal)) - center);
        let thickness = |normal: &Wide<D>| height(*normal) + height(-*normal);
        let normals = self.sides().filter(|_| D == 3).map(|(normal, _)| normal);
        let normal = normals.min_by(|a, b| thickness(a).total_cmp(&thickness(b)))?;
        let outline = self.outline_across(normal, limit / 2)?;
        // Enough for rounding to leave both ends clear of the hull.
        let padding = 64.0 * self.rounding();
        let ends = [height(normal) + padding, -height(-normal) - padding];
        let corners = outline.iter().flat_map(|&corner| ends.map(|end| corner + normal * end));
        Self::new(corners.map(|corner| corner.narrowed().0)).ok()
    }

    fn bounding_simplex(&self) -> Option<Self> {
        let bounds = Aabb::from_points(self.vertices.iter().copied());
        let (low, high) = (wide(bounds.min()), wide(bounds.max()));
        // However thin the hull is, rounding must leave this a volume.
        let padding = 1e-5 * (low.length() + high.length()) + f64::from(f32::MIN_POSITIVE);
        let reach = |k: usize| Vector::along(k, D as f64 * (high[k] - low[k] + padding));
        Self::new((0..=D).map(|k| (low + reach(k % D) * f64::from(k < D)).narrowed().0)).ok()
    }

    /// This hull, scaled about its middle so that it just holds `inner`, rounding and all.
    fn grown_around(mut self, inner: &Self) -> Option<Self> {
        let rounding = self.rounding();
        for margin in [4.0, 8.0, 32.0, 256.0].map(|it| it * rounding) {
            let center = self.middle();
            let reaches = |(normal, corner): (Wide<D>, Wide<D>)| {
                [wide(inner.farthest(normal)), corner].map(|it| normal.dot(it - center))
            };
            let factors =
                self.sides().map(reaches).map(|[needed, own]| (needed + margin) / own.abs());
            let factor = factors.fold(0.0, f64::greater);
            let scaled = |&vertex| (center + (wide(vertex) - center) * factor).narrowed().0;
            self = Self::new(self.vertices.iter().map(scaled)).ok()?;
            let is_clear = |(normal, corner): (Wide<D>, Wide<D>)| {
                normal.dot(corner - wide(inner.farthest(normal))) >= 2.0 * rounding
            };
            if self.sides().count() > D && self.sides().all(is_clear) {
                return Some(self);
            }
        }
        None
    }

    fn simplified_in_plane(&self, limit: usize) -> Option<Self> {
        let normal = wide(self.topology.faces[0].normal()).resized();
        Self::new(self.outline_across(normal, limit)?.iter().map(|it| it.narrowed().0)).ok()
    }

    /// A polygon around the shadow of a 3D hull along a normal, in the plane through its middle.
    fn outline_across(&self, normal: Wide<D>, limit: usize) -> Option<Vec<Wide<D>>> {
        let (center, axes) =
            (self.middle(), axes_across(unit_or_x(normal.resized())).map(Vector::resized));
        let flat = |&vertex| from_fn(|k| axes[k].dot(wide(vertex) - center) as f32);
        let polygon =
            Hull::<2>::new(self.vertices.iter().map(flat)).ok()?.simplified(limit).ok()?;
        let placed = |&[x, y]: &[f32; 2]| center + axes[0] * f64::from(x) + axes[1] * f64::from(y);
        Some(polygon.vertices.iter().map(placed).collect())
    }

    fn farthest(&self, direction: Wide<D>) -> [f32; D] {
        self.vertices[self.support(direction).0 as usize]
    }
}
