//! A world by brute force: every pair of colliders goes to the scalar crate at each update.

use std::collections::{BTreeMap, BTreeSet};

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Aabb, Ball, BodyHandle, ContactPair, EventKind, Filter, Handle, ImpactOptions, ImpactStatus,
    Pose, QueryError, Shape, Sweep, World, prepared,
};

/// Far more than the rounding of shapes this small, and far less than any mistake.
pub const TOLERANCE: f32 = 2e-3;

#[derive(Clone, Debug)]
pub struct Item<const D: usize> {
    pub shape: Shape<D>,
    pub pose: Pose<D>,
    /// Where it is swept from.
    pub start: Option<Pose<D>>,
    pub filter: Filter,
    pub user_data: u64,
    pub is_fixed: bool,
    pub is_sensor: bool,
    pub is_swept: bool,
    pub is_enabled: bool,
    /// With its pose there.
    pub body: Option<(BodyHandle, Pose<D>)>,
}

/// B and then A, which is how a world orders its pairs.
type Key = (Handle, Handle);

#[derive(Default)]
pub struct Model<const D: usize> {
    pub items: BTreeMap<Handle, Item<D>>,
    pub margin: f32,
    /// The user data of each collider that has been removed.
    pub removed: BTreeMap<Handle, u64>,
    pub bodies: BTreeMap<BodyHandle, Pose<D>>,
    /// Each pair in both orders.
    pub ignored: BTreeSet<[Handle; 2]>,
    pub ignored_bodies: BTreeSet<[BodyHandle; 2]>,
    removed_fixed: BTreeSet<Handle>,
    touching: BTreeSet<Key>,
    passed: BTreeSet<Key>,
    /// How many begins and passes there have been.
    pub counts: [usize; 2],
}

/// The pair filter of every update.
pub fn are_strangers(a: u64, b: u64) -> bool {
    !(a + b).is_multiple_of(11)
}

