//! Looking inside a shape, and listing its parts in a box.

use std::ops::ControlFlow::{Break, Continue};

use collide8::scalar::{self, aabb};
use collide8::{
    Aabb, Ball, Capsule, Chain, Child, Compound, Cuboid, Cylinder, Dim, Dimension, HeightField,
    Hull, Part, Pose, Shape, Triangle, TriangleMesh,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;

fn parts_in<const D: usize>(shape: &Shape<D>, pose: &Pose<D>, aabb: &Aabb<D>) -> Vec<Part> {
    let mut found = Vec::new();
    let flow = shape.parts_in(pose, aabb, |part| {
        found.push(part);
        Continue(())
    });
    assert!(flow.is_continue());
    found.sort();
    found
}

fn everywhere<const D: usize>() -> Aabb<D> {
    Aabb::new([f32::NEG_INFINITY; D], [f32::INFINITY; D])
}

/// `pieces` are those of `shape` in order.
fn check<const D: usize>(shape: Shape<D>, pieces: Vec<(Part, Shape<D>, Pose<D>)>)
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let (random, mut touching) = (&mut Random::new(1), 0);
    for _ in 0..200 {
        let position = random.vector(-20.0, 20.0);
        let pose = Pose::random(random, position);
        let (_, near, place) = &pieces[random.below(pieces.len())];
        let center = near.bounds(&pose.compose(place)).grown(1.0).min();
        let (center, half) = (center.map(|x| x + random.range(0.0, 3.0)), random.vector(0.0, 2.0));
        let region = Aabb::from_center(center, half);
        let found = parts_in(&shape, &pose, &region);
        assert!(found.is_sorted_by(|a, b| a < b));
        for (part, piece, place) in &pieces {
            let place = pose.compose(place);
            let touches = scalar::overlap(piece, &place, &Cuboid::new(half), &Pose::at(center));
            let is_near = aabb::overlap(&piece.bounds(&place), &region.grown(1e-4));
            assert!(if found.contains(part) { is_near } else { touches == Ok(false) }, "{part:?}");
            touching += usize::from(touches == Ok(true));
        }
        let all = pieces.iter().map(|(part, ..)| *part);
        assert!(all.eq(parts_in(&shape, &pose, &everywhere())));
    }
    assert!(touching > 100, "{touching}");
}

fn check_compound<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let (random, rod) = (&mut Random::new(2), Capsule::<D>::upright(0.8, 0.2));
    let places = [(); 40].map(|()| {
        let position = random.vector(0.0, 8.0);
        Pose::random(random, position)
    });
    let compound = Compound::new(places.map(|place| Child::from(rod).at(place))).unwrap();
    let pieces =
        (0..).zip(places).map(|(i, place)| (compound.part(i), rod.into(), place)).collect();
    check(compound.into(), pieces);
}

#[test]
fn the_parts_in_a_box_are_those_that_brute_force_finds() {
    let random = &mut Random::new(3);
    let piece =
        |part, triangle: Option<Triangle<3>>| Some((part, triangle?.into(), Pose::IDENTITY));

    let rows = [(); 9].map(|()| random.vector::<9>(0.0, 1.0));
    let field = HeightField::new(rows, [1.0, 0.75]).unwrap().with_holes([[2, 3], [7, 0]]).unwrap();
    let pieces = (0..128).filter_map(|i| piece(field.part(i), field.triangle(i))).collect();
    check(field.clone().into(), pieces);

    let corners = (0..81).map(|i| field.vertex(i / 9, i % 9).unwrap());
    let mesh = TriangleMesh::new(corners, (0..70).map(|i| [i, i + 1, i + 10])).unwrap();
    let mesh = mesh.with_scale([-1.0, 2.0, 0.5]).unwrap().with_materials(0..70).unwrap();
    let pieces = (0..70).filter_map(|i| piece(mesh.part(i), mesh.triangle(i))).collect();
    check(mesh.into(), pieces);

    let chain = Chain::closed((0..40).map(|i| [0.2 * i as f32, random.range(0.0, 3.0)])).unwrap();
    let segment = |i| {
        let [start, end] = chain.segment(i).unwrap();
        (chain.part(i), Capsule::new(start, end, 0.0).into(), Pose::IDENTITY)
    };
    check(chain.clone().into(), (0..40).map(segment).collect());

    check_compound::<2>();
    check_compound::<3>();
}

