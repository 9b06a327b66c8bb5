//! What the golden scene lacks: welded, one-way and edited levels, bodies, positions in `f64`, characters,
//! and each batch of a world's queries.

use std::array::from_fn;
use std::fmt::{Debug, Write};

use collide8::scalar::{Dim, Dimension};
use collide8::{
    BodyHandle, Capsule, Character, CharacterOptions, Collider, Cuboid, FlatContacts, Handle, Pose,
    Shape, ShapeCast, VoxelGrid, World, WorldError, WorldHit,
};

use crate::draw::{Draw, Space};
use crate::narrow::one_of_each;

const FRAMES: usize = 24;
/// From this frame on, positions are in `f64`.
const FAR_FRAME: usize = 16;
const QUERIES: usize = 203;
/// How far from the origin things are.
const REACH: f32 = 4.0;

pub fn report<const D: usize>(draw: &mut Draw<D>)
where
    Dim<D>: Dimension<D> + Space<D>,
{
    let mut scene = Scene::new(draw).expect("the scene is valid");
    let (mut frames, mut moves) = (String::new(), String::new());
    for frame in 0..FRAMES {
        scene.step(draw, frame, &mut frames).expect("the edits are valid");
        scene.walk(draw, &mut moves).expect("each has a motion");
    }
    draw.report("frames of a level", &frames);
    draw.report("characters", &moves);
    scene.report_queries(draw).expect("the lists are as long as each other");
}

struct Scene<const D: usize> {
    world: World<D>,
    shapes: Vec<Shape<D>>,
    grid: Handle,
    bodies: Vec<(BodyHandle, Pose<D>)>,
    characters: Vec<Character<D>>,
}

