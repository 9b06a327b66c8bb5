//! Numbers, poses and shapes from a fuzzer's bytes. Most are small and on a grid, so that they touch.

use std::array::from_fn;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Capsule, Chain, Child, Compound, Cone, Cuboid, Cylinder, Ellipsoid, FarPose, HalfSpace,
    HeightField, Hull, Pose, Shape, Triangle, TriangleMesh, VoxelGrid,
};

/// The bytes that are left. Past their end, all are zero.
pub struct Draw<'a>(&'a [u8]);

impl<'a> Draw<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn word(&mut self) -> u32 {
        u32::from_le_bytes(from_fn(|_| self.byte()))
    }

    /// From -4 to 4 in steps of 1/32, a hair off such a number, or any float at all.
    pub fn number(&mut self) -> f32 {
        match self.byte() as i8 {
            -128 | -127 => f32::from_bits(self.word()),
            -126..=-120 => self.number() * (1.0 + f32::from(self.byte() as i8) * f32::EPSILON),
            steps => f32::from(steps) / 32.0,
        }
    }

    pub fn vector<const N: usize>(&mut self) -> [f32; N] {
        from_fn(|_| self.number())
    }

    pub fn flag(&mut self) -> bool {
        self.byte() % 2 == 1
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(usize::from(self.byte()) % items.len().max(1)).copied()
    }

    /// A cell of a small grid.
    pub fn cell<const N: usize>(&mut self) -> [u32; N] {
        from_fn(|_| u32::from(self.byte() % 6))
    }

    /// Near the origin, or a million million from it.
    pub fn far_position<const N: usize>(&mut self) -> [f64; N] {
        let base = if self.flag() { 1e12 } else { 0.0 };
        self.vector().map(|x| base + f64::from(x))
    }

    pub fn far_pose<const D: usize>(&mut self) -> FarPose<D>
    where
        Dim<D>: Space<D>,
    {
        FarPose::new(self.far_position(), Dim::pose(self))
    }

    pub fn points<const N: usize>(&mut self) -> Vec<[f32; N]> {
        (0..self.byte() % 12).map(|_| self.vector()).collect()
    }

    /// Any shape, which may be invalid.
    pub fn shape<const D: usize>(&mut self) -> Option<Shape<D>>
    where
        Dim<D>: Space<D>,
    {
        let kind = self.byte();
        let radius = if kind < 128 { 0.0 } else { self.number().abs() };
        Some(match kind % 10 {
            0 => Ball::from_radius(self.number()).into(),
            1 => Capsule::new(self.vector(), self.vector(), radius).into(),
            2 => Cuboid::new(self.vector().map(f32::abs)).with_radius(radius).into(),
            3 => Triangle::new(self.vector(), self.vector(), self.vector())
                .with_radius(radius)
                .into(),
            4 => Hull::new(self.points()).ok()?.with_radius(radius).into(),
            5 => {
                let block = Child::from(Cuboid::new(self.vector().map(f32::abs)));
                let children = [block.clone(), block, Ball::from_radius(radius).into()];
                Compound::new(children.map(|child| child.at(Dim::pose(self)))).ok()?.into()
            }
            6 => {
                let (size, cell_size) = (self.cell().map(|at| at + 1), self.vector().map(f32::abs));
                let bits = self.word();
                let fill =
                    |cell: [u32; D]| bits >> (cell.iter().fold(0, |all, at| 5 * all + at) % 32);
                VoxelGrid::from_fn(size, cell_size, |cell| (fill(cell) & 1 == 1).then_some(1))
                    .ok()?
                    .into()
            }
            7 if kind < 64 => HalfSpace::new(self.vector()).into(),
            _ => Dim::own_shape(self)?,
        })
    }
}

/// What each dimension draws in its own way.
pub trait Space<const D: usize>: Dimension<D> {
    fn pose(draw: &mut Draw<'_>) -> Pose<D>;
    fn own_shape(draw: &mut Draw<'_>) -> Option<Shape<D>>;
}

impl Space<2> for Dim<2> {
    fn pose(draw: &mut Draw<'_>) -> Pose<2> {
        Pose::from_angle(draw.vector::<2>(), draw.number())
    }

    fn own_shape(draw: &mut Draw<'_>) -> Option<Shape<2>> {
        let points = draw.points::<2>();
        Some(match draw.byte() % 4 {
            0 => Chain::closed(points).ok()?.solid().ok()?.into(),
            1 => Compound::from_outline(points).ok()?.into(),
            _ => Chain::open(points).ok()?.into(),
        })
    }
}

impl Space<3> for Dim<3> {
    fn pose(draw: &mut Draw<'_>) -> Pose<3> {
        match draw.number() {
            0.0 => Pose::at(draw.vector::<3>()),
            angle => Pose::from_axis_angle(draw.vector::<3>(), draw.vector::<3>(), angle),
        }
    }

    fn own_shape(draw: &mut Draw<'_>) -> Option<Shape<3>> {
        Some(match draw.byte() % 7 {
            0 => Cylinder::new(draw.number(), draw.number()).into(),
            1 => HeightField::new(draw.points::<3>(), draw.vector::<2>()).ok()?.into(),
            2 => Cone::truncated(draw.number(), draw.number(), draw.number()).into(),
            3 => Ellipsoid::new(draw.vector::<3>()).into(),
            4 => HeightField::new(draw.points::<3>(), draw.vector::<2>()).ok()?.solid().into(),
            5 => {
                let corners: [[f32; 3]; 4] = from_fn(|_| draw.vector());
                let tetrahedron = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]];
                TriangleMesh::new(corners, tetrahedron).ok()?.solid().ok()?.into()
            }
            _ => {
                let vertices = draw.points::<3>();
                let strip = (2..vertices.len() as u32).map(|last| [last - 2, last - 1, last]);
                let mesh = TriangleMesh::new(vertices, strip).ok()?;
                mesh.with_scale(draw.vector::<3>()).ok()?.into()
            }
        })
    }
}