impl<const D: usize> Model<D>
where
    Dim<D>: Dimension<D>,
{
    pub fn remove(&mut self, handle: Handle) {
        let item = self.items.remove(&handle).unwrap();
        self.removed.insert(handle, item.user_data);
        self.removed_fixed.extend(item.is_fixed.then_some(handle));
    }

    /// Its pairs that have begun take their new order, unless both are fixed.
    pub fn set_fixed(&mut self, handle: Handle, is_fixed: bool) {
        self.items.get_mut(&handle).unwrap().is_fixed = is_fixed;
        let rank = |it| {
            let is_fixed = self.items.get(&it).map(|item| item.is_fixed);
            (!is_fixed.unwrap_or(self.removed_fixed.contains(&it)), it)
        };
        let ordered = |&(b, a): &Key| if rank(a).0 && rank(a) > rank(b) { (a, b) } else { (b, a) };
        self.touching = self.touching.iter().map(ordered).collect();
        self.passed = self.passed.iter().map(ordered).collect();
    }

    /// Updates the model, and holds the world, which has just been updated, to it.
    pub fn check_update(&mut self, world: &World<D>) {
        let key_of = |contact: &ContactPair<D>| (contact.b().handle(), contact.a().handle());
        assert!(world.contacts().is_sorted_by(|a, b| key_of(a) < key_of(b)));
        let mut contacts: BTreeMap<_, _> = world.contacts().map(|it| (key_of(&it), it)).collect();
        let (mut touching, mut passed, mut begun) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for (key, a, b) in self.near_pairs() {
            let contact = contacts.remove(&key);
            let touches = self.check_contact(a, b, contact);
            let hit = first_touch(a, b).filter(|_| !self.touching.contains(&key));
            if touches {
                touching.insert(key);
            } else if hit.is_some() {
                passed.insert(key);
            }
            assert_eq!(
                contact.is_some_and(|it| it.is_touching()),
                touches || hit.is_some(),
                "{key:?}"
            );
            if hit.is_some() || touches && !self.touching.contains(&key) {
                begun.push((key, EventKind::Begin, hit));
            }
        }
        assert!(contacts.is_empty(), "contacts of pairs that cannot have any: {contacts:?}");

        self.counts = [self.counts[0] + begun.len(), self.counts[1] + passed.len()];
        let ended = self.touching.difference(&touching).chain(&self.passed);
        let mut expected: Vec<_> =
            ended.map(|&key| (key, EventKind::End, None)).chain(begun).collect();
        expected.sort_by_key(|&(key, ..)| key);
        self.check_events(world, &expected);
        (self.touching, self.passed) = (touching, passed);
    }

    fn check_events(&self, world: &World<D>, expected: &[(Key, EventKind, Option<f32>)]) {
        let found = world.events().iter().map(|it| ((it.b().handle(), it.a().handle()), it.kind()));
        let wanted = expected.iter().map(|&(key, kind, _)| (key, kind));
        assert_eq!(found.collect::<Vec<_>>(), wanted.collect::<Vec<_>>());
        for (event, (_, _, fraction)) in world.events().iter().zip(expected) {
            assert_near(event.swept_hit().map(|hit| hit.fraction()), *fraction);
            for side in [event.a(), event.b()] {
                let live = self.items.get(&side.handle()).map(|item| item.user_data);
                assert_eq!(side.user_data(), live.unwrap_or_else(|| self.removed[&side.handle()]));
            }
        }
    }

    /// The pairs that may meet, and whose ways come anywhere near each other.
    fn near_pairs(&self) -> Vec<(Key, &Item<D>, &Item<D>)> {
        let reach = |item: &Item<D>| {
            let local = item.shape.bounds(&Pose::IDENTITY);
            let reach = [local.min(), local.max()]
                .as_flattened()
                .iter()
                .fold(0.0, |most, x| x.abs().max(most));
            let around =
                |pose: Pose<D>| Aabb::from_center(pose.position(), [1.75 * reach + self.margin; D]);
            around(item.pose).union(&around(item.start.unwrap_or(item.pose)))
        };
        let mut items: Vec<_> = self.items.iter().filter(|(_, item)| item.is_enabled).collect();
        items.sort_by_key(|(_, item)| !item.is_fixed);
        let bounds: Vec<_> = items.iter().map(|(_, item)| reach(item)).collect();
        let mut pairs = Vec::new();
        for (j, &(&handle_b, b)) in items.iter().enumerate().filter(|(_, (_, b))| !b.is_fixed) {
            for (i, &(&handle_a, a)) in items[..j].iter().enumerate() {
                if scalar::aabb::overlap(&bounds[i], &bounds[j])
                    && a.filter.matches(&b.filter)
                    && are_strangers(a.user_data, b.user_data)
                    && !self.ignored.contains(&[handle_a, handle_b])
                    && a.body.zip(b.body).is_none_or(|((a, _), (b, _))| {
                        a != b && !self.ignored_bodies.contains(&[a, b])
                    })
                {
                    pairs.push(((handle_b, handle_a), a, b));
                }
            }
        }
        pairs
    }

    /// Checks a pair's manifolds, and says whether it touches where it is.
    fn check_contact(&self, a: &Item<D>, b: &Item<D>, contact: Option<ContactPair<D>>) -> bool {
        let is_sensor = a.is_sensor || b.is_sensor;
        assert!(contact.is_none_or(|it| it.is_sensor() == is_sensor && !it.has_failed()));
        let found = contact.and_then(|contact| contact.separation());
        let manifolds = match is_sensor {
            true => Err(QueryError::TwoSurfaces),
            false => scalar::manifolds(&a.shape, &a.pose, &b.shape, &b.pose, self.margin),
        };
        if manifolds.as_ref().err() == Some(&QueryError::TwoSurfaces) {
            assert_eq!(found, None);
            return scalar::overlap(&a.shape, &a.pose, &b.shape, &b.pose).unwrap();
        }
        let deepest = manifolds.unwrap().first().copied();
        let expected = deepest.map(|deepest| deepest.separation());
        let is_at_margin = |separation: f32| separation > self.margin - TOLERANCE;
        // A buried body has several ways out. The world must then take the batch crate's.
        let is_other_way_out = || {
            let batch = prepared::manifolds(&a.shape, &a.pose, &b.shape, &b.pose, self.margin);
            (is_buried(a, b) || is_buried(b, a))
                && are_near(found, batch.unwrap().first().map(|it| it.separation()))
        };
        if !found.xor(expected).is_some_and(is_at_margin) {
            assert!(
                are_near(found, expected) || is_other_way_out(),
                "{found:?}, not {expected:?}, for {a:?} and {b:?}"
            );
        }
        if let Some(contact) = contact {
            assert_eq!(
                contact.impulses().len(),
                contact.manifolds().map(|it| it.len()).sum::<usize>()
            );
            // Each point lies midway between the two surfaces.
            for point in contact.manifolds().take(1).flat_map(|manifold| manifold.points()) {
                let (dot, at) = (Ball::from_radius(0.0), Pose::at(point.point()));
                for Item { shape, pose, .. } in [a, b] {
                    let gap = scalar::distance(shape, pose, &dot, &at).unwrap().distance();
                    assert!(gap <= point.separation().abs() + 0.1, "{point:?} of {a:?} and {b:?}");
                }
            }
        }
        found.is_some_and(|separation| separation <= 0.0)
    }
}

/// Whether a body's position is in a cell of a grid, which is far deeper than the laws of contact reach.
fn is_buried<const D: usize>(body: &Item<D>, level: &Item<D>) -> bool
where
    Dim<D>: Dimension<D>,
{
    level.shape.as_voxel_grid().is_some()
        && scalar::overlap(&level.shape, &level.pose, &Ball::from_radius(0.0), &body.pose).unwrap()
}

fn first_touch<const D: usize>(a: &Item<D>, b: &Item<D>) -> Option<f32>
where
    Dim<D>: Dimension<D>,
{
    a.start.or(b.start)?;
    let [way_a, way_b] = [a, b].map(|item| Sweep::new(item.start.unwrap_or(item.pose), item.pose));
    let impact =
        scalar::time_of_impact(&a.shape, &way_a, &b.shape, &way_b, &ImpactOptions::default());
    impact.ok().filter(|it| it.status() != ImpactStatus::Separated).map(|it| it.fraction())
}

fn are_near(found: Option<f32>, expected: Option<f32>) -> bool {
    found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() <= TOLERANCE)
}

#[track_caller]
pub fn assert_near(found: Option<f32>, expected: Option<f32>) {
    assert!(are_near(found, expected), "{found:?} should be {expected:?}");
}
