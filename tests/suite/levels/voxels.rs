//! Voxel grids and tile maps, against plain lists of their cells.

use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Ball, CastGoal, CastOptions, Child, Collider, Colliders, Compound, Cuboid, DrawOptions,
    ImpactOptions, Pose, QueryError, Ray, Shape, ShapeError, Sweep, VoxelGrid, World,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::Assortment;
use collide8_tests::allocations::bytes_held;

use super::both::{PAIR, is_near};
use super::routes::{assert_all, casts, level, manifolds, pushes, sliding, stops, vector};

fn any_cell<const D: usize>(size: [u32; D], random: &mut Random) -> [u32; D] {
    size.map(|len| random.below(len as usize) as u32)
}

/// Clumps of cells of three materials, in a grid of several chunks each way.
fn clumps<const D: usize>(cell_size: [f32; D], random: &mut Random) -> VoxelGrid<D> {
    let size = from_fn(|k| if D == 2 { [150, 70][k] } else { [40, 20, 35][k] });
    let mut grid = VoxelGrid::new(size, cell_size).unwrap();
    for _ in 0..25 {
        let middle = any_cell(size, random);
        for _ in 0..30 {
            let cell = from_fn(|k| (middle[k] + random.below(4) as u32).min(size[k] - 1));
            grid.set(cell, Some(random.below(3) as u16)).unwrap();
        }
    }
    grid
}

fn center_of<const D: usize>(grid: &VoxelGrid<D>, cell: [u32; D]) -> [f32; D] {
    from_fn(|k| (cell[k] as f32 + 0.5) * grid.cell_size()[k])
}

fn follows_its_edits<const D: usize>() {
    let (random, size) =
        (&mut Random::new(1), from_fn(|k| if D == 2 { 70 } else { 18 + k as u32 }));
    let (mut grid, mut model) = (VoxelGrid::<D>::new(size, [1.0; D]).unwrap(), BTreeMap::new());
    for round in 0..12 {
        let (old_grid, old_model) = (grid.clone(), model.clone());
        let (materials, filled) = ([1, 3, 65536][round % 3], [9, 5, 0, 1][round % 4]);
        for _ in 0..6000 {
            let cell = any_cell(size, random);
            let material = (random.below(10) < filled).then(|| random.below(materials) as u16);
            grid.set(cell, material).unwrap();
            match material {
                Some(material) => model.insert(cell, material),
                None => model.remove(&cell),
            };
        }
        for (grid, model) in [(&grid, &model), (&old_grid, &old_model)] {
            assert_eq!((grid.len(), &BTreeMap::from_iter(grid.cells())), (model.len(), model));
            assert!(model.iter().all(|(&cell, &material)| grid.get(cell) == Some(material)));
        }
        assert_eq!(grid, VoxelGrid::from_fn(size, [1.0; D], |it| model.get(&it).copied()).unwrap());
        let text = serde_json::to_string(&grid).unwrap();
        assert_eq!(serde_json::from_str::<VoxelGrid<D>>(&text).unwrap(), grid);
    }
}

#[test]
fn a_grid_follows_its_edits_and_its_clones_do_not() {
    follows_its_edits::<2>();
    follows_its_edits::<3>();
}

#[test]
fn bad_grids_and_edits_name_their_cause() {
    let error = |size, cell_size| VoxelGrid::<3>::new(size, cell_size).unwrap_err();
    assert_eq!(error([4, 0, 4], [1.0; 3]), ShapeError::Empty);
    assert!(matches!(error([u32::MAX; 3], [1.0; 3]), ShapeError::TooManyPieces { .. }));
    assert!(matches!(error([1024, 241, 1024], [1.0; 3]), ShapeError::TooManyPieces { .. }));
    for side in [0.0, -1.0, f32::NAN, 1e18] {
        assert!(matches!(
            error([4; 3], [1.0, 1.0, side]),
            ShapeError::InvalidCellSize { index: 2, .. }
        ));
    }
    let mut grid = VoxelGrid::new([1024, 240, 1024], [1.0; 3]).unwrap();
    let error = grid.set_cells(&[([0; 3], Some(1)), ([5, 240, 5], Some(1))]).unwrap_err();
    assert_eq!(error.to_string(), "edit 1 names cell 240 along axis 1, but the grid has 240");
    let (ball, origin) = (Ball::from_radius(1.0), Pose::IDENTITY);
    assert_eq!(scalar::distance(&grid, &origin, &ball, &origin), Err(QueryError::EmptyGrid));
    assert_eq!(scalar::overlap(&grid, &origin, &ball, &origin), Ok(false));

    let long = r#"{"size":[8,8],"cell_size":[1,1],"runs":[{"first":[1,1],"len":4000000000}]}"#;
    let error = serde_json::from_str::<VoxelGrid<2>>(long).unwrap_err();
    assert!(error.to_string().contains("but the grid has 8"), "{error}");
}

