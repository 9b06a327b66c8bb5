//! Chooses between the closed forms and the searches.

use collide8_geometry::QueryError;
use collide8_geometry::internal::Vector;

use super::boxes::Boxes;
use super::dimension::{Dim, Dimension, Steps};
use super::gjk::{Gjk, Proximity};
use super::pair::{Gap, ShapePair};
use super::segments;

/// How near the cores are, for the pairs and poses that have a closed form.
#[inline(always)]
pub fn closed_form<const D: usize>(
    pair: &ShapePair<D>,
    enough: f64,
    cutoff: f64,
) -> Option<Proximity<D>> {
    let Some(boxes) = Boxes::new(pair).filter(|_| D == 2) else {
        return segments::proximity(pair, enough, cutoff);
    };
    Some(match boxes.best_axis(cutoff) {
        None => Proximity::Beyond,
        Some(axis) if axis.separation > 0.0 => Proximity::Apart(boxes.gap_of_rectangles()),
        Some(axis) => Proximity::Touching(boxes.overlap_of_rectangles(axis).1?, Vector::ZERO),
    })
}

/// Whether the shapes touch.
#[inline(always)]
pub fn touch<const D: usize>(pair: &ShapePair<D>) -> Result<bool, QueryError> {
    let reach = pair.core_cutoff(0.0);
    if let Some(boxes) = Boxes::new(pair).filter(|_| reach == 0.0) {
        return Ok(boxes.best_axis(0.0).is_some());
    }
    let proximity = match closed_form(pair, reach, reach) {
        Some(proximity) => proximity,
        None => Gjk::new(pair).run(pair, reach, reach)?,
    };
    Ok(match proximity {
        Proximity::Beyond => false,
        Proximity::Apart(gap) => gap.separation <= reach,
        Proximity::Touching(..) => true,
    })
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
    let gap = if let Some(boxes) = Boxes::new(pair).filter(|_| D == 2) {
        boxes.best_axis(cutoff).map(|axis| {
            if axis.separation > 0.0 {
                return boxes.gap_of_rectangles();
            }
            boxes.overlap_of_rectangles(axis).0
        })
    } else {
        match segments::proximity(pair, 0.0, cutoff) {
            Some(Proximity::Beyond) => None,
            Some(Proximity::Apart(gap)) => Some(gap),
            _ => search(pair, &mut Gjk::new(pair), cutoff)?,
        }
    };
    Ok(gap.filter(|gap| gap.separation <= cutoff))
}

/// As [`signed_gap`], by `gjk` and then EPA. The gap may be a little past the cutoff.
pub fn search<const D: usize>(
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
