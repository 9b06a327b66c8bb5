//! Scaling and mirroring shapes along their own axes.
//!
//! Under a scale S with the signs M, a child at the rotation R and position p goes to M R M and S p,
//! and its own shape takes the map M Rᵀ |S| R. Where that is not diagonal, it is a shear.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;

use super::any::OwnedShape;
use super::ball::Ball;
use super::capsule::Capsule;
use super::composite::compound::{Compound, Piece, compound_of_pieces, depth_of, leaves_of};
use super::cone::Cone;
use super::cuboid::Cuboid;
use super::cylinder::Cylinder;
use super::ellipsoid::Ellipsoid;
use super::error::ShapeError;
use super::flat_face::FlatFace;
use super::half_space::HalfSpace;
use super::hull::Hull;
use super::solid::{Core, Solid};
use super::support::{SharedSupport, Support};
use super::triangle::Triangle;
use crate::math::real::Real;
use crate::math::rotation::{Matrix, Rotation};
use crate::math::vector::Vector;
use crate::math::wide::{Wide, magnitude, unit_or_x, wide};
use crate::pose::{Pose, pose, rotation_of};

/// Scales that differ by less than this share are equal. It covers a rounded quarter turn.
const SAME: f64 = 4.0 * f32::EPSILON as f64;

impl<const D: usize> Hull<D> {
    /// This hull with each coordinate multiplied by `scale`. A negative one mirrors it. It is built
    /// again, so its features may have other numbers.
    ///
    /// # Errors
    ///
    /// If a scale is zero or takes it out of range, or if it has a radius and the scales differ in size.
    pub fn scaled(&self, scale: impl Into<[f32; D]>) -> Result<Self, ShapeError> {
        Scale::new(scale.into())?.of_hull(self)
    }
}

impl<const D: usize> Compound<D> {
    /// This compound with each coordinate multiplied by `scale`. A negative one mirrors it. Its pieces
    /// keep their numbers and materials. One that the scale shears becomes a [`Hull`].
    ///
    /// # Errors
    ///
    /// If a scale is zero or takes it out of range, or if it would stretch a round child out of shape.
    ///
    /// ```
    /// # use collide8_geometry::{Ball, Child, Compound, Pose};
    /// let right = Compound::new([Child::from(Ball::from_radius(0.5)).at(Pose::at([3.0, 0.0]))])?;
    /// assert_eq!(right.scaled([-2.0, 2.0])?.local_bounds().center()[0].round(), -6.0);
    /// assert!(right.scaled([1.0, 2.0]).is_err());
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    pub fn scaled(&self, scale: impl Into<[f32; D]>) -> Result<Self, ShapeError> {
        Scale::new(scale.into())?.of_compound(self)
    }
}

impl<const D: usize> OwnedShape<D> {
    /// The same shape with each coordinate multiplied by `scale`.
    pub fn scaled(&self, scale: [f32; D]) -> Result<Self, ShapeError> {
        let scale = Scale::new(scale)?;
        if self.view().is_valid() { scale.of_shape(self) } else { Err(ShapeError::InvalidShape) }
    }
}

/// A factor for each axis, none of which is zero.
#[derive(Clone, Copy)]
struct Scale<const D: usize>(Wide<D>);

impl<const D: usize> Scale<D> {
    fn new(scale: [f32; D]) -> Result<Self, ShapeError> {
        match scale.iter().position(|factor| !factor.is_normal()) {
            Some(axis) => Err(ShapeError::InvalidScale { axis }),
            None => Ok(Self(wide(scale))),
        }
    }