#[test]
fn a_half_full_grid_takes_under_two_bytes_for_each_filled_cell() {
    let (before, random) = (bytes_held(), &mut Random::new(1));
    let noise = |_| Some(random.below(512) as u16).filter(|&material| material < 256);
    let shape = Shape::from(VoxelGrid::from_fn([96; 3], [1.0; 3], noise).unwrap());
    let (bytes, len) = (bytes_held() - before, shape.as_voxel_grid().unwrap().len());
    assert!(len > 430_000 && (bytes as usize) < 2 * len, "{bytes} bytes for {len} cells");

    let before = bytes_held();
    let mut sparse = VoxelGrid::new([1024, 240, 1024], [1.0; 3]).unwrap();
    sparse.set([1000, 200, 3], Some(1)).unwrap();
    assert!(bytes_held() - before < 10_000, "{} bytes", bytes_held() - before);
}

/// The fraction at which a ray enters the first of some closed boxes.
fn first_entry<const D: usize>(
    grid: &VoxelGrid<D>,
    cells: &[[u32; D]],
    ray: &Ray<D>,
) -> Option<f64> {
    let entry = |cell: &[u32; D]| {
        let (mut entry, mut exit) = (0.0f64, 1.0f64);
        for k in 0..D {
            let [start, step] = [ray.origin()[k], ray.translation()[k]].map(f64::from);
            let [low, high] =
                [0, 1].map(|up| f64::from(cell[k] + up) * f64::from(grid.cell_size()[k]) - start);
            if step == 0.0 {
                (low <= 0.0 && 0.0 <= high).then_some(())?;
            } else {
                entry = entry.max((low / step).min(high / step));
                exit = exit.min((low / step).max(high / step));
            }
        }
        (entry <= exit).then_some(entry)
    };
    cells.iter().filter_map(entry).min_by(f64::total_cmp)
}

fn rays_meet_the_first_cell<const D: usize>(cell_size: [f32; D], is_on_borders: bool)
where
    Dim<D>: Dimension<D>,
{
    let random = &mut Random::new(2);
    let grid = clumps(cell_size, random);
    let cells: Vec<_> = grid.cells().map(|it| it.0).collect();
    let ray = |number: usize| {
        let aim = center_of(&grid, cells[random.below(cells.len())]);
        let reach = [1.0, 6.0, 60.0][number % 3];
        let mut end = |reach: f32| -> [f32; D] {
            let point = from_fn(|k| aim[k] + random.range(-reach, reach) * cell_size[k]);
            if is_on_borders { point.map(|x| (4.0 * x).round() / 4.0) } else { point }
        };
        let (start, through) = (end(reach), end(2.0));
        Ray::new(
            start,
            from_fn(|k| if number % 7 == k { 0.0 } else { 2.0 * (through[k] - start[k]) }),
        )
    };
    let (rays, mut hits): (Vec<_>, _) = ((0..3000).map(ray).collect(), Vec::new());
    Shape::from(grid.clone()).cast_rays(&Pose::IDENTITY, &rays, CastGoal::Closest, &mut hits);
    for (ray, hit) in rays.iter().zip(&hits) {
        let right = first_entry(&grid, &cells, ray);
        for hit in [hit.unwrap(), scalar::cast_ray(&grid, &Pose::IDENTITY, ray).unwrap()] {
            assert_eq!(hit.map(|hit| hit.fraction()), right.map(|it| it as f32), "{ray:?}");
            let Some(hit) = hit else { continue };
            let cell = grid.cell_of(hit.part()).unwrap();
            assert_eq!(grid.get(cell), Some(hit.part().material()));
            assert_eq!(first_entry(&grid, &[cell], ray).map(|it| it as f32), Some(hit.fraction()));
            assert_eq!(hit.normal().is_none(), right == Some(0.0));
            let normal = hit.normal().unwrap_or([-1e9; D]);
            assert_eq!(grid.get(from_fn(|k| cell[k].wrapping_add_signed(normal[k] as i32))), None);
        }
    }
    assert!((600..2700).contains(&hits.iter().filter(|hit| hit.unwrap().is_some()).count()));
}

