//! Sizes past a limit are refused before the data is read.

use std::iter::{from_fn, repeat, repeat_n};

use collide8::{Ball, Chain, Child, Compound, HeightField, OutlineError, ShapeError, TriangleMesh};

/// So many items, which must not be read.
fn unread<T>(count: usize) -> impl Iterator<Item = T> {
    (0..count).map(|_| panic!("an item was read"))
}

#[track_caller]
fn assert_too_many<T: std::fmt::Debug>(made: Result<T, ShapeError>, expected: usize) {
    assert!(
        matches!(made, Err(ShapeError::TooManyPieces { limit, .. }) if limit == expected),
        "{made:?}"
    );
}

#[test]
fn a_list_of_known_length_is_refused_unread() {
    let limit = TriangleMesh::MAX_TRIANGLES;
    assert_too_many(TriangleMesh::new(unread::<[f32; 3]>(3), unread(limit + 1)), limit);
    assert_too_many(Chain::open(unread::<[f32; 2]>(limit + 2)), Chain::MAX_SEGMENTS);
    assert_too_many(Chain::closed(unread::<[f32; 2]>(limit + 1)), Chain::MAX_SEGMENTS);
    let limit = Compound::<3>::MAX_PIECES;
    assert_too_many(Compound::<3>::new(unread(limit + 1)), limit);
    // The first row tells how long they all are.
    let rows = [vec![0.0; 1 << 14]].into_iter().chain(unread(1 << 14));
    assert_too_many(HeightField::new(rows, [1.0; 2]), HeightField::MAX_CELLS);
    let refused = Compound::from_outline(unread::<[f32; 2]>(Compound::MAX_OUTLINE_POINTS + 1));
    assert!(matches!(refused, Err(OutlineError::TooManyPoints { .. })));
    let line = Chain::open([[0.0; 2], [1.0; 2]]).unwrap();
    assert!(matches!(
        line.with_materials(unread(7)),
        Err(ShapeError::WrongMaterialCount { len: 7, expected: 1, .. })
    ));
}

#[test]
fn an_endless_list_is_refused() {
    let refused = TriangleMesh::new(repeat([0.0; 3]), [[0; 3]]);
    assert!(matches!(refused, Err(ShapeError::TooManyVertices { .. })));
    assert_too_many(HeightField::new(repeat([0.0]), [1.0; 2]), HeightField::MAX_CELLS);
    let refused = Compound::from_outline(from_fn(|| Some([0.0; 2])));
    assert!(matches!(refused, Err(OutlineError::TooManyPoints { .. })));
    let line = Chain::open([[0.0; 2], [1.0; 2]]).unwrap();
    let refused = line.with_materials((0..9).filter(|it| it % 2 == 0));
    assert!(matches!(refused, Err(ShapeError::WrongMaterialCount { len: 5, expected: 1, .. })));
}

#[test]
fn nested_compounds_count_their_pieces() {
    let inner = Compound::new(repeat_n(Child::<2>::from(Ball::from_radius(1.0)), 1 << 10)).unwrap();
    assert_too_many(Compound::new(repeat_n(inner.into(), 1 << 10)), Compound::<2>::MAX_PIECES);
}
