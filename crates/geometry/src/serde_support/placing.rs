//! Poses, boxes and filters.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::numbers::Numbers;
use super::through;
use crate::filter::Filter;
use crate::math::rotation::Rotation;
use crate::math::vector::Vector;
use crate::pose::{Pose, pose, rotation_of};
use crate::shapes::aabb::Aabb;

/// `[cos, sin]`, or `[x, y, z, w]`.
struct Turn<const D: usize>(Rotation<D>);

impl<const D: usize> Default for Turn<D> {
    fn default() -> Self {
        Self(Rotation::IDENTITY)
    }
}

impl<const D: usize> Serialize for Turn<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ([x, y, z], w) = (self.0.imaginary.resized().0, self.0.real);
        if D == 2 { [w, x].serialize(serializer) } else { [x, y, z, w].serialize(serializer) }
    }
}

impl<'de, const D: usize> Deserialize<'de> for Turn<D> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        let [x, y, z, real] = match D {
            2 => Numbers::deserialize(deserializer)
                .map(|Numbers([cos, sin])| [sin, 0.0, 0.0, cos])?,
            _ => Numbers::deserialize(deserializer)?.0,
        };
        Ok(Self(Rotation { imaginary: Vector([x, y, z]).resized(), real }))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", deny_unknown_fields)]
struct PlainPose<const D: usize> {
    position: Numbers<D>,
    #[serde(default)]
    rotation: Turn<D>,
}

through!(
    Pose<D> as PlainPose<D>,
    |it| PlainPose { position: Numbers(it.position()), rotation: Turn(rotation_of(it)) },
    |it| Ok(pose(Vector(it.position.0), it.rotation.0))
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Aabb", deny_unknown_fields)]
struct PlainAabb<const D: usize> {
    min: Numbers<D>,
    max: Numbers<D>,
}

through!(
    Aabb<D> as PlainAabb<D>,
    |it| PlainAabb { min: Numbers(it.min()), max: Numbers(it.max()) },
    |it| Ok(Aabb::new(it.min, it.max))
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Filter", deny_unknown_fields)]
struct PlainFilter {
    category: u64,
    mask: u64,
}

through!(
    Filter as PlainFilter,
    |it| PlainFilter { category: it.category(), mask: it.mask() },
    |it| Ok(Filter::new(it.category, it.mask))
);