#[test]
fn rays_meet_the_first_cell_on_an_open_face_even_along_borders() {
    for is_on_borders in [false, true] {
        rays_meet_the_first_cell([0.5, 0.25], is_on_borders);
        rays_meet_the_first_cell([0.3, 0.1], is_on_borders);
        rays_meet_the_first_cell([0.5, 0.25, 1.0], is_on_borders);
        rays_meet_the_first_cell([0.3, 0.1, 0.7], is_on_borders);
    }
}

/// The distance, the fraction of a cast, and that of an impact. What starts in overlap has zeros.
fn measures<const D: usize>(
    shapes: &[Shape<D>; 2],
    poses: [Pose<D>; 2],
    end: Pose<D>,
    in_batch: bool,
) -> [f32; 3]
where
    Dim<D>: Dimension<D>,
{
    let by: [f32; D] = from_fn(|k| end.position()[k] - poses[1].position()[k]);
    let sweeps = [Sweep::still(poses[0]), Sweep::new(poses[1], end)];
    let (casting, timing) = (&CastOptions::default(), &ImpactOptions::default());
    let (mut gaps, mut hits, mut impacts, mut overlaps) = (vec![], vec![], vec![], vec![]);
    if in_batch {
        let colliders = Colliders::new(shapes, &poses).unwrap();
        colliders.overlap(&PAIR, &mut overlaps).unwrap();
        colliders.distance(&PAIR, &mut gaps).unwrap();
        colliders.cast_shape(&PAIR, &[by], casting, &mut hits).unwrap();
        Colliders::new(shapes, &sweeps)
            .unwrap()
            .time_of_impact(&PAIR, timing, &mut impacts)
            .unwrap();
    } else {
        let ([a, b], [at_a, at_b]) = (shapes, &poses);
        overlaps.push(scalar::overlap(a, at_a, b, at_b));
        gaps.push(scalar::distance(a, at_a, b, at_b));
        hits.push(scalar::cast_shape(a, at_a, b, at_b, by, casting));
        impacts.push(scalar::time_of_impact(a, &sweeps[0], b, &sweeps[1], timing));
    }
    assert_eq!(overlaps[0].unwrap(), gaps[0].unwrap().distance() == 0.0);
    let cast = hits[0].unwrap().map_or(2.0, |hit| hit.fraction());
    [gaps[0].unwrap().distance(), cast, impacts[0].unwrap().fraction()]
}

fn answers_as_its_boxes_do<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let random = &mut Random::new(3);
    let size = from_fn(|k| if D == 2 { 70 } else { 18 - k as u32 });
    let is_filled = |_| (random.below(if D == 2 { 100 } else { 80 }) == 0).then_some(0);
    let grid = VoxelGrid::from_fn(size, from_fn(|k| [0.4, 0.3, 0.5][k]), is_filled).unwrap();
    let centers: Vec<_> = grid.cells().map(|it| center_of(&grid, it.0)).collect();
    let cell = Cuboid::new(grid.cell_size().map(|side| 0.5 * side));
    let boxes =
        Compound::new(centers.iter().map(|&at| Child::from(cell).at(Pose::at(at)))).unwrap();
    let (grid, boxes) = (Shape::from(grid), Shape::from(boxes));
    for other in Pose::shapes(random).concat() {
        for trial in 0..6 {
            let place = Pose::random(random, [3.0; D]);
            let aim = place.transform_point(centers[random.below(centers.len())]);
            let away: [f32; D] = random.offset(0.5, [2.0, 14.0][trial % 2]);
            let start = Pose::random(random, from_fn(|k| aim[k] + away[k]));
            let end = start.spun(random).with_position(aim);
            let ask = |level: &Shape<D>, in_batch| match trial % 3 {
                0 => measures(
                    &[other.clone(), level.clone()],
                    [start, place],
                    place.with_position(from_fn(|k| 3.0 + away[k])),
                    in_batch,
                ),
                _ => measures(&[level.clone(), other.clone()], [place, start], end, in_batch),
            };
            let right = ask(&boxes, false);
            for found in [ask(&grid, false), ask(&grid, true)] {
                assert!(is_near(found, right, 2e-4), "{other:?}: {found:?}, not {right:?}");
            }
        }
    }
}

#[test]
fn a_grid_answers_as_a_compound_of_its_boxes_does() {
    answers_as_its_boxes_do::<2>();
    answers_as_its_boxes_do::<3>();
}

/// A floor whose top is at y = 1, with a wall from x = 9.
fn room<const D: usize>(material_of: impl Fn([u32; D]) -> u16) -> VoxelGrid<D> {
    let cell = |at: [u32; D]| (at[1] < 2 || at[0] >= 18).then(|| material_of(at));
    VoxelGrid::from_fn([20; D], [0.5; D], cell).unwrap()
}

