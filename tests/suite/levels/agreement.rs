//! The batch crate against the scalar crate, and that against the oracle.

use collide8::scalar::{self, Dim};
use collide8::{
    CastOptions, Chain, Child, Colliders, Compound, Cuboid, HeightField, InstructionSet, Pose,
    Shape, Sides, SweepAndPrune,
};
use collide8_tests::allocations::allocations_in;
use collide8_tests::convex::findings::{Findings, scaled};
use collide8_tests::convex::model::{Kind, Model};
use collide8_tests::convex::oracle::{Point, Solid, separation};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;
use collide8_tests::levels::agreement;
use collide8_tests::levels::landings::grounds::unwelded;
use collide8_tests::levels::trial::Trial;

fn hills() -> HeightField {
    let random = &mut Random::<3>::new(1);
    let rows = [(); 9].map(|()| [(); 9].map(|()| random.between(0.0, 0.5) as f32));
    HeightField::new(rows, [0.7, 0.9]).unwrap().with_holes([[2, 2], [5, 0]]).unwrap()
}

fn triangles(field: &HeightField) -> Vec<[[f32; 3]; 3]> {
    (0..field.triangle_count()).filter_map(|i| Some(*field.triangle(i)?.vertices())).collect()
}

fn trial<const D: usize>(level: impl Into<Shape<D>>, spots: &[[f32; D]], size: f32) -> Trial<D>
where
    Dim<D>: Space<D>,
{
    let random = &mut Random::<D>::new(spots.len() as u64);
    Trial::new(
        level.into(),
        Dim::pose(random.point() * 5.0, random.turn()),
        spots,
        size,
        scaled(300),
    )
}

fn rubble<const D: usize>() -> Trial<D>
where
    Dim<D>: Space<D>,
{
    let random = &mut Random::<D>::new(2);
    let poses = [(); 30].map(|()| Dim::pose(random.point() * 4.0, random.hard_turn()));
    let blocks = poses.map(|pose| Child::from(Cuboid::new([0.5; D])).at(pose));
    trial(Compound::new(blocks).unwrap(), &poses.map(|pose| pose.position()), 0.6)
}

#[test]
fn batches_agree_with_the_loop_on_height_fields() {
    for size in [0.4, 3.0] {
        agreement::spatial(&trial(hills(), &triangles(&hills()).concat(), size)).assert_passed();
    }
}

#[test]
fn batches_agree_with_the_loop_on_a_mirrored_one_sided_mesh() {
    let mesh = unwelded(&triangles(&hills()));
    let mirrored = mesh.clone().with_scale([-1.5, 2.0, 1.0]).unwrap().with_sides(Sides::Front);
    let spots: Vec<_> = mesh.vertices().iter().map(|[x, y, z]| [-1.5 * x, 2.0 * y, *z]).collect();
    agreement::spatial(&trial(Shape::from(mesh).with_mesh(mirrored), &spots, 0.5)).assert_passed();
}

#[test]
fn batches_agree_with_the_loop_on_chains_and_compounds() {
    let random = &mut Random::<2>::new(3);
    let line: Vec<_> = (0..40).map(|i| [0.5 * i as f32, random.between(0.0, 0.6) as f32]).collect();
    agreement::planar(&trial(Chain::open(line.clone()).unwrap(), &line, 0.6)).assert_passed();
    agreement::planar(&rubble::<2>()).assert_passed();
    agreement::spatial(&rubble::<3>()).assert_passed();
}

