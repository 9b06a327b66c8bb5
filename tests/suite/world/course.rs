//! Characters of each shape on levels that are drawn from the side, in either dimension.

use std::array::from_fn;

use collide8::scalar::Dim;
use collide8::{
    Chain, Character, CharacterOptions, Collider, Cuboid, Handle, Movement, Pose, Shape,
    TriangleMesh, World,
};
use collide8_tests::characters::{HALF_HEIGHT, SKIN, SLACK, shapes};
use collide8_tests::convex::space::Space;

/// Makes a test of a function for each dimension. Call it with parentheses, so that rustfmt formats
/// the functions.
macro_rules! in_both {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn run<const D: usize>() where collide8::Dim<D>: collide8_tests::convex::space::Space<D> $body
            run::<2>();
            run::<3>();
        }
    )*};
}
pub(super) use in_both;

/// The fall of one frame at 60 a second.
pub const FALL: f32 = -0.003;

pub fn vector<const D: usize>([x, y]: [f32; 2]) -> [f32; D] {
    from_fn(|k| [x, y, 0.0][k])
}

/// A line through these points, cut into short pieces. In 3D it is drawn out along z, and not welded.
pub fn surface<const D: usize>(outline: &[[f32; 2]]) -> Shape<D>
where
    Dim<D>: Space<D>,
{
    let mut points = vec![outline[0]];
    for (&[x, y], &[u, v]) in outline.iter().zip(&outline[1..]) {
        let count = ((u - x).hypot(v - y) / 0.37).ceil();
        let shares = (1..count as u32).map(|k| k as f32 / count);
        points.extend(shares.map(|t| [x + (u - x) * t, y + (v - y) * t]).chain([[u, v]]));
    }
    if D == 2 {
        return Dim::planar(Chain::open(points).unwrap());
    }
    let mut corners = Vec::new();
    for (ends, band) in points.windows(2).flat_map(|ends| (-4..4).map(move |band| (ends, band))) {
        let corner = |[i, j]: [usize; 2]| [ends[i][0], ends[i][1], (band + j as i32) as f32 + 0.1];
        corners.extend([[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]].map(corner));
    }
    let triangles = (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    Dim::spatial(TriangleMesh::new(corners, triangles).unwrap())
}

/// A box between two corners, which in 3D is 8 deep.
pub fn block<const D: usize>(low: [f32; 2], high: [f32; 2]) -> Collider<D> {
    let half = from_fn(|k| if k < 2 { 0.5 * (high[k] - low[k]) } else { 4.0 });
    let center = vector(from_fn(|k| 0.5 * (low[k] + high[k])));
    Collider::new(Cuboid::new(half)).at(Pose::at(center)).fixed()
}

/// A character in a world.
#[derive(Clone)]
pub struct Course<const D: usize> {
    pub world: World<D>,
    pub handles: Vec<Handle>,
    pub character: Character<D>,
}

impl<const D: usize> Course<D>
where
    Dim<D>: Space<D>,
{
    /// One for each shape, with its feet at `feet`, where it has not moved yet.
    pub fn each(
        colliders: &[Collider<D>],
        [x, y]: [f32; 2],
        options: CharacterOptions<D>,
    ) -> impl Iterator<Item = Self> + use<D> {
        let mut world = World::new();
        let handles: Vec<_> =
            colliders.iter().map(|it| world.insert(it.clone()).unwrap()).collect();
        world.update().unwrap();
        let pose = Pose::at(vector([x, y + HALF_HEIGHT]));
        shapes().into_iter().map(move |shape| Self {
            world: world.clone(),
            handles: handles.clone(),
            character: Character::new(shape, pose, options).unwrap(),
        })
    }

    /// The same, after each has come down on the ground under `feet`.
    pub fn standing(
        colliders: &[Collider<D>],
        [x, y]: [f32; 2],
        options: CharacterOptions<D>,
    ) -> impl Iterator<Item = Self> + use<D> {
        Self::each(colliders, [x, y + 0.6], options).map(|mut course| {
            assert!(course.go([0.0, -2.0]).ground().is_some());
            course
        })
    }

    pub fn on(outline: &[[f32; 2]], feet: [f32; 2]) -> impl Iterator<Item = Self> + use<D> {
        Self::standing(&[Collider::new(surface(outline)).fixed()], feet, Default::default())
    }

    pub fn go(&mut self, motion: [f32; 2]) -> Movement<D> {
        self.go_by(vector(motion))
    }

    pub fn go_by(&mut self, motion: [f32; D]) -> Movement<D> {
        let movement = self.world.query().move_character(&self.character, motion).unwrap();
        self.character.apply(&movement);
        movement
    }

    pub fn repeat(&mut self, frames: usize, motion: [f32; 2]) -> Vec<Movement<D>> {
        (0..frames).map(|_| self.go(motion)).collect()
    }

    /// Under the middle of the shape.
    pub fn feet(&self) -> [f32; 2] {
        let position = self.character.pose().position();
        [position[0], position[1] - HALF_HEIGHT]
    }

    pub fn shift(&mut self, index: usize, by: [f32; 2]) {
        let (pose, by) = (self.world.pose(self.handles[index]).unwrap(), vector::<D>(by));
        let moved = pose.with_position(from_fn(|k| pose.position()[k] + by[k]));
        self.world.set_pose(self.handles[index], moved).unwrap();
    }

    /// That it stands at `x`, a skin above `y`.
    #[track_caller]
    pub fn assert_stands_at(&self, [x, y]: [f32; 2]) {
        let ([u, v], shape) = (self.feet(), self.character.shape());
        let is_there = (u - x).abs() < SLACK && (v - y - SKIN).abs() < SLACK;
        assert!(is_there && self.character.ground().is_some(), "{shape:?} is at {u}, {v}");
    }
}