    fn of_shape(self, shape: &OwnedShape<D>) -> Result<OwnedShape<D>, ShapeError> {
        let all = || 0..D;
        let scaled = match shape {
            OwnedShape::Ball(ball) => OwnedShape::Ball(Ball::new(
                self.of_point(ball.center()),
                self.of_radius(ball.radius(), all())?,
            )),
            OwnedShape::Capsule(capsule) => {
                let [start, end] = capsule.ends().map(|end| self.of_point(end));
                OwnedShape::Capsule(Capsule::new(
                    start,
                    end,
                    self.of_radius(capsule.radius(), all())?,
                ))
            }
            OwnedShape::Cuboid(cuboid) => {
                let sharp = Cuboid::new(self.of_point(cuboid.half_extents()).map(f32::abs));
                OwnedShape::Cuboid(sharp.with_radius(self.of_radius(cuboid.radius(), all())?))
            }
            OwnedShape::Triangle(triangle) => {
                let [a, b, c] = triangle.vertices().map(|vertex| self.of_point(vertex));
                let radius = self.of_radius(triangle.radius(), all())?;
                OwnedShape::Triangle(Triangle::new(a, b, c).with_radius(radius))
            }
            OwnedShape::Hull(hull) => OwnedShape::Hull(self.of_hull(hull)?.into()),
            OwnedShape::Cylinder(cylinder) => OwnedShape::Cylinder(Cylinder::new(
                self.of_radius(cylinder.half_height(), 1..2)?,
                self.of_radius(cylinder.radius(), all().step_by(2))?,
            )),
            OwnedShape::Cone(cone) => {
                let radius = |radius| self.of_radius(radius, all().step_by(2));
                let radii = [radius(cone.bottom_radius())?, radius(cone.top_radius())?];
                let [bottom, top] = if self.0[1] < 0.0 { [radii[1], radii[0]] } else { radii };
                OwnedShape::Cone(Cone::truncated(
                    self.of_radius(cone.half_height(), 1..2)?,
                    bottom,
                    top,
                ))
            }
            OwnedShape::Ellipsoid(ellipsoid) => OwnedShape::Ellipsoid(Ellipsoid::new(
                self.of_point(ellipsoid.radii()).map(f32::abs),
            )),
            OwnedShape::Custom(SharedSupport(inner)) => {
                let radius = self.of_radius(inner.radius(), all())?;
                let scaled = ScaledSupport { inner: inner.clone(), scale: self, radius };
                OwnedShape::Custom(SharedSupport(Arc::new(scaled)))
            }
            OwnedShape::Mesh(mesh) => {
                let scale = wide(mesh.scale()).zip(self.0.resized(), |own, factor| own * factor);
                OwnedShape::Mesh(mesh.as_ref().clone().with_scale(scale.narrowed().0)?.into())
            }
            OwnedShape::HalfSpace(half_space) => {
                let normal = wide(half_space.normal()).zip(self.0, |x, factor| x / factor);
                OwnedShape::HalfSpace(HalfSpace::new(unit_or_x(normal).narrowed().0))
            }
            OwnedShape::HeightField(_) | OwnedShape::Chain(_) | OwnedShape::Voxels(_) => {
                return Err(ShapeError::NotScalable);
            }
            OwnedShape::Compound(compound) => {
                OwnedShape::Compound(self.of_compound(compound)?.into())
            }
        };
        if scaled.view().is_valid() { Ok(scaled) } else { Err(self.too_large()) }
    }

    fn of_point(self, point: [f32; D]) -> [f32; D] {
        wide(point).zip(self.0, |x, factor| x * factor).narrowed().0
    }

    /// A length that is measured along all of these axes alike.
    fn of_radius(
        self,
        radius: f32,
        axes: impl Iterator<Item = usize> + Clone,
    ) -> Result<f32, ShapeError> {
        let mut sizes = axes.map(|k| self.0[k].abs());
        let largest = sizes.clone().fold(0.0, f64::greater);
        let is_even = radius == 0.0 || sizes.all(|size| size >= largest * (1.0 - SAME));
        if is_even {
            Ok((f64::from(radius) * largest) as f32)
        } else {
            Err(ShapeError::UnevenScale)
        }
    }

    fn of_hull(self, hull: &Hull<D>) -> Result<Hull<D>, ShapeError> {
        if !hull.is_valid() {
            return Err(ShapeError::InvalidShape);
        }
        let radius = self.of_radius(hull.radius(), 0..D)?;
        let sharp = Hull::new(hull.vertices().iter().map(|&vertex| self.of_point(vertex)));
        sharp.ok().map(|it| it.with_radius(radius)).filter(Hull::is_valid).ok_or(self.too_large())
    }

