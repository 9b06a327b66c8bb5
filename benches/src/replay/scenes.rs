//! The scenes of the scoreboard's `replay` group.

use std::array::from_fn;

use collide8::{Ball, Cuboid, Pose};

use super::setup::{Body, Figure, Motion, Setup};
use crate::pairs::{RandomPose, Shape};
use crate::props::{self, Hills, SPACING, VARIETY};
use crate::random::Random;

/// What happens in a [`Setup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plot {
    /// Unit boxes stand in one pyramid in 2D, and in several square ones in 3D.
    Pyramids,
    /// Balls, capsules, boxes and hulls have been poured into a bin, and are settling.
    Heap,
    /// Such a heap is stirred by paddles.
    Stirred,
    /// A heap of hulls of 16 vertices, or 8 in 2D.
    Rocks,
    /// A heap of dumbbells, tees and clusters, of two to four parts each.
    Compounds,
    /// A heap from which one body in 400 is taken each step, while as many fall in.
    Churn,
    /// Mixed shapes roll over hills that are a mesh. It is for 3D only.
    Rolling,
}

/// Half the thickness of floors and walls, which nothing may pass in a step.
const WALL: f32 = 2.0;
const PADDLE_REACH: f32 = 4.0;

impl<const D: usize> Setup<D>
where
    Pose<D>: RandomPose<D>,
{
    /// A scene of `count` free bodies, or as near to that as whole pyramids come.
    pub fn new(plot: Plot, count: usize, seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let figures = match plot {
            Plot::Pyramids => return Self::pyramids(count),
            Plot::Compounds => (0..VARIETY).map(|index| compound(index, random)).collect(),
            Plot::Rocks => {
                let vertices = if D == 2 { 8..9 } else { 16..17 };
                (0..VARIETY).map(|_| props::rock(random, vertices.clone()).into()).collect()
            }
            _ => props::mixed(random).into_iter().map(Figure::from).collect(),
        };
        let mut setup = Self { figures, ..Self::default() };
        match plot {
            Plot::Rolling => setup.scatter_on_hills(count, random),
            _ => setup.pour(plot, count, random),
        }
        setup
    }

    fn pyramids(count: usize) -> Self {
        let base = if D == 2 { (2 * count).isqrt() } else { 10 };
        // Boxes touch their neighbours in 2D. In 3D each stands apart, on four others.
        let pitch = if D == 2 { 1.0 } else { 1.1 };
        let in_layer = |layer: usize| (base - layer).pow(D as u32 - 1);
        let pyramids = (count / (0..base).map(in_layer).sum::<usize>()).max(1);
        let (in_row, plot_width) = (pyramids.isqrt(), 1.5 * base as f32);

        let figures = vec![Shape::Cuboid(Cuboid::new([0.5; D])).into()];
        let mut setup = Self { figures, lead_in: 60, ..Self::default() };
        for (pyramid, layer) in (0..pyramids).flat_map(|it| (0..base).map(move |layer| (it, layer)))
        {
            let side = base - layer;
            for index in 0..in_layer(layer) {
                let [x, z] = [(pyramid / in_row, index % side), (pyramid % in_row, index / side)]
                    .map(|(plot, at)| {
                        plot as f32 * plot_width + (at as f32 - 0.5 * side as f32) * pitch
                    });
                let pose = Pose::at(point::<D>([x, layer as f32 + 0.5, z]));
                setup.bodies.push(Body { figure: 0, pose, motion: Motion::Free([0.0; D]) });
            }
        }
        setup.add_floor(plot_width * pyramids.div_ceil(in_row) as f32);
        setup
    }

    fn pour(&mut self, plot: Plot, count: usize, random: &mut Random) {
        // The bin is wider than the heap is high.
        let side = ((if D == 2 { 5 } else { 2 } * count) as f32).powf(1.0 / D as f32) as usize;
        let (columns, half_width) = (side.pow(D as u32 - 1), 0.5 * SPACING * side as f32);
        let layers = count.div_ceil(columns) as f32;
        let in_column = |column: usize, y: f32, speed: f32, random: &mut Random| {
            let [x, z] = [column % side, column / side]
                .map(|at| (at as f32 + random.range(0.45, 0.55)) * SPACING - half_width);
            let motion = Motion::Free(point([0.0, -speed, 0.0]));
            Body {
                figure: random.below(VARIETY),
                pose: Pose::random(random, point([x, y, z])),
                motion,
            }
        };
        let bottom = if plot == Plot::Stirred { 2.0 * PADDLE_REACH + SPACING } else { SPACING };
        let height = |index: usize| bottom + (index / columns) as f32 * SPACING;
        self.bodies.extend((0..count).map(|it| in_column(it % columns, height(it), 0.0, random)));
        // The top layer has landed a second before.
        self.lead_in = 60 + (60.0 * (0.2 * height(count)).sqrt()) as usize;

        if plot == Plot::Churn {
            self.turnover = count.div_ceil(400);
            let newcomer = |turn: usize| {
                (random.below(count), in_column(turn % columns, 0.5 * layers + 4.0, 6.0, random))
            };
            self.newcomers = (0..count.next_multiple_of(columns)).map(newcomer).collect();
        }
        if plot == Plot::Stirred {
            self.add_paddles(half_width);
        }
        self.add_floor(half_width + 2.0 * WALL);
        for (axis, sign) in (0..D).step_by(2).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let (mut half, mut at) = ([half_width + 2.0 * WALL; D], [0.0; D]);
            (half[1], at[1]) = (height(count), height(count));
            (half[axis], at[axis]) = (WALL, sign * (half_width + WALL));
            self.add(Shape::Cuboid(Cuboid::new(half)), at, Motion::Fixed);
        }
    }

    /// They clear the bin and each other, since engines make no contacts between such bodies.
    fn add_paddles(&mut self, half_width: f32) {
        let count = (half_width / (1.5 * PADDLE_REACH)) as usize;
        for paddle in 0..count {
            let blade = Cuboid::new(point::<D>([PADDLE_REACH, 0.3, half_width - 0.5]));
            let x = half_width * ((2 * paddle + 1) as f32 / count as f32 - 1.0);
            let motion = Motion::Turning(if paddle % 2 == 0 { 1.0 } else { -1.0 });
            self.add(Shape::Cuboid(blade), point([x, PADDLE_REACH + 0.2, 0.0]), motion);
        }
    }

    fn add_floor(&mut self, half_width: f32) {
        let slab = Cuboid::new(point::<D>([half_width, WALL, half_width]));
        self.add(Shape::Cuboid(slab), point([0.0, -WALL, 0.0]), Motion::Fixed);
    }

    fn scatter_on_hills(&mut self, count: usize, random: &mut Random) {
        assert_eq!(D, 3, "a mesh needs three dimensions");
        let (hills, places) = Hills::with_places(count, random);
        for place in places {
            let (pose, [x, z]) = (Pose::random(random, point(place)), random.offset(1.0, 4.0));
            let motion = Motion::Free(point([x, 0.0, z]));
            self.bodies.push(Body { figure: random.below(VARIETY), pose, motion });
        }
        self.add(Figure::Mesh(hills.surface(random)), [0.0; D], Motion::Fixed);
        self.lead_in = 45;
    }
}

