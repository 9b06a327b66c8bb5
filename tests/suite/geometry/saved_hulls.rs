//! A saved hull loads if it is convex, and only then.

use collide8::{Collider, Hull, SnapshotError, World};
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;
use serde_json::{from_str, from_value, json, to_string};
use xxhash_rust::xxh3::xxh3_64;

const PENTAGON: [[f32; 2]; 5] = [[0.0, 3.0], [-3.0, 1.0], [-2.0, -3.0], [2.0, -3.0], [3.0, 1.0]];
const PENTAGRAM: [[f32; 2]; 5] = [[0.0, 3.0], [-2.0, -3.0], [3.0, 1.0], [-3.0, 1.0], [2.0, -3.0]];
const DENTED: [[f32; 2]; 5] = [[0.0, 0.5], [-3.0, 1.0], [-2.0, -3.0], [2.0, -3.0], [3.0, 1.0]];

fn polygon_loads(vertices: &[[f32; 2]]) -> bool {
    from_value::<Hull<2>>(json!({"vertices": vertices, "faces": []})).is_ok()
}

/// Whether the surface loads that joins `ring`, at z = 0, to a tip at each height. Without tips it
/// is flat.
fn solid_loads(ring: [[f32; 2]; 5], tips: Option<[f32; 2]>, away: f32) -> bool {
    let mut vertices = ring.map(|[x, y]| [x + away, y, 0.0]).to_vec();
    let mut faces = vec![
        json!({"normal": [0, 0, 1], "vertices": [0, 1, 2, 3, 4]}),
        json!({"normal": [0, 0, -1], "vertices": [4, 3, 2, 1, 0]}),
    ];
    if let Some(tips) = tips {
        vertices.extend(tips.map(|z| [away, 0.0, z]));
        let face = |corners: [usize; 3]| {
            let [a, b, c] = corners.map(|index| Point::from(vertices[index]));
            let normal = (b - a).cross(c - a);
            json!({"normal": normal.0.map(|x| x / normal.length()), "vertices": corners})
        };
        faces = (0..5).flat_map(|i| [[i, (i + 1) % 5, 5], [(i + 1) % 5, i, 6]]).map(face).collect();
    }
    from_value::<Hull<3>>(json!({"vertices": vertices, "faces": faces})).is_ok()
}

#[test]
fn a_polygon_must_turn_left_exactly_once() {
    for away in [0.0, 1e6] {
        let moved = |ring: [[f32; 2]; 5]| ring.map(|[x, y]| [x + away, y]);
        assert!(polygon_loads(&moved(PENTAGON)));
        let clockwise = PENTAGON.map(|[x, y]| [-x, y]);
        assert!([PENTAGRAM, DENTED, clockwise].iter().all(|&ring| !polygon_loads(&moved(ring))));
    }
    assert!(!polygon_loads(&[PENTAGON; 2].concat()));
}

#[test]
fn a_snapshot_with_a_pentagram_is_malformed() {
    let (mut world, hull) = (World::<2>::new(), Hull::new(PENTAGON).unwrap());
    let bytes_of = |ring: &[[f32; 2]]| -> Vec<u8> {
        ring.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect()
    };
    let old = bytes_of(hull.vertices());
    world.insert(Collider::new(hull)).unwrap();
    let load = |ring: [[f32; 2]; 5]| {
        let mut bytes = world.snapshot().unwrap();
        bytes.truncate(bytes.len() - 8);
        let at = bytes.windows(old.len()).position(|it| it == old).unwrap();
        bytes[at..at + old.len()].copy_from_slice(&bytes_of(&ring));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        World::<2>::from_snapshot(&bytes)
    };
    assert!(load(PENTAGON).is_ok());
    assert!(matches!(load(PENTAGRAM), Err(SnapshotError::Malformed { .. })));
}

#[test]
fn a_surface_must_have_no_dent_and_one_layer() {
    for away in [0.0, 1e6] {
        for tips in [None, Some([2.0, -2.0])] {
            let loads = [PENTAGON, PENTAGRAM, DENTED].map(|ring| solid_loads(ring, tips, away));
            assert_eq!(loads, [true, false, false], "{tips:?} at {away}");
        }
        assert!(!solid_loads(PENTAGON, Some([4.0, 0.25]), away));
    }
}

fn check_built<const D: usize>() {
    let mut random = Random::<D>::new(4);
    for _ in 0..scaled(3000) {
        let size = if random.one_in(4) { random.magnitude(1e-40, 1e12) } else { 1.0 };
        let away = if random.one_in(3) { random.magnitude(0.1, 1e5) } else { 0.0 };
        let (center, turn) = (random.direction() * away, random.turn());
        let squash =
            [(); 3].map(|()| if random.one_in(2) { random.magnitude(1e-9, 1.0) } else { 1.0 });
        let place = |point: Point| {
            let flattened = Point(std::array::from_fn(|k| point.0[k] * squash[k]));
            ((turn.apply(flattened) + center) * size).narrowed::<D>()
        };
        let hull = Hull::<D>::new(random.cloud(40).into_iter().map(place)).unwrap();
        let text = to_string(&hull).unwrap();
        assert!(from_str::<Hull<D>>(&text).is_ok_and(|loaded| loaded == hull), "{text}");
    }
}

#[test]
fn every_hull_that_is_built_loads_however_flat_or_thin() {
    check_built::<2>();
    check_built::<3>();
}
