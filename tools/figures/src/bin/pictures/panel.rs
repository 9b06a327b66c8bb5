//! One titled cell of a picture, drawn in the units of the scene, with y up.

use std::array::from_fn;
use std::f32::consts::TAU;

use collide8::scalar::{self, Dim, Dimension};
use collide8::{Ball, Pose, ShapeRef};
use collide8_figures::{PALE, Svg, WHITE, YELLOW};

use crate::Outcome;

const WIDTH: f32 = 960.0;
/// Pixels to a unit.
const SCALE: f32 = 48.0;
const CAPTION: f32 = 52.0;

/// Cells of one size, in rows that fill the page's width.
pub struct Grid {
    pub svg: Svg,
    cell: [f32; 2],
    columns: usize,
    used: usize,
}

impl Grid {
    pub fn new(title: &str, [columns, rows]: [usize; 2], row_height: f32) -> Self {
        let svg = Svg::new([WIDTH, row_height * rows as f32 + 8.0], title);
        Self { svg, cell: [WIDTH / columns as f32, row_height], columns, used: 0 }
    }

    pub fn next(&mut self, title: &str, note: &str) -> Panel<'_> {
        let (column, row) = (self.used % self.columns, self.used / self.columns);
        let (x, top) = (self.cell[0] * (column as f32 + 0.5), self.cell[1] * row as f32);
        let floor = top + self.cell[1] - CAPTION;
        self.used += 1;
        self.svg.text([x, floor + 18.0], "middle", 15.0, WHITE, title);
        self.svg.text([x, floor + 37.0], "middle", 12.0, PALE, note);
        Panel { svg: &mut self.svg, center: [x, 0.5 * (top + floor) + 6.0] }
    }
}

pub struct Panel<'a> {
    svg: &'a mut Svg,
    center: [f32; 2],
}

impl Panel<'_> {
    /// The outline of a convex shape, seen along z. It is made of the shape's nearest points to a
    /// ring of distant ones.
    pub fn shape<'s, const D: usize>(
        &mut self,
        shape: impl Into<ShapeRef<'s, D>>,
        pose: Pose<D>,
        color: &str,
        opacity: f32,
    ) -> Outcome
    where
        Dim<D>: Dimension<D>,
    {
        let (shape, point) = (shape.into(), Ball::from_radius(0.0));
        let nearest = |step: u8| {
            let (sin, cos) = (TAU * (f32::from(step) + 0.5) / 64.0).sin_cos();
            let far = Pose::at(from_fn(|k| 1000.0 * [cos, sin, 0.0][k]));
            scalar::distance(shape, &pose, &point, &far).map(|gap| gap.point_a())
        };
        self.polygon(&(0..64).map(nearest).collect::<Result<Vec<_>, _>>()?, color, opacity);
        Ok(())
    }

    pub fn ball(&mut self, ball: &Ball<2>, color: &str) {
        self.svg.circle(self.pixel(ball.center()), SCALE * ball.radius(), color, 0.25);
    }

    pub fn polygon<const D: usize>(&mut self, points: &[[f32; D]], color: &str, opacity: f32) {
        self.svg.polygon(&self.pixels(points), color, opacity);
    }

    pub fn line<const D: usize>(&mut self, points: &[[f32; D]], color: &str, width: f32) {
        self.svg.line(&self.pixels(points), color, width);
    }

    pub fn arrow(&mut self, from: [f32; 2], to: [f32; 2], color: &str) {
        self.svg.arrow(self.pixel(from), self.pixel(to), color);
    }

    pub fn dot(&mut self, point: [f32; 2]) {
        self.svg.circle(self.pixel(point), 3.0, YELLOW, 1.0);
    }

    pub fn contact(&mut self, point: [f32; 2], normal: [f32; 2]) {
        self.dot(point);
        self.arrow(point, from_fn(|k| point[k] + 0.6 * normal[k]), YELLOW);
    }

    pub fn label(&mut self, [x, y]: [f32; 2], color: &str, text: &str) {
        self.svg.text(self.pixel([x, y - 0.1]), "middle", 13.0, color, text);
    }

    fn pixel<const D: usize>(&self, point: [f32; D]) -> [f32; 2] {
        [self.center[0] + SCALE * point[0], self.center[1] - SCALE * point[1]]
    }

    fn pixels<const D: usize>(&self, points: &[[f32; D]]) -> Vec<[f32; 2]> {
        points.iter().map(|&point| self.pixel(point)).collect()
    }
}
