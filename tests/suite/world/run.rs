//! Random operations on a world and on its model, which are compared after each.

use std::array::from_fn;
use std::collections::BTreeSet;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    BodyHandle, Collider, ContactPair, EventKind, Filter, Handle, Identity, Pose, Shape,
    UpdateOptions, World, WorldError,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::{Assortment, Egg};

use super::model::{Item, Model, are_strangers};
use super::model_queries::check_queries;
use super::setup::{crept, panic_in_filter};

/// How a run draws its filters.
#[derive(Clone, Copy)]
pub enum Layers {
    One,
    Few,
    /// More than a world keeps apart.
    Many,
}

/// How a run moves its colliders.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Too fast for a world to keep pairs.
    Jumping,
    /// Slowly, so that it keeps pairs, clearances and simplexes.
    Creeping,
    /// The same with a reuse distance, whose contacts are not those of the model.
    Reusing,
}

pub struct Run<const D: usize> {
    pub world: World<D>,
    /// Worlds that were once equal to it, and have gone their own ways.
    strays: [World<D>; 3],
    /// The pairs that have begun and not ended, by the events.
    begun: BTreeSet<[Handle; 2]>,
    pace: Pace,
    pub model: Model<D>,
    random: Random,
    shapes: [Vec<Shape<D>>; 2],
    layers: Layers,
    side: f32,
    /// Whether it also uses bodies and rules.
    pub has_rules: bool,
}

