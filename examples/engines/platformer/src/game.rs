//! The rules: run, jump, crouch, drop through shelves, ride the ferry, push the box and take the coins.

use collide8::{Capsule, Character, Collider, EventKind, Handle, Pose};
use macroquad::math::{Vec2, vec2};

use crate::Outcome;
use crate::level::{CROSSING, Kind, Level};

pub const FRAME: f32 = 1.0 / 60.0;
const SPEED: f32 = 6.0;
const JUMP_SPEED: f32 = 14.5;
const GRAVITY: f32 = 30.0;
const RADIUS: f32 = 0.35;
/// Half the length of the capsule's axis.
const STANDING: f32 = 0.45;
const CROUCHING: f32 = 0.1;
/// The frames that the ferry takes there and back.
const ROUND_TRIP: f32 = 300.0;

/// The keys that are down.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// From -1 for left to 1 for right.
    pub run: f32,
    pub jump: bool,
    pub down: bool,
}

pub struct Game {
    pub level: Level,
    pub player: Character<2>,
    pub coins: usize,
    handle: Handle,
    ferry: Handle,
    ferry_start: Vec2,
    /// The box is a character too, so that it stops at walls and falls off ledges.
    crates: Vec<Character<2>>,
    rise: f32,
    frame: u32,
}

impl Game {
    pub fn new() -> Outcome<Self> {
        let mut level = Level::new()?;
        let body = Collider::new(Capsule::upright(STANDING, RADIUS)).at(Pose::at(level.start));
        let handle = level.add(Kind::Player, body)?;
        let character_of = |handle: Handle| -> Outcome<Character<2>> {
            let it = level.world.get(handle)?;
            Ok(Character::new(it.shape(), it.pose(), Default::default())?.with_collider(handle))
        };
        let crates = level.all(Kind::Box).map(character_of).collect::<Outcome<_>>()?;
        let ferry = level.all(Kind::Ferry).next().ok_or("the level has no ferry")?;
        let (player, ferry_start) =
            (character_of(handle)?, level.world.pose(ferry)?.position().into());
        Ok(Self {
            level,
            player,
            coins: 0,
            handle,
            ferry,
            ferry_start,
            crates,
            rise: 0.0,
            frame: 0,
        })
    }

    /// Platforms move first, and then what rides on them.
    pub fn step(&mut self, input: Input) -> Outcome<()> {
        self.frame += 1;
        let phase = std::f32::consts::TAU * self.frame as f32 / ROUND_TRIP;
        let place = self.ferry_start + Vec2::X * CROSSING * 0.5 * (1.0 - phase.cos());
        self.level.world.set_pose(self.ferry, Pose::at(place))?;
        self.crouch(input.down && !input.jump)?;
        let push = self.move_player(input)?;
        self.move_crates(push)?;
        self.take_coins()
    }

    fn crouch(&mut self, is_down: bool) -> Outcome<()> {
        let shape = Capsule::upright(if is_down { CROUCHING } else { STANDING }, RADIUS);
        let changed = self.player.with_shape(shape)?;
        if self.level.world.query().has_room(&changed)? {
            self.player = changed;
            self.level.world.set_shape(self.handle, shape)?;
        }
        Ok(())
    }

    /// Gives what it has run into sideways, and how far that should go.
    fn move_player(&mut self, input: Input) -> Outcome<Option<(Handle, f32)>> {
        self.player.set_dropping(input.down && input.jump);
        if input.jump && !input.down && self.player.ground().is_some() {
            self.rise = JUMP_SPEED;
        }
        self.rise -= GRAVITY * FRAME;
        let motion = vec2(SPEED * input.run, self.rise) * FRAME;
        let movement = self.level.world.query().move_character(&self.player, motion)?;
        self.player.apply(&movement);
        if movement.ground().is_some() || movement.hits().iter().any(|it| it.normal()[1] < -0.7) {
            self.rise = 0.0;
        }
        if movement.pose().position()[1] < -2.0 {
            self.player.teleport(Pose::at(self.level.start));
        }
        self.level.world.set_pose(self.handle, self.player.pose())?;
        let sideways = movement.hits().iter().find(|hit| hit.normal()[0].abs() > 0.9);
        Ok(sideways.map(|hit| (hit.collider().handle(), -0.5 * hit.normal()[0] * hit.blocked())))
    }

    fn move_crates(&mut self, push: Option<(Handle, f32)>) -> Outcome<()> {
        for body in &mut self.crates {
            let handle = body.collider().ok_or("a box has no collider")?;
            let along = push.filter(|it| it.0 == handle).map_or(0.0, |it| it.1);
            body.apply(&self.level.world.query().move_character(body, [along, -SPEED * FRAME])?);
            self.level.world.set_pose(handle, body.pose())?;
        }
        Ok(())
    }

    fn take_coins(&mut self) -> Outcome<()> {
        let world = &mut self.level.world;
        world.update()?;
        let begun = world.events().iter().filter(|event| event.kind() == EventKind::Begin);
        let with_player = begun.flat_map(|it| [[it.a(), it.b()], [it.b(), it.a()]]);
        let coins: Vec<Handle> = with_player
            .filter(|[one, other]| {
                one.handle() == self.handle && other.user_data() == Kind::Coin as u64
            })
            .map(|[_, coin]| coin.handle())
            .collect();
        self.coins += coins.len();
        coins.into_iter().try_for_each(|coin| world.set_enabled(coin, false))?;
        Ok(())
    }

    /// The keys of a player who crawls under the rock, crosses the hill and takes the ferry.
    pub fn autopilot(&self) -> Input {
        let [x, _] = self.player.pose().position();
        let ferry = self.level.world.pose(self.ferry).map_or(0.0, |pose| pose.position()[0]);
        let waits = (15.5..21.4).contains(&x) && (x > ferry + 0.5 || (x < 16.0 && ferry > 17.2));
        Input { run: if waits { 0.0 } else { 1.0 }, jump: false, down: x < 4.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn feet(game: &Game) -> Vec2 {
        let bounds = game.player.shape().bounds(&game.player.pose());
        vec2(bounds.center()[0], bounds.min()[1])
    }

    #[test]
    fn the_level_is_crossed_and_the_box_ends_at_the_far_wall() {
        let mut game = Game::new().unwrap();
        (0..900).for_each(|_| game.step(game.autopilot()).unwrap());
        assert!((game.crates[0].pose().position()[0] - 30.5).abs() < 0.01);
        assert!(feet(&game).abs_diff_eq(vec2(29.65, 2.01), 0.02), "{}", feet(&game));
        assert_eq!(game.coins, 3);

        // Up through two shelves, and down through them again.
        let (jump, drop) =
            (Input { jump: true, ..Input::default() }, Input { jump: true, down: true, run: 0.0 });
        for (input, height) in [(jump, 5.01), (jump, 8.01), (drop, 5.01), (drop, 2.01)] {
            game.step(input).unwrap();
            (0..90).for_each(|_| game.step(Input::default()).unwrap());
            assert!((feet(&game).y - height).abs() < 0.01, "{}", feet(&game));
        }
    }
}
