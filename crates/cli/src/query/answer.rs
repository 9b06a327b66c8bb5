//! Asking the library.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{CastOptions, Distance, Hit, Penetration, QueryError, ShapeHit};

use super::parse::Query;

/// The library's result for the [`Query`] of the same name.
pub enum Answer<const D: usize> {
    Overlap(bool),
    Distance(Distance<D>),
    Penetration(Option<Penetration<D>>),
    Ray(Option<Hit<D>>),
    Cast(Option<ShapeHit<D>>),
}

/// An answer for each query, in order, from the scalar reference.
pub fn by_scalar<const D: usize>(queries: &[Query<D>]) -> Vec<Result<Answer<D>, QueryError>>
where
    Dim<D>: Dimension<D>,
{
    let options = CastOptions::default();
    let answer = |query: &Query<D>| match query {
        Query::Overlap(a, b) => {
            scalar::overlap(a.shape(), &a.pose, b.shape(), &b.pose).map(Answer::Overlap)
        }
        Query::Distance(a, b) => {
            scalar::distance(a.shape(), &a.pose, b.shape(), &b.pose).map(Answer::Distance)
        }
        Query::Penetration(a, b) => {
            scalar::penetration(a.shape(), &a.pose, b.shape(), &b.pose).map(Answer::Penetration)
        }
        Query::Ray(a, ray) => scalar::cast_ray(a.shape(), &a.pose, ray).map(Answer::Ray),
        Query::Cast(a, b, translation) => {
            scalar::cast_shape(a.shape(), &a.pose, b.shape(), &b.pose, *translation, &options)
                .map(Answer::Cast)
        }
    };
    queries.iter().map(answer).collect()
}