#[test]
fn listing_parts_counts_touching_stops_when_asked_and_ignores_bad_input() {
    let ground = Shape::from(Chain::open([0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0])).unwrap());
    let (ball, pose) = (Shape::from(Ball::from_radius(1.0)), Pose::at([10.0, 5.0]));
    let (seam, above) = (Aabb::new([11.0, 5.0], [11.0, 6.0]), Aabb::new([0.0, 6.5], [20.0, 7.0]));
    assert!(parts_in(&ground, &pose, &seam).iter().map(|it| it.triangle()).eq([Some(0), Some(1)]));
    assert_eq!(parts_in(&ball, &pose, &seam), [Part::WHOLE]);
    for shape in [&ground, &ball] {
        let mut count = 0;
        let flow = shape.parts_in(&pose, &everywhere(), |_| {
            count += 1;
            Break(())
        });
        assert_eq!((flow, count), (Break(()), 1));
        let inverted = Aabb::new([10.5, 5.0], [10.25, 5.0]);
        for region in [above, inverted, Aabb::new([f32::NAN; 2], [20.0; 2])] {
            assert_eq!(parts_in(shape, &pose, &region), []);
        }
        assert_eq!(parts_in(shape, &Pose::at([f32::NAN; 2]), &everywhere()), []);
    }
}

#[test]
fn a_shape_gives_back_what_it_was_made_of_and_nothing_else() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let (ball, capsule) = (Ball::new([1.0; 3], 2.0), Capsule::upright(1.0, 0.5));
    let (cuboid, cylinder) = (Cuboid::new([1.0, 2.0, 3.0]), Cylinder::new(1.0, 2.0));
    let triangle = Triangle::new(corners[0], corners[1], corners[2]);
    let (hull, mesh) =
        (Hull::new(corners).unwrap(), TriangleMesh::new(corners, [[0, 1, 2]]).unwrap());
    let field = HeightField::new([[0.0; 2]; 2], [1.0; 2]).unwrap();
    let compound = Compound::new([Child::from(ball)]).unwrap();
    let shapes: [Shape<3>; 9] = [
        ball.into(),
        capsule.into(),
        cuboid.into(),
        cylinder.into(),
        triangle.into(),
        hull.clone().into(),
        mesh.clone().into(),
        field.clone().into(),
        compound.clone().into(),
    ];
    for (own, shape) in shapes.iter().enumerate() {
        let found = [
            shape.as_ball().map(|it| *it == ball),
            shape.as_capsule().map(|it| *it == capsule),
            shape.as_cuboid().map(|it| *it == cuboid),
            shape.as_cylinder().map(|it| *it == cylinder),
            shape.as_triangle().map(|it| *it == triangle),
            shape.as_hull().map(|it| *it == hull),
            shape.as_mesh().map(|it| *it == mesh),
            shape.as_height_field().map(|it| *it == field),
            shape.as_compound().map(|it| *it == compound),
        ];
        assert_eq!(found, std::array::from_fn(|kind| (kind == own).then_some(true)));
    }

    let ends = [[0.0, 0.0], [1.0, 0.0]];
    let flat: [Shape<2>; 3] = [
        Chain::open(ends).unwrap().into(),
        Chain::closed(ends).unwrap().into(),
        Ball::from_radius(1.0).into(),
    ];
    assert_eq!(flat.map(|it| it.as_chain().map(Chain::is_closed)), [Some(false), Some(true), None]);
}
