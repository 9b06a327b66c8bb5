//! What a scene has to show, as plain data.

use std::rc::Rc;

use collide8::{Feature, FeatureId, Manifold};
use macroquad::color::Color;
use macroquad::math::Vec3;

use crate::model::Model;
use crate::palette::{GREEN, RED};
use crate::space::{Placement, lift};

#[derive(Clone)]
pub struct Solid {
    pub model: Rc<Model>,
    pub placement: Placement,
    pub color: Color,
    /// Seen through: a sensor, or a shape where it will be.
    pub is_faint: bool,
}

/// Drawn over the solids.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Point(Vec3, Color),
    /// A smaller point, of which there are many.
    Dot(Vec3, Color),
    Line([Vec3; 2], Color),
    Arrow([Vec3; 2], Color),
    Normal {
        at: Vec3,
        normal: Vec3,
    },
    /// The points of a manifold, in order round its normal.
    Patch(Vec<Vec3>),
    Id(Vec3, FeatureId),
    Name(Vec3, &'static str),
}

#[derive(Clone, Default)]
pub struct Picture {
    pub solids: Vec<Solid>,
    pub marks: Vec<Mark>,
    /// The lowest and the highest corner of each collider.
    pub bounds: Vec<[Vec3; 2]>,
    /// The height at which a 3D scene gets a grid and shadows.
    pub floor: Option<f32>,
    /// Edges behind a face are drawn too, which makes sense of the points inside.
    pub shows_hidden_edges: bool,
    /// Names and values, for the panel.
    pub readout: Vec<(String, String)>,
}

impl Picture {
    pub fn note(&mut self, name: impl ToString, value: impl ToString) {
        self.readout.push((name.to_string(), value.to_string()));
    }

    pub fn note_number(&mut self, name: impl ToString, number: f32) {
        self.note(name, number_text(number, 4));
    }

    pub fn note_vector<const D: usize>(&mut self, name: &str, vector: [f32; D]) {
        self.note(name, vector.map(|number| number_text(number, 3)).join("  "));
    }

    /// Points that touch are red, and those that are only within the margin green.
    pub fn mark_manifold<const D: usize>(&mut self, manifold: &Manifold<D>) {
        let normal = lift(manifold.normal());
        let mut patch: Vec<_> = manifold.points().map(|point| lift(point.point())).collect();
        if patch.len() > 1 {
            let center = patch.iter().sum::<Vec3>() / patch.len() as f32;
            let (u, v) = normal.any_orthonormal_pair();
            let angle = |point: &Vec3| (*point - center).dot(v).atan2((*point - center).dot(u));
            patch.sort_by(|one, other| angle(one).total_cmp(&angle(other)));
            self.marks.push(Mark::Patch(patch));
        }
        for point in manifold.points() {
            let (at, color) =
                (lift(point.point()), if point.separation() > 0.0 { GREEN } else { RED });
            self.marks.push(Mark::Normal { at, normal });
            self.marks.extend([Mark::Point(at, color), Mark::Id(at, point.id())]);
        }
    }
}

/// A's feature and then B's, such as `f2:v5`.
pub fn id_text(id: FeatureId) -> String {
    let text = |feature| match feature {
        Feature::Vertex(number) => format!("v{number}"),
        Feature::Edge(number) => format!("e{number}"),
        Feature::Face(number) => format!("f{number}"),
        other => format!("{other:?}"),
    };
    format!("{}:{}", text(id.a()), text(id.b()))
}

/// With an exponent where decimals would hide the number or overflow the panel.
fn number_text(number: f32, decimals: usize) -> String {
    if number == 0.0 {
        "0".into()
    } else if (1e-3..1e4).contains(&number.abs()) {
        format!("{number:.decimals$}")
    } else {
        format!("{number:.*e}", decimals - 2)
    }
}