/// A point without the coordinates that the dimension lacks.
fn point<const D: usize>(coordinates: [f32; 3]) -> [f32; D] {
    from_fn(|k| coordinates[k])
}

fn compound<const D: usize>(index: usize, random: &mut Random) -> Figure<D> {
    let size = random.range(0.8, 1.0);
    let scaled = |vector: [f32; 3]| point::<D>(vector.map(|x| x * size));
    let ball = |radius: f32, at| (Shape::Ball(Ball::from_radius(radius * size)), scaled(at));
    let block = |half, at| (Shape::Cuboid(Cuboid::new(scaled(half))), scaled(at));
    Figure::Parts(match index % 3 {
        0 => vec![
            block([0.35, 0.1, 0.1], [0.0; 3]),
            ball(0.28, [-0.38, 0.0, 0.0]),
            ball(0.28, [0.38, 0.0, 0.0]),
        ],
        1 => vec![
            block([0.45, 0.15, 0.2], [0.0, 0.25, 0.0]),
            block([0.15, 0.3, 0.2], [0.0, -0.2, 0.0]),
        ],
        _ => vec![
            block([0.25; 3], [0.0; 3]),
            ball(0.25, [0.0, 0.4, 0.0]),
            ball(0.25, [-0.33, -0.2, 0.1]),
            ball(0.25, [0.33, -0.2, -0.1]),
        ],
    })
}
