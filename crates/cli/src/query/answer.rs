//! Asking the library.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{Answers, BatchError, CastOptions, Colliders, Pair, QueryError};
use collide8_files::query::{Answer, Posed, Query};

/// An answer for each query, in order.
pub fn all<const D: usize>(queries: &[Query<D>], is_scalar: bool) -> Vec<Result<Answer, QueryError>>
where
    Dim<D>: Dimension<D>,
{
    if is_scalar {
        by_scalar(queries)
    } else {
        by_batch(queries).expect("the lists are consistent")
    }
}

/// The pairs that ask one question, and which query each is.
#[derive(Default)]
struct List {
    pairs: Vec<Pair>,
    queries: Vec<usize>,
}

impl List {
    fn answer<T>(
        &self,
        ask: impl FnOnce(&[Pair], &mut Answers<T>) -> Result<(), BatchError>,
        wrap: fn(T) -> Answer,
        answers: &mut [Result<Answer, QueryError>],
    ) -> Result<(), BatchError> {
        let mut found = Vec::new();
        ask(&self.pairs, &mut found)?;
        self.queries.iter().zip(found).for_each(|(&query, found)| answers[query] = found.map(wrap));
        Ok(())
    }
}

fn by_batch<const D: usize>(
    queries: &[Query<D>],
) -> Result<Vec<Result<Answer, QueryError>>, BatchError>
where
    Dim<D>: Dimension<D>,
{
    let (mut shapes, mut poses, mut rays, mut translations) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut add = |posed: &Posed<D>| {
        shapes.push(posed.shape.clone());
        poses.push(posed.pose);
        poses.len() as u32 - 1
    };
    let [mut overlaps, mut distances, mut depths, mut ray_casts, mut casts]: [List; 5] =
        Default::default();
    for (index, query) in queries.iter().enumerate() {
        let (list, a, b) = match query {
            Query::Overlap(a, b) => (&mut overlaps, add(a), add(b)),
            Query::Distance(a, b) => (&mut distances, add(a), add(b)),
            Query::Penetration(a, b) => (&mut depths, add(a), add(b)),
            Query::Ray(a, ray) => {
                rays.push(*ray);
                (&mut ray_casts, add(a), rays.len() as u32 - 1)
            }
            Query::Cast(a, b, translation) => {
                translations.push(*translation);
                (&mut casts, add(a), add(b))
            }
        };
        list.pairs.push(Pair { a, b });
        list.queries.push(index);
    }

    let (all, options) = (Colliders::new(&shapes, &poses)?, CastOptions::default());
    // Each query is in one list, whose answer replaces this placeholder.
    let mut answers: Vec<_> = queries.iter().map(|_| Err(QueryError::NotConverged)).collect();
    overlaps.answer(|pairs, out| all.overlap(pairs, out), Answer::overlap, &mut answers)?;
    distances.answer(|pairs, out| all.distance(pairs, out), Answer::distance, &mut answers)?;
    depths.answer(|pairs, out| all.penetration(pairs, out), Answer::penetration, &mut answers)?;
    ray_casts.answer(|pairs, out| all.cast_ray(pairs, &rays, out), Answer::ray, &mut answers)?;
    casts.answer(
        |pairs, out| all.cast_shape(pairs, &translations, &options, out),
        Answer::cast,
        &mut answers,
    )?;
    Ok(answers)
}

fn by_scalar<const D: usize>(queries: &[Query<D>]) -> Vec<Result<Answer, QueryError>>
where
    Dim<D>: Dimension<D>,
{
    let options = CastOptions::default();
    let answer = |query: &Query<D>| match query {
        Query::Overlap(a, b) => {
            scalar::overlap(&a.shape, &a.pose, &b.shape, &b.pose).map(Answer::overlap)
        }
        Query::Distance(a, b) => {
            scalar::distance(&a.shape, &a.pose, &b.shape, &b.pose).map(Answer::distance)
        }
        Query::Penetration(a, b) => {
            scalar::penetration(&a.shape, &a.pose, &b.shape, &b.pose).map(Answer::penetration)
        }
        Query::Ray(a, ray) => scalar::cast_ray(&a.shape, &a.pose, ray).map(Answer::ray),
        Query::Cast(a, b, translation) => {
            scalar::cast_shape(&a.shape, &a.pose, &b.shape, &b.pose, *translation, &options)
                .map(Answer::cast)
        }
    };
    queries.iter().map(answer).collect()
}