#[test]
fn the_loop_agrees_with_the_oracle_on_the_pieces() {
    let (field, random, mut findings) = (hills(), &mut Random::<3>::new(4), Findings::default());
    let corners = triangles(&field);
    for round in 0..scaled(150) {
        let (kind, count) = [(Kind::Ball, 1), (Kind::Capsule, 2), (Kind::Hull, 6)][round % 3];
        let points = (0..count).map(|_| (random.point() * 0.3).narrowed()).collect();
        let model = Model::new(kind, points, if kind == Kind::Hull { 0.0 } else { 0.3 });
        let pose = Dim::pose(random.point() * 3.0, random.turn());
        let spot = Point::from(corners[random.below(corners.len())][0]) + random.point() * 0.7;
        let place = Dim::pose(pose.transform_point(spot.narrowed()).into(), random.turn());
        let placed =
            |solid: &Solid, pose: &Pose<3>| solid.placed(Dim::turn(pose), pose.position().into());
        let pieces: Vec<_> =
            corners.iter().map(|one| placed(&Solid::new(one, 0.0), &pose)).collect();
        let least = |body: &Solid| {
            pieces.iter().map(|piece| separation(piece, body).distance).fold(f64::MAX, f64::min)
        };
        let (body, mut judge) =
            (placed(model.solid(), &place), findings.judge("loop", 10.0, &round));
        let (expected, shape) = (least(&body), model.shape());

        judge
            .holds("overlap", scalar::overlap(&field, &pose, shape, &place) == Ok(expected <= 0.0));
        let gap = scalar::distance(shape, &place, &field, &pose).unwrap();
        judge.is_zero("distance", f64::from(gap.distance()) - expected.max(0.0));
        let named = field.triangle(gap.part_b().triangle().unwrap()).unwrap();
        let named = placed(&Solid::new(named.vertices(), 0.0), &pose);
        judge.is_zero(
            "the named triangle",
            separation(&named, &body).distance.max(0.0) - expected.max(0.0),
        );
        // Deeper than its radius, a shape's least way out of one triangle may be a ghost.
        if expected > -body.radius() {
            let depth = scalar::penetration(&field, &pose, shape, &place).unwrap();
            judge.is_zero(
                "depth",
                depth.map_or(0.0, |found| found.depth().into()) + expected.min(0.0),
            );
        }
        let step = (random.direction() * 2.0).narrowed();
        match scalar::cast_shape(&field, &pose, shape, &place, step, &CastOptions::default())
            .unwrap()
        {
            None => judge.at_most_zero("a miss is clear", -least(&body.swept(step.into()))),
            Some(hit) if hit.started_in_overlap() => {
                judge.at_most_zero("a start touches", expected)
            }
            Some(hit) => {
                let way = Point::from(step) * f64::from(hit.fraction());
                judge.is_zero("a hit is the first touch", least(&body.swept(way)));
            }
        }
    }
    findings.assert_passed();
}

#[test]
fn an_answer_depends_on_its_pair_alone_and_a_warm_call_allocates_nothing() {
    let trial = trial(hills(), &triangles(&hills()).concat(), 1.5);
    let all = Colliders::new(&trial.shapes, &trial.poses).unwrap();
    let (mut together, mut alone, mut one) = (Vec::new(), Vec::new(), Vec::new());
    let pairs = &trial.pairs[..300];
    all.manifolds(pairs, 0.1, &mut together).unwrap();
    for pair in pairs {
        all.with_instruction_set(InstructionSet::PORTABLE)
            .manifolds(&[*pair], 0.1, &mut one)
            .unwrap();
        alone.append(&mut one);
    }
    assert!(together.len() > pairs.len() / 2 && together == alone);
    assert_eq!(allocations_in(|| all.manifolds(pairs, 0.1, &mut together)), 0);

    let mut sweep = SweepAndPrune::new();
    let few = Colliders::new(&trial.shapes[..20], &trial.poses[..20]).unwrap();
    let swept = sweep.manifolds(&few, 0.1).unwrap();
    for pair in pairs[..19].iter().filter(|pair| pair.a == 0) {
        let own = |list: &[collide8::PairManifold<3>]| -> Vec<_> {
            list.iter().filter(|it| it.pair() == *pair).copied().collect()
        };
        assert_eq!(own(swept), own(&together));
    }
}