impl<const D: usize> Run<D>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    pub fn new(seed: u64, count: usize, layers: Layers, pace: Pace) -> Self {
        let mut random = Random::new(seed);
        let (shapes, side) = (Pose::shapes(&mut random), (3.0 * count as f32).powf(1.0 / D as f32));
        let (mut world, strays, begun, model): (World<D>, _, _, _) = Default::default();
        world.set_reuse_distance(if pace == Pace::Reusing { 0.05 } else { 0.0 }).unwrap();
        let mut run = Self {
            world,
            strays,
            begun,
            pace,
            model,
            random,
            shapes,
            layers,
            side,
            has_rules: false,
        };
        (0..count).for_each(|_| run.insert());
        run
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.below(count) == 0
    }

    fn any_pose(&mut self) -> Pose<D> {
        let position = self.random.vector(0.0, self.side);
        Pose::random(&mut self.random, position)
    }

    fn any_shape(&mut self, may_be_large: bool) -> Shape<D> {
        let kind = usize::from(may_be_large && self.one_in(40));
        self.shapes[kind][self.random.below(self.shapes[kind].len())].clone()
    }

    fn any_filter(&mut self) -> Filter {
        match self.layers {
            Layers::One => Filter::ALL,
            Layers::Few => {
                [Filter::new(1, 7), Filter::new(2, 1), Filter::new(4, 5), Filter::new(8, 0)]
                    [self.random.below(4)]
            }
            Layers::Many => Filter::new(1 << self.random.below(5), self.random.below(32) as u64),
        }
    }

    pub fn insert(&mut self) {
        let item = Item {
            shape: self.any_shape(true),
            pose: self.any_pose(),
            start: None,
            filter: self.any_filter(),
            user_data: self.random.below(1000) as u64,
            is_fixed: self.one_in(4),
            is_sensor: self.one_in(8),
            is_swept: self.one_in(8),
            is_enabled: !self.one_in(20),
            body: None,
        };
        let mut collider = Collider::new(item.shape.clone()).at(item.pose).with_filter(item.filter);
        let options: [(bool, fn(_) -> _); 4] = [
            (item.is_fixed, Collider::fixed),
            (item.is_sensor, Collider::sensor),
            (item.is_swept, Collider::swept),
            (!item.is_enabled, Collider::disabled),
        ];
        for (_, option) in options.into_iter().filter(|(is_chosen, _)| *is_chosen) {
            collider = option(collider);
        }
        // The model knows no landings.
        if self.has_rules && self.pace == Pace::Reusing && self.one_in(2) {
            collider = collider.one_way(self.random.offset::<D>(1.0, 2.0));
        }
        let handle = self.world.insert(collider.with_user_data(item.user_data)).unwrap();
        assert!(!self.model.removed.contains_key(&handle));
        assert!(self.model.items.insert(handle, item).is_none());
    }

    /// Moves one in `rarity` of the colliders, from a slice.
    fn move_some(&mut self, rarity: usize) {
        let (mut handles, mut poses) = (Vec::new(), Vec::new());
        for (&handle, item) in &mut self.model.items {
            if self.random.below(if item.is_fixed { 8 * rarity } else { rarity }) == 0 {
                item.start = item.start.or((item.is_swept && item.is_enabled).then_some(item.pose));
                item.pose = if self.pace == Pace::Jumping || item.is_swept {
                    jumped(item, &mut self.random)
                } else {
                    crept(&item.pose, handle)
                };
                handles.push(handle);
                poses.push(item.pose);
            }
        }
        self.world.set_poses(&handles, &poses).unwrap();
    }

    fn any_handle(&mut self) -> Option<Handle> {
        self.model.items.keys().nth(self.random.below(self.model.items.len() + 1)).copied()
    }

    fn change_one(&mut self) -> Result<(), WorldError> {
        let Some(handle) = self.any_handle().filter(|_| !self.one_in(8)) else {
            self.insert();
            return Ok(());
        };
        let (pose, shape, filter, flag) =
            (self.any_pose(), self.any_shape(true), self.any_filter(), !self.one_in(3));
        let (world, item) = (&mut self.world, self.model.items.get_mut(&handle).unwrap());
        match self.random.below(7) {
            0 => (item.pose, item.start, ()) = (pose, None, world.teleport(handle, pose)?),
            1 => (item.shape, ()) = (shape.clone(), world.set_shape(handle, shape)?),
            2 => (item.filter, ()) = (filter, world.set_filter(handle, filter)?),
            3 => (item.is_enabled, ()) = (flag, world.set_enabled(handle, flag)?),
            4 => (item.is_swept, ()) = (!flag, world.set_swept(handle, !flag)?),
            5 => {
                (item.user_data, ()) =
                    (item.user_data + 1, world.set_user_data(handle, item.user_data + 1)?)
            }
            _ => {
                assert_eq!(world.remove(handle)?.pose(), item.pose);
                self.model.remove(handle);
                return Ok(());
            }
        }
        item.start = item.start.filter(|_| item.is_swept && item.is_enabled);
        Ok(())
    }

    fn any_body(&mut self) -> BodyHandle {
        let known = self.model.bodies.keys().nth(self.random.below(6)).copied();
        known.unwrap_or_else(|| {
            let pose = self.any_pose();
            let body = self.world.insert_body(pose).unwrap();
            assert!(self.model.bodies.insert(body, pose).is_none());
            body
        })
    }

    /// The rules are mostly changed for colliders that touch.
    fn change_rule(&mut self) -> Result<(), WorldError> {
        let count = self.world.contacts().count();
        let contact = self.world.contacts().nth(self.random.below(count + count / 2 + 1));
        let touching = contact.map(|it| [it.a().handle(), it.b().handle()]);
        let Some(mut pair) = touching.or_else(|| Some([self.any_handle()?, self.any_handle()?]))
        else {
            return Ok(());
        };
        pair.rotate_left(self.random.below(2));
        let ([handle, other], bodies) = (pair, [self.any_body(), self.any_body()]);
        let (flag, offset) = (self.one_in(3), self.random.offset(0.0, 2.0));
        let (world, model) = (&mut self.world, &mut self.model);
        let item = model.items.get_mut(&handle).unwrap();
        match self.random.below(12) {
            0..3 => ((), ()) = (model.set_fixed(handle, flag), world.set_fixed(handle, flag)?),
            3 | 4 => (item.is_sensor, ()) = (flag, world.set_sensor(handle, flag)?),
            5..8 => {
                let local = Pose::random(&mut self.random, offset);
                world.attach(handle, bodies[0], local)?;
                (item.body, item.start) = (Some((bodies[0], local)), None);
                item.pose = model.bodies[&bodies[0]].compose(&local);
            }
            8 => (item.body, ()) = (None, world.detach(handle)?),
            9 if handle != other => {
                let mut known = model.ignored.iter().copied();
                let old = known.find(|pair| flag && pair.iter().all(|&it| world.contains(it)));
                let [one, other] = old.unwrap_or(pair);
                world.set_ignored(one, other, toggle(&mut model.ignored, [one, other]))?;
            }
            10 if bodies[0] != bodies[1] => {
                world.set_bodies_ignored(
                    bodies[0],
                    bodies[1],
                    toggle(&mut model.ignored_bodies, bodies),
                )?;
            }
            11 if flag => {
                world.remove_body(bodies[0])?;
                model.bodies.remove(&bodies[0]);
                let own = model
                    .items
                    .iter()
                    .filter(|(_, it)| it.body.is_some_and(|it| it.0 == bodies[0]));
                own.map(|(&handle, _)| handle)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|it| model.remove(it));
            }
            _ if world.one_way_direction(other)?.is_some() && handle != other => {
                world.drop_through(handle, other)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn move_bodies(&mut self) {
        let (bodies, mut poses): (Vec<_>, Vec<_>) =
            self.model.bodies.iter().map(|(&body, &pose)| (body, pose)).unzip();
        for (body, pose) in bodies.iter().zip(&mut poses).filter(|_| self.random.below(2) == 0) {
            *pose = crept(pose, Handle::from_bits(body.to_bits()).unwrap());
            self.model.bodies.insert(*body, *pose);
        }
        self.world.set_body_poses(&bodies, &poses).unwrap();
        for (&handle, item) in &mut self.model.items {
            assert_eq!(self.world.body_of(handle), Ok(item.body.map(|it| it.0)));
            let Some((body, local)) = item.body else { continue };
            let old = std::mem::replace(&mut item.pose, self.model.bodies[&body].compose(&local));
            let sweeps = item.is_swept && item.is_enabled && old != item.pose;
            item.start = item.start.or(sweeps.then_some(old));
        }
        assert!(self.world.bodies().eq(bodies));
    }

    fn check_reads(&mut self) {
        let (shape, pose) = (self.any_shape(false), self.any_pose());
        check_queries((&self.model, &self.world), &mut self.random, &shape, pose);
        assert!(self.world.handles().eq(self.model.items.keys().copied()));
        assert!(!self.model.removed.keys().any(|&handle| self.world.contains(handle)));
        let sides = |contact: ContactPair<D>| [contact.a().handle(), contact.b().handle()];
        let all: Vec<_> = self.world.contacts().map(sides).collect();
        for &[a, b] in all.iter().step_by(all.len() / 8 + 1) {
            assert_eq!(self.world.contact(b, a).unwrap().map(sides), Some([a, b]));
            let own: Vec<_> = self.world.contacts_of(a).unwrap().map(sides).collect();
            assert!(own.iter().eq(all.iter().filter(|pair| pair.contains(&a))));
        }
    }

    pub fn frame(&mut self) {
        // Much of what follows makes a world forget its pairs, so a slow run has it seldom.
        let (calm, rarities, changes) = match self.pace {
            Pace::Jumping => (1, [1, 1, 3, 20, 300, 300, 1 << 20], [0, 1, 3, 40]),
            Pace::Creeping | Pace::Reusing => (5, [1, 1, 1, 1, 1, 3, 50], [0, 0, 1, 6]),
        };
        let rarity = rarities[self.random.below(7)];
        self.move_some(rarity);
        for _ in 0..changes[self.random.below(4)] {
            self.change_one().unwrap();
        }
        if self.has_rules {
            self.move_bodies();
            (0..changes[self.random.below(4)]).for_each(|_| self.change_rule().unwrap());
        }
        if self.one_in(12 * calm) {
            self.model.margin = self.random.range(-0.2, 0.3).max(0.0);
            self.world.set_margin(self.model.margin).unwrap();
        }
        self.check_reads();

        let filter = |a: Identity, b: Identity| are_strangers(a.user_data(), b.user_data());
        let options = UpdateOptions::default().with_pair_filter(&filter);
        let mut twin = self.twin();
        if self.one_in(2 * calm) {
            std::mem::swap(&mut self.world, &mut twin);
            self.check_reads();
        }
        let stats = twin.update_with(&options).unwrap();
        let is_refused = stats.candidates() > 0 && self.one_in(4 * calm);
        if is_refused {
            self.world.set_pair_limit(stats.candidates() - 1);
            assert!(matches!(
                self.world.update_with(&options),
                Err(WorldError::TooManyPairs { .. })
            ));
            self.check_reads();
        }
        if is_refused || self.one_in(calm) {
            self.world.set_pair_limit(stats.candidates());
        }
        if stats.candidates() > 0 && self.one_in(4 * calm) {
            panic_in_filter(&mut self.world, self.random.below(stats.candidates()));
            self.check_reads();
        }
        assert_eq!(self.world.update_with(&options), Ok(stats));
        self.world.set_pair_limit(World::<D>::DEFAULT_PAIR_LIMIT);
        assert_eq!(self.world.checksum(), twin.checksum());
        self.check_events();
        if self.pace != Pace::Reusing {
            self.model.check_update(&self.world);
        }
        self.model.items.values_mut().for_each(|item| item.start = None);
        self.check_reads();
        self.let_stray(twin);
    }

    /// A copy of the world, by any of the three ways to make one.
    fn twin(&mut self) -> World<D> {
        match self.random.below(4) {
            0 => self.world.clone(),
            // Its trees are new, and it has no kept pairs and no scratch memory.
            1 => World::from_snapshot_with(&self.world.snapshot().unwrap(), Egg::resolve).unwrap(),
            _ => {
                let mut stray = std::mem::take(&mut self.strays[self.random.below(3)]);
                stray.clone_from(&self.world);
                assert_eq!(stray.snapshot(), self.world.snapshot());
                stray
            }
        }
    }

    /// Changes a twin as a wrong prediction would, and keeps it to be rolled back.
    fn let_stray(&mut self, mut twin: World<D>) {
        for _ in 0..self.random.below(4) {
            let Some(handle) = self.any_handle().filter(|&it| twin.contains(it)) else { continue };
            match self.random.below(if self.has_rules { 9 } else { 5 }) {
                0 => drop(twin.remove(handle).unwrap()),
                1 => drop(twin.insert(Collider::new(self.any_shape(true))).unwrap()),
                2 => twin.set_swept(handle, true).unwrap(),
                3 => twin.store_impulses(|_, impulses| impulses.fill([1.0; D])),
                4 => twin.set_pose(handle, self.any_pose()).unwrap(),
                5 => twin.set_fixed(handle, self.one_in(2)).unwrap(),
                6 => twin.set_origin([100.0; D]).unwrap(),
                7 => twin
                    .body_of(handle)
                    .unwrap()
                    .into_iter()
                    .for_each(|it| twin.remove_body(it).unwrap()),
                _ => {
                    let body = twin.insert_body(self.any_pose()).unwrap();
                    twin.attach(handle, body, Pose::IDENTITY).unwrap();
                }
            }
            if self.one_in(2) {
                twin.update().unwrap();
            }
        }
        let place = self.strays.iter().position(World::is_empty);
        self.strays[place.unwrap_or(self.random.below(3))] = twin;
    }

    /// Begins and ends take turns, and leave just the pairs that touch.
    fn check_events(&mut self) {
        // A pair's order changes if one is fixed or freed.
        let pair_of =
            |a: Identity, b: Identity| [a.handle().min(b.handle()), a.handle().max(b.handle())];
        for event in self.world.events() {
            let pair = pair_of(event.a(), event.b());
            let begins = event.kind() == EventKind::Begin;
            assert!(if begins { self.begun.insert(pair) } else { self.begun.remove(&pair) });
        }
        let touching = self.world.contacts().filter(ContactPair::is_touching);
        assert_eq!(self.begun, touching.map(|it| pair_of(it.a(), it.b())).collect());
    }
}

/// Adds a pair in both orders or takes it out, and says whether it is there now.
fn toggle<T: Copy + Ord>(pairs: &mut BTreeSet<[T; 2]>, [one, other]: [T; 2]) -> bool {
    [[one, other], [other, one]].map(|pair| !pairs.remove(&pair) && pairs.insert(pair))[0]
}

fn jumped<const D: usize>(item: &Item<D>, random: &mut Random) -> Pose<D>
where
    Pose<D>: RandomPose<D>,
{
    let step: [f32; D] = random.offset(0.01, if item.is_swept { 4.0 } else { 0.4 });
    let turned = if random.below(2) == 0 { item.pose.spun(random) } else { item.pose };
    turned.with_position(from_fn(|k| turned.position()[k] + step[k]))
}
