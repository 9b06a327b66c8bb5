//! Any query of a world.

use collide8::scalar::Dim;
use collide8::{
    Aabb, CastOptions, Character, CharacterOptions, Query, Ray, ShapeCast, StartPolicy, World,
    WorldDistance, WorldError, WorldHit,
};

use crate::draw::{Draw, Space};

/// Asks one query, and checks that its answer is in range. There is none if its shape cannot be made.
pub fn ask<const D: usize>(
    world: &World<D>,
    choice: u8,
    draw: &mut Draw<'_>,
) -> Option<Result<(), WorldError>>
where
    Dim<D>: Space<D>,
{
    let query =
        if choice < 224 { world.query() } else { world.query().relative_to(draw.far_position()) };
    let check_hit = |hit: Option<WorldHit<D>>| {
        assert!(hit.is_none_or(|hit| (0.0..=1.0).contains(&hit.fraction())), "{hit:?}");
    };
    let check_gap = |gap: Option<WorldDistance<D>>| {
        assert!(gap.is_none_or(|gap| gap.distance().is_finite()), "{gap:?}");
    };
    let (mut found, pose) = (Vec::new(), Dim::pose(draw));
    let outcome = match choice % 10 {
        0 => query.cast_ray(&Ray::new(draw.vector(), draw.vector())).map(check_hit),
        1 | 2 => {
            use StartPolicy::{Deepest, IgnoreUnlessApproaching, Miss, Report};
            let policy = draw.one_of(&[Report, Miss, IgnoreUnlessApproaching, Deepest])?;
            let cast = ShapeCast::new(draw.shape::<D>()?, pose, draw.vector())
                .with_options(CastOptions::default().with_start_policy(policy));
            let skin = if draw.flag() { draw.number() } else { 0.0 };
            query.cast_shape(&cast.with_skin(skin)).map(check_hit)
        }
        3 => query.overlap_box(&Aabb::new(draw.vector(), draw.vector()), &mut found).map(drop),
        4 => query.overlap_shape(draw.shape::<D>()?, &pose, &mut found).map(drop),
        5 => query.overlap_parts(draw.shape::<D>()?, &pose, &mut Vec::new()).map(drop),
        6 => query.closest_point(draw.vector(), draw.number()).map(check_gap),
        7 => query.signed_distance(draw.shape::<D>()?, &pose, draw.number()).map(check_gap),
        8 => query.manifolds(draw.shape::<D>()?, &pose, draw.number(), &mut Vec::new()).map(drop),
        _ => walk(&query, draw)?,
    };
    assert!(found.iter().all(|collider| world.contains(collider.handle())));
    Some(outcome)
}

fn walk<const D: usize>(query: &Query<'_, D>, draw: &mut Draw<'_>) -> Option<Result<(), WorldError>>
where
    Dim<D>: Space<D>,
{
    let mut options = CharacterOptions::default();
    if draw.flag() {
        options = options.with_up(draw.vector()).with_max_slope(draw.number());
        options = options.with_step_height(draw.number()).with_skin(draw.number());
    }
    let mut character = Character::new(draw.shape::<D>()?, Dim::pose(draw), options).ok()?;
    Some((0..3).try_for_each(|_| {
        let movement = query.move_character(&character, draw.vector())?;
        assert!(movement.translation().iter().all(|x| x.is_finite()), "{movement:?}");
        character.apply(&movement);
        Ok(())
    }))
}
