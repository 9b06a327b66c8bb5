//! Bodies that slide over a map of single tiles. A box catches on the seams unless the tiles are welded.

use std::convert::identity;

use collide8::{Collider, Dim, Hull};
use macroquad::math::{Vec3, vec3};

use super::{Choice, Input, STEP, Scene};
use crate::Outcome;
use crate::camera::{Camera, Sight};
use crate::contacts::Contacts;
use crate::kinds::{Figure, Kind};
use crate::model::box_corners;
use crate::objects::{Objects, Picked};
use crate::palette::{self, LEVEL};
use crate::picture::Picture;
use crate::space::{Placement, Space, lift, lower};
use crate::timing::Timing;

/// `#` is a tile, `/` and `\` are slopes, and a letter is a box, a rounded box, a ball or a capsule.
const MAP: [&str; 10] = [
    r"#  B    #         ",
    r"#########         ",
    r"                  ",
    r"       #   C     #",
    r"       ###########",
    r"                  ",
    r"                  ",
    r"# R    /##\    O #",
    r"#     /####\     #",
    r"##################",
];
const SPEED: f32 = 2.0;
const GRAVITY: f32 = 10.0;
/// How deep a body is left in the level, as a solver leaves it. It is more than a step's way, so that
/// each seam between tiles that are not welded gives a ghost contact.
const SLOP: f32 = 0.05;
/// A body turns round at a normal that opposes it by more than this.
const WALL: f32 = 0.9;
const LOWEST: f32 = -10.0;

struct Slider {
    object: usize,
    start: Placement,
    /// 1 for right, and -1 for left.
    heading: f32,
    rise: f32,
}

pub struct Tiles<const D: usize> {
    objects: Objects<D>,
    is_welded: bool,
    sliders: Vec<Slider>,
    contacts: Contacts<D>,
}

impl<const D: usize> Tiles<D>
where
    Dim<D>: Space<D>,
{
    pub fn new(is_welded: bool) -> Outcome<Self> {
        let (mut objects, mut sliders) = (Objects::default(), Vec::new());
        let role = if is_welded { Collider::welded } else { Collider::fixed };
        let slope = |side: f32| {
            let corners = box_corners(Vec3::splat(0.5)).into_iter();
            Figure::new(Hull::new(corners.filter(|it| it.y <= it.x * side).map(lower::<D>))?)
        };
        let tiles =
            [('#', Figure::cuboid(Vec3::splat(0.5))?), ('/', slope(1.0)?), ('\\', slope(-1.0)?)];
        let depths: &[f32] = if D == 2 { &[0.0] } else { &[-1.0, 0.0, 1.0] };
        for (letter, figure) in &tiles {
            for place in places_of(*letter) {
                for &z in depths {
                    objects.add(figure, place.shifted(Vec3::Z * z), LEVEL, role)?;
                }
            }
        }
        for (letter, kind) in
            [('B', Kind::Box), ('R', Kind::Rounded), ('O', Kind::Ball), ('C', Kind::Capsule)]
        {
            for start in places_of(letter) {
                let color = palette::nth(sliders.len());
                let object = objects.add(
                    &kind.figure(0.48)?,
                    start.shifted(Vec3::Y * 0.1),
                    color,
                    identity,
                )?;
                sliders.push(Slider { object, start, heading: 1.0, rise: 0.0 });
            }
        }
        Ok(Self { objects, is_welded, sliders, contacts: Contacts::default() })
    }
}

impl<const D: usize> Scene for Tiles<D>
where
    Dim<D>: Space<D>,
{
    fn hint(&self) -> &'static str {
        "Each tile is a collider. The sharp box catches on the seams if the tiles are separate, or by the scalar crate, which knows no welds."
    }

    fn camera(&self) -> Outcome<Camera> {
        Ok(Camera::new::<D>(vec3(8.5, 4.3, 0.0), if D == 2 { 10.0 } else { 11.0 }))
    }

    fn choices(&self) -> Vec<Choice> {
        let chosen = usize::from(!self.is_welded);
        vec![Choice { name: "Tiles", options: vec!["Welded", "Separate"], chosen }]
    }

    fn choose(&mut self, _: usize, option: usize) -> Outcome<()> {
        *self = Self::new(option == 0)?;
        Ok(())
    }

    fn step(&mut self, input: Input, _: &mut Timing) -> Outcome<()> {
        for slider in self.sliders.iter_mut().filter(|it| input.held != Some(it.object)) {
            let (handle, mut push) = (self.objects.list[slider.object].handle, Vec3::ZERO);
            for (pair, manifold) in
                self.contacts.manifolds.iter().filter(|(pair, _)| pair.contains(&handle))
            {
                let way_out = lift(manifold.normal()) * if pair[1] == handle { 1.0 } else { -1.0 };
                push += way_out * (-manifold.separation() - SLOP - push.dot(way_out)).max(0.0);
                if way_out.x * slider.heading < -WALL {
                    slider.heading = -slider.heading;
                }
                if way_out.y > 0.5 && manifold.separation() < -0.9 * SLOP {
                    slider.rise = 0.0;
                }
            }
            slider.rise -= GRAVITY * STEP;
            let motion = vec3(slider.heading * SPEED, slider.rise, 0.0) * STEP;
            let mut at = self.objects.placement(slider.object)?.shifted(push + motion);
            if at.position.y < LOWEST {
                (at, slider.rise) = (slider.start, 0.0);
            }
            self.objects.place(slider.object, at)?;
        }
        Ok(())
    }

    fn picture(&self) -> Outcome<Picture> {
        self.objects.picture()
    }

    fn detect(&mut self, timing: &mut Timing, picture: &mut Picture) -> Outcome<()> {
        self.contacts = Contacts::find(&mut self.objects.world, timing)?;
        picture.note("colliders", self.objects.list.len());
        self.contacts.show(picture);
        Ok(())
    }

    fn pick(&self, sight: &Sight) -> Outcome<Option<Picked>> {
        self.objects.pick(sight)
    }

    fn place(&mut self, object: usize, at: Placement) -> Outcome<()> {
        self.sliders.iter_mut().filter(|it| it.object == object).for_each(|it| it.rise = 0.0);
        self.objects.place(object, at)
    }
}

fn places_of(letter: char) -> impl Iterator<Item = Placement> {
    MAP.iter().rev().enumerate().flat_map(move |(y, row)| {
        row.match_indices(letter).map(move |(x, _)| Placement::at(x as f32, y as f32, 0.0))
    })
}
