//! Where characters start.

use macroquad::math::Vec3;
use macroquad::rand::RandGenerator;

/// The cosine of a slope that is safe to start on.
const LEVEL_GROUND: f32 = 0.8;

/// Triangles that face up, each with the area of it and of all before it.
pub struct Floors(Vec<([Vec3; 3], f32)>);

impl Floors {
    /// Those of the triangles whose front is level ground, if any is. That leaves out the top of a
    /// ceiling, which is a back.
    pub fn among(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Option<Self> {
        let (mut floors, mut area) = (Vec::new(), 0.0);
        for [a, b, c] in triangles {
            let normal = (b - a).cross(c - a);
            if normal.y > LEVEL_GROUND * normal.length() {
                area += 0.5 * normal.length();
                floors.push(([a, b, c], area));
            }
        }
        (!floors.is_empty()).then_some(Self(floors))
    }

    /// A rectangle at the height of `high`, to drop from.
    pub fn over(low: Vec3, high: Vec3) -> Self {
        let corner = |x: f32, z: f32| Vec3::new(x, high.y, z);
        let halves = [corner(low.x, high.z), corner(high.x, low.z)];
        Self(
            halves.map(|it| [corner(low.x, low.z), it, high]).into_iter().zip([1.0, 2.0]).collect(),
        )
    }

    /// Each is as likely as any other.
    pub fn any_point(&self, random: &RandGenerator) -> Vec3 {
        let last = self.0.len() - 1;
        let share = random.gen_range(0.0, self.0[last].1);
        let ([a, b, c], _) = self.0[self.0[..last].partition_point(|&(_, area)| area < share)];
        let [along, across] = [(); 2].map(|()| random.gen_range(0.0_f32, 1.0));
        a.lerp(b.lerp(c, across), along.sqrt())
    }
}