    fn of_compound(self, compound: &Compound<D>) -> Result<Compound<D>, ShapeError> {
        // Pieces that shared a hull still do, where they are scaled alike.
        let mut shared = BTreeMap::new();
        let mut pieces = Vec::with_capacity(leaves_of(compound).len());
        for leaf in leaves_of(compound) {
            let (child, map) = (leaf.part.child().unwrap_or(0), self.map_within(&leaf.pose));
            let bits = map.0.map(|column| column.narrowed().0.map(f32::to_bits));
            let key = leaf.shape.view().shared_address().map(|address| (address, bits));
            let shape = match key.and_then(|key| shared.get(&key)) {
                Some(known) => OwnedShape::clone(known),
                None => mapped(&leaf.shape, &map).map_err(|error| match error {
                    ShapeError::UnevenScale => {
                        ShapeError::UnevenChildScale { child: child as usize }
                    }
                    _ => self.too_large(),
                })?,
            };
            shared.extend(key.map(|key| (key, shape.clone())));
            let (pose, material) = (self.of_pose(&leaf.pose), leaf.part.material());
            pieces.push(Piece { shape, pose, child, material });
        }
        compound_of_pieces(pieces, depth_of(compound)).map_err(|_| self.too_large())
    }

    fn of_pose(self, old: &Pose<D>) -> Pose<D> {
        let (Rotation { imaginary, real }, signs) = (rotation_of(old), self.signs().narrowed());
        // An axis of rotation is mirrored as a cross product is. In 2D it is z, and is stored first.
        let handedness: f32 = signs.0.iter().product();
        let turned = |x: f32, sign: f32| x * handedness * if D == 2 { 1.0 } else { sign } + 0.0;
        let rotation = Rotation { imaginary: imaginary.zip(signs, turned), real };
        pose(Vector(self.of_point(old.position())), rotation)
    }

    /// The map that a child at `pose` takes in its own frame.
    fn map_within(self, pose: &Pose<D>) -> Matrix<D, f64> {
        let rotation = rotation_of(pose).matrix::<f64>();
        let stretched = |axis: Wide<D>| rotation.unrotate(axis.zip(self.0, |x, s| x * s.abs()));
        Matrix(rotation.0.map(|axis| stretched(axis).zip(self.signs(), |x, sign| x * sign)))
    }

    fn signs(self) -> Wide<D> {
        self.0.map(|factor| 1.0f64.copysign(factor))
    }

    fn too_large(self) -> ShapeError {
        let axis = (0..D).find(|&k| self.0[k].abs() == magnitude(self.0));
        ShapeError::InvalidScale { axis: axis.unwrap_or(0) }
    }
}

/// A convex shape under a linear map.
fn mapped<const D: usize>(
    shape: &OwnedShape<D>,
    map: &Matrix<D, f64>,
) -> Result<OwnedShape<D>, ShapeError> {
    let diagonal = Scale(Vector(from_fn(|k| map.0[k][k])));
    let shear = |k: usize| magnitude(map.0[k] - Vector::along(k, map.0[k][k]));
    if (0..D).all(|k| shear(k) <= SAME * magnitude(diagonal.0)) {
        return diagonal.of_shape(shape);
    }
    let core = match shape.view().solid() {
        Some(Solid { core, radius: 0.0 }) if !Core::is_curved(&core) => core,
        _ => return Err(ShapeError::UnevenScale),
    };
    let vertices = (0..).map_while(|index| core.vertex(index));
    let hull = Hull::new(vertices.map(|vertex| map.rotate(vertex).narrowed().0));
    Ok(OwnedShape::Hull(hull.map_err(|_| diagonal.too_large())?.into()))
}

/// A user's shape, scaled. It has no key, as it is not the shape that the key names.
struct ScaledSupport<const D: usize> {
    inner: Arc<dyn Support<D>>,
    scale: Scale<D>,
    radius: f32,
}

impl<const D: usize> ScaledSupport<D> {
    fn inner_direction(&self, direction: [f32; D]) -> [f32; D] {
        unit_or_x(wide(direction).zip(self.scale.0, |x, factor| x * factor)).narrowed().0
    }
}

impl<const D: usize> Support<D> for ScaledSupport<D> {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        self.scale.of_point(self.inner.support(self.inner_direction(direction)))
    }

    fn flat_face(&self, direction: [f32; D]) -> Option<FlatFace<D>> {
        let face = self.inner.flat_face(self.inner_direction(direction))?;
        Some(face.mapped(|corner| self.scale.of_point(corner)))
    }

    fn radius(&self) -> f32 {
        self.radius
    }
}
