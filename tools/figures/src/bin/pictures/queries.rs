//! The six queries, on a box A and a shape B.

use collide8::{
    Capsule, CastOptions, Cuboid, ImpactOptions, Pose, Ray, ShapeRef, Sweep, Triangle, scalar,
};
use collide8_figures::{BLUE, GREY, ORANGE, Svg, YELLOW};

use crate::Outcome;
use crate::panel::{Grid, Panel};

const MISS: &str = "the shapes of the picture must meet";

pub fn draw() -> Outcome<Svg> {
    let mut grid = Grid::new("The queries, and what each answers", [3, 2], 230.0);
    let (a, at) = (Cuboid::new([1.1, 0.6]), Pose::from_angle([-0.9, -0.7], 0.15));
    let mut next = |title: &str, note: &str, draw: &dyn Fn(&mut Panel) -> Outcome| {
        let mut panel = grid.next(title, note);
        panel.shape(&a, at, BLUE, 0.25)?;
        panel.label([-1.5, -0.95], BLUE, "A");
        draw(&mut panel)
    };
    let wedge = Triangle::new([-0.7, -0.4], [0.8, -0.3], [0.1, 0.7]).with_radius(0.12);
    let rod = Capsule::new([-0.7, 0.0], [0.7, 0.0], 0.2);

    next("distance", "the gap and its two ends", &|panel| {
        let pose = Pose::from_angle([1.6, 0.7], -0.5);
        let gap = scalar::distance(&a, &at, &wedge, &pose)?;
        moving_shape(panel, &wedge, &[pose])?;
        panel.dot(gap.point_a());
        panel.arrow(gap.point_a(), gap.point_b(), YELLOW);
        Ok(())
    })?;
    next("penetration", "the shortest way out for B", &|panel| {
        let pose = Pose::from_angle([-0.3, 0.35], 1.0);
        let overlap = scalar::penetration(&a, &at, &wedge, &pose)?.ok_or(MISS)?;
        moving_shape(panel, &wedge, &[pose])?;
        panel.dot(overlap.point_b());
        panel.arrow(overlap.point_b(), overlap.point_a(), YELLOW);
        Ok(())
    })?;
    next("manifold", "points with ids, and a normal from A to B", &|panel| {
        let (b, pose) = (Cuboid::new([0.9, 0.55]), Pose::from_angle([-0.1, 0.48], 0.17));
        let manifold = scalar::manifold(&a, &at, &b, &pose, 0.05)?.ok_or(MISS)?;
        panel.shape(&b, pose, ORANGE, 0.25)?;
        panel.label([0.45, 0.75], ORANGE, "B");
        manifold.points().for_each(|point| panel.contact(point.point(), manifold.normal()));
        Ok(())
    })?;
    next("cast_ray", "the fraction, point and normal", &|panel| {
        let (start, end) = ([2.2, 1.3], [-1.2, -0.55]);
        let hit = scalar::cast_ray(&a, &at, &Ray::between(start, end))?.ok_or(MISS)?;
        panel.arrow(hit.point(), end, GREY);
        panel.line(&[start, hit.point()], ORANGE, 2.0);
        panel.contact(hit.point(), hit.normal().ok_or(MISS)?);
        Ok(())
    })?;
    next("cast_shape", "the first touch along a line", &|panel| {
        let (start, way) = (Pose::from_angle([2.1, 1.0], 0.9), [-3.2, -0.6]);
        let hit = scalar::cast_shape(&a, &at, &wedge, &start, way, &CastOptions::default())?
            .ok_or(MISS)?;
        let end = start.with_position(Ray::new(start.position(), way).point_at(hit.fraction()));
        moving_shape(panel, &wedge, &[start, end])?;
        panel.contact(hit.point(), hit.normal().ok_or(MISS)?);
        Ok(())
    })?;
    next("time_of_impact", "the first touch while turning", &|panel| {
        let sweep =
            Sweep::new(Pose::from_angle([2.2, 1.1], -0.7), Pose::from_angle([-1.0, 0.2], 1.9));
        let impact =
            scalar::time_of_impact(&a, &Sweep::still(at), &rod, &sweep, &ImpactOptions::default())?;
        moving_shape(
            panel,
            &rod,
            &[0.0, 0.25, 0.5, 0.75, 1.0].map(|share| sweep.pose_at(share * impact.fraction())),
        )?;
        panel.contact(impact.point(), impact.normal().ok_or(MISS)?);
        Ok(())
    })?;
    Ok(grid.svg)
}

/// B at the last of its poses, after a trail of the others.
fn moving_shape<'s>(
    panel: &mut Panel,
    shape: impl Into<ShapeRef<'s, 2>> + Copy,
    poses: &[Pose<2>],
) -> Outcome {
    let (last, trail) = poses.split_last().ok_or("a shape needs a pose")?;
    trail.iter().try_for_each(|&pose| panel.shape(shape, pose, GREY, 0.0))?;
    panel.shape(shape, *last, ORANGE, 0.25)?;
    panel.label(last.transform_point([0.2, 0.0]), ORANGE, "B");
    Ok(())
}
