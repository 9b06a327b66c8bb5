//! Shapes of every kind, made without trigonometry so that they have the same bits on every machine.

use std::array::from_fn;

use collide8::{
    Ball, Capsule, Chain, Child, Compound, Cone, Cuboid, Cylinder, Ellipsoid, HeightField, Hull,
    Pose, Shape, Support, Triangle, TriangleMesh, VoxelGrid,
};

use crate::pairs::RandomPose;
use crate::random::Random;

/// A custom shape: an ellipse or ellipsoid that is half as long again along x.
#[derive(Clone, Copy, Debug)]
pub struct Egg;

impl Egg {
    /// Its key in a snapshot.
    pub const KEY: u64 = 0xE66;

    /// The shape for a key, as loading a snapshot wants it.
    pub fn resolve<const D: usize>(key: u64) -> Option<Shape<D>> {
        (key == Self::KEY).then(|| Shape::custom(Self))
    }
}

impl<const D: usize> Support<D> for Egg {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        let radius = |k: usize| if k == 0 { 0.6 } else { 0.4 };
        let scaled: [f64; D] = from_fn(|k| f64::from(direction[k]) * radius(k));
        let length = scaled.iter().map(|x| x * x).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        from_fn(|k| (scaled[k] / length * radius(k)) as f32)
    }

    fn key(&self) -> Option<u64> {
        Some(Self::KEY)
    }
}

/// The shapes of a dimension. It is implemented by that dimension's [`Pose`].
pub trait Assortment<const D: usize>: RandomPose<D> {
    /// The kinds that only this dimension has: convex ones, and surfaces about 6 across.
    fn special_shapes(random: &mut Random) -> [Vec<Shape<D>>; 2];

    /// Convex shapes of every kind about one unit across, and then the surfaces, a compound and a grid.
    fn shapes(random: &mut Random) -> [Vec<Shape<D>>; 2] {
        let mut points =
            |count| (0..count).map(|_| random.offset(0.4, 0.7)).collect::<Vec<[f32; D]>>();
        let (corners, hull) = (points(3), Hull::new(points(12)).expect("the points are finite"));
        let limb = |x: f32| Pose::at(from_fn(|k| if k == 0 { x } else { 0.0 }));
        let limbs = [
            Child::from(hull.clone()).at(limb(-0.8)).with_material(3),
            Child::from(Capsule::upright(0.5, 0.2)),
            Child::from(Cuboid::new([0.3; D])).at(limb(0.7)),
        ];
        let limbs = Compound::new(limbs).expect("the children are valid");
        let twins = [0.0, 2.0].map(|x| Child::from(limbs.clone()).at(limb(x)));
        let [mut convex, mut large] = Self::special_shapes(random);
        convex.extend([
            Ball::from_radius(0.3).into(),
            Ball::from_radius(0.5).into(),
            Ball::from_radius(0.7).into(),
            Ball::new([0.2; D], 0.4).into(),
            Capsule::upright(0.4, 0.25).into(),
            Cuboid::new(random.vector(0.25, 0.6)).into(),
            Cuboid::new([0.3; D]).with_radius(0.1).into(),
            Triangle::new(corners[0], corners[1], corners[2]).into(),
            hull.clone().with_radius(0.05).into(),
            hull.into(),
            Ellipsoid::new(from_fn(|k| [0.35, 0.6, 0.45][k])).into(),
            Shape::custom(Egg),
        ]);
        large.push(Compound::new(twins).expect("the children are valid").into());
        let rubble = |_| Some(random.below(8) as u16).filter(|&material| material < 3);
        let rubble = VoxelGrid::from_fn(from_fn(|k| [6, 2, 4][k]), [0.625; D], rubble);
        large.push(rubble.expect("the sizes are valid").into());
        [convex, large]
    }
}

impl Assortment<2> for Pose<2> {
    fn special_shapes(random: &mut Random) -> [Vec<Shape<2>>; 2] {
        let hills: Vec<_> = (0..7).map(|i| [i as f32 - 3.0, random.range(-0.4, 0.4)]).collect();
        let hills = Chain::open(hills).and_then(|chain| chain.with_materials(0..6));
        let pen = Chain::closed([[-2.0, -1.0], [2.0, -1.0], [0.0, 2.0]]);
        [Vec::new(), [hills, pen].map(|chain| chain.expect("the chain is valid").into()).into()]
    }
}

impl Assortment<3> for Pose<3> {
    fn special_shapes(random: &mut Random) -> [Vec<Shape<3>>; 2] {
        let heights: [[f32; 5]; 4] = from_fn(|_| random.vector(-0.4, 0.4));
        let field = HeightField::new(heights, [1.25, 1.5])
            .and_then(|field| field.with_holes([[1, 2]])?.with_materials(0..12));
        let corners = [[2.0, 0.0, 0.0], [-1.0, 0.0, 2.0], [-1.0, 0.0, -2.0], [0.0, 2.0, 0.0]];
        let tent = TriangleMesh::new(corners, [[0, 3, 1], [1, 3, 2], [2, 3, 0]])
            .and_then(|mesh| mesh.with_scale([-1.5, 1.0, 1.0])?.with_materials([7, 8, 9]));
        let tent = tent.expect("the mesh is valid");
        [
            vec![Cylinder::new(0.4, 0.4).into(), Cone::truncated(0.4, 0.5, 0.2).into()],
            vec![field.expect("the field is valid").into(), tent.into()],
        ]
    }
}
