//! Seeded input. It uses no trigonometry of the platform's, or the input itself would differ.

use std::array::from_fn;
use std::fmt::Debug;

use collide8::scalar::Dim;
use collide8::{
    Aabb, Ball, Chain, Cone, Cylinder, Ellipsoid, HalfSpace, HeightField, Pose, Ray, Shape,
    TriangleMesh, VoxelGrid,
};
use collide8_benches::Random;

use crate::report;

pub struct Draw<const D: usize> {
    pub random: Random,
    is_on_grid: bool,
}

impl<const D: usize> Draw<D> {
    pub fn anywhere() -> Self {
        Self { random: Random::new(1), is_on_grid: false }
    }

    /// Multiples of a quarter, and no rotation. Ties, exact touching and zeros of either sign are
    /// where instruction sets are most apt to differ.
    pub fn on_a_grid() -> Self {
        Self { random: Random::new(2), is_on_grid: true }
    }

    pub fn report(&self, query: &str, answers: &dyn Debug) {
        let place = if self.is_on_grid { "on a grid" } else { "anywhere" };
        report::hash(&format!("{D}d {query}, {place}"), answers);
    }

    pub fn many<T>(&mut self, count: usize, mut one: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| one(self)).collect()
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        let number = self.random.range(low, high);
        if self.is_on_grid { (4.0 * number).round() / 4.0 } else { number }
    }

    pub fn vector(&mut self, reach: f32) -> [f32; D] {
        from_fn(|_| self.number(-reach, reach))
    }

    pub fn size(&mut self) -> f32 {
        self.number(0.2, 0.8)
    }

    /// A point, of which about one in a hundred has a NaN.
    pub fn place(&mut self, reach: f32) -> [f32; D] {
        self.vector(reach).map(|x| if self.random.below(100 * D) == 0 { f32::NAN } else { x })
    }

    pub fn aabb(&mut self, reach: f32) -> Aabb<D> {
        Aabb::from_center(self.place(reach), from_fn(|_| self.size()))
    }

    pub fn ball(&mut self, reach: f32) -> Ball<D> {
        Ball::new(self.place(reach), self.size())
    }

    pub fn ray(&mut self, reach: f32) -> Ray<D> {
        Ray::between(self.place(reach), self.vector(0.5 * reach))
    }

    /// A grid of rubble and a half-space.
    fn solid_levels(&mut self) -> [Shape<D>; 2] {
        let rubble = |_| Some(self.random.below(4) as u16).filter(|&material| material < 2);
        let grid = VoxelGrid::from_fn([6; D], [0.25; D], rubble).expect("the sizes are valid");
        [grid.into(), HalfSpace::new(self.vector(1.0)).into()]
    }

    pub fn pose(&mut self, reach: f32) -> Pose<D>
    where
        Dim<D>: Space<D>,
    {
        let position = self.place(reach);
        if self.is_on_grid { Pose::at(position) } else { Dim::turned(position, &mut self.random) }
    }
}

/// What each dimension draws in its own way.
pub trait Space<const D: usize> {
    fn turned(position: [f32; D], random: &mut Random) -> Pose<D>;

    /// The shapes that are drawn otherwise in each dimension.
    fn own_shapes(draw: &mut Draw<D>) -> Vec<Shape<D>>;

    /// A surface with an inside.
    fn solid_ground(draw: &mut Draw<D>) -> Shape<D>;
}

impl Space<2> for Dim<2> {
    fn turned(position: [f32; 2], random: &mut Random) -> Pose<2> {
        Pose::from_angle(position, random.range(-3.0, 3.0))
    }

    fn own_shapes(draw: &mut Draw<2>) -> Vec<Shape<2>> {
        let ground = (-20..=20).map(|i| [0.5 * i as f32, draw.number(-0.2, 0.2)]);
        let chain = Chain::open(ground).expect("the points are finite");
        let ellipse = Ellipsoid::new([draw.size(), draw.size()]);
        [chain.into(), ellipse.into()].into_iter().chain(draw.solid_levels()).collect()
    }

    fn solid_ground(draw: &mut Draw<2>) -> Shape<2> {
        let top = (0..9).map(|i| [0.5 * i as f32, draw.number(-0.2, 0.2)]);
        let chain = Chain::closed(top.chain([[2.0, -3.0]])).and_then(Chain::solid);
        chain.expect("it is closed").into()
    }
}

impl Space<3> for Dim<3> {
    fn turned(position: [f32; 3], random: &mut Random) -> Pose<3> {
        Pose::from_axis_angle(position, random.direction(), random.range(-3.0, 3.0))
    }

    fn own_shapes(draw: &mut Draw<3>) -> Vec<Shape<3>> {
        let field = rough_field(draw);
        let count = field.triangle_count();
        let corners = (0..count).filter_map(|i| field.triangle(i)).flat_map(|one| *one.vertices());
        let centred = corners.map(|[x, y, z]| [x - 2.0, y, z - 2.0]);
        let mesh = TriangleMesh::new(centred, (0..count).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]));
        let cylinder = Cylinder::new(draw.size(), draw.size());
        let cone = Cone::truncated(draw.size(), draw.size(), draw.size());
        let ellipsoid = Ellipsoid::new([draw.size(), draw.size(), draw.size()]);
        let mesh = mesh.expect("each index has a corner");
        let own = [mesh.into(), field.into(), cylinder.into(), cone.into(), ellipsoid.into()];
        own.into_iter().chain(draw.solid_levels()).collect()
    }

    fn solid_ground(draw: &mut Draw<3>) -> Shape<3> {
        rough_field(draw).solid().into()
    }
}

fn rough_field(draw: &mut Draw<3>) -> HeightField {
    let heights = draw.many(9, |draw| draw.many(9, |draw| draw.number(-0.2, 0.2)));
    HeightField::new(heights, [0.5, 0.5]).expect("the heights are finite")
}