fn rests_and_slides<const D: usize>()
where
    Dim<D>: Dimension<D>,
{
    let (floor, block) = (level(room::<D>(|_| 0)), Shape::from(Cuboid::new([0.4; D])));
    let (up, mut ids) = (vector([0.0, 1.0, 0.0]), BTreeSet::new());
    for x in [3.0, 3.101, 3.399, 7.9] {
        let body = (block.clone(), Pose::at(vector([x, 1.39, x])));
        let found = manifolds(&floor, &body, 0.02);
        ids.extend(
            found
                .iter()
                .map(|it| BTreeSet::from_iter(it.1[0].points().map(|it| format!("{:?}", it.id())))),
        );
        assert_all("resting", found, |it| {
            it.len() == 1 && it[0].len() == 2 * (D - 1) && pushes(it, up, 0.01)
        });
        let by = vector([10.0, 0.0, 0.1]);
        assert_all("sliding", casts(&floor, &body, by, &sliding()), |stop| {
            stops(stop, 0.1 * (8.6 - x), vector([-1.0, 0.0, 0.0]))
        });
    }
    assert_eq!(ids.len(), 1, "{ids:?}");

    let in_corner = (block.clone(), Pose::at(vector([8.62, 1.39, 4.0])));
    assert_all("corner", manifolds(&floor, &in_corner, 0.0), |found| {
        found.len() == 2
            && pushes(&found[..1], vector([-1.0, 0.0, 0.0]), 0.02)
            && pushes(&found[1..], up, 0.01)
    });
    let buried = (Shape::from(Ball::from_radius(0.1)), Pose::at(vector([4.2, 0.55, 4.2])));
    assert_all("buried", manifolds(&floor, &buried, 0.0), |found| pushes(found, up, 0.55));

    // A strip of ice under the middle of a plank.
    let icy = level(room::<D>(|at| 7 * u16::from(at[0] == 8)));
    let plank = (Cuboid::new(vector([1.0, 0.1, 0.3])).into(), Pose::at(vector([4.2, 1.09, 4.0])));
    assert_all("materials", manifolds(&icy, &plank, 0.0), |found| {
        let materials = BTreeSet::from_iter(found.iter().map(|it| it.part_a().material()));
        found.len() == 2 && materials == [0, 7].into() && pushes(found, up, 0.01)
    });
}

#[test]
fn a_body_rests_and_slides_on_a_grid_as_on_one_solid() {
    rests_and_slides::<2>();
    rests_and_slides::<3>();
}

#[test]
fn a_body_on_an_inner_corner_of_a_ledge_has_no_point_on_a_seam() {
    let is_filled = |[x, y, z]: [u32; 3]| (y == 0 && (x < 4 || z < 4)).then_some(0);
    let ledge = level(VoxelGrid::from_fn([8; 3], [1.0; 3], is_filled).unwrap());
    let body = (Cuboid::new([0.5; 3]).into(), Pose::at([3.8, 1.49, 3.8]));
    assert_all("ledge", manifolds(&ledge, &body, 0.0), |found| {
        let is_on_outline = |[x, _, z]: [f32; 3]| {
            let is_at = |corner: &[f32; 2]| is_near([x, z], *corner, 1e-4);
            [[3.3, 3.3], [4.3, 3.3], [3.3, 4.3], [4.3, 4.0], [4.0, 4.3]].iter().any(is_at)
        };
        pushes(found, [0.0, 1.0, 0.0], 0.01)
            && (found.len(), found[0].len()) == (1, 4)
            && found[0].points().all(|point| is_on_outline(point.point()))
    });
}

#[test]
fn a_full_grid_has_the_mass_and_the_outline_of_a_box() {
    let grid = VoxelGrid::from_fn([4, 3, 20], [0.5, 1.0, 0.25], |_| Some(0)).unwrap();
    let mass = Shape::from(grid.clone()).mass_properties(2.0).unwrap();
    assert_eq!((mass.mass(), mass.center_of_mass()), (60.0, [1.0, 1.5, 2.5]));
    let diagonal: [f32; 3] = from_fn(|k| mass.inertia()[k][k]);
    assert!(is_near(diagonal, [9.0 + 25.0, 4.0 + 25.0, 4.0 + 9.0].map(|it| 5.0 * it), 1e-4));

    let (mut world, mut length) = (World::<3>::new(), 0.0);
    world.insert(Collider::new(grid)).unwrap();
    world.draw(&DrawOptions::default(), |line| {
        length += (0..3).map(|k| (line.end()[k] - line.start()[k]).abs()).sum::<f32>();
    });
    assert_eq!(length, 4.0 * (2.0 + 3.0 + 5.0));
}
