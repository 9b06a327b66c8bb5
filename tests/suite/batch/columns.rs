//! Owned and borrowed columns.

use collide8::{
    Aabb, Ball, Batch, BatchError, ColumnVec, Columns, Contacts, Hits, Moving, Pair, Ray,
};

#[test]
fn borrowed_columns_may_start_anywhere() {
    let x: Vec<f32> = (0..40).map(|i| i as f32).collect();
    let (y, radius) = ([0.0; 40], [0.25; 40]);
    let mut list = Vec::new();
    for start in 0..9 {
        let balls = Columns::balls([&x[start..], &y[start..]], &radius[start..]).unwrap();
        Batch::one_to_many(Ball::new([20.5, 0.0], 0.25), balls).unwrap().list(&mut list);
        assert_eq!(list, [20 - start as u32, 21 - start as u32]);
    }
}

#[test]
fn borrowed_columns_hold_their_fields_in_order() {
    let [a, b, c, d, e, f] = [[1.0], [2.0], [3.0], [4.0], [5.0], [6.0]];
    let boxes = Columns::boxes([&a, &b], [&c, &d]).unwrap();
    let moving = Moving::new(Aabb::new([1.0, 2.0], [3.0, 4.0]), [5.0, 6.0]);
    assert_eq!(boxes.moving([&e, &f]).unwrap().get(0), Some(moving));
    let ray = Ray::new([1.0, 2.0], [3.0, 4.0]).with_max_fraction(5.0);
    assert_eq!(Columns::rays([&a, &b], [&c, &d], &e).unwrap().get(0), Some(ray));
}

#[test]
fn columns_of_unequal_length_are_an_error() {
    let (two, three) = ([0.0; 2], [0.0; 3]);
    let error = Columns::balls([&three, &three], &two).unwrap_err();
    assert_eq!(error.to_string(), "the column of radii has length 2, but 3 is needed");
    assert!(Columns::boxes([&two, &two], [&two, &three]).is_err());
    assert!(Columns::rays([&two, &two], [&three, &two], &two).is_err());
    let (short, long) =
        (Columns::balls([&two; 2], &two).unwrap(), Columns::balls([&three; 2], &three).unwrap());
    assert!(short.moving([&three; 2]).is_err());
    assert!(matches!(Batch::zip(short, long), Err(BatchError::UnequalLengths { found: 3, .. })));
}

#[test]
fn an_index_out_of_range_names_its_pair() {
    let balls: ColumnVec<_> = [Ball::<2>::from_radius(1.0); 3].into_iter().collect();
    let error = Batch::indexed(&balls, &balls, &[Pair::new(0, 2), Pair::new(1, 3)]).unwrap_err();
    assert_eq!(error.to_string(), "pair 1 refers to index 3, but there are only 3");
    let balls: Vec<_> = balls.iter().collect();
    let error = Batch::indexed_slices(&balls[..2], &balls, &[Pair::new(2, 2)]).unwrap_err();
    assert_eq!(error.to_string(), "pair 0 refers to index 2, but there are only 2");
}

#[test]
fn a_growing_list_keeps_its_elements() {
    let ball = |i: usize| Ball::new([i as f32, 1.0, -(i as f32)], 0.5);
    let mut balls: ColumnVec<_> = (0..1000).map(ball).collect();
    assert!(balls.iter().eq((0..1000).map(ball)));
    assert_eq!((balls.set(7, ball(0)), balls.set(1000, ball(0))), (Some(ball(7)), None));
    assert_eq!((balls.get(7), balls.get(1000)), (Some(ball(0)), None));
}

#[test]
fn results_read_as_columns() {
    let balls: ColumnVec<_> = [9.0, 2.5].map(|y| Ball::new([1.0, y], 1.0)).into_iter().collect();
    let mut contacts = Contacts::new();
    Batch::one_to_many(Ball::new([1.0, 1.0], 1.0), &balls).unwrap().contacts(&mut contacts);
    assert_eq!(contacts.pairs(), [Pair::new(0, 1)]);
    assert_eq!(contacts.normals(), [[0.0], [1.0]]);
    assert_eq!(contacts.separations(), [-0.5]);
    assert_eq!(contacts.offsets(), [[0.0], [0.75]]);

    let mut hits = Hits::new();
    Batch::many_to_one(&balls, Ray::new([4.0, 9.0], [-4.0, 0.0])).unwrap().hits(&mut hits);
    assert_eq!(hits.fractions(), [0.5]);
    assert_eq!(hits.normals(), [[1.0], [0.0]]);
    assert_eq!(hits.offsets(), [[1.0], [0.0]]);
}
