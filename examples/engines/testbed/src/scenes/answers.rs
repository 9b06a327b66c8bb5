//! How the answer of each query is shown, in a picture whose first two solids are A and B.

use collide8::{
    Dim, Distance, Hit, Impact, ImpactStatus, Manifold, Penetration, Ray, ShapeHit, SignedDistance,
    Sweep,
};
use macroquad::color::Color;
use macroquad::math::Vec3;

use crate::palette::{BLUE, FAINT, GREEN, ORANGE, RED, TEXT, YELLOW, mix};
use crate::picture::{Mark, Picture, Solid, id_text};
use crate::space::{Placement, Space, lift};

/// Into how many steps faint copies of B cut a sweep.
const SWEEP_COPIES: u8 = 8;

pub fn overlap(picture: &mut Picture, is_overlap: bool) {
    picture.note("overlap", yes_or_no(is_overlap));
    if is_overlap {
        picture.solids.iter_mut().for_each(|solid| solid.color = mix(solid.color, RED, 0.85));
    }
}

pub fn distance<const D: usize>(picture: &mut Picture, gap: &Distance<D>) {
    picture.note_number("distance", gap.distance());
    two_points(picture, [gap.point_a(), gap.point_b()], gap.normal());
}

pub fn signed_distance<const D: usize>(picture: &mut Picture, gap: Option<SignedDistance<D>>) {
    if let Some(gap) = gap {
        picture.note_number("signed distance", gap.distance());
        two_points(picture, [gap.point_a(), gap.point_b()], Some(gap.normal()));
    }
}

pub fn penetration<const D: usize>(picture: &mut Picture, found: Option<Penetration<D>>) {
    picture.note("overlap", yes_or_no(found.is_some()));
    if let Some(found) = found {
        picture.note_number("depth", found.depth());
        two_points(picture, [found.point_a(), found.point_b()], Some(found.normal()));
        let pushed = picture.solids[1].placement.shifted(lift(found.normal()) * found.depth());
        copy_b(picture, pushed, GREEN, true);
    }
}

pub fn manifolds<const D: usize>(picture: &mut Picture, manifolds: &[Manifold<D>]) {
    picture.note("manifolds", manifolds.len());
    manifolds.iter().for_each(|manifold| picture.mark_manifold(manifold));
    if let Some(deepest) = manifolds.first() {
        picture.note_vector("normal", deepest.normal());
        for point in deepest.points() {
            picture.note_number(format!("separation {}", id_text(point.id())), point.separation());
        }
    }
}

pub fn cast<const D: usize>(
    picture: &mut Picture,
    from: Vec3,
    way: Vec3,
    hit: Option<ShapeHit<D>>,
) {
    picture.marks.push(Mark::Arrow([from, from + way], FAINT));
    picture.note("hit", yes_or_no(hit.is_some()));
    if let Some(hit) = hit {
        touch(picture, hit.fraction(), hit.point(), hit.normal());
        if hit.started_in_overlap() {
            picture.note_number("depth at the start", hit.depth());
        } else {
            copy_b(
                picture,
                picture.solids[1].placement.shifted(way * hit.fraction()),
                GREEN,
                false,
            );
        }
    }
}

pub fn impact<const D: usize>(picture: &mut Picture, sweep: &Sweep<D>, impact: &Impact<D>)
where
    Dim<D>: Space<D>,
{
    let at = |fraction: f32| Dim::<D>::placement(&sweep.pose_at(fraction));
    let way = [0.0, 1.0].map(|fraction| at(fraction).transform(lift(sweep.local_center())));
    picture.marks.push(Mark::Arrow(way, FAINT));
    for copy in 1..SWEEP_COPIES {
        copy_b(
            picture,
            at(f32::from(copy) / f32::from(SWEEP_COPIES)),
            FAINT.with_alpha(0.35),
            true,
        );
    }
    picture.note("status", format!("{:?}", impact.status()));
    if impact.status() != ImpactStatus::Separated {
        touch(picture, impact.fraction(), impact.point(), impact.normal());
    }
    if impact.status() == ImpactStatus::Hit {
        copy_b(picture, at(impact.fraction()), GREEN, false);
    }
    picture.note("iterations", impact.iterations());
}

/// The first ray is shown in full, and the others thinly.
pub fn rays<const D: usize>(picture: &mut Picture, rays: &[Ray<D>], hits: &[Option<Hit<D>>]) {
    let ends = |ray: &Ray<D>, hit: &Option<Hit<D>>| {
        [ray.origin(), hit.map_or(ray.point_at(1.0), |hit| hit.point())].map(lift)
    };
    for (ray, hit) in rays.iter().zip(hits).skip(1) {
        let alpha = if hit.is_some() { 0.2 } else { 0.06 };
        picture.marks.push(Mark::Line(ends(ray, hit), YELLOW.with_alpha(alpha)));
        picture.marks.extend(hit.map(|hit| Mark::Dot(lift(hit.point()), YELLOW)));
    }
    picture.marks.push(Mark::Line(ends(&rays[0], &None), FAINT));
    picture.marks.push(Mark::Arrow(ends(&rays[0], &hits[0]), TEXT));
    picture.note("hit", yes_or_no(hits[0].is_some()));
    if let Some(hit) = hits[0] {
        touch(picture, hit.fraction(), hit.point(), hit.normal());
    }
}

pub fn points<const D: usize>(picture: &mut Picture, points: &[[f32; D]], are_inside: &[bool]) {
    for (&point, &is_inside) in points.iter().zip(are_inside) {
        let outside = FAINT.with_alpha(if D == 2 { 0.35 } else { 0.14 });
        picture.marks.push(Mark::Dot(lift(point), if is_inside { GREEN } else { outside }));
    }
    picture.solids[0].is_faint = true;
    let inside = are_inside.iter().filter(|&&is_inside| is_inside).count();
    picture.note("points inside", format!("{inside} of {}", points.len()));
}

fn two_points<const D: usize>(
    picture: &mut Picture,
    [a, b]: [[f32; D]; 2],
    normal: Option<[f32; D]>,
) {
    picture.marks.push(Mark::Line([lift(a), lift(b)], TEXT));
    normal_at(picture, a, normal);
    picture.marks.extend([Mark::Point(lift(a), BLUE), Mark::Point(lift(b), ORANGE)]);
    picture.note_vector("on A", a);
    picture.note_vector("on B", b);
}

fn touch<const D: usize>(
    picture: &mut Picture,
    fraction: f32,
    point: [f32; D],
    normal: Option<[f32; D]>,
) {
    picture.note_number("fraction", fraction);
    normal_at(picture, point, normal);
    picture.marks.push(Mark::Point(lift(point), RED));
    picture.note_vector("point", point);
}

fn normal_at<const D: usize>(picture: &mut Picture, point: [f32; D], normal: Option<[f32; D]>) {
    if let Some(normal) = normal {
        picture.marks.push(Mark::Normal { at: lift(point), normal: lift(normal) });
        picture.note_vector("normal", normal);
    }
}

fn copy_b(picture: &mut Picture, placement: Placement, color: Color, is_faint: bool) {
    let model = picture.solids[1].model.clone();
    picture.solids.push(Solid { model, placement, color, is_faint });
}

fn yes_or_no(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}
