//! The scalar crate's answers to the pair queries.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{CastOptions, ImpactOptions, ImpactStatus, QueryError, ShapeRef, Sweep};
use collide8_benches::pairs::{Shape, Workload};

use crate::sides::{MARGIN, Query, Tester, one_at_a_time};

const NAME: &str = "scalar";

pub fn reference_tester<const D: usize>(work: &Workload<D>, query: Query) -> Tester<'_>
where
    Dim<D>: Dimension<D>,
{
    let pool: Vec<ShapeRef<D>> = work.pool.iter().map(Shape::shape_ref).collect();
    let colliders =
        move |pair: usize| [2 * pair, 2 * pair + 1].map(|i| (pool[work.shapes[i] as usize], i));
    let Workload { poses, starts, ends, translations, .. } = work;
    match query {
        Query::Overlap => {
            let answer = move |pair| {
                let [(a, i), (b, j)] = colliders(pair);
                scalar::overlap(a, &poses[i], b, &poses[j])
            };
            one_at_a_time(NAME, answer, |found| valid(found).then_some(0.0))
        }
        Query::Distance => {
            let answer = move |pair| {
                let [(a, i), (b, j)] = colliders(pair);
                scalar::distance(a, &poses[i], b, &poses[j])
            };
            one_at_a_time(NAME, answer, |found| Some(valid(found).distance()))
        }
        Query::Penetration => {
            let answer = move |pair| {
                let [(a, i), (b, j)] = colliders(pair);
                scalar::penetration(a, &poses[i], b, &poses[j])
            };
            one_at_a_time(NAME, answer, |found| Some(-valid(found)?.depth()))
        }
        Query::Manifold => {
            let answer = move |pair| {
                let [(a, i), (b, j)] = colliders(pair);
                scalar::manifold(a, &poses[i], b, &poses[j], MARGIN)
            };
            one_at_a_time(NAME, answer, |found| Some(valid(found)?.separation()))
        }
        Query::Cast => {
            let answer = move |pair| {
                let ([(a, i), (b, j)], options) = (colliders(pair), CastOptions::default());
                scalar::cast_shape(a, &starts[i], b, &starts[j], translations[pair], &options)
            };
            one_at_a_time(NAME, answer, |found| Some(valid(found)?.fraction()))
        }
        Query::Impact => {
            let answer = move |pair| {
                let [(a, i), (b, j)] = colliders(pair);
                let [sweep_a, sweep_b] = [i, j].map(|k| Sweep::new(starts[k], ends[k]));
                scalar::time_of_impact(a, &sweep_a, b, &sweep_b, &ImpactOptions::default())
            };
            one_at_a_time(NAME, answer, |found| {
                let impact = valid(found);
                (impact.status() != ImpactStatus::Separated).then_some(impact.fraction())
            })
        }
    }
}

fn valid<T: Copy>(answer: &Result<T, QueryError>) -> T {
    answer.expect("the workloads are valid")
}
