//! Outlines with holes, against tests of every two edges and the even-odd rule, in whole numbers.

use std::f64::consts::TAU;

use collide8::{Compound, OutlineEdge, OutlineError, ShapeRef};
use collide8_geometry::internal::shapes::{OwnedShape, leaves_of};
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::random::Random;

type Spot = [i64; 2];
type Ring = Vec<Spot>;

/// The first ring is the outline.
fn solid(rings: &[Ring]) -> Result<Compound<2>, OutlineError> {
    let points = |ring: &Ring| Vec::from_iter(ring.iter().map(|spot| spot.map(|x| x as f32)));
    Compound::from_outline_with_holes(points(&rings[0]), rings[1..].iter().map(points))
}

fn parts_of(compound: &Compound<2>) -> Vec<Ring> {
    let ring = |shape: &OwnedShape<2>| match shape {
        OwnedShape::Hull(polygon) => {
            polygon.vertices().iter().map(|it| it.map(|x| x as i64)).collect()
        }
        _ => panic!("a part is a polygon"),
    };
    leaves_of(compound).iter().map(|leaf| ring(&leaf.shape)).collect()
}

fn edge(ring: &Ring, index: usize) -> [Spot; 2] {
    [ring[index % ring.len()], ring[(index + 1) % ring.len()]]
}

fn area([a, b]: [Spot; 2], c: Spot) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn twice_area(ring: &Ring) -> i64 {
    (0..ring.len()).map(|i| area(edge(ring, i), [0, 0])).sum()
}

fn is_on(edge: [Spot; 2], spot: Spot) -> bool {
    area(edge, spot) == 0 && (edge[0].min(edge[1])..=edge[0].max(edge[1])).contains(&spot)
}

/// Whether two edges, each a ring and an index, share more than the corner between them.
fn meet(rings: &[Ring], (r, i): (usize, usize), (s, j): (usize, usize)) -> bool {
    let (a, b) = (edge(&rings[r], i), edge(&rings[s], j));
    let follows = |i: usize, j: usize| r == s && (i + 1) % rings[r].len() == j;
    let parts = |a, b: [Spot; 2]| area(a, b[0]).signum() * area(a, b[1]).signum() < 0;
    parts(a, b) && parts(b, a)
        || !follows(i, j) && (is_on(a, b[0]) || is_on(b, a[1]))
        || !follows(j, i) && (is_on(a, b[1]) || is_on(b, a[0]))
}

/// For a point in 997ths. One on an edge belongs to just one side of it.
fn holds(ring: &Ring, point: Spot) -> bool {
    let crosses = |&i: &usize| {
        let [a, b] = edge(ring, i).map(|spot| spot.map(|x| 997 * x));
        let upward = if a[1] < b[1] { [a, b] } else { [b, a] };
        (a[1] > point[1]) != (b[1] > point[1]) && area(upward, point) > 0
    };
    (0..ring.len()).filter(crosses).count() % 2 == 1
}

/// Returns the number of parts, if the rings bound a solid.
fn check(rings: &[Ring], random: &mut Random<2>) -> Option<usize> {
    let edges =
        Vec::from_iter((0..rings.len()).flat_map(|r| (0..rings[r].len()).map(move |i| (r, i))));
    let is_simple = edges.iter().all(|&a| edges.iter().all(|&b| a >= b || !meet(rings, a, b)));
    let is_within =
        |hole: usize, other: usize| holds(&rings[other], rings[hole][0].map(|x| 997 * x));
    let is_stray = |hole: usize| {
        !is_within(hole, 0) || (1..rings.len()).any(|it| it != hole && is_within(hole, it))
    };
    let compound = match solid(rings) {
        Err(OutlineError::Crossing { edges, .. }) => {
            let [a, b] =
                edges.map(|it: OutlineEdge| (it.hole().map_or(0, |hole| hole + 1), it.index()));
            assert!(a != b && meet(rings, a, b), "{edges:?} of {rings:?}");
            return None;
        }
        Err(OutlineError::StrayHole { hole, .. }) => {
            assert!(is_simple && is_stray(hole + 1), "{hole} of {rings:?}");
            return None;
        }
        other => other.unwrap(),
    };
    assert!(is_simple && !(1..rings.len()).any(is_stray), "{rings:?}");

    let parts = parts_of(&compound);
    let of_holes: i64 = rings[1..].iter().map(|ring| twice_area(ring).abs()).sum();
    assert_eq!(
        parts.iter().map(twice_area).sum::<i64>(),
        twice_area(&rings[0]).abs() - of_holes,
        "{rings:?}"
    );
    for _ in 0..20 {
        let near = rings[0][random.below(rings[0].len())];
        let point = near.map(|x| 997 * x + random.below(5982) as i64 - 2991);
        let is_solid = rings.iter().filter(|ring| holds(ring, point)).count() % 2;
        assert_eq!(parts.iter().filter(|part| holds(part, point)).count(), is_solid, "{rings:?}");
    }
    let is_concave = |&&(r, i): &&(usize, usize)| {
        let outward = twice_area(&rings[r]).signum() * if r == 0 { 1 } else { -1 };
        area(edge(&rings[r], i), edge(&rings[r], i + 1)[1]) * outward < 0
    };
    assert!(parts.len() <= 2 * edges.iter().filter(is_concave).count() + 1, "{rings:?}");
    Some(parts.len())
}

