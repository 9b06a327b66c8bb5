//! Chooses between the closed forms and the searches.

use collide8_geometry::QueryError;
use collide8_geometry::internal::math::Vector;

use super::boxes::Boxes;
use super::dimension::{Dim, Dimension, Steps};
use super::gjk::{Gjk, Proximity};
use super::pair::{Gap, ShapePair};
use super::segments::Segments;

/// How near the cores are, for the pairs and poses that have a closed form.
#[inline(always)]
pub fn closed_form<const D: usize>(pair: &ShapePair<D>, cutoff: f64) -> Option<Proximity<D>> {
    let Some(boxes) = Boxes::new(pair).filter(|_| D == 2) else {
        return Some(Segments::new(pair)?.proximity(pair.core_cutoff(0.0), cutoff));
    };
    let Some(axis) = boxes.best_axis(cutoff) else { return Some(Proximity::Beyond) };
    let gap = boxes.gap_of_rectangles();
    if axis.separation > 0.0 {
        return Some(Proximity::Apart(gap));
    }
    // Rectangles may also cross with no corner inside.
    (gap.separation == 0.0).then_some(Proximity::Touching(gap.witness, Vector::ZERO))
}

/// Whether the shapes touch.
#[inline(always)]
pub fn overlap<const D: usize>(pair: &ShapePair<D>) -> Result<bool, QueryError> {
    let reach = pair.core_cutoff(0.0);
    if let Some(segments) = Segments::new(pair) {
        return Ok(segments.is_within(reach));
    }
    if let Some(boxes) = Boxes::new(pair).filter(|_| reach == 0.0) {
        return Ok(boxes.best_axis(0.0).is_some());
    }
    Ok(matches!(Gjk::new(pair).run(pair, reach, reach)?, Proximity::Touching(..)))
}

/// The gap or the overlap of the cores, unless they are more than `cutoff` apart.
#[inline(always)]
pub fn signed_gap<const D: usize>(
    pair: &ShapePair<D>,
    cutoff: f64,
) -> Result<Option<Gap<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let known = match Segments::new(pair).map(|segments| segments.proximity(0.0, cutoff)) {
        Some(Proximity::Beyond) => return Ok(None),
        Some(Proximity::Apart(gap)) => Some(Some(gap)),
        touching => Dim::<D>::gap_by_axes(pair, cutoff, touching.is_some()),
    };
    let gap = match known {
        Some(gap) => gap,
        None => gjk_then_epa(pair, &mut Gjk::new(pair), cutoff)?,
    };
    Ok(gap.filter(|gap| gap.separation <= cutoff))
}

/// As [`signed_gap`], by `gjk` and then EPA. The gap may be a little past the cutoff.
pub fn gjk_then_epa<const D: usize>(
    pair: &ShapePair<D>,
    gjk: &mut Gjk<D>,
    cutoff: f64,
) -> Result<Option<Gap<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    match gjk.run(pair, 0.0, cutoff)? {
        Proximity::Beyond => Ok(None),
        Proximity::Apart(gap) => Ok(Some(gap)),
        Proximity::Touching(..) => Dim::<D>::depth(pair, gjk).map(Some),
    }
}