impl<const D: usize> Scene<D>
where
    Dim<D>: Dimension<D> + Space<D>,
{
    fn new(draw: &mut Draw<D>) -> Result<Self, WorldError> {
        let (mut world, up) = (World::new(), from_fn::<f32, D, _>(|k| f32::from(k == 1)));
        world.set_margin(0.05)?;
        for tile in 0..8_usize.pow(D as u32 - 1) {
            let place = [(tile % 8) as f32 - 3.5, -1.5, (tile / 8) as f32 - 3.5];
            let tile = Collider::new(Cuboid::new([0.5; D])).at(Pose::at(from_fn(|k| place[k])));
            world.insert(tile.welded())?;
        }
        let shelf = Cuboid::new(from_fn(|k| if k == 1 { 0.125 } else { 2.0 }));
        world.insert(Collider::new(shelf).at(Pose::at(up)).fixed().one_way(up))?;
        let grid = VoxelGrid::from_fn([6; D], [0.5; D], |cell| (cell[1] == 0).then_some(1));
        let grid = Collider::new(grid.expect("the sizes are valid")).at(Pose::at([-1.25; D]));
        let grid = world.insert(grid.welded())?;

        let (mut shapes, mut bodies) = (one_of_each(draw), Vec::new());
        world.insert(Collider::new(Dim::solid_ground(draw)).at(Pose::at([-1.0; D])).fixed())?;
        shapes.retain(|shape| shape.mass_properties(1.0).is_ok());
        for (i, shape) in shapes.iter().cycle().take(40).enumerate() {
            let pose = Self::any_pose(draw);
            let (body, part) = (world.insert_body(pose)?, Collider::new(shape));
            for part in [part.clone(), if i % 4 == 0 { part.swept() } else { part }] {
                let part = world.insert(part)?;
                world.attach(part, body, Pose::at(draw.vector(0.5)))?;
            }
            bodies.push((body, pose));
        }
        world.set_bodies_ignored(bodies[0].0, bodies[1].0, true)?;
        let characters = draw.many(19, |draw| {
            let (shape, start) = (Capsule::upright(0.5, 0.25), Pose::at(draw.vector(REACH)));
            Character::new(shape, start, CharacterOptions::default()).expect("it is valid")
        });
        Ok(Self { world, shapes, grid, bodies, characters })
    }

    fn any_pose(draw: &mut Draw<D>) -> Pose<D> {
        Some(draw.pose(REACH)).filter(Pose::is_valid).unwrap_or(Pose::IDENTITY)
    }

    fn step(
        &mut self,
        draw: &mut Draw<D>,
        frame: usize,
        log: &mut String,
    ) -> Result<(), WorldError> {
        if frame == FAR_FRAME {
            self.world.set_origin([0.1; D])?;
        }
        let cell = from_fn(|_| draw.random.below(6) as u32);
        let material = draw.random.below(3).checked_sub(1).map(|it| it as u16);
        self.world.set_cells(self.grid, &[(cell, material)])?;
        for (body, pose) in &mut self.bodies {
            *pose = Pose::at(draw.vector(0.3)).compose(pose);
            self.world.set_body_pose(*body, *pose)?;
        }
        self.world.update()?;
        let mut contacts = FlatContacts::default();
        self.world.flatten_contacts(&mut contacts);
        let hits = Vec::from_iter(self.world.swept_hits());
        write!(log, "{:?}", (self.world.checksum(), contacts, hits)).expect("a string takes all");
        Ok(())
    }

    fn walk(&mut self, draw: &mut Draw<D>, log: &mut String) -> Result<(), WorldError> {
        let mut motions = draw.many(self.characters.len(), |draw| draw.vector(0.5));
        motions.iter_mut().for_each(|motion| motion[1] -= 0.25);
        let mut movements = Vec::new();
        self.world.query().move_characters(&self.characters, &motions, &mut movements)?;
        for (character, movement) in self.characters.iter_mut().zip(&movements) {
            movement.iter().for_each(|movement| character.apply(movement));
        }
        write!(log, "{movements:?}").expect("a string takes all");
        Ok(())
    }

    fn report_queries(&self, draw: &mut Draw<D>) -> Result<(), WorldError> {
        let shapes = Vec::from_iter(self.shapes.iter().cycle().take(QUERIES).cloned());
        let poses = draw.many(QUERIES, Self::any_pose);
        let points = Vec::from_iter(poses.iter().map(Pose::position));
        let rays = draw.many(QUERIES, |draw| draw.ray(2.0 * REACH));
        let cast = |(shape, pose): (_, &Pose<D>)| ShapeCast::new(shape, *pose, draw.vector(REACH));
        let casts = Vec::from_iter(shapes.iter().zip(&poses).map(cast));
        let query = self.world.query().relative_to([0.25; D]);

        let mut hits = Vec::new();
        query.cast_rays(&rays, &mut hits);
        draw.report("rays in a world", &without_visits(&hits));
        query.cast_shapes(&casts, &mut hits);
        draw.report("casts in a world", &without_visits(&hits));
        let mut gaps = Vec::new();
        query.closest_points(&points, 2.0, &mut gaps);
        draw.report("closest points", &gaps);
        query.signed_distances(&shapes, &poses, 1.0, &mut gaps)?;
        draw.report("signed distances in a world", &gaps);
        let (mut nearest, mut parts, mut manifolds) = Default::default();
        let outcome = query.nearest_to_shapes(&shapes, &poses, 3, 2.0, &mut nearest);
        draw.report("nearest colliders", &(outcome, nearest));
        let outcome = query.overlap_parts_of_shapes(&shapes, &poses, &mut parts);
        draw.report("overlapping parts", &(outcome, parts));
        let outcome = query.manifolds_of_shapes(&shapes, &poses, 0.05, &mut manifolds);
        draw.report("manifolds of queries", &(outcome, manifolds));
        Ok(())
    }
}

/// The visits of a search are a diagnostic, and differ with the number of threads.
fn without_visits<const D: usize>(hits: &[Result<Option<WorldHit<D>>, WorldError>]) -> impl Debug {
    let answer = |hit: WorldHit<D>| {
        let place = (hit.fraction(), hit.point(), hit.offset(), hit.depth());
        (hit.collider(), hit.part(), place, hit.normal(), hit.face_normal())
    };
    Vec::from_iter(hits.iter().map(|found| found.map(|hit| hit.map(answer))))
}