/// Up to `count` corners at any distance around a centre, rounded so that many line up or touch.
fn star(random: &mut Random<2>, count: usize, center: Spot, [least, most]: [f64; 2]) -> Ring {
    let way = random.sign();
    let corner = |i: usize| {
        let (angle, reach) = (way * TAU * i as f64 / count as f64, random.between(least, most));
        [
            center[0] + (reach * angle.cos()).round() as i64,
            center[1] + (reach * angle.sin()).round() as i64,
        ]
    };
    (0..count).map(corner).collect()
}

fn has_three_corners_and_no_repeats(ring: &Ring) -> bool {
    ring.len() >= 3 && (0..ring.len()).all(|i| edge(ring, i)[0] != edge(ring, i)[1])
}

#[test]
fn any_rings_on_a_small_grid_are_cut_up_or_rightly_refused() {
    let (mut random, mut solids, mut with_holes) = (Random::<2>::new(1), 0, 0);
    for _ in 0..scaled(20_000) {
        let (count, reach) = (3 + random.below(16), random.between(3.0, 16.0));
        let mut rings = match random.one_in(2) {
            true => {
                vec![(0..3 + count / 3).map(|_| [(); 2].map(|()| random.below(5) as i64)).collect()]
            }
            false => vec![star(&mut random, count, [0, 0], [0.4 * reach, reach])],
        };
        for _ in 0..random.below(3) {
            let (count, center) =
                (3 + random.below(3), [(); 2].map(|()| random.below(9) as i64 - 4));
            rings.push(star(&mut random, count, center, [0.8, 2.5]));
        }
        if rings.iter().all(has_three_corners_and_no_repeats)
            && check(&rings, &mut random).is_some()
        {
            solids += 1;
            with_holes += usize::from(rings.len() > 1);
        }
    }
    assert!(solids > 3000 && with_holes > 500, "{solids} {with_holes}");
}

/// Reversing the path between two edges that cross makes a tour shorter, until none do.
#[test]
fn winding_outlines_are_cut_up() {
    let (mut random, mut solids) = (Random::<2>::new(2), 0);
    for _ in 0..scaled(100) {
        let mut rings =
            [Vec::from_iter((0..40).map(|_| [(); 2].map(|()| random.below(200) as i64)))];
        for _ in 0..500 {
            let Err(OutlineError::Crossing { edges, .. }) = solid(&rings) else { break };
            rings[0][edges[0].index() + 1..=edges[1].index()].reverse();
        }
        if has_three_corners_and_no_repeats(&rings[0]) {
            solids += usize::from(check(&rings, &mut random).is_some());
        }
    }
    assert!(solids > 50, "{solids}");
}

fn comb(teeth: i64) -> Ring {
    let tooth = |i: i64| [[4 * i + 1, 2], [4 * i + 1, 9], [4 * i + 3, 9], [4 * i + 3, 2]];
    (0..teeth).flat_map(tooth).chain([[4 * teeth, 2], [4 * teeth, 0], [0, 0], [0, 2]]).collect()
}

#[test]
fn plain_outlines_get_the_fewest_parts() {
    let square = |low, high| vec![[low, low], [high, low], [high, high], [low, high]];
    let count = |rings: &[Ring]| check(rings, &mut Random::new(3)).unwrap();
    assert_eq!(count(&[vec![[0, 0], [1, 0], [2, 0], [2, 2], [1, 2], [0, 2]]]), 1);
    assert_eq!(count(&[vec![[0, 0], [2, 0], [2, 1], [1, 1], [1, 3], [0, 3]]]), 2);
    assert_eq!(count(&[square(0, 9), square(3, 6)]), 4);
    assert_eq!(count(&[comb(7)]), 8);
}

#[test]
fn the_longest_outline_is_cut_up() {
    let teeth = Compound::MAX_OUTLINE_POINTS as i64 / 4 - 1;
    let compound = solid(&[comb(teeth)]).unwrap();
    assert_eq!(i64::from(compound.piece_count()), teeth + 1);
    assert_eq!(
        ShapeRef::from(&compound).mass_properties(1.0).unwrap().volume(),
        22.0 * teeth as f32
    );
}

#[test]
fn errors_count_points_as_they_were_given() {
    let message = |rings: &[Ring]| solid(rings).unwrap_err().to_string();
    let frame = vec![[0, 0], [0, 9], [0, 9], [9, 9], [9, 0], [0, 0]];
    assert_eq!(solid(std::slice::from_ref(&frame)).unwrap().piece_count(), 1);
    let (near, far) = (vec![[1, 1], [2, 1], [1, 2]], vec![[4, 4], [5, 4], [5, 12]]);
    assert!(
        message(&[frame.clone(), near.clone(), far])
            .starts_with("edge 2 of the outline crosses or touches edge 2 of hole 1")
    );
    assert_eq!(
        message(&[near, frame.clone()]),
        "hole 0 is outside the outline, or inside another hole"
    );
    assert_eq!(
        message(&[frame, vec![[1, 1], [2, 2], [1, 1]]]),
        "hole 0 has fewer than three different points"
    );
    let refused = Compound::from_outline([[0.0, 0.0], [f32::NAN, 0.0]]).unwrap_err();
    assert!(refused.to_string().starts_with("point 1 of the outline has a coordinate"));
}

#[test]
fn a_corner_that_misses_an_edge_by_less_than_rounding_does_not_touch_it() {
    let notched = |y: f32| {
        Compound::from_outline([[-1e9, -1e9], [1e9, 1e9], [0.0, 1e9], [1e-20, y], [-1e9, 0.0]])
    };
    assert!(notched(2e-20).is_ok());
    assert!([1e-20, 0.0].iter().all(|&y| matches!(notched(y), Err(OutlineError::Crossing { .. }))));
}
